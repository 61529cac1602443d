"""The totals of one session, game by game.

Only the payments and points stored in the ledger are added up. No hand is scored again, so a later
change of tariff does not affect a past session.
"""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from spadille.ledger.entry import CLUB_BOX, Entry
from spadille.scoring.game import Game
from spadille.session.game_setup import GameSetup
from spadille.session.money import CURRENCY_UNIT
from spadille.session.settlement import calculate_results
from spadille.session.table_state import TableState
from spadille_host import evening
from spadille_host.archive.archived_ledger import ArchivedLedger
from spadille_host.archive.ledger_index import MAX_CACHED_FILES
from spadille_host.i18n.translator import get_translator
from spadille_host.reports.setup_formatter import create_placeholder_setup, load_known_game
from spadille_host.season.measure import Measure, Score

UNSPECIFIED_GAME = ""  # The game name of imported results that name no game.


class ContractOutcome(NamedTuple):
    declarer_id: int
    contract_id: str
    is_won: bool


class PartnershipOutcome(NamedTuple):
    declarer_id: int
    partner_id: int
    is_won: bool


@dataclass
class GameSummary:
    """The totals of one game in a session. A player id indexes `SessionSummary.player_names`."""

    setup: GameSetup | None = None  # None for imported results.
    hand_count: int = 0
    scores: dict[Measure, dict[int, Score]] = field(default_factory=dict)  # Then by player id.
    contract_counts: Counter[ContractOutcome] = field(default_factory=Counter)
    partnership_counts: Counter[PartnershipOutcome] = field(default_factory=Counter)


@dataclass
class SessionSummary:
    """One table's session as it was recorded, either in a ledger or on paper."""

    session_id: str
    date: datetime.date | None
    player_names: list[str]
    games: dict[str, GameSummary]  # By game name.
    ledger_path: ArchivedLedger | None = None  # None for imported results.
    parent_id: str = ""  # The session that this one branched from, if any.
    table_name: str = ""  # Only imported results have one.
    is_corrupt: bool = False

    @property
    def hand_count(self) -> int:
        return sum(game.hand_count for game in self.games.values())

    @property
    def is_imported(self) -> bool:
        return self.ledger_path is None


@lru_cache(maxsize=MAX_CACHED_FILES)
def read_session_summary(ledger: ArchivedLedger) -> SessionSummary | None:
    """Summarize `ledger`, or return None if it is empty.

    The result is cached until a file changes, because the club's page loads the whole directory
    for every request.
    """
    session_data = evening.read(ledger)
    if session_data is None:
        return None
    state = session_data.state
    table = state.table
    games = _summarize_games(session_data)
    has_lost_lines = bool(session_data.get_lost_line_numbers())
    return SessionSummary(
        session_id=session_data.session_id,
        date=datetime.date.fromisoformat(table.date) if table.date else None,
        player_names=_add_missing_names(table.player_names, games),
        games={name: game for name, game in games.items() if game.scores[Measure.COUNTERS]},
        ledger_path=ledger,
        parent_id=state.start_record.parent_id,
        is_corrupt=state.corrupt_record_count > 0 or has_lost_lines,
    )


def _add_missing_names(stored_names: list[str], games: dict[str, GameSummary]) -> list[str]:
    """Append placeholder names for players whose joining record was lost to corruption."""
    player_ids = [
        player_id for game in games.values() for player_id in game.scores[Measure.COUNTERS]
    ]
    unnamed_ids = range(len(stored_names), max(player_ids, default=0) + 1)
    translate = get_translator("en").translate
    return stored_names + [translate("player", player_id + 1) for player_id in unnamed_ids]


def _summarize_games(session_data: evening.SessionData) -> dict[str, GameSummary]:
    setups = defaultdict(lambda: create_placeholder_setup(0), session_data.setups)
    entries_by_game: dict[str, list[Entry]] = defaultdict(list)
    for entry in session_data.get_entries():
        if entry.is_counted():
            entries_by_game[setups[entry.setup_id].game_name].append(entry)
    return {
        game_name: _summarize_game(entries, setups, session_data.state.table)
        for game_name, entries in entries_by_game.items()
    }


def _summarize_game(
    entries: list[Entry], setups: dict[int, GameSetup], table: TableState
) -> GameSummary:
    summary = GameSummary(setups[entries[0].setup_id])
    totals: dict[int, int] = defaultdict(int)
    seated_player_ids: set[int] = set()
    for entry in entries:
        for player_id, payment in zip(entry.players, entry.payments, strict=False):
            totals[player_id] += payment
        if entry.is_hand():
            seated_player_ids.update(entry.players)
            summary.hand_count += 1
            _add_contract(summary, entry, setups[entry.setup_id])
            if entry.points:
                _add_scores(summary, Measure.POINTS, entry.players, entry.points)
                _add_scores(summary, Measure.LIST, entry.players, entry.list_points)
    summary.scores[Measure.COUNTERS] = {
        player_id: total
        for player_id, total in _distribute_pool(totals, table).items()
        if player_id != CLUB_BOX and (total != 0 or player_id in seated_player_ids)
    }
    return summary


def _add_scores(
    summary: GameSummary, measure: Measure, player_ids: list[int], amounts: list[int]
) -> None:
    scores = summary.scores.setdefault(measure, {})
    for player_id, amount in zip(player_ids, amounts, strict=False):
        scores[player_id] = scores.get(player_id, 0) + amount


def _add_contract(summary: GameSummary, entry: Entry, setup: GameSetup) -> None:
    """Count the contract and the partnership of the hand `entry`, if it has a declarer."""
    facts: dict[str, Any] = dict(zip(setup.fact_names, entry.fact_values, strict=False))
    declarer_seat = facts.get("declarer")
    if declarer_seat is None:
        return
    declarer_id = entry.players[declarer_seat]
    contract_id = facts.get("contract") or ""
    is_won = Game.is_hand_won(facts, entry.reasons, entry.payments[declarer_seat])
    summary.contract_counts[ContractOutcome(declarer_id, contract_id, is_won)] += 1

    partner_seat = facts.get("partner")
    if partner_seat is not None:
        partner_id = entry.players[partner_seat]
        summary.partnership_counts[PartnershipOutcome(declarer_id, partner_id, is_won)] += 1
    elif game := load_known_game(setup):
        # Players who join a contract, such as a shared nolo, each win or lose it separately.
        for seat in game.get_declaring_side(facts)[1:]:
            outcome = ContractOutcome(entry.players[seat], contract_id, entry.payments[seat] > 0)
            summary.contract_counts[outcome] += 1


def _distribute_pool(totals: dict[int, int], table: TableState) -> dict[int, int]:
    """Return `totals` with any counters left in the pool paid out, as `table`'s settlement does."""
    if sum(totals.values()) == 0:
        return totals
    player_count = max(len(table.player_names), max(totals) + 1)
    # Settle in counters: of the money settings, only the pool's recipient applies to a season.
    counters_only_table = table.with_changes(
        {
            "names": [""] * player_count,
            "seats": table.seats or list(range(player_count)),
            "money": {"worth": 0, "cap": 0, "box": "none", "pool": table.money.pool_recipient},
        }
    )
    results = calculate_results(totals, counters_only_table)
    return {player_id: amount // CURRENCY_UNIT for player_id, amount in results.items()}
