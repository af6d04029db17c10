"""One image under review: what the station made of it, and what a reviewer changed."""

import logging
from dataclasses import dataclass, replace
from typing import Self

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError, NotFoundError
from irisdesk.domain.eye import Patch
from irisdesk.inspection.collection import Collection, Item
from irisdesk.inspection.corrections import Correction, Mark
from irisdesk.inspection.pictures import found_eye


class NotOpenedError(BadInputError):
    """An image is damaged, or has gone."""

    def __init__(self, item: Item, reason: str) -> None:
        super().__init__(f"{item.name}: {reason}")
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Review:
    collection: Collection
    item: Item
    original: Analysis
    correction: Correction | None
    analysis: Analysis
    """With the correction applied."""

    @classmethod
    def open(cls, collection: Collection, item: Item) -> Self:
        try:
            original = collection.analyze(item)
            note = collection.note(item, original.image)
        except (BadInputError, NotFoundError) as error:
            raise NotOpenedError(item, str(error)) from error
        try:
            correction = Correction.from_bytes(note) if note else None
        except BadInputError:
            logging.getLogger(__name__).warning("A saved correction is damaged; its image shows as unmarked.")
            correction = None
        return cls(collection, item, original, None, original).with_correction(correction)

    @property
    def mark(self) -> Mark | None:
        return self.correction.mark if self.correction else None

    @property
    def painted(self) -> Patch | None:
        """The mask that the reviewer painted."""
        return self.correction.mask if self.correction and self.mark is Mark.CORRECTED else None

    def with_correction(self, correction: Correction | None) -> Self:
        analysis = self.original
        if correction and correction.boundaries:
            analysis = self.collection.recognizer.reanalyze(
                analysis.image, correction.boundaries, correction.mask
            )
        return replace(self, correction=correction, analysis=analysis)

    def approval(self) -> Correction:
        """The mark for the image as it stands: corrected if it was changed, and otherwise right."""
        if self.correction and self.correction.boundaries:
            return self.correction
        found = found_eye(self.original)
        if not found or not found.boundaries.nested:
            raise BadInputError("No eye was found to approve. Move the circles, or mark the image unusable.")
        return Correction(Mark.RIGHT, found.boundaries, found.mask)

    def save(self) -> None:
        note = self.correction.to_bytes() if self.correction else None
        self.collection.set_note(self.item, self.original.image, note)
