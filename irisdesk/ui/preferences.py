"""How this computer shows the window: theme, sounds and full screen."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from irisdesk.station.machine import MachineSettings
from irisdesk.ui import theme
from irisdesk.ui.about import About, Keys
from irisdesk.ui.sounds import Sound, Sounds
from irisdesk.ui.text import tr
from irisdesk.ui.workers import Lane, Requests

_THEMES = {"system": tr("As the desktop"), "light": tr("Light"), "dark": tr("Dark")}


class Preferences(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._writes = window, Requests(self, Lane.WRITES)
        settings = MachineSettings.load()
        self._theme, self._player = settings.theme, Sounds(self)
        self._sounds = self._switch(tr("Sounds"), settings.sounds, lambda on: self._remember(sounds=on))
        self.full_screen = self._switch(tr("Full screen"), settings.full_screen, self._fill_screen)
        self.full_screen.setShortcut("F11")
        self._keys, self._about = QAction(tr("Keys"), self), QAction(tr("About IrisDesk"), self)
        self._keys.setShortcut("F1")
        self._keys.triggered.connect(lambda: Keys(window).open())
        self._about.triggered.connect(lambda: About(window).open())
        window.addActions([self.full_screen, self._keys])
        group, self.themes = QActionGroup(self), {}
        for name, text in _THEMES.items():
            self.themes[name] = self._switch(
                text, name == self._theme, lambda _, name=name: self._choose_theme(name)
            )
            group.addAction(self.themes[name])
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def play(self, sound: Sound) -> None:
        if self._sounds.isChecked():
            self._player.play(sound)

    def fill(self, menu: QMenu) -> None:
        menu.addMenu(tr("Theme")).addActions(list(self.themes.values()))
        menu.addActions([self._sounds, self.full_screen])
        menu.addSeparator()
        menu.addActions([self._keys, self._about])

    def _switch(self, text: str, on: bool, changed: Callable[..., object]) -> QAction:
        action = QAction(text, self, checkable=True, checked=on)
        action.triggered.connect(lambda: changed(action.isChecked()))
        return action

    def _choose_theme(self, name: str) -> None:
        self._theme = name
        self._remember(theme=name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply({"light": False, "dark": True}.get(self._theme))

    def _fill_screen(self, on: bool) -> None:
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if on else state & ~full)
        self._remember(full_screen=on)

    def _remember(self, **changes: object) -> None:
        self._writes.run(lambda: MachineSettings.update(**changes))
