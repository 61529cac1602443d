"""A table as a CSV file that spreadsheet programs read correctly."""

import csv
import io
import re
from decimal import Decimal
from functools import cache
from itertools import chain

from spadille_host.reports.table import Table

# Text that a spreadsheet program would interpret as a formula, a number, a date or a Boolean.
_NON_TEXT_PATTERN = re.compile(
    r"\s*(?:[-=+@'].*|[(.,$€£]*\d[-+\d\s.,:/%e)$€£]*|true|false|sand|falsk|wahr|falsch)",
    re.IGNORECASE | re.DOTALL,
)


def render_csv(table: Table, use_semicolons: bool = False) -> bytes:
    """Render `table` as CSV. With `use_semicolons`, the decimal separator is a comma."""
    delimiter = ";" if use_semicolons else ","
    decimal_separator = "," if use_semicolons else "."
    escape_text = cache(_escape_text)
    buffer = io.BytesIO()
    # Excel needs the byte order mark of "utf-8-sig" to recognize UTF-8.
    text_stream = io.TextIOWrapper(buffer, "utf-8-sig", newline="")
    writer = csv.writer(text_stream, delimiter=delimiter)
    for row in chain([table.headings], table.rows):
        fields = list(row)
        for column_index, cell in enumerate(fields):
            if cell is None:  # most cells of a club's table, so it is tested first
                continue
            if isinstance(cell, str):
                fields[column_index] = escape_text(cell)
            elif isinstance(cell, Decimal):
                fields[column_index] = f"{cell:f}".replace(".", decimal_separator)
        writer.writerow(fields)
    text_stream.flush()
    return buffer.getvalue()


def _escape_text(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet program would not treat it as text."""
    return "'" + text if _NON_TEXT_PATTERN.fullmatch(text) else text
