"""Detection of the titles, the headers and the results in a worksheet.

The long layout has a row for each result. Another has a column for each date:

    Date        Name  Total          Name  2027-01-05  2027-01-12
    2027-01-05  Anna  12             Anna  12          -3

`player_columns` reads the third, which has a column for each player. A number that is left out
is reported in `WorksheetScanner.warnings`.
"""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import (
    AmbiguityError,
    Answers,
    describe_cell,
    resolve_date_question,
)
from spadille_host.paper_import.cell_parsers import (
    RawCell,
    find_date_text,
    has_partial_date,
    is_date_text,
    parse_date_candidates,
)
from spadille_host.paper_import.date_columns import find_date_headings, has_date_headings
from spadille_host.paper_import.headings import (
    Column,
    has_sum_word,
    identify_column,
    is_statistic_label,
    is_sum_label,
    normalize_heading,
)
from spadille_host.paper_import.player_columns import (
    PlayerColumnReader,
    find_player_headings,
    is_player_row,
)
from spadille_host.paper_import.raw_results import (
    ABSENCE_MARKERS,
    FilledCells,
    Layout,
    RawResult,
    RowContext,
    Section,
    confirm_sum_row,
    describe_wrong_sum,
    format_raw_cell,
    is_number,
    is_sum_of,
)
from spadille_host.paper_import.spreadsheet_reader import Worksheet, format_column_letters

type _NumberedRow = tuple[int, FilledCells]

_LOOKAHEAD_ROW_COUNT = 5
_HAND_GROUP_COLUMNS = (Column.DATE, Column.ORDINAL, Column.GAME)
_REQUIRED_COLUMNS = (Column.NAME, Column.TOTAL)
_HEADERLESS_COLUMNS = (Column.DATE, Column.NAME, Column.TOTAL)
_TABLE_TITLE_PATTERN = re.compile(
    r"\b(?:table|bord|tisch)\W{0,3}(?:n[or]\W{0,3})?(\d+)\b", re.IGNORECASE
)
_ROUND_TITLE_PATTERN = re.compile(
    r"\b(?:round|series?|runde|omgang)\W{0,3}(\d+)\b|\b(\d{1,2})\. ?(?:serie|runde|omgang)\b",
    re.IGNORECASE,
)
_INTEGER_PATTERN = re.compile(r"0*(\d{1,9})(?:[.,]0*)?")
# The soft hyphen, zero-width characters and direction marks, which pasted text brings along.
_INVISIBLE_PATTERN = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_EMPTY_ROW: dict[Column, RawCell] = dict.fromkeys(Column, "")
_MAX_ROWS_BEFORE_HEADER = 1000
_MAX_SKIPPED_ROW_COUNT = 50_000
_TOTAL_COLUMN_QUESTION_ID = "column"


