"""A scored hand as lines of text."""

from spadille.i18n.hand_text import describe_hand, format_reasons
from spadille.scoring.game import Game
from spadille_host.i18n.translator import get_translator
from spadille_host.reports.transfer_text import format_transfer
from spadille_host.score.hand_scoring import ScoredHand


def format_scored_hand(
    game: Game, scored_hand: ScoredHand, pool_before: int, language: str
) -> list[str]:
    """Return the hand's description, its reasons, the payments, any pool, and the transfers."""
    translator = get_translator(language, game=game)
    outcome = scored_hand.outcome
    seat_names = [translator.translate("seat", seat) for seat in range(len(outcome.payments))]
    reasons = format_reasons(translator, outcome.reasons, seat_names)
    lines = [
        describe_hand(translator, game, scored_hand.facts, seat_names),
        reasons or translator.translate("nothing-paid"),
    ]
    for seat, seat_name in enumerate(seat_names):
        line = f"{seat_name:<8}{outcome.payments[seat]:+6d}"
        if outcome.points:
            line += "  " + translator.translate("points", outcome.points[seat])
        lines.append(line)
    pool_after = outcome.carry.get("pool", 0)
    if pool_before or pool_after:
        lines.append(f"{translator.translate('the-pool'):<8}{pool_after:6d}")
    account_names = dict(enumerate(seat_names))
    for transfer in scored_hand.transfers:
        lines.append(format_transfer(translator, transfer, account_names, seat_names))
    return lines
