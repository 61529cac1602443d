"""Tests of corrections from the hand history, on the simulated device."""

from support.device_sessions import corrupt_hand_record, read_device_ledgers
from support.evenings import SessionDriver
from support.screens import get_flat_text, read_totals

BETTER_WON = ("@0", "@2", "contract.better", "result.won", "3")  # pays 7
WIN_BETTER = ("Anna", "Carl", "Better", "Won", "3")
OPEN_HISTORY = ("#menu", "Mistakes", "Hands")


def test_lost_hand_is_entered_again_under_its_own_number(start_device, tmp_path):
    driver = SessionDriver(tmp_path / "table")
    for _ in range(3):
        driver.play_hand(*BETTER_WON)
    driver.ledger_path.write_bytes(corrupt_hand_record(driver.ledger_path.read_bytes(), 2))
    device = start_device(driver.build_device_files())
    device.press(*OPEN_HISTORY, "‹ Earlier")
    assert "adjustment" not in get_flat_text(device)
    device.press("Enter again", *WIN_BETTER)
    assert read_totals(device)["Anna"] == 21
    assert "hand 4" in get_flat_text(device)
    device.press(*OPEN_HISTORY, "‹ Earlier")
    assert "Hand 2 2 of 3" in get_flat_text(device)
    assert "Bodil dealt" in get_flat_text(device)


def test_lost_penalty_is_entered_again_on_its_own_line(start_session, start_device):
    device = start_session()
    device.press("#menu", "Mistakes", "More…", "Penalty", "Bodil", "OK", *WIN_BETTER)
    files = device.files()
    for path, data in read_device_ledgers(device).items():
        files[path] = data.replace(b"penalty", b"penaltx")
    device = start_device(files)
    device.press(*OPEN_HISTORY, "‹ Earlier", "Enter again", "Penalty", "Bodil", "OK")
    assert read_totals(device) == {"Anna": 8, "Bodil": -10, "Carl": 8, "Dorte": -6}
    device.press(*OPEN_HISTORY)
    assert "2 of 2" in get_flat_text(device)


def test_change_to_same_answer_returns_to_play(start_session):
    device = start_session()
    device.press(*WIN_BETTER, *OPEN_HISTORY, "Change", "Matadors", "3")
    assert read_totals(device)["Anna"] == 7