class WorksheetScanner:
    """A top-to-bottom pass over a worksheet that finds its results.

    Each row is a title, a header or data. A date, a table or a round applies to the rows below it,
    until another is given. The attributes are complete once `iter_results` is exhausted.
    """

    def __init__(self, worksheet: Worksheet, sheet_number: int, answers: Answers) -> None:
        self.worksheet = worksheet
        self.warnings: list[Message] = []  # About numbers that are left out, and wrong sums.
        self.missing_columns = list(_REQUIRED_COLUMNS)  # In the row most like a header.
        self._sheet_number = sheet_number
        self._answers = answers  # The user's answers to earlier AmbiguityErrors.
        self._row_number = 0
        self._context = RowContext()
        self._has_date_title = False
        self._section: Section | None = None
        self._header: FilledCells = {}
        self._header_id = ""
        self._column_count = 0
        self._column_indexes: dict[Column, int] = {}
        self._date_headings: FilledCells = {}
        self._player_reader: PlayerColumnReader | None = None
        self._handled_indexes: set[int] = set()  # Columns that are read, or reported as left out.
        self._read_title({0: worksheet.name})

    @property
    def has_layout(self) -> bool:
        return self._section is not None

    @property
    def _row_id(self) -> str:
        return f"{self._sheet_number}.{self._row_number}"

    @property
    def _location(self) -> Message:
        if self.worksheet.name:
            return Message("sheet-row", describe_cell(self.worksheet.name), self._row_number)
        return Message("row", self._row_number)

    def iter_results(self) -> Iterator[RawResult]:
        numbered_rows = enumerate(map(_get_filled_cells, self.worksheet.rows), start=1)
        filled_rows = (row for row in numbered_rows if row[1])
        for row_count, ((row_number, cells), next_rows) in enumerate(_add_lookahead(filled_rows)):
            if row_count > _MAX_ROWS_BEFORE_HEADER and not self.has_layout:
                return
            self._row_number = row_number
            if len(self.warnings) > _MAX_SKIPPED_ROW_COUNT:
                raise UserError(Message("bad.skipped", self._location, _MAX_SKIPPED_ROW_COUNT))
            previous_reader = self._player_reader
            if self._try_read_header(cells) or self._try_read_player_header(cells, next_rows):
                if previous_reader:
                    yield from previous_reader.iter_results()
            elif not self._try_read_title(cells):
                yield from self._read_row(cells)
        if self._player_reader:
            yield from self._player_reader.iter_results()

    def _try_read_title(self, cells: FilledCells) -> bool:
        """Read a row that gives a date, a table or a round, and no result."""
        values = list(cells.values())
        if len(values) > 4:
            return False
        if any(map(is_number, values)):
            is_labelled_number = len(values) == 2 and is_number(values[1])
            if not is_labelled_number or identify_column(values[0]) not in (
                Column.TABLE,
                Column.ROUND,
            ):
                return False
            cells = {0: f"{values[0]} {_format_label(values[1])}"}
        elif self._has_invalid_totals(cells):
            return False
        return self._read_title(cells)

    def _has_invalid_totals(self, cells: FilledCells) -> bool:
        """Return whether `cells`, which hold no number, are a data row and not a title."""
        if len(cells) > 1 and is_date_text(self._get_cell(cells, Column.DATE)):
            return True
        first_cell = cells[min(cells)]
        if identify_column(first_cell) or has_partial_date(first_cell) or is_date_text(first_cell):
            return False
        total_indexes = {self._column_indexes.get(Column.TOTAL), *self._date_headings}
        return bool(self._get_cell(cells, Column.NAME)) and not total_indexes.isdisjoint(cells)

    def _read_title(self, cells: FilledCells) -> bool:
        """Update the context from the title `cells`, and return whether they gave any value."""
        changes: dict[str, RawCell] = {}
        for cell in cells.values():
            date_cell = cell if is_date_text(cell) else find_date_text(cell)
            if date_cell:
                changes["date"] = date_cell
            elif self.has_layout and has_partial_date(cell):
                # The rows below then fail with an error. They must not get the previous date.
                changes["date"] = cell
            text = str(cell).replace(str(date_cell), "")
            if match := _TABLE_TITLE_PATTERN.search(text):
                changes["table_name"] = _format_label(match[1])
            if match := _ROUND_TITLE_PATTERN.search(text):
                changes["round_name"] = _format_label(match[1] or match[2])
        self._context = self._context._replace(**changes)
        self._has_date_title |= "date" in changes
        return bool(changes)

    def _try_read_header(self, cells: FilledCells) -> bool:
        """Take the layout from `cells` if they are a header with a column of names."""
        if not any(map(identify_column, cells.values())) and 0 in cells:
            return False
        column_indexes = _find_column_indexes(cells)
        if (
            Column.NAME not in column_indexes
            and (name_index := _find_unlabelled_name_index(cells)) is not None
        ):
            column_indexes = {Column.NAME: name_index} | {
                column: index for column, index in column_indexes.items() if index != name_index
            }
        has_only_names = Column.NAME in column_indexes and Column.DATE not in column_indexes
        if has_only_names and has_date_headings(cells):
            self._start_section(Layout.DATE_COLUMNS, cells, column_indexes)
            self._date_headings = find_date_headings(cells)
            self._handled_indexes.update(self._date_headings)
            return True
        if missing_columns := [
            column for column in _REQUIRED_COLUMNS if column not in column_indexes
        ]:
            self.missing_columns = min(self.missing_columns, missing_columns, key=len)
            return False
        column_indexes[Column.TOTAL] = self._select_total_column(cells)
        self._start_section(Layout.LONG, cells, column_indexes)
        return True

    def _try_read_player_header(
        self, cells: FilledCells, next_rows: Iterable[_NumberedRow]
    ) -> bool:
        """Take the layout from `cells` if they are names, and `next_rows` have their numbers."""
        if self.has_layout and not self._player_reader and not identify_column(cells[min(cells)]):
            return False
        header = cells
        if len(cells) > 2 and is_date_text(corner_cell := cells[min(cells)]):
            header = {index: cell for index, cell in cells.items() if cell is not corner_cell}
        names = find_player_headings(header)
        next_cells = _find_data_row(next_rows) if names else {}
        if not is_player_row(names, next_cells):
            return False
        if header is not cells:
            if self._get_cell(cells, Column.DATE):
                return False  # A data row with text in place of totals.
            self._read_title({0: cells[min(cells)]})

        column_indexes = _find_column_indexes(header)
        first_index, first_cell = min(next_cells.items())
        if is_date_text(first_cell):
            column_indexes.setdefault(Column.DATE, first_index)
            names.pop(first_index, None)
        elif Column.NAME in column_indexes:
            if not is_number(first_cell) and not is_sum_label(first_cell):
                return False  # The names are in the rows, under unknown headings.
            column_indexes[Column.ORDINAL] = column_indexes[Column.NAME]
        elif first_index < min(names) and first_index not in column_indexes.values():
            column_indexes.setdefault(Column.ORDINAL, first_index)
        if Column.ROUND in column_indexes and column_indexes.keys().isdisjoint(_HAND_GROUP_COLUMNS):
            # As the only label of the rows, "Runde" numbers the hands.
            column_indexes[Column.ORDINAL] = column_indexes.pop(Column.ROUND)
        column_indexes.pop(Column.NAME, None)
        column_indexes.pop(Column.TOTAL, None)
        section = self._start_section(Layout.PLAYER_COLUMNS, header, column_indexes)
        self._handled_indexes.update(names, [column_indexes.get(Column.ORDINAL, -1)])
        self._player_reader = PlayerColumnReader(
            section, names, column_indexes, self._answers, self.warnings
        )
        return True

    def _start_section(
        self, layout: Layout, header: FilledCells, column_indexes: dict[Column, int]
    ) -> Section:
        """Read the following rows by `column_indexes`. A repeated header continues its section."""
        has_dates = layout == Layout.DATE_COLUMNS or Column.DATE in column_indexes
        if not has_dates and not self._has_date_title:
            self._context = self._context._replace(date="")  # It came from a column of dates.
        has_dates = has_dates or self._context.date != ""
        if not self._section or (self._section.layout, self._section.has_dates) != (
            layout,
            has_dates,
        ):
            self._section = Section(layout, self._row_id, self._location, has_dates)
        self._header = header
        self._header_id = self._row_id
        self._column_count = max(*header, *column_indexes.values(), 0) + 1
        self._column_indexes = column_indexes
        self._date_headings = {}
        self._player_reader = None
        self._handled_indexes = {
            index
            for column, index in column_indexes.items()
            if column not in (Column.ORDINAL, Column.METADATA)
        }
        return self._section

    def _select_total_column(self, header: FilledCells) -> int:
        """Return the index of the totals in `header`. If several columns qualify, ask the user."""
        headings = {
            index: str(cell)
            for index, cell in header.items()
            if identify_column(cell) == Column.TOTAL
        }
        normalized_headings = [normalize_heading(heading) for heading in headings.values()]
        selected_heading = normalize_heading(self._answers.get(_TOTAL_COLUMN_QUESTION_ID, ""))
        for index, heading in headings.items():
            if normalized_headings.count(normalize_heading(heading)) > 1:
                raise UserError(Message("bad.twice", describe_cell(heading)))
            if len(headings) == 1 or normalize_heading(heading) == selected_heading:
                return index
        choices = {heading: describe_cell(heading) for heading in headings.values()}
        raise AmbiguityError(_TOTAL_COLUMN_QUESTION_ID, choices)

    def _try_infer_layout(self, cells: FilledCells) -> None:
        """Assume the long layout if `cells` are a date, a name and a number.

        The date is optional if a title or the user gives it.
        """
        *date_cells, name_cell, total_cell = ["", *cells.values()][-max(len(cells), 2) :]
        if (
            not name_cell
            or is_number(name_cell)
            or is_date_text(name_cell)
            or not is_number(total_cell)
        ):
            return
        has_date = len(date_cells) == 1 and bool(parse_date_candidates(date_cells[0]))
        is_date_given = self._context.date != "" or "date" in self._answers
        if has_date or (not date_cells and is_date_given and not str(name_cell).endswith(":")):
            columns = _HEADERLESS_COLUMNS[-len(cells) :]
            self._start_section(Layout.LONG, {}, dict(zip(columns, cells, strict=True)))

    def _read_row(self, cells: FilledCells) -> list[RawResult]:
        location = self._location
        if not self._section:
            self._try_infer_layout(cells)
        if not self._section:
            if any(map(is_number, cells.values())):
                self.warnings.append(Message("remark.skipped", location))
            return []
        # An unquoted "12,5" in a comma-delimited file leaves "5" after the last column.
        if self.worksheet.is_comma_delimited and str(cells.get(self._column_count, "")).isdecimal():
            raise UserError(Message("bad.commas", location))

        row = _EMPTY_ROW | {
            column: cells[index] for column, index in self._column_indexes.items() if index in cells
        }
        if self._player_reader:
            if not any(
                has_sum_word(row[column]) or is_statistic_label(row[column])
                for column in (Column.DATE, Column.TABLE, Column.ROUND)
            ):
                self._update_context(row)
            self._report_unread_columns(cells)
            self._player_reader.add_row(self._row_id, location, cells, self._context)
            return []
        name = _join_name_parts(row[Column.FIRST_NAME], row[Column.NAME], row[Column.SURNAME])
        if self._is_sum_row(name, row):
            self.warnings.append(Message("remark.sum-row", location))
            return []
        self._update_context(row)
        return self._read_player_row(self._section, name, row, cells, location)

    def _is_sum_row(self, name: str, row: dict[Column, RawCell]) -> bool:
        if is_sum_label(name) or is_statistic_label(name) or has_sum_word(row[Column.DATE]):
            return True
        if not name:
            return has_sum_word(row[Column.TABLE]) or has_sum_word(row[Column.ROUND])
        if not has_sum_word(name):
            return False
        location = Message("at", self._location, describe_cell(name))
        return confirm_sum_row(self._answers, normalize_heading(name), location)

    def _read_player_row(
        self,
        section: Section,
        name: str,
        row: dict[Column, RawCell],
        cells: FilledCells,
        location: Message,
    ) -> list[RawResult]:
        date, table_name, round_name = self._context
        if section.layout == Layout.LONG:
            dated_totals = [(date, round_name, row[Column.TOTAL])]
        else:
            if name:
                self._resolve_undated_columns(cells)
            # Each column is a round of its own, since two columns may have the same date.
            dated_totals = [
                (self._date_headings[index], f"{round_name} {index}", cell)
                for index, cell in cells.items()
                if index in self._date_headings
            ]
        game_title = format_raw_cell(row[Column.GAME])
        results = [
            RawResult(section, location, date, name, total, table_name, round_name, game_title)
            for date, round_name, total in dated_totals
            if total not in ABSENCE_MARKERS
        ]
        if name and results:
            self._report_unread_columns(cells)
            if section.layout == Layout.DATE_COLUMNS and is_number(sum_cell := row[Column.TOTAL]):
                totals = [result.total for result in results]
                if not is_sum_of(sum_cell, totals):
                    self.warnings.append(describe_wrong_sum(location, name, sum_cell, totals))
            return results
        if results and parse_date_candidates(row[Column.DATE]):
            raise UserError(Message("bad.nameless", location))
        # With a column for each date, a name without totals is a member who has not played.
        is_total_missing = bool(name) and section.layout == Layout.LONG
        if results or is_total_missing or any(map(is_number, cells.values())):
            self.warnings.append(Message("remark.skipped", location))
        return []

    def _resolve_undated_columns(self, cells: FilledCells) -> None:
        """Ask for the date of each column with a number in `cells` and an unknown heading."""
        for index in sorted(cells.keys() - self._handled_indexes):
            heading = self._header.get(index, "")
            is_known = bool(identify_column(heading)) or is_sum_label(heading)
            if is_known or index < self._column_indexes[Column.NAME] or not is_number(cells[index]):
                continue
            # The answer for the whole file must not put several columns on one date.
            is_first_question = len(self._date_headings) == len(find_date_headings(self._header))
            column_id = f"{self._header_id}.{format_column_letters(index)}"
            location = Message("at", self._location, self._describe_column(index))
            if date := resolve_date_question(self._answers, column_id, location, is_first_question):
                self._date_headings[index] = date
            else:
                self.warnings.append(Message("remark.omitted", self._describe_column(index)))
            self._handled_indexes.add(index)

    def _report_unread_columns(self, cells: FilledCells) -> None:
        """Report each column that is not read, at its first number."""
        for index in sorted(cells.keys() - self._handled_indexes):
            if is_number(cells[index]):
                self._handled_indexes.add(index)
                self.warnings.append(Message("remark.column", self._describe_column(index)))

    def _describe_column(self, index: int) -> Message:
        description = Message("sheet-column", format_column_letters(index))
        if index in self._header:
            heading = describe_cell(format_raw_cell(self._header[index]))
            description = Message("with-heading", description, heading)
        if self.worksheet.name:
            return Message("in-sheet", describe_cell(self.worksheet.name), description)
        return description

    def _update_context(self, row: dict[Column, RawCell]) -> None:
        date, table_name, round_name = self._context
        if row[Column.DATE] not in ("", date):
            if date != "":
                table_name = "" if Column.TABLE in self._column_indexes else table_name
                round_name = "" if Column.ROUND in self._column_indexes else round_name
            date = row[Column.DATE]
            self._has_date_title = False
        self._context = RowContext(
            date,
            _format_label(row[Column.TABLE]) or table_name,
            _format_label(row[Column.ROUND]) or round_name,
        )

    def _get_cell(self, cells: FilledCells, column: Column) -> RawCell:
        return cells.get(self._column_indexes.get(column, -1), "")


