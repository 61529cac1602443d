"""The table of hands, with one row for each line of each score sheet.

Sessions in one table share a column if it has the same name, such as that of a player or a fact.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from spadille.i18n.translator import Translator
from spadille_host.i18n.formatting import Cell
from spadille_host.input_matching import format_input_value
from spadille_host.reports.score_sheet import ScoreSheet
from spadille_host.reports.score_sheet_row import EntryVersion, ScoreSheetRow
from spadille_host.reports.table import SparseRow, SparseRows, Table

if TYPE_CHECKING:
    from spadille.scoring.facts import Facts

# The groups of columns, from left to right. "column." plus a group is the message key of its
# heading, except for "payment" and "fact", whose heading is the column's label.
_GROUP_ORDER = (
    *("date", "line", "hand", "game", "description", "reasons"),
    *("payment", "total", "points", "list", "money"),
    *("status", "dealer", "players", "sitting-out"),
    "fact",
    *("calls", "trick-winners", "codes", "session", "transfers"),
)
# These have one column for each account or fact. Every other group is always exactly one column.
_VARIABLE_GROUPS = ("payment", "total", "points", "list", "money", "fact")


class TableColumn(NamedTuple):
    group: str
    label: str = ""  # the name of a player or an account, or the heading of a fact
    # Separates columns with the same label: a currency, the name of a fact, or "pool".
    qualifier: str = ""


type RowCells = dict[TableColumn, Cell]

_FIXED_COLUMNS = {
    group: TableColumn(group) for group in _GROUP_ORDER if group not in _VARIABLE_GROUPS
}


def build_hands_table(sheets: Sequence[ScoreSheet]) -> Table:
    """Build the table of `sheets`, which must not be empty and must share a language."""
    # A club's table has columns for every member, and a row fills only a few, so rows are sparse.
    # Rows with the same columns share one list of indexes, which is filled in below.
    indexes_by_layout: dict[tuple[TableColumn, ...], list[int]] = {}
    rows = []
    for sheet in sheets:
        for cells in _generate_rows(sheet):
            column_indexes = indexes_by_layout.setdefault(tuple(cells), [])
            rows.append(SparseRow(column_indexes, tuple(cells.values())))

    distinct_columns = dict.fromkeys(chain(_FIXED_COLUMNS.values(), *indexes_by_layout))
    columns = sorted(distinct_columns, key=lambda column: _GROUP_ORDER.index(column.group))
    index_by_column = {column: index for index, column in enumerate(columns)}
    for layout, column_indexes in indexes_by_layout.items():
        column_indexes.extend(index_by_column[column] for column in layout)

    translator = sheets[0].translator
    headings = _deduplicate_headings([_format_heading(column, translator) for column in columns])
    return Table(translator.translate("hands"), headings, SparseRows(len(columns), rows))


def _format_heading(column: TableColumn, translator: Translator) -> str:
    if column.group in ("payment", "fact"):
        return column.label
    return translator.translate(f"column.{column.group}", column.label, column.qualifier)


def _deduplicate_headings(headings: list[str]) -> list[str]:
    """Number repeated `headings`, since a player or a fact may be named like another column."""
    occurrence_counts: Counter[str] = Counter()
    unique_headings = []
    for heading in headings:
        occurrence_counts[heading] += 1
        occurrence = occurrence_counts[heading]
        unique_headings.append(heading if occurrence == 1 else f"{heading} [{occurrence}]")
    return unique_headings


def _build_fixed_cells(cells_by_group: dict[str, Cell]) -> RowCells:
    return {_FIXED_COLUMNS[group]: cell for group, cell in cells_by_group.items()}


def _generate_rows(sheet: ScoreSheet) -> Iterator[RowCells]:
    """Yield a warning row if the ledger is corrupt, and then one row for each line of `sheet`."""
    translate = sheet.translator.translate
    session_cells = _build_fixed_cells({"date": sheet.date, "session": sheet.session_id})
    if sheet.corruption_warning:
        yield session_cells | _build_fixed_cells(
            {"description": sheet.corruption_warning, "status": translate("status.damaged")}
        )
    for row in sheet.rows:
        cells = session_cells | _build_amount_cells(sheet, row)
        cells[_FIXED_COLUMNS["line"]] = row.line_number
        if row.status != "counts":
            cells[_FIXED_COLUMNS["status"]] = translate(f"status.{row.status}")
        if row.current:
            cells |= _build_text_cells(sheet, row.current)
        if row is sheet.rows[-1] and sheet.settlement.is_for_money:
            cells |= _build_money_cells(sheet)
        yield cells


def _build_amount_cells(sheet: ScoreSheet, row: ScoreSheetRow) -> RowCells:
    """Build the payments and totals. A voided row has no payments, so a column's sum is right."""
    cells: RowCells = {}
    version = row.counted
    payments = version.payments if version else {}
    for account in sheet.accounts:
        name = sheet.names[account]
        cells[TableColumn("payment", name)] = payments.get(account)
        cells[TableColumn("total", name)] = row.running_totals.get(account, 0)
    if sheet.has_pool:
        name = sheet.translator.translate("the-pool")
        cells[TableColumn("payment", name, "pool")] = version.pool_payment if version else None
        cells[TableColumn("total", name, "pool")] = row.pool_total
    if version and version.points:
        for player in sheet.players:
            name = sheet.names[player]
            cells[TableColumn("points", name)] = version.points.get(player)
            cells[TableColumn("list", name)] = row.running_list_totals.get(player, 0)
    return cells


def _build_money_cells(sheet: ScoreSheet) -> RowCells:
    """Build each account's result in money, which appears only in the session's last row."""
    currency = sheet.settlement.currency or sheet.translator.translate("in-money")
    amounts = {result.player: result.amount for result in sheet.settlement.results}
    return {
        TableColumn("money", name, currency): amounts[account]
        for account, name in sheet.names.items()
        if account in amounts
    }


def _build_text_cells(sheet: ScoreSheet, version: EntryVersion) -> RowCells:
    formatter = version.formatter
    cells = _build_fixed_cells(
        {
            "hand": version.hand_number,
            "game": formatter.title,
            "description": version.description,
            "reasons": version.reasons_text,
            "dealer": sheet.names.get(version.entry.dealer),
            "players": ", ".join([sheet.names[player] for player in version.active_players]),
            "sitting-out": ", ".join([sheet.names[player] for player in version.sitting_out]),
            "calls": version.format_calls(),
            "trick-winners": ", ".join(version.get_trick_winner_names()),
            "transfers": None if version.entry.is_voided else version.format_transfers(),
            "codes": _format_fact_arguments(version.facts),
        }
    )
    for fact_name in formatter.setup.fact_names:
        column = TableColumn("fact", formatter.get_fact_heading(fact_name), fact_name)
        cells[column] = None
        if (value := version.facts.get(fact_name)) is not None:
            cells[column] = formatter.format_value(fact_name, value, version.seat_names)
    return cells


def _format_fact_arguments(facts: Facts) -> str:
    """Format `facts` as the arguments of `spadille score`."""
    return " ".join([f"{name}={format_input_value(value)}" for name, value in facts.items()])
