"""Hands, payments and amounts as text, for the device's screens and the host's reports."""

from spadille.scoring.facts import SEAT, SUITS
from spadille.session import money
from spadille.session.payments import match_transfers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from spadille.i18n.translator import Translator
    from spadille.scoring.facts import Facts
    from spadille.scoring.game import Game
    from spadille.session.money import MoneySettings

MINUS_SIGN = "−"  # U+2212, which is as wide as "+"


def format_signed_amount(amount: int) -> str:
    """Format `amount` as in "+7", "−7" or "0"."""
    if amount > 0:
        return "+%d" % amount
    if amount < 0:
        return MINUS_SIGN + str(-amount)
    return "0"


def format_name_list(translator: Translator, names: list[str]) -> str:
    """Join one or more `names` as in "Anna, Bodil and Carl"."""
    if len(names) == 1:
        return names[0]
    return translator.translate("and", ", ".join(names[:-1]), names[-1])


def format_facts(
    translator: Translator, game: Game, facts: Facts, player_names: Sequence[str]
) -> list[str]:
    """Return the text of each of `facts`, in the order of `game.facts`.

    A fact is omitted if it is False or its message is empty. `player_names` is indexed by seat.
    """
    fact_texts = []
    for name, allowed_values in game.facts:
        value = facts.get(name)
        if value is None or value is False:
            continue
        if name == "trumps" and facts.get(str(value)) is True:
            continue  # a yes-or-no fact that is named after the suit, such as "clubs", covers it
        if value is True:
            text = translator.translate(name + ".yes")
        elif allowed_values is SEAT:
            text = translator.translate(
                name + ".is",
                translator.translate_phrase(game.get_seat_phrase(facts, name), player_names),
            )
        elif not isinstance(value, str):
            text = translator.translate(name + ".is", value)
        elif allowed_values is SUITS:
            text = translator.translate(name + ".is", translator.translate(value))
        else:
            text = translator.translate(name + "." + value)
        if text:
            fact_texts.append(text)
    return fact_texts


def describe_hand(
    translator: Translator, game: Game, facts: Facts, player_names: Sequence[str]
) -> str:
    """Describe `facts` as in "Anna, with Carl, Better, won"."""
    return ", ".join(format_facts(translator, game, facts, player_names))


def format_reasons(translator: Translator, reasons: list[str], player_names: Sequence[str]) -> str:
    """Format the phrases in `reasons` as in "game 2, ×2 clubs, +3 for 3 matadors"."""
    return ", ".join(
        [translator.translate_phrase(reason, player_names, "reason.") for reason in reasons]
    )


def format_money(
    translator: Translator, amount: int, money_settings: MoneySettings, step: int | None = None
) -> str:
    """Format `amount` with its currency and with the decimals that multiples of `step` need.

    `step` defaults to the rounding unit of `money_settings`. No decimal of `amount` is dropped.
    """
    step = step or money_settings.get_effective_rounding_unit()
    if amount % step:
        step = amount
    number = money.format_amount(amount, step, translator.translate("decimal-mark"))
    if money_settings.currency and money_settings.counter_value:
        return number + " " + money_settings.currency
    return number


def describe_payments(
    translator: Translator,
    payments: list[int],
    player_names: list[str],
    format_amount: Callable[[int], str] = str,
    is_brief: bool = False,
) -> str:
    """Describe who pays, as in "Bodil and Dorte pay 7 each", or who receives if nobody pays.

    With `is_brief`, several names are replaced by their count: "2 players pay 7 each".
    """
    message_key = "pays"
    amounts = {amount for amount in payments if amount < 0}
    if not amounts:
        message_key = "gets"
        amounts = {amount for amount in payments if amount > 0}
    clauses = []
    for amount in sorted(amounts):
        names = [name for name, payment in zip(player_names, payments) if payment == amount]
        if is_brief and len(names) > 1:
            subject = translator.translate("several", len(names))
        else:
            subject = format_name_list(translator, names)
        amount_text = format_amount(abs(amount))
        clauses.append(translator.translate(message_key, subject, amount_text, len(names)))
    return "; ".join(clauses) or translator.translate("nothing-paid")


def describe_transfers(
    translator: Translator,
    amounts: dict[int, int],
    player_names: Sequence[str],
    format_amount: Callable[[int], str] = str,
    seats: Sequence[int] = (),
) -> str:
    """Describe who pays whom, as in "Bodil and Carl pay 4 each to Anna; the pool pays Anna 8".

    `amounts` is keyed by account. With `seats`, the text is brief: all other seated players are
    "the others", and a sole receiver's sum is omitted.
    """
    groups: list[tuple[list[int], list[int], int]] = []  # payers, receivers and the amount
    for payer, receiver, amount, _ in match_transfers(amounts):
        for payers, receivers, group_amount in groups:
            # The pool and the box, whose ids are negative, get clauses of their own.
            if amount != group_amount:
                continue
            if receivers == [receiver] and min(payer, payers[0]) >= 0:
                payers.append(payer)
                break
            if payers == [payer] and min(receiver, receivers[0]) >= 0:
                receivers.append(receiver)
                break
            is_new_pair = payer not in payers and receiver not in receivers
            is_between_players = min(payer, receiver, payers[0], receivers[0]) >= 0
            if is_new_pair and is_between_players and len(payers) == len(receivers):
                payers.append(payer)  # As between two sides: each payer has one receiver.
                receivers.append(receiver)
                break
        else:
            groups.append(([payer], [receiver], amount))

    def format_accounts(accounts: list[int], other_accounts: list[int], message_key: str) -> str:
        index = accounts[0] + 2  # into the message: the pool, the box, or the others
        if index > 1:
            if len(accounts) <= len(other_accounts) or set(accounts + other_accounts) != set(seats):
                return format_name_list(translator, [player_names[player] for player in accounts])
            index = 2
        return translator.translate(message_key).split(";")[index]

    prefix = ""
    receivers = [account for account in amounts if amounts[account] > 0]
    if len(groups) > 1 and not seats and len(receivers) == 1 and sum(amounts.values()) >= 0:
        name = format_accounts(receivers, receivers, "accounts-paying")
        prefix = translator.translate("gets", name, format_amount(amounts[receivers[0]]), 1) + ": "
    clauses = []
    for payers, receivers, amount in groups:
        subject = format_accounts(payers, receivers, "accounts-paying")
        message_key = "pays-each" if len(receivers) > len(payers) else "pays-to"
        recipient = format_accounts(receivers, payers, "accounts-receiving")
        clauses.append(
            translator.translate(
                message_key, subject, recipient, format_amount(amount), len(payers)
            )
        )
    text = prefix + "; ".join(clauses) or translator.translate("nothing-paid")
    return text[0].upper() + text[1:]
