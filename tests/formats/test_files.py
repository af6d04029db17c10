import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import BadInputError
from irisdesk.formats.files import atomic_write, safe_name
from irisdesk.formats.pages import picture_uri, write_page


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_bytes(b"old")
    with pytest.raises(BadInputError, match="No space left"), atomic_write(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


@given(st.text())
def test_any_text_gives_one_short_plain_name(text):
    name = safe_name(text)
    assert re.fullmatch(r"[\w~][\w~-]*", name)
    assert len(name.encode()) < 220


def test_names_stay_apart_even_on_windows():
    texts = ["a/b", "a_b", "a:b", "A_b", "..", "", "nul", "x" * 99, "x" * 100]
    names = {safe_name(text).casefold() for text in texts}
    assert len(names) == len(texts)
    assert "nul" not in names
    assert safe_name("007-a") == "007-a"


def test_a_page_escapes_text_and_holds_its_pictures(tmp_path, grey):
    template = tmp_path / "sheet.html"
    template.write_text(
        '{% extends "page.html" %}{% block body %}{{ name }}<img src="{{ src }}">{% endblock %}'
    )
    write_page(tmp_path / "out.html", template, name="<script>", src=picture_uri(grey, 24))
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert '&lt;script&gt;<img src="data:image/jpeg;base64,/9j/' in page
