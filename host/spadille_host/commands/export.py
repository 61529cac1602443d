"""`spadille export`: fetch the device's sessions and write reports of them."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands._options import LANGUAGE_CHOICE, ledger_directory_option, port_option
from spadille_host.commands._output import (
    FORMAT_CHOICE,
    OUTPUT_PATH_TYPE,
    STANDARD_OUTPUT,
    resolve_output_formats,
)
from spadille_host.commands._prompts import connect_device, show_progress
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.archive.archived_ledger import ArchivedLedger
    from spadille_host.reports.export import ExportResult


@click.command()
@click.argument("raw_selectors", metavar="[EVENING]…", nargs=-1)
@click.option(
    "--format",
    "-f",
    "requested_formats",
    type=FORMAT_CHOICE,
    multiple=True,
    help="May be repeated.  [default: csv, or csv-semicolon in Danish and German]",
)
@click.option(
    "--output",
    "-o",
    "output_path",
    metavar="FILE",
    type=OUTPUT_PATH_TYPE,
    help="One report of all the folder's evenings, or those named; - is standard output.",
)
@click.option("--no-device", is_flag=True, help="Work from the folder alone.")
@click.option(
    "--language",
    type=LANGUAGE_CHOICE,
    envvar="SPADILLE_LANGUAGE",
    help="The reports' language.  [default: the computer's]",
)
@port_option
@ledger_directory_option
def command(
    raw_selectors: tuple[str, ...],
    requested_formats: tuple[str, ...],
    output_path: Path | None,
    no_device: bool,
    language: str | None,
    port: str | None,
    ledger_directory: Path,
) -> None:
    """Fetch the device's sessions and make reports of them.

    Sessions are copied to the folder of ledgers, and each gets a report in `reports` there.
    EVENING narrows that to a date (2027-01-05, 2027-01, 2027), a session's id, or `last`.

    \b
    spadille export
    spadille export last --format html
    spadille export --no-device 2027 --output season.xlsx
    """
    from spadille_host.archive.ledger_directory import list_ledgers
    from spadille_host.archive.session_filter import parse_selectors, select_ledgers
    from spadille_host.i18n.translator import get_system_language
    from spadille_host.reports.export import update_reports

    language = language or get_system_language()
    distinct_formats = tuple(dict.fromkeys(requested_formats))
    output_formats = resolve_output_formats(output_path, distinct_formats, language)
    selectors = parse_selectors(raw_selectors)

    # A plain `spadille export` reports the device's sessions. Any other form uses the directory's.
    fetched_stems = set() if no_device else _fetch_ledgers(port, ledger_directory)
    ledgers = list_ledgers(ledger_directory)
    if not (no_device or selectors or output_path):
        ledgers = [ledger for ledger in ledgers if ledger.has_any_file(fetched_stems)]
    elif not ledgers:
        raise UserError(
            f"{ledger_directory} holds no ledgers. Fetch a device's, or name another --folder."
        )
    if selectors:
        ledgers = select_ledgers(ledgers, selectors)

    if output_path:
        result = _export_combined_report(
            output_path, ledger_directory, ledgers, output_formats[0], language
        )
    else:
        result = update_reports(ledger_directory, ledgers, output_formats, language)
    _print_result(result, list_up_to_date=bool(selectors))
    if result.errors:
        raise SystemExit(1)


def _fetch_ledgers(port: str | None, ledger_directory: Path) -> set[str]:
    """Copy the device's sessions to `ledger_directory`, and return the stems of their files."""
    from spadille_host.archive.branches import RESOLUTION_MESSAGE_KEYS
    from spadille_host.usb import fetch_sessions
    from spadille_host.usb.ports import NoDeviceError

    try:
        with connect_device(port) as device, show_progress("Sessions") as report_progress:
            fetched = fetch_sessions(device, ledger_directory, report_progress)
    except NoDeviceError as error:
        raise UserError(f"{error.message} Or add --no-device to work from the folder.") from error
    session_ids = fetched.new_ids + fetched.grown_ids + fetched.unchanged_ids
    counts = f"{len(fetched.new_ids)} new, {len(fetched.grown_ids)} continued"
    click.echo(
        f"Sessions on the device: {len(session_ids)} ({counts}), kept in {ledger_directory}",
        err=True,
    )
    # The export repeats the notices about copies, for each ledger that it reports.
    for notice in fetched.notices:
        if notice.key not in RESOLUTION_MESSAGE_KEYS:
            click.echo(notice.translate("en"), err=True)
    return set(session_ids)


def _export_combined_report(
    output_path: Path,
    ledger_directory: Path,
    ledgers: list[ArchivedLedger],
    output_format: str,
    language: str,
) -> ExportResult:
    """Write one report of all `ledgers` to `output_path`."""
    from spadille_host.reports import export

    result = export.ExportResult()
    sheets = export.sort_by_date(export.read_score_sheets(ledgers, language, result))
    data = export.render_valid_sheets(sheets, output_format, result)
    if data is None:
        if not result.errors:
            raise UserError("Those ledgers are empty, so there is nothing to report.")
        return result
    if output_path == STANDARD_OUTPUT:
        click.echo(data, nl=False)
    else:
        export.save_report_as(ledger_directory, output_path, data, result)
    return result


def _print_result(result: ExportResult, list_up_to_date: bool) -> None:
    """Print the reports' paths on standard output, and everything else on standard error."""
    report_paths = list(result.written_paths)
    if list_up_to_date:
        report_paths += result.up_to_date_paths
    for path in sorted(report_paths):
        click.echo(path)
    if result.up_to_date_paths and not list_up_to_date:
        report_count = len(result.up_to_date_paths)
        report_directory = result.up_to_date_paths[0].parent
        click.echo(f"Reports already up to date: {report_count}, in {report_directory}", err=True)
    for note in result.notes:
        click.echo(note, err=True)
    for error_message in result.errors:
        click.echo(f"Error: {error_message}", err=True)
