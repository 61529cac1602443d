"""Time `spadille import` for spreadsheets of several sizes and layouts, and for invalid files.

Usage: python benchmarks/paper_import.py [RESULT_COUNT ...]
"""

import datetime
import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import _paths  # noqa: F401
import inputs
from timing import SEED, benchmark_command

from spadille_host.paper_import.spreadsheet_reader import MAX_FILE_BYTES, MEGABYTE
from spadille_host.season.annotations import ANNOTATIONS_FILE_NAME

DEFAULT_RESULT_COUNTS = (40, 50_000, 600_000)


def benchmark_import(work_directory, result_count):
    """Time importing `result_count` results, and the commands that then read or remove them."""
    ledger_directory = inputs.create_club_directory(work_directory / f"club-{result_count}", [], 0)
    annotations_path = ledger_directory / ANNOTATIONS_FILE_NAME
    directory_arguments = ("--folder", ledger_directory)
    delete_annotations = partial(annotations_path.unlink, missing_ok=True)
    for suffix in (".xlsx", ".csv"):
        file_path = inputs.create_spreadsheet(work_directory / f"paper{suffix}", result_count)
        file_megabytes = file_path.stat().st_size / MEGABYTE
        label = f"import, {result_count:,} results, {file_megabytes:.1f} MB of {suffix}"
        import_arguments = ("import", file_path, "--yes", *directory_arguments)
        benchmark_command(label, *import_arguments, prepare=delete_annotations)

    restore_annotations = partial(annotations_path.write_bytes, annotations_path.read_bytes())
    benchmark_command("  the same again", *import_arguments)
    benchmark_command("  season", "season", *directory_arguments)
    benchmark_command("  --list", "import", "--list", *directory_arguments)
    benchmark_command(
        "  --take-out", "import", "--take-out", 1, *directory_arguments, prepare=restore_annotations
    )


def benchmark_unusual_files(work_directory):
    """Time a very wide file, and one that causes a warning for every table and most names."""
    rng = random.Random(SEED)
    first_date = datetime.date(1990, 1, 1)
    dates = [str(first_date + datetime.timedelta(days=offset)) for offset in range(2500)]
    wide_rows = [["Navn", *dates]]
    for name in inputs.PLAYER_NAMES:
        wide_rows.append([name] + [rng.choice(["", "", "", "-3", "3"]) for _ in dates])
    unbalanced_rows = [
        [date, f"Gæst {guest_number}", f"{rng.uniform(-999, 999):.2f}"]
        for date in dates
        for guest_number in rng.sample(range(5000), 40)
    ]
    rows_by_label = {
        "a column for each of 2,500 dates": wide_rows,
        "100,000 results, and no table sums to zero": unbalanced_rows,
    }

    file_path = work_directory / "unusual.csv"
    ledger_directory = work_directory / "club-unusual"
    arguments = ("import", file_path, "--yes", "--folder", ledger_directory)
    delete_directory = partial(shutil.rmtree, ledger_directory, ignore_errors=True)
    for label, rows in rows_by_label.items():
        file_path.write_text("\n".join(map(";".join, rows)), encoding="utf-8")
        benchmark_command(f"import, {label}", *arguments, prepare=delete_directory)


def benchmark_invalid_files(work_directory):
    contents_by_label = {
        "a file over the limit": b"x" * (MAX_FILE_BYTES + 1),
        "20 MB of other text": fill_to_size_limit(b"Kaffe;og;kage\n"),
        "20 MB of one result": fill_to_size_limit(b"5.1.27;Ib;1\n"),
    }
    file_path = work_directory / "invalid.csv"
    arguments = ("import", file_path, "--folder", work_directory)
    for label, content in contents_by_label.items():
        file_path.write_bytes(content)
        benchmark_command(f"import refuses {label}", *arguments, expected_status=1)


def fill_to_size_limit(line):
    return line * (MAX_FILE_BYTES // len(line))


def main():
    result_counts = [int(argument) for argument in sys.argv[1:]] or DEFAULT_RESULT_COUNTS
    with tempfile.TemporaryDirectory() as temporary_path:
        work_directory = Path(temporary_path)
        for result_count in result_counts:
            benchmark_import(work_directory, result_count)
        benchmark_unusual_files(work_directory)
        benchmark_invalid_files(work_directory)


if __name__ == "__main__":
    main()
