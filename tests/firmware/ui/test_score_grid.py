"""Tests that the totals mark everybody who sits out, keep their labels, and add up."""

import pytest

from spadille.session import table_events
from support.evenings import PLAYER_NAMES, SessionDriver
from support.screens import LONG_NAMES, find_layout_faults, get_flat_text, read_totals

WIN_GRAND_WITH_FOUR = ("@0", "grand-or-null", "contract.grand", "4", "took.90-or-more")  # 144


@pytest.mark.parametrize(
    ("game_name", "player_count", "expected_count"),
    [("skat", 5, 2), ("skat", 6, 3), ("quadrille", 6, 2), ("lhombre", 4, 1)],
)
def test_everybody_who_sits_out_is_marked(
    start_device, tmp_path, game_name, player_count, expected_count
):
    driver = SessionDriver(tmp_path / "table", game_name, LONG_NAMES[:player_count])
    driver.play_random_hands(5)
    device = start_device(driver.build_device_files())
    marked_names = {box.text for box in device.view() if box.text.startswith("(")}
    sitting_out = driver.session.players[-expected_count:]
    assert marked_names == {f"({LONG_NAMES[player]})" for player in sitting_out}


@pytest.mark.parametrize(("language", "label"), [("en", "list"), ("da", "liste"), ("de", "Liste")])
def test_four_digit_list_total_keeps_label(start_device, tmp_path, language, label):
    driver = SessionDriver(tmp_path / "table", "skat")
    for _ in range(6):
        driver.play_hand(*WIN_GRAND_WITH_FOUR)
    device = start_device(driver.build_device_files(language=language))  # Anna deals again
    assert f"{label} +{6 * (144 + 50)}" in get_flat_text(device)
    assert not find_layout_faults(device.view())


@pytest.mark.parametrize(
    ("successor_names", "expected_text"),
    [(["Grete"], "Has left: Margrethe +5"), (["A", "B", "C", "D"], "Have left: 4 players +20")],
)
def test_totals_of_full_table_include_former_players(
    start_device, tmp_path, successor_names, expected_text
):
    driver = SessionDriver(tmp_path / "table", player_names=LONG_NAMES[:5] + PLAYER_NAMES[:1])
    for player, name in enumerate(successor_names):
        driver.save_session(table_events.record_adjustment(driver.session, 5, player, 5))
        driver.save_session(table_events.remove_player(driver.session, player, name))
    device = start_device(driver.build_device_files())
    assert expected_text in get_flat_text(device)
    assert sum(read_totals(device).values()) == -5 * len(successor_names)
