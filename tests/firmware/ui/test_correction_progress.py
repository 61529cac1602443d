"""Tests of the wait screen and the progress refreshes of corrections, on the simulated device."""

import pytest

from support.evenings import SessionDriver
from support.screens import get_flat_text

WIN_BETTER = ("Anna", "Carl", "Better", "Won", "3")
RAISE_TARIFF = ("#menu", "Table", "Tariff, rules", "1", "+1", "OK")
MISTAKES = ("#menu", "Mistakes")


@pytest.fixture
def start_after_hands(start_device, tmp_path):
    def start_with_hand_count(hand_count):
        driver = SessionDriver(tmp_path / "table")
        driver.play_random_hands(hand_count)
        return start_device(driver.build_device_files())

    return start_with_hand_count


def count_refreshes(device, key):
    """Press `key`, and return the number of refreshes. Each one shows a changed picture."""
    initial_count = len(device.panel.refreshes)
    device.press(key)
    return len(device.panel.refreshes) - initial_count


@pytest.mark.parametrize(("hand_count", "progress_count"), [(64, 0), (250, 2)])
def test_tariff_change_and_its_undo_refresh_every_100_lines(
    start_after_hands, hand_count, progress_count
):
    device = start_after_hands(hand_count)
    device.press(*RAISE_TARIFF)
    assert count_refreshes(device, "Whole evening") == 2 + progress_count
    assert count_refreshes(device, "Yes") == 2  # the preview's records are reused
    device.press(*MISTAKES)
    assert count_refreshes(device, "Undo") == 2  # the wait screen of the search, and the dialog
    assert count_refreshes(device, "Yes") == 2 + progress_count
    assert f"hand {hand_count + 1}" in get_flat_text(device)


def test_undo_and_redo_of_old_correction_show_wait_screen(start_session):
    device = start_session()
    device.press(*WIN_BETTER * 71, *MISTAKES, "Hands", *["‹‹ 10"] * 7, "Strike out")
    assert count_refreshes(device, "Yes") == 2
    for action in ("Undo", "Redo"):
        device.press(*MISTAKES, action)
        assert count_refreshes(device, "Yes") == 2


def test_voiding_old_hand_that_left_pool_shows_wait_screen(start_device, tmp_path):
    driver = SessionDriver(tmp_path / "table", "quadrille")
    for result in ["result.remise"] + ["result.won"] * 10:
        driver.play_hand("@0", "alone", "bid.solo", result, "0")
    device = start_device(driver.build_device_files())
    device.press(*MISTAKES, "Hands", "‹‹ 10", "Strike out")
    assert count_refreshes(device, "Yes") == 2
