"""Compare templates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from irisdesk.domain.errors import ModelError
from irisdesk.domain.template import COLUMNS, Template, unpack_bits
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.kernel import scan
from irisdesk.recognition.score import DEGREES_PER_SHIFT, INNER_ROWS, USUAL_SHIFT, WIDE_SHIFT

_INNER = np.uint64((1 << 8 * INNER_ROWS) - 1)


@dataclass(frozen=True)
class Comparison:
    score: float
    shift: int
    """Rolling the probe right by this many code columns aligns it with the reference."""

    @property
    def degrees(self) -> float:
        return self.shift * DEGREES_PER_SHIFT


class Probe:
    """A template laid out at each shift that a search tries."""

    def __init__(self, template: Template, shifts: np.ndarray) -> None:
        columns = (np.arange(COLUMNS) - shifts[:, None]) % COLUMNS
        self.shifts = shifts
        self.codes, self.masks = template.code[columns], template.mask[columns]

    def score(self, codes: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's best score, and the shift that gave it."""
        scores, turns = scan(self.codes, self.masks, codes, masks, _INNER)
        return scores, self.shifts[turns]


def shifts_tried(wide: bool) -> np.ndarray:
    reach = WIDE_SHIFT if wide else USUAL_SHIFT
    return np.arange(-reach, reach + 1)


def require_one_model(models: Iterable[str]) -> None:
    if len(set(models)) > 1:
        raise ModelError("Templates of different models cannot be compared.")


def compare(probe: Template, reference: Template, wide: bool = True) -> Comparison:
    return _compare_at(probe, reference, shifts_tried(wide))


def score_by_rotation(probe: Template, reference: Template) -> list[Comparison]:
    """The score at each shift of a full turn."""
    return [_compare_at(probe, reference, np.array([shift])) for shift in range(-COLUMNS // 2, COLUMNS // 2)]


def agreement(probe: Template, reference: Template, shift: int) -> np.ndarray:
    """ROWS×COLUMNS, on the reference's columns: the share of a cell's bits that agree, NaN where masked."""
    both = unpack_bits(np.roll(probe.mask, shift) & reference.mask)
    same = unpack_bits(~(np.roll(probe.code, shift) ^ reference.code)) & both
    with np.errstate(invalid="ignore"):
        return same.sum(axis=0) / both.sum(axis=0)


def score_matrix(
    probes: Sequence[Template | None], references: Sequence[Template | None], wide: bool = True
) -> np.ndarray:
    """The score of every probe against every reference, NaN where either is None."""
    require_one_model(template.model for template in (*probes, *references) if template)
    scores = np.full((len(probes), len(references)), np.nan, np.float32)
    present = np.flatnonzero([template is not None for template in references])
    codes = np.array([t.code for t in references if t], np.uint64).reshape(-1, COLUMNS)
    masks = np.array([t.mask for t in references if t], np.uint64).reshape(-1, COLUMNS)

    def score_row(probe: Template | None) -> np.ndarray | float:
        return Probe(probe, shifts_tried(wide)).score(codes, masks)[0] if probe else np.nan

    for row, row_scores in enumerate(map_ordered(score_row, probes)):
        scores[row, present] = row_scores
    return scores


def _compare_at(probe: Template, reference: Template, shifts: np.ndarray) -> Comparison:
    require_one_model((probe.model, reference.model))
    scores, best = Probe(probe, shifts).score(reference.code[None], reference.mask[None])
    return Comparison(float(scores[0]), int(best[0]))
