"""Vary a labelled eye into the scenes that the segmenter will meet."""

import math
from dataclasses import replace

import cv2
import numpy as np

from irisdesk.domain.geometry import Ellipse
from irisdesk.recognition.sampling import reduce, standardize, window
from irisdesk.recognition.segmenter import CROP_RADIUS, SIZE
from irisdesk.training.backdrops import draw_backdrop
from irisdesk.training.chance import between
from irisdesk.training.labelled import LabelledEye
from irisdesk.training.obstacles import obstruct

_WIDTH, _HEIGHT = SIZE
_Y, _X = np.mgrid[:_HEIGHT, :_WIDTH].astype(np.float32)
_NOISE = np.random.default_rng(0).standard_normal((2 * _HEIGHT, 2 * _WIDTH), np.float32)
_KINDS = {"plain": 0.36, "close-up": 0.29, "frame": 0.24, "beside": 0.04, "empty": 0.07}
_PLAIN_MASK_WEIGHT = 3


def draw_scene(eye: LabelledEye, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The network's input, then its three target maps and their pixels' weights, at half its size."""
    kind = rng.choice(list(_KINDS), p=list(_KINDS.values()))
    weights = np.ones((3, _HEIGHT, _WIDTH), np.float32)
    if kind in ("empty", "beside"):
        pixels = draw_backdrop(rng) if kind == "empty" else _beside(eye, rng)
        return standardize(photograph(pixels, rng))[None], _halve(0 * weights), _halve(weights)
    placed = _place(eye, rng, kind)
    if kind != "plain" and placed.mask is not None and rng.random() < 0.22:
        placed = _lower_lid(placed, rng)
    pupil, iris = _disc(placed.boundaries.pupil), _disc(placed.boundaries.iris)
    visible = np.zeros_like(iris) if placed.mask is None else placed.mask
    iris = np.maximum(iris, visible)  # a limbus is not quite round, and a mask follows it more closely
    if placed.mask is None:
        weights[2] = 1 - iris * (1 - pupil)
    elif visible.sum() < 0.05 * iris.sum():  # behind a shut lid, only the rough place can be known
        weights[0], weights[1] = 0, 0.3
    if kind == "plain":
        pixels, weights[2] = placed.pixels, _PLAIN_MASK_WEIGHT * weights[2]
    else:
        pixels = photograph(obstruct(_repaint(placed, pupil, visible, rng), placed, rng), rng)
    return standardize(pixels)[None], _halve(np.stack([pupil, iris, visible])), _halve(weights)


def _halve(planes: np.ndarray) -> np.ndarray:
    return cv2.resize(planes.reshape(-1, _WIDTH), None, fx=0.5, fy=0.5).reshape(-1, _HEIGHT // 2, _WIDTH // 2)


def _disc(ellipse: Ellipse) -> np.ndarray:
    return np.clip(0.5 + (1 - ellipse.reach(_X[:1], _Y[:, :1])) * ellipse.r, 0, 1).astype(np.float32)


def _turn(angle: float) -> np.ndarray:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _place(eye: LabelledEye, rng: np.random.Generator, kind: str) -> LabelledEye:
    """The eye at a random size, place, roll and slant, as floats on the network's grid."""
    iris = eye.boundaries.iris
    if kind != "frame":
        radius, centre = CROP_RADIUS * math.exp(rng.normal(0, 0.07)), np.divide(SIZE, 2) + rng.normal(0, 4, 2)
    else:
        radius, centre = between(6, 72, rng), SIZE * rng.uniform(0.12, 0.88, 2)
    scale = radius / iris.r
    linear = scale * _turn(
        rng.normal(0, 0.1) if kind == "plain" or rng.random() < 0.8 else rng.uniform(-0.7, 0.7)
    )
    linear[:, 0] *= rng.choice([-1, 1])
    if kind != "plain" and rng.random() < 0.28:
        axis, squeeze = _turn(rng.normal(0, 0.7)), math.sqrt(rng.uniform(0.62, 1))
        linear = axis @ np.diag([squeeze, 1 / squeeze]) @ axis.T @ linear
    affine = np.column_stack([linear, centre - linear @ (iris.x, iris.y)])

    def warp(pixels: np.ndarray, border: int) -> np.ndarray:
        source = reduce(pixels, iris.x, iris.y, 1.2 * _WIDTH / scale, 1 / scale)
        to_scene = affine @ np.vstack([source.to_image, (0, 0, 1)])
        return cv2.warpAffine(source.pixels, to_scene, SIZE, borderMode=border).astype(np.float32)

    pixels = warp(eye.pixels, cv2.BORDER_REPLICATE)
    if kind == "frame" and rng.random() < 0.5:
        frame = warp(np.full_like(eye.pixels, 255), cv2.BORDER_CONSTANT) / 255
        frame = frame if rng.random() < 0.3 else np.clip(2 * cv2.blur(frame, (9, 9)) - 1, 0, 1)
        pixels = frame * pixels + (1 - frame) * draw_backdrop(rng)
    mask = None if eye.mask is None else warp(eye.mask, cv2.BORDER_CONSTANT) / 255
    return LabelledEye(pixels, eye.boundaries.transformed(affine), mask)


def _beside(eye: LabelledEye, rng: np.random.Generator) -> np.ndarray:
    """Brow, lashes, skin or spectacles: what lies on the roomiest side of the iris."""
    iris = eye.boundaries.iris
    (left, right), (top, bottom) = (
        (max(0, int(centre - 1.2 * iris.r)), int(centre + 1.2 * iris.r)) for centre in (iris.x, iris.y)
    )
    sides = (eye.pixels[:top], eye.pixels[bottom:], eye.pixels[:, :left], eye.pixels[:, right:])
    side = max(sides, key=lambda part: min(part.shape) * rng.uniform(0.5, 1))
    if min(side.shape) < _HEIGHT / 4:
        return draw_backdrop(rng)
    y, x = rng.uniform(0.3, 0.7, 2) * side.shape
    return window(side, x, y, min(side.shape) / _HEIGHT * rng.uniform(0.6, 1.3), SIZE).pixels.astype(
        np.float32
    )


def _lower_lid(eye: LabelledEye, rng: np.random.Generator) -> LabelledEye:
    """Pull the upper lid and its lashes down over the iris, at times until the eye is shut."""
    assert eye.mask is not None
    iris = eye.boundaries.iris
    rows = np.flatnonzero(eye.mask.max(axis=1) > 0.5)
    if not len(rows) or rows[0] < max(iris.y - 0.93 * iris.r, 6):
        return eye  # no lid in view to pull
    across = ((_X - iris.x) / iris.r) ** 2
    share = 1.05 if rng.random() < 0.25 else rng.uniform(0.1, 0.5)
    drop = np.float32(share * (rows[-1] - rows[0])) * np.clip(1 - across / 5, 0, 1)
    lid = np.clip(np.float32(rows[0]) + 0.12 * iris.r * across + drop - _Y, 0, 1)
    source_rows = _Y - drop * np.clip(_Y / (np.float32(rows[0]) + drop), 0, 1)

    def pull(plane: np.ndarray) -> np.ndarray:
        return lid * cv2.remap(plane, _X, source_rows, cv2.INTER_LINEAR) + (1 - lid) * plane

    return replace(eye, pixels=pull(eye.pixels), mask=pull(eye.mask))


def _repaint(
    eye: LabelledEye, pupil: np.ndarray, visible: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Other iris and pupil shades, and shadows."""
    pixels, iris = eye.pixels, eye.boundaries.iris
    if eye.mask is not None and rng.random() < 0.45:
        # The pupil is in view where iris lies beside or above it.
        beside = np.maximum.accumulate(visible[:, ::-1], axis=1)[:, ::-1]
        opening = np.maximum.accumulate(pupil * beside, axis=0) * pupil
        if rng.random() < 0.5:
            pixels = pixels + opening * (rng.uniform(0, 50) - pixels)
        if rng.random() < 0.7:
            pixels = pixels * (
                1 + math.expm1(rng.uniform(-1.05, 0.5)) * cv2.blur(np.maximum(visible, opening), (3, 3))
            )
    if rng.random() < 0.25:  # a lamp to one side leaves the far sclera darker than the iris
        away = rng.choice([-1, 1]) * (_X - iris.x) / iris.r + rng.normal(0, 0.2) * (_Y - iris.y) / iris.r
        shadow = np.clip((away - rng.uniform(0.3, 1.2)) * rng.uniform(0.5, 2), 0, 1)
        pixels = (pixels * (1 - rng.uniform(0.3, 0.8) * shadow)).astype(np.float32)
    return pixels


def photograph(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Uneven light, another tone curve, blur and noise."""
    height, width = pixels.shape
    if rng.random() < 0.5:
        light = rng.uniform(0.45, 1.25, (3, 3)).astype(np.float32)
        pixels = pixels * cv2.resize(light, (width, height), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.4 + rng.exponential(0.5))
    tone = (
        255
        * rng.uniform(0.4, 1.25)
        * np.linspace(0, 1, 256, dtype=np.float32) ** math.exp(rng.normal(0, 0.3))
    )
    top, left = rng.integers((_HEIGHT, _WIDTH))
    noise = rng.exponential(1.2) * _NOISE[top : top + height, left : left + width]
    return np.clip(cv2.LUT(np.clip(pixels, 0, 255).astype(np.uint8), tone) + noise, 0, 255)
