"""Tests of `spadille import`: confirmation, duplicates, warnings and removal."""

from unittest import mock

import pytest

from spadille_host.config.editor import create_config_file
from spadille_host.paper_import.spreadsheet_reader import MAX_FILE_BYTES
from spadille_host.season.annotations import ANNOTATIONS_FILE_NAME
from support.cli import get_error_line

WEEK_CSV = "Dato;Navn;Resultat\n5.1.2027;Anna;5\n5.1.2027;Søren;-2\n5.1.2027;Carl;-3\n"
WEEK_SCORES = {"Anna": 5, "Søren": -2, "Carl": -3}


def test_import_without_yes_or_terminal_saves_nothing(club, tmp_path):
    (tmp_path / "week.csv").write_text(WEEK_CSV, encoding="utf-8")
    result = club.run_command("import", tmp_path / "week.csv")
    assert "Søren" in result.stdout and "--yes" in get_error_line(result)
    assert list(club.path.iterdir()) == []


def test_import_in_terminal_prompts_for_date_name_and_confirmation(club, tmp_path):
    create_config_file(club.path / "club.toml", changes={"club": ["Anna", "Søren", "Carl"]})
    file_path = tmp_path / "week.csv"
    file_path.write_text(
        WEEK_CSV.replace("5.1.", "5/1/").replace("Søren", "Sorn"), encoding="utf-8"
    )
    with mock.patch("spadille_host.commands.import_.sys"):
        result = club.run_command("import", file_path, user_input="2\ny\ny\n")
    assert "Sorn is not a member. Is it Søren?" in result.stdout
    assert club.get_player_field("evenings")["Søren"] == {"2027-05-01": -2}


def test_import_without_terminal_names_option_for_ambiguity(club):
    error_line = get_error_line(club.import_file(WEEK_CSV.replace("5.1.", "5/1/")))
    assert "--dates 'dmy' (5 January 2027) or --dates 'mdy' (1 May 2027)" in error_line


@pytest.mark.parametrize(
    "csv_text",
    [
        WEEK_CSV,
        "total,name,date\n-3.0,CARL,2027-01-05\n5,anna,2027-01-05\n-2,Søren,2027-01-05",
        "Tisch 4\n5.1.2027;Anna;5\n5.1.2027;Søren;-2\n5.1.2027;Carl;-3\n",
    ],
)
def test_import_of_duplicate_results_changes_nothing(club, csv_text):
    club.import_file(WEEK_CSV)
    original_bytes = (club.path / ANNOTATIONS_FILE_NAME).read_bytes()
    assert (
        "Nothing was changed"
        in club.import_file(csv_text, "--game", "skat", file_name="other.csv").stdout
    )
    assert (club.path / ANNOTATIONS_FILE_NAME).read_bytes() == original_bytes


def test_import_of_extended_file_adds_only_new_results(club):
    club.import_file(WEEK_CSV)
    result = club.import_file(
        WEEK_CSV + "5.1.2027;Anna;5\n5.1.2027;Bo;-5\n12.1.2027;Bo;1\n12.1.2027;Carl;-1"
    )
    assert "3 results are in the season already" in result.stdout
    assert club.get_scores() == {"Anna": 10, "Søren": -2, "Carl": -4, "Bo": -4}


def test_import_with_corrected_name_detects_duplicate_in_either_spelling(club):
    mistyped_csv = WEEK_CSV.replace("Søren", "Sørn")
    club.import_file(mistyped_csv, "--name", "Sørn", "Søren")
    for csv_text in (mistyped_csv, WEEK_CSV):
        assert "Nothing was changed" in club.import_file(csv_text).stdout
    assert club.get_scores() == WEEK_SCORES


@pytest.mark.parametrize(
    ("answer", "expected_scores"),
    [
        ("replace", {"Anna": 5, "Søren": -1, "Carl": -4}),
        ("add", {"Anna": 10, "Søren": -3, "Carl": -7}),
    ],
)
def test_import_of_conflicting_totals_needs_answer_and_can_be_removed(
    club, answer, expected_scores
):
    club.import_file(WEEK_CSV)
    conflicting_csv = WEEK_CSV.replace("-2", "-1").replace("-3", "-4")
    error_line = get_error_line(club.import_file(conflicting_csv))
    assert "already has 5 January 2027 (Anna 5; Søren −2; Carl −3)" in error_line
    for _ in range(2):
        club.import_file(conflicting_csv, "--same-day", answer, file_name="second.csv")
        assert club.get_scores() == expected_scores
    assert "second.csv" in club.run_command("import", "--list").stdout
    club.run_command("import", "--take-out", "2")
    assert club.get_scores() == WEEK_SCORES
    assert "no import 2" in get_error_line(club.run_command("import", "--take-out", "2"))


def test_import_preview_warns_of_suspicious_rows(club):
    club.add_session()
    output = club.import_file(
        "Dato;Bord;Navn;Sum\n5.1.27;1;Anna;2\n;;Bodil;-2\n;2;Jens;3\n;;Jens;-2\n;;Dorthe;\n"
        ";;Dorthe;0"
    ).stdout
    assert "table 1: a device also has an evening" in output
    assert "table 2: the totals add up to 1, not to zero" in output
    assert "table 1: the totals" not in output
    assert "table 2: a name stands twice" in output
    assert "Row 6 is left out" in output
    assert "Dorthe is not a member. Is it Dorte?" in output


def test_import_stores_game_and_measure(club):
    club.import_file(
        "Datum;Spiel;Name;Punkte\n5.1.27;Skat;Anna;812\n5.1.27;Skat;Bo;640", "--in", "list"
    )
    club.import_file("12.1.27;Anna;3\n12.1.27;Bo;-3")
    assert club.get_scores("--game", "skat", "--in", "list") == {"Anna": 812, "Bo": 640}
    assert club.get_scores("--game", "skat") == {"Anna": 3, "Bo": -3}
    assert "another unit" in club.export_season()["notices"][0]


def test_import_rejects_file_over_size_limit(club):
    assert "over 20 MB" in get_error_line(
        club.import_file(WEEK_CSV.encode().ljust(MAX_FILE_BYTES + 1))
    )
