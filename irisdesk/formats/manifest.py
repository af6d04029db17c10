"""Lists of labelled eye images: a CSV manifest, or a folder for each person."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Light, Side
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.images import find_images, is_hidden
from irisdesk.formats.tables import Record, read_csv, write_csv

_CIRCLE = ("x", "y", "r")
_ELLIPSE = ("rx", "ry", "angle")
_PARTS = ("pupil", "iris")
_COLUMNS = ("path", "person", "eye", "name", "session", "split", "mask")
_SIDES = {
    **dict.fromkeys(("left", "l", "os", "left eye"), Side.LEFT),
    **dict.fromkeys(("right", "r", "od", "right eye"), Side.RIGHT),
}
_LIGHTS = {light.value: light for light in Light}
_NOTHING = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "unknown")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+[1-9]\d", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(N/A|NV|[^\W\d_]+[!?]|DIV/0!|#+)|Err:\d{3}")
_FARTHEST = 100_000


@dataclass(frozen=True)
class ManifestRow:
    path: Path
    person: str
    eye: Side = Side.UNKNOWN
    name: str = ""
    session: str = ""
    split: str = ""
    mask: Path | None = None
    boundaries: Boundaries | None = None
    line: int = 0
    """Where the row starts in its manifest, or 0."""
    light: Light | None = None
    """Where it is not given, the image's colours tell."""

    @property
    def iris_id(self) -> tuple[str, Side]:
        """Equal for the rows that show one iris. Without a side, `person` names a single eye."""
        return self.person, self.eye


@dataclass(frozen=True)
class BadRow:
    line: int
    person: str
    """Empty where the row does not say."""
    reason: str
    """A whole message, which names the line or the file."""


@dataclass(frozen=True)
class Listing:
    rows: list[ManifestRow]
    bad_rows: list[BadRow]


def read_manifest(path: Path | str, split: str | None = None) -> list[ManifestRow]:
    """Every selected row, or an error that names the first bad ones."""
    listing = read_listing(path, split)
    if listing.bad_rows:
        reasons = [row.reason for row in listing.bad_rows]
        more = [f"{len(reasons) - 3} more rows are bad."] if len(reasons) > 3 else []
        raise BadInputError(" ".join([f"{path}:", *reasons[:3], *more]))
    return listing.rows


