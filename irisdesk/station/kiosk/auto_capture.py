"""Choose the frame to keep from a live picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.quality import Level, Problem

RUN_FRAMES, RUN_SECONDS = 4, 0.5
"""A run of good frames is at least this long, so that no lucky frame of a moving eye is taken."""
ATTEMPT_SECONDS = 15.0
_LONGEST_GAP = 1.0
"""A longer wait between frames is the source's fault, and does not use up the person's attempt."""

Eyes = Sequence[Analysis]


@dataclass(frozen=True)
class Shot:
    eyes: Eyes
    """The best frame, analysed."""
    timed_out: bool


def shows_an_eye(eyes: Eyes) -> bool:
    return any(eye.quality.problem is not Problem.NO_EYE for eye in eyes)


def _merit(eyes: Eyes) -> tuple[int, int, bool, float]:
    good = sum(eye.quality.level is Level.GOOD for eye in eyes)
    readable = sum(eye.readable for eye in eyes)
    return good, readable, shows_an_eye(eyes), sum(eye.quality.score for eye in eyes)


class AutoCapture:
    """One attempt, whose clock starts when an eye first shows. Feed it frames until it gives a shot."""

    def __init__(self) -> None:
        self.elapsed = 0.0
        self._last_frame_at: float | None = None
        self._best: Eyes = ()
        self._end_run()

    @property
    def steadiness(self) -> float:
        """From 0 to 1: how far the current run of good frames has come."""
        return min(1.0, self._run_frames / RUN_FRAMES, self._run_seconds / RUN_SECONDS)

    def feed(self, eyes: Eyes, now: float) -> Shot | None:
        gap = 0.0 if self._last_frame_at is None else now - self._last_frame_at
        self._last_frame_at = now
        if gap > _LONGEST_GAP:
            gap = 0.0
            self._end_run()
        if self._best and shows_an_eye(self._best):
            self.elapsed += gap
        self._best = max(self._best or eyes, eyes, key=_merit)
        if not all(eye.quality.level is Level.GOOD for eye in eyes):
            self._end_run()
            return Shot(self._best, timed_out=True) if self.elapsed >= ATTEMPT_SECONDS else None
        self._run_seconds += gap if self._run_frames else 0.0
        self._run_frames += 1
        # The first frame of a run may still be the tail of a blink or a glance, so it is never the one kept.
        if self._run_frames > 1:
            self._best_of_run = max(self._best_of_run or eyes, eyes, key=_merit)
        return Shot(self._best_of_run, timed_out=False) if self.steadiness >= 1 else None

    def _end_run(self) -> None:
        self._run_frames, self._run_seconds = 0, 0.0
        self._best_of_run: Eyes = ()
