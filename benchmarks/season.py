"""Time `spadille season` for directories of several sizes.

Usage: python benchmarks/season.py [HAND_COUNT ...]
"""

import sys
import tempfile
from pathlib import Path

import _paths  # noqa: F401
import inputs
from timing import benchmark_command

from spadille_host.season.repository import SeasonRepository

DEFAULT_HAND_COUNTS = (500, 50_000, 500_000)


def benchmark_season(ledger_directory, hand_count):
    def benchmark_arguments(*arguments):
        label = " ".join([f"{hand_count:,} hands: season", *arguments])
        benchmark_command(label, "season", "--folder", ledger_directory, *arguments)

    benchmark_arguments()
    benchmark_arguments("--game", "skat", "--in", "list", "--best", "10")
    for output_format in ("html", "xlsx", "json"):
        benchmark_arguments("--format", output_format)
    benchmark_arguments("--show", "results", "--format", "csv")
    benchmark_arguments("evenings")
    session = SeasonRepository(ledger_directory).sessions[-1]
    benchmark_arguments("date", session.session_id, "2027-01-05")
    benchmark_arguments("name", session.session_id, session.people[0], "Gæst")
    benchmark_arguments("merge", session.people[1], "Gæst")
    benchmark_arguments("leave-out", session.session_id)


def main():
    hand_counts = [int(argument) for argument in sys.argv[1:]] or DEFAULT_HAND_COUNTS
    with tempfile.TemporaryDirectory() as temporary_path:
        work_directory = Path(temporary_path)
        drivers = list(inputs.generate_ended_sessions(work_directory))
        for hand_count in hand_counts:
            ledger_directory = work_directory / f"club-{hand_count}"
            ledger_count = hand_count // inputs.HANDS_PER_SESSION
            inputs.create_club_directory(ledger_directory, drivers, ledger_count)
            benchmark_season(ledger_directory, hand_count)


if __name__ == "__main__":
    main()
