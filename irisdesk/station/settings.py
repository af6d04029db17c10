"""What a site chooses. It is kept in the gallery, so it holds for every window and command."""

import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from irisdesk.domain.errors import BadInputError
from irisdesk.gallery import settings
from irisdesk.gallery.store import Database
from irisdesk.recognition.recognizer import SEGMENTERS
from irisdesk.station.validation import clean_line, clean_text

DEFAULT_CONSENT = (
    "I agree that pictures of my eyes, and the codes made from them, are stored at this station to "
    "recognize me. I can ask for them to be erased at any time."
)


@dataclass(frozen=True)
class SiteSettings:
    station_name: str = "IrisDesk"
    id_prefix: str = ""
    consent_text: str = DEFAULT_CONSENT
    hands_free: bool = False
    """Whether identifying may go ahead without the operator's confirming the strip."""
    idle_minutes: int = 5
    """0 never locks."""
    backup_folder: str = ""
    """Empty for a folder inside the gallery's own."""
    backups_kept: int = 7
    segmenter: str = "network"

    @classmethod
    def first(cls, station_name: str) -> Self:
        """The prefix is random, so that two stations' IDs rarely clash when their galleries merge."""
        prefix = "".join(secrets.choice("BCDFGHJKLMNPRSTVWXZ") for _ in range(3))
        return cls(station_name.strip() or cls.station_name, f"{prefix}-").checked()

    @classmethod
    def load(cls, db: Database) -> Self:
        return cls(**settings.get(db, "site", {}))

    def save(self, db: Database) -> None:
        settings.put(db, site=asdict(self))

    def checked(self) -> Self:
        if not 0 <= self.idle_minutes <= 24 * 60:
            raise BadInputError("The idle time must be from 0 (never) to 1,440 minutes.")
        if not 1 <= self.backups_kept <= 365:
            raise BadInputError("The number of backups kept must be from 1 to 365.")
        if self.segmenter not in SEGMENTERS:
            raise BadInputError(f"The segmenter must be {' or '.join(SEGMENTERS)}.")
        folder = clean_text(str(self.backup_folder), "backup folder")
        return replace(
            self,
            station_name=clean_line(self.station_name, "station's name", 64, required=True),
            id_prefix=clean_line(self.id_prefix, "ID prefix", 16),
            consent_text=clean_text(self.consent_text, "consent text", required=True),
            backup_folder=str(Path(folder).expanduser().absolute()) if folder else "",
        )
