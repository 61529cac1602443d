"""Tests that a table which moves coins only as the screen says ends with the right purses."""

import pytest

from spadille_host.i18n.game_index import list_game_names
from support.host_device import create_host_device
from support.purses import PurseTable

EVENING_COUNT = 25


@pytest.mark.parametrize("game_name", list_game_names())
def test_following_screen_leaves_each_purse_at_its_result(game_name):
    with create_host_device() as device:
        for seed in range(EVENING_COUNT):
            PurseTable(device, game_name, seed).play_evening()
