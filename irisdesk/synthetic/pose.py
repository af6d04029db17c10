"""Everything about a synthetic shot that is not the eye's identity."""

import math
from dataclasses import dataclass

import numpy as np

from irisdesk.domain.eye import Side

VGA = (640, 480)


@dataclass(frozen=True)
class Pose:
    x: float = 320.0
    y: float = 240.0
    radius: float = 105.0
    """The iris's centre and radius, in pixels."""
    roll: float = 0.0
    """Degrees of head tilt, clockwise on screen."""
    gaze_x: float = 0.0
    gaze_y: float = 0.0
    """Degrees that the eye looks to the picture's right and down. They foreshorten the iris."""
    dilation: float = 0.4
    """The pupil's radius over the iris's."""
    opening: float = 1.0
    """0 is closed, 1 is comfortably open, and 1.3 bares the whole iris."""
    glare: float = 0.0
    """From 0 to 1: the size of a reflection from glasses. At 1 it hides most of the iris."""
    blur: float = 0.7
    """The deviation of a Gaussian defocus, in pixels."""
    noise: float = 1.5
    """The deviation of the sensor's noise, in grey levels."""
    exposure: float = 1.0
    side: Side = Side.LEFT
    """It shapes the lids, and leaves the iris as it is."""

    @property
    def turn(self) -> np.ndarray:
        """The matrix that turns directions on the face into directions in the picture."""
        cos, sin = math.cos(math.radians(self.roll)), math.sin(math.radians(self.roll))
        return np.array([[cos, -sin], [sin, cos]])

    @property
    def gaze(self) -> np.ndarray:
        """The line of sight as a unit vector, seen from the camera."""
        slopes = np.tan(np.radians([self.gaze_x, self.gaze_y]))
        return slopes / math.sqrt(1 + slopes @ slopes)


def good_pose(shot: int = 0, size: tuple[int, int] = VGA) -> Pose:
    """A good capture, a little different for each shot. Change it with `dataclasses.replace`."""
    uniform = np.random.default_rng([shot, 1]).uniform
    width, height = size
    radius = min(width / 640, height / 480) * uniform(98, 114)
    return Pose(
        x=width * uniform(0.46, 0.54),
        y=height * uniform(0.49, 0.56),
        radius=radius,
        roll=uniform(-5, 5),
        gaze_x=uniform(-4, 4),
        gaze_y=uniform(-2, 2),
        dilation=uniform(0.34, 0.45),
        opening=uniform(0.98, 1.1),
        blur=radius * uniform(0.0055, 0.008),
        noise=uniform(1.2, 2.0),
        exposure=uniform(0.92, 1.08),
    )
