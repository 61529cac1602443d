"""A swap of seats keeps the turns to sit out fair."""

import itertools

import pytest

from spadille.session.table_events import swap_seats
from support.evenings import PLAYER_NAMES, SessionDriver
from support.hand_entry import enter_random_hand


@pytest.mark.parametrize("game_name", ["quadrille", "skaervindsel"])
@pytest.mark.parametrize("swap_hand_indexes", [(0,), (1,), (2,), (4,), (1, 3), (7,)])
def test_each_of_five_players_sits_out_once_per_round(tmp_path, game_name, swap_hand_indexes):
    for pair in itertools.combinations(range(5), 2):
        table = SessionDriver(tmp_path / str(pair), game_name, PLAYER_NAMES[:5])
        sitting_out = []
        for hand_index in range(15):
            if hand_index in swap_hand_indexes:
                table.session = swap_seats(table.session, *pair)
            sitting_out.append(table.session.players[-1])
            _, draft = enter_random_hand(table.start_draft(), table.rng)
            table.session = table.session.with_hand(draft)
        rounds = [sorted(players) for players in itertools.batched(sitting_out, 5, strict=True)]
        assert rounds == [[0, 1, 2, 3, 4]] * 3, (pair, sitting_out)
