"""`spadille recover` against the emulated chip's own USB port, flash and MicroPython."""

from emulator.reformatted_pico import reformat_and_recover
from support.device_sessions import build_ledger_files, play_session


def test_recover_returns_ledger_after_reformat(image_path, tmp_path):
    driver = play_session(tmp_path, 1, hand_count=200)
    reformat_and_recover(image_path, build_ledger_files(driver), tmp_path / "ledgers")
    stored_path = tmp_path / "ledgers" / driver.ledger_path.name
    assert stored_path.read_bytes() == driver.ledger_path.read_bytes()
