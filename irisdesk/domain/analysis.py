"""Everything that was learnt from one eye in one picture."""

from dataclasses import dataclass

from irisdesk.domain.eye import EyeImage, Segmentation, Side, Strip
from irisdesk.domain.quality import Level, Quality
from irisdesk.domain.template import Template


@dataclass(frozen=True, eq=False)
class Analysis:
    """A failed analysis keeps every stage that it finished, so that it can be drawn."""

    image: EyeImage
    quality: Quality
    segmentation: Segmentation | None = None
    strip: Strip | None = None
    template: Template | None = None
    side: Side = Side.UNKNOWN
    """Known where the picture states it, or holds both eyes."""

    @property
    def readable(self) -> bool:
        """Only a readable analysis may be enrolled or searched for."""
        return self.quality.level is not Level.UNREADABLE
