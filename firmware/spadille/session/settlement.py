"""The end of a session: ranks, and the conversion of counters to money.

Money is rounded once, as the last step. Until then, amounts are exact fractions: integer numerators
over one common denominator.
"""

from spadille.ledger.entry import CLUB_BOX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.session.table_state import TableState


def calculate_results(
    totals: dict[int, int], table: TableState, fines: dict[int, int] | None = None
) -> dict[int, int]:
    """Return the money that each player and the club box won or lost, given `totals` in counters.

    The results are multiples of the rounding unit, and their sum is zero. `fines` is the part of
    `totals` that was paid to the club box. It stays whole, whatever the loss cap.
    """
    fines = fines or {}
    money = table.money
    counter_value = money.get_effective_counter_value()
    rounding_unit = money.get_effective_rounding_unit()
    pool_recipients = [CLUB_BOX] if money.pool_recipient == "box" else table.seats
    pool_total = -sum(totals.values())

    denominator = len(pool_recipients)
    numerators = {}
    for account in [CLUB_BOX] + list(range(len(table.player_names))):
        counters = (totals.get(account, 0) - fines.get(account, 0)) * denominator
        if account in pool_recipients:
            counters += pool_total
        numerators[account] = counters * counter_value

    if money.loss_cap:
        max_loss = money.loss_cap // rounding_unit * rounding_unit
        numerators, scale = _apply_loss_cap(numerators, max_loss * denominator)
        denominator *= scale
    if money.box_mode == "losses":
        # The losers pay the club box, and the winners receive nothing.
        numerators = {
            account: min(numerator, 0)
            for account, numerator in numerators.items()
            if account != CLUB_BOX
        }
        numerators[CLUB_BOX] = -sum(numerators.values())

    for account, fine in fines.items():
        if fine:
            numerators[account] += fine * counter_value * denominator

    coin_counts = _round_to_zero_sum(numerators, denominator * rounding_unit)
    return {account: coin_count * rounding_unit for account, coin_count in coin_counts.items()}


def rank_players(totals: dict[int, int], player_count: int) -> list[tuple[int, int]]:
    """Return `(rank, player)` pairs, best first. Players with equal totals share a rank."""
    player_totals = [totals.get(player, 0) for player in range(player_count)]
    ranking = []
    for player, total in enumerate(player_totals):
        higher_totals = [other_total for other_total in player_totals if other_total > total]
        ranking.append((len(higher_totals) + 1, player))
    return sorted(ranking)


def _apply_loss_cap(numerators: dict[int, int], max_loss: int) -> tuple[dict[int, int], int]:
    """Limit each player's loss to `max_loss`, and reduce the winners' gains in proportion.

    Return the new numerators, and the factor by which their denominator has grown.
    """
    total_gains = sum([numerator for numerator in numerators.values() if numerator > 0])
    if total_gains == 0:
        return numerators, 1
    capped_losses = {}
    for account, numerator in numerators.items():
        if numerator <= 0:
            # The cap protects players only.
            capped_losses[account] = numerator if account == CLUB_BOX else max(numerator, -max_loss)
    total_paid = -sum(capped_losses.values())

    # Each gain shrinks by total_paid / total_gains. To stay exact, scale everything by total_gains.
    scaled_numerators = {}
    for account, numerator in numerators.items():
        if numerator > 0:
            scaled_numerators[account] = numerator * total_paid
        else:
            scaled_numerators[account] = capped_losses[account] * total_gains
    return scaled_numerators, total_gains


def _round_to_zero_sum(numerators: dict[int, int], denominator: int) -> dict[int, int]:
    """Round fractions that sum to zero to integers that do too, by the largest remainder method.

    Everything is rounded down, and then the largest remainders are rounded up instead. Among equal
    remainders, accounts with the same exact result are rounded the same way where possible.
    """
    rounded = {account: numerator // denominator for account, numerator in numerators.items()}
    candidates = list(numerators.values())

    def get_priority(numerator: int) -> tuple[int, bool, int, int]:
        """Return a sort key in which the lowest value is rounded up first."""
        tied_count = candidates.count(numerator)
        would_split_tie = tied_count > shortfall
        return -(numerator % denominator), would_split_tie, -tied_count, numerator

    shortfall = -sum(rounded.values())
    while shortfall:
        selected = min(candidates, key=get_priority)
        tied_accounts = [account for account in numerators if numerators[account] == selected]
        for account in sorted(tied_accounts)[:shortfall]:
            rounded[account] += 1
            shortfall -= 1
        candidates = [numerator for numerator in candidates if numerator != selected]
    return rounded
