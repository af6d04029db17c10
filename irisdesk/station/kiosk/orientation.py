"""Make a camera's picture upright and unmirrored."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from irisdesk.domain.eye import EyeImage


class Edge(IntEnum):
    """An edge of a picture. Its value is the quarter turns anticlockwise that bring it to the top."""

    TOP = 0
    RIGHT = 1
    BOTTOM = 2
    LEFT = 3


@dataclass(frozen=True)
class Orientation:
    turns: int = 0
    """Quarter turns anticlockwise, made first."""
    mirrored: bool = False

    @classmethod
    def from_landmarks(cls, eyebrow: Edge, nose_once_upright: Edge) -> Self:
        """From a picture of a left eye, which unmirrored has the nose on the picture's left."""
        return cls(int(eyebrow), mirrored=nose_once_upright is Edge.RIGHT)

    def correct(self, image: EyeImage) -> EyeImage:
        upright = np.rot90(image.pixels, self.turns)
        return replace(image, pixels=np.ascontiguousarray(upright[:, ::-1] if self.mirrored else upright))
