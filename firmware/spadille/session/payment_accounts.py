"""The account of what has changed hands, as opposed to what has been won.

An instruction to pay is booked by the event that causes it. It is displayed until the next event
that moves counters, so each instruction is shown, and none twice. An ordinary hand needs no
booking, so this module is loaded on demand.
"""

from spadille.session.payments import (
    EVENT_CORRECTION,
    EVENT_HAND,
    EVENT_RECOVERY,
    EVENT_SETTING,
    EVENT_UNSEEN_RESULT,
    get_instructed_amounts,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.session.session_state import AmountPairs, PaidFields, SessionState


def add_amounts(base: dict[int, int], added: dict[int, int], factor: int = 1) -> dict[int, int]:
    """Return `base` plus `factor` times `added`, without the accounts that come to zero."""
    sums = base.copy()
    for account, amount in added.items():
        sums[account] = sums.get(account, 0) + factor * amount
    return {account: amount for account, amount in sums.items() if amount}


def calculate_paid_in_play(state: SessionState) -> dict[int, int]:
    """Return the money that each account has received between hands, not by settling up."""
    return add_amounts(dict(state.paid_fields.get("offset", ())), _convert_totals(state))


def get_settled_amounts(state: SessionState) -> dict[int, int]:
    """Return the money that each account has received when the table settled up earlier."""
    return dict(state.paid_fields.get("settled", ()))


def has_same_results(state: SessionState, other_state: SessionState) -> bool:
    """Return whether both states give each account the same result, in the same unit."""
    if bool(state.table.money.counter_value) != bool(other_state.table.money.counter_value):
        return False
    return _calculate_results(state) == _calculate_results(other_state)


def book_event(state: SessionState, next_state: SessionState, event_kind: int) -> PaidFields | None:
    """Update the payments of `next_state`, which follows `state` by an event of `event_kind`.

    Return the content of the event's "paid" record, or None if it needs none.
    """
    money = next_state.table.money
    paid = calculate_paid_in_play(state)
    owed = dict(state.paid_fields.get("owed", ()))
    settled = get_settled_amounts(state)
    dormant_fields = state.paid_fields.get("other")

    is_unit_changed = bool(money.counter_value) != bool(state.table.money.counter_value)
    if state.table.is_ended and event_kind != EVENT_UNSEEN_RESULT:
        is_result_replaced = not (next_state.table.is_ended and has_same_results(state, next_state))
        if is_result_replaced:
            settled = add_amounts(_calculate_results(state), paid, -1)
    if is_unit_changed:
        # Counters and money are not interchangeable, so each has its own account.
        fields = dormant_fields or {}
        dormant_fields = _encode_fields(paid, {}, settled)
        paid = dict(fields.get("offset", ()))
        settled = dict(fields.get("settled", ()))
    is_paid_now = money.is_paid_each_hand() and not next_state.table.is_ended
    if is_unit_changed or not is_paid_now:
        owed = {}

    instruction = None
    is_any_ended = state.table.is_ended or next_state.table.is_ended
    if event_kind == EVENT_SETTING and not (is_unit_changed or is_any_ended):
        instruction = state.instruction
        amounts = get_instructed_amounts(state)
        if not instruction and amounts != get_instructed_amounts(next_state):
            instruction = {"amounts": _list_pairs(amounts or {}), "event": 0, "correction": False}
    elif is_paid_now:
        total_changes = add_amounts(next_state.totals, state.totals, -1)
        amounts = add_amounts({}, total_changes, money.get_effective_counter_value())
        if event_kind == EVENT_RECOVERY:
            paid = add_amounts(paid, amounts)
            amounts = {}
        elif sum(amounts.values()):  # The pool pays or receives.
            amounts = add_amounts(amounts, owed)
            owed = _find_pool_debts(amounts, -sum(paid.values()) - sum(settled.values()))
            amounts = add_amounts(amounts, owed, -1)
        paid = add_amounts(paid, amounts)
        instruction = {
            "amounts": _list_pairs(amounts),
            "event": 0 if event_kind == EVENT_HAND else next_state.event_number,
            "correction": event_kind in (EVENT_CORRECTION, EVENT_RECOVERY),
        }

    fields = _encode_fields(add_amounts(paid, _convert_totals(next_state), -1), owed, settled)
    if dormant_fields:
        fields["other"] = dormant_fields
    is_account_unchanged = _is_same_account(fields, state.paid_fields)
    next_state.paid_fields = fields
    if event_kind == EVENT_HAND and is_account_unchanged:
        return None  # The instruction is the hand's own payments.
    next_state.instruction = instruction  # pyright: ignore[reportAttributeAccessIssue]
    if is_account_unchanged and instruction is state.instruction:
        return None
    content = fields.copy()
    if next_state.instruction:
        content["due"] = next_state.instruction
    return content


def _convert_totals(state: SessionState) -> dict[int, int]:
    """Return the totals in money if the table pays after each hand, and otherwise nothing."""
    money = state.table.money
    if not money.is_paid_each_hand():
        return {}
    return add_amounts({}, state.totals, money.get_effective_counter_value())


def _calculate_results(state: SessionState) -> dict[int, int]:
    from spadille.session.settlement import calculate_results  # Only an ended session needs it.

    return calculate_results(state.totals, state.table, state.fines)


def _find_pool_debts(amounts: dict[int, int], pool_balance: int) -> dict[int, int]:
    """Return the part of `amounts` that a pool of `pool_balance` cannot pay.

    The largest receivers wait, so that the pool owes as few of them as possible.
    """
    shortfall = sum(amounts.values()) - pool_balance
    debts = {}
    for amount, account in sorted([(-amount, account) for account, amount in amounts.items()]):
        debt = min(-amount, shortfall)
        if debt > 0:
            debts[account] = debt
            shortfall -= debt
    return debts


def _list_pairs(amounts: dict[int, int]) -> AmountPairs:
    return sorted([pair for pair in amounts.items() if pair[1]])


def _encode_fields(
    offset: dict[int, int], owed: dict[int, int], settled: dict[int, int]
) -> PaidFields:
    fields: PaidFields = {}
    for key, amounts in (("offset", offset), ("owed", owed), ("settled", settled)):
        if amounts:
            fields[key] = _list_pairs(amounts)  # pyright: ignore[reportGeneralTypeIssues]
    return fields


def _is_same_account(fields: PaidFields, other_fields: PaidFields) -> bool:
    """Compare by value: a pair is a tuple when it is built, and a list when it is read."""
    for key in ("offset", "owed", "settled"):
        if dict(fields.get(key, ())) != dict(other_fields.get(key, ())):
            return False
    return fields.get("other") is other_fields.get("other")
