"""Explain: one image, with each stage of its analysis as a layer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QScrollArea, QTabWidget

from irisdesk.domain.template import COLUMNS, Template, unpack_bits
from irisdesk.inspection.findings import Finding
from irisdesk.inspection.stages import Stages, stages_of
from irisdesk.inspection.suspicion import HOUGH_AGREES_WITHIN
from irisdesk.ui.eye.pictures import tinted, to_picture
from irisdesk.ui.eye.strip import Band, StripView
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.inspect.layers import HoughControls, LayerChoices
from irisdesk.ui.inspect.looks import Figure, Figures, amount, figures_of, say_verdict
from irisdesk.ui.inspect.review_page import SIDE_WIDTH, ReviewPage
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Button, Label, column, panel, row
from irisdesk.ui.workers import Lane, Requests


class ExplainPage(ReviewPage):
    def __init__(self, session: Session) -> None:
        raw, strip, code = StripView(raw=True), StripView(), Band(tr("The code"), smooth=False)
        super().__init__(session, EyeView(zoomable=True), (raw, strip, code))
        self.raw, self.strip, self.code = raw, strip, code
        self.stages: Stages | None = None
        self._requests = Requests(self, Lane.FRAMES)
        self.layers, self.parameters = LayerChoices(), HoughControls()
        self.figures, self.legend = Figures(tr("Measures")), Label(role="caption", wrap=True)
        self.network, self.hough = Button(tr("Network"), self._analyze), Button(tr("Hough"), self._analyze)
        segmenters = QButtonGroup(self)
        for button in (self.network, self.hough):
            button.setCheckable(True)
            segmenters.addButton(button)
        self.network.setChecked(True)

        self.controls = QTabWidget()
        for name, page in ((tr("Layers"), self.layers), (tr("Parameters"), self.parameters)):
            area = QScrollArea(widgetResizable=True)
            area.setWidget(page)
            self.controls.addTab(area, name)
        left = panel(column(row(self.network, self.hough, gap=6), self.controls, gap=4))
        left.setFixedWidth(220)
        view = self.view
        zooms = row(
            _zoom_button(tr("Zoom out"), "magnify-minus-outline", "-", lambda: view.zoom(1 / 1.4)),
            _zoom_button(tr("Zoom in"), "magnify-plus-outline", "+", lambda: view.zoom(1.4)),
            _zoom_button(tr("Close-up of the iris"), "magnify-scan", "Z", view.close_up),
            _zoom_button(tr("Whole picture"), "fit-to-screen-outline", "0", view.fit),
            gap=2,
        )
        zooms.insertWidget(0, self.legend, 1)
        captioned = zip(
            (tr("Raw strip"), tr("Equalized, with its mask"), tr("Code")), self.bands, strict=True
        )
        bands = (column(Label(name, "caption"), band, gap=2) for name, band in captioned)
        right = panel(column(*bands, 2, self.verdict, self.figures, gap=6))
        right.setFixedWidth(SIDE_WIDTH)
        self.setLayout(row(left, column(view, zooms, gap=6), right))

        self.layers.changed.connect(self._draw)
        self.parameters.changed.connect(self._tune)
        session.review_changed.connect(self._analyze)

    def begin(self) -> None:
        assert self.session.review
        self.view.set(self.session.review.analysis)
        self._analyze()

    def clear(self) -> None:
        super().clear()
        self._requests.cancel()
        self.stages = None
        self.view.clear()
        self.figures.set([])
        self.legend.clear()

    def _tune(self) -> None:
        self.hough.setChecked(True)
        self._analyze()

    def _analyze(self) -> None:
        review, settings, use_hough = self.session.review, self.parameters.settings, self.hough.isChecked()
        if review and self.isVisible():
            self._requests.run(lambda: stages_of(review, settings, use_hough), self._show, self.verdict.fail)

    def _show(self, stages: Stages) -> None:
        self.stages, analysis = stages, stages.analysis
        self.view.set_segmentation(analysis.segmentation)
        self.raw.set(analysis.strip)
        self.strip.set(analysis.strip)
        self._show_code(analysis.template)
        say_verdict(self.verdict, analysis.quality)
        figures = _evidence(stages, self.session.finding) + figures_of(analysis.quality)
        self.figures.set(sorted(figures, key=lambda figure: figure.tone is not Tone.WARNING))
        self._draw()

    def _show_code(self, template: Template | None) -> None:
        if template is None:
            self.code.clear()
            return
        bits, valid = (
            unpack_bits(words).swapaxes(0, 1).reshape(-1, COLUMNS) for words in (template.code, template.mask)
        )
        hidden = ~valid * np.uint8(255)
        self.code.set_pictures(to_picture((bits & valid) * np.uint8(225)), tinted(hidden, "masked", 0.4))

    def _draw(self) -> None:
        if self.stages:
            self.layers.draw(self.view, self.stages)
            box = self.layers.boxes["truth"]
            legend = tr("Dashed white: labelled circles. Violet: where the mask differs from its label.")
            usual = tr("Scroll to zoom, drag to pan. Point at the iris or a strip to link them.")
            self.legend.setText(
                self.stages.truth.trouble or (legend if box.isEnabled() and box.isChecked() else usual)
            )


def _zoom_button(text: str, icon: str, key: str, action: Callable[[], object]) -> Button:
    button = Button(text, action, icon, "quiet", key, icon_only=True)
    button.setFixedWidth(44)
    return button


def _evidence(stages: Stages, finding: Finding | None) -> list[Figure]:
    """What speaks for or against the segmentation, besides the quality measures."""
    figures = []
    if stages.wrong_pixels is not None:
        figures.append(
            Figure(
                tr("Mask error E"), f"{np.count_nonzero(stages.wrong_pixels) / stages.wrong_pixels.size:.2%}"
            )
        )
    if (error := stages.truth.circle_error(stages.analysis)) is not None:
        figures.append(Figure(tr("Circle error, by radius"), f"{error:.1%}"))
    if finding and (same_eye := finding.same_eye):
        matched = tr("{matched} of {compared}").format(matched=same_eye.matched, compared=same_eye.compared)
        figures.append(
            Figure(
                tr("Matches its own eye") if finding.item.iris_id else tr("Matches its look-alikes"),
                matched,
                "",
                Tone.WARNING if same_eye.fails else Tone.GOOD,
            )
        )
    gap = stages.hough_gap
    agrees = gap is not None and gap <= HOUGH_AGREES_WITHIN
    limit, tone = f"≤ {amount(100 * HOUGH_AGREES_WITHIN, '%')}", Tone.GOOD if agrees else Tone.WARNING
    figures.append(Figure(tr("Network–Hough gap"), "–" if gap is None else f"{gap:.1%}", limit, tone))
    if finding and finding.residual is not None:
        figures.append(Figure(tr("Fit residual, by radius"), f"{finding.residual:.1%}"))
    return figures
