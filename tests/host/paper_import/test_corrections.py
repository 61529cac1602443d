"""Tests of corrected tables, further rounds, and the removal of imports."""

import datetime
import json
import shutil
from pathlib import Path
from unittest import mock

import pytest

from spadille_host.config.editor import create_config_file
from spadille_host.season.annotations import (
    ANNOTATIONS_FILE_NAME,
    edit_annotations,
    load_annotations,
)
from spadille_host.season.repository import SeasonRepository
from support.cli import get_error_line

RELEASED_NOTES_PATH = Path(__file__).parents[2] / "fixtures/format-1/club" / ANNOTATIONS_FILE_NAME
WEEK_SCORES = {"Anna": 40, "Bent": -10, "Jens K": -50, "Carl": 20}
CORRECTED_SCORES = WEEK_SCORES | {"Anna": 45, "Bent": -15}
REPLACE = ("--same-day", "replace")
ADD = ("--same-day", "add")


def build_csv(scores=WEEK_SCORES, date="19.01.2027", table="1"):
    rows = "".join(f"{date};{table};{name};{total}\n" for name, total in scores.items())
    return "Dato;Bord;Navn;Resultat\n" + rows


def remove_import(club, import_number):
    assert club.run_command("import", "--take-out", import_number).exit_code == 0


def override_date(club, date):
    """Set the date of the only session, as the club's page does."""
    (session,) = SeasonRepository(club.path).sessions
    with edit_annotations(club.path) as annotations:
        annotations.set_date(session.root_id, date)


@pytest.mark.parametrize(
    ("csv_text", "expected_scores"),
    [
        (
            build_csv().replace("Jens K", "Jens P"),
            {"Anna": 40, "Bent": -10, "Jens P": -50, "Carl": 20},
        ),
        (build_csv(date="12.01.2027"), WEEK_SCORES),
        (build_csv(table="2"), WEEK_SCORES),
        (build_csv(CORRECTED_SCORES), CORRECTED_SCORES),
        (build_csv(CORRECTED_SCORES, table="2"), CORRECTED_SCORES),
        (build_csv({"Anna": 45, "Bent": -15}), CORRECTED_SCORES),
    ],
)
@pytest.mark.parametrize("removed_number", [1, 2])
def test_corrected_table_replaces_stored_one(club, csv_text, expected_scores, removed_number):
    club.import_file(build_csv())
    assert "--same-day 'replace'" in get_error_line(club.import_file(csv_text))
    output = club.import_file(csv_text, *REPLACE).stdout
    assert "This replaces 19 January 2027, table 1" in output and "not to zero" not in output
    assert club.get_scores() == expected_scores
    assert "Nothing was changed" in club.import_file(csv_text).stdout
    remove_import(club, removed_number)
    assert club.get_scores() == (expected_scores if removed_number == 1 else WEEK_SCORES)


@pytest.mark.parametrize("table", ["1.0", "1,0", "01", "Bord 1", ""])
def test_other_spelling_of_table_is_duplicate(club, table):
    club.import_file(build_csv())
    assert "Nothing was changed" in club.import_file(build_csv(table=table)).stdout


@pytest.mark.parametrize("date", ["12.01.2027", "19.01.2027"])
def test_table_with_overridden_date_is_duplicate_under_either_date(club, date):
    club.import_file(build_csv())
    override_date(club, datetime.date(2027, 1, 12))
    assert "Nothing was changed" in club.import_file(build_csv(date=date)).stdout
    club.import_file(build_csv(CORRECTED_SCORES, date), *REPLACE)
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-12": 45}


def test_new_table_does_not_inherit_overridden_date(club):
    club.import_file(build_csv())
    override_date(club, datetime.date(2027, 1, 12))
    club.import_file(build_csv(CORRECTED_SCORES), *ADD)
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-12": 40, "2027-01-19": 45}


def test_zero_sum_check_applies_to_stored_table(club):
    club.import_file(build_csv())
    output = club.import_file(build_csv({"Anna": 45}), *REPLACE, "--answer", "absent.1", "keep")
    assert "the totals add up to 5, not to zero" in output.stdout


def test_table_without_one_player_needs_answer(club):
    club.import_file(build_csv(WEEK_SCORES | {"Dora": 7}))
    assert "Dora 7" in get_error_line(club.import_file(build_csv(), *REPLACE))
    club.import_file(build_csv(), *REPLACE, "--answer", "absent.1", "remove")
    assert club.get_scores() == WEEK_SCORES


def test_table_with_added_player_is_stored_whole(club):
    club.import_file(build_csv({"Anna": 40, "Bent": -10, "Jens K": -50}))
    club.import_file(build_csv())
    remove_import(club, 1)
    assert club.get_scores() == WEEK_SCORES


def test_correction_keeps_other_players_of_unnamed_table(club):
    other_scores = {"Erik": 3, "Finn": -3}
    club.import_file(build_csv(WEEK_SCORES | other_scores, table=""))
    club.import_file(build_csv(CORRECTED_SCORES, table=""), *REPLACE)
    assert club.get_scores() == CORRECTED_SCORES | other_scores


def test_correction_of_one_of_two_rounds_needs_answer(club):
    club.import_file(build_csv({"Anna": 1, "Bo": -1}))
    club.import_file(build_csv({"Anna": 20, "Bo": -20}), *ADD)
    csv_text = build_csv({"Anna": 300, "Bo": -300})
    assert "Which table does" in get_error_line(club.import_file(csv_text, *REPLACE))
    club.import_file(csv_text, *REPLACE, "--answer", "corrected.1", "2")
    assert club.get_scores() == {"Anna": 301, "Bo": -301}