def read_listing(path: Path | str, split: str | None = None) -> Listing:
    """The good and the bad rows of a manifest, or of a folder that has a folder for each person."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        if (path / "manifest.csv").is_file():
            return read_listing(path / "manifest.csv", split)
        if split:
            raise BadInputError(f"{path} is a folder without a manifest, so it has no splits.")
        return _read_folders(path)
    try:
        return _read_table(path, split)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def write_manifest(path: Path, rows: Iterable[ManifestRow]) -> None:
    """Paths are written relative to the manifest. The columns for ellipses appear only when needed."""
    rows = list(rows)
    shapes = [
        shape for row in rows if row.boundaries for shape in (row.boundaries.pupil, row.boundaries.iris)
    ]
    header = [*_COLUMNS, *(f"{part}_{key}" for part in _PARTS for key in _CIRCLE)]
    if any(shape.rx != shape.ry for shape in shapes):
        header += [f"{part}_{key}" for part in _PARTS for key in _ELLIPSE]
    if any(row.light for row in rows):
        header.append("light")
    records = (_cells(row, path.parent) for row in rows)
    write_csv(path, header, ([cells.get(column) for column in header] for cells in records))


def _read_table(path: Path, split: str | None) -> Listing:
    listing, splits, folder = Listing([], []), set(), path.parent.resolve()
    for record in read_csv(path, required=("path", "person")):
        row_split = record.cells.get("split", "")
        splits.add(row_split)
        if split and _keyword(row_split) != _keyword(split) and not record.overflow:
            continue
        try:
            listing.rows.append(_parse_row(record, folder))
        except BadInputError as error:
            listing.bad_rows.append(
                BadRow(record.line, _text(record, "person"), f"Line {record.line}: {error}")
            )
    if not listing.rows and not listing.bad_rows:
        if not splits:
            raise BadInputError("There are no rows below the header.")
        known = ", ".join(sorted(splits - {""})[:10]) or "none"
        raise BadInputError(f"No row is in the split “{split}”. Splits in this manifest: {known}.")
    return listing


def _parse_row(record: Record, folder: Path) -> ManifestRow:
    if record.overflow:
        raise BadInputError("There are more cells than columns. Put quotes around text that has a comma.")
    for column in ("path", "person"):
        if not record.cells.get(column):
            raise BadInputError(f"“{column}” is empty.")
    for column in ("person", "name"):
        if _FORMULA_ERROR.fullmatch(_text(record, column)):
            raise BadInputError(f"“{column}” holds a spreadsheet's error, {_text(record, column)}.")
    person, eye = _text(record, "person"), _optional(record, "eye")
    if _ROUNDED_ID.fullmatch(person):
        raise BadInputError(f"A spreadsheet has rounded the ID to {person}. Format the column as text.")
    if eye and _keyword(eye) not in _SIDES:
        raise BadInputError(f"“eye” is “{eye}”. Write left or right, or leave it empty.")
    mask = _optional(record, "mask")
    pupil, iris = (_parse_shape(record, part) for part in _PARTS)
    if (pupil is None) != (iris is None):
        raise BadInputError("Give the circles of both the pupil and the iris, or of neither.")
    return ManifestRow(
        path=_resolve(record.cells["path"], folder),
        person=person,
        eye=_SIDES.get(_keyword(eye), Side.UNKNOWN),
        name=_text(record, "name"),
        session=_text(record, "session"),
        split=_text(record, "split"),
        mask=_resolve(mask, folder) if mask else None,
        boundaries=Boundaries(pupil, iris) if pupil and iris else None,
        line=record.line,
        light=_LIGHTS.get(_keyword(record.cells.get("light", ""))),
    )


def _text(record: Record, column: str) -> str:
    return unicodedata.normalize("NFC", record.cells.get(column, ""))


def _keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().rstrip(".")


def _optional(record: Record, column: str) -> str:
    cell = record.cells.get(column, "")
    return "" if _keyword(cell) in _NOTHING else cell


def _resolve(cell: str, folder: Path) -> Path:
    cell = cell.strip('"').replace("\\", "/")  # Windows' “Copy as path” adds the quotes
    return Path(os.path.normpath(folder / cell))


def _parse_shape(record: Record, part: str) -> Ellipse | None:
    def numbers(keys: tuple[str, ...]) -> list[float]:
        columns = [f"{part}_{key}" for key in keys]
        if not any(_optional(record, column) for column in columns):
            return []
        return [_parse_number(column, record.cells.get(column, "")) for column in columns]

    circle = numbers(_CIRCLE)
    if not circle:
        return None
    x, y, r = circle
    rx, ry, degrees = numbers(_ELLIPSE) or (r, r, 0.0)
    if min(rx, ry) <= 0:
        raise BadInputError(f"The {part}'s radius must be above 0.")
    return Ellipse(x, y, rx, ry, math.radians(degrees))


def _parse_number(column: str, cell: str) -> float:
    if re.fullmatch(r"[1-9],\d{3}", cell):
        raise BadInputError(f"“{column}” is “{cell}”, which may mean thousands or decimals. Use a point.")
    try:
        number = float(_keyword(cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) < _FARTHEST:
        raise BadInputError(f"“{column}” is “{cell or 'empty'}”. It must be a plain number, such as 155.5.")
    return number


def _read_folders(root: Path) -> Listing:
    """A person whose folder gives no image has that folder as a row, so that reading it says why."""
    listing = Listing([], [])
    found = find_images([root])
    seen = {path.relative_to(root).parts[0] for path in found}
    bare = [path for path in root.iterdir() if path.name not in seen and not is_hidden(path.name)]
    for path in sorted(found + list(filter(os.path.isdir, bare)), key=lambda path: path.parts):
        person, *below = path.relative_to(root).parts
        if below or os.path.isdir(path):  # noqa: PTH112 (never raises)
            side = _side_in_names(below) if below else Side.UNKNOWN
            listing.rows.append(ManifestRow(path, unicodedata.normalize("NFC", person), side))
        else:
            listing.bad_rows.append(BadRow(0, "", f"{path.name} is not inside a person's folder."))
    return listing


def _side_in_names(names: list[str]) -> Side:
    """From a folder called left or L, or a file such as 01_L.jpg or left-2.png."""
    *folders, file = (name.lower() for name in names)
    words = [*folders, *re.findall(r"left|right|[^\W_]+", Path(file).stem)]
    sides = {_SIDES[word] for word in words if word in _SIDES}
    return sides.pop() if len(sides) == 1 else Side.UNKNOWN


def _cells(row: ManifestRow, folder: Path) -> dict[str, object]:
    cells: dict[str, object] = {
        "path": _relative(row.path, folder),
        "person": row.person,
        "eye": "" if row.eye is Side.UNKNOWN else row.eye.value,
        "name": row.name,
        "session": row.session,
        "split": row.split,
        "light": row.light,
        "mask": _relative(row.mask, folder) if row.mask else "",
    }
    if row.boundaries:
        for part, shape in zip(_PARTS, (row.boundaries.pupil, row.boundaries.iris), strict=True):
            values = [shape.x, shape.y, shape.r]
            if shape.rx != shape.ry:
                values += [shape.rx, shape.ry, math.degrees(shape.angle)]
            for key, value in zip(_CIRCLE + _ELLIPSE, values, strict=False):
                cells[f"{part}_{key}"] = round(float(value), 2)
    return cells


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    same_drive = path.anchor == folder.anchor
    return (Path(os.path.relpath(path, folder)) if same_drive else path).as_posix()
