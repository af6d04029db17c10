"""Sign in, recover with the key, unlock, and change one's password."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from irisdesk.domain.errors import IrisDeskError, SignInError
from irisdesk.ui import dialogs
from irisdesk.ui.access import opening
from irisdesk.ui.access.form import Form, NewPassword
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Field
from irisdesk.ui.workers import Lane, Requests

if TYPE_CHECKING:
    from irisdesk.station.station import Station


class SignInForm(Form):
    opened = Signal(object)

    def __init__(self, folder: Path, user: str) -> None:
        self._folder, self.user, self.password = folder, Field(tr("Name")), Field(tr("Password"), secret=True)
        hint = tr("Gallery: {folder}").format(folder=folder)
        super().__init__(tr("Sign in"), hint, tr("Sign in"), self.user.labelled(), self.password.labelled())
        self.user.setText(user)
        self.setFocusProxy(self.password if user else self.user)

    def submit(self) -> None:
        folder, user, password = self._folder, self.user.text(), self.password.text()
        if user.strip() and password:
            self.attempt(
                tr("Opening the gallery…"),
                lambda _: opening.remembered(opening.station_class().open(folder, user, password)),
                self.opened.emit,
            )
        else:
            (self.password if user.strip() else self.user).setFocus()

    def refuse(self, error: IrisDeskError) -> None:
        super().refuse(error)
        self.password.setText("")
        self.password.setFocus()


class RecoverForm(Form):
    opened = Signal(object)

    def __init__(self, folder: Path) -> None:
        self._folder, self.key, self.user = folder, Field(tr("Recovery key")), Field(tr("Supervisor's name"))
        self.password = NewPassword(tr("New password"))
        hint = tr(
            "An operator asks a supervisor for a new password. A supervisor uses the recovery key here."
        )
        fields = self.key.labelled(), self.user.labelled(), self.password
        super().__init__(tr("Forgotten password"), hint, tr("Set the password and sign in"), *fields)

    def submit(self) -> None:
        folder, key, user, password = self._folder, self.key.text(), self.user.text(), self.password.checked()
        self.attempt(
            tr("Opening the gallery…"),
            lambda _: opening.remembered(opening.station_class().recover(folder, key, user, password)),
            self.opened.emit,
        )


class LockForm(Form):
    unlocked = Signal()

    def __init__(self, station: "Station", hint: str) -> None:
        self._station, self.password = station, Field(tr("Password"), secret=True)
        title = tr("Locked for {user}").format(user=station.account.name)
        super().__init__(title, hint, tr("Unlock"), self.password.labelled())

    def submit(self) -> None:
        password = self.password.text()
        self.password.setText("")
        self.attempt(
            tr("Unlocking…"), lambda _: self._station.accounts.check_password(password), self._checked
        )

    def _checked(self, right: bool) -> None:
        if right:
            self.unlocked.emit()
        else:
            self.refuse(SignInError(tr("The password is wrong.")))


class PasswordDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, station: "Station") -> None:
        self.old, self.new = Field(tr("Present password"), secret=True), NewPassword(tr("New password"))
        super().__init__(parent, tr("Change your password"), self.old.labelled(), self.new)
        self._station, self._writes = station, Requests(self, Lane.WRITES)
        self.add_button(tr("Cancel"), self.reject)
        self.change = self.add_button(tr("Change the password"), self._change, "primary")
        self.old.setFocus()

    def reject(self) -> None:
        """Once the change is under way, the user has to learn whether it was made."""
        if not self._writes.busy:
            super().reject()

    def _change(self) -> None:
        try:
            old, new = self.old.text(), self.new.checked()
        except IrisDeskError as error:
            self.banner.fail(error)
            return
        if not self._writes.busy:
            self.banner.say(Tone.INFO, tr("Saving…"))
            self._writes.run(
                lambda: self._station.accounts.change_password(old, new), self._changed, self.banner.fail
            )

    def _changed(self, _: object) -> None:
        self.accept()
        dialogs.tell(self.parentWidget(), tr("Password changed"), tr("Use the new one from now on."))
