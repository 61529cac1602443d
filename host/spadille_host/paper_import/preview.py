"""The changes that importing a file would make, warnings about its content, and saving it."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.input_matching import normalize_name
from spadille_host.paper_import.ambiguities import Answers
from spadille_host.paper_import.duplicate_detection import (
    describe_results,
    describe_table,
    find_changes,
)
from spadille_host.paper_import.import_history import add_import, list_stored_results
from spadille_host.paper_import.row_parser import parse_spreadsheet
from spadille_host.season.annotations import (
    ImportedResult,
    ImportRecord,
    SeasonAnnotations,
    edit_annotations,
)
from spadille_host.season.imported_results import (
    TableChange,
    get_session_id,
    group_by_table,
    list_active_results,
    sum_totals,
)
from spadille_host.season.measure import Measure
from spadille_host.season.player_names import find_closest_name, get_name_key
from spadille_host.season.repository import SeasonRepository
from spadille_host.season.session_summary import UNSPECIFIED_GAME

_MAX_SUGGESTION_COUNT = 200  # Each suggestion compares a name with all known names.
_NAME_ANSWER_PREFIX = "name."


def create_name_answers(people_by_name: Mapping[str, str]) -> dict[str, str]:
    """Return the answers that count each name in `people_by_name` as its person."""
    return {
        _NAME_ANSWER_PREFIX + get_name_key(name): person
        for name, person in people_by_name.items()
        if person
    }


class ImportPreview:
    """The spreadsheet file `content`, parsed and compared with `repository`, but not yet saved.

    The constructor raises AmbiguityError until `answers` answers every question. `answers` can also
    give the "measure" of the totals, the "game" of rows that name none, and `create_name_answers`.
    """

    def __init__(
        self, repository: SeasonRepository, file_name: str, content: bytes, answers: Answers
    ) -> None:
        self.repository = repository
        self._file_name = file_name.encode(errors="replace").decode()  # JSON has no surrogates.
        self._answers = answers
        self._people_by_key = {
            key.removeprefix(_NAME_ANSWER_PREFIX): person
            for key, person in answers.items()
            if key.startswith(_NAME_ANSWER_PREFIX)
        }
        self._round_digest = ""
        if answers.get("same-day") == "add":
            self._round_digest = hashlib.sha256(self._file_name.encode() + content).hexdigest()

        parsed_file = parse_spreadsheet(content, answers, repository.find_game_name)
        self._parser_warnings = parsed_file.warnings
        default_game_name, default_measure = _get_defaults(repository, parsed_file.results)
        self.game_name = answers.get("game", default_game_name)
        measure_name = answers.get("measure") or default_measure
        valid_game_names = [UNSPECIFIED_GAME, *repository.get_known_game_names()]
        if measure_name not in Measure or self.game_name not in valid_game_names:
            raise UserError(Message("bad.form"))
        self.measure = Measure(measure_name)
        self.results = parsed_file.results
        if (self.game_name, self.measure) != (UNSPECIFIED_GAME, Measure.COUNTERS):
            for index, result in enumerate(self.results):
                game_name = result.game_name or self.game_name
                self.results[index] = result._replace(game_name=game_name, measure=self.measure)

        self._stored_session_ids = set(
            map(get_session_id, list_stored_results(repository.annotations))
        )
        self.changes = self._find_changes(repository.annotations)
        self.new_tables = [change.results for change in self.changes]
        self.new_result_count = sum(map(len, self.new_tables))

    def _find_changes(self, annotations: SeasonAnnotations) -> list[TableChange]:
        tables = group_by_table(self.results)
        changes = find_changes(tables, annotations, self._answers, self._resolve_person)
        if not changes and self._is_equal_round(annotations):
            return [TableChange(table) for table in tables]
        return changes

    def _is_equal_round(self, annotations: SeasonAnnotations) -> bool:
        """Return whether the file, whose results are all stored, is another round of its date.

        The user must say so. Repeating the command that added the round changes nothing.
        """
        if not self._round_digest or any(key.startswith("same-day.") for key in self._answers):
            return False
        stored_digests = [record.round_digest for record in annotations.imports.values()]
        has_one_date = len({result.date for result in self.results}) == 1
        return has_one_date and self._round_digest not in stored_digests

    def _resolve_person(self, result: ImportedResult) -> str:
        """Return the person that `result`, a result of the file, would count for."""
        annotations = self.repository.annotations
        if person := self._people_by_key.get(get_name_key(result.player_name)):
            return annotations.resolve_person("", person)
        session_id = get_session_id(result)
        is_stored = session_id in self._stored_session_ids
        return annotations.resolve_person(session_id if is_stored else "", result.player_name)

    @cached_property
    def unknown_names(self) -> dict[str, str | None]:
        """Map each new name that is not a member's to the closest member's name, or to None.

        A club without a member list is compared with everyone who has played. A name that the user
        has identified is omitted.
        """
        known_names = self.repository.config.get_members() or self.repository.people
        if not known_names:
            return {}
        known_keys = set(map(get_name_key, known_names))
        unknown_names_by_key = {}
        for table in self.new_tables:
            for result, person_key in zip(table, self._get_person_keys(table), strict=True):
                name_key = get_name_key(result.player_name)
                if person_key not in known_keys and name_key not in self._people_by_key:
                    unknown_names_by_key[name_key] = result.player_name

        unknown_names = list(unknown_names_by_key.values())
        normalized_names = {normalize_name(name): name for name in known_names}
        suggestions: dict[str, str | None] = dict.fromkeys(unknown_names)
        for name in unknown_names[:_MAX_SUGGESTION_COUNT]:
            suggestions[name] = find_closest_name(name, normalized_names)
        return suggestions

    def describe_overlap(self) -> list[Message]:
        """Return messages that count the file's stored results, and list the tables it replaces."""
        messages = []
        if (duplicate_count := len(self.results) - self.new_result_count) > 0:
            messages.append(Message("remark.known", duplicate_count))
        for change in self.changes:
            for table in group_by_table(change.replaced_results):
                messages.append(Message("remark.replaced", describe_results(table)))
        return messages

    @cached_property
    def warnings(self) -> list[Message]:
        """Return all warnings except `unknown_names`, which the page shows as form fields."""
        return [*self._check_sums(), *self._check_players(), *self._parser_warnings]

    def _check_sums(self) -> Iterator[Message]:
        """Warn of each table whose counters, as they would be stored, do not sum to zero."""
        if self.measure != Measure.COUNTERS:
            return
        for table in self.new_tables:
            if table_sum := sum_totals(table):
                yield Message("remark.unbalanced", describe_table(table), table_sum)

    def _check_players(self) -> Iterator[Message]:
        """Warn of each new table that a device also recorded, or that lists a person twice."""
        ledger_attendances = {
            (session.date, get_name_key(person))
            for session in self.repository.sessions
            if session.summary.games and not session.summary.is_imported and not session.is_excluded
            for person in session.people
        }
        for table in self.new_tables:
            person_keys = self._get_person_keys(table)
            if all((table[0].date, key) in ledger_attendances for key in person_keys):
                yield Message("remark.on-device", describe_table(table))
            if len(set(person_keys)) < len(person_keys):
                yield Message("remark.twice", describe_table(table))

    def _get_person_keys(self, table: list[ImportedResult]) -> list[str]:
        return [get_name_key(self._resolve_person(result)) for result in table]

    def save_import(self, ledger_directory: Path) -> int | None:
        """Store the changes and return the import's number, or None if there are none."""
        with edit_annotations(ledger_directory) as annotations:
            changes = self.changes
            if annotations != self.repository.annotations:  # Another process has saved meanwhile.
                changes = self._find_changes(annotations)
            if not changes:
                return None
            record = ImportRecord(
                file_name=self._file_name,
                import_date=datetime.date.today(),
                results=[],
                round_digest=self._round_digest,
            )
            return add_import(annotations, record, changes, self._people_by_key)


def _get_defaults(
    repository: SeasonRepository, results: list[ImportedResult]
) -> tuple[str, Measure]:
    """Return the game and the measure under which `results` were imported before, if they were."""
    game_name = _get_default_game_name(repository)
    stored_results = list_active_results(repository.annotations)
    if not stored_results:
        return game_name, Measure.COUNTERS
    result_keys = {
        (result.date, get_name_key(result.player_name), result.total) for result in results
    }
    counts = Counter(
        (result.game_name, result.measure)
        for result in stored_results
        if (result.date, get_name_key(result.player_name), result.total) in result_keys
    )
    # One equal result may be a coincidence. Among several games, the user must choose.
    matches = [match for match, count in counts.items() if count > 1]
    if len(matches) == 1:
        return matches[0][0] or game_name, matches[0][1]
    measures = {measure for _, measure in matches}
    return game_name, measures.pop() if len(measures) == 1 else Measure.COUNTERS


def _get_default_game_name(repository: SeasonRepository) -> str:
    """Return the club's only game, if it has played or offers exactly one."""
    game_names = repository.get_played_game_names() or repository.config.get_offered_games()
    return game_names[0] if len(game_names) == 1 else UNSPECIFIED_GAME
