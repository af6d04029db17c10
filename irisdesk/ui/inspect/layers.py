"""The explain page's controls: which stages to lay over the eye, and Hough's parameters."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from irisdesk.domain.eye import Patch
from irisdesk.inspection.stages import Stages
from irisdesk.recognition.hough import DEFAULT_SETTINGS
from irisdesk.ui.eye.pictures import Layer, Outline
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, Label, column, row

_SHOWN_AT_FIRST = ("boundaries", "lids", "clutter", "truth")
_MAP_COLORS = {"iris": "iris", "visible": "on_stage", "pupil": "pupil"}


class LayerChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        names = {
            "filtered": tr("Filtered image"),
            "edges": tr("Canny edges"),
            "pupil_votes": tr("Accumulator: pupil"),
            "iris_votes": tr("Accumulator: iris"),
            "circles": tr("Hough's circles"),
            "pupil": tr("Network: pupil"),
            "iris": tr("Network: iris"),
            "visible": tr("Network: visible iris"),
            "boundaries": tr("Fitted boundaries"),
            "lids": tr("Lids"),
            "clutter": tr("Lashes and glare"),
            "truth": tr("Ground truth"),
        }
        self.boxes = {key: QCheckBox(name) for key, name in names.items()}
        for key, box in self.boxes.items():
            box.setChecked(key in _SHOWN_AT_FIRST)
            box.toggled.connect(self.changed)
        self.setLayout(column(6, *self.boxes.values(), STRETCH, gap=0))

    def draw(self, view: EyeView, stages: Stages) -> None:
        shown = {key for key, box in self.boxes.items() if box.isChecked()}
        layers = [layer for key, layer in _layers(stages) if key in shown]
        view.set_layers(layers, [outline for key, outline in _outlines(stages) if key in shown])
        view.show_parts("boundaries" in shown, "lids" in shown, "clutter" in shown)
        self.boxes["truth"].setEnabled(bool(stages.truth.boundaries) or stages.truth.mask is not None)


class HoughControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.settings = DEFAULT_SETTINGS
        self.sliders: dict[str, QSlider] = {}
        self._steps: dict[str, float] = {}
        # Each field's name, its lowest and highest value, and its step.
        ranges = {
            "working_size": (tr("Working size"), 80, 320, 10),
            "pupil_sigma": (tr("Pupil edge smoothing"), 0.5, 4, 0.1),
            "pupil_threshold": (tr("Pupil edge threshold"), 0.05, 1.5, 0.05),
            "iris_sigma": (tr("Iris edge smoothing"), 0.5, 4, 0.1),
            "iris_threshold": (tr("Iris edge threshold"), 0.01, 0.5, 0.01),
            "smallest_pupil": (tr("Smallest pupil"), 0.01, 0.2, 0.01),
            "largest_pupil": (tr("Largest pupil"), 0.05, 0.45, 0.01),
            "least_dilation": (tr("Least dilation"), 0.1, 0.5, 0.01),
            "most_dilation": (tr("Most dilation"), 0.3, 0.9, 0.01),
            "most_offset": (tr("Most centre offset"), 0.01, 0.3, 0.01),
        }
        layout = column(gap=0)
        layout.setContentsMargins(0, 6, 6, 0)
        for field, (name, lowest, highest, step) in ranges.items():
            slider, value = (
                QSlider(Qt.Orientation.Horizontal),
                Label(f"{getattr(self.settings, field):g}", "caption"),
            )
            slider.setAccessibleName(name)
            slider.setRange(round(lowest / step), round(highest / step))
            slider.setValue(round(getattr(self.settings, field) / step))
            slider.valueChanged.connect(partial(self._change, field, value))
            self.sliders[field], self._steps[field] = slider, step
            layout.addLayout(row(Label(name, "caption"), STRETCH, value))
            layout.addWidget(slider)
        self.setLayout(
            column(layout, Button(tr("Restore defaults"), self._restore, kind="quiet"), STRETCH, gap=4)
        )

    def _change(self, field: str, label: Label, steps: int) -> None:
        value = round(steps * self._steps[field], 3)
        self.settings = replace(self.settings, **{field: value})  # type: ignore[arg-type]
        label.setText(f"{value:g}")
        self.changed.emit()

    def _restore(self) -> None:
        for field, slider in self.sliders.items():
            slider.setValue(round(getattr(DEFAULT_SETTINGS, field) / self._steps[field]))


def _layers(stages: Stages) -> list[tuple[str, Layer]]:
    """From the bottom up."""
    hough = stages.hough
    searches = [(part, search) for part, search in (("pupil", hough.pupil), ("iris", hough.iris)) if search]
    layers = [
        ("filtered", Layer(hough.filtered)),
        *((f"{part}_votes", Layer(search.accumulator, opacity=0.9)) for part, search in searches),
        *((name, Layer(stages.maps[name], color, 0.5)) for name, color in _MAP_COLORS.items()),
        *(("edges", Layer(search.edges, part)) for part, search in searches),
    ]
    if stages.wrong_pixels is not None:
        layers.append(
            ("truth", Layer(Patch(stages.wrong_pixels.view(np.uint8) * np.uint8(255)), "truth", 0.7))
        )
    return layers


def _outlines(stages: Stages) -> list[tuple[str, Outline]]:
    outlines = []
    for part, search in (("pupil", stages.hough.pupil), ("iris", stages.hough.iris)):
        for place, circle in enumerate(search.candidates if search else ()):
            outlines.append(("circles", Outline(circle, part, dashed=True, width=1 if place else 2.5)))
    if truth := stages.truth.boundaries:
        outlines += [
            ("truth", Outline(ellipse, "on_stage", dashed=True)) for ellipse in (truth.pupil, truth.iris)
        ]
    return outlines
