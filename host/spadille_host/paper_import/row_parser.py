"""Conversion of a spreadsheet file into validated results."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import cast

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.paper_import.ambiguities import (
    DATE_QUESTION_ID,
    Answers,
    create_column_parser,
    describe_cell,
    parse_date_answer,
    resolve_date_question,
)
from spadille_host.paper_import.cell_parsers import (
    RawCell,
    parse_date_candidates,
    parse_number_candidates,
)
from spadille_host.paper_import.layout_detection import WorksheetScanner
from spadille_host.paper_import.raw_results import RawResult, Section
from spadille_host.paper_import.repeated_sections import merge_sections, sum_by_player
from spadille_host.paper_import.spreadsheet_reader import read_worksheets
from spadille_host.season.annotations import ImportedResult
from spadille_host.season.player_names import get_name_key, validate_name
from spadille_host.season.session_summary import UNSPECIFIED_GAME

# The limit for one player on one date. A file that exceeds it probably lists hands, not totals.
_MAX_ROUND_COUNT = 20
_UNKNOWN_DATE = datetime.date.min
# Characters that no name has, and that take the place of æ, ø, å, ä, ö and ü in the wrong encoding.
_INVALID_LETTER_PATTERN = re.compile(r"[\x80-\x9f\ufffd¢›™]|\w†|\w[‘‚„”][a-z]|Ã[\xa0-\xbf…†˜]")

type GameFinder = Callable[[str], str | None]


@dataclass
class ParsedFile:
    results: list[ImportedResult]  # In counters, and without a game unless the file names it.
    warnings: list[Message]  # About the numbers that are left out, and about wrong sums.


class _RoundCounter:
    """The number of results so far for each player on each date."""

    def __init__(self) -> None:
        self._counts_by_date: dict[RawCell, dict[str, int]] = defaultdict(dict)

    def add_result(self, result: RawResult | ImportedResult) -> None:
        """Count `result`. Raise UserError if its player and date exceed `_MAX_ROUND_COUNT`."""
        counts = self._counts_by_date[result.date]
        name_key = get_name_key(result.player_name)
        counts[name_key] = counts.get(name_key, 0) + 1
        if counts[name_key] > _MAX_ROUND_COUNT:
            date = (
                result.date
                if isinstance(result.date, datetime.date)
                else describe_cell(result.date or "?")
            )
            raise UserError(
                Message("bad.rounds", describe_cell(name_key.title()), date, _MAX_ROUND_COUNT)
            )


def parse_spreadsheet(content: bytes, answers: Answers, find_game_name: GameFinder) -> ParsedFile:
    """Parse the CSV or XLSX file `content`.

    `find_game_name` converts a title in the game column to a game name. Raise UserError if the file
    is invalid, or its subclass AmbiguityError if `answers` lacks a needed answer.
    """
    scanners = [
        WorksheetScanner(worksheet, sheet_number, answers)
        for sheet_number, worksheet in enumerate(read_worksheets(content), start=1)
    ]
    raw_results = _collect_raw_results(scanners)
    if not raw_results:
        raise UserError(_explain_missing_results(content, scanners))
    warnings = _list_skipped_content(scanners)
    results_by_section = _parse_results(raw_results, answers, find_game_name)
    undated_sections = {
        section: results_by_section.pop(section)
        for section, results in list(results_by_section.items())
        if all(result.date == _UNKNOWN_DATE for result in results)
    }
    results = merge_sections(results_by_section, answers, warnings)
    season_sums = sum_by_player(results) if undated_sections else {}
    for section, undated_results in undated_sections.items():
        if sum_by_player(undated_results).items() <= season_sums.items():
            warnings.append(Message("remark.standings", section.location))
        elif date := resolve_date_question(answers, section.section_id, section.location):
            results += [result._replace(date=date) for result in undated_results]
        else:
            warnings.append(Message("remark.omitted", Message("rows-from", section.location)))
    if not results:
        raise UserError(Message("bad.empty"))
    _validate_round_counts(results)
    return ParsedFile(results, warnings)


def _parse_results(
    raw_results: list[RawResult], answers: Answers, find_game_name: GameFinder
) -> dict[Section, list[ImportedResult]]:
    """Parse `raw_results` and add up hands. A section without dates gets `_UNKNOWN_DATE`."""
    dated_sections = {raw.section for raw in raw_results if raw.section.has_dates or raw.date != ""}
    for raw in raw_results:
        if raw.date == "" and raw.section in dated_sections:
            if DATE_QUESTION_ID not in answers:
                raise UserError(Message("bad.dateless", raw.location))
            raw.date = parse_date_answer(answers[DATE_QUESTION_ID])

    date_cells = ((raw.date, raw.location) for raw in raw_results if raw.date != "")
    parse_date = create_column_parser("dates", date_cells, parse_date_candidates, answers)
    total_cells = ((raw.total, raw.location) for raw in raw_results)
    parse_total = create_column_parser("decimals", total_cells, parse_number_candidates, answers)
    parse_name = cache(_parse_name)
    find_game_name = cache(find_game_name)

    results_by_section: dict[Section, list[ImportedResult]] = defaultdict(list)
    round_numbers: dict[tuple[Section, str], int] = {}
    hand_sum_indexes: dict[tuple[int, str], int] = {}  # By round number and name.
    for raw in raw_results:
        game_name = _parse_game_name(raw, find_game_name) or UNSPECIFIED_GAME
        try:
            player_name = parse_name(raw.player_name)
            table_name = parse_name(raw.table_name) if raw.table_name else ""
        except UserError as error:
            reason = cast(Message, error.translatable)
            raise UserError(Message("at", raw.location, reason)) from None
        date = _UNKNOWN_DATE if raw.date == "" else parse_date(raw.date)
        total = parse_total(raw.total)
        round_number = round_numbers.setdefault((raw.section, raw.round_name), len(round_numbers))
        results = results_by_section[raw.section]
        if raw.is_hand:
            index = hand_sum_indexes.setdefault((round_number, player_name), len(results))
            if index < len(results):
                results[index] = results[index]._replace(total=results[index].total + total)
                continue
        results.append(
            ImportedResult(
                date, player_name, total, table_name, game_name, round_number=round_number
            )
        )
    return results_by_section


def _parse_name(raw_name: str) -> str:
    if _INVALID_LETTER_PATTERN.search(raw_name):
        raise UserError(Message("bad.encoding", describe_cell(raw_name)))
    return validate_name(raw_name)


def _collect_raw_results(scanners: list[WorksheetScanner]) -> list[RawResult]:
    """Return the results of all `scanners`. Raise UserError once `_MAX_ROUND_COUNT` is exceeded.

    This only saves time: `_validate_round_counts` checks the limit again after parsing.
    """
    raw_results = []
    for scanner in scanners:
        round_counter = _RoundCounter()
        for raw_result in scanner.iter_results():
            raw_results.append(raw_result)
            if not raw_result.is_hand:
                round_counter.add_result(raw_result)
    return raw_results


def _explain_missing_results(content: bytes, scanners: list[WorksheetScanner]) -> Message:
    if not content.strip() or any(scanner.has_layout for scanner in scanners):
        return Message("bad.empty")
    missing_columns = min((scanner.missing_columns for scanner in scanners), key=len, default=[])
    if len(missing_columns) == 1:
        return Message(f"bad.no-{missing_columns[0]}")
    return Message("bad.no-header")


def _parse_game_name(raw_result: RawResult, find_game_name: GameFinder) -> str | None:
    game_title = raw_result.game_title
    if not game_title:
        return None
    game_name = find_game_name(game_title)
    # A number is ignored, because a column headed "Spiel" may count the games played.
    if not game_name and not parse_number_candidates(game_title):
        raise UserError(Message("bad.game", raw_result.location, describe_cell(game_title)))
    return game_name


def _validate_round_counts(results: list[ImportedResult]) -> None:
    round_counter = _RoundCounter()
    for result in results:
        round_counter.add_result(result)


def _list_skipped_content(scanners: list[WorksheetScanner]) -> list[Message]:
    warnings = []
    for scanner in scanners:
        sheet_name = describe_cell(scanner.worksheet.name)
        if scanner.has_layout:
            warnings += scanner.warnings
        elif scanner.worksheet.is_hidden:
            warnings.append(Message("remark.hidden", sheet_name))
        elif scanner.worksheet.rows:
            warnings.append(Message("remark.sheet", sheet_name))
    return warnings
