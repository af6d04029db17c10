"""What people may type."""

import unicodedata

from irisdesk.domain.errors import BadInputError
from irisdesk.gallery.keys import new_recovery_key as new_recovery_key
from irisdesk.gallery.keys import tidy_recovery_key

LONGEST_ID, LONGEST_NAME, LONGEST_TEXT = 64, 200, 10_000
SHORTEST_PASSWORD = 8
# Byte-order marks, zero-width spaces and direction marks come along with pasted or scanned text.
_INVISIBLE = dict.fromkeys(
    [0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def clean_line(text: str, what: str, longest: int = LONGEST_NAME, required: bool = False) -> str:
    return clean_text(" ".join(text.translate(_INVISIBLE).split()), what, longest, required)


def clean_text(text: str, what: str, longest: int = LONGEST_TEXT, required: bool = False) -> str:
    text = text.strip()
    if required and not text:
        raise BadInputError(f"The {what} is empty.")
    if len(text) > longest:
        raise BadInputError(f"The {what} is too long: the limit is {longest:,} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") and not letter.isspace() for letter in text):
        raise BadInputError(f"The {what} holds a character that cannot be printed.")
    return text


def clean_id(text: str) -> str:
    return clean_line(text, "ID", LONGEST_ID, required=True)


def clean_name(text: str) -> str:
    return clean_line(text, "name")


def check_account_name(text: str) -> str:
    return clean_line(text, "user name", LONGEST_ID, required=True)


def check_password(password: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise BadInputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")


def printable(text: str) -> str:
    """Text to look for or to note down, which must never be refused."""
    return text.translate(_INVISIBLE).encode(errors="replace").decode()


def same_recovery_key(first: str, second: str) -> bool:
    """Letter case, spaces and dashes do not matter."""
    return tidy_recovery_key(first) == tidy_recovery_key(second)
