"""Prove that this installation works, from a picture to a name."""

import tempfile
from pathlib import Path

from irisdesk.domain.errors import IrisDeskError
from irisdesk.formats.images import encode_png
from irisdesk.station.station import Station
from irisdesk.station.validation import new_recovery_key
from irisdesk.synthetic.eye import draw_eye


def check_station() -> None:
    """Enroll a synthetic eye in a throwaway gallery, open that again, and tell the eye from a stranger's."""
    with tempfile.TemporaryDirectory(prefix="irisdesk-selftest-") as name:
        gallery, password = Path(name) / "gallery", new_recovery_key()
        first, again, stranger = (_draw(Path(name), *eye) for eye in ((1, 0), (1, 1), (2, 0)))
        with Station.create(gallery, "selftest", password)[0] as station:
            result = station.files.enroll("selftest", [first])
        if not result.ok:
            raise IrisDeskError(f"A synthetic eye could not be enrolled. {result.reason}")
        with Station.open(gallery, "selftest", password) as station:
            if (decision := station.files.identify(again)).person != result.person:
                raise IrisDeskError(f"The enrolled eye was not identified. {decision.reason}")
            if station.files.identify(stranger).person:
                raise IrisDeskError("A stranger's eye was identified as the enrolled one.")


def _draw(folder: Path, identity: int, shot: int) -> Path:
    path = folder / f"{identity}-{shot}.png"
    path.write_bytes(encode_png(draw_eye(identity, shot).image.pixels))
    return path
