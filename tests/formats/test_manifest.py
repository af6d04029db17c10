import csv
import math
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.manifest import ManifestRow, read_listing, read_manifest, write_manifest

CLEAN = "path,person,eye,name\na/1.png,007,left,Zoë Müller\nb.png,8,right,\n"
CIRCLES = "path;person;pupil_x;pupil_y;pupil_r;iris_x;iris_y;iris_r\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return tmp_path / "list.csv"

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CLEAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(
            (CLEAN.replace(old, new), "utf-8")
            for old, new in [
                *((",", other) for other in (";", "\t", " , ", "|")),
                *(("\n", other) for other in ("\r\n", "\r", "\n\n", ",,\n", "\n,,,\n")),
                ("path,person,eye", '"Path", PERSON ,Eye'),
                ("a/1", "a\\1"),
                ("left", "L"),
                ("007", '="007"'),
                ("007", "\xa0007\u200b"),
                ("ë", "e\u0308"),
                ("b.png", "path,person,eye,name\nb.png"),
                ("right,", "right"),
            ]
        ),
        ("Eyes of March, by person\n\n" + CLEAN, "utf-8"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
    ],
)
def test_variants_give_the_clean_result(saved, tmp_path, text, encoding):
    assert [replace(row, line=0) for row in read_manifest(saved(text, encoding))] == [
        ManifestRow(tmp_path / "a/1.png", "007", Side.LEFT, "Zoë Müller"),
        ManifestRow(tmp_path / "b.png", "8", Side.RIGHT),
    ]


def test_one_accent_late_in_a_long_windows_file(saved):
    text = "path,person,name\n" + "".join(f"a/{n}.png,{n},Ann\n" for n in range(12_000)) + "b.png,x,Müller\n"
    assert read_manifest(saved(text, "cp1252"))[-1].name == "Müller"


def test_decimal_commas(saved):
    (row,) = read_manifest(saved(CIRCLES + "a.png;1;10,5;11;3,25;10;11;9\n"))
    assert row.boundaries == Boundaries(Ellipse.circle(10.5, 11, 3.25), Ellipse.circle(10, 11, 9))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("a.png;;", "“person” is empty"),
        (";1", "“path” is empty"),
        ("a.png;1,23457E+11", "rounded the ID"),
        ("a.png;1;1;1;1", "both the pupil and the iris"),
        ("a.png;1;1;1;0;1;1;2", "above 0"),
        ("a.png;1;1;1;inf;1;1;2", "plain number"),
        ("a.png;1;1,234;1;1;1;1;2", "thousands or decimals"),
        ("a.png;1;;;;;;;more", "more cells than columns"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_kept(saved, cells, message):
    path = saved(f'{CIRCLES}"x\n.png";5\n{cells}\ny.png;6\n')
    listing = read_listing(path)
    assert [(row.person, row.line) for row in listing.rows] == [("5", 2), ("6", 5)]
    assert [row.line for row in listing.bad_rows] == [4]
    with pytest.raises(BadInputError, match=f"Line 4: .*{message}"):
        read_manifest(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No header"),
        ("path,who\na,b\n", "with “person” among"),
        ("path,person,Person\na,b,c\n", "twice"),
        ("path,person\n", "no rows"),
        ('path,person\na,"b\nc,d\n', "Line 2 has a quotation mark"),
        ("path,person,eye\na,b,both\n", "“eye” is “both”"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_says_why(saved, text, message):
    with pytest.raises(BadInputError, match=message):
        read_manifest(saved(text))


def test_splits(saved):
    path = saved("path,person,split\na,1,Train.\nb,2,test\n,3,test\n")
    assert [row.person for row in read_manifest(path, "train")] == ["1"]
    with pytest.raises(BadInputError, match=r"Splits in this manifest: Train\., test"):
        read_manifest(path, "tset")


def test_a_folder_for_each_person(tmp_path):
    for name in ["007/L/a.png", "007/b_R.png", "007/right2.png", "Al/bright.png", "stray.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    listing = read_listing(tmp_path)
    sides = [("007", Side.LEFT), ("007", Side.RIGHT), ("007", Side.RIGHT), ("Al", Side.UNKNOWN)]
    assert [row.iris_id for row in listing.rows] == sides
    assert [row.reason for row in listing.bad_rows] == ["stray.png is not inside a person's folder."]


def test_geometry_and_paths_read_back(tmp_path):
    boundaries = Boundaries(Ellipse.circle(-1.5, 2, 3), Ellipse(1, 2, 9, 7.25, math.radians(30)))
    row = ManifestRow(
        tmp_path / "-a.png", "1E+05", mask=tmp_path / "out/m.png", boundaries=boundaries, line=2
    )
    write_manifest(tmp_path / "out/list.csv", [row])
    assert read_manifest(tmp_path / "out/list.csv") == [row]


@given(st.text("=+-@'\",;\t\r\n 0aé眼", min_size=1) | st.text(st.characters(categories=("L", "N", "P", "S"))))
def test_any_text_reads_back_and_none_is_a_formula(tmp_path_factory, text):
    text = unicodedata.normalize("NFC", text).strip() or "x"
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_manifest(path, [ManifestRow(path.with_name("=a.png"), text, name=text)])
    (row,) = read_manifest(path)
    assert (row.path.name, row.person, row.name) == ("=a.png", text, text)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@\t\r")) for cells in csv.reader(file) for cell in cells)


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#NAME?", "#DIV/0!", "#WERT!", "####", "Err:502"])
def test_a_failed_formula_is_nobodys_id_or_name(saved, error):
    listing = read_listing(saved(f"path,person,name\na.png,{error},Ann\nb.png,2,{error}\nc.png,#3,\n"))
    assert [row.person for row in listing.rows] == ["#3"]
    assert ["spreadsheet's error" in row.reason for row in listing.bad_rows] == [True, True]
