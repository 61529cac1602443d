"""The --output and --format options: where a report goes, and in which format."""

from pathlib import Path

import click

from spadille_host.errors import UserError
from spadille_host.reports.formats import FILE_SUFFIXES, detect_format, get_default_csv_format

STANDARD_OUTPUT = Path("-")
OUTPUT_PATH_TYPE = click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)
FORMAT_CHOICE = click.Choice([*FILE_SUFFIXES], case_sensitive=False)


def resolve_output_formats(
    output_path: Path | None, requested_formats: tuple[str, ...], language: str
) -> tuple[str, ...]:
    """Return `requested_formats`, or else the format that `output_path` implies, or else CSV."""
    if output_path is not None and len(requested_formats) > 1:
        raise UserError("--output takes one --format. Leave it out to have a report in each.")
    if output_path is None or output_path == STANDARD_OUTPUT:
        return requested_formats or (get_default_csv_format(language),)

    file_name = output_path.name
    implied_format = detect_format(output_path, language)
    if not requested_formats:
        if implied_format is None:
            raise UserError(f"End {file_name} with .csv, .xlsx, .json or .html, or give --format.")
        return (implied_format,)
    requested_format = requested_formats[0]
    if implied_format and _get_file_type(requested_format) != _get_file_type(implied_format):
        raise UserError(
            f"{file_name} is no name for {requested_format}. Leave out --format, or rename it."
        )
    return requested_formats


def _get_file_type(output_format: str) -> str:
    return output_format.removesuffix("-semicolon")
