"""Fill the given folder with eyes for try_installed.py, under names that are not ASCII.

They are real where IRISDESK_DATA names the folder of the real sets, and otherwise synthetic.
"""

import os
import sys
from pathlib import Path

from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import read_manifest
from irisdesk.synthetic.eye import draw_eye

ENROLLED, STRANGER = ("Zoë", "Иван", "李明"), "Þór"
SHOTS = 3
DATA = os.environ.get("IRISDESK_DATA")


def pictures(person: int) -> list[bytes]:
    """The last is the one to identify."""
    if DATA:
        rows = read_manifest(Path(DATA, "casia-v1", "manifest.csv"))
        paths = [row.path for row in rows if int(row.person) == person]
        return [path.read_bytes() for path in (*paths[: SHOTS - 1], paths[-1])]
    return [encode_png(draw_eye(person, shot).image.pixels) for shot in range(SHOTS)]


def main(folder: Path) -> None:
    files = {}
    for number, name in enumerate((*ENROLLED, STRANGER), 1):
        *first, last = pictures(number)
        files[f"später/{name}.png"] = last
        if name != STRANGER:
            files |= {f"zuerst/{name}/œil {shot}.png": picture for shot, picture in enumerate(first)}
    for name, picture in files.items():
        path = folder / "глаза 虹膜" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture)
    rows = [f"глаза 虹膜/{name},{Path(name.split('/')[1]).stem}" for name in files]
    (folder / "all.csv").write_text("\n".join(["path,person", *rows]), "utf-8")
    print("The samples are", "real eyes." if DATA else "synthetic. Set IRISDESK_DATA for real eyes.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
