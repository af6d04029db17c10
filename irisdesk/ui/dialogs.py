"""Dialogs that never block: each answers through a callback, and deletes itself when it closes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QWidget

from irisdesk.ui.text import tr
from irisdesk.ui.theme import MARGIN
from irisdesk.ui.widgets import STRETCH, Banner, Button, Item, Label, column, row


class Dialog(QDialog):
    """A title, a body, a banner for what went wrong, and a row of buttons. Show it with `open()`."""

    def __init__(self, parent: QWidget | None, title: str, *items: Item, width: int = 480) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.body, self.banner, self.buttons = column(*items), Banner(), row(STRETCH)
        layout = column(
            Label(title, "title", wrap=True), self.body, self.banner, 4, self.buttons, margin=MARGIN + 4
        )
        layout.addStrut(width)
        self.setLayout(layout)

    def add_button(self, text: str, action: Callable[[], object], kind: str = "plain") -> Button:
        """Enter in a field presses the primary button."""
        button = Button(text, action, kind=kind)
        self.buttons.addWidget(button)
        button.setDefault(kind == "primary")
        return button


def tell(parent: QWidget | None, title: str, text: str) -> Dialog:
    dialog = Dialog(parent, title, Label(text, wrap=True))
    dialog.add_button(tr("Close"), dialog.accept, "primary")
    dialog.open()
    return dialog


def ask(
    parent: QWidget,
    title: str,
    text: str,
    verb: str,
    then: Callable[[], object],
    kind: str = "danger",
    refusal: str = "",
) -> Dialog:
    """Calls `then` if the user presses `verb`. Cancel, or `refusal` in its place, has the focus."""
    dialog = Dialog(parent, title, Label(text, wrap=True))
    dialog.add_button(refusal or tr("Cancel"), dialog.reject).setFocus()
    dialog.add_button(verb, dialog.accept, kind)
    dialog.accepted.connect(then)
    dialog.open()
    return dialog


def any_open() -> bool:
    return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())


def choose_file(
    parent: QWidget, title: str, then: Callable[[Path], object], filters: str = "", start: Path | None = None
) -> None:
    dialog = QFileDialog(parent, title, str(start or ""), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(dialog, then)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, then)


def choose_new_file(parent: QWidget, title: str, name: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    _open(dialog, then)


def _open(dialog: QFileDialog, then: Callable[[Path], object]) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.resize(900, 580)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()
