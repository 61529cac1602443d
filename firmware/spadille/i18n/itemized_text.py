"""The explanation of a hand whose price is paid by the pool or into it."""

from spadille.i18n.hand_text import format_reasons
from spadille.session.hand_transfers import itemize_payments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.i18n.translator import Translator
    from spadille.ledger.entry import Entry
    from spadille.scoring.facts import Facts
    from spadille.scoring.game import Game


def describe_items(
    translator: Translator, game: Game, hand: Facts, entry: Entry, player_names: list[str]
) -> tuple[str, str]:
    """Return the declarer's result, as in "Bodil wins 7", and its reasons with the side payments.

    A side payment is stated for each seat if the game has an "item." message for its reason.
    """
    price, *side_items = itemize_payments(game, hand, entry.payments, entry.reasons.split())
    clauses = [format_reasons(translator, price.reasons, player_names)]
    for reasons, amounts in side_items:
        message_key = "item." + reasons[0].split(":")[0]
        if translator.find_template(message_key) is None:
            clauses.append(format_reasons(translator, reasons, player_names))
            continue
        seat_texts = [
            translator.translate(message_key, player_names[seat], amounts[seat])
            for seat in sorted(amounts)
            if amounts[seat]
        ]
        clauses.append(", ".join(seat_texts))
    declarer = game.get_declaring_side(hand)[0]
    amount = price.amounts[declarer]
    result_key = "item.loses" if amount < 0 else "item.wins"
    return translator.translate(result_key, player_names[declarer], abs(amount)), "; ".join(clauses)