def _add_lookahead(
    rows: Iterator[_NumberedRow],
) -> Iterator[tuple[_NumberedRow, deque[_NumberedRow]]]:
    """Yield each of `rows` with the next `_LOOKAHEAD_ROW_COUNT`, in a deque that is reused."""
    next_rows = deque(islice(rows, _LOOKAHEAD_ROW_COUNT))
    while next_rows:
        next_rows.extend(islice(rows, 1))
        yield next_rows.popleft(), next_rows


def _find_data_row(rows: Iterable[_NumberedRow]) -> FilledCells:
    """Return the first of `rows` with several numbers, or nothing if a header comes before it."""
    for _, cells in rows:
        if sum(map(is_number, cells.values())) > 1:
            return cells
        if find_player_headings(cells) or any(map(identify_column, cells.values())):
            break
    return {}


def _find_column_indexes(header: FilledCells) -> dict[Column, int]:
    """Return the leftmost index of each column that `header` names."""
    column_indexes: dict[Column, int] = {}
    for index, cell in header.items():
        if column := identify_column(cell):
            column_indexes.setdefault(column, index)
    if Column.NAME not in column_indexes and Column.FIRST_NAME in column_indexes:
        column_indexes[Column.NAME] = column_indexes.pop(Column.FIRST_NAME)
    return column_indexes


