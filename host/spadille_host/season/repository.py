"""All sessions in a ledger directory, recorded or imported, with the annotations applied."""

import datetime
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spadille.session.game_setup import GameSetup
from spadille_host.archive.ledger_directory import list_ledgers
from spadille_host.errors import UserError
from spadille_host.i18n.catalogs import load_messages
from spadille_host.i18n.game_index import is_built_in_game
from spadille_host.i18n.message import Message
from spadille_host.input_matching import normalize_name
from spadille_host.record_validation import INVALID_CONTENT_ERRORS
from spadille_host.reports.setup_formatter import SetupFormatter
from spadille_host.season.annotations import load_annotations
from spadille_host.season.club_config import load_club_config
from spadille_host.season.imported_results import summarize_imported_sessions
from spadille_host.season.player_names import get_name_key, is_placeholder_name
from spadille_host.season.session_summary import (
    UNSPECIFIED_GAME,
    SessionSummary,
    read_session_summary,
)

SHORT_ID_LENGTH = 6

type AttendanceKey = datetime.date | str


@dataclass
class SeasonSession:
    """A session with the annotations applied.

    A session that was continued on two devices is stored as several branches. They share a
    `root_id`, the id of the original session.
    """

    summary: SessionSummary
    root_id: str
    date: datetime.date | None
    people: list[str]  # The person behind each of `summary.player_names`.
    placeholder_names: list[str]  # Names such as "Player 3" that the user has yet to identify.
    is_excluded: bool

    @property
    def session_id(self) -> str:
        return self.summary.session_id

    @property
    def attendance_key(self) -> AttendanceKey:
        """Return the date, or `root_id` if undated. Sessions with one key are one attendance."""
        return self.date or self.root_id

    @property
    def label(self) -> Message:
        return Message("evening-of", self.date or Message("undated"), ", ".join(self.people[:2]))

    def find_warnings(self) -> list[Message]:
        """Return what the user should check or correct in this session."""
        ledger = self.summary.ledger_path
        warnings = list(ledger.notices) if ledger else []
        if self.summary.is_corrupt:
            warnings.append(Message("notice.damaged"))
        if not self.summary.games:
            return warnings
        if self.date is None:
            warnings.append(Message("notice.undated"))
        if self.placeholder_names:
            warnings.append(Message("notice.unnamed", ", ".join(self.placeholder_names)))
        if not self.summary.is_imported and len(set(self.people)) < len(self.people):
            duplicates = [person for person, count in Counter(self.people).items() if count > 1]
            warnings.append(Message("notice.twice", ", ".join(sorted(duplicates))))
        return warnings


