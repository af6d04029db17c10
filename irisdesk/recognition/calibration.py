"""What a score says about the chance that two strangers gave it."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from irisdesk.domain.errors import ModelError

FILE_NAME = "calibration.json"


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
    def load(cls, models: Path, model_id: str) -> Self:
        """A calibration holds for one encoder only, so the file keeps each under its encoder's id."""
        path = models / FILE_NAME
        try:
            calibration = cls(**json.loads(path.read_bytes())[model_id])
            sound = calibration.decade > 0 and math.isfinite(calibration.threshold(1e-6))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} is missing or damaged, or belongs to another encoder.") from error
        if not sound:
            raise ModelError(f"{path} is damaged.")
        return calibration


def save_calibrations(models: Path, calibrations: dict[str, Calibration]) -> None:
    fields = {model_id: asdict(calibration) for model_id, calibration in calibrations.items()}
    (models / FILE_NAME).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
