import pytest

from irisdesk.domain.eye import Side
from irisdesk.formats.files import write_bytes
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.inspection.collection import Files
from irisdesk.synthetic.eye import Pose, draw_eye


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("IRISDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """Good shots of two eyes, then a stranger under the first one's name, a closed eye and an empty file."""
    folder = tmp_path_factory.mktemp("labelled")
    shots = [("ann", draw_eye(1, shot)) for shot in range(4)] + [
        ("bo", draw_eye(2, shot)) for shot in range(2)
    ]
    shots += [("ann", draw_eye(3)), ("bo", draw_eye(2, pose=Pose(opening=0)))]
    rows = []
    for number, (person, eye) in enumerate(shots):
        path, mask = folder / person / f"{number}.png", folder / "truth" / f"{number}.png"
        write_bytes(path, encode_png(eye.image.pixels))
        write_bytes(mask, encode_png(eye.mask))
        rows.append(ManifestRow(path, person, Side.LEFT, mask=mask, boundaries=eye.boundaries))
    write_bytes(folder / "bo" / "empty.png", b"")
    write_manifest(
        folder / "manifest.csv", [*rows, ManifestRow(folder / "bo" / "empty.png", "bo", Side.LEFT)]
    )
    return folder


@pytest.fixture
def files(labelled, recognizer):
    return Files.open([labelled], recognizer)
