"""The content of the reports, for everything that a ledger can hold."""

import datetime
import io
import json
from pathlib import Path

import jsonschema
import openpyxl
import pytest

from spadille.i18n.translator import LANGUAGES
from spadille.ledger.record_codec import RECORD_HAND, RECORD_SETUP, decode_record, encode_record
from spadille.scoring.games import load_game
from spadille.session import table_events
from spadille_host import reports
from spadille_host.config import Config
from spadille_host.config.loader import include_example
from spadille_host.i18n.game_index import list_game_names
from spadille_host.reports.formats import FILE_SUFFIXES
from spadille_host.score.argument_parser import parse_facts
from support.evenings import PLAYER_NAMES, SessionDriver
from support.sample_sessions import (
    change_game,
    corrupt_records,
    create_mixed_session,
    create_two_hand_session,
    export_session_json,
    parse_csv,
    render_session,
)

SCHEMA = json.loads(Path(reports.__file__).with_name("export.schema.json").read_bytes())


def export_validated_json(driver):
    """Validate the JSON export against the schema, and return its one session."""
    document = json.loads(render_session(driver, "json"))
    jsonschema.validate(document, SCHEMA)
    (session,) = document["sessions"]
    assert set(session) == set(SCHEMA["$defs"]["session"]["properties"])
    assert set(session["lines"][0]["entry"]) == set(SCHEMA["$defs"]["entry"]["properties"])
    return session


def render_as_text(driver, output_format, language="en"):
    data = render_session(driver, output_format, language)
    if output_format != "xlsx":
        return data.decode()
    return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))])


def test_csv_row_has_facts_reasons_payments_and_totals(tmp_path):
    first_row, second_row = parse_csv(render_session(create_two_hand_session(tmp_path), "csv"))
    cells = [first_row[key] for key in ("Date", "Partner", "Matadors")]
    assert cells == ["2027-01-05", "Carl", "3"]
    assert first_row["Reasons"] == "game 2, ×2 clubs, +3 for 3 matadors"
    assert [second_row[name] for name in PLAYER_NAMES[:4]] == ["4", "-12", "4", "4"]
    assert [second_row[f"{name} total"] for name in PLAYER_NAMES[:4]] == ["11", "-19", "11", "-3"]


def test_reports_with_corrections_and_table_events_have_correct_totals(tmp_path):
    driver = create_mixed_session(tmp_path)
    rows = parse_csv(render_session(driver, "csv"))
    totals = {"Anna": 10, "Bodil": -2, "Carl": 4, "Dorte": -10, "Erik": -5, "Club box": 3}
    for name, total in totals.items():
        assert sum(int(row[name] or 0) for row in rows) == total
        assert int(rows[-1][f"{name} total"]) == total
    assert [row["Status"] for row in rows[:4]] == ["Corrected", "Struck out", "Struck out", ""]
    assert [rows[-1][f"{name} (kr)"] for name in ("Anna", "Bodil")] == ["2.50", "-0.50"]
    session = export_validated_json(driver)
    assert {"from": 3, "to": 0, "amount": 2.5} in session["settlement"]["transfers"]
    assert session["lines"][0]["earlier"][0]["payments"]["players"] == [7, -7, 7, -7, 0]
    assert session["lines"][-1]["status"] == "taken-back"
    page = render_as_text(driver, "html")
    assert "Anna +7, Bodil −7" in page and "Anna +5, Bodil −5" in page and "Taken back" in page


def test_csv_after_undo_and_redo_shows_no_correction(tmp_path):
    driver = create_two_hand_session(tmp_path)
    driver.undo_event()
    driver.redo_event()
    assert [row["Status"] for row in parse_csv(render_session(driver, "csv"))] == ["", ""]


@pytest.mark.parametrize("name", [*list_game_names(), "solo-whist"])
def test_reports_for_each_game_are_valid_and_translated(tmp_path, name):
    game = include_example(Config(), name).load_game(name)
    driver = SessionDriver(
        tmp_path, game, player_names=PLAYER_NAMES[: game.seat_count + 1], entry_mode=6
    )
    driver.play_random_hands(15)
    totals = driver.session.state.totals
    session = export_validated_json(driver)
    assert session["totals"]["players"] == [totals[player] for player in range(game.seat_count + 1)]
    assert all(len(line["entry"]["sitting_out"]) == 1 for line in session["lines"])
    for language in LANGUAGES:
        assert "‹" not in render_as_text(driver, "html", language)
        assert "‹" not in render_as_text(driver, "csv", language)
    for row, line in zip(parse_csv(render_session(driver, "csv")), session["lines"], strict=True):
        assert parse_facts(game, row["Facts"].split()) == line["entry"]["facts"]


