import gc

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from irisdesk.domain.eye import Side
from irisdesk.formats.files import write_bytes
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, read_manifest, write_manifest
from irisdesk.inspection.corrections import Mark
from irisdesk.inspection.ranking import Group, Tag
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import Pose, draw_eye
from irisdesk.ui import workers
from irisdesk.ui.inspect.looks import figures_of
from irisdesk.ui.inspect.workspace import InspectWorkspace
from irisdesk.ui.theme import Tone

STRANGER, CLOSED, EMPTY = 3, 4, 5


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("IRISDESK_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspected")
    eyes = [*(draw_eye(1, shot) for shot in range(3)), draw_eye(2), draw_eye(1, pose=Pose(opening=0))]
    rows = [
        ManifestRow(folder / f"{number}.png", "ann", boundaries=eye.boundaries)
        for number, eye in enumerate(eyes)
    ]
    for row, eye in zip(rows, eyes, strict=True):
        write_bytes(row.path, encode_png(eye.image.pixels))
    write_bytes(folder / "empty.png", b"")
    write_manifest(folder / "manifest.csv", [*rows, ManifestRow(folder / "empty.png", "ann")])
    return folder


@pytest.fixture
def settle(qtbot):
    return lambda: qtbot.waitUntil(workers.idle, timeout=60_000)


@pytest.fixture
def start(qtbot, recognizer, settle):
    def start(*paths, station=None):
        workspace = InspectWorkspace(recognizer, station)
        qtbot.addWidget(workspace)
        workspace.resize(1366, 680)
        with qtbot.waitActive(workspace):
            workspace.show()
        if paths:
            workspace.open_paths(list(paths))
        settle()
        return workspace

    return start


@pytest.fixture
def workspace(start, folder):
    return start(folder)


@pytest.fixture
def look_at(workspace, settle):
    def look_at(page, index):
        workspace.session.select(index)
        workspace.go_to(page)
        settle()
        return page

    return look_at


def press(qtbot, workspace, key):
    qtbot.keyClick(workspace.focusWidget(), key)


def test_it_fits_a_small_screen(workspace, look_at):
    for page in (workspace.explain, workspace.fix, workspace.compare, workspace.camera):
        look_at(page, 0)
    assert workspace.minimumSizeHint().width() <= 1366
    assert workspace.minimumSizeHint().height() <= 680


def test_failures_come_first_and_a_filter_narrows_them(workspace):
    session, filters = workspace.session, workspace.find_page.filters
    assert set(session.order[:3]) == {STRANGER, CLOSED, EMPTY}
    line = filters.lines[Tag(Group.VERDICT, "Unreadable")]
    assert line.text(1) == "2"
    filters.setCurrentItem(line)
    assert set(session.order) == {CLOSED, EMPTY}


def test_the_keyboard_leads_from_the_grid_to_the_explanation(qtbot, workspace, settle):
    press(qtbot, workspace, Qt.Key.Key_End)
    press(qtbot, workspace, Qt.Key.Key_Return)
    settle()
    assert workspace.stack.currentWidget() is workspace.explain
    assert workspace.session.current == workspace.session.order[-1]
    assert workspace.explain.verdict.tone is Tone.GOOD
    assert workspace.explain.code.pictures


def test_many_findings_are_kept_out_of_the_garbage_collectors_way(start, folder, monkeypatch):
    monkeypatch.setattr("irisdesk.ui.inspect.session._FREEZE_ABOVE", 2)
    findings = start(folder).session.ranking.findings.values()
    walked = set(map(id, gc.get_objects()))
    gc.unfreeze()
    assert findings and not walked & set(map(id, findings))


def test_a_cancelled_survey_can_be_continued(workspace, folder, settle):
    session, page = workspace.session, workspace.find_page
    workspace.open_paths([folder])
    session.job.produced.connect(page.stop.click, Qt.ConnectionType.SingleShotConnection)
    settle()
    assert len(session.order) == 1
    page.resume.click()
    settle()
    assert sorted(session.order) == list(range(6))


def test_a_bad_choice_is_named_and_keeps_what_was_open(workspace, tmp_path, settle):
    (tmp_path / "notes.txt").write_text("no header here")
    workspace.open_paths([tmp_path / "notes.txt"])
    settle()
    assert "header" in workspace.notice.title.text()
    assert len(workspace.session.order) == 6


def test_every_layer_changes_the_picture(workspace, look_at):
    page = look_at(workspace.explain, 0)
    for key, box in page.layers.boxes.items():
        before = page.view.grab().toImage()
        box.toggle()
        assert page.view.grab().toImage() != before or key == "clutter", key
        box.toggle()


def test_the_strip_and_the_eye_point_at_each_other(qtbot, workspace, look_at):
    page = look_at(workspace.explain, 0)
    iris = page.view.boundaries.iris
    qtbot.mouseMove(page.strip, QPoint(page.strip.width() // 4, page.strip.height() // 2))
    qtbot.waitUntil(lambda: page.view.spot is not None)
    assert page.view.spot == pytest.approx((iris.x, iris.y + 0.7 * iris.r), abs=10)
    qtbot.mouseMove(page.view, page.view.to_widget.map(QPointF(iris.x - 0.7 * iris.r, iris.y)).toPoint())
    qtbot.waitUntil(lambda: page.raw.spot is not None and abs(page.raw.spot[0] - 256) < 8)


def test_hough_follows_its_parameters(workspace, look_at, settle):
    page = look_at(workspace.explain, 0)
    page.hough.click()
    settle()
    assert page.view.boundaries == page.stages.hough.boundaries
    usual = page.view.boundaries
    page.parameters.sliders["most_dilation"].setValue(0)
    settle()
    assert page.view.boundaries != usual


def test_a_file_that_cannot_be_opened_shows_why_and_no_other_eye(workspace, look_at):
    look_at(workspace.explain, 0)
    page = look_at(workspace.explain, EMPTY)
    assert page.verdict.detail.text() == "The file is empty."
    assert page.view.image is None
    assert not page.strip.pictures


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_U])
def test_the_keys_that_mark_move_past_a_file_that_cannot_be_opened(qtbot, workspace, look_at, key):
    look_at(workspace.fix, EMPTY)
    press(qtbot, workspace, key)
    assert workspace.session.current != EMPTY


