"""Times `spadille recover` on an emulated Pico whose flash is full of ledgers.

Usage: PICO_UF2=FILE python benchmarks/recovery_time.py
"""

import itertools
import os
import sys
import tempfile
from pathlib import Path

import _paths  # noqa: F401

from emulator.chip import PICO
from emulator.reformatted_pico import reformat_and_recover
from spadille_host.usb.device_client import count_blocks
from support.device_sessions import build_ledger_files, play_session

TARGET_SECONDS = 60
METADATA_BLOCK_COUNT = 10


def build_full_file_set(directory):
    files = {}
    free_block_count = PICO.flash_blocks - METADATA_BLOCK_COUNT
    for seed in itertools.count():
        driver = play_session(directory, seed, hand_count=300)
        free_block_count -= count_blocks(driver.ledger_path.stat().st_size)
        if free_block_count < 0:
            break
        files |= build_ledger_files(driver)
    return files


def main():
    with tempfile.TemporaryDirectory() as directory:
        files = build_full_file_set(Path(directory))
        ledger_directory = Path(directory, "ledgers")
        elapsed_seconds = reformat_and_recover(os.environ["PICO_UF2"], files, ledger_directory)
        for path, data in files.items():
            assert (ledger_directory / Path(path).name).read_bytes() == data, path
    total_kb = sum(map(len, files.values())) // 1024
    print(f"{len(files)} sessions, {total_kb} KB: {elapsed_seconds:.1f} s of the chip's time")
    sys.exit(elapsed_seconds > TARGET_SECONDS)


if __name__ == "__main__":
    main()
