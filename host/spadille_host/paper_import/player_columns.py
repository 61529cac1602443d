"""The layout with a column for each player, and a row for each date or for each hand.

Date        Anna  Bo          Hand  Anna  Bo
2027-01-05  12    -12         1     4     -4
2027-01-12  -3    3           2     8     -8
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import Answers, resolve_question
from spadille_host.paper_import.cell_parsers import RawCell, is_date_text
from spadille_host.paper_import.headings import (
    Column,
    has_sum_word,
    identify_column,
    is_statistic_label,
    is_sum_label,
)
from spadille_host.paper_import.raw_results import (
    ABSENCE_MARKERS,
    FilledCells,
    RawResult,
    RowContext,
    Section,
    confirm_sum_row,
    describe_wrong_sum,
    format_raw_cell,
    is_number,
    is_sum_of,
)

_MIN_PLAYER_COUNT = 2
_MAX_ROW_COUNT = 20_000  # Under one header. The rows are buffered.


@dataclass(slots=True)
class _Row:
    row_id: str
    location: Message
    cells: FilledCells
    context: RowContext
    game_title: str
    has_own_date: bool
    sum_row: _Row | None = None  # The sum row directly below this one.


def find_player_headings(header: FilledCells) -> dict[int, str]:
    """Return the cells of `header` that may be names, or nothing if it cannot be a header."""
    if len(header) < _MIN_PLAYER_COUNT:
        return {}
    names = {}
    for index, cell in header.items():
        column = identify_column(cell)
        if not isinstance(cell, str) or is_number(cell) or is_date_text(cell):
            return {}
        if column == Column.NAME and index != min(header):
            return {}
        if not column and not is_sum_label(cell) and any(map(str.isalpha, cell)):
            names[index] = cell
    return names if len(set(names.values())) >= _MIN_PLAYER_COUNT else {}


def is_player_row(names: dict[int, str], cells: FilledCells) -> bool:
    """Return whether `cells` have numbers under the headings `names`, which confirms the layout."""
    return (
        sum(is_number(cell) for index, cell in cells.items() if index in names) >= _MIN_PLAYER_COUNT
    )


@dataclass
class PlayerColumnReader:
    """The rows under one header of names. `add_row` buffers them for `iter_results`."""

    section: Section
    names: dict[int, str]  # By column index.
    column_indexes: dict[Column, int]
    answers: Answers
    warnings: list[Message]
    _rows: list[_Row] = field(default_factory=list)

    def add_row(
        self, row_id: str, location: Message, cells: FilledCells, context: RowContext
    ) -> None:
        if len(self._rows) >= _MAX_ROW_COUNT:
            raise UserError(Message("bad.rows", location, _MAX_ROW_COUNT))
        game_title = format_raw_cell(self._get_cell(cells, Column.GAME))
        if is_number(game_title):
            game_title = ""
        has_own_date = self._get_cell(cells, Column.DATE) != ""
        self._rows.append(_Row(row_id, location, cells, context, game_title, has_own_date))

    def iter_results(self) -> Iterator[RawResult]:
        # A column without any number holds comments, or is a member who has not played.
        number_indexes = {
            index for row in self._rows for index, cell in row.cells.items() if is_number(cell)
        }
        self.names = {index: name for index, name in self.names.items() if index in number_indexes}
        for _, group in groupby(self._remove_sum_rows(), lambda row: (row.context, row.game_title)):
            rows = list(group)
            has_hand_numbers = any(self._has_hand_number(row) for row in rows)
            if len(rows) == 1 or (all(row.has_own_date for row in rows) and not has_hand_numbers):
                for row in rows:
                    yield from self._create_results(row, row.row_id, is_hand=False)
            elif self._has_running_totals(rows):
                yield from self._create_final_results(rows)
            else:
                self.warnings.append(Message("remark.hands", rows[0].location, len(rows)))
                for row in rows:
                    yield from self._create_results(row, rows[0].row_id, is_hand=True)

    def _remove_sum_rows(self) -> list[_Row]:
        """Return the rows that hold results. Check the sum rows, and report them as left out."""
        result_rows: list[_Row] = []
        subtotal_start = 0
        for row in self._rows:
            labels = [cell for index, cell in row.cells.items() if index not in self.names]
            if any(map(is_statistic_label, labels)):
                self.warnings.append(Message("remark.sum-row", row.location))
                continue
            if not self._get_totals(row):
                continue
            row_ranges = (
                [result_rows[subtotal_start:], result_rows] if self._may_be_sum(row) else []
            )
            if not result_rows or not row_ranges or not self._is_sum_row(row, row_ranges):
                result_rows.append(row)
                continue
            self.warnings.append(Message("remark.sum-row", row.location))
            is_last_row_repeated = self._matches_sums(row, result_rows[-1:])
            if not is_last_row_repeated and not any(
                self._matches_sums(row, rows) for rows in row_ranges
            ):
                self._report_wrong_sums(row, row_ranges[0] or result_rows)
            result_rows[-1].sum_row = result_rows[-1].sum_row or row
            subtotal_start = len(result_rows)
        return result_rows

    def _has_sum_label(self, row: _Row) -> bool:
        labels = [cell for index, cell in row.cells.items() if index not in self.names]
        return any(map(is_sum_label, labels)) or (bool(labels) and has_sum_word(labels[0]))

    def _may_be_sum(self, row: _Row) -> bool:
        """Return whether `row` is labelled as a sum, or has no label where a sum is likely."""
        if self._has_sum_label(row):
            return True
        if row.has_own_date or self._has_hand_number(row):
            return False
        return row is self._rows[-1] or self._has_hand_number(self._rows[0])

    def _is_sum_row(self, row: _Row, row_ranges: list[list[_Row]]) -> bool:
        if self._has_sum_label(row):
            return True
        if not any(rows and self._matches_sums(row, rows) for rows in row_ranges):
            return False
        return confirm_sum_row(self.answers, row.row_id, row.location)

    def _matches_sums(self, sum_row: _Row, rows: list[_Row]) -> bool:
        return all(
            is_sum_of(cell, _get_column(rows, index))
            for index, cell in self._get_totals(sum_row).items()
        )

    def _report_wrong_sums(self, sum_row: _Row, rows: list[_Row]) -> None:
        for index, cell in self._get_totals(sum_row).items():
            if not is_sum_of(cell, cells := _get_column(rows, index)):
                name = self.names[index]
                self.warnings.append(describe_wrong_sum(sum_row.location, name, cell, cells))

    def _has_running_totals(self, rows: list[_Row]) -> bool:
        """Return whether `rows` are cumulative. A sum row decides it, or else the user."""
        if sum_row := rows[-1].sum_row:
            if self._matches_sums(sum_row, rows):
                return False
            if self._matches_sums(sum_row, rows[-1:]):
                return True
        choices = {answer: Message(f"hands.{answer}") for answer in ("each", "running")}
        section_id = self.section.section_id
        answer = resolve_question(self.answers, "hands", section_id, choices, rows[0].location)
        return answer == "running"

    def _create_final_results(self, rows: list[_Row]) -> Iterator[RawResult]:
        """Yield the last running total of each player in `rows`."""
        self.warnings.append(Message("remark.running", rows[0].location))
        final_results = {}
        for row in rows:
            results = self._create_results(row, rows[0].row_id, is_hand=False)
            final_results.update(zip(self._get_totals(row), results, strict=True))
        yield from final_results.values()

    def _create_results(self, row: _Row, round_id: str, is_hand: bool) -> Iterator[RawResult]:
        date, table_name, _ = row.context
        for index, total in self._get_totals(row).items():
            yield RawResult(
                self.section,
                row.location,
                date,
                self.names[index],
                total,
                table_name,
                round_id,
                row.game_title,
                is_hand,
            )

    def _get_totals(self, row: _Row) -> FilledCells:
        return {
            index: cell
            for index, cell in row.cells.items()
            if index in self.names and cell not in ABSENCE_MARKERS
        }

    def _has_hand_number(self, row: _Row) -> bool:
        columns = (Column.ORDINAL, Column.GAME)
        return any(
            is_number(str(self._get_cell(row.cells, column)).rstrip(".")) for column in columns
        )

    def _get_cell(self, cells: FilledCells, column: Column) -> RawCell:
        return cells.get(self.column_indexes.get(column, -1), "")


def _get_column(rows: list[_Row], index: int) -> list[RawCell]:
    return [row.cells[index] for row in rows if index in row.cells]
