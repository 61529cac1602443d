"""The file club-notes.json: the user's corrections to the ledgers, and the imported results.

Ledgers are never edited. Everything that the user adds is in this one file, so that each change is
atomic. The aliases of the models' fields are the file's keys.
"""

import datetime
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spadille_host.errors import UserError
from spadille_host.filesystem import write_atomically
from spadille_host.i18n.message import Message
from spadille_host.season.measure import Measure
from spadille_host.season.player_names import clean_name, get_name_key, validate_name

ANNOTATIONS_FILE_NAME = "club-notes.json"

_LOCK_FILE_NAME = ".club.lock"
_LOCK_TIMEOUT_SECONDS = 30
_MODEL_CONFIG = ConfigDict(extra="forbid", validate_by_name=True, serialize_by_alias=True)


class ImportedResult(NamedTuple):
    """One player's total at a table that was scored on paper. It is stored as a JSON array."""

    date: datetime.date
    player_name: str
    total: Decimal
    table_name: str = ""
    game_name: str = ""
    measure: Measure = Measure.COUNTERS
    round_number: int = 0  # Distinguishes tables that are equal in date, name, game and measure.
    session_index: int = 0  # Distinguishes sessions that are equal in date and table name.


class SpellingMerge(NamedTuple):
    """A rule that counts `spelling` as `person` in every session. It is stored as a JSON array."""

    spelling: str
    person: str


class ImportRecord(BaseModel):
    """The results that one import added, and the earlier ones that it replaced."""

    model_config = _MODEL_CONFIG

    file_name: Annotated[str, Field(alias="file")]
    import_date: Annotated[datetime.date, Field(alias="made")]
    results: Annotated[list[ImportedResult], Field(alias="rows")]
    replaced_results: Annotated[list[ImportedResult], Field(alias="replaces")] = []
    # For each of `replaced_results`, the index in `results` of its successor. Absent in 0.1.0.
    successor_indexes: Annotated[
        list[int], Field(alias="successors", exclude_if=operator.not_)
    ] = []
    # The name overrides before the import changed them, by session id and name key. "" is none.
    previous_people: Annotated[
        dict[str, dict[str, str]], Field(alias="previous_players", exclude_if=operator.not_)
    ] = {}
    # The digest of the file, if the user declared it to be another round.
    round_digest: Annotated[str, Field(alias="round", exclude_if=operator.not_)] = ""


