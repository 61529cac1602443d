"""Property tests: the season depends on the results, and not on how they were imported."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from spadille_host.paper_import.ambiguities import AmbiguityError
from spadille_host.paper_import.import_history import remove_import
from spadille_host.paper_import.preview import ImportPreview
from spadille_host.season.annotations import edit_annotations
from spadille_host.season.repository import SeasonRepository
from support.spreadsheets import build_workbook

NAMES = ["Anna", "Bo", "Carl", "Dora", "Søren", "Jürgen", "Erik", "Finn"]
DATES = ["2027-01-05", "2027-01-12", "2027-01-19"]


class Table(NamedTuple):
    date: str
    number: int
    totals: dict[str, int]


@st.composite
def generate_totals(draw, names):
    totals = [draw(st.integers(-9, 9)) for _ in names[1:]]
    return dict(zip(names, [-sum(totals), *totals], strict=True))


@st.composite
def generate_tables(draw):
    """Generate one or two zero-sum tables for each date. A player has one table on a date."""
    tables = []
    for date in DATES[: draw(st.integers(1, len(DATES)))]:
        names = draw(st.permutations(NAMES))
        for index in range(draw(st.integers(1, 2))):
            table_names = names[index * 4 :][: draw(st.integers(3, 4))]
            tables.append(Table(date, index + 1, draw(generate_totals(table_names))))
    return tables


def build_long_rows(tables):
    return [["Dato", "Bord", "Navn", "Resultat"]] + [
        [table.date, table.number, *item] for table in tables for item in table.totals.items()
    ]


def build_rows_without_tables(tables):
    return sorted([*item, table.date] for table in tables for item in table.totals.items())


def build_unnamed_rows(tables):
    return [["Name", "Total", "Date"], *build_rows_without_tables(tables)]


def build_titled_rows(tables):
    rows = []
    for table in tables:
        rows += [[f"Spielabend {table.date}, Tisch {table.number}"], ["Spieler", "Punkte"]]
        rows += [*map(list, table.totals.items()), [f"Summe Tisch {table.number}", 0]]
    return rows


def build_date_columns(tables):
    totals = sum_tables(tables)
    dates = sorted({table.date for table in tables})
    return [["Navn", *dates]] + [
        [name, *(totals.get((date, name), "") for date in dates)] for name in NAMES
    ]


def build_player_columns(tables):
    return [["Datum", *NAMES]] + [
        [table.date, *(table.totals.get(name, "") for name in NAMES)] for table in tables
    ]


def build_hand_rows(tables):
    rows = []
    for table in tables:
        totals = list(table.totals.values())
        rows += [[f"Bord {table.number}", table.date], ["Spil", *table.totals]]
        rows += [[1, *(3 * total for total in totals)], [2, *(-2 * total for total in totals)]]
        rows.append(["Sum", *totals])
    return rows


LAYOUTS = [
    build_long_rows,
    build_unnamed_rows,
    build_titled_rows,
    build_date_columns,
    build_player_columns,
    build_hand_rows,
]


def encode_csv(rows):
    return "\n".join(";".join(map(str, row)) for row in rows).encode()


def sum_tables(tables):
    return {(table.date, name): total for table in tables for name, total in table.totals.items()}


def read_season(directory):
    """Return each player's total on each date."""
    totals = Counter()
    for session in SeasonRepository(directory).sessions:
        for game in session.summary.games.values():
            for player_id, total in game.scores["counters"].items():
                totals[str(session.date), session.people[player_id]] += total
    return dict(totals)


def import_content(directory, content, same_day_answer):
    """Import `content`, and return its number. Only the same-day question may be asked."""
    repository = SeasonRepository(directory)
    answers = {}
    while True:
        try:
            return ImportPreview(repository, "file", content, answers).save_import(directory)
        except AmbiguityError as ambiguity:
            assert ambiguity.question_id == "same-day"
            answers[ambiguity.answer_key] = same_day_answer(ambiguity)


def answer_other_date(ambiguity):
    """Answer "add", after asserting that the question is about equal totals on two dates."""
    stored, new = (argument.translate("en")[:15] for argument in ambiguity.translatable.arguments)
    assert stored != new
    return "add"


@settings(derandomize=True, max_examples=80, deadline=None)
@given(generate_tables(), st.data())
def test_any_layouts_in_any_order_give_same_season(tables, data):
    subsets = st.lists(st.sampled_from(tables), min_size=1, unique_by=lambda table: table[:2])
    files = data.draw(st.permutations([tables, *data.draw(st.lists(subsets, max_size=4))]))
    with tempfile.TemporaryDirectory() as directory:
        for file_tables in files:
            rows = data.draw(st.sampled_from(LAYOUTS))(file_tables)
            content = data.draw(st.sampled_from([encode_csv, build_workbook]))(rows)
            import_content(Path(directory), content, answer_other_date)
            assert import_content(Path(directory), content, answer_other_date) is None
        assert read_season(Path(directory)) == sum_tables(tables)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(generate_totals(NAMES[:4]), min_size=2, max_size=5), st.data())
def test_latest_remaining_correction_counts_after_any_removals(versions, data):
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        tables_by_number = {}
        for totals in versions:
            tables = [Table(DATES[0], data.draw(st.integers(1, 2)), totals)]
            content = encode_csv(build_long_rows(tables))
            if number := import_content(directory, content, lambda _: "replace"):
                tables_by_number[number] = tables
        for number in data.draw(st.permutations(list(tables_by_number))):
            assert read_season(directory) == sum_tables(tables_by_number[max(tables_by_number)])
            with edit_annotations(directory) as annotations:
                remove_import(annotations, number)
            del tables_by_number[number]
        assert read_season(directory) == {}
