"""`Transfer`, and the payment that the table is told to make now.

An account is a player id, CLUB_BOX or POOL_ACCOUNT. In a dict of amounts by account, a positive
amount is received. The pool is left out of such a dict: it takes what makes the sum zero.
"""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import NamedTuple

    from spadille.session.session_state import SessionState

    class Transfer(NamedTuple):
        """A positive `amount` that `payer` hands to `receiver`. `reasons` holds phrases."""

        payer: int
        receiver: int
        amount: int
        reasons: Sequence[str]

else:
    Transfer = namedtuple("Transfer", ("payer", "receiver", "amount", "reasons"))

POOL_ACCOUNT = -2  # The coins in the middle of the table, where a player id is expected.

# The kinds of event, by their effect on the instruction to pay.
EVENT_SETTING = 0  # It moves no counters, so the current instruction stays.
EVENT_HAND = 1
EVENT_ENTRY = 2  # It adds another line, such as a penalty.
EVENT_CORRECTION = 3
EVENT_UNSEEN_RESULT = 4  # A setting of an ended session whose current result was never displayed.
EVENT_RECOVERY = 5  # It restores a corrupt line, which was paid when it was first entered.


def match_transfers(amounts: dict[int, int], reasons: Sequence[str] = ()) -> list[Transfer]:
    """Return sorted transfers that pay `amounts`.

    Repeatedly, the largest debtor pays the largest creditor. The pool covers what then remains.
    """
    balances = [(amount, account) for account, amount in amounts.items() if amount]
    transfers = []
    while balances:
        balances.sort()
        credit, receiver = balances.pop() if balances[-1][0] > 0 else (0, POOL_ACCOUNT)
        debit, payer = balances.pop(0) if balances and balances[0][0] < 0 else (0, POOL_ACCOUNT)
        amount = min(credit, -debit) or credit - debit
        transfers.append(Transfer(payer, receiver, amount, reasons))
        if credit > amount:
            balances.append((credit - amount, receiver))
        if -debit > amount:
            balances.append((debit + amount, payer))
    return sorted(transfers)


def get_instructed_amounts(state: SessionState) -> dict[int, int] | None:
    """Return the money that the standings ask the table to move, or None if it pays at the end."""
    if state.instruction:
        return dict(state.instruction["amounts"])
    money = state.table.money
    entry = state.last_entry
    if not (entry and entry.is_counted() and money.is_paid_each_hand()):
        return None
    counter_value = money.get_effective_counter_value()
    return {
        player: payment * counter_value for player, payment in zip(entry.players, entry.payments)
    }
