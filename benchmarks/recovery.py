"""Damages the flash of a simulated device, powers it up, and checks what `spadille recover` finds.

Usage: python benchmarks/recovery.py [FLIP_COUNT]
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import _paths  # noqa: F401
from littlefs import LittleFSError

from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.sim import Simulator
from spadille_host.sim.flash_file import build_firmware_files
from support.cli import run_cli
from support.evenings import SessionDriver
from support.flash_images import FlashHistory, erase_blocks, flip_metadata_bit, list_hand_lines
from support.storage import enter_hands

BOARD_NAME = "pico-w"
HAND_COUNTS = (60, 35, 70, 21)


def play_sessions(directory):
    """Enter each session on the device's keys. Return the flash, and the hands by session id."""
    history = FlashHistory()
    for path, data in build_firmware_files().items():
        history.write_file(path, data)
    flash_path = directory / "played.bin"
    hands_by_session = {}
    for seed, hand_count in enumerate(HAND_COUNTS):
        driver = SessionDriver(directory / f"table-{seed}", seed=seed)
        history.add_session(driver)
        flash_path.write_bytes(history.image)
        with Simulator(flash_path, BOARD_NAME, usb=False) as device:
            enter_hands(device, driver.play_random_hands(hand_count))
            data = device.files()[f"/sessions/{driver.ledger_path.name}"]
        hands_by_session[driver.session_id] = list_hand_lines(data)
        assert len(hands_by_session[driver.session_id]) == hand_count
        history.image[:] = flash_path.read_bytes()
    return bytes(history.image), hands_by_session


def power_up(flash_path):
    """Return the hands in the device's files by session id, and how the device has started."""
    device = Simulator(flash_path, BOARD_NAME, usb=False)
    try:
        device.power_on()
        try:
            start_kind = "warns" if "Hands are missing" in device.text() else "is silent"
        except RuntimeError:
            start_kind = "does not start"
        try:
            files = device.files()
        except LittleFSError:
            files = {}
    finally:
        device.close()
    return {Path(path).stem: list_hand_lines(data) for path, data in files.items()}, start_kind


def count_outcomes(image, hands_by_session):
    with tempfile.TemporaryDirectory() as directory:
        flash_path = Path(directory, "flash.bin")
        flash_path.write_bytes(image)
        hands_in_files, start_kind = power_up(flash_path)
        image = flash_path.read_bytes()
        run_cli("recover", "--image", flash_path, "--folder", directory)
        recovered_hands = {
            path.stem: list_hand_lines(path.read_bytes())
            for path in Path(directory).glob("*.ledger")
        }
    counts = Counter({"hands in the wrong session": 0})
    has_loss = False
    for session_id, hands in hands_by_session.items():
        has_loss |= not hands <= hands_in_files.get(session_id, set())
        missing_hands = hands - recovered_hands.get(session_id, set())
        counts["hands recovered"] += len(hands) - len(missing_hands)
        counts["hands on flash but not recovered"] += sum(line in image for line in missing_hands)
        counts["hands overwritten at power-up"] += sum(line not in image for line in missing_hands)
    for session_id, hands in recovered_hands.items():
        counts["hands in the wrong session"] += len(hands - hands_by_session.get(session_id, set()))
    counts[f"files {'lose' if has_loss else 'keep'} hands, and the device {start_kind}"] += 1
    return counts


def main():
    flip_count = int(sys.argv[1]) if sys.argv[1:] else 300
    with tempfile.TemporaryDirectory() as directory:
        image, hands_by_session = play_sessions(Path(directory))
    flip_counts = Counter()
    for seed in range(flip_count):
        flip_counts.update(count_outcomes(flip_metadata_bit(image, seed), hands_by_session))
    unmountable_image = bytearray(image)
    erase_blocks(unmountable_image, [0, BLOCK_BYTES])  # MicroPython then formats the flash
    reformat_counts = count_outcomes(unmountable_image, hands_by_session)
    report = {f"{flip_count} bit flips": flip_counts, "reformat": reformat_counts}
    print(json.dumps(report, indent=2, sort_keys=True))
    totals = flip_counts + reformat_counts
    if totals["hands on flash but not recovered"] or totals["hands in the wrong session"]:
        sys.exit(1)


if __name__ == "__main__":
    main()
