"""Any sequence of events must give the same state as a replay by the reference model.

Set SPADILLE_EVENINGS=200 to play that many long sessions of each game.
"""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spadille_host import evening
from support.all_games import GAMES, get_game_name
from support.evenings import drop_zero_totals
from support.mixed_session import ACTION_WEIGHTS, MixedSessionDriver

SESSION_COUNT = int(os.environ.get("SPADILLE_EVENINGS", "4"))
ACTIONS_PER_SESSION = 120
WEIGHTED_ACTIONS = [name for name, weight in ACTION_WEIGHTS.items() for _ in range(weight)]

for_every_game = pytest.mark.parametrize("game", GAMES, ids=get_game_name)


def assert_host_reads_same_state(driver):
    session_data = evening.read(driver.ledger_path)
    host_state = session_data.state
    device_state = driver.session.state
    assert host_state.table.stored_fields == device_state.table.stored_fields
    assert host_state.event_number == device_state.event_number
    assert drop_zero_totals(host_state.totals) == drop_zero_totals(device_state.totals)
    for game_name in host_state.list_totals_by_game | device_state.list_totals_by_game:
        host_totals = host_state.list_totals_by_game.get(game_name, {})
        device_totals = device_state.list_totals_by_game.get(game_name, {})
        assert drop_zero_totals(host_totals) == drop_zero_totals(device_totals)
    assert len(session_data.get_entries()) == device_state.table.line_count


@for_every_game
@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(
    seed=st.integers(0, 1000),
    action_names=st.lists(st.sampled_from(WEIGHTED_ACTIONS), min_size=8, max_size=60),
)
def test_session_after_generated_actions_matches_reference(game, seed, action_names):
    with tempfile.TemporaryDirectory() as directory:
        mixed_driver = MixedSessionDriver(Path(directory), game, seed)
        for action_name in action_names:
            mixed_driver.apply_action(action_name)
            mixed_driver.assert_matches_reference()
        assert_host_reads_same_state(mixed_driver.driver)


@for_every_game
def test_long_seeded_session_matches_reference(tmp_path, game):
    """Hypothesis prefers short sequences, so this test covers the long ones."""
    for seed in range(SESSION_COUNT):
        mixed_driver = MixedSessionDriver(tmp_path / str(seed), game, seed)
        action_names = []
        try:
            for _ in range(ACTIONS_PER_SESSION):
                action_names.append(mixed_driver.apply_random_event())
                mixed_driver.assert_matches_reference()
        except Exception as error:
            error.add_note(f"seed {seed}, after {' '.join(action_names)}")
            raise
        assert_host_reads_same_state(mixed_driver.driver)
