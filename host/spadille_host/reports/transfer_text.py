"""Transfers as text and as JSON, for `spadille score` and the exports."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from spadille.i18n.hand_text import format_reasons
from spadille.i18n.translator import Translator
from spadille.ledger.entry import CLUB_BOX
from spadille.session.payments import POOL_ACCOUNT, Transfer

_ACCOUNT_NAMES = {CLUB_BOX: "box", POOL_ACCOUNT: "pool"}

TransferJson = TypedDict(
    "TransferJson", {"from": int | str, "to": int | str, "amount": int, "reasons": Sequence[str]}
)


def encode_account(account: int) -> int | str:
    """Return "box", "pool", or the number of a player or a seat."""
    return _ACCOUNT_NAMES.get(account, account)


def encode_transfer(transfer: Transfer) -> TransferJson:
    return {
        "from": encode_account(transfer.payer),
        "to": encode_account(transfer.receiver),
        "amount": transfer.amount,
        "reasons": transfer.reasons,
    }


def format_transfer(
    translator: Translator,
    transfer: Transfer,
    account_names: Mapping[int, str],
    seat_names: Sequence[str],
) -> str:
    """Format `transfer` as in "Bodil → Anna 2 (Solo 2)". Its reasons refer to `seat_names`."""
    payer, receiver = [
        translator.translate("the-pool") if account == POOL_ACCOUNT else account_names[account]
        for account in (transfer.payer, transfer.receiver)
    ]
    text = f"{payer} → {receiver} {transfer.amount}"
    if transfer.reasons:
        text += f" ({format_reasons(translator, list(transfer.reasons), seat_names)})"
    return text
