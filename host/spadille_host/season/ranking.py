"""Each player's results over a season, and the order of the players."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from spadille_host.season.filter import RankingMethod, SeasonFilter, SelectedGame
from spadille_host.season.measure import Measure, Score
from spadille_host.season.player_names import get_name_key
from spadille_host.season.repository import AttendanceKey


class ContractKey(NamedTuple):
    game_name: str
    contract_id: str


@dataclass
class WinRecord:
    """How many hands of some kind were played, and how many of those were won."""

    played_count: int = 0
    won_count: int = 0

    def add_hands(self, hand_count: int, is_won: bool) -> None:
        self.played_count += hand_count
        if is_won:
            self.won_count += hand_count


@dataclass
class PlayerStanding:
    """One player's season. `partners` is keyed by the partner's name."""

    name: str = ""
    rank: int | None = None  # None if the player is below the minimum attendance.
    score: Fraction = Fraction()
    results: dict[AttendanceKey, Score] = field(default_factory=dict)
    contracts: dict[ContractKey, WinRecord] = field(default_factory=lambda: defaultdict(WinRecord))
    partners: dict[str, WinRecord] = field(default_factory=lambda: defaultdict(WinRecord))

    @property
    def total(self) -> Score:
        return sum(self.results.values())

    @property
    def attendance_count(self) -> int:
        return len(self.results)

    def list_contracts(self) -> list[tuple[ContractKey, WinRecord]]:
        """Return the contracts that the player declared, the most frequent first."""
        return _sort_by_frequency(self.contracts)

    def list_partners(self) -> list[tuple[str, WinRecord]]:
        """Return the player's partners, the most frequent first."""
        return _sort_by_frequency(self.partners)


def rank_players(
    games: Iterable[SelectedGame], season_filter: SeasonFilter
) -> list[PlayerStanding]:
    """Return the players of `games`, the highest score first.

    Equal scores share a rank. Players below `season_filter.min_attendance` come last, unranked.
    """
    players = _collect_standings(games, season_filter.measure)
    for player in players:
        player.score = calculate_score(list(player.results.values()), season_filter)
    players.sort(key=lambda player: (-player.score, get_name_key(player.name)))

    min_attendance = season_filter.min_attendance
    ranked_players = [player for player in players if player.attendance_count >= min_attendance]
    unranked_players = [player for player in players if player.attendance_count < min_attendance]
    ranks_by_score: dict[Fraction, int] = {}
    for position, player in enumerate(ranked_players, start=1):
        player.rank = ranks_by_score.setdefault(player.score, position)
    return ranked_players + unranked_players


def _collect_standings(games: Iterable[SelectedGame], measure: Measure) -> list[PlayerStanding]:
    players_by_name: dict[str, PlayerStanding] = defaultdict(PlayerStanding)
    for session, game_name, summary in games:
        people = session.people
        attendance_key = session.attendance_key
        for player_id, score in summary.scores[measure].items():
            results = players_by_name[people[player_id]].results
            results[attendance_key] = results.get(attendance_key, 0) + score
        for outcome, hand_count in summary.contract_counts.items():
            contracts = players_by_name[people[outcome.declarer_id]].contracts
            contract_key = ContractKey(game_name, outcome.contract_id)
            contracts[contract_key].add_hands(hand_count, outcome.is_won)
        for outcome, hand_count in summary.partnership_counts.items():
            declarer = people[outcome.declarer_id]
            partner = people[outcome.partner_id]
            players_by_name[declarer].partners[partner].add_hands(hand_count, outcome.is_won)
            players_by_name[partner].partners[declarer].add_hands(hand_count, outcome.is_won)
    for name, player in players_by_name.items():
        player.name = name
    return list(players_by_name.values())


def calculate_score(results: Sequence[Score], season_filter: SeasonFilter) -> Fraction:
    """Return the score of one or more `results` under the ranking method of `season_filter`."""
    match season_filter.method:
        case RankingMethod.SUM:
            return Fraction(sum(results))
        case RankingMethod.AVERAGE:
            return Fraction(sum(results)) / len(results)
        case RankingMethod.BEST:
            highest_first = sorted(results, reverse=True)
            return Fraction(sum(highest_first[: season_filter.best_count]))


def _sort_by_frequency[Key](records: Mapping[Key, WinRecord]) -> list[tuple[Key, WinRecord]]:
    def get_sort_key(key: Key) -> tuple[int, int, str]:
        return -records[key].played_count, -records[key].won_count, str(key)

    return [(key, records[key]) for key in sorted(records, key=get_sort_key)]
