"""The demo's camera: a synthetic person steps up, blinks, settles and looks in."""

import itertools
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt, QTimer

from irisdesk.domain.eye import EyeImage, Side
from irisdesk.synthetic.eye import Pose, draw_both_eyes, draw_eye, good_pose
from irisdesk.ui.sources.source import Source
from irisdesk.ui.text import tr

_NEW_VISITORS = 9
_SETTLING_SECONDS = 1.6
_BOTH_EYES_HALF = (640, 480)


class Manner(Enum):
    HELPFUL = auto()
    BOTH_EYES = auto()
    SQUINTING = auto()
    GLASSES = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class Visitor:
    name: str
    left: int
    right: int
    """The seeds of their two eyes."""
    enrolled: bool = False
    manner: Manner = Manner.HELPFUL


def demo_visitors(enrolled: Mapping[str, tuple[int, int]]) -> list[Visitor]:
    """New people come first, so that the demo's first enrollment is no duplicate."""
    first = 1 + max(map(max, enrolled.values()))
    names = [tr("Visitor {number}").format(number=number + 1) for number in range(_NEW_VISITORS)]
    new = [Visitor(name, first + 2 * index, first + 2 * index + 1) for index, name in enumerate(names)]
    return new + [Visitor(id, *eyes, enrolled=True) for id, eyes in enrolled.items()]


class SyntheticCamera(Source):
    def __init__(self, visitor: Visitor, parent: QObject) -> None:
        super().__init__(parent)
        self._visitor, self._side = visitor, Side.LEFT
        self._shots = itertools.count(1000)
        self._timer = QTimer(self, interval=33, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._shoot)

    def begin_step(self, side: Side) -> None:
        self._side = Side.RIGHT if side is Side.RIGHT else Side.LEFT
        self._rest, self._began = good_pose(next(self._shots), _BOTH_EYES_HALF), time.monotonic()
        self._timer.start()

    def end_step(self) -> None:
        self._timer.stop()

    def _shoot(self) -> None:
        visitor, side, shot = self._visitor, self._side, next(self._shots)
        pose = _pose_after(time.monotonic() - self._began, replace(self._rest, side=side), visitor.manner)
        self.frame.emit(lambda: _photograph(visitor, shot, pose))


def _pose_after(seconds: float, rest: Pose, manner: Manner) -> Pose:
    away = max(0.0, 1 - seconds / _SETTLING_SECONDS) ** 2
    blink = max(0.0, 1 - abs(seconds % 4 - 1.1) / 0.14)
    opening = 0.5 if manner is Manner.SQUINTING else rest.opening
    return replace(
        rest,
        x=-5000 if manner is Manner.ABSENT else rest.x - 120 * away + 4 * math.sin(1.7 * seconds),
        y=rest.y + 40 * away + 3 * math.sin(2.3 * seconds),
        radius=rest.radius * (1 - 0.6 * away),
        gaze_x=rest.gaze_x + 30 * away,
        blur=rest.blur + 3 * away,
        opening=opening * (1 - blink),
        glare=0.75 if manner is Manner.GLASSES else rest.glare,
    )


def _photograph(visitor: Visitor, shot: int, pose: Pose) -> EyeImage:
    if visitor.manner is Manner.BOTH_EYES:
        width, height = _BOTH_EYES_HALF
        return draw_both_eyes(visitor.left, visitor.right, shot, pose, (2 * width, height))[0].image
    return draw_eye(visitor.right if pose.side is Side.RIGHT else visitor.left, shot, pose).image
