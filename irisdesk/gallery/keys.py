"""The key file: unnamed slots, each of which turns one secret into the database key.

A password, or the recovery key, guards the private half of a key pair, and the database key is sealed to the
public half. So the database key can be changed for everyone without knowing anyone's password.
"""

import json
import re
import secrets
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox
from nacl.pwhash import argon2id
from nacl.secret import SecretBox

from irisdesk.domain.errors import DamagedError, GalleryError
from irisdesk.gallery.files import KEY_FILE, write_private

FORMAT = 1
PASSES, MEMORY = 3, 64 << 20
NEWER = "This gallery or backup was made by a newer IrisDesk. Update the program; nothing was changed."
_MOST_PASSES, _MOST_MEMORY = 16, 1 << 30
_RECOVERY_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_RECOVERY_GROUPS = 6


def new_recovery_key() -> str:
    """120 random bits, in letters that are hard to confuse."""
    groups = ("".join(secrets.choice(_RECOVERY_LETTERS) for _ in range(4)) for _ in range(_RECOVERY_GROUPS))
    return "-".join(groups)


def tidy_recovery_key(typed: str) -> str:
    letters = re.sub(r"[\W_]", "", typed.upper()).translate(str.maketrans("OIL", "011"))
    return "-".join(re.findall(".{1,4}", letters))


def new_database_key() -> bytes:
    return secrets.token_bytes(32)


def public_half(identity: PrivateKey) -> str:
    return bytes(identity.public_key).hex()


@dataclass(frozen=True)
class Slot:
    public: str
    guarded: str
    sealed: Sequence[str]
    """The database key; and a second one while it is being changed."""

    def holding(self, database_keys: Sequence[bytes]) -> Self:
        box = SealedBox(PublicKey(bytes.fromhex(self.public)))
        return replace(self, sealed=[box.encrypt(key).hex() for key in database_keys])


@dataclass(frozen=True)
class KeyFile:
    format: int
    database: str
    """The database's file name. Replacing the key file switches both at once, as a restore must."""
    salt: str
    passes: int
    memory: int
    slots: Sequence[Slot]

    @classmethod
    def new(cls, database: str) -> Self:
        return cls(FORMAT, database, secrets.token_hex(argon2id.SALTBYTES), PASSES, MEMORY, [])

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.parse((folder / KEY_FILE).read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            raise GalleryError(f"There is no gallery in {folder}. Create one, or restore a backup.") from None
        except OSError as error:
            raise GalleryError(f"The gallery in {folder} cannot be read: {error.strerror}.") from error

    @classmethod
    def parse(cls, data: bytes) -> Self:
        try:
            saved = json.loads(data)
            if saved["format"] > FORMAT:
                raise GalleryError(NEWER)
            keys = cls(**{**saved, "slots": [Slot(**slot) for slot in saved["slots"]]})
            keys._validate()
        except (ValueError, TypeError, KeyError, RecursionError):
            raise DamagedError(f"The key file ({KEY_FILE}) is damaged. Restore a backup.") from None
        return keys

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    def write(self, folder: Path) -> None:
        write_private(folder / KEY_FILE, self.to_bytes())

    def unlock(self, secret: str) -> list[PrivateKey]:
        """The private key of each slot that this secret opens."""
        box, identities = self._guard(secret), []
        for slot in self.slots:
            try:
                identities.append(PrivateKey(box.decrypt(bytes.fromhex(slot.guarded))))
            except CryptoError:
                continue
        return identities

    def database_keys(self, identities: Sequence[PrivateKey]) -> list[bytes]:
        boxes = {public_half(identity): SealedBox(identity) for identity in identities}
        sealed = [(boxes[s.public], key) for s in self.slots if s.public in boxes for key in s.sealed]
        try:
            return list(dict.fromkeys(box.decrypt(bytes.fromhex(key)) for box, key in sealed))
        except CryptoError:
            raise DamagedError(f"The key file ({KEY_FILE}) is damaged. Restore a backup.") from None

    def with_slot(self, identity: PrivateKey, secret: str, database_key: bytes) -> Self:
        guarded = self._guard(secret).encrypt(bytes(identity)).hex()
        return replace(
            self, slots=[*self.slots, Slot(public_half(identity), guarded, []).holding([database_key])]
        )

    def only(self, publics: Collection[str], database_keys: Sequence[bytes]) -> Self:
        """With no slots but these, each holding these keys."""
        return replace(self, slots=[s.holding(database_keys) for s in self.slots if s.public in publics])

    def _guard(self, secret: str) -> SecretBox:
        typed = unicodedata.normalize("NFKC", secret).encode(errors="surrogatepass")
        return SecretBox(argon2id.kdf(32, typed, bytes.fromhex(self.salt), self.passes, self.memory))

    def _validate(self) -> None:
        for slot in self.slots:
            for text in (slot.public, slot.guarded, *slot.sealed):
                bytes.fromhex(text)
        if not (
            re.fullmatch(r"gallery(-\d+)?\.db", self.database)
            and len(bytes.fromhex(self.salt)) == argon2id.SALTBYTES
            and self.passes in range(argon2id.OPSLIMIT_MIN, _MOST_PASSES + 1)
            and isinstance(self.memory, int)
            and argon2id.MEMLIMIT_MIN <= self.memory <= _MOST_MEMORY
        ):
            raise ValueError
