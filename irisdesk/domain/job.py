"""How a long job reports to whoever started it."""

from collections.abc import Callable
from dataclasses import dataclass

from irisdesk.domain.errors import CancelledError


@dataclass(frozen=True)
class Job:
    progress: Callable[[int, int], object] = lambda done, total: None
    cancelled: Callable[[], bool] = lambda: False

    def step(self, done: int, total: int) -> None:
        """Report progress from a point where it is safe to stop."""
        if done < total and self.cancelled():
            raise CancelledError("Stopped. What was finished is kept.")
        self.progress(done, total)


UNWATCHED = Job()
