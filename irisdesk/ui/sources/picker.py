"""Choose where pictures come from and, in the demo, who stands at the camera."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from irisdesk.ui import dialogs
from irisdesk.ui.sources.feed import Feed, demo_camera, image_files
from irisdesk.ui.sources.source import Choice, Kind
from irisdesk.ui.sources.synthetic import Manner
from irisdesk.ui.sources.video import cameras, resolutions
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, elided, row

_ICONS = {Kind.FILES: "image-outline", Kind.VIDEO: "filmstrip", Kind.FOLDER: "folder-eye-outline"}
_MANNERS = {
    Manner.HELPFUL: tr("Looks in"),
    Manner.BOTH_EYES: tr("Shows both eyes"),
    Manner.SQUINTING: tr("Squints"),
    Manner.GLASSES: tr("Wears glasses"),
    Manner.ABSENT: tr("Has stepped away"),
}


def _offer(menu: QMenu, text: str, chosen: bool, action: Callable[[], object]) -> None:
    entry = menu.addAction(text.replace("&", "&&"))
    entry.setCheckable(True)
    entry.setChecked(chosen)
    entry.triggered.connect(lambda: action())


class SourceMenu(QMenu):
    """It is filled as it opens, so it lists the cameras that are plugged in now."""

    def __init__(self, feed: Feed, owner: QWidget) -> None:
        super().__init__(tr("Source of pictures"), owner)
        self._feed, self._owner = feed, owner
        self._sizes = QMenu(tr("Resolution"), owner)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        feed, now = self._feed, self._feed.choice
        self.clear()
        found = cameras()
        if not found:
            self.addAction(tr("No camera is plugged in")).setEnabled(False)
        for choice in [*found, *([demo_camera()] if feed.visitors else []), image_files()]:
            chosen = (choice.kind, choice.name, choice.address) == (now.kind, now.name, now.address)
            _offer(self, choice.name, chosen, partial(feed.choose, now if chosen else choice))
        _offer(self, tr("Video file…"), now.kind is Kind.VIDEO, self._pick_video)
        _offer(self, tr("A scanner's folder…"), now.kind is Kind.FOLDER, self._pick_folder)
        self.addSeparator()
        if now.kind is Kind.FOLDER:
            toggled = replace(now, remove_files=not now.remove_files)
            _offer(self, tr("Remove its files once saved"), now.remove_files, partial(feed.choose, toggled))
        if now.kind is Kind.CAMERA:
            sizes = self._sizes
            sizes.clear()
            self.addMenu(sizes)
            for width, height in [(0, 0), *resolutions(now)]:
                sized = replace(now, width=width, height=height)
                text = f"{width} × {height}" if width else tr("The camera's own choice")
                _offer(sizes, text, sized == now, partial(feed.choose, sized))

    def _pick_video(self) -> None:
        filters = f"{tr('Videos')} (*.mp4 *.m4v *.mov *.avi *.mkv *.webm *.wmv);;{tr('All files')} (*)"
        dialogs.choose_file(self._owner, tr("Play a video"), partial(self._use, Kind.VIDEO), filters)

    def _pick_folder(self) -> None:
        title = tr("Where does the scanner save its pictures?")
        dialogs.choose_folder(self._owner, title, partial(self._use, Kind.FOLDER))

    def _use(self, kind: Kind, path: Path) -> None:
        self._feed.choose(Choice(kind, path.name or str(path), str(path)))


class SourcePicker(QWidget):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed, self.button = feed, Button("")
        self.button.setMenu(SourceMenu(feed, self))
        self.line = row(self.button, STRETCH, gap=8)
        self.setLayout(self.line)
        feed.changed.connect(self._show_choice)
        self._show_choice()

    def _show_choice(self) -> None:
        choice = self._feed.choice
        self.button.relabel(elided(self, choice.name, 300), _ICONS.get(choice.kind, "camera-outline"))
        self.button.setAccessibleName(tr("Source of pictures: {name}").format(name=choice.name))


class VisitorPicker(Button):
    """It also marks the window as the demo."""

    def __init__(self, feed: Feed) -> None:
        super().__init__("", kind="warning", key="F9")
        self._feed, self._menu = feed, QMenu(self)
        self._groups = {False: QMenu(tr("Someone new"), self), True: QMenu(tr("Someone enrolled"), self)}
        self.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill)
        feed.changed.connect(self._show_visitor)
        self._show_visitor()

    def _show_visitor(self) -> None:
        self.relabel(tr("Demo: {visitor}").format(visitor=self._feed.visitor.name))
        self.setToolTip(tr("Who stands at the demo's camera (F9)"))

    def _fill(self) -> None:
        feed, now = self._feed, self._feed.visitor
        self._menu.clear()
        for enrolled, group in self._groups.items():
            group.clear()
            self._menu.addMenu(group)
            for visitor in feed.visitors:
                if visitor.enrolled == enrolled:
                    _offer(group, visitor.name, visitor.name == now.name, partial(feed.admit, visitor))
        self._menu.addSeparator()
        for manner, text in _MANNERS.items():
            _offer(self._menu, text, manner is now.manner, partial(feed.admit, replace(now, manner=manner)))
