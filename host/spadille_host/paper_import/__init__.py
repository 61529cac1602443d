"""Import of results that were scored on paper, from a CSV or XLSX file into the annotations.

The steps, in order:

1. `spreadsheet_reader` turns the file into sheets of cells.
2. `layout_detection` finds the header and the result cells in each sheet.
   `player_columns` and `date_columns` help with the layouts that have a matrix of totals.
3. `row_parser` converts those cells, using `cell_parsers`. `ambiguities` asks the user if needed,
   and `repeated_sections` removes what a summary sheet repeats.
4. `duplicate_detection` compares the tables with those of earlier imports.
5. `preview` lists the changes and warnings, and saves them on request.
"""
