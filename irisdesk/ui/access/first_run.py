"""Create a gallery, or restore one from a backup."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, Signal

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import Job
from irisdesk.station.machine import is_gallery
from irisdesk.station.validation import check_account_name, new_recovery_key, same_recovery_key
from irisdesk.ui import dialogs
from irisdesk.ui.access import opening
from irisdesk.ui.access.form import Form, NewPassword, PathField
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Field, Label, row


class Welcome(Form):
    def __init__(
        self, create: Callable[[], object], open: Callable[[], object], restore: Callable[[], object]
    ) -> None:
        hint = tr("A station keeps the people that it enrolls in an encrypted gallery on this computer.")
        super().__init__(tr("Set up this station"), hint, tr("Create a gallery"))
        self._create = create
        self.links.setSpacing(12)
        self.links.addWidget(Button(tr("Open a gallery"), open, "folder-open-outline"))
        self.links.addWidget(Button(tr("Restore a backup"), restore, "backup-restore"))

    def submit(self) -> None:
        self._create()


@dataclass(frozen=True)
class Plan:
    """A gallery that is made only once its recovery key is confirmed."""

    folder: Path
    station_name: str
    user: str
    password: str
    recovery_key: str


class CreateForm(Form):
    planned = Signal(object)

    def __init__(self, folder: Path) -> None:
        self.station_name, self.user = Field(tr("Station's name"), tr("Front desk")), Field(tr("Your name"))
        self.password, self.folder = NewPassword(tr("Password")), PathField(tr("Gallery folder"), folder)
        names = row(self.station_name.labelled(), self.user.labelled())
        hint = tr("You will be its first supervisor, and can add operators afterwards.")
        super().__init__(tr("Create a gallery"), hint, tr("Continue"), names, self.password, self.folder)

    def submit(self) -> None:
        user, password, folder = self.user.text().strip(), self.password.checked(), self.folder.path()
        check_account_name(user)
        if is_gallery(folder):
            raise BadInputError(tr("That folder holds a gallery already. Open it, or choose another folder."))
        self.banner.clear()
        self.planned.emit(Plan(folder, self.station_name.text().strip(), user, password, new_recovery_key()))


class KeyForm(Form):
    """Shows the recovery key, then hides it and asks for it back."""

    opened = Signal(object)

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.key, self.copy, warning = (
            Label(plan.recovery_key, "code", wrap=True),
            Field(tr("Recovery key")),
            Banner(),
        )
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.key.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        super().__init__("", "", "", self.key, self.copy, warning)
        danger = tr("With it, anyone can open the gallery. Without it or a password, nobody can.")
        warning.say(Tone.WARNING, tr("Keep it locked away, apart from this computer"), danger)
        self.show_again = self.add_link(tr("Show the key again"), self._show_key)
        self._show_key()

    def submit(self) -> None:
        plan = self._plan
        if self.copy.isHidden():
            self._turn(
                tr("Confirm the recovery key"), tr("Type it from your paper."), tr("Create the gallery"), True
            )
        elif not same_recovery_key(self.copy.text(), plan.recovery_key):
            raise BadInputError(tr("That is not the key. Look at it again, and correct your copy."))
        else:
            self.attempt(tr("Creating the gallery…"), lambda _: self._create(), self.opened.emit)

    def _create(self) -> object:
        plan = self._plan
        station, _ = opening.station_class().create(
            plan.folder, plan.user, plan.password, plan.station_name, recovery_key=plan.recovery_key
        )
        return opening.remembered(station)

    def _show_key(self) -> None:
        hint = tr("It opens the gallery and its backups if the passwords are lost. It is shown only now.")
        self._turn(tr("Write down the recovery key"), hint, tr("I have written it down"), False)

    def _turn(self, title: str, hint: str, verb: str, asking: bool) -> None:
        self.title.setText(title)
        self.hint.setText(hint)
        self.button.relabel(verb)
        self.banner.clear()
        self.key.setVisible(not asking)
        self.copy.setVisible(asking)
        self.show_again.setVisible(asking)
        self.setFocusProxy(self.copy if asking else self.button)
        self.setFocus()


class RestoreForm(Form):
    restored = Signal(object)
    """The gallery's folder."""

    def __init__(self, folder: Path, backup: Path | None = None) -> None:
        self.backup = PathField(
            tr("Backup file"), backup, f"{tr('Backups')} (*.irisbackup);;{tr('All files')} (*)"
        )
        self.secret = Field(tr("Recovery key, or a supervisor's password"), secret=True)
        self.folder = PathField(tr("Gallery folder"), folder)
        hint = tr("The gallery comes back as it was when the backup was made.")
        super().__init__(
            tr("Restore a backup"), hint, tr("Restore"), self.backup, self.secret.labelled(), self.folder
        )
        if backup:
            self.setFocusProxy(self.secret)  # or a password would be typed, legibly, onto the file's name

    def submit(self) -> None:
        backup, folder, secret = self.backup.path(), self.folder.path(), self.secret.text()
        if not os.path.isfile(backup):  # noqa: PTH113 (never raises)
            raise BadInputError(tr("There is no file {path}.").format(path=backup))
        if not secret:
            raise BadInputError(tr("Type the recovery key, or a supervisor's password."))

        def restore(replace: bool) -> None:
            self.attempt(
                tr("Restoring…"),
                lambda progress: opening.station_class().restore(
                    backup, folder, secret, replace, Job(progress)
                ),
                lambda _: self.restored.emit(folder),
            )

        if is_gallery(folder):
            text = tr(
                "That folder holds a gallery. People enrolled there since the backup will no longer be in it. "
                "To keep them, cancel, and import the backup under Supervise instead."
            )
            dialogs.ask(self, tr("Replace the gallery?"), text, tr("Replace"), lambda: restore(True))
        else:
            restore(False)
