"""Draw artificial near-infrared eyes whose true geometry is known."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from irisdesk.domain.eye import EyeImage, Side
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.synthetic.anatomy import Anatomy, anatomy_of
from irisdesk.synthetic.face import Face
from irisdesk.synthetic.pose import VGA, Pose, good_pose
from irisdesk.synthetic.texture import ANGLES, DEPTHS

__all__ = ["Pose", "SyntheticEye", "draw_both_eyes", "draw_eye", "good_pose"]

_LIMBUS_WIDTH = 0.09


@dataclass(frozen=True, eq=False)
class SyntheticEye:
    image: EyeImage
    boundaries: Boundaries
    mask: np.ndarray
    """255 on the iris between the eyelids, and 0 elsewhere."""


def draw_eye(
    identity: int, shot: int = 0, pose: Pose | None = None, size: tuple[int, int] = VGA
) -> SyntheticEye:
    """`identity` picks the eye. `shot` picks the sensor's noise and, where none is given, a good pose."""
    return _draw(anatomy_of(identity), shot, pose or good_pose(shot, size), size)


def draw_both_eyes(
    left: int, right: int, shot: int = 0, pose: Pose | None = None, size: tuple[int, int] = (1600, 480)
) -> tuple[SyntheticEye, SyntheticEye]:
    """The person's left and right eye, sharing one image. `pose` places each eye in its half of the frame.

    As in any unmirrored picture of a face, the person's left eye is on the right.
    """
    half = (size[0] // 2, size[1])
    pose = pose or replace(good_pose(shot, half), x=half[0] / 2)
    rise = math.tan(math.radians(pose.roll)) * half[0] / 2
    left_eye = draw_eye(left, shot, replace(pose, side=Side.LEFT, y=pose.y + rise), half)
    other = anatomy_of(right)
    same_face = replace(anatomy_of(left), pattern=other.pattern, pupil_offset=other.pupil_offset)
    right_eye = _draw(same_face, shot, replace(pose, side=Side.RIGHT, y=pose.y - rise), half)

    # The halves are shaded apart, so spread the step between them over the bridge of the nose.
    pixels = np.hstack([right_eye.image.pixels, left_eye.image.pixels]).astype(np.float32)
    step = cv2.blur(pixels[:, [half[0]]] - pixels[:, [half[0] - 1]], (1, 15))
    past_seam = np.arange(2 * half[0], dtype=np.float32) - half[0] + 0.5
    pixels -= step / 2 * np.sign(past_seam) * np.clip(1 - np.abs(past_seam) / (half[0] / 4), 0, 1)
    image = EyeImage(np.clip(pixels, 0, 255).astype(np.uint8))

    blank = np.zeros_like(left_eye.mask)
    to_right_half = np.array([[1, 0, half[0]], [0, 1, 0]], float)
    return (
        SyntheticEye(
            image, left_eye.boundaries.transformed(to_right_half), np.hstack([blank, left_eye.mask])
        ),
        SyntheticEye(image, right_eye.boundaries, np.hstack([right_eye.mask, blank])),
    )


def _draw(anatomy: Anatomy, shot: int, pose: Pose, size: tuple[int, int]) -> SyntheticEye:
    face = Face(anatomy, pose, size)
    boundaries = _boundaries(anatomy, pose)

    eyeball = face.sclera()
    mask = _paint_iris(eyeball, anatomy, pose, boundaries)
    opening = face.opening()
    mask[opening < 128] = 0

    scene = face.skin()
    scene += (eyeball * face.lid_shadow() - scene) * (opening.astype(np.float32) / 255)
    scene *= face.hair()
    scene *= face.lighting()
    if pose.glare > 0:
        _paint_glare(scene, pose, np.random.default_rng([shot, 2]))
    return SyntheticEye(EyeImage(_photograph(scene, pose, [anatomy.hair_seed, shot])), boundaries, mask)


def _boundaries(anatomy: Anatomy, pose: Pose) -> Boundaries:
    gaze_x, gaze_y = pose.gaze
    foreshortened = pose.radius * math.sqrt(1 - gaze_x**2 - gaze_y**2)
    iris = Ellipse(
        float(pose.x), float(pose.y), foreshortened, float(pose.radius), math.atan2(gaze_y, gaze_x)
    )
    offset = iris.shape @ pose.turn @ anatomy.pupil_offset
    return Boundaries(iris.resized(pose.dilation).moved(*offset.tolist()), iris)


def _paint_iris(eyeball: np.ndarray, anatomy: Anatomy, pose: Pose, boundaries: Boundaries) -> np.ndarray:
    """Paint the iris, the pupil and the lamp's catchlights over the sclera. Give the iris's mask."""
    mask = np.zeros(eyeball.shape, np.uint8)
    box = _box(eyeball, pose.x, pose.y, pose.radius * (1 + _LIMBUS_WIDTH))
    if not mask[box].size:
        return mask
    y, x = (grid.astype(np.float32) for grid in np.ogrid[box])
    to_disc = pose.turn.T @ np.linalg.inv(boundaries.iris.shape)
    u, v = (a * (x - boundaries.pupil.x) + b * (y - boundaries.pupil.y) for a, b in to_disc.tolist())

    # Invert the rubber sheet: a point's depth solves |point + depth × offset| = dilation + depth × band.
    offset_u, offset_v = anatomy.pupil_offset.tolist()
    dilation, band = float(pose.dilation), 1 - float(pose.dilation)
    square = band**2 - offset_u**2 - offset_v**2
    linear = dilation * band - u * offset_u - v * offset_v
    depth = (np.sqrt(np.maximum(linear**2 - square * (dilation**2 - u * u - v * v), 0)) - linear) / square
    angle = cv2.phase(u + depth * offset_u, v + depth * offset_v)
    rows = np.clip(depth, 0, 1) * (DEPTHS - 1)
    pattern = cv2.remap(
        anatomy.pattern, angle * (ANGLES / math.tau), rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP
    )

    past_pupil = np.clip(0.5 + depth * band * boundaries.iris.r / 1.5, 0, 1)
    past_iris = np.clip(0.5 + (depth - 1) * band / _LIMBUS_WIDTH, 0, 1)
    disc = anatomy.pupil_grey + (anatomy.iris_grey * pattern - anatomy.pupil_grey) * past_pupil
    for across in (-0.11, 0.12):
        lamp_x, lamp_y = (pose.x, pose.y) + pose.radius * ((across, 0.07) - 0.7 * pose.gaze)
        distance = np.hypot(x - float(lamp_x), y - float(lamp_y)) / (0.036 * float(pose.radius))
        disc += 420 / (1 + np.square(np.square(distance * distance))) + 22 / (1 + distance * distance)
    eyeball[box] = disc + (eyeball[box] - disc) * past_iris
    mask[box][(depth >= 0) & (depth <= 1)] = 255
    return mask


def _paint_glare(scene: np.ndarray, pose: Pose, rng: np.random.Generator) -> None:
    x, y = (pose.x, pose.y) + pose.radius * (0.6 - 0.4 * pose.glare) * rng.choice([-1, 1], 2) * (1, 0.5)
    radius = pose.radius * (0.1 + 0.85 * pose.glare)
    patch = Ellipse(x, y, radius, radius * rng.uniform(0.7, 1), rng.uniform(0, math.pi))
    box = _box(scene, x, y, 3 * radius)
    rows, columns = np.ogrid[box]
    reach = patch.reach(columns, rows)
    scene[box] += 300 * np.clip(6 * (1.05 - reach), 0, 1) + 60 * np.clip(1 - reach / 3, 0, 1) ** 3


def _photograph(scene: np.ndarray, pose: Pose, seed: list[int]) -> np.ndarray:
    if pose.blur > 0:
        scene = cv2.GaussianBlur(scene, (0, 0), pose.blur)
    # Two random bytes add up to a bell-like spread, at a fraction of the cost of Gaussian numbers.
    dice = np.frombuffer(np.random.default_rng(seed).bytes(2 * scene.size), np.uint8).reshape(2, *scene.shape)
    scene += (dice[0].astype(np.float32) - dice[1]) * (float(pose.noise) / 104.5)
    return cv2.convertScaleAbs(np.maximum(scene, 0))


def _box(image: np.ndarray, x: float, y: float, reach: float) -> tuple[slice, slice]:
    top, bottom = np.clip([y - reach, y + reach + 2], 0, image.shape[0]).astype(int)
    left, right = np.clip([x - reach, x + reach + 2], 0, image.shape[1]).astype(int)
    return slice(top, bottom), slice(left, right)
