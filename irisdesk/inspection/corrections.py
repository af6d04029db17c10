"""What a reviewer said about one image, and its stored form."""

import base64
import json
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Self

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.images import decode_image, encode_png


class Mark(StrEnum):
    RIGHT = "right"
    CORRECTED = "corrected"
    UNUSABLE = "unusable"


@dataclass(frozen=True, eq=False)
class Correction:
    """It keeps the geometry that the reviewer saw, so that a later model cannot change what was approved."""

    mark: Mark
    boundaries: Boundaries | None = None
    """None exactly when the image is unusable."""
    mask: Patch | None = None
    """The eyelid mask, where it was painted or approved."""

    def to_bytes(self) -> bytes:
        stored: dict[str, object] = {"mark": self.mark}
        if self.boundaries:
            stored["boundaries"] = astuple(self.boundaries)
        if mask := self.mask:
            stored["mask"] = (
                base64.b64encode(encode_png(mask.pixels)).decode(),
                mask.left,
                mask.top,
                mask.step,
            )
        return json.dumps(stored, default=float).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            stored = json.loads(data)
            mark, boundaries, mask = Mark(stored["mark"]), None, None
            if mark is not Mark.UNUSABLE:
                boundaries = Boundaries(*(Ellipse(*map(float, each)) for each in stored["boundaries"]))
            if "mask" in stored:
                picture, *place = stored["mask"]
                mask = Patch(decode_image(base64.b64decode(picture)).pixels, *map(float, place))
        except (ValueError, KeyError, TypeError) as error:
            raise BadInputError("The saved correction is damaged.") from error
        return cls(mark, boundaries, mask)
