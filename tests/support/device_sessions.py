"""Sessions to put on a simulated device, and inspection of the ledgers that result."""

import copy
import random
import shutil
from collections import Counter

from spadille.storage.session_store import SessionStore
from spadille_host import evening
from spadille_host.archive.ledger_directory import list_ledgers
from support.evenings import SessionDriver


def play_session(root, seed, hand_count=8, is_ended=True, **options):
    """Play `hand_count` random hands in a new directory under `root`, and return the driver."""
    driver = SessionDriver(root / f"table-{seed}", seed=seed, **options)
    driver.play_random_hands(hand_count)
    if is_ended:
        driver.save_session(driver.session.with_changes({"ended": True}))
    return driver


def build_ledger_files(*drivers):
    """Return the ledger data of `drivers` by device path."""
    return {
        f"/sessions/{driver.ledger_path.name}": driver.ledger_path.read_bytes()
        for driver in drivers
    }


def read_device_ledgers(device):
    """Return the ledger data on the simulated `device` by path."""
    return {path: data for path, data in device.files().items() if path.startswith("/sessions/")}


def clone_table(driver, seed):
    """Return a driver for a copy of the session of `driver`, whose next hands depend on `seed`."""
    clone = copy.copy(driver)
    clone_directory = driver.root_directory.with_name(f"{driver.root_directory.name}-{seed}")
    clone.root_directory = shutil.copytree(driver.root_directory, clone_directory)
    clone.ledger_path = clone_directory / "sessions" / driver.ledger_path.name
    clone.store = SessionStore(str(clone_directory))
    clone.rng = random.Random(seed)
    return clone


def corrupt_hand_record(data, event_number):
    """Return the ledger `data` with one bit flipped in the hand record of `event_number`."""
    corrupted_data = bytearray(data)
    corrupted_data[data.index(b" %d hand " % event_number) + 12] ^= 1
    return bytes(corrupted_data)


def count_hands(ledger_directory):
    """Count the counted entries in `ledger_directory`: hands by number, other entries by kind."""
    counts = Counter()
    for ledger_path in list_ledgers(ledger_directory):
        for entry in evening.read(ledger_path).get_entries():
            if entry.is_counted():
                counts[entry.hand_number if entry.is_hand() else entry.kind] += 1
    return counts
