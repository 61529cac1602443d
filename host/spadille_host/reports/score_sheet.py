"""A session's score sheet, which every report is made from. No payment is recalculated."""

import datetime
from collections.abc import Mapping
from functools import cached_property

from spadille.ledger.entry import CLUB_BOX
from spadille.session.session_state import SessionState
from spadille_host import evening
from spadille_host.errors import UserError
from spadille_host.evening import SessionData
from spadille_host.i18n.message import Message
from spadille_host.i18n.translator import REPORT_CATALOGS, get_translator
from spadille_host.record_validation import INVALID_CONTENT_ERRORS
from spadille_host.reports.score_sheet_row import EntryVersion, ScoreSheetRow
from spadille_host.reports.settlement import SessionSettlement
from spadille_host.reports.setup_formatter import SetupFormatter, create_placeholder_setup


def read_score_sheet(
    path: evening.LedgerSource,
    language: str,
    player_names: Mapping[int, str] | None = None,
    date: datetime.date | None = None,
) -> ScoreSheet | None:
    """Read the ledger at `path`, or return None if the file is empty.

    `player_names`, by player id, and `date` override the values in the ledger.
    """
    try:
        session = evening.read(path)
        if session is None:
            return None
        return ScoreSheet(path, session, language, player_names or {}, date)
    except INVALID_CONTENT_ERRORS as error:
        raise UserError(Message("report.unknown-record", str(path))) from error


class ScoreSheet:
    """The rows, totals and settlement of one session, in one language."""

    def __init__(
        self,
        ledger_path: evening.LedgerSource,
        session: SessionData,
        language: str,
        name_overrides: Mapping[int, str],
        date_override: datetime.date | None,
    ) -> None:
        self.ledger_path = ledger_path
        self.session = session
        self.session_id = session.session_id
        self.language = language
        self.translator = get_translator(language, REPORT_CATALOGS)
        self.table = session.state.table
        self.date = date_override
        if self.date is None and self.table.date:
            self.date = datetime.date.fromisoformat(self.table.date)
        self.names = self._assign_names(name_overrides)  # by player id, and for CLUB_BOX
        self.players = [player for player in self.names if player != CLUB_BOX]
        self._formatters_by_setup: dict[int, SetupFormatter] = {}

        entry_line_numbers = [entry.line_number for entry in session.get_entries()]
        line_count = max([self.table.line_count, *entry_line_numbers])
        line_numbers = sorted({*range(1, line_count + 1), *session.entry_versions})
        all_rows = [self._build_row(line_number) for line_number in line_numbers]
        self.rows = all_rows[:line_count]
        self.undone_rows = all_rows[line_count:]
        self.corrected_rows = [row for row in all_rows if row.correction_history]
        self.counted_entries = [row.counted for row in self.rows if row.counted]
        self.totals = self._accumulate_totals()

    def _assign_names(self, name_overrides: Mapping[int, str]) -> dict[int, str]:
        """Give each player a unique name, even if the stored one is lost or is a duplicate."""
        known_names = dict(enumerate(self.table.player_names)) | dict(name_overrides)
        recorded_players = {
            player
            for versions in self.session.entry_versions.values()
            for entry in versions
            for player in entry.players
        }
        player_count = max(len(self.table.player_names), max(recorded_players, default=0) + 1)
        names: dict[int, str] = {}
        for player in range(player_count):
            name = known_names.get(player) or self.translator.translate("player", player + 1)
            if name in names.values():
                name = f"{name} ({player + 1})"
            names[player] = name
        names[CLUB_BOX] = self.translator.translate("box")
        return names

    def get_formatter(self, setup_id: int) -> SetupFormatter:
        if setup_id not in self._formatters_by_setup:
            setup = self.session.setups.get(setup_id) or create_placeholder_setup(setup_id)
            self._formatters_by_setup[setup_id] = SetupFormatter(setup, self.language)
        return self._formatters_by_setup[setup_id]

    def _build_row(self, line_number: int) -> ScoreSheetRow:
        versions = [
            EntryVersion(entry, self.get_formatter(entry.setup_id), self.names)
            for entry in self.session.entry_versions.get(line_number, [])
        ]
        return ScoreSheetRow(line_number, versions)

    def _accumulate_totals(self) -> dict[int, int]:
        """Set the running totals of each row, and return the final totals by player id."""
        running_state = SessionState(self.table, self.session.state.start_record)
        for row in self.rows:
            if row.current:
                game_name = row.current.formatter.setup.game_name
                running_state.add_entry(row.current.entry, game_name)
                row.running_list_totals = running_state.list_totals_by_game.get(game_name, {})
            row.running_totals = running_state.totals.copy()
        return running_state.totals

    @cached_property
    def formatters(self) -> list[SetupFormatter]:
        """The formatter of each setup in order of play, or the current one if no row has one."""
        used_formatters = dict.fromkeys([row.current.formatter for row in self.rows if row.current])
        return list(used_formatters) or [self.get_formatter(self.table.setup_id)]

    @cached_property
    def title(self) -> str:
        """The titles of the games that were played."""
        return ", ".join(dict.fromkeys([formatter.title for formatter in self.formatters]))

    @cached_property
    def counted_hand_count(self) -> int:
        return sum(version.entry.is_hand() for version in self.counted_entries)

    @cached_property
    def accounts(self) -> list[int]:
        """The player ids, and CLUB_BOX if any row involves the club box."""
        if any(row.current and CLUB_BOX in row.current.payments for row in self.rows):
            return [*self.players, CLUB_BOX]
        return self.players

    @cached_property
    def has_pool(self) -> bool:
        return any(version.pool_payment for version in self.counted_entries)

    @cached_property
    def settlement(self) -> SessionSettlement:
        # Corruption may have removed players or seats from the stored table state.
        table = self.table.with_changes(
            {
                "names": [self.names[player] for player in self.players],
                "seats": self.table.seats or self.players,
            }
        )
        return SessionSettlement(self.session.state, table)

    @cached_property
    def lost_line_numbers(self) -> list[int]:
        return [row.line_number for row in self.rows if row.current is None]

    @cached_property
    def corruption_warning(self) -> str:
        """One or two sentences about corrupt records. Empty if the ledger is intact."""
        sentences = []
        if corrupt_record_count := self.session.state.corrupt_record_count:
            sentences.append(self.translator.translate("damage.records", corrupt_record_count))
        if lost_line_count := len(self.lost_line_numbers):
            sentences.append(self.translator.translate("damage.lines", lost_line_count))
        return " ".join(sentences)

    @cached_property
    def warnings(self) -> list[str]:
        """The warnings about corruption and about games that this release does not know."""
        warnings = [self.corruption_warning] if self.corruption_warning else []
        unknown_titles = [formatter.title for formatter in self.formatters if not formatter.game]
        for title in dict.fromkeys(unknown_titles):
            warnings.append(self.translator.translate("unknown-game", title))
        return warnings
