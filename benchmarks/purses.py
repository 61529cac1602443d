"""Plays random evenings of every game, and moves coins only as the screen instructs.

Usage: python benchmarks/purses.py [EVENING_COUNT [FIRST_SEED]]
"""

import sys
import time
from collections import Counter

import _paths  # noqa: F401

from spadille_host.i18n.game_index import list_game_names
from support.host_device import create_host_device
from support.purses import PurseTable


def main(evening_count=1000, first_seed=0):
    seeds = range(int(first_seed), int(first_seed) + int(evening_count))
    action_counts = Counter()
    fault_count = 0
    with create_host_device() as device:
        for game_name in list_game_names():
            start_time = time.process_time()
            for seed in seeds:
                table = PurseTable(device, game_name, seed)
                try:
                    table.play_evening()
                except AssertionError as error:
                    fault_count += 1
                    print(f"{game_name}, seed {seed}: {error}", flush=True)
                action_counts += table.action_counts
            cpu_seconds = time.process_time() - start_time
            print(f"{game_name}: {len(seeds):,} evenings in {cpu_seconds:.0f} s", flush=True)
    print(f"{fault_count} faults. Actions: {dict(action_counts)}")
    sys.exit(bool(fault_count))


if __name__ == "__main__":
    main(*sys.argv[1:])
