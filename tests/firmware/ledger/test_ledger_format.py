"""The ledger's records: their exact bytes, round trips, checksums and format version."""

import json
import random

import pytest

from spadille.ledger.entry import CLUB_BOX, KIND_PENALTY, Entry
from spadille.ledger.reading import entry_from
from spadille.ledger.record_codec import RECORD_ENTRY, RECORD_START, decode_record, encode_record
from spadille.scoring.facts import SEAT
from spadille.scoring.hand_draft import MODE_LIVE
from spadille.session import table_events
from spadille.storage.session_store import SessionStore
from spadille_host import evening
from spadille_host.errors import UserError
from support.all_games import GAMES, get_game_name
from support.evenings import PLAYER_NAMES, SessionDriver
from support.paths import FIXTURES_DIRECTORY

NEWLINE = 10
CARRIAGE_RETURN = 13


def serialize_fields(entry):
    """Return the fields as JSON, in which True differs from 1."""
    return json.dumps(entry.get_field_values(), sort_keys=True)


def get_fields_by_line(session_data):
    return {entry.line_number: entry.get_field_values() for entry in session_data.get_entries()}


def test_hand_record_is_one_row_of_facts_and_payments(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_hand("@0", "@2", "contract.better", "result.won", "3")
    assert driver.ledger_path.read_bytes().splitlines()[-1][9:] == (
        b"1 hand 1||0|0||0,2,better,Y,won,3|7,-7,7,-7|game:2 clubs:2 matador:3:3|1"
    )


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_entry_round_trip_preserves_every_field(tmp_path, game):
    all_fact_values = [value for _, allowed in game.facts if allowed != SEAT for value in allowed]
    synthetic_entry = Entry(1, KIND_PENALTY, 0, 0, [0, CLUB_BOX], [-5, 5])
    synthetic_entry.fact_values = all_fact_values + [0]
    synthetic_entry.is_voided = True
    entries = [synthetic_entry]
    driver = SessionDriver(tmp_path, game, PLAYER_NAMES, MODE_LIVE)
    for _ in range(40):
        driver.play_random_hands(1)
        entries.append(driver.session.state.last_entry)
    for entry in entries:
        record = decode_record(encode_record(1, RECORD_ENTRY, entry).strip())
        assert serialize_fields(entry_from(record.content)) == serialize_fields(entry)


def test_live_hand_stores_calls_and_trick_winners(tmp_path):
    driver = SessionDriver(tmp_path, entry_mode=MODE_LIVE)
    driver.play_hand(
        "pass", "bid.solo", "pass", "pass", "hearts", "@2", "@1", "@2", "@2", "@2", "0"
    )
    entry = evening.read(driver.ledger_path).get_entries()[0]
    assert (entry.calls, entry.trick_winners) == ("1=pass 2=solo 3=pass 0=pass", "21222")


def test_any_corrupt_byte_loses_at_most_one_record_and_is_counted(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(3)
    driver.save_session(table_events.add_player(driver.session, "Erik", 1))
    driver.play_random_hands(3)
    intact_data = driver.ledger_path.read_bytes()
    intact_fields = get_fields_by_line(evening.read(driver.ledger_path))
    rng = random.Random(1)
    for offset, byte in enumerate(intact_data):
        candidates = (byte ^ (1 << offset % 8), NEWLINE, 0)
        corrupt_data = bytearray(intact_data)
        corrupt_data[offset] = rng.choice(
            [candidate for candidate in candidates if candidate not in (byte, CARRIAGE_RETURN)]
        )
        driver.ledger_path.write_bytes(corrupt_data)

        session_data = evening.read(driver.ledger_path)
        remaining_fields = get_fields_by_line(session_data)
        assert len(remaining_fields) >= 5
        for line_number, field_values in remaining_fields.items():
            assert field_values == intact_fields[line_number]
        assert session_data.state.corrupt_record_count == 1
        assert session_data.state.table.player_names[-1] == "Erik"
        device_state = SessionStore(str(tmp_path)).open_session(driver.session_id).state
        assert device_state.totals == session_data.state.totals
        assert device_state.corrupt_record_count == 1


def test_read_rejects_foreign_file_and_newer_format(tmp_path):
    path = tmp_path / "x.ledger"
    path.write_bytes(b"")
    assert evening.read(path) is None
    path.write_bytes(b"Dear diary")
    with pytest.raises(UserError, match="not a Spadille ledger"):
        evening.read(path)
    path.write_bytes(encode_record(0, RECORD_START, {"format": 2}))
    with pytest.raises(UserError, match="later Spadille"):
        evening.read(path)


def test_format_1_fixture_opens_intact(tmp_path):
    """Never regenerate this fixture: it represents the ledgers that users already have."""
    fixture_path = FIXTURES_DIRECTORY / "format-1" / "session.ledger"
    # The payments that count. The ledger also has a voided Solo and an undone passed deal.
    better = (7, -7, 7, -7)
    penalty = (1, 1, 1, -3)
    live_solo = (6, -2, -2, -2)
    remise = (2 - 1, 2 - 1, -6 - 1 - 4, 2 - 1)  # Quadrille: the price, the stakes and a beast.
    payments_by_player = zip(better, penalty, live_solo, remise, strict=True)
    expected_totals = dict(enumerate(map(sum, payments_by_player)))

    session_data = evening.read(fixture_path)
    state = session_data.state
    assert state.totals == expected_totals
    assert (state.get_pool_total(), state.corrupt_record_count) == (8, 0)
    assert state.table.player_names[1] == "Søren"
    assert [entry.trick_winners for entry in session_data.get_entries()].count("01000") == 1

    (tmp_path / "sessions").mkdir()
    (tmp_path / "sessions" / "fixture.ledger").write_bytes(fixture_path.read_bytes())
    session = SessionStore(str(tmp_path)).open_session("fixture")
    assert (session.state.totals, session.table.carry) == (expected_totals, {"pool": 8})
