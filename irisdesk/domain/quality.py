"""How good a capture is, and what is wrong with it."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    GOOD = "good"
    USABLE = "usable"
    UNREADABLE = "unreadable"


class Problem(StrEnum):
    NO_EYE = "no_eye"
    CLOSED = "closed"
    SEVERAL_PEOPLE = "several_people"
    BAD_BOUNDARIES = "bad_boundaries"
    TOO_SMALL = "too_small"
    CUT_OFF = "cut_off"
    OCCLUDED = "occluded"
    GLARE = "glare"
    LOOKING_AWAY = "looking_away"
    TOO_DARK = "too_dark"
    TOO_BRIGHT = "too_bright"
    BLURRED = "blurred"
    PATTERNED = "patterned"
    NO_TEXTURE = "no_texture"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    Problem.NO_EYE: "No eye was found in the picture.",
    Problem.CLOSED: "The eye is closed or nearly closed.",
    Problem.SEVERAL_PEOPLE: "The picture shows the eyes of more than one person.",
    Problem.BAD_BOUNDARIES: "The circles do not fit the pupil and the iris.",
    Problem.TOO_SMALL: (
        "The iris is too small to show its texture. Come closer, or use a close-focus infrared camera."
    ),
    Problem.CUT_OFF: "Part of the iris is outside the picture.",
    Problem.OCCLUDED: "Eyelids or lashes hide much of the iris.",
    Problem.GLARE: "Glare hides part of the iris. Glasses are the usual cause.",
    Problem.LOOKING_AWAY: "The eye is looking away from the camera.",
    Problem.TOO_DARK: "The iris is too dark to show its texture. Add light, or use an infrared camera.",
    Problem.TOO_BRIGHT: "The iris is overexposed. Lower the light or the exposure.",
    Problem.BLURRED: "The iris is blurred. Hold still, and check the focus and the distance.",
    Problem.PATTERNED: "A regular pattern lies over the iris, as from a screen or a print.",
    Problem.NO_TEXTURE: (
        "The camera shows too little iris texture. A close-focus infrared camera would help."
    ),
}


@dataclass(frozen=True)
class Measure:
    """One measured value, with the range that a good capture keeps."""

    key: str
    label: str
    value: float
    unit: str = ""
    low: float | None = None
    high: float | None = None

    @property
    def ok(self) -> bool:
        return (self.low is None or self.value >= self.low) and (self.high is None or self.value <= self.high)


@dataclass(frozen=True)
class Quality:
    level: Level
    score: float
    """From 0 to 100. It ranks captures by how likely they are to match."""
    problem: Problem | None = None
    """The worst thing wrong. None exactly when the level is good."""
    cause: Measure | None = None
    """The measure behind `problem`, with the limit that it broke."""
    measures: tuple[Measure, ...] = ()

    @property
    def reason(self) -> str | None:
        return self.problem.message if self.problem else None
