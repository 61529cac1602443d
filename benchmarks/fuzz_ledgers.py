"""Fuzz the ledger reader, the directory reader, the export and the season, under a memory cap.

Most mutations keep the checksums correct. Any exception other than a UserError is a failure, and
the files that caused it are kept.

Usage: python benchmarks/fuzz_ledgers.py [DURATION_SECONDS [FIRST_SEED]]
"""

import itertools
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

import _paths  # noqa: F401

from spadille.scoring.games import load_game
from spadille_host import evening
from spadille_host.archive.ledger_directory import list_ledgers, store_ledger
from spadille_host.config.loader import load_config
from spadille_host.errors import UserError
from spadille_host.i18n.game_index import list_game_names
from spadille_host.reports.formats import FILE_SUFFIXES
from support.cli import run_cli
from support.device_sessions import clone_table
from support.evenings import SessionDriver
from support.ledger_copies import mutate_ledger
from support.sample_sessions import create_mixed_session, toggle_voided

DEFAULT_DURATION_SECONDS = 120
MEMORY_CAP_BYTES = 512 * 2**20
CASE_TIMEOUT_SECONDS = 20
CUSTOM_GAMES_PATH = Path(__file__).parents[1] / "tests" / "support" / "every_feature.toml"


def create_samples(work_directory):
    """Return, for each of several sessions, its id and the data of two copies that forked."""
    custom_games = load_config(CUSTOM_GAMES_PATH).get_custom_games()
    games = [*list_game_names(), *itertools.starmap(load_game, custom_games.items())]
    drivers = [create_mixed_session(work_directory / "mixed")]
    for seed, game in enumerate(games, 2):
        drivers.append(SessionDriver(work_directory / f"table{seed}", game, seed=seed, worth=2500))
    samples = []
    for driver in drivers:
        driver.play_random_hands(4)
        clone = clone_table(driver, 99)
        toggle_voided(clone, 2)
        for device in (driver, clone):
            device.play_random_hands(2)
        copies = [device.ledger_path.read_bytes() for device in (driver, clone)]
        samples.append((driver.session_id, copies))
    return samples


def run_case(directory, samples, rng):
    """Fill `directory` with mutated copies and read it. Return the exit status of the export."""
    session_id, copies = rng.choice(samples)
    directory.mkdir()
    for index in range(rng.choice([1, 1, 2, 3])):
        data = rng.choice(copies)
        if index == 0 or rng.random() < 0.5:
            data = mutate_ledger(data, rng)
        if rng.random() < 0.3:
            store_ledger(directory, session_id, data)
        else:
            (directory / f"copy {index}.ledger").write_bytes(data)
    for source in [*directory.iterdir(), *list_ledgers(directory)]:
        with suppress(UserError):
            evening.read(source)

    options = ["--folder", directory, "--format", rng.choice(list(FILE_SUFFIXES))]
    run_cli("season", *options, "--output", "-")
    run_cli("season", "evenings", "--folder", directory)
    options += rng.choice([[], ["last"], ["--output", "-"]])
    return run_cli("export", "--no-device", *options).exit_code


def raise_timeout(*_):
    raise RuntimeError(f"a case exceeded {CASE_TIMEOUT_SECONDS} s")


def main():
    duration_seconds = float(sys.argv[1]) if sys.argv[1:] else DEFAULT_DURATION_SECONDS
    first_seed = int(sys.argv[2]) if sys.argv[2:] else 0
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    signal.signal(signal.SIGALRM, raise_timeout)
    work_directory = Path(tempfile.mkdtemp(prefix="fuzz-ledgers-"))
    samples = create_samples(work_directory)
    outcomes = Counter()
    deadline = time.monotonic() + duration_seconds
    for seed in itertools.takewhile(
        lambda _: time.monotonic() < deadline, itertools.count(first_seed)
    ):
        directory = work_directory / f"case-{seed}"
        signal.alarm(CASE_TIMEOUT_SECONDS)
        try:
            exit_status = run_case(directory, samples, random.Random(seed))
        except Exception:
            outcomes["failures"] += 1
            print(f"{directory}:\n{traceback.format_exc(limit=-4)}")
        else:
            outcomes["errors" if exit_status else "results"] += 1
            shutil.rmtree(directory)
    signal.alarm(0)
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{outcomes.total()} cases: {dict(outcomes)}. Peak memory: {peak_megabytes} MB.")
    if outcomes["failures"]:
        sys.exit(1)
    shutil.rmtree(work_directory)


if __name__ == "__main__":
    main()