def test_equal_totals_in_another_game_count_separately(club):
    csv_text = build_csv({"Anna": 12, "Bo": -12})
    club.import_file(csv_text, "--game", "skat")
    club.import_file(csv_text, "--game", "lhombre", *ADD)
    assert club.get_scores()["Anna"] == 24
    assert club.get_scores("--game", "lhombre")["Anna"] == 12


def test_extended_file_inherits_game_and_unit(club):
    options = ("--game", "skat", "--in", "list")
    csv_text = "5.1.27;Anna;600\n5.1.27;Bo;400\n"
    club.import_file(csv_text, *options)
    club.import_file(csv_text + "12.1.27;Anna;1\n12.1.27;Bo;2")
    assert club.get_scores(*options) == {"Anna": 601, "Bo": 402}


def test_second_round_with_equal_totals_is_added_once(club):
    club.import_file(build_csv())
    for _ in range(2):
        club.import_file(build_csv(), *ADD)
        assert club.get_scores()["Anna"] == 80


def test_add_answer_does_not_double_file_of_several_dates(club):
    csv_text = build_csv() + build_csv(CORRECTED_SCORES, "26.01.2027")
    club.import_file(csv_text)
    assert "Nothing was changed" in club.import_file(csv_text, *ADD).stdout


def test_each_conflict_has_own_prompt(club, tmp_path):
    club.import_file("5.1.27;Anna;1\n5.1.27;Bo;-1\n12.1.27;Anna;2\n12.1.27;Bo;-2")
    file_path = tmp_path / "second.csv"
    file_path.write_text("5.1.27;Anna;10\n5.1.27;Bo;-10\n12.1.27;Anna;20\n12.1.27;Bo;-20")
    with mock.patch("spadille_host.commands.import_.sys"):
        club.run_command("import", file_path, user_input="1\n2\ny\n")
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-05": 10, "2027-01-12": 22}


def test_name_option_suppresses_prompt_in_any_letter_case(club, tmp_path):
    create_config_file(club.path / "club.toml", changes={"club": ["Anna", "Søren", "Carl"]})
    file_path = tmp_path / "week.csv"
    file_path.write_text("5.1.27;Anna;1\n5.1.27;Sorn;-1")
    with mock.patch("spadille_host.commands.import_.sys"):
        result = club.run_command("import", file_path, "--name", "SORN", "Carl", user_input="y\n")
    assert "Is Sorn" not in result.output
    assert club.get_scores() == {"Anna": 1, "Carl": -1}


def test_removal_of_middle_correction_keeps_last_one(club):
    club.import_file(build_csv())
    club.import_file(build_csv(date="12.01.2027"), *REPLACE)
    club.import_file(build_csv(CORRECTED_SCORES, "12.01.2027"), *REPLACE)
    remove_import(club, 2)
    assert club.get_scores() == CORRECTED_SCORES
    remove_import(club, 3)
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-19": 40}


def test_removal_clears_answers_and_annotations(club):
    club.import_file(build_csv(), "--name", "Bent", "Bo")
    override_date(club, datetime.date(2027, 1, 12))
    remove_import(club, 1)
    annotations = load_annotations(club.path)
    assert (annotations.name_overrides, annotations.date_overrides) == ({}, {})
    club.import_file(build_csv())
    assert club.get_player_field("evenings")["Bent"] == {"2027-01-19": -10}


def test_removal_of_correction_restores_name_override(club):
    club.import_file(build_csv(), "--name", "Bent", "Bo")
    club.import_file(build_csv(CORRECTED_SCORES), *REPLACE, "--name", "Bent", "Bodil")
    assert club.get_scores()["Bodil"] == -15
    remove_import(club, 2)
    assert club.get_scores()["Bo"] == -10


def test_import_of_release_0_1_0_is_matched_and_removable(club):
    shutil.copy(RELEASED_NOTES_PATH, club.path)
    assert club.get_scores() == {"Anna": 12, "Søren Ærø": -12}
    csv_text = build_csv({"Anna": 12, "Søren Ærø": -12})
    assert "Nothing was changed" in club.import_file(csv_text).stdout
    remove_import(club, 1)
    expected_notes = json.loads(RELEASED_NOTES_PATH.read_bytes()) | {"imports": {}}
    assert json.loads((club.path / ANNOTATIONS_FILE_NAME).read_bytes()) == expected_notes


@pytest.mark.parametrize(
    ("removed_number", "expected_scores"), [(1, CORRECTED_SCORES), (2, WEEK_SCORES)]
)
def test_partial_correction_of_release_0_1_0_leaves_whole_table(
    club, removed_number, expected_scores
):
    rows = [
        ["2027-01-19", name, str(total), "1", "", "counters"] for name, total in WEEK_SCORES.items()
    ]
    new_rows = [[*row[:2], str(CORRECTED_SCORES[row[1]]), *row[3:]] for row in rows[:2]]
    imports = {
        "1": {"file": "a.csv", "made": "2027-01-20", "rows": rows, "replaces": []},
        "2": {"file": "b.csv", "made": "2027-01-21", "rows": new_rows, "replaces": rows[:2]},
    }
    notes = {"format": 1, "imports": imports, "last_import": 2}
    (club.path / ANNOTATIONS_FILE_NAME).write_text(json.dumps(notes))
    assert club.get_scores() == CORRECTED_SCORES
    remove_import(club, removed_number)
    assert club.get_scores() == expected_scores
