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
        layout = row(gap=6)
        for index, (icon, label) in enumerate(self._steps):
            if index:
                layout.addWidget(Icon("chevron-right", "faint", 20))
            layout.addWidget(icon)
            layout.addWidget(label)
        self.setLayout(layout)

    def set(self, current: int | None, done: Sequence[bool]) -> None:
        for index, (icon, label) in enumerate(self._steps):
            if index == current:
                icon.set(f"numeric-{index + 1}-circle", "accent")
                self.setAccessibleName(
                    tr("Step {number}: {name}").format(number=index + 1, name=label.text())
                )
            elif done[index]:
                icon.set("check-circle", "good")
            else:
                icon.set(f"numeric-{index + 1}-circle-outline", "faint")
            theme.set_style(label, "role", "strong" if index == current else "muted")
            label.set_tone(Tone.INFO if index == current else None)
