import ast
import importlib
from pathlib import Path

import numpy
import pytest

import irisdesk


@pytest.fixture
def contents(packaging_folder):
    return importlib.import_module("contents")


@pytest.fixture
def notices(packaging_folder):
    return importlib.import_module("notices")


@pytest.fixture(scope="module")
def imported():
    """Every name that the program imports, outside training."""
    names = set()
    for path in Path(irisdesk.__file__).parent.rglob("*.py"):
        if path.parent.name == "training":
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def test_the_qt_modules_that_ship_are_those_imported(contents, imported):
    used = {name.split(".")[1].removeprefix("Qt") for name in imported if name.startswith("PySide6.")}
    assert used == contents.QT_MODULES


def test_nothing_imported_is_left_out(contents, imported):
    left_out = tuple(f"{module}." for module in contents.EXCLUDED_MODULES)
    assert [name for name in imported if f"{name}.".startswith(left_out)] == []


@pytest.mark.parametrize(
    "name",
    [
        "torch",
        "torch/lib/libtorch_cpu.so",
        "PySide6/Qt/lib/libQt6VirtualKeyboard.so.6",
        "PySide6\\Qt6Pdf.dll",
        "PySide6/QtCharts.abi3.so",
        "PySide6\\Qt3DCore.pyd",
        "libreadline.so.8",
        "icuuc.dll",
        "PySide6\\mscms.dll",
    ],
)
def test_an_unwanted_part_stops_the_build(contents, name):
    wanted = [
        "numpy",
        "PySide6/Qt/lib/libQt6Core.so.6",
        "PySide6\\QtGui.pyd",
        "irisdesk/bundled/encoder.onnx",
    ]
    contents.require_nothing_unwanted(wanted)
    with pytest.raises(SystemExit, match=name.replace("\\", "/")):
        contents.require_nothing_unwanted([*wanted, name])


def test_a_shipped_library_brings_its_licence(notices, tmp_path):
    notices.write_licences(tmp_path, [Path(numpy.__file__)])
    assert "NumPy Developers" in (tmp_path / f"numpy {numpy.__version__}.txt").read_text("utf-8")
    assert (tmp_path / "LGPL-3.txt").is_file()
    assert not list(tmp_path.glob("scipy*"))


def test_a_file_of_unknown_origin_stops_the_build(notices, tmp_path):
    stray = tmp_path / "libstray.so"
    stray.touch()
    with pytest.raises(SystemExit, match=r"No licence is known for: .*libstray"):
        notices.write_licences(tmp_path / "licences", [stray])
