"""Tests of the subcommands that annotate sessions, and of concurrent and interrupted writes."""

import random
import subprocess
import sys
import time

import pytest

from spadille_host.season.annotations import (
    ANNOTATIONS_FILE_NAME,
    edit_annotations,
    load_annotations,
)
from support.cli import get_error_line

# Saves `write_count` made-up session ids as excluded, and prints each one after it is saved.
WRITER_SCRIPT = """
import pathlib, sys
from spadille_host.season.annotations import edit_annotations
ledger_directory, id_prefix, write_count = sys.argv[1:]
for index in range(int(write_count)):
    with edit_annotations(pathlib.Path(ledger_directory)) as annotations:
        annotations.set_excluded(f"{id_prefix} {index}", True)
    print(f"{id_prefix} {index}", flush=True)
"""


def start_writer(ledger_directory, id_prefix, write_count, setup_code=""):
    script = setup_code + WRITER_SCRIPT
    command = [sys.executable, "-c", script, ledger_directory, id_prefix, str(write_count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_undated_session_matches_no_range_until_dated(club):
    club.add_session()
    undated_driver = club.add_session(date=None)
    original_bytes = undated_driver.ledger_path.read_bytes()
    assert club.get_scores()["Anna"] == 4
    assert club.get_scores("--from", "2027-01-01")["Anna"] == 2
    assert "until it has a date" in club.export_season("--from", "2027-01-01")["notices"][0]
    club.run_command("season", "date", undated_driver.session_id[:5], "12.01.2027")
    assert club.get_player_field("evenings", "--from", "2027-01-06")["Anna"] == {"2027-01-12": 2}
    assert club.export_season()["notices"] == []
    assert (club.path / undated_driver.ledger_path.name).read_bytes() == original_bytes


def test_placeholder_name_is_separate_person_in_each_session(club):
    first_driver = club.add_session(player_names=["Anna", "Bodil", "Player 3", "Dorte"])
    second_driver = club.add_session(
        player_names=["Anna", "Bodil", "Spiller 3", "Dorte"], date="2027-01-12"
    )
    assert "Who was Player 3?" in club.export_season()["notices"][0]
    club.run_command("season", "name", first_driver.session_id, "player 3", "Carl")
    scores = club.get_scores()
    assert (scores["Carl"], scores[f"Spiller 3 ({second_driver.session_id[:6]})"]) == (2, 2)


def test_name_and_merge_commands_split_and_join_people(club):
    club.add_session(player_names=["Jens", "Bodil", "Søren", "Dorte"])
    club.add_session(player_names=["Anna", "Jens", "Soeren", "Dorte"], date="2027-01-12")
    club.run_command("season", "name", "2027-01-12", "Jens", "Jens K")
    club.run_command("season", "merge", "Soeren", "Søren")
    assert club.get_scores() == {
        "Søren": 4,
        "Anna": 2,
        "Jens": 2,
        "Bodil": -2,
        "Jens K": -2,
        "Dorte": -4,
    }
    club.run_command("season", "merge", "Søren", "Soeren")
    assert club.get_scores()["Soeren"] == 4
    club.run_command("season", "merge", "Søren")
    assert (club.get_scores()["Soeren"], club.get_scores()["Søren"]) == (2, 2)


def test_merge_of_two_players_in_one_session_gives_warning(club):
    club.add_session()
    club.run_command("season", "merge", "Bodil", "Anna")
    assert "Two players count as Anna" in club.export_season()["notices"][0]


def test_leave_out_excludes_session_until_undone(club):
    club.add_session()
    practice_driver = club.add_session(date="2027-01-12")
    club.run_command("season", "leave-out", practice_driver.session_id)
    assert club.get_scores()["Anna"] == 2
    assert "left out" in club.run_command("season", "evenings").stdout
    club.run_command("season", "leave-out", practice_driver.session_id, "--undo")
    assert club.get_scores()["Anna"] == 4


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["leave-out", "2027-01-05"], "Several evenings"),
        (["leave-out", "nothing"], "no evening"),
        (["merge", "Ana", "Bodil"], "Did you mean Anna?"),
        (["merge", "Anna", "Bo\x1b[2J"], "cannot be a name"),
    ],
)
def test_invalid_annotation_is_rejected_and_not_saved(club, arguments, expected_error):
    club.add_session()
    club.add_session()
    assert expected_error in get_error_line(club.run_command("season", *arguments))
    assert not (club.path / ANNOTATIONS_FILE_NAME).exists()


@pytest.mark.parametrize("content", [b"", b'{"dates": {"a": 1', b'{"format": 2}', b"\xff\xfe"])
def test_corrupt_annotations_file_is_never_overwritten(club, content):
    (club.path / ANNOTATIONS_FILE_NAME).write_bytes(content)
    assert "is left as it is" in get_error_line(club.import_file("2027-01-05,Anna,0"))
    assert (club.path / ANNOTATIONS_FILE_NAME).read_bytes() == content


def test_concurrent_writers_lose_no_changes(club):
    writers = [start_writer(club.path, id_prefix, 40) for id_prefix in "abc"]
    saved_ids = [line for writer in writers for line in writer.communicate()[0].splitlines()]
    assert len(saved_ids) == 120
    assert sorted(load_annotations(club.path).excluded_session_ids) == sorted(saved_ids)


def test_killed_writer_loses_no_saved_changes(club):
    rng = random.Random(1)
    saved_ids = set()
    for id_prefix in "abcde":
        with start_writer(club.path, id_prefix, 10**6) as writer:
            saved_ids.add(writer.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.05))
            writer.kill()
            saved_ids.update(writer.stdout.read().splitlines())
        assert saved_ids <= set(load_annotations(club.path).excluded_session_ids)


@pytest.mark.parametrize("failing_function", ["os.fsync", "pathlib.Path.replace"])
def test_exit_during_write_keeps_old_annotations_and_releases_lock(club, failing_function):
    start_writer(club.path, "old", 1).communicate()
    setup_code = f"import os, pathlib; {failing_function} = lambda *_: os._exit(9)"
    writer = start_writer(club.path, "new", 1, setup_code)
    assert (writer.communicate()[0], writer.returncode) == ("", 9)
    with edit_annotations(club.path) as annotations:
        assert annotations.excluded_session_ids == ["old 0"]