def test_official_list_after_game_change_counts_only_its_game(tmp_path):
    driver = create_two_hand_session(tmp_path)
    driver.save_session(table_events.remove_player(driver.session, 3))
    change_game(driver, "skat")
    driver.play_hand("@0", "contract.clubs", "1", "took.61-89")  # 24, and 50 for winning
    driver.play_hand("@1", "contract.diamonds", "1", "took.31-60")  # −36 − 50; the others get 40
    list_rows = export_session_json(driver)["lists"]["skat"]
    assert [(row["player"], row["total"]) for row in list_rows] == [(0, 114), (2, 40), (1, -86)]
    last_row = parse_csv(render_session(driver, "csv"))[-1]
    cells = (last_row["Hand"], last_row["Bodil points"], last_row["Anna list"])
    assert cells == ("4", "-36", "114")
    assert "Official list" in render_as_text(driver, "html")


@pytest.mark.parametrize("output_format", FILE_SUFFIXES)
def test_report_of_corrupt_ledger_has_warning(tmp_path, output_format):
    driver = create_two_hand_session(tmp_path)
    corrupt_records(driver.ledger_path, b" 1 hand")
    assert "damaged in 1 place" in render_as_text(driver, output_format)
    assert export_session_json(driver)["totals"]["players"] == [4, -12, 4, 4]
    assert export_session_json(driver)["damage"] == {"records": 1, "lost_lines": [1]}


def test_csv_with_corrupt_player_name_uses_placeholder(tmp_path):
    driver = create_mixed_session(tmp_path)
    corrupt_records(driver.ledger_path, b"Erik")
    assert parse_csv(render_session(driver, "csv"))[-1]["?5 total"] == "-5"


@pytest.mark.parametrize("output_format", FILE_SUFFIXES)
def test_report_of_unknown_game_keeps_payments(tmp_path, output_format):
    driver = create_two_hand_session(tmp_path)
    unknown_setup = driver.session.setup.to_json() | {"game": "tarok"}
    with driver.ledger_path.open("ab") as file:
        file.write(encode_record(0, RECORD_SETUP, unknown_setup))
    assert "tarok" in render_as_text(driver, output_format)
    session = export_session_json(driver)
    assert session["totals"]["players"] == [11, -19, 11, -3]
    assert "Who played: Anna" in session["lines"][0]["entry"]["description"]
    assert "does not know" in session["warnings"][0]


def test_csv_uses_stored_payments_without_rescoring(tmp_path):
    driver = create_two_hand_session(tmp_path)
    altered_entry = driver.read_entry(2)
    altered_entry.payments = [100, -100, 0, 0]
    record_lines = list(filter(decode_record, driver.ledger_path.read_bytes().splitlines()))
    altered_record = encode_record(2, RECORD_HAND, altered_entry)
    driver.ledger_path.write_bytes(b"\n".join(record_lines[:-1]) + altered_record)
    assert parse_csv(render_session(driver, "csv"))[-1]["Anna total"] == "107"


def test_read_score_sheet_applies_name_and_date_overrides(tmp_path):
    driver = create_two_hand_session(tmp_path, date=None)
    assert parse_csv(render_session(driver, "csv"))[0]["Date"] == ""
    overrides = {"player_names": {0: "Jens", 1: "Jens"}, "date": datetime.date(2027, 3, 1)}
    last_row = parse_csv(render_session(driver, "csv", **overrides))[-1]
    assert (last_row["Date"], last_row["Jens"], last_row["Jens (2)"]) == ("2027-03-01", "4", "-12")


@pytest.mark.parametrize("output_format", FILE_SUFFIXES)
def test_report_of_session_without_hands_is_rendered(tmp_path, output_format):
    assert "ession" in render_as_text(SessionDriver(tmp_path, load_game("skat")), output_format)
