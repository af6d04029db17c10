import re
from pathlib import Path

import irisdesk
from irisdesk.formats.images import encode_png
from irisdesk.station.selftest import check_station
from irisdesk.synthetic.eye import draw_eye


def test_every_name_of_the_api_loads():
    assert all(getattr(irisdesk, name).__name__ == name for name in irisdesk.__all__)


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, eye in {"left": (1, 0), "right": (2, 0), "probe": (1, 1), "camera": (3, 0)}.items():
        Path(f"{name}.png").write_bytes(encode_png(draw_eye(*eye).image.pixels))
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert capsys.readouterr().out.splitlines()[:2] == ["enrolled", "match A-17"]


def test_the_selftest_of_the_station_passes():
    check_station()  # it raises where it fails
