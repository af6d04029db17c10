"""Everything outside a station: a panel with the program's name, and one form beside it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from irisdesk.station.machine import MachineSettings, is_gallery
from irisdesk.ui import dialogs
from irisdesk.ui.about import About, Logo
from irisdesk.ui.access import opening
from irisdesk.ui.access.first_run import CreateForm, KeyForm, Plan, RestoreForm, Welcome
from irisdesk.ui.access.form import Form
from irisdesk.ui.access.sign_in import LockForm, RecoverForm, SignInForm
from irisdesk.ui.screen import Stack
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Button, Label, column, panel, row

if TYPE_CHECKING:
    from irisdesk.station.station import Station


class Entrance(QWidget):
    opened = Signal(object)
    demo_opened = Signal(object)
    """Each carries a `Station`."""
    inspector_opened = Signal(object)
    """A `Recognizer`."""
    unlocked = Signal()
    sign_out_asked = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder, self._forms = folder, Stack()
        self.demo = Button(tr("Practise in the demo"), self.open_demo, "school-outline", "quiet")
        self.inspect = Button(tr("Inspect images"), self._open_inspector, "magnify-scan", "quiet")
        about = Button(tr("About"), lambda: About(self).open(), "information-outline", "quiet")
        self._links = panel(row(STRETCH, self.demo, self.inspect, about, STRETCH, gap=4))
        self.tagline = Label(role="heading", wrap=True)
        brand = QFrame()
        brand.setObjectName("brand")
        brand.setLayout(
            column(
                STRETCH,
                Logo(96),
                8,
                Label("IrisDesk", "display"),
                self.tagline,
                STRETCH,
                120,
                gap=8,
                margin=56,
            )
        )
        brand.setFixedWidth(420)
        side = column(margin=16)
        side.addWidget(self._forms, 1)
        side.addWidget(self._links)
        self.setLayout(row(brand, side, gap=0))
        self.setFocusProxy(self._forms)
        self.start()

    @property
    def form(self) -> Form:
        form = self._forms.currentWidget()
        assert isinstance(form, Form)
        return form

    def start(self) -> None:
        """Sign in where there is a gallery, and else offer to make one."""
        self._links.show()
        self.tagline.setText(tr("Iris enrollment station"))
        if not is_gallery(self._folder):
            self._show(Welcome(self.set_up, self._choose_gallery, self.restore))
            if MachineSettings.load().gallery == str(self._folder):
                advice = tr(
                    "It was in {folder}. If that is on another disk, connect it and open the gallery."
                )
                self.form.banner.say(
                    Tone.WARNING,
                    tr("This station's gallery was not found"),
                    advice.format(folder=self._folder),
                )
            return
        form = SignInForm(self._folder, MachineSettings.load().user)
        form.opened.connect(self._opened)
        form.add_link(tr("Forgotten password"), self.recover)
        form.add_link(tr("Another gallery"), self._another)
        self._show(form)

    def lock(self, station: "Station", hint: str) -> None:
        form = LockForm(station, hint)
        form.unlocked.connect(self.unlocked)
        form.add_link(tr("Sign out"), self.sign_out_asked.emit)
        self._links.hide()
        self._show(form)

    def set_up(self) -> None:
        form = CreateForm(self._folder)
        form.planned.connect(lambda plan: self._confirm_key(form, plan))
        self._show_with_way_back(form)

    def restore(self, backup: Path | None = None) -> None:
        form = RestoreForm(self._folder, backup)
        form.restored.connect(self._restored)
        self._show_with_way_back(form)

    def recover(self) -> None:
        form = RecoverForm(self._folder)
        form.opened.connect(self._opened)
        self._show_with_way_back(form)

    def open_demo(self) -> None:
        self.form.attempt(
            tr("Making the demo's synthetic people…"), lambda _: opening.demo(), self.demo_opened.emit
        )

    def _open_inspector(self) -> None:
        self.form.attempt(
            tr("Opening the inspector…"), lambda _: opening.bundled_recognizer(), self.inspector_opened.emit
        )

    def _another(self) -> None:
        self._show_with_way_back(Welcome(self.set_up, self._choose_gallery, self.restore))

    def _confirm_key(self, before: Form, plan: Plan) -> None:
        form = KeyForm(plan)
        form.opened.connect(self._opened)
        form.add_link(tr("Back"), lambda: self._show(before))
        self._forms.turn_to(form)

    def _choose_gallery(self) -> None:
        dialogs.choose_folder(self, tr("Open a gallery's folder"), self.use_gallery)

    def use_gallery(self, folder: Path) -> None:
        if is_gallery(folder):
            self._folder = folder
            self.start()
        else:
            self.form.banner.say(Tone.BAD, tr("That folder holds no gallery."), str(folder))

    def _restored(self, folder: Path) -> None:
        self.use_gallery(folder)
        advice = tr(
            "Sign in with a password from that time. With only the recovery key, choose “Forgotten password”."
        )
        self.form.banner.say(Tone.GOOD, tr("The backup is restored"), advice)

    def _opened(self, station: "Station") -> None:
        self._folder = Path(station.folder)
        self.start()  # which throws away the forms, and the secrets typed into them
        self.opened.emit(station)

    def _show_with_way_back(self, form: Form) -> None:
        form.add_link(tr("Back"), self.start)
        self._show(form)

    def _show(self, form: Form) -> None:
        self._forms.turn_to(form)
        for old in self._forms.findChildren(Form):
            if old is not form:
                self._forms.removeWidget(old)
                old.deleteLater()
