"""The binary code of one iris, and its stored form."""

from dataclasses import dataclass
from typing import Self

import numpy as np

ROWS, COLUMNS, CELL_BITS = 8, 128, 8
CODE_BYTES = ROWS * COLUMNS
TEMPLATE_BYTES = CODE_BYTES + COLUMNS
"""The stored form: a byte of code for each cell, then a bit of mask for each cell."""

# For each stored mask byte, the word with all bits set in each of its valid cells.
_CELL_MASKS = (
    np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little") * np.uint8(255)
).view(np.uint64)[:, 0]


@dataclass(frozen=True, eq=False)
class Template:
    """One 64-bit word for each column of cells, so that turning the eye only rotates the words."""

    code: np.ndarray
    mask: np.ndarray
    model: str
    """The id of the encoder that made it. Templates of different models are never compared."""

    @classmethod
    def from_bits(cls, bits: np.ndarray, valid: np.ndarray, model: str) -> Self:
        """From booleans shaped CELL_BITS×ROWS×COLUMNS. `valid` may have one plane for all bits."""
        return cls(_pack(bits), _pack(np.broadcast_to(valid, bits.shape)), model)

    @classmethod
    def from_bytes(cls, data: bytes, model: str) -> Self:
        codes, masks = unpack_stored(np.frombuffer(data, np.uint8).reshape(1, TEMPLATE_BYTES))
        return cls(codes[0], masks[0], model)

    def to_bytes(self) -> bytes:
        cells = self.mask.view(np.uint8) != 0
        return self.code.tobytes() + np.packbits(cells, bitorder="little").tobytes()

    @property
    def valid_share(self) -> float:
        return float(np.bitwise_count(self.mask).mean() / 64)


def unpack_stored(stored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The code words and mask words of N×TEMPLATE_BYTES stored templates."""
    return stored[:, :CODE_BYTES].copy().view(np.uint64), _CELL_MASKS.take(stored[:, CODE_BYTES:])


def unpack_bits(words: np.ndarray) -> np.ndarray:
    """Code or mask words as booleans shaped CELL_BITS×ROWS×COLUMNS."""
    bits = np.unpackbits(words.view(np.uint8), bitorder="little")
    return bits.reshape(COLUMNS, ROWS, CELL_BITS).T.astype(bool)


def _pack(bits: np.ndarray) -> np.ndarray:
    return np.packbits(bits.T.ravel(), bitorder="little").view(np.uint64)
