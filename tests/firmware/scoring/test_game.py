"""The behaviour that the `Game` base class gives every game."""

import pytest

from spadille.scoring.game import Game


@pytest.mark.parametrize(
    ("facts", "reasons", "declarer_payment", "expected"),
    [
        ({"result": "won-jan"}, "", -3, True),
        ({"result": "tout-lost"}, "", 3, False),
        ({"result": "tied"}, "by-banner:result.won", -3, True),
        ({"result": "tied"}, "by-default", 3, False),
        ({"result": "remise"}, "", -3, False),
        ({"took": "61-90"}, "", 3, True),
        ({"result": None}, "", 0, False),
    ],
)
def test_is_hand_won_prefers_result_to_payment(facts, reasons, declarer_payment, expected):
    assert Game.is_hand_won(facts, reasons, declarer_payment) is expected