class SeasonRepository:
    """A snapshot of a ledger directory: its configuration, annotations and sessions by date."""

    def __init__(self, ledger_directory: Path) -> None:
        self.config = load_club_config(ledger_directory)
        self.annotations = load_annotations(ledger_directory)
        self.read_errors: list[Message] = []
        self._people_by_key = {get_name_key(name): name for name in self.config.get_members()}
        self._formatter_cache: dict[tuple[str, str], SetupFormatter] = {}
        summaries = self._read_ledgers(ledger_directory)
        summaries += summarize_imported_sessions(self.annotations)
        self.sessions = self._apply_annotations(summaries)

    def _read_ledgers(self, ledger_directory: Path) -> list[SessionSummary]:
        """Summarize each ledger. An unreadable one goes to `read_errors`, and the rest count."""
        summaries = []
        for ledger in list_ledgers(ledger_directory):
            try:
                if summary := read_session_summary(ledger):
                    summaries.append(summary)
                else:
                    self.read_errors.append(Message("notice.empty", ledger.name))
            except (UserError, OSError, *INVALID_CONTENT_ERRORS):
                self.read_errors.append(Message("notice.unreadable", ledger.name))
        return summaries

    def _apply_annotations(self, summaries: list[SessionSummary]) -> list[SeasonSession]:
        """Return a `SeasonSession` for each of `summaries`, sorted by date with undated last."""
        parent_ids = {summary.session_id: summary.parent_id for summary in summaries}
        root_ids = {session_id: _find_root_id(session_id, parent_ids) for session_id in parent_ids}

        # Later assignments win: a branch's date, then the root's date, then the user's override.
        dates_by_root_id = {}
        for summary in sorted(summaries, key=lambda summary: not summary.parent_id):
            if summary.date:
                dates_by_root_id[root_ids[summary.session_id]] = summary.date
        dates_by_root_id |= self.annotations.date_overrides

        def get_sort_key(summary: SessionSummary) -> tuple[datetime.date, str]:
            date = dates_by_root_id.get(root_ids[summary.session_id], datetime.date.max)
            return date, summary.session_id

        excluded_ids = set(self.annotations.excluded_session_ids)
        sessions = []
        for summary in sorted(summaries, key=get_sort_key):
            root_id = root_ids[summary.session_id]
            names = [
                self.annotations.resolve_person(root_id, name) for name in summary.player_names
            ]
            session = SeasonSession(
                summary=summary,
                root_id=root_id,
                date=dates_by_root_id.get(root_id),
                people=[self._register_person(name, root_id) for name in names],
                placeholder_names=[name for name in names if is_placeholder_name(name)],
                is_excluded=summary.session_id in excluded_ids,
            )
            sessions.append(session)
        return sessions

    def _register_person(self, name: str, root_id: str) -> str:
        """Return the season's spelling of `name`: the member list's, or else the first one seen.

        A placeholder gets `root_id` appended, as "Player 3" is a different person in each session.
        """
        if is_placeholder_name(name):
            return f"{name} ({root_id[:SHORT_ID_LENGTH]})"
        return self._people_by_key.setdefault(get_name_key(name), name)

    @cached_property
    def people(self) -> list[str]:
        """Return the members and all other named players, sorted."""
        return sorted(self._people_by_key.values(), key=get_name_key)

    def find_session(self, selector: str) -> SeasonSession:
        """Return the one session whose id starts with `selector`, or whose ISO date it is."""
        matches = [session for session in self.sessions if _matches_selector(session, selector)]
        if not matches:
            raise UserError(Message("bad.evening", selector))
        if len(matches) > 1:
            raise UserError(Message("bad.evenings", selector))
        return matches[0]

    @cached_property
    def _latest_setups(self) -> dict[str, GameSetup | None]:
        """Map each game that was played to its latest setup, or None if it was only imported."""
        setups: dict[str, GameSetup | None] = {}
        for session in self.sessions:
            for game_name, game in session.summary.games.items():
                setups[game_name] = game.setup or setups.get(game_name)
        return setups

    def get_played_game_names(self) -> list[str]:
        return [game_name for game_name in self._latest_setups if game_name != UNSPECIFIED_GAME]

    def get_known_game_names(self) -> list[str]:
        """Return the built-in and configured games, then any others that were played."""
        return list(dict.fromkeys(self.config.get_game_names() + self.get_played_game_names()))

    def find_game_name(self, user_input: str) -> str | None:
        """Return the game that has `user_input` as its name or as its title in any language."""
        return self._game_names_by_title.get(normalize_name(user_input))

    @cached_property
    def _game_names_by_title(self) -> dict[str, str]:
        game_names_by_title = {}
        for game_name in self.get_known_game_names():
            if is_built_in_game(game_name):
                titles = load_messages(f"games/{game_name}")["title"]
            else:
                titles = [self.get_game_title(game_name, "en")]
            for title in (game_name, *titles):
                game_names_by_title[normalize_name(title)] = game_name
        return game_names_by_title

    def get_formatter(self, game_name: str, language: str) -> SetupFormatter:
        """Return the formatter for the title and contracts of `game_name`, played or not."""
        cache_key = (game_name, language)
        if cache_key not in self._formatter_cache:
            setup = self._latest_setups.get(game_name)
            if setup is None:
                definition = self.config.get_custom_games().get(game_name)
                setup = GameSetup(0, game_name, {}, [], definition)
            self._formatter_cache[cache_key] = SetupFormatter(setup, language)
        return self._formatter_cache[cache_key]

    def get_game_title(self, game_name: str, language: str) -> str:
        if game_name == UNSPECIFIED_GAME:
            return Message("no-game").translate(language)
        return self.get_formatter(game_name, language).title

    def format_game_titles(self, session: SeasonSession, language: str) -> str:
        """Return the titles of the games in `session`, separated by commas."""
        return ", ".join(self.get_game_title(name, language) for name in session.summary.games)


def _matches_selector(session: SeasonSession, selector: str) -> bool:
    if not selector:
        return False
    return session.session_id.startswith(selector.lower()) or str(session.date or "") == selector


def _find_root_id(session_id: str, parent_ids: dict[str, str]) -> str:
    """Follow `parent_ids` from `session_id` to the session without a parent, or to a cycle."""
    visited_ids = set()
    while parent_ids.get(session_id) and session_id not in visited_ids:
        visited_ids.add(session_id)
        session_id = parent_ids[session_id]
    return session_id
