"""The export of a ledger directory: reading the ledgers, and naming and saving their reports."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from spadille import VERSION
from spadille_host.archive.archived_ledger import ArchivedLedger
from spadille_host.archive.ledger_index import SESSION_ID_LENGTH
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.record_validation import INVALID_CONTENT_ERRORS
from spadille_host.reports.formats import FILE_SUFFIXES, render_report
from spadille_host.reports.report_store import ReportStore
from spadille_host.reports.score_sheet import ScoreSheet, read_score_sheet

REPORT_DIRECTORY_NAME = "reports"
# The game and the players in a file name, in characters. Windows limits a whole path to 260.
_MAX_SUBJECT_LENGTH = 60


@dataclass
class ExportResult:
    """What an export has done, for the caller to show."""

    written_paths: list[Path] = field(default_factory=list)
    up_to_date_paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # one for each unreadable ledger

    def add_written_report(self, target_path: Path, saved_path: Path) -> None:
        self.written_paths.append(saved_path)
        if saved_path != target_path:
            self.notes.append(
                f"{target_path.name} is open, or holds something else, so it is left as it is. "
                f"The report is {saved_path.name}."
            )


def update_reports(
    ledger_directory: Path,
    ledgers: Sequence[ArchivedLedger],
    output_formats: Sequence[str],
    language: str,
) -> ExportResult:
    """Write a report of each ledger in each of `output_formats`, unless it is up to date."""
    result = ExportResult()
    with ReportStore(ledger_directory) as store:
        for ledger in ledgers:
            _update_session_reports(store, ledger, output_formats, language, result)
        _remove_obsolete_reports(store, ledgers)
    return result


def _get_key_prefix(ledger: ArchivedLedger, session_id: str) -> str:
    """Return the start of the report keys of `session_id`, which is `ledger` or a relative."""
    if session_id in ledger.stored_ids:
        return f"{session_id} "
    return f"{ledger.root_id}/{session_id} "


def _remove_obsolete_reports(store: ReportStore, ledgers: Sequence[ArchivedLedger]) -> None:
    """Remove the reports of the former branches of `ledgers`, whose hands now count elsewhere."""
    owners = {session_id: ledger for ledger in ledgers for session_id in ledger.stored_ids}
    for report_key in store.list_report_keys():
        ledger = owners.get(re.split("[/ ]", report_key)[0])
        if ledger:
            prefixes = [_get_key_prefix(ledger, session_id) for session_id in ledger.current_ids]
            if not report_key.startswith(tuple(prefixes)):
                store.remove_report(report_key)


def _update_session_reports(
    store: ReportStore,
    ledger: ArchivedLedger,
    output_formats: Sequence[str],
    language: str,
    result: ExportResult,
) -> None:
    source_version = f"{VERSION} {language} {ledger.version}"
    stale_report_keys: dict[str, str] = {}  # by output format
    stored_notes: list[str] = []
    for output_format in output_formats:
        report_key = _get_key_prefix(ledger, ledger.stem) + output_format
        if report := store.find_up_to_date(report_key, source_version):
            result.up_to_date_paths.append(report.path)
            stored_notes = report.notes
        else:
            stale_report_keys[output_format] = report_key
    if not stale_report_keys:
        result.notes += stored_notes
        return

    report_directory = store.ledger_directory / REPORT_DIRECTORY_NAME
    for sheet in read_score_sheets([ledger], language, result):
        for output_format, report_key in stale_report_keys.items():
            data = render_valid_sheets([sheet], output_format, result)
            if data is None:
                return
            target_path = report_directory / (build_file_name(sheet) + FILE_SUFFIXES[output_format])
            notes = _format_notes(ledger, sheet)
            saved_path = store.save_report(report_key, target_path, data, source_version, notes)
            result.add_written_report(target_path, saved_path)


def save_report_as(
    ledger_directory: Path, target_path: Path, data: bytes, result: ExportResult
) -> None:
    """Save `data` at a `target_path` that the user has chosen, and record it in `result`."""
    target_path = target_path.resolve()
    with ReportStore(ledger_directory) as store:
        saved_path = store.save_report(
            str(target_path), target_path, data, source_version="", notes=[]
        )
    result.add_written_report(target_path, saved_path)


def read_score_sheets(
    ledgers: Sequence[ArchivedLedger], language: str, result: ExportResult
) -> Iterator[ScoreSheet]:
    """Yield the sheet of each readable, non-empty ledger. Add errors and warnings to `result`."""
    for ledger in ledgers:
        try:
            sheet = read_score_sheet(ledger, language)
        except UserError as error:
            result.errors.append(error.message)
        except OSError as error:
            result.errors.append(f"{ledger}: {error.strerror}.")
        else:
            if sheet:
                result.notes += _format_notes(ledger, sheet)
                yield sheet
            else:
                result.notes.append(Message("notice.empty", ledger.name).translate(language))


def render_valid_sheets(
    sheets: Sequence[ScoreSheet], output_format: str, result: ExportResult
) -> bytes | None:
    """Render one report of `sheets`, or return None if none is valid. Add errors to `result`.

    A record can be invalid in a way that shows only when its game formats it.
    """
    try:
        return render_report(sheets, output_format) if sheets else None
    except INVALID_CONTENT_ERRORS:
        if len(sheets) == 1:
            error = Message("report.unknown-record", str(sheets[0].ledger_path))
            result.errors.append(error.translate("en"))
            return None
    valid_sheets = [
        sheet for sheet in sheets if render_valid_sheets([sheet], output_format, result)
    ]
    return render_report(valid_sheets, output_format) if valid_sheets else None


def sort_by_date(sheets: Iterable[ScoreSheet]) -> list[ScoreSheet]:
    """Sort `sheets` by date, with the undated ones last."""
    return sorted(sheets, key=lambda sheet: (sheet.date or date.max, sheet.session_id))


def _format_notes(ledger: ArchivedLedger, sheet: ScoreSheet) -> list[str]:
    notices = [notice.translate(sheet.language) for notice in ledger.notices]
    return [f"{ledger.name}: {text}" for text in notices + sheet.warnings]


def build_file_name(sheet: ScoreSheet) -> str:
    """Return "date_game_players_id" for `sheet`, without a suffix."""
    if sheet.date:
        date_text = sheet.date.isoformat()
    else:
        date_text = _slugify_text(sheet.translator.translate("undated"))
    game_title = _slugify_text(sheet.formatters[0].title)
    player_names = _slugify_text(" ".join([sheet.names[player] for player in sheet.players]))
    subject = f"{game_title}_{player_names}"[:_MAX_SUBJECT_LENGTH].rstrip("-_")
    session_id = _slugify_text(sheet.session_id)[:SESSION_ID_LENGTH]
    return f"{date_text}_{subject}_{session_id}"


def _slugify_text(text: str) -> str:
    """Keep only the letters and digits of `text`, with hyphens between the words."""
    return "-".join(re.findall(r"[^\W_]+", text))
