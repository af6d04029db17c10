"""What a score says about the chance that two strangers gave it."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Calibration:
    """An exponential tail: the false match rate falls tenfold with each `decade` of score past the anchor.

    It is fitted on the wide search, so it holds for the usual one too.
    """

    anchor_score: float
    anchor_rate: float
    decade: float

    def threshold(self, false_match_rate: float) -> float:
        """The score that one comparison of two strangers reaches at most this often."""
        return self.anchor_score + self.decade * math.log10(self.anchor_rate / false_match_rate)

    def false_match_rate(self, score: float) -> float:
        return min(1.0, self.anchor_rate * 10 ** ((self.anchor_score - score) / self.decade))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")
