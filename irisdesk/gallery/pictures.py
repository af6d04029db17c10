"""A capture's source image and confirmed geometry, in their stored form."""

import json
from dataclasses import asdict, dataclass
from typing import Self

import cv2
import numpy as np

from irisdesk.domain.errors import DamagedError
from irisdesk.domain.eye import EyeImage, Patch, Segmentation
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.people import Capture
from irisdesk.formats.images import encode_png

_DAMAGED = "A stored capture's image is damaged."


@dataclass(frozen=True)
class Picture:
    geometry: bytes
    masks: bytes
    png: bytes

    @classmethod
    def pack(cls, image: EyeImage, segmentation: Segmentation) -> Self:
        mask = segmentation.mask
        geometry = {**asdict(segmentation.boundaries), "grid": [mask.left, mask.top, mask.step]}
        masks = np.vstack([mask.pixels, segmentation.clutter.pixels])
        png = encode_png(image.pixels, photo=True)
        return cls(json.dumps(geometry, default=float).encode(), encode_png(masks), png)

    def whole_png(self) -> bytes:
        """Signed pages hold what was written, so an image that is there to its end needs no decoding."""
        if self.png[-8:-4] != b"IEND":
            raise DamagedError(_DAMAGED)
        return self.png

    def boundaries(self) -> Boundaries:
        geometry = self._geometry()
        return Boundaries(Ellipse(**geometry["pupil"]), Ellipse(**geometry["iris"]))

    def unpack(self, capture: Capture) -> tuple[EyeImage, Segmentation]:
        grid = self._geometry()["grid"]
        mask, clutter = (Patch(half, *grid) for half in np.vsplit(_decode(self.masks), 2))
        image = EyeImage(_decode(self.png), capture.light, capture.side)
        return image, Segmentation(self.boundaries(), mask, clutter)

    def _geometry(self) -> dict:
        try:
            return json.loads(self.geometry)
        except ValueError:
            raise DamagedError("A stored capture's circles are damaged.") from None


def _decode(png: bytes) -> np.ndarray:
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) if png else None
    if pixels is None:
        raise DamagedError(_DAMAGED)
    return pixels
