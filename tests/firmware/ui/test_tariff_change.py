"""Tests that a tariff change is one setting over a range of hands, on the simulated device."""

import pytest

from spadille.session.rule_change import change_rules
from spadille_host import evening
from support.evenings import SessionDriver
from support.screens import get_flat_text, read_totals

# Anna receives 2 from each opponent, and the pool of four stakes less her own.
WIN_SOLO = ("Anna", "Alone", "Solo", "Won", "0")
OPEN_TARIFF = ("#menu", "Table", "Tariff, rules")
RAISE_STAKE = (*OPEN_TARIFF, "1", "+1", "OK")
OPEN_SOLO = (*OPEN_TARIFF, "More…", "6")
RAISE_DEVOLE = (*OPEN_TARIFF, "More…", "8", "+1", "OK")


@pytest.fixture
def device(start_session):
    """Return a device after three Solos of Quadrille, which give Anna 9 each."""
    device = start_session("quadrille")
    device.press(*WIN_SOLO * 3)
    return device


def test_whole_session_change_keeps_other_settings_of_earlier_hands(device):
    device.press(*RAISE_STAKE, "From now", *WIN_SOLO, *RAISE_DEVOLE, "Whole evening")
    assert "No total changes" in get_flat_text(device)
    device.press("Yes")
    assert read_totals(device)["Anna"] == 3 * 9 + 12
    device.press(*OPEN_SOLO, "+1", "OK", "Whole evening", "Yes")
    assert read_totals(device)["Anna"] == 3 * 12 + 15


def test_current_value_can_be_extended_to_earlier_hands(device):
    device.press(*OPEN_SOLO, "+1", "OK", "From now", *WIN_SOLO, *OPEN_SOLO, "OK")
    assert "Earlier hands still have 2. From when?" in get_flat_text(device)
    device.press("Whole evening", "Yes")
    assert read_totals(device)["Anna"] == 4 * 12
    device.press(*OPEN_SOLO, "OK")
    assert "From when?" not in get_flat_text(device)


def test_change_from_hand_shows_and_moves_only_that_range(device):
    device.press(*OPEN_SOLO, "+1", "OK", "From hand…", "−1", "OK")
    assert "The totals change: Anna +6, Bodil −2, Carl −2, Dorte −2" in get_flat_text(device)
    device.press("Yes", *WIN_SOLO)
    assert read_totals(device)["Anna"] == 9 + 3 * 12


def test_declined_preview_leaves_files_unchanged(device):
    files_before = device.files()
    device.press(*OPEN_SOLO, "+1", "OK", "Whole evening", "No")
    assert "From when?" in get_flat_text(device)
    assert device.files() == files_before


def test_power_cut_at_preview_changes_nothing(device):
    device.press(*OPEN_SOLO, "+1", "OK", "Whole evening")
    device.power_cut()
    device.power_on()
    device.press(*WIN_SOLO)
    assert read_totals(device)["Anna"] == 4 * 9


def test_several_setups_of_one_event_survive_rebuild_and_undo(tmp_path):
    driver = SessionDriver(tmp_path, "skat")
    for grand_value in (20, 22, 24):
        session = driver.session
        rules = session.deal.rules | {"grand": grand_value}
        driver.save_session(
            session.with_changes({}, setup=session.create_setup(session.game, rules))
        )
        driver.play_hand("@0", "grand-or-null", "contract.grand", "1", "took.31-60")
    driver.save_session(change_rules(driver.session, driver.ledger, {"loss": 1})[0])
    driver.reopen_session(use_checkpoint=False)
    assert driver.session.list_totals[0] == -2 * (20 + 22 + 24) - 3 * 50

    session_data = evening.read(driver.ledger_path)
    rules_by_hand = [
        session_data.setups[entry.setup_id].stored_rules for entry in session_data.get_entries()
    ]
    assert [rules["grand"] for rules in rules_by_hand] == [20, 22, 24]
    assert [rules["loss"] for rules in rules_by_hand] == [1, 1, 1]
    assert driver.undo_event()
    assert driver.session.list_totals[0] == -4 * (20 + 22 + 24) - 3 * 50
