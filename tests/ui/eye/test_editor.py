import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Patch, Segmentation
from irisdesk.domain.quality import Level, Quality
from irisdesk.synthetic.eye import Pose, draw_eye
from irisdesk.ui.eye.canvas import Tool
from irisdesk.ui.eye.editor import EyeEditor
from irisdesk.ui.eye.edits import Edit
from irisdesk.ui.eye.view import EyeView

EYE = draw_eye(1, pose=Pose(x=320, y=240, radius=100))
FOUND = Segmentation(EYE.boundaries, Patch(EYE.mask), Patch(np.zeros_like(EYE.mask)))
ANALYSIS = Analysis(EYE.image, Quality(Level.GOOD, 90), FOUND)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def editor(qtbot):
    editor = EyeEditor()
    qtbot.addWidget(editor)
    editor.resize(700, 600)
    editor.show()
    editor.set(ANALYSIS)
    return editor


@pytest.fixture
def drag(qtbot, editor):
    def drag(*points):
        places = [editor.canvas.to_widget.map(QPointF(*point)).toPoint() for point in points]
        qtbot.mousePress(editor.canvas, LEFT, pos=places[0])
        for place in places[1:]:
            qtbot.mouseMove(editor.canvas, place)
        qtbot.mouseRelease(editor.canvas, LEFT, pos=places[-1])
        return editor.canvas.edit

    return drag


def test_dragging_the_outline_resizes_and_reports(qtbot, editor, drag):
    with qtbot.waitSignal(editor.edited) as edited:
        drag((420, 240), (440, 240))
    boundaries, mask = edited.args
    assert boundaries.iris.r == pytest.approx(120, abs=1)
    assert boundaries.pupil == EYE.boundaries.pupil
    assert mask is None


def test_dragging_the_inside_moves_that_boundary(drag):
    boundaries = drag((320, 240), (330, 245)).boundaries
    assert boundaries.pupil.x == pytest.approx(EYE.boundaries.pupil.x + 10, abs=1)
    assert boundaries.iris == EYE.boundaries.iris


def test_a_whole_drag_is_one_step_to_undo_and_redo(editor, drag):
    dragged = drag((420, 240), (425, 240), (430, 240), (440, 240))
    editor.undo.click()
    assert editor.canvas.edit.boundaries == EYE.boundaries
    assert not editor.undo.isEnabled()
    editor.redo.click()
    assert editor.canvas.edit is dragged


def test_a_handle_stretches_an_ellipse_and_it_can_be_made_round_again(editor, drag):
    editor.oval.click()
    iris = drag((420, 240), (400, 240)).boundaries.iris
    assert (iris.rx, iris.ry) == pytest.approx((80, 100), abs=1)
    editor.oval.click()
    assert editor.canvas.edit.boundaries.iris.roundness == 1


def test_keys_move_and_resize(qtbot, editor):
    editor.tools[Tool.PUPIL].click()
    qtbot.keyClick(editor.canvas, Qt.Key.Key_Right)
    qtbot.keyClicks(editor.canvas, "++")
    pupil, before = editor.canvas.edit.boundaries.pupil, EYE.boundaries.pupil
    assert (pupil.x, pupil.r) == pytest.approx((before.x + 1, before.r + 2))


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Escape, Qt.Key.Key_Space, Qt.Key.Key_R])
def test_the_page_keeps_its_own_keys(editor, key):
    event = QKeyEvent(QKeyEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier)
    editor.canvas.keyPressEvent(event)
    assert not event.isAccepted()


def test_the_brush_changes_only_what_it_touches(editor, drag):
    editor.tools[Tool.HIDE].click()
    mask = drag((250, 240), (250, 280)).mask.render(EYE.mask.shape)
    assert mask[260, 250] == 0
    assert mask[260, 390] == 255
    assert mask[145, 320] == 0, "the lid stays masked"
    assert mask[240, 430] == 255, "the iris can still be enlarged"
    editor.tools[Tool.REVEAL].click()
    assert drag((250, 260)).mask.render(EYE.mask.shape)[260, 250] == 255


def test_circles_can_be_drawn_where_no_eye_was_found(editor, drag):
    editor.set(Analysis(EYE.image, Quality(Level.UNREADABLE, 0)))
    assert drag((440, 240), (420, 240)).boundaries.iris.r == pytest.approx(100, abs=1.5)


def test_clearing_leaves_nothing_of_the_eye(editor, drag):
    drag((420, 240), (440, 240))
    editor.clear()
    editor.follow(ANALYSIS)
    editor.canvas.undo()
    assert (editor.canvas.image, editor.canvas.edit, editor.canvas.boundaries) == (None, None, None)


distances = st.floats(-900, 900)


@given(st.lists(st.tuples(st.sampled_from(["pupil", "iris"]), distances, distances, st.floats(0, 9))))
def test_the_pupil_never_leaves_the_iris(steps):
    edit = Edit(EYE.boundaries)
    for part, dx, dy, factor in steps:
        edit = edit.moved(part, dx, dy, EYE.image)
        edit = edit.reshaped(part, edit.ellipse(part).resized(factor), EYE.image)
    assert edit.boundaries.nested


def test_a_huge_picture_is_drawn_in_place_at_any_zoom(qtbot):
    pixels = np.zeros((6000, 8000), np.uint8)
    pixels[1000:1400, 6000:6400] = 200
    view = EyeView(zoomable=True)
    qtbot.addWidget(view)
    view.resize(400, 300)
    view.set_image(EyeImage(pixels))
    for factor in (1, 8):
        view.zoom(factor, QPointF(6200, 1200))
        shown = view.grab().toImage()
        assert shown.pixelColor(view.to_widget.map(QPointF(6200, 1200)).toPoint()).red() == 200
        assert shown.pixelColor(view.to_widget.map(QPointF(5900, 1200)).toPoint()).red() == 0
    assert view.scale == pytest.approx(8 * 400 / 8000)
