"""Set a segmentation beside a manifest's labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage
from irisdesk.domain.geometry import Boundaries
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.circles import label_gaps


@dataclass(frozen=True, eq=False)
class Truth:
    boundaries: Boundaries | None
    mask: np.ndarray | None
    """True on the iris between the eyelids."""
    trouble: str = ""
    """Why a mask that the manifest names cannot be used."""

    @classmethod
    def of(cls, row: ManifestRow, image: EyeImage) -> Self:
        try:
            mask = read_image(row.mask).pixels > 127 if row.mask else None
        except BadInputError as error:
            return cls(row.boundaries, None, f"The labelled mask cannot be read. {error}")
        if mask is not None and mask.shape != image.pixels.shape:
            return cls(row.boundaries, None, "The labelled mask is not the size of the image.")
        return cls(row.boundaries, mask)

    def wrong_pixels(self, analysis: Analysis) -> np.ndarray | None:
        """Where the two masks disagree. Its mean is the segmentation error E."""
        if self.mask is None or analysis.segmentation is None:
            return self.mask
        return self.mask != (analysis.segmentation.full_mask(self.mask.shape) > 0)

    def circle_error(self, analysis: Analysis) -> float | None:
        found = analysis.segmentation
        return max(label_gaps(found, self.boundaries)) if found and self.boundaries else None
