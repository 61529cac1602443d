"""The division of a long sequence of numbers among the answer keys."""

import pytest

from spadille.scoring.number_ranges import make_number_answer_builder, spread_numbers
from spadille.scoring.questions import ANSWER_KEY_COUNT, AnswerGroup


def list_labels_with_presses(keys, press_count=1):
    """Return the label of each answer under `keys`, paired with the presses that reach it."""
    assert len(keys) <= ANSWER_KEY_COUNT
    reachable = []
    for key in keys:
        if isinstance(key, AnswerGroup):
            reachable += list_labels_with_presses(key.get_answers(), press_count + 1)
        elif key:
            reachable.append((key.label, press_count))
    return reachable


@pytest.mark.parametrize(
    ("number_count", "max_presses"), [(0, 0), (5, 1), (6, 2), (25, 2), (26, 3), (125, 3)]
)
def test_spread_numbers_offers_each_in_order_with_fewest_presses(number_count, max_presses):
    keys = spread_numbers(range(number_count), make_number_answer_builder("bid"))
    reachable = list_labels_with_presses(keys)
    assert [label for label, _ in reachable] == [str(number) for number in range(number_count)]
    assert max([press_count for _, press_count in reachable], default=0) == max_presses


def test_spread_numbers_applies_range_sizes_to_first_keys():
    keys = spread_numbers(range(8, -1, -1), make_number_answer_builder("tricks"), (1, 1, 5))
    assert [key.label for key in keys] == ["8", "7", "stretch:6:2", "stretch:1:0"]