def test_the_keys_go_back_to_the_editor_after_the_export_menu(workspace, look_at):
    page = look_at(workspace.fix, 0)
    workspace.export.setFocus()
    workspace.export.menu().popup(QPoint())
    workspace.export.menu().close()
    assert workspace.focusWidget() is page.editor.canvas


def test_the_match_follows_an_edit_and_undo_takes_the_mark_back(qtbot, workspace, look_at, settle):
    page = look_at(workspace.fix, 0)
    good = page.match.detail.text()
    qtbot.keyClicks(page.editor.canvas, "-" * 12)
    settle()
    assert workspace.session.review.mark is Mark.CORRECTED
    assert page.match.detail.text() != good
    for _ in range(12):
        page.editor.undo.click()
    settle()
    assert workspace.session.review.mark is None
    assert page.match.detail.text() == good


def test_marks_by_keyboard_survive_a_restart_and_export(
    qtbot, workspace, look_at, settle, start, folder, tmp_path
):
    session = workspace.session
    first, second, third = session.order[3:]
    page = look_at(workspace.fix, first)
    press(qtbot, workspace, Qt.Key.Key_Return)
    settle()
    press(qtbot, workspace, Qt.Key.Key_U)
    settle()
    press(qtbot, workspace, Qt.Key.Key_Right)
    moved = page.editor.canvas.edit.boundaries
    workspace.close()
    settle()

    again = start(folder)
    findings = again.session.ranking.findings
    assert [findings[index].mark for index in (first, second, third)] == [
        Mark.RIGHT,
        Mark.UNUSABLE,
        Mark.CORRECTED,
    ]
    assert findings[third].boundaries == moved
    again.export.export_corrections(tmp_path)
    settle()
    assert len(read_manifest(tmp_path / "corrections" / "manifest.csv")) == 2


def test_an_edit_stays_with_its_image_when_the_user_moves_on_at_once(qtbot, workspace, look_at, settle):
    page, session = look_at(workspace.fix, 0), workspace.session
    qtbot.keyClicks(page.editor.canvas, "+")
    edited = page.editor.canvas.edit.boundaries
    session.select(1)
    session.select(0)
    settle()
    assert page.editor.canvas.edit.boundaries == edited
    assert session.ranking.findings[1].mark is None


@pytest.mark.parametrize(
    ("other", "answer"), [(1, "Match"), (STRANGER, "No match"), (CLOSED, "Could not read")]
)
def test_compare_gives_the_decision(workspace, look_at, folder, settle, other, answer):
    page = look_at(workspace.compare, 0)
    page.second.open_file(folder / f"{other}.png")
    settle()
    assert page.decision.title.text() == answer


def test_the_report_holds_the_images_shown(workspace, tmp_path, settle):
    workspace.session.filter(Tag(Group.REASON, "Misses its own eye"))
    workspace.export.export_report(tmp_path)
    settle()
    assert workspace.notice.tone is Tone.GOOD
    assert [path.name[0] for path in (tmp_path / "inspection" / "annotated").iterdir()] == [str(STRANGER)]


def test_a_supervisor_sees_the_gallery_and_nobody_who_was_erased(start, folder, recognizer, tmp_path, settle):
    manifest = tmp_path / "people.csv"
    manifest.write_text(f"path,person,eye\n{folder}/0.png,ann,left\n{folder}/{STRANGER}.png,bo,left\n")
    station, _ = Station.create(tmp_path / "gallery", "sue", "a long pass phrase", recognizer=recognizer)
    with station:
        list(station.files.enroll_all(station.files.plan(manifest)))
        workspace = start(station=station)
        workspace.open_gallery()
        settle()
        assert len(workspace.session.order) == 2
        workspace.hide()
        station.people.erase(station.people.get("ann"))
        workspace.show()
        settle()
        assert [each.item.name for each in workspace.session.ranking.findings.values()] == ["bo · left"]


def test_a_camera_check_ends_in_a_verdict_and_a_folder_to_inspect(start, recognizer, tmp_path, settle):
    workspace = start()
    page = workspace.camera
    workspace.go_to(page)
    page.use_folder(tmp_path)
    page.person.setText("ann")
    for shot in range(5):
        page.live.feed.seen.emit(recognizer.analyze_eyes(draw_eye(1, shot).image))
        page.capture.click()
        settle()
    assert page.verdict.title.text() == "Fit"
    page.inspect.click()
    settle()
    assert [item.iris_id for item in workspace.session.collection.items] == [("ann", Side.LEFT)] * 5


def test_long_units_leave_room_for_the_names_of_measures(recognizer):
    figures = figures_of(recognizer.analyze(draw_eye(1).image).quality)
    assert max(len(text) for figure in figures for text in (figure.value, figure.limit)) <= 10
