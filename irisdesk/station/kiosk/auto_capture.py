"""Choose the frame to keep from a live picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.geometry import Ellipse
from irisdesk.domain.quality import Level, Problem
from irisdesk.station.kiosk.guidance import live_problem
from irisdesk.station.kiosk.presentation import GONE_SECONDS

RUN_FRAMES, RUN_SECONDS = 4, 0.5
"""A run of good frames is at least this long, so that no lucky frame of a moving eye is taken."""
_MOST_DRIFT, _MOST_GROWTH = 0.4, 0.05
"""In iris radii, since the run began. Past either, the person has not settled yet."""
ATTEMPT_SECONDS = 15.0
_LONGEST_GAP = 1.0
"""A longer wait between frames is the source's fault, and does not use up the person's attempt."""

Eyes = Sequence[Analysis]


@dataclass(frozen=True)
class Shot:
    eyes: Eyes
    """The best frame, analysed."""
    timed_out: bool


def _shows_an_eye(eyes: Eyes) -> bool:
    return any(eye.quality.problem is not Problem.NO_EYE for eye in eyes)


def _irises(eyes: Eyes) -> list[Ellipse]:
    return [eye.segmentation.iris for eye in eyes if eye.segmentation]


def _merit(eyes: Eyes) -> tuple[int, int, bool, float]:
    good = sum(eye.quality.level is Level.GOOD for eye in eyes)
    readable = sum(eye.readable for eye in eyes)
    return good, readable, _shows_an_eye(eyes), sum(eye.quality.score for eye in eyes)


class AutoCapture:
    """One attempt, whose clock starts when an eye first shows. Feed it frames until it gives a shot."""

    def __init__(self) -> None:
        self.elapsed = self._empty_seconds = 0.0
        self._last_frame_at: float | None = None
        self._best: Eyes = ()
        self._anchor: Ellipse | None = None
        self._run_frames, self._run_seconds = 0, 0.0
        self._best_of_run: Eyes = ()

    @property
    def steadiness(self) -> float:
        """From 0 to 1: how far the current run of good frames has come."""
        return min(1.0, self._run_frames / RUN_FRAMES, self._run_seconds / RUN_SECONDS)

    def feed(self, eyes: Eyes, now: float) -> Shot | None:
        gap = 0.0 if self._last_frame_at is None else min(now - self._last_frame_at, _LONGEST_GAP)
        self._last_frame_at = now
        self._empty_seconds = 0.0 if _shows_an_eye(eyes) else self._empty_seconds + gap
        if self._empty_seconds >= GONE_SECONDS:
            # Whoever comes next may be someone else, and must not be answered with this person's frame.
            self._best, self.elapsed = (), 0.0
        if _shows_an_eye(self._best):
            self.elapsed += gap
        self._best = max(self._best or eyes, eyes, key=_merit)
        if any(map(live_problem, eyes)) or self._moved(eyes):
            self._end_run()
            return Shot(self._best, timed_out=True) if self.elapsed >= ATTEMPT_SECONDS else None
        self._anchor = self._anchor or _irises(eyes)[0]
        self._run_seconds += gap if self._run_frames else 0.0
        self._run_frames += 1
        # The first frame of a run may still be the tail of a blink or a glance, so it is never the one kept.
        if self._run_frames > 1:
            self._best_of_run = max(self._best_of_run or eyes, eyes, key=_merit)
        return Shot(self._best_of_run, timed_out=False) if self.steadiness >= 1 else None

    def _moved(self, eyes: Eyes) -> bool:
        start = self._anchor
        return start is not None and not any(
            abs(iris.r / start.r - 1) <= _MOST_GROWTH and start.reach(iris.x, iris.y) <= _MOST_DRIFT
            for iris in _irises(eyes)
        )

    def _end_run(self) -> None:
        self._anchor, self._best_of_run = None, ()
        self._run_frames, self._run_seconds = 0, 0.0
