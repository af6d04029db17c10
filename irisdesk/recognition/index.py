"""Search many templates in memory."""

from dataclasses import dataclass

import numpy as np

from irisdesk.domain.template import COLUMNS, ROWS, TEMPLATE_BYTES, Template, unpack_stored
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.kernel import scan
from irisdesk.recognition.matching import Probe, require_one_model, shifts_tried

BLOCK_ROWS = 32_768
SKETCH_ROWS = (1, 3)
SKETCH_WORDS = len(SKETCH_ROWS) * (COLUMNS // 2) // 8
SHORTLIST = 512
"""How many templates of each block go on from the sketch to the full comparison."""
_SMALL_BLOCK = 4096
_ALL_BITS = np.uint64(2**64 - 1)
_REMOVED = -1


@dataclass(frozen=True)
class Hit:
    key: int
    score: float
    shift: int


class TemplateIndex:
    """Stored templates of one model under keys of the caller's choice. The caller serializes access."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._blocks: list[_Block] = []
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, keys: np.ndarray, stored: np.ndarray) -> None:
        """Add N keys, none negative, with their N×TEMPLATE_BYTES stored templates."""
        self._count += len(keys)
        while len(keys):
            if not self._blocks or self._blocks[-1].used == BLOCK_ROWS:
                self._blocks.append(_Block())
            room = BLOCK_ROWS - self._blocks[-1].used
            self._blocks[-1].add(keys[:room], stored[:room])
            keys, stored = keys[room:], stored[room:]

    def remove(self, keys: np.ndarray) -> None:
        self._count -= sum(block.remove(keys) for block in self._blocks)

    def search(self, template: Template, top: int = 32, wide: bool = False, full: bool = False) -> list[Hit]:
        """The best hits, best first. `full` compares every template whole, not only those shortlisted."""
        require_one_model((template.model, self.model))
        probe = Probe(template, shifts_tried(wide))
        sketch = None if full else (_sketch(probe.codes), _sketch(probe.masks))
        spread = map_ordered if len(self._blocks) > 1 else map  # threads cost more than a small search
        found = spread(lambda block: block.search(probe, sketch, top), self._blocks)
        return sorted((hit for hits in found for hit in hits), key=lambda hit: -hit.score)[:top]


class _Block:
    """Rows of a fixed capacity, so that growing never copies. Pages not yet written cost no memory."""

    def __init__(self) -> None:
        self.used = 0
        self._keys = np.empty(BLOCK_ROWS, np.int64)
        self._stored = np.empty((BLOCK_ROWS, TEMPLATE_BYTES), np.uint8)
        self._sketches = np.empty((2, BLOCK_ROWS, SKETCH_WORDS), np.uint64)

    def add(self, keys: np.ndarray, stored: np.ndarray) -> None:
        rows = slice(self.used, self.used + len(keys))
        self._keys[rows], self._stored[rows] = keys, stored
        self._sketches[:, rows] = [_sketch(words) for words in unpack_stored(stored)]
        self.used += len(keys)

    def remove(self, keys: np.ndarray) -> int:
        rows = np.flatnonzero(np.isin(self._keys[: self.used], keys))
        self._keys[rows], self._stored[rows], self._sketches[:, rows] = _REMOVED, 0, 0
        return len(rows)

    def search(self, probe: Probe, sketch: tuple[np.ndarray, np.ndarray] | None, top: int) -> list[Hit]:
        if sketch is None or self.used <= _SMALL_BLOCK:
            rows = np.arange(self.used)
        else:
            rough, _ = scan(
                *sketch, self._sketches[0, : self.used], self._sketches[1, : self.used], _ALL_BITS
            )
            rows = np.argpartition(rough, -SHORTLIST)[-SHORTLIST:]
        rows = rows[self._keys[rows] != _REMOVED]
        scores, shifts = probe.score(*unpack_stored(self._stored[rows]))
        best = np.argsort(-scores)[:top]
        return [Hit(int(self._keys[rows[i]]), float(scores[i]), int(shifts[i])) for i in best]


def _sketch(words: np.ndarray) -> np.ndarray:
    """An eighth of each code or mask: two rows, at every other column."""
    cells = words.view(np.uint8).reshape(len(words), COLUMNS, ROWS)
    return np.concatenate([cells[:, ::2, row] for row in SKETCH_ROWS], axis=1).view(np.uint64)