class SeasonAnnotations(BaseModel):
    """The content of club-notes.json.

    Dates and names are keyed by a session's root id, so that they apply to all of its branches
    (see `SeasonSession`).
    """

    model_config = _MODEL_CONFIG

    format_version: Annotated[Literal[1], Field(alias="format")] = 1
    date_overrides: Annotated[dict[str, datetime.date], Field(alias="dates")] = {}
    excluded_session_ids: Annotated[list[str], Field(alias="left_out")] = []
    # Maps a root id, and then the name key of a recorded name, to the person.
    name_overrides: Annotated[dict[str, dict[str, str]], Field(alias="players")] = {}
    # Keyed by the name key of the spelling.
    spelling_merges: Annotated[dict[str, SpellingMerge], Field(alias="spellings")] = {}
    imports: dict[int, ImportRecord] = {}
    last_import_number: Annotated[int, Field(alias="last_import")] = 0
    # The fields of the club page's season form, as last submitted.
    season_form: Annotated[dict[str, str], Field(alias="season")] = {}
    # A device whose configuration has none of these digests was configured from elsewhere.
    sent_config_digests: Annotated[list[str], Field(alias="sent")] = []

    def resolve_person(self, root_id: str, recorded_name: str) -> str:
        """Return the person that `recorded_name` stands for in the session `root_id`."""
        name = recorded_name
        if overrides := self.name_overrides.get(root_id):
            name = overrides.get(get_name_key(recorded_name), recorded_name)
        if self.spelling_merges:
            name = self._follow_merges(name)[-1]
        return name

    def _follow_merges(self, name: str) -> list[str]:
        """Return `name`, then the name it is merged into, and so on, stopping before a cycle."""
        chain = [name]
        while merge := self.spelling_merges.get(get_name_key(chain[-1])):
            if merge.person in chain:
                break
            chain.append(merge.person)
        return chain

    def set_date(self, root_id: str, date: datetime.date | None) -> None:
        """Override the date of the session `root_id`. A `date` of None removes the override."""
        self.date_overrides.pop(root_id, None)
        if date:
            self.date_overrides[root_id] = date

    def set_excluded(self, session_id: str, is_excluded: bool) -> None:
        """Exclude the session `session_id` from the season, or include it again."""
        self.excluded_session_ids = [
            other_id for other_id in self.excluded_session_ids if other_id != session_id
        ]
        if is_excluded:
            self.excluded_session_ids.append(session_id)

    def set_person(self, root_id: str, recorded_name: str, person: str) -> None:
        """Count `recorded_name` as `person` in the session `root_id` only.

        If `person` is empty or equals `recorded_name`, remove the override.
        """
        name_key = get_name_key(recorded_name)
        overrides = self.name_overrides.pop(root_id, {})
        overrides.pop(name_key, None)
        if clean_name(person) not in ("", recorded_name):
            overrides[name_key] = validate_name(person)
        if overrides:
            self.name_overrides[root_id] = overrides

    def merge_spelling(self, spelling: str, person: str) -> None:
        """Count `spelling` as `person` in all past and future sessions."""
        spelling = validate_name(spelling)
        person = validate_name(person)
        if spelling == person:
            raise UserError(Message("bad.merge"))
        spelling_key = get_name_key(spelling)
        would_form_cycle = spelling_key in map(get_name_key, self._follow_merges(person)[1:])
        if would_form_cycle:
            self.unmerge_spelling(person)
        self.spelling_merges[spelling_key] = SpellingMerge(spelling, person)

    def unmerge_spelling(self, spelling: str) -> None:
        self.spelling_merges.pop(get_name_key(spelling), None)

    def add_import(self, record: ImportRecord) -> int:
        """Store `record` and return its import number. Numbers are never reused."""
        self.last_import_number += 1
        self.imports[self.last_import_number] = record
        return self.last_import_number

    def get_import(self, import_number: int) -> ImportRecord:
        """Return the import `import_number`, or raise UserError if there is none."""
        if import_number not in self.imports:
            raise UserError(Message("bad.import", import_number))
        return self.imports[import_number]

    def clear_session(self, session_id: str) -> None:
        """Remove the date, the exclusion and the name overrides of the session `session_id`."""
        self.date_overrides.pop(session_id, None)
        self.name_overrides.pop(session_id, None)
        if session_id in self.excluded_session_ids:
            self.set_excluded(session_id, False)


def load_annotations(ledger_directory: Path) -> SeasonAnnotations:
    """Read the annotations in `ledger_directory`. They are empty if the file does not exist."""
    path = ledger_directory / ANNOTATIONS_FILE_NAME
    try:
        json_text = path.read_text(encoding="utf-8-sig")
        return SeasonAnnotations.model_validate_json(json_text, by_name=False)
    except FileNotFoundError:
        return SeasonAnnotations()
    except ValidationError, UnicodeDecodeError:
        raise UserError(Message("bad.notes", str(path))) from None


@contextmanager
def edit_annotations(ledger_directory: Path) -> Iterator[SeasonAnnotations]:
    """Lock `ledger_directory` and yield its annotations. Save changes unless the block raises."""
    with lock_directory(ledger_directory):
        annotations = load_annotations(ledger_directory)
        original_json = annotations.model_dump_json(indent=1)
        yield annotations
        edited_json = annotations.model_dump_json(indent=1)
        if edited_json != original_json:
            write_atomically(ledger_directory / ANNOTATIONS_FILE_NAME, edited_json.encode() + b"\n")


@contextmanager
def lock_directory(ledger_directory: Path) -> Iterator[None]:
    """Block other threads and processes that lock `ledger_directory`.

    The lock is reentrant, and the operating system releases it if the process is killed.
    """
    ledger_directory.mkdir(parents=True, exist_ok=True)
    try:
        with _get_file_lock(ledger_directory.resolve()):
            yield
    except Timeout:
        raise UserError(Message("bad.busy")) from None


@cache
def _get_file_lock(ledger_directory: Path) -> BaseFileLock:
    return FileLock(ledger_directory / _LOCK_FILE_NAME, timeout=_LOCK_TIMEOUT_SECONDS)
