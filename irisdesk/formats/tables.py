"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from irisdesk.domain.errors import BadInputError
from irisdesk.formats.files import atomic_write, read_bytes

MAX_FILE_BYTES = 200_000_000
_HEADER_WITHIN = 30
_DELIMITERS = ",;\t|"
_INVISIBLE = " \u200b\u200e\u200f\u202a\u202c\u2060\ufeff"  # what comes along when text is pasted
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Leading apostrophes are escaped too, so that reading can always take exactly one away.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


@dataclass(frozen=True)
class Record:
    line: int
    cells: dict[str, str]
    """By column name, in lower case with underscores. Cells that the row lacks are absent."""
    overflow: bool
    """Whether the row has text beyond the header's last column."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gains an apostrophe. None leaves a cell empty."""
    with atomic_write(path) as file:
        # The byte-order mark makes Excel read UTF-8.
        text = io.TextIOWrapper(file, "utf-8-sig", errors="backslashreplace", newline="")
        try:
            writer = csv.writer(text)
            writer.writerow(map(_protect, header))
            writer.writerows(map(_protect, row) for row in rows)
        finally:
            text.detach()


def read_csv(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """The rows below the header, which is the first line that names all the required columns."""
    import chardet  # which few commands need

    data = read_bytes(path, MAX_FILE_BYTES)
    if data.startswith(_WORKBOOKS):
        raise BadInputError("This is a workbook. In the spreadsheet program, save it as “CSV UTF-8”.")
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_FILE_BYTES, prefer_superset=True
    )["encoding"]
    if encoding is None:
        raise BadInputError("This is not a text file. Save the table as “CSV UTF-8”.")
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")
    header_line, delimiter, columns = _find_header(lines, required)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            cells = [_restore(cell.strip().strip(_INVISIBLE)) for cell in row]
            if any(cells) and list(map(_column_name, cells[: len(columns)])) != columns:
                yield Record(line, dict(zip(columns, cells, strict=False)), any(cells[len(columns) :]))
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise BadInputError(f"Line {line} has a quotation mark that is unclosed or out of place.") from error


def _find_header(lines: Iterator[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    nearest: set[str] = set()
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            columns = list(map(_column_name, cells))
            found = set(required) & set(columns)
            if len(found) == len(required):
                for name in filter(None, columns):
                    if columns.count(name) > 1:
                        raise BadInputError(f"Line {number} names the column “{name}” twice.")
                return number, delimiter, columns
            nearest = max(nearest, found, key=len)
    missing = " and ".join(f"“{name}”" for name in required if name not in nearest)
    raise BadInputError(f"No header was found with {missing} among its columns.")


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower()).strip("_")


def _protect(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _restore(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    kept_as_text = _TEXT_FORMULA.fullmatch(cell)
    return kept_as_text[1] if kept_as_text else cell
