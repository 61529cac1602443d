"""The conversion of counters to money, and the transfers that settle it."""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spadille.ledger.entry import CLUB_BOX
from spadille.session.money import CURRENCY_UNIT, MoneySettings, format_amount
from spadille.session.payments import POOL_ACCOUNT
from spadille.session.settlement import calculate_results, rank_players
from spadille.session.table_state import TableState
from spadille.session.transfers import list_settling_transfers

# A small range makes ties and zero-sum groups likely.
TOTALS = st.sampled_from([3, 9, 300]).flatmap(
    lambda limit: st.lists(st.integers(-limit, limit), min_size=3, max_size=8)
)
MONEY_FIELDS = st.fixed_dictionaries(
    {
        "worth": st.sampled_from([0, 25, 1000, 2500, CURRENCY_UNIT]),
        "coin": st.sampled_from([100, 5000, CURRENCY_UNIT]),
        "cap": st.sampled_from([0, 5 * CURRENCY_UNIT]),
        "pay": st.sampled_from(["end", "each"]),
        "box": st.sampled_from(["none", "losses"]),
        "pool": st.sampled_from(["players", "box"]),
    }
)


def create_table(player_count=4, **money_fields):
    seats = list(range(player_count))
    return TableState({"names": list(map(str, seats)), "seats": seats, "money": money_fields})


def convert_to_currency(amounts):
    """Return the non-zero `amounts` in currency units."""
    return {
        account: Fraction(amount, CURRENCY_UNIT) for account, amount in amounts.items() if amount
    }


@cache
def count_min_transfers(amounts):
    """Find the minimum by brute force: settle the first amount in full with each other one."""
    if not amounts:
        return 0
    first_amount, *other_amounts = amounts
    transfer_counts = []
    for index in range(len(other_amounts)):
        remaining = other_amounts.copy()
        remaining[index] += first_amount
        transfer_counts.append(1 + count_min_transfers(tuple(sorted(filter(None, remaining)))))
    return min(transfer_counts)


def test_results_share_remaining_pool_and_round_once():
    # A pool of 10 is 2.5 counters each. At 20 øre that makes 2.90, -1.10, -1.90 and 0.10.
    results = calculate_results({0: 12, 1: -8, 2: -12, 3: -2}, create_table(worth=2000, coin=5000))
    assert convert_to_currency(results) == {0: 3, 1: -1, 2: -2}


def test_results_with_equal_remainders_round_equal_totals_alike():
    # 2.75, 2.75, -4.75 and -0.75 are all halfway between two coins.
    results = calculate_results({0: -19, 1: 11, 2: 11, 3: -3}, create_table(worth=2500, coin=5000))
    assert convert_to_currency(results) == {0: -5, 1: 3, 2: 3, 3: -1}


def test_results_with_box_as_pool_recipient_pay_pool_to_box():
    results = calculate_results({0: -3, 1: -1}, create_table(pool="box"))
    assert convert_to_currency(results) == {0: -3, 1: -1, CLUB_BOX: 4}


def test_results_with_loss_cap_reduce_gains_proportionally():
    table = create_table(worth=CURRENCY_UNIT, cap=50 * CURRENCY_UNIT)
    results = calculate_results({0: 60, 1: 30, 2: -80, 3: -10}, table)
    assert convert_to_currency(results) == {0: 40, 1: 20, 2: -50, 3: -10}


def test_results_with_box_taking_losses_pay_no_winner():
    table = create_table(worth=CURRENCY_UNIT, box="losses")
    results = calculate_results({0: 9, 1: -4, 2: -5}, table)
    assert convert_to_currency(results) == {1: -4, 2: -5, CLUB_BOX: 9}


def test_amounts_due_after_paying_each_hand_are_only_the_pool():
    table = create_table(worth=CURRENCY_UNIT, pay="each")
    totals = {0: 4, 1: -4, 2: -4, 3: -4}
    paid = {player: total * CURRENCY_UNIT for player, total in totals.items()}
    transfers = list_settling_transfers(calculate_results(totals, table), paid)
    assert transfers == [(POOL_ACCOUNT, player, 2 * CURRENCY_UNIT, ()) for player in range(4)]


def test_results_with_loss_cap_keep_fine_whole():
    table = create_table(worth=CURRENCY_UNIT, cap=10 * CURRENCY_UNIT, box="fines")
    totals = {0: 30, 1: -34, CLUB_BOX: 4}
    results = calculate_results(totals, table, {1: -4, CLUB_BOX: 4})
    assert convert_to_currency(results) == {0: 10, 1: -14, CLUB_BOX: 4}


@pytest.mark.parametrize(
    ("money_fields", "is_valid", "is_paid_each_hand"),
    [
        ({"pay": "each", "worth": 10000, "coin": 5000}, True, True),
        ({"pay": "each", "worth": 2500, "coin": 5000}, False, False),
        ({"pay": "each", "worth": 0, "coin": 30000}, True, True),
        ({"pay": "end", "worth": 2500, "coin": 5000}, True, False),
    ],
)
def test_paying_each_hand_requires_whole_coins(money_fields, is_valid, is_paid_each_hand):
    money = MoneySettings(money_fields)
    assert (money.is_valid(), money.is_paid_each_hand()) == (is_valid, is_paid_each_hand)


def test_rank_players_gives_equal_totals_same_rank():
    ranking = rank_players({0: -5, 1: 5, 2: 5, 3: -5}, 5)
    assert ranking == [(1, 1), (1, 2), (3, 4), (4, 0), (4, 3)]


@pytest.mark.parametrize(
    ("amount", "step", "expected_text"),
    [(-125000, 5000, "−12,50"), (30000, CURRENCY_UNIT, "3"), (25, 25, "0,0025")],
)
def test_format_amount_uses_decimals_of_step(amount, step, expected_text):
    assert format_amount(amount, step, ",") == expected_text


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(player_totals=TOTALS, money_fields=MONEY_FIELDS)
def test_settlement_is_zero_sum_minimal_and_deterministic(player_totals, money_fields):
    totals = dict(enumerate(player_totals))
    table = create_table(len(totals), **money_fields)
    money = table.money
    rounding_unit = money.get_effective_rounding_unit()

    results = calculate_results(totals, table)
    assert sum(results.values()) == 0
    assert all(amount % rounding_unit == 0 for amount in results.values())
    if money.loss_cap:
        assert min(results[player] for player in totals) >= -money.loss_cap
    elif money.box_mode == "none" and money.pool_recipient == "players":
        pool_share = Fraction(-sum(player_totals), len(totals))
        for player, total in totals.items():
            exact_result = (total + pool_share) * money.get_effective_counter_value()
            assert abs(results[player] - exact_result) < rounding_unit

    paid_value = money.get_effective_counter_value() if money.is_paid_each_hand() else 0
    paid = {player: total * paid_value for player, total in totals.items()}
    amounts_due = {account: result - paid.get(account, 0) for account, result in results.items()}
    amounts_due[POOL_ACCOUNT] = sum(paid.values())
    transfers = list_settling_transfers(results, paid)
    assert transfers == list_settling_transfers(dict(reversed(results.items())), paid)
    assert len(transfers) == count_min_transfers(tuple(sorted(filter(None, amounts_due.values()))))
    for transfer in transfers:
        assert transfer.amount > 0
        amounts_due[transfer.payer] += transfer.amount
        amounts_due[transfer.receiver] -= transfer.amount
    assert not any(amounts_due.values())
