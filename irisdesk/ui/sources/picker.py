"""Choose where pictures come from and, in the demo, who stands at the camera."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from irisdesk.ui import dialogs
from irisdesk.ui.sources.feed import Feed, demo_camera, image_files
from irisdesk.ui.sources.source import Choice, Kind
from irisdesk.ui.sources.synthetic import Manner
from irisdesk.ui.sources.video import cameras, resolutions
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, row

_ICONS = {Kind.FILES: "image-outline", Kind.VIDEO: "filmstrip", Kind.FOLDER: "folder-eye-outline"}
_MANNERS = {
    Manner.HELPFUL: tr("Looks in"),
    Manner.BOTH_EYES: tr("Shows both eyes"),
    Manner.SQUINTING: tr("Squints"),
    Manner.GLASSES: tr("Wears glasses"),
    Manner.ABSENT: tr("Has stepped away"),
}


class SourcePicker(QWidget):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self.button, self.menu = Button(""), QMenu(self)
        self.button.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.visitor, self.manner = QComboBox(self), QComboBox(self)
        self.visitor.setAccessibleName(tr("Who stands at the demo camera"))
        self.visitor.addItems([visitor.name for visitor in feed.visitors])
        self.manner.setAccessibleName(tr("What they do"))
        self.manner.addItems(list(_MANNERS.values()))
        for box in (self.visitor, self.manner):
            box.activated.connect(self._admit)
        self.line = row(self.button, self.visitor, self.manner, STRETCH, gap=8)
        self.setLayout(self.line)
        feed.changed.connect(self._show_choice)
        self._show_choice()

    def _show_choice(self) -> None:
        choice, visitor = self._feed.choice, self._feed.visitor
        name = self.fontMetrics().elidedText(choice.name, Qt.TextElideMode.ElideMiddle, 260)
        self.button.relabel(f"{name}  ▾", _ICONS.get(choice.kind, "camera-outline"))
        self.button.setAccessibleName(tr("Source of pictures: {name}").format(name=choice.name))
        for box in (self.visitor, self.manner):
            box.setVisible(choice.kind is Kind.DEMO)
        if visitor:
            self.visitor.setCurrentText(visitor.name)
            self.manner.setCurrentText(_MANNERS[visitor.manner])

    def _admit(self) -> None:
        visitor = self._feed.visitors[self.visitor.currentIndex()]
        self._feed.admit(replace(visitor, manner=list(_MANNERS)[self.manner.currentIndex()]))

    def _fill_menu(self) -> None:
        feed, now = self._feed, self._feed.choice
        self.menu.clear()
        found = cameras()
        if not found:
            self.menu.addAction(tr("No camera is plugged in")).setEnabled(False)
        for choice in [*found, *([demo_camera()] if feed.visitors else []), image_files()]:
            chosen = (choice.kind, choice.address) == (now.kind, now.address)
            self._offer(choice.name, chosen, partial(feed.choose, choice))
        self._offer(tr("Video file…"), now.kind is Kind.VIDEO, self._pick_video)
        self._offer(tr("A scanner's folder…"), now.kind is Kind.FOLDER, self._pick_folder)
        self.menu.addSeparator()
        if now.kind is Kind.FOLDER:
            toggled = replace(now, remove_files=not now.remove_files)
            self._offer(tr("Remove its files once saved"), now.remove_files, partial(feed.choose, toggled))
        for width, height in resolutions(now) if now.kind is Kind.CAMERA else []:
            sized = replace(now, width=width, height=height)
            self._offer(f"{width} × {height}", sized == now, partial(feed.choose, sized))

    def _offer(self, text: str, chosen: bool, action: Callable[[], object]) -> None:
        entry = self.menu.addAction(text.replace("&", "&&"))
        entry.setCheckable(True)
        entry.setChecked(chosen)
        entry.triggered.connect(lambda: action())

    def _pick_video(self) -> None:
        filters = tr("Videos") + " (*.mp4 *.m4v *.mov *.avi *.mkv *.webm *.wmv);;" + tr("All files") + " (*)"
        dialogs.choose_file(self, tr("Play a video"), partial(self._use, Kind.VIDEO), filters)

    def _pick_folder(self) -> None:
        dialogs.choose_folder(
            self, tr("Where does the scanner save its pictures?"), partial(self._use, Kind.FOLDER)
        )

    def _use(self, kind: Kind, path: Path) -> None:
        self._feed.choose(Choice(kind, path.name or str(path), str(path)))
