"""The end of a session, calculated as on the device: ranks, money, transfers and official lists."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from spadille.i18n.hand_text import MINUS_SIGN
from spadille.ledger.entry import CLUB_BOX
from spadille.session.money import format_amount
from spadille.session.payment_accounts import (
    add_amounts,
    calculate_paid_in_play,
    get_settled_amounts,
)
from spadille.session.session_state import SessionState
from spadille.session.settlement import calculate_results, rank_players
from spadille.session.table_state import TableState
from spadille.session.transfers import list_settling_transfers
from spadille_host.reports.score_sheet_row import EntryVersion


class PlayerResult(NamedTuple):
    rank: int | None  # None for the club box
    player: int
    counter_total: int
    amount: Decimal


class MoneyTransfer(NamedTuple):
    """A payment between two accounts. Each is a player id, CLUB_BOX or POOL_ACCOUNT."""

    payer: int
    receiver: int
    amount: Decimal


class SessionSettlement:
    """Results and transfers, in currency units, or in counters if a counter has no value."""

    def __init__(self, state: SessionState, table: TableState) -> None:
        """Settle `state`. `table` is its table, with any corrupt names and seats repaired."""
        totals = state.totals
        self.money_settings = table.money
        self.is_for_money = bool(table.money.counter_value)
        self.currency = table.money.currency if self.is_for_money else ""
        self.pool_total = -sum(totals.values())

        rounding_unit = table.money.get_effective_rounding_unit()
        amounts = calculate_results(totals, table, state.fines)
        ranked_accounts: list[tuple[int | None, int]] = []
        ranked_accounts += rank_players(totals, len(table.player_names))
        paid_in_play = calculate_paid_in_play(state)
        if amounts[CLUB_BOX] or totals.get(CLUB_BOX) or paid_in_play.get(CLUB_BOX):
            ranked_accounts.append((None, CLUB_BOX))
        self.results = [
            PlayerResult(
                rank=rank,
                player=player,
                counter_total=totals.get(player, 0),
                amount=convert_to_decimal(amounts[player], rounding_unit),
            )
            for rank, player in ranked_accounts
        ]

        def convert_amount(amount: int) -> Decimal:
            # What was paid before the smallest coin changed can need more decimals.
            return convert_to_decimal(amount, amount if amount % rounding_unit else rounding_unit)

        def list_transfers(paid: dict[int, int]) -> list[MoneyTransfer]:
            return [
                MoneyTransfer(transfer.payer, transfer.receiver, convert_amount(transfer.amount))
                for transfer in list_settling_transfers(amounts, paid)
            ]

        settled = get_settled_amounts(state)
        self.paid_in_play = {
            account: convert_amount(paid_in_play.get(account, 0)) for account in amounts
        }
        # All that settling up moves, and what remains of it if an earlier result was paid.
        self.transfers = list_transfers(paid_in_play)
        self.remaining_transfers = list_transfers(add_amounts(paid_in_play, settled))
        self.was_settled_earlier = bool(settled)

    def has_amounts_unlike_totals(self) -> bool:
        """Return whether the amounts say more than the totals, as with money, a cap or a pool."""
        return self.is_for_money or any(
            result.amount != result.counter_total for result in self.results
        )


def convert_to_decimal(amount: int, step: int | None = None) -> Decimal:
    """Convert a stored `amount` to currency units, with the decimals that `step` needs.

    `step` defaults to `amount` itself.
    """
    return Decimal(format_amount(amount, step or amount).replace(MINUS_SIGN, "-"))


@dataclass
class OfficialListRow:
    """A player's result in the points system of a game that has one, such as Skat."""

    player: int
    rank: int = 0
    points: int = 0
    won_count: int = 0
    lost_count: int = 0
    list_total: int = 0  # the points, plus the list's bonuses and deductions


def build_official_lists(counted_entries: list[EntryVersion]) -> dict[str, list[OfficialListRow]]:
    """Return the ranked list of each game that has a points system, by game name."""
    rows_by_game: dict[str, dict[int, OfficialListRow]] = {}
    for version in counted_entries:
        for player, points in version.points.items():
            rows_by_player = rows_by_game.setdefault(version.formatter.setup.game_name, {})
            row = rows_by_player.setdefault(player, OfficialListRow(player))
            row.points += points
            row.list_total += version.list_points.get(player, 0)
            if points > 0:
                row.won_count += 1
            elif points < 0:
                row.lost_count += 1
    return {name: _rank_rows(list(rows.values())) for name, rows in rows_by_game.items()}


def _rank_rows(rows: list[OfficialListRow]) -> list[OfficialListRow]:
    """Set the rank of each of `rows`, and return them with the best first."""
    totals_by_index = {index: row.list_total for index, row in enumerate(rows)}
    ranked_rows = []
    for rank, index in rank_players(totals_by_index, len(rows)):
        rows[index].rank = rank
        ranked_rows.append(rows[index])
    return ranked_rows