def _find_unlabelled_name_index(header: FilledCells) -> int | None:
    """Return the index before the dates of `header`, if it has only dates and known headings."""
    date_indexes = [index for index, cell in header.items() if not identify_column(cell)]
    if len(date_indexes) < 2 or not all(is_date_text(header[index]) for index in date_indexes):
        return None
    return date_indexes[0] - 1 if date_indexes[0] else None


def _get_filled_cells(row: Sequence[RawCell]) -> FilledCells:
    cells: FilledCells = {}
    for index, cell in enumerate(row):
        if not isinstance(cell, str):
            cells[index] = cell
        elif text := (cell if cell.isascii() else _INVISIBLE_PATTERN.sub("", cell)).strip():
            cells[index] = sys.intern(text)  # Names and dates repeat, so this saves memory.
    return cells


@lru_cache(maxsize=4096, typed=True)
def _format_label(cell: RawCell) -> str:
    """Return the name of a table or a round. "1.0", "01" and "Bord 1" all give "1"."""
    text = format_raw_cell(cell)
    match = _INTEGER_PATTERN.fullmatch(text) or _TABLE_TITLE_PATTERN.fullmatch(text)
    return match[1] if match else text


@lru_cache(maxsize=4096, typed=True)
def _join_name_parts(*parts: RawCell) -> str:
    return " ".join(map(format_raw_cell, parts)).strip()
