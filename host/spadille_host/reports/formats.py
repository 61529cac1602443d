"""The output formats of a report. Each one imports its library only when it is rendered."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spadille_host.reports.score_sheet import ScoreSheet

FILE_SUFFIXES = {
    "csv": ".csv",
    "csv-semicolon": ".semicolon.csv",
    "xlsx": ".xlsx",
    "json": ".json",
    "html": ".html",
}


def get_default_csv_format(language: str) -> str:
    """Return the CSV format that a spreadsheet program in `language` splits into columns."""
    return "csv" if language == "en" else "csv-semicolon"


def detect_format(path: Path, language: str) -> str | None:
    """Return the output format that the suffix of `path` implies, or None if it implies none."""
    file_name = path.name.lower()
    if file_name.endswith(FILE_SUFFIXES["csv-semicolon"]):
        return "csv-semicolon"
    if file_name.endswith(FILE_SUFFIXES["csv"]):
        return get_default_csv_format(language)
    for output_format, suffix in FILE_SUFFIXES.items():
        if file_name.endswith(suffix):
            return output_format
    return None


def render_report(sheets: Sequence[ScoreSheet], output_format: str) -> bytes:
    """Render one report of `sheets`, which must not be empty and must share a language."""
    if output_format == "json":
        from spadille_host.reports.json_writer import build_export_document, render_json

        return render_json(build_export_document(sheets))
    if output_format == "html":
        from spadille_host.reports.html_writer import render_html

        return render_html(sheets)

    from spadille_host.reports.hands_table import build_hands_table

    hands_table = build_hands_table(sheets)
    if output_format == "xlsx":
        from spadille_host.reports.summary_tables import build_combined_summaries
        from spadille_host.reports.xlsx_writer import render_xlsx

        return render_xlsx([hands_table, *build_combined_summaries(sheets)])

    from spadille_host.reports.csv_writer import render_csv

    return render_csv(hands_table, use_semicolons=output_format == "csv-semicolon")
