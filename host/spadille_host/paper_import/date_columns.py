"""The dates of the columns in the layout with a row for each player."""

import datetime
from bisect import bisect

from spadille_host.paper_import.cell_parsers import (
    RawCell,
    find_date_text,
    has_partial_date,
    list_yearless_dates,
    parse_date_candidates,
)
from spadille_host.paper_import.raw_results import FilledCells

_MAX_DATE_GAP = datetime.timedelta(days=183)  # Between a date without a year and its neighbor.


def has_date_headings(header: FilledCells) -> bool:
    return any(parse_date_candidates(cell) or has_partial_date(cell) for cell in header.values())


def find_date_headings(header: FilledCells) -> FilledCells:
    """Return the date of each column of `header` whose heading gives one.

    A mistyped date is included, so that it causes an error.
    """
    date_headings: FilledCells = {}
    known_dates: dict[int, datetime.date] = {}
    for index, cell in header.items():
        if date_cell := cell if parse_date_candidates(cell) else find_date_text(cell):
            date_headings[index] = date_cell
            if len(dates := set(parse_date_candidates(date_cell).values())) == 1:
                known_dates[index] = dates.pop()

    known_indexes = list(known_dates)
    for index, cell in header.items():
        if index not in date_headings:
            split_index = bisect(known_indexes, index)
            earlier = known_dates[known_indexes[split_index - 1]] if split_index else None
            has_later = split_index < len(known_indexes)
            later = known_dates[known_indexes[split_index]] if has_later else None
            if date := _infer_year(cell, earlier, later):
                date_headings[index] = date
    return date_headings


def _infer_year(
    cell: RawCell, earlier: datetime.date | None, later: datetime.date | None
) -> datetime.date | None:
    """Return the only date from `earlier` to `later` that `cell`, such as "5/1", can mean."""
    neighbor = earlier or later
    if neighbor is None:
        return None
    first_date = earlier or neighbor - _MAX_DATE_GAP
    last_date = later or neighbor + _MAX_DATE_GAP
    dates = {
        date
        for year in {first_date.year, last_date.year}
        for date in list_yearless_dates(cell, year)
        if first_date <= date <= last_date
    }
    return dates.pop() if len(dates) == 1 else None
