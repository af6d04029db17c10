from pathlib import Path

import pytest
from PySide6.QtGui import QRawFont

import irisdesk
from irisdesk.domain.bundled import RESOURCES

PACKAGE = Path(irisdesk.__file__).parent


@pytest.mark.parametrize("name", ["Inter-Regular.otf", "Inter-SemiBold.otf"])
def test_the_bundled_font_has_every_character_that_the_window_shows(qapp, name):
    font = QRawFont(str(RESOURCES / "fonts" / name), 15)
    parts = ("ui", "inspection", "station", "domain", "gallery", "recognition")
    files = [path for part in parts for path in (PACKAGE / part).rglob("*.py")]
    used = {each for path in files for each in path.read_text(encoding="utf-8") if not each.isascii()}
    assert "…" in used
    assert {each for each in used if not font.supportsCharacter(ord(each))} == set()
