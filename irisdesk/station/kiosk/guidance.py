"""One instruction at a time, in words that the operator can say aloud."""

from collections import Counter, deque
from collections.abc import Sequence
from enum import Enum

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.quality import Problem

STEADY_SECONDS = 0.7


class Instruction(Enum):
    FACE_CAMERA = "Bring the eye in front of the camera"
    OPEN_WIDER = "Open wider"
    COME_CLOSER = "Come closer"
    MOVE_TO_MIDDLE = "Move to the middle"
    TAKE_OFF_GLASSES = "Take off your glasses"
    LOOK_AT_CAMERA = "Look at the camera"
    MORE_LIGHT = "More light is needed"
    LESS_LIGHT = "Move back from the light"
    HOLD_STILL = "Hold still"
    ONE_AT_A_TIME = "One person at a time"
    FIND_FOCUS = "Move slowly closer, until sharp"
    STAY = "Good, stay like that"


_REMEDIES = {
    None: Instruction.STAY,
    Problem.NO_EYE: Instruction.FACE_CAMERA,
    Problem.SEVERAL_PEOPLE: Instruction.ONE_AT_A_TIME,
    Problem.CLOSED: Instruction.OPEN_WIDER,
    Problem.BAD_BOUNDARIES: Instruction.LOOK_AT_CAMERA,
    Problem.TOO_SMALL: Instruction.COME_CLOSER,
    Problem.CUT_OFF: Instruction.MOVE_TO_MIDDLE,
    Problem.OCCLUDED: Instruction.OPEN_WIDER,
    Problem.GLARE: Instruction.TAKE_OFF_GLASSES,
    Problem.LOOKING_AWAY: Instruction.LOOK_AT_CAMERA,
    Problem.TOO_DARK: Instruction.MORE_LIGHT,
    Problem.TOO_BRIGHT: Instruction.LESS_LIGHT,
    Problem.BLURRED: Instruction.HOLD_STILL,
    Problem.NO_TEXTURE: Instruction.FIND_FOCUS,
}


def instruction_for(eyes: Sequence[Analysis]) -> Instruction:
    """What would most help one frame. Of two eyes, the worse one decides."""
    faulty = [eye.quality for eye in eyes if eye.quality.problem]
    return _REMEDIES[min(faulty, key=lambda quality: quality.score).problem if faulty else None]


class Guide:
    """Gives the commonest instruction of the last moments, so that a blink changes nothing."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Instruction]] = deque()

    def follow(self, eyes: Sequence[Analysis], now: float) -> Instruction:
        self._recent.append((now, instruction_for(eyes)))
        while self._recent[0][0] < now - STEADY_SECONDS:
            self._recent.popleft()
        return Counter(instruction for _, instruction in reversed(self._recent)).most_common(1)[0][0]
