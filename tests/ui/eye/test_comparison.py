import numpy as np
import pytest
from PySide6.QtCore import QPoint

from irisdesk.domain.eye import Strip
from irisdesk.domain.template import Template
from irisdesk.ui.eye.comparison import ComparisonView


def coded(seed, turn=0):
    rng = np.random.default_rng(seed)
    pixels, bits = rng.integers(0, 256, (64, 512), np.uint8), rng.random((8, 8, 128)) < 0.5
    template = Template.from_bits(np.roll(bits, turn, 2), np.ones((8, 128), bool), "model")
    return Strip(np.roll(pixels, 4 * turn, 1), np.ones((64, 512), bool)), template


@pytest.fixture
def view(qtbot):
    view = ComparisonView()
    qtbot.addWidget(view)
    view.show()
    return view


def brightness(qtbot, view, probe, reference):
    with qtbot.waitSignal(view.compared, timeout=30_000):
        view.set(probe, reference)
    picture = view.agreement.pictures[0]
    return np.mean([picture.pixelColor(x, 4).alphaF() for x in range(picture.width())])


def test_a_tilted_capture_is_turned_into_line(qtbot, view):
    assert brightness(qtbot, view, coded(1, turn=5), coded(1)) > 0.95
    assert np.array_equal(view.probe.strip.pixels, view.reference.strip.pixels)


def test_strangers_stay_dark(qtbot, view):
    assert brightness(qtbot, view, coded(1), coded(2)) < 0.1


def test_pointing_at_one_strip_marks_the_other(qtbot, view):
    brightness(qtbot, view, coded(1), coded(1))
    qtbot.mouseMove(view.probe, QPoint(view.probe.width() // 4, view.probe.height() // 2))
    qtbot.waitUntil(lambda: view.reference.spot is not None)
    assert view.reference.spot == pytest.approx((128, 32), abs=2)
