"""Makes seeded random presses on simulated devices, and checks the layout of every screen.

Usage: python benchmarks/monkey.py [PRESS_COUNT [FIRST_SEED [heap|stack]]]
"""

import re
import sys
import tempfile
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import _paths  # noqa: F401

from support.monkey import run_random_presses
from support.screens import find_layout_faults

PRESSES_PER_SEED = 2500
# Random presses spell names of up to 20 letters, which are truncated by design.
TRUNCATED_NAME_PATTERN = re.compile(r"truncated: [^,:\d]{1,20}")


def run_seed(seed, limit):
    """Return the names of the games played with `seed`, and the faults found."""
    views = set()

    def record_view(_device, view):
        views.add(tuple(view))

    with tempfile.TemporaryDirectory() as directory:
        try:
            game_names = run_random_presses(
                Path(directory), seed, PRESSES_PER_SEED, record_view, limit=limit
            )
        except AssertionError as error:
            return set(), {str(error)}
    faults = {fault for view in views for fault in find_layout_faults(view)}
    return game_names, {fault for fault in faults if not TRUNCATED_NAME_PATTERN.fullmatch(fault)}


def main(press_count=200_000, first_seed=0, limit="heap"):
    seed_count = int(press_count) // PRESSES_PER_SEED
    seeds = range(int(first_seed), int(first_seed) + seed_count)
    run_counts_by_game = Counter()
    all_faults = set()
    with Pool() as pool:
        for game_names, faults in pool.imap_unordered(partial(run_seed, limit=limit), seeds):
            run_counts_by_game.update(game_names)
            for fault in faults - all_faults:
                print(fault, flush=True)
            all_faults |= faults
    print(f"{seed_count * PRESSES_PER_SEED:,} presses, {len(all_faults)} faults.")
    print(f"Runs by game: {dict(run_counts_by_game)}")
    sys.exit(bool(all_faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
