"""Pick and draw the pairs and images that most need a look."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.evaluation.images import Measured, analyze_row
from irisdesk.evaluation.scored import ScoredSet
from irisdesk.formats.pages import picture_uri
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.recognizer import Recognizer

PAIRS_SHOWN, UNREADABLE_SHOWN = 4, 8
_WIDTH, _HEIGHT = 320, 240
_PUPIL, _IRIS, _MASKED = (60, 190, 255), (190, 220, 60), np.array((70, 60, 200))


@dataclass(frozen=True)
class Picture:
    eye: str
    strip: str | None


def worst_same_eye(scored: ScoredSet) -> list[tuple[int, int]]:
    pairs = scored.pairs
    order = np.argsort(pairs.same)[: np.count_nonzero(~np.isnan(pairs.same))]
    return _distinct(zip(pairs.first[order], pairs.second[order], strict=True))


def worst_strangers(scored: ScoredSet) -> list[tuple[int, int]]:
    closest = []
    for row, image in enumerate(scored.images):
        if image.template:
            scores = np.nan_to_num(scored.scores[row, row + 1 :], nan=-np.inf)
            scores[scored.eyes[row + 1 :] == scored.eyes[row]] = -np.inf
            if scores.max(initial=-np.inf) > -np.inf:
                closest.append((scores.max(), row, row + 1 + int(scores.argmax())))
    return _distinct((first, second) for _, first, second in sorted(closest, reverse=True))


def draw_pictures(
    scored: ScoredSet, rows: Iterable[int], recognizer: Recognizer
) -> dict[int, Picture | None]:
    """No image is kept while a set is scored, so these few are analysed again."""
    rows = sorted(set(rows))
    pictures = map_ordered(partial(_draw, recognizer=recognizer), (scored.images[row] for row in rows))
    return dict(zip(rows, pictures, strict=True))


def _distinct(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """No image twice, or one bad image would fill the list."""
    chosen: list[tuple[int, int]] = []
    for first, second in pairs:
        if not any(first in pair or second in pair for pair in chosen):
            chosen.append((int(first), int(second)))
        if len(chosen) == PAIRS_SHOWN:
            break
    return chosen


def _draw(image: Measured, recognizer: Recognizer) -> Picture | None:
    try:
        analysis = analyze_row(image.row, recognizer)
    except BadInputError:
        return None
    height, width = analysis.image.pixels.shape
    scale = min(_WIDTH / width, _HEIGHT / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    eye = cv2.cvtColor(
        cv2.resize(analysis.image.pixels, size, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR
    )
    if analysis.segmentation:
        for shape, colour in ((analysis.segmentation.pupil, _PUPIL), (analysis.segmentation.iris, _IRIS)):
            outline = (shape.points(np.linspace(0, 2 * np.pi, 90)) + 0.5) * scale - 0.5
            cv2.polylines(eye, [(16 * outline).astype(np.int32)], True, colour, 2, cv2.LINE_AA, shift=4)
    if analysis.strip is None:
        return Picture(picture_uri(eye), None)
    strip = cv2.cvtColor(analysis.strip.equalized, cv2.COLOR_GRAY2BGR)
    strip[~analysis.strip.mask] = (strip[~analysis.strip.mask] + _MASKED) // 2
    return Picture(picture_uri(eye), picture_uri(strip))
