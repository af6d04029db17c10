"""Two strips, turned into line, with a map of where their codes agree."""

import cv2
import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from irisdesk.domain.eye import STRIP_WIDTH, Strip
from irisdesk.domain.template import COLUMNS, Template
from irisdesk.recognition.matching import Comparison, agreement, compare
from irisdesk.ui.eye.pictures import tinted
from irisdesk.ui.eye.strip import Band, StripView
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import Label, column
from irisdesk.ui.workers import Requests

Coded = tuple[Strip, Template]


class ComparisonView(QWidget):
    compared = Signal(object)
    """The Comparison, once it is on screen."""

    def __init__(self, probe_name: str = "", reference_name: str = "") -> None:
        super().__init__()
        self.probe_name = Label(probe_name or tr("This capture"), "caption")
        self.reference_name = Label(reference_name or tr("Enrolled"), "caption")
        self.probe, self.reference = StripView(), StripView()
        self.agreement = Band(tr("Where the two agree"))
        self._requests = Requests(self)
        legend = Label(
            tr("Bright where they agree, dark where they differ, red where nothing was compared"),
            "caption",
            True,
        )
        bands = (self.probe, self.reference, self.agreement)
        for band in bands:
            for other in bands:
                band.pointed.connect(other.set_spot)
        self.setLayout(
            column(
                *(self.probe_name, self.probe, 4),
                *(self.reference_name, self.reference, 4),
                *(legend, self.agreement),
                gap=2,
            )
        )

    def set(self, probe: Coded, reference: Coded) -> None:
        """Each is a strip with its template. The comparison runs off the UI thread."""
        self.clear()
        self._requests.run(
            lambda: compare(probe[1], reference[1]), lambda found: self._show(probe, reference, found)
        )

    def clear(self) -> None:
        self._requests.cancel()
        for band in (self.probe, self.reference, self.agreement):
            band.clear()

    def _show(self, probe: Coded, reference: Coded, comparison: Comparison) -> None:
        columns = comparison.shift * STRIP_WIDTH // COLUMNS
        self.probe.set(Strip(np.roll(probe[0].pixels, columns, 1), np.roll(probe[0].mask, columns, 1)))
        self.reference.set(reference[0])

        # Strangers agree on half their bits, and in a few cells on all. Only a patch that beats that glows.
        shares = agreement(probe[1], reference[1], comparison.shift)
        seen = ~np.isnan(shares)
        lead, weight = (cv2.blur(each, (5, 3)) for each in (np.nan_to_num(shares - 0.5), seen.astype(float)))
        strength = np.clip((lead / np.maximum(weight, 0.3) - 0.08) / 0.27, 0, 1) * seen
        self.agreement.set_pictures(
            tinted((255 * strength).astype(np.uint8), "iris", 1.0),
            tinted((255 * ~seen).astype(np.uint8), "masked", 0.4),
        )
        self.compared.emit(comparison)
