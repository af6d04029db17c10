"""What belongs to this computer and not to a gallery."""

import json
import os
import threading
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import platformdirs

from irisdesk.gallery.files import KEY_FILE, make_private_folder, write_private
from irisdesk.gallery.keys import KeyFile

_updating = threading.Lock()


def user_folder() -> Path:
    home = os.environ.get("IRISDESK_HOME")
    return Path(home) if home else platformdirs.user_data_path("IrisDesk", appauthor=False)


def log_folder() -> Path:
    return user_folder() / "logs"


def default_gallery() -> Path:
    """The gallery that the window last opened, or else the place for a first one."""
    return Path(MachineSettings.load().gallery or user_folder() / "gallery")


def is_gallery(folder: Path) -> bool:
    return os.path.isfile(folder / KEY_FILE)  # noqa: PTH113 (never raises)


def require_gallery(folder: Path) -> None:
    KeyFile.read(folder)


@dataclass(frozen=True)
class MachineSettings:
    """They are stored unencrypted, so they hold nothing about an enrolled person."""

    gallery: str = ""
    user: str = ""
    theme: str = "system"
    sounds: bool = True
    full_screen: bool = False
    source: dict = field(default_factory=dict)
    """The camera, video or watched folder last used."""
    orientations: dict = field(default_factory=dict)
    """The mirroring and rotation of each camera."""

    @classmethod
    def load(cls) -> Self:
        """A missing or spoilt setting takes its default."""
        try:
            saved = dict(json.loads((user_folder() / "settings.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()
        return cls(**{f.name: saved[f.name] for f in fields(cls) if type(saved.get(f.name)) is f.type})

    @classmethod
    def update(cls, **changes: Any) -> Self:
        with _updating:
            settings = replace(cls.load(), **changes)
            make_private_folder(user_folder())
            write_private(user_folder() / "settings.json", json.dumps(asdict(settings), indent=2).encode())
        return settings
