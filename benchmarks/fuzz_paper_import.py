"""Fuzz the paper import under a memory limit. Each file must give a result or a `UserError`.

Usage: python benchmarks/fuzz_paper_import.py [DURATION_SECONDS [SEED]]

It mutates cells, a workbook's XML and raw bytes, answers questions at random, and saves and removes
imports. The memory limit needs Linux. A file that fails is written to the temporary directory.
"""

import io
import random
import resource
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path

import _paths  # noqa: F401

from spadille.i18n.translator import LANGUAGES
from spadille_host.errors import UserError
from spadille_host.paper_import.ambiguities import AmbiguityError
from spadille_host.paper_import.import_history import remove_import
from spadille_host.paper_import.preview import ImportPreview
from spadille_host.season.annotations import edit_annotations
from spadille_host.season.imported_results import list_active_results
from spadille_host.season.repository import SeasonRepository
from support.spreadsheets import build_workbook

MEMORY_LIMIT_BYTES = 1024**3
MAX_QUESTION_COUNT = 200
MAX_STORED_IMPORT_COUNT = 5
SEED_FILES = [
    "Dato;Bord;Navn;Resultat\n19.01.2027;1;Anna;40\n;;Bo;-10\n;;Carl;-30\n;;Sum bord 1;0",
    "Datum;Serie;Spieler;Punkte\n19.1.27;1;Anna;600\n;;Bo;450\n;2;Anna;200\n;;Bo;700",
    "Navn;5/1;12/1-2027;?;Ekstra 19.1.2027;I alt\nAnna;12;5;1;3;21\nBo;-12;-5;-1;-3;-21",
    "Datum;Anna;Bo;Carl\n05.01.2027;10;-4;-6\n19.01.2027;4;-2;-2\n;14;-6;-8",
    "19.01.2027\nspil;Anna;Bo;Carl\n1;8;-4;-4\n2;2;-4;2\nSum;10;-8;-2",
    "Name;Total\nAnna;6\nBo;-6\nSpilleaften 19. januar 2027, bord 2\nAnna;1,5\nCarl;-1,5",
]
SEED_SHEETS = [[line.split(";") for line in text.splitlines()] for text in SEED_FILES]
CELLS = [cell for sheet in SEED_SHEETS for row in sheet for cell in row]
CELLS += ["1e99", "1.250", "²", "٣", "-", '"', "\u200b", "9" * 5000, "31.2.27", "Skat", "{0}|", "ß"]
CELLS += [0, -1.5, 1e300, 46392, True, "Bord " + "9" * 30, "Kim Sum", "Snit", "1 " * 3000]
BYTE_TOKENS = [b"", b"\0", b"\xff", b"<", b'"', b"-1", b"9" * 12, b"XFD", b"\n", b",", b"&#0;"]


def mutate_rows(rng, rows):
    rows = [list(row) for row in rows]
    for _ in range(rng.randrange(5)):
        row = rng.choice(rows)
        index = rng.randrange(len(row) + 1)
        match rng.randrange(5):
            case 0:
                row.insert(index, rng.choice(CELLS))
            case 1:
                del row[index : index + 1]
            case 2:
                rows.insert(rng.randrange(len(rows) + 1), list(rng.choice(rng.choice(SEED_SHEETS))))
            case 3:
                rows += [list(other_row) for other_row in rng.choice(SEED_SHEETS)]
            case _:
                row[index : index + 1] = [rng.choice(CELLS)]
    return rows


def mutate_bytes(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        index = rng.randrange(len(content) + 1)
        content[index : index + rng.randrange(3)] = rng.choice([*BYTE_TOKENS, rng.randbytes(1)])
    return bytes(content)


def mutate_workbook_member(rng, content):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as target:
        mutated_name = rng.choice([name for name in source.namelist() if name.startswith("xl/")])
        for name in source.namelist():
            member = source.read(name)
            target.writestr(name, mutate_bytes(rng, member) if name == mutated_name else member)
    return file.getvalue()


def generate_file(rng):
    sheets = [mutate_rows(rng, rng.choice(SEED_SHEETS)) for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.4:
        content = build_workbook(*sheets)
        if rng.random() < 0.6:
            content = mutate_workbook_member(rng, content)
    else:
        text = "\n".join(map(rng.choice(";\t,").join, (map(str, row) for row in sheets[0])))
        content = text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    return mutate_bytes(rng, content) if rng.random() < 0.2 else content


def import_file(rng, directory, content):
    """Import `content` with random answers, and return the name of the outcome."""
    repository = SeasonRepository(directory)
    answers = {}
    for _ in range(MAX_QUESTION_COUNT):
        try:
            preview = ImportPreview(repository, "file", content, answers)
            break
        except AmbiguityError as ambiguity:
            dates = ["2027-01-19"] if ambiguity.accepts_date else []
            answers[ambiguity.answer_key] = rng.choice([*ambiguity.choices, *dates])
        except UserError as error:
            assert len(error.translate(rng.choice(LANGUAGES)).splitlines()) == 1
            return "error"
    else:
        raise AssertionError(f"more than {MAX_QUESTION_COUNT} questions")
    for message in preview.describe_overlap() + preview.warnings:
        message.translate(rng.choice(LANGUAGES))
    if not (import_number := preview.save_import(directory)):
        return "duplicate"
    with edit_annotations(directory) as annotations:
        if rng.random() < 0.3:
            remove_import(annotations, import_number)
            expected_results = Counter(list_active_results(repository.annotations))
            assert Counter(list_active_results(annotations)) == expected_results
        elif len(annotations.imports) > MAX_STORED_IMPORT_COUNT:
            remove_import(annotations, rng.choice(list(annotations.imports)))
    return "result"


def main():
    duration_seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 120
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    outcome_counts = Counter()
    longest_seconds = 0
    deadline = time.monotonic() + duration_seconds
    with tempfile.TemporaryDirectory() as directory:
        while (start_time := time.monotonic()) < deadline:
            content = generate_file(rng)
            try:
                outcome_counts[import_file(rng, Path(directory), content)] += 1
            except KeyboardInterrupt:
                raise
            except BaseException:  # A panic in Calamine is not an Exception.
                outcome_counts["failure"] += 1
                traceback.print_exc(limit=-3)
                with tempfile.NamedTemporaryFile(prefix="fuzz-import-", delete=False) as file:
                    file.write(content)
                print(f"The input is in {file.name}.", file=sys.stderr)
            longest_seconds = max(longest_seconds, time.monotonic() - start_time)
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{outcome_counts.total()} files: {dict(outcome_counts)}")
    print(f"Slowest file: {longest_seconds:.2f} s. Peak memory: {peak_megabytes} MB.")
    return 1 if outcome_counts["failure"] else 0


if __name__ == "__main__":
    sys.exit(main())
