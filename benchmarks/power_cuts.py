"""Cuts the power before and during every flash program and erase of a scripted session.

Usage: python benchmarks/power_cuts.py
"""

import itertools
import sys
import tempfile
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import _paths  # noqa: F401

from spadille_host.sim import Simulator
from support.power_cuts import FULL_SCRIPT, cut_power_at_each_operation, record_steps

OUTCOMES = ("cuts", "cuts during recovery", "press kept", "press lost", "faults")


def count_outcomes(step, next_step):
    """Make every cut of `step` on a new device, and return a Counter of OUTCOMES."""
    outcome_counts = Counter()
    with (
        tempfile.TemporaryDirectory() as directory,
        Simulator(Path(directory, "flash.bin"), firmware=False, usb=False) as device,
    ):
        try:
            cut_power_at_each_operation(device, step, next_step, outcome_counts)
        except Exception as error:
            print(repr(error), *error.__notes__, sep="\n", flush=True)
            outcome_counts["faults"] += 1
    return outcome_counts


def main():
    with tempfile.TemporaryDirectory() as directory:
        steps = record_steps(Path(directory), FULL_SCRIPT)
    press_count = sum(len(step.key_ids) for step in steps)
    operation_count = sum(step.flash_operation_count for step in steps[:-1])
    print(f"{press_count:,} presses, {operation_count:,} programs and erases", flush=True)
    with Pool() as pool:
        step_counts = pool.starmap(count_outcomes, itertools.pairwise(steps), chunksize=1)
    outcome_counts = sum(step_counts, Counter())
    for outcome in OUTCOMES:
        print(f"{outcome}: {outcome_counts[outcome]:,}")
    sys.exit(bool(outcome_counts["faults"]))


if __name__ == "__main__":
    main()
