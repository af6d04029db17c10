"""One instruction at a time, in words that the operator can say aloud."""

from collections import Counter, deque
from collections.abc import Sequence
from enum import Enum

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.quality import Problem

STEADY_SECONDS = 0.7
MOST_GAZE_DEGREES, LEAST_IN_FRAME_PERCENT = 20, 97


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
    Problem.PATTERNED: Instruction.FACE_CAMERA,
    Problem.NO_TEXTURE: Instruction.FIND_FOCUS,
}


def live_problem(eye: Analysis) -> Problem | None:
    """Stricter than the verdict where the person can do better at once, since another frame costs nothing."""
    if eye.quality.problem:
        return eye.quality.problem
    values = {measure.key: measure.value for measure in eye.quality.measures}
    if values["gaze"] > MOST_GAZE_DEGREES:
        return Problem.LOOKING_AWAY
    return Problem.CUT_OFF if values["in_frame"] < LEAST_IN_FRAME_PERCENT else None


def instruction_for(eyes: Sequence[Analysis]) -> Instruction:
    """What would most help one frame. Of two eyes, the worse one decides."""
    worse_first = sorted(eyes, key=lambda eye: eye.quality.score)
    return _REMEDIES[next(filter(None, map(live_problem, worse_first)), None)]


class Guide:
    """Gives the commonest instruction of the last moments, so that a blink changes nothing."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Instruction]] = deque()

    def follow(self, eyes: Sequence[Analysis], now: float) -> Instruction:
        self._recent.append((now, instruction_for(eyes)))
        while self._recent[0][0] < now - STEADY_SECONDS:
            self._recent.popleft()
        return Counter(instruction for _, instruction in reversed(self._recent)).most_common(1)[0][0]
