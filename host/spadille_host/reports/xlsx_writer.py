"""Tables as the worksheets of an XLSX workbook."""

import io
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from functools import cache

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from spadille_host.errors import UserError
from spadille_host.i18n.formatting import Cell
from spadille_host.i18n.message import Message
from spadille_host.reports.table import Table

# Limits of the XLSX format.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_MAX_SHEET_NAME_LENGTH = 31

_MAX_COLUMN_WIDTH = 60  # in characters
_SAMPLE_ROW_COUNT = 200  # the rows that determine a column's width and alignment
_LOCAL_DATE_FORMAT = 14  # the built-in number format that follows the reader's locale


def render_xlsx(tables: Sequence[Table]) -> bytes:
    """Render a workbook with one worksheet for each of `tables`."""
    buffer = io.BytesIO()
    workbook = Workbook(buffer, {"in_memory": True})
    # With a fixed creation time, the same tables always give the same bytes.
    workbook.set_properties({"created": datetime(2000, 1, 1)})
    for table in tables:
        if len(table.rows) >= MAX_ROWS or len(table.headings) > MAX_COLUMNS:
            raise UserError(Message("report.too-large", table.title))
        _add_worksheet(workbook, table)
    workbook.close()
    return buffer.getvalue()


def _add_worksheet(workbook: Workbook, table: Table) -> None:
    worksheet = workbook.add_worksheet(_choose_sheet_name(workbook, table.title))
    _write_headings(workbook, worksheet, table)
    _write_rows(workbook, worksheet, table)
    worksheet.freeze_panes(1, 0)
    worksheet.autofilter(0, 0, len(table.rows), len(table.headings) - 1)
    worksheet.repeat_rows(0)
    worksheet.set_landscape()


def _write_headings(workbook: Workbook, worksheet: Worksheet, table: Table) -> None:
    text_format = workbook.add_format({"bold": True, "bottom": 1})
    number_format = workbook.add_format({"bold": True, "bottom": 1, "align": "right", "indent": 2})
    sample_rows = list(table.rows[:_SAMPLE_ROW_COUNT])
    for column_index, heading in enumerate(table.headings):
        sample_cells = [row[column_index] for row in sample_rows]
        has_text = any(isinstance(cell, str) for cell in sample_cells)
        worksheet.write_string(0, column_index, heading, text_format if has_text else number_format)
        width = _calculate_column_width(heading, sample_cells)
        worksheet.set_column(column_index, column_index, width)


def _write_rows(workbook: Workbook, worksheet: Worksheet, table: Table) -> None:
    get_format = cache(lambda number_format: workbook.add_format({"num_format": number_format}))
    for row_index, row in enumerate(table.rows, 1):
        for column_index, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if isinstance(cell, int):
                worksheet.write_number(row_index, column_index, cell)
            elif isinstance(cell, str):
                worksheet.write_string(row_index, column_index, cell)
            elif isinstance(cell, date):
                midnight = datetime.combine(cell, time())
                date_format = get_format(_LOCAL_DATE_FORMAT)
                worksheet.write_datetime(row_index, column_index, midnight, date_format)
            else:
                decimal_count = len(f"{cell:f}".partition(".")[2])
                decimal_format = get_format(f"{0:.{decimal_count}f}")  # such as "0.00"
                worksheet.write_number(row_index, column_index, float(cell), decimal_format)


def _choose_sheet_name(workbook: Workbook, title: str) -> str:
    """Derive a worksheet name from `title` that Excel allows and `workbook` does not yet have."""
    name = re.sub(r"[][:*?/\\']", " ", title)[:_MAX_SHEET_NAME_LENGTH].strip()
    used_names = [str(worksheet.name).lower() for worksheet in workbook.worksheets()]
    if name.lower() in used_names:
        return f"{name[: _MAX_SHEET_NAME_LENGTH - 5]} {len(used_names) + 1}"
    return name


def _calculate_column_width(heading: str, cells: list[Cell]) -> int:
    max_cell_length = max([len(str(cell)) for cell in cells if cell is not None], default=0)
    heading_width = len(heading) + 4  # including the filter button
    return min(max(heading_width, max_cell_length + 2), _MAX_COLUMN_WIDTH)
