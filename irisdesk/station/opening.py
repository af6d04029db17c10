"""The ways into a gallery: create, sign in, recover and restore."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from irisdesk.domain.errors import SignInError, StorageError
from irisdesk.domain.job import Job
from irisdesk.domain.oversight import Account, Action, Role
from irisdesk.domain.people import now
from irisdesk.gallery import accounts, audit, erasure, restore, settings
from irisdesk.gallery.accounts import Holder
from irisdesk.gallery.keys import KeyFile, public_half, tidy_recovery_key
from irisdesk.gallery.store import Store, stamp
from irisdesk.station.accounts import WRONG, authenticate
from irisdesk.station.desk import audit_line
from irisdesk.station.settings import SiteSettings
from irisdesk.station.validation import check_account_name, check_password

_WRONG_KEY = "That is not this gallery's recovery key."


def create(
    folder: Path, user: str, password: str, station_name: str, recovery_key: str
) -> tuple[Store, Holder]:
    account, site = Account(check_account_name(user), Role.SUPERVISOR), SiteSettings.first(station_name)
    check_password(password)
    with accounts.creating(folder, tidy_recovery_key(recovery_key)) as new:
        identity = new.add_slot(password)
        holder = Holder(account, public_half(identity), new.store.new_uuid())
        with new.store.write() as db:
            accounts.save(db, holder)
            site.save(db)
            settings.put(db, created=stamp(now()))
            audit.add(db, [audit_line(new.store, db, account.name, Action.CREATED)])
    return Store(folder, new.keys, [identity]), holder


def sign_in(folder: Path, user: str, password: str) -> tuple[Store, Holder]:
    with _opening(folder, password, WRONG) as store:
        return store, authenticate(store, user, store.identities)


def recover(folder: Path, recovery_key: str, user: str, password: str) -> tuple[Store, Holder]:
    name = check_account_name(user)
    check_password(password)
    with (
        _opening(folder, tidy_recovery_key(recovery_key), _WRONG_KEY) as store,
        accounts.changing_keys(store),
    ):
        identity = accounts.add_slot(store, password)
        with store.write() as db:
            if not accounts.holds_recovery_key(db, store.identities):
                raise SignInError(_WRONG_KEY)
            old = accounts.find(db, name)
            account = Account(old.account.name if old else name, Role.SUPERVISOR)
            holder = Holder(account, public_half(identity), old.uuid if old else store.new_uuid())
            accounts.save(db, holder)
            audit.add(db, [audit_line(store, db, account.name, Action.RECOVERED)])
        store.identities = [identity]
        return store, holder


def restore_backup(file: Path, folder: Path, secret: str, overwrite: bool, job: Job) -> None:
    def log(store: Store) -> None:
        with store.write() as db:
            publics = set(map(public_half, store.identities))
            user = next((h.account.name for h in accounts.holders(db) if h.public in publics), "recovery key")
            audit.add(db, [audit_line(store, db, user, Action.RESTORED)])

    restore.restore(file, folder, secret, overwrite, job, log)


@contextmanager
def _opening(folder: Path, secret: str, wrong: str) -> Iterator[Store]:
    keys = KeyFile.read(folder)
    identities = keys.unlock(secret)
    if not identities:
        raise SignInError(wrong)
    store = Store(folder, KeyFile.read(folder), identities)  # read again: unlocking takes a while
    try:
        store.migrate()
        yield store
        with suppress(StorageError):  # a full disk must not lock anyone out
            accounts.finish_key_change(store)
        erasure.scrub_if_possible(store)
    except BaseException:
        store.close()
        raise
