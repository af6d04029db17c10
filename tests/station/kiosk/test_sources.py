import numpy as np
import pytest

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage
from irisdesk.station.kiosk.orientation import Edge, Orientation
from irisdesk.station.kiosk.watched_folder import WatchedFolder, remove

EYEBROW, NOSE = 1, 2
LEFT_EYE = np.array([[0, EYEBROW, 0], [NOSE, 0, 0], [0, 0, 0]], np.uint8)


def edge_of(pixels, landmark):
    places = {(0, 1): Edge.TOP, (1, 2): Edge.RIGHT, (2, 1): Edge.BOTTOM, (1, 0): Edge.LEFT}
    return places[tuple(np.argwhere(pixels == landmark)[0])]


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_two_answers_undo_any_mounting_of_the_camera(turns, mirrored):
    raw = EyeImage(np.rot90(np.fliplr(LEFT_EYE) if mirrored else LEFT_EYE, turns))
    eyebrow = edge_of(raw.pixels, EYEBROW)
    nose = edge_of(Orientation.from_landmarks(eyebrow, Edge.LEFT).correct(raw).pixels, NOSE)
    assert np.array_equal(Orientation.from_landmarks(eyebrow, nose).correct(raw).pixels, LEFT_EYE)


def arrivals(watch):
    return [file for _ in range(4) if (file := watch.next_arrival())]


def test_only_whole_new_images_are_taken_and_each_once(tmp_path):
    (tmp_path / "old.png").write_bytes(b"old")
    watch = WatchedFolder(tmp_path)
    for name in ("notes.txt", ".hidden.png"):
        (tmp_path / name).write_bytes(b"no")
    (tmp_path / "folder.png").mkdir()
    for size in range(4):
        (tmp_path / "new.BMP").write_bytes(b"x" * size)
        assert watch.next_arrival() is None
    assert [file.path.name for file in arrivals(watch)] == ["new.BMP"]


def test_a_file_saved_over_is_new_and_is_not_removed_for_its_forerunner(tmp_path):
    watch, path = WatchedFolder(tmp_path), tmp_path / "scan.png"
    path.write_bytes(b"first")
    first = arrivals(watch)
    path.write_bytes(b"the second")
    remove(first)
    second = arrivals(watch)
    assert path.exists() and len(second) == 1
    remove(second + second)
    assert not path.exists()


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(BadInputError, match="gone"):
        WatchedFolder(tmp_path / "gone")
