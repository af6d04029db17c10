"""One person who comes to be identified. They get one search, so the false alarm bound holds per person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Eye
from irisdesk.domain.quality import Problem

GONE_SECONDS = 1.5


@dataclass(frozen=True, eq=False)
class Presentation:
    same_eye: Callable[[Analysis, Analysis], bool]
    confirmed: tuple[Analysis, ...] = ()
    waiting: tuple[Analysis, ...] = ()
    """Captures that the operator has yet to confirm."""
    on_record: frozenset[Eye] = frozenset()
    """The eyes of the person whom they claim to be."""

    @property
    def only_side(self) -> Side:
        """Known where just a left or just a right eye could match."""
        return next(iter(self.on_record)).side if len(self.on_record) == 1 else Side.UNKNOWN

    @property
    def wanted_side(self) -> Side:
        if not self.confirmed:
            return self.only_side
        return Side.LEFT if self.confirmed[0].side is Side.RIGHT else Side.RIGHT

    @property
    def may_add_eye(self) -> bool:
        """Whether another eye can be captured after the one that waits."""
        return len(self.confirmed) + len(self.waiting) < 2 and self.only_side is Side.UNKNOWN

    def offered(self, eyes: Sequence[Analysis]) -> Self:
        """An eye that is confirmed already is left out, and so is an unreadable one beside a readable one."""
        readable = [eye for eye in eyes if eye.readable]
        new = [eye for eye in readable if not any(self.same_eye(eye, known) for known in self.confirmed)]
        return replace(self, waiting=tuple(new if readable else eyes[:1])[: 2 - len(self.confirmed)])

    def accepted(self, analysis: Analysis) -> Self:
        return replace(self, confirmed=(*self.confirmed, analysis), waiting=self.waiting[1:])

    def all_accepted(self) -> Self:
        return replace(self, confirmed=self.confirmed + self.waiting, waiting=())

    def retaken(self) -> Self:
        return replace(self, waiting=self.waiting[1:])


class Departure:
    """Tells when the person has left the camera. Until then, hands-free capture does not search again."""

    def __init__(self) -> None:
        self._empty_since: float | None = None

    def feed(self, eyes: Sequence[Analysis], now: float) -> bool:
        if any(eye.quality.problem not in (Problem.NO_EYE, Problem.CLOSED) for eye in eyes):
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
        return self._empty_since is not None and now - self._empty_since >= GONE_SECONDS
