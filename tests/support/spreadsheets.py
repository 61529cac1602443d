"""Spreadsheet files for the tests of the paper import."""

import io

import xlsxwriter


def build_workbook(*sheets):
    """Return an XLSX file with the rows of `sheets`, and its text in shared strings."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for row_index, row in enumerate(rows):
                sheet.write_row(row_index, 0, row)
    return file.getvalue()
