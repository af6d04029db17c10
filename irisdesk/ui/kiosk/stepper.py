"""Where an enrollment stands."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from irisdesk.ui import theme
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Icon, Label, row


class Stepper(QWidget):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self._steps = [(Icon("circle-outline", size=26), Label(name)) for name in names]
        self._arrows = [Icon("chevron-right", "faint", 20) for _ in names]
        layout = row(gap=6)
        for arrow, step in zip(self._arrows, self._steps, strict=True):
            for part in (arrow, *step):
                layout.addWidget(part)
        self.setLayout(layout)
        self._shown: Sequence[int] = range(len(names))

    def show_only(self, places: Sequence[int]) -> None:
        """The others are no part of this enrollment. It holds from the next `set`."""
        self._shown = places

    def set(self, current: int | None, done: Sequence[bool]) -> None:
        number = 0
        for index, (icon, label) in enumerate(self._steps):
            shown = index in self._shown
            self._arrows[index].setVisible(shown and number > 0)
            icon.setVisible(shown)
            label.setVisible(shown)
            number += shown
            if index == current:
                icon.set(f"numeric-{number}-circle", "accent")
                self.setAccessibleName(tr("Step {number}: {name}").format(number=number, name=label.text()))
            elif done[index]:
                icon.set("check-circle", "good")
            else:
                icon.set(f"numeric-{number}-circle-outline", "faint")
            theme.set_style(label, "role", "strong" if index == current else "muted")
            label.set_tone(Tone.INFO if index == current else None)
