"""Reading of a CSV or XLSX file into rows of cells, within limits on size and memory."""

import codecs
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any
from xml.parsers import expat

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import.cell_parsers import RawCell
from spadille_host.paper_import.shared_strings import is_text_size_within

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 20 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE

_MAX_CELL_COUNT = 5_000_000
_CORRUPT_WORKBOOK_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    LookupError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_ZIP_SIGNATURE = b"PK\3\4"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PDF_SIGNATURE = b"%PDF"
# Excel uses Windows-1252 in Denmark and Germany. Latin-1 accepts every byte, which keeps the
# library from guessing another encoding.
_CSV_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
# In order of preference. The comma is last, because decimal commas can be on every line too.
_CSV_DELIMITERS = (";", "\t", ",")
_DELIMITER_SAMPLE_LENGTH = 20_000
# Matches the opening tag of a non-empty cell in a worksheet's XML, such as <c r="B7">.
_FILLED_CELL_PATTERN = re.compile(
    rb'<(?:\w+:)?c\s[^<>]*?\br="(?P<column>[A-Z]{1,3})(?P<row>\d{1,7})"[^<>]*(?<!/)>'
)


@dataclass
class Worksheet:
    """One sheet of a workbook, or a whole CSV file, whose `name` is empty."""

    name: str
    rows: Iterable[Sequence[RawCell]]
    is_comma_delimited: bool = False
    is_hidden: bool = False  # A hidden sheet is not loaded, and has no rows.


def format_column_letters(index: int) -> str:
    """Return the letters of the column `index`: "A" for 0, and "AA" for 26."""
    prefix = format_column_letters(index // 26 - 1) if index >= 26 else ""
    return prefix + chr(ord("A") + index % 26)


def read_limited_bytes(file: IO[bytes]) -> bytes:
    """Return the content of `file`, or raise UserError if it exceeds `MAX_FILE_BYTES`."""
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise UserError(Message("bad.size"))
    return content


def read_worksheets(content: bytes) -> list[Worksheet]:
    """Return the sheets of the file `content`, whose format is detected from its bytes."""
    if content.startswith(_ZIP_SIGNATURE):
        return _read_workbook(content)
    if content.startswith((_XLS_SIGNATURE, _PDF_SIGNATURE)) or _is_binary(content):
        raise UserError(Message("bad.kind"))
    return [_read_csv(content)]


def _is_binary(content: bytes) -> bool:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return b"\0" in content and not is_utf16


def _read_csv(content: bytes) -> Worksheet:
    text = UnicodeDammit(content, user_encodings=_CSV_ENCODINGS).unicode_markup or ""
    delimiter = _detect_delimiter(text[:_DELIMITER_SAMPLE_LENGTH].splitlines())
    # io.StringIO(text) would take four times the memory.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    return Worksheet("", _iter_csv_rows(lines, delimiter), is_comma_delimited=delimiter == ",")


def _detect_delimiter(lines: list[str]) -> str:
    """Return the first delimiter that is on at least half as many `lines` as the most common."""
    data_lines = [line for line in lines if any(map(str.isdigit, line))] or lines
    line_counts = {
        delimiter: sum(delimiter in line for line in data_lines) for delimiter in _CSV_DELIMITERS
    }
    min_line_count = max(line_counts.values()) / 2
    return next(delimiter for delimiter, count in line_counts.items() if count >= min_line_count)


def _iter_csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise UserError(Message("bad.csv", reader.line_num)) from None


def _read_workbook(content: bytes) -> list[Worksheet]:
    try:
        _validate_workbook_size(zipfile.ZipFile(io.BytesIO(content)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            Worksheet(sheet.name, _read_sheet_rows(workbook, sheet.name))
            if sheet.visible == SheetVisibleEnum.Visible
            else Worksheet(sheet.name, [], is_hidden=True)
            for sheet in workbook.sheets_metadata
        ]
    except _CORRUPT_WORKBOOK_ERRORS:
        raise UserError(Message("bad.kind")) from None


def _validate_workbook_size(archive: zipfile.ZipFile) -> None:
    """Raise UserError if `archive` is not a workbook, or would take too much memory to load.

    Calamine allocates every cell up to a sheet's last row and column, however few are filled.
    """
    if "xl/workbook.xml" not in archive.namelist():
        raise UserError(Message("bad.kind"))
    unpacked_bytes = sum(member.file_size for member in archive.infolist())
    if unpacked_bytes > MAX_UNPACKED_BYTES or not is_text_size_within(archive, MAX_UNPACKED_BYTES):
        raise UserError(Message("bad.unpacked", MAX_UNPACKED_BYTES // MEGABYTE))
    cell_count = 0
    for member in archive.infolist():
        with archive.open(member) as file:
            member_content = file.read(member.file_size)
        columns = {b"A"}
        last_row = 0
        for match in _FILLED_CELL_PATTERN.finditer(member_content):
            columns.add(match["column"])
            last_row = max(last_row, int(match["row"]))
        last_column = max(columns, key=_parse_column_letters)
        cell_count += _parse_column_letters(last_column) * last_row
        if cell_count > _MAX_CELL_COUNT:
            raise UserError(Message("bad.reach", f"{last_column.decode()}{last_row}"))


def _parse_column_letters(letters: bytes) -> int:
    """Return the column number of `letters`: 1 for b"A", and 27 for b"AA"."""
    column_number = 0
    for letter in letters:
        column_number = column_number * 26 + letter - ord("A") + 1
    return column_number


def _read_sheet_rows(workbook: CalamineWorkbook, sheet_name: str) -> list[list[Any]]:
    sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=False)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        # Errors such as #REF! become text, so that they are reported and not read as empty cells.
        if CellError in map(type, row):
            row[:] = [str(cell) if type(cell) is CellError else cell for cell in row]
    return rows
