"""Signing in, and who may."""

from collections.abc import Sequence
from dataclasses import replace

from nacl.public import PrivateKey

from irisdesk.domain.errors import BadInputError, NotFoundError, SignInError, StorageError
from irisdesk.domain.oversight import Account, Action, Role
from irisdesk.gallery import accounts, keys, settings
from irisdesk.gallery.accounts import Holder
from irisdesk.gallery.keys import KeyFile, public_half
from irisdesk.gallery.store import Database, Store
from irisdesk.station.desk import Desk
from irisdesk.station.validation import check_account_name, check_password, printable

WRONG = "The user name or the password is wrong."


def authenticate(store: Store, user: str, identities: Sequence[PrivateKey]) -> Holder:
    with store.read() as db:
        holder = accounts.find(db, " ".join(printable(user).split()))
    if holder is None or holder.public not in map(public_half, identities):
        raise SignInError(WRONG)
    return holder


class Accounts:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.store

    def all(self) -> list[Account]:
        with self._desk.read(Role.SUPERVISOR) as db:
            return [holder.account for holder in accounts.holders(db)]

    def check_password(self, password: str) -> bool:
        """Whether this is the signed-in account's password."""
        identities = KeyFile.read(self._store.folder).unlock(password)
        with self._desk.read():
            return self._desk.holder.public in map(public_half, identities)

    def change_password(self, old: str, new: str) -> None:
        check_password(new)
        if not self.check_password(old):
            raise SignInError("The present password is wrong.")
        self._set_password(self._desk.user, new, Role.OPERATOR)

    def reset_password(self, name: str, password: str) -> None:
        self._set_password(name, password, Role.SUPERVISOR)

    def add(self, name: str, password: str, role: Role = Role.OPERATOR) -> None:
        account = Account(check_account_name(name), Role(role))
        check_password(password)
        self._desk.require(Role.SUPERVISOR)
        with accounts.changing_keys(self._store):
            public = public_half(accounts.add_slot(self._store, password))
            with self._desk.write(Role.SUPERVISOR) as db:
                if accounts.find(db, account.name):
                    raise BadInputError(f"There is already an account called {account.name}.")
                accounts.save(db, Holder(account, public, self._store.new_uuid()))
                self._desk.log(db, Action.ACCOUNT_ADDED, detail=f"{account.name}, {account.role}")

    def remove(self, name: str) -> None:
        """This changes the database key, which rewrites the whole gallery."""
        with accounts.changing_keys(self._store), self._desk.write(Role.SUPERVISOR) as db:
            holder = _get(db, name)
            if holder.uuid == self._desk.holder.uuid:
                raise BadInputError("You cannot remove your own account. Ask another supervisor.")
            accounts.remove(db, holder.account.name)
            self._desk.log(db, Action.ACCOUNT_REMOVED, detail=holder.account.name)
        with self._desk.read() as db:
            if accounts.key_is_retired(db):
                raise StorageError(
                    "The account is removed, but the gallery's key could not be changed yet. That needs as "
                    "much free space as the gallery takes, and is tried again at each sign-in."
                )

    def set_role(self, name: str, role: Role) -> None:
        with self._desk.write(Role.SUPERVISOR) as db:
            holder = _get(db, name)
            accounts.save(db, replace(holder, account=replace(holder.account, role=Role(role))))
            if not any(each.account.role is Role.SUPERVISOR for each in accounts.holders(db)):
                raise BadInputError("A gallery needs at least one supervisor.")
            self._desk.log(db, Action.ROLE_CHANGED, detail=f"{holder.account.name}, {role}")

    def new_recovery_key(self) -> str:
        """The old one opens nothing that is written afterwards."""
        self._desk.require(Role.SUPERVISOR)
        key = keys.new_recovery_key()
        with accounts.changing_keys(self._store):
            public = public_half(accounts.add_slot(self._store, key))
            with self._desk.write(Role.SUPERVISOR) as db:
                settings.put(db, recovery_slot=public)
                accounts.retire_key(db)
                self._desk.log(db, Action.RECOVERY_KEY_CHANGED)
        return key

    def _set_password(self, name: str, password: str, needs: Role) -> None:
        check_password(password)
        self._desk.require(needs)
        with accounts.changing_keys(self._store):
            identity = accounts.add_slot(self._store, password)
            with self._desk.write(needs) as db:
                holder = _get(db, name)
                accounts.save(db, replace(holder, public=public_half(identity)))
                self._desk.log(db, Action.PASSWORD_CHANGED, detail=holder.account.name)
            self._store.identities.append(identity)


def _get(db: Database, name: str) -> Holder:
    holder = accounts.find(db, name)
    if holder is None:
        raise NotFoundError(f"There is no account called {printable(name)}.")
    return holder
