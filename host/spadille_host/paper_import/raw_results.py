"""Results whose cells are located but not yet parsed, and helpers that all layouts share."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import Answers, describe_cell, resolve_question
from spadille_host.paper_import.cell_parsers import (
    ANY_CONVENTION,
    NUMBER_CONVENTIONS,
    RawCell,
    parse_number_candidates,
)

type FilledCells = dict[int, RawCell]  # The non-empty cells of a row, by column index.

ABSENCE_MARKERS = ("", "-", "–", "—")


class Layout(Enum):
    LONG = auto()  # A row for each result.
    DATE_COLUMNS = auto()  # A row for each player, and a column for each date.
    PLAYER_COLUMNS = auto()  # A column for each player, and a row for each date or hand.


@dataclass(eq=False)
class Section:
    """Consecutive rows of one sheet that have the same layout."""

    layout: Layout
    section_id: str  # The sheet and row numbers of its header, such as "1.3".
    location: Message
    has_dates: bool  # Whether the header or a title gives dates.


class RowContext(NamedTuple):
    """The values that a row inherits from the rows above it unless it has its own."""

    date: RawCell = ""
    table_name: str = ""
    round_name: str = ""


@dataclass(slots=True)
class RawResult:
    """One player's result, with the date and the total not yet parsed."""

    section: Section
    location: Message  # The sheet and row, for error messages.
    date: RawCell
    player_name: str
    total: RawCell
    table_name: str
    round_name: str
    game_title: str
    is_hand: bool = False  # If true, `total` is added to the player's other hands in the round.


def is_number(cell: RawCell) -> bool:
    return bool(parse_number_candidates(cell))


def calculate_sums(cells: Iterable[RawCell]) -> dict[str, Decimal]:
    """Return the sum of the numbers among `cells` under each decimal convention."""
    sums = dict.fromkeys(NUMBER_CONVENTIONS, Decimal())
    for cell in cells:
        candidates = parse_number_candidates(cell)
        for convention in sums:
            sums[convention] += candidates.get(convention, candidates.get(ANY_CONVENTION, 0))
    return sums


def is_sum_of(sum_cell: RawCell, cells: Iterable[RawCell]) -> bool:
    """Return whether `sum_cell` equals the sum of `cells` under a convention that fits them all."""
    number_cells = [cell for cell in (*cells, sum_cell) if is_number(cell)]
    actual_sums = calculate_sums(number_cells[:-1])
    return is_number(sum_cell) and any(
        actual_sums[convention] == stated_sum
        and all(
            {convention, ANY_CONVENTION} & parse_number_candidates(cell).keys()
            for cell in number_cells
        )
        for convention, stated_sum in calculate_sums([sum_cell]).items()
    )


def describe_wrong_sum(
    location: Message, player_name: str, sum_cell: RawCell, cells: list[RawCell]
) -> Message:
    """Return the warning that `sum_cell` is not the sum of `cells`."""
    convention = "comma" if any("," in str(cell) for cell in cells) else "point"
    stated_sum = describe_cell(format_raw_cell(sum_cell))
    actual_sum = calculate_sums(cells)[convention]
    return Message("remark.wrong-sum", location, describe_cell(player_name), stated_sum, actual_sum)


def confirm_sum_row(answers: Answers, row_id: str, location: Message) -> bool:
    """Return the user's answer to whether the row `row_id` is a sum, and not a result."""
    choices = {answer: Message(f"sum-row.{answer}") for answer in ("sum", "result")}
    return resolve_question(answers, "sum-row", row_id, choices, location) == "sum"


# The cache is typed, because equal cells such as True and 1.0 differ as text.
@lru_cache(maxsize=4096, typed=True)
def format_raw_cell(cell: RawCell) -> str:
    """Return `cell` as text. A workbook stores table number 2 as 2.0, which gives "2"."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell)
