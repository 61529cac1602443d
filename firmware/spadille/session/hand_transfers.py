"""A hand's payments as transfers, with its price apart from stakes, draws and the pool."""

from collections import namedtuple

from spadille.session.payments import match_transfers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    from spadille.scoring.facts import Facts
    from spadille.scoring.game import Game
    from spadille.session.payments import Transfer

    class PaymentItem(NamedTuple):
        """The counters, by seat, that move for the same `reasons`."""

        reasons: list[str]
        amounts: dict[int, int]

else:
    PaymentItem = namedtuple("PaymentItem", ("reasons", "amounts"))


def itemize_payments(
    game: Game, hand: Facts, payments: list[int], reasons: list[str]
) -> list[PaymentItem]:
    """Split `payments` into the price, which comes first, and an item for each side payment."""
    price = PaymentItem([], dict(enumerate(payments)))
    items = [price]
    for reason in reasons:
        name, *arguments = reason.split(":")
        figures = [int(argument) for argument in arguments if argument.isdigit()]
        amounts = game.get_side_payments(hand, name, figures)
        if amounts is None:
            price.reasons.append(reason)
            continue
        items.append(PaymentItem([reason], amounts))
        for seat, amount in amounts.items():
            price.amounts[seat] -= amount
    return items


def list_hand_transfers(
    game: Game, hand: Facts, payments: list[int], reasons: list[str]
) -> list[Transfer]:
    """Return the transfers of a hand, in counters. Each account is a seat or POOL_ACCOUNT."""
    transfers = []
    for item in itemize_payments(game, hand, payments, reasons):
        transfers += match_transfers(item.amounts, item.reasons)
    return transfers
