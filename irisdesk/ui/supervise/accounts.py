"""Who may sign in, and the recovery key."""

from functools import partial

from PySide6.QtCore import Qt

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.oversight import Account, Role
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Form, Page, choice, split, topic
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, EmptyState, Field, Label, column, labelled, row


def role_name(role: Role) -> str:
    return {Role.OPERATOR: tr("Operator"), Role.SUPERVISOR: tr("Supervisor")}[role]


class NewPassword:
    def __init__(self) -> None:
        self._first, self._again = (
            Field(tr("Password"), secret=True),
            Field(tr("Password again"), secret=True),
        )
        self.fields = column(self._first.labelled(), self._again.labelled())

    def read(self) -> str:
        if self._first.text() != self._again.text():
            raise BadInputError(tr("The two passwords differ."))
        return self._first.text()


class AccountsPage(Page):
    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self.table = Table(
            tr("Accounts"),
            {tr("Account"): 0, tr("Role"): 200},
            lambda account: (self._name(account), role_name(account.role)),
            EmptyState("account-key-outline", tr("No accounts")),
            key=lambda account: account.name,
        )
        self.table.chosen.connect(self._choose)
        self._for_others = [
            Button(tr("Change role"), self._change_role),
            Button(tr("Reset password"), self._reset_password),
            Button(tr("Remove"), self._remove, kind="danger"),
        ]
        self._choose(None)
        add = Button(tr("Add an account"), self._add, "plus", "primary")
        roles = topic(
            "account-key-outline",
            tr("Roles"),
            tr(
                "Operators enroll, identify and verify. Supervisors also use these pages and overrule "
                "duplicates. Give everyone their own account, so that the audit log names them."
            ),
        )
        recovery = topic(
            "key-outline",
            tr("Recovery key"),
            tr("It opens the gallery when every password is lost. Replace it if it is lost or exposed."),
            Button(tr("Replace the key"), self._replace_key),
        )
        accounts = column(self.table, row(add, STRETCH, *self._for_others, gap=8))
        self.setLayout(split((accounts, 2), (column(roles, recovery, STRETCH, gap=16), 1)))

    def reload(self) -> None:
        accounts = self.station.accounts
        self.table.load(lambda offset, limit: accounts.all()[offset : offset + limit])

    def _name(self, account: Account) -> str:
        return (
            tr("{name} (you)").format(name=account.name) if account == self.station.account else account.name
        )

    def _choose(self, account: Account | None) -> None:
        for button in self._for_others:
            button.setEnabled(account is not None and account != self.station.account)

    def _add(self) -> None:
        name, password = Field(tr("Account name")), NewPassword()
        role = choice(tr("Role"), [(role_name(role), role.value) for role in Role])
        Form(
            *(self, tr("Add an account"), name.labelled(), labelled(tr("Role"), role), password.fields),
            verb=tr("Add"),
            prepare=lambda: partial(
                self.station.accounts.add, name.text(), password.read(), Role(role.currentData())
            ),
            report=tr("The account is added."),
        )

    def _change_role(self) -> None:
        account = self.table.current
        role = choice(tr("Role"), [(role_name(role), role.value) for role in Role])
        role.setCurrentIndex(list(Role).index(account.role))
        Form(
            *(self, tr("Change the role of {name}").format(name=account.name), labelled(tr("Role"), role)),
            verb=tr("Save"),
            prepare=lambda: partial(self.station.accounts.set_role, account.name, Role(role.currentData())),
            report=tr("The role is changed."),
        )

    def _reset_password(self) -> None:
        name, password = self.table.current.name, NewPassword()
        Form(
            *(self, tr("A new password for {name}").format(name=name), password.fields),
            verb=tr("Save"),
            prepare=lambda: partial(self.station.accounts.reset_password, name, password.read()),
            report=tr("The password is changed."),
        )

    def _remove(self) -> None:
        name = self.table.current.name
        dialogs.ask(
            self,
            tr("Remove {name}?").format(name=name),
            tr("The gallery gets a new key, which can take a while. Their audit entries stay."),
            tr("Remove the account"),
            lambda: self.activity.start(
                tr("Changing the key"),
                lambda job: self.station.accounts.remove(name),
                tr("The account is removed."),
            ),
        )

    def _replace_key(self) -> None:
        dialogs.ask(
            self,
            tr("Replace the recovery key?"),
            tr("The old key will no longer open this gallery. Keep it for earlier backups."),
            tr("Replace"),
            lambda: self.activity.start(
                tr("Changing the key"),
                lambda job: self.station.accounts.new_recovery_key(),
                self.activity.in_view(self._show_key),
            ),
        )

    def _show_key(self, key: str) -> None:
        shown = Label(key, "code", wrap=True)
        shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        advice = tr("Write it down now, and keep it away from this computer. It is shown only once.")
        dialog = dialogs.Dialog(self, tr("The new recovery key"), shown, Label(advice, wrap=True), width=560)
        dialog.add_button(tr("I have written it down"), dialog.accept, "primary")
        dialog.open()
