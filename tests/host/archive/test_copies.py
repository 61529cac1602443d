"""The rule for copies, as the season and the export show it."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from spadille.ledger.reading import entry_from
from spadille.ledger.record_codec import RECORD_ENTRY, RECORD_START, decode_record, encode_record
from spadille.session import rule_change, table_events
from spadille_host.archive.ledger_directory import list_ledgers, store_ledger
from support.cli import run_cli
from support.club_directory import ClubDirectory
from support.device_sessions import clone_table, corrupt_hand_record, count_hands
from support.ledger_copies import convert_to_windows_text, encode_line, remove_events
from support.sample_sessions import (
    correct_facts,
    create_mixed_session,
    play_lost_solo,
    play_won_better,
    toggle_voided,
)

BRANCH_ID = "0123456789ab"


@pytest.fixture
def club(tmp_path):
    return ClubDirectory(tmp_path)


@pytest.fixture
def driver(club):
    """Return a session of three hands, in each of which Anna wins 7."""
    driver = club.start_session()
    for _ in range(3):
        play_won_better(driver)
    return driver


def read_data(driver):
    return driver.ledger_path.read_bytes()


def write_copies(club, *copies):
    for index, data in enumerate(copies):
        (club.path / f"copy {index}.ledger").write_bytes(data)


def store_sessions(club, *drivers):
    for driver in drivers:
        store_ledger(club.path, driver.session_id, read_data(driver))


def settle_session(driver):
    driver.save_session(driver.session.with_changes({"ended": True}))


def export_sessions(club):
    """Run the export, and return the session in each JSON report that then exists."""
    result = club.run_command("export", "--no-device", "--format", "json", "--language", "en")
    assert result.exit_code == 0, result.output
    paths = sorted((club.path / "reports").glob("*.json"))
    return [json.loads(path.read_bytes())["sessions"][0] for path in paths]


def get_notices(club):
    return " ".join(club.export_season()["notices"])


def encode_reentered_hand(data, line_number, event_number):
    """Return the record with which a device enters the hand `line_number` of `data` again."""
    records = map(decode_record, data.splitlines())
    row = next(record.content for record in records if record and record[0] == line_number)
    return encode_record(event_number, RECORD_ENTRY, entry_from(row))


def encode_released_branch(driver, fork_event):
    """Return the ledger of `driver` as release 0.1.0 stored it when it conflicted with a file."""
    data = b""
    for line in filter(None, read_data(driver).splitlines()):
        event_number, kind, content = decode_record(line)
        if kind == RECORD_START:
            fields = {"id": BRANCH_ID, "parent": driver.session_id, "fork": fork_event}
            line = encode_record(0, kind, json.loads(content) | fields).splitlines()[1]
        elif (
            kind in (b"hand", b"entry") and (entry := entry_from(content)).line_number < fork_event
        ):
            entry.is_voided = True
            line = encode_record(event_number, kind, entry).strip()
        data += b"\n%s\n" % line
    return data


def test_longer_file_with_fewer_hands_does_not_hide_a_hand(club):
    driver = club.start_session()
    driver.play_random_hands(60)
    older_data = convert_to_windows_text(read_data(driver))
    driver.play_random_hands(1)
    corrupt_data = corrupt_hand_record(read_data(driver), 30) + b"\n"
    assert min(len(older_data), len(corrupt_data)) > len(read_data(driver))
    club.copy_ledgers(driver)
    write_copies(club, older_data, corrupt_data)
    assert count_hands(club.path) == dict.fromkeys(range(1, 62), 1)
    assert get_notices(club) == ""
    assert len(export_sessions(club)[0]["lines"]) == 61


@pytest.mark.parametrize(("line_number", "event_number"), [(2, 4), (3, 3), (3, 4)])
@pytest.mark.parametrize("is_stored", [False, True])
def test_lost_line_that_was_entered_again_counts_once(
    club, driver, line_number, event_number, is_stored
):
    data = read_data(driver)
    device_data = corrupt_hand_record(data, line_number)
    device_data += encode_reentered_hand(data, line_number, event_number)
    write_copies(club, data)
    if is_stored:
        store_ledger(club.path, driver.session_id, device_data)
    else:
        write_copies(club, data, device_data)
    (session,) = export_sessions(club)
    assert session["totals"]["players"] == [21, -21, 21, -21]
    assert session["warnings"] == []


@pytest.mark.parametrize("line_number", [2, 3])
@pytest.mark.parametrize("other_hand_count", [1, 4])
def test_lost_line_that_was_entered_again_counts_once_after_fork(
    club, driver, line_number, other_hand_count
):
    spare = clone_table(driver, 2)
    for _ in range(2):
        play_lost_solo(spare)  # Anna wins 4
    for _ in range(other_hand_count):
        play_won_better(driver)
    spare_data = corrupt_hand_record(read_data(spare), line_number)
    spare_data += encode_reentered_hand(read_data(spare), line_number, 6)
    write_copies(club, read_data(driver), spare_data)
    assert club.get_scores()["Anna"] == 21 + 2 * 4 + other_hand_count * 7


@pytest.mark.parametrize("is_spare_first", [True, False])
def test_copy_that_was_only_settled_gives_way(club, driver, is_spare_first):
    spare = clone_table(driver, 2)
    settle_session(spare)
    toggle_voided(driver, 2)
    for _ in range(20):
        play_won_better(driver)
    for device in (spare, driver) if is_spare_first else (driver, spare):
        store_sessions(club, device)
        sessions = export_sessions(club)
    (session,) = sessions
    assert (session["id"], session["ended"]) == (driver.session_id, False)
    assert session["totals"]["players"] == [154, -154, 154, -154]
    assert club.get_scores()["Anna"] == 154
    assert get_notices(club) == ""


def test_copy_that_gives_way_keeps_its_correction(club, driver):
    spare = clone_table(driver, 2)
    toggle_voided(spare, 1)
    play_won_better(driver)
    store_sessions(club, spare, driver)
    (session,) = export_sessions(club)
    assert session["totals"]["players"][0] == 21
    assert "Corrections made on another device are included. Lines: 1." in get_notices(club)


@pytest.mark.parametrize("spare_hand_count", [1, 3])
def test_corrections_in_both_diverged_copies_count(club, driver, spare_hand_count):
    spare = clone_table(driver, 2)
    toggle_voided(driver, 1)
    correct_facts(spare, 2, matadors=1)  # the hand now pays 5
    for _ in range(2):
        play_won_better(driver)
    for _ in range(spare_hand_count):
        play_lost_solo(spare)
    write_copies(club, read_data(driver), read_data(spare))
    assert club.get_scores()["Anna"] == 5 + 7 + 2 * 7 + spare_hand_count * 4
    assert "gone on in two ways" in get_notices(club)
    assert "gone on in two ways" in club.run_command("export", "--no-device").stderr


def test_tariff_change_in_branch_applies_to_shared_hands(club, driver):
    spare = clone_table(driver, 2)
    options = {"matador": 2}  # a shared hand now pays 4 + 6
    spare.save_session(rule_change.change_rules(spare.session, spare.ledger, options, None, 1)[0])
    play_won_better(driver)
    store_sessions(club, driver, spare)
    (session,) = export_sessions(club)
    assert session["totals"]["players"][0] == 3 * 10 + 7
    rules_by_setup = {setup["number"]: setup["rules"] for setup in session["setups"]}
    setup_ids = [line["entry"]["setup"] for line in session["lines"]]
    assert [rules_by_setup[setup_id]["matador"] for setup_id in setup_ids] == [2, 2, 2, 1]


def test_conflicting_corrections_are_reported(club, driver):
    spare = clone_table(driver, 2)
    correct_facts(driver, 2, matadors=1)
    correct_facts(spare, 2, matadors=2)
    play_won_better(driver)
    store_sessions(club, spare, driver)
    assert club.get_scores()["Anna"] == 7 + 5 + 7 + 7
    assert "Check these lines: 2." in get_notices(club)


def test_penalty_in_diverged_copy_counts(club, driver):
    spare = clone_table(driver, 2)
    spare.save_session(table_events.record_penalty(spare.session, 1, 3))
    play_won_better(driver)
    store_sessions(club, spare, driver)
    assert club.get_scores()["Anna"] == 28 + 3


def test_export_removes_report_of_branch_that_became_the_session(club, driver):
    spare = clone_table(driver, 2)
    play_lost_solo(spare)
    for _ in range(2):
        play_won_better(driver)
    store_sessions(club, driver, spare)
    assert sorted(session["totals"]["players"][0] for session in export_sessions(club)) == [4, 35]
    for _ in range(2):
        play_lost_solo(spare)
    store_sessions(club, spare)
    assert sorted(session["totals"]["players"][0] for session in export_sessions(club)) == [14, 33]


def test_branch_of_released_version_keeps_its_id_and_grows(club, driver):
    spare = clone_table(driver, 2)
    play_won_better(driver)
    play_lost_solo(spare)
    club.copy_ledgers(driver)
    (club.path / f"{BRANCH_ID}.ledger").write_bytes(encode_released_branch(spare, 4))
    assert club.get_scores()["Anna"] == 28 + 4
    toggle_voided(spare, 1)
    for _ in range(2):
        play_lost_solo(spare)
    store_sessions(club, spare)
    totals = {session["id"]: session["totals"]["players"][0] for session in export_sessions(club)}
    assert totals == {driver.session_id: 21, BRANCH_ID: 12}


def test_branch_of_released_version_replaces_parent_that_was_only_settled(club, driver):
    spare = clone_table(driver, 2)
    settle_session(spare)
    play_won_better(driver)
    club.copy_ledgers(spare)
    (club.path / f"{BRANCH_ID}.ledger").write_bytes(encode_released_branch(driver, 4))
    assert len(export_sessions(club)) == 2
    store_sessions(club, driver)
    assert [session["totals"]["players"][0] for session in export_sessions(club)] == [28]


def test_restored_branch_does_not_count_twice(club, driver):
    spare = clone_table(driver, 2)
    play_won_better(driver)
    play_lost_solo(spare)
    toggle_voided(spare, 1)
    store_sessions(club, driver, spare)
    for ledger in list_ledgers(club.path):  # restore to a third device, and fetch from it
        store_ledger(club.path, ledger.stem, ledger.read_bytes())
    assert club.get_scores()["Anna"] == 21 + 4
    for device in (driver, spare):
        play_won_better(device)
    store_sessions(club, driver, spare)
    assert club.get_scores()["Anna"] == 21 + 4 + 14
    assert len(list_ledgers(club.path)) == 2


def test_empty_ledger_gets_a_notice_unless_another_copy_exists(club, driver):
    club.add_session()
    (club.path / driver.ledger_path.name).touch()
    expected_notice = f"{driver.ledger_path.name} is empty"
    assert expected_notice in get_notices(club)
    assert expected_notice in club.run_command("export", "--no-device").stderr
    write_copies(club, read_data(driver))
    assert get_notices(club) == ""


def test_file_named_after_another_session_is_not_merged_into_it(club, driver):
    other_driver = club.start_session()
    play_lost_solo(other_driver)
    shutil.copy(other_driver.ledger_path, club.path / driver.ledger_path.name)
    store_sessions(club, driver)
    assert club.get_scores()["Anna"] == 21 + 4


def test_store_ledger_joins_fragments_without_start(club, driver):
    data = read_data(driver)
    store_ledger(club.path, driver.session_id, remove_events(data, {0, 2}))
    store_ledger(club.path, driver.session_id, remove_events(data, {2, 3}))
    assert "is damaged" in get_notices(club)
    store_ledger(club.path, driver.session_id, remove_events(data, {0, 1, 3}))
    assert [ledger.read_bytes() for ledger in list_ledgers(club.path)] == [data]


def test_missing_correction_is_reported_as_corruption(club, driver):
    toggle_voided(driver, 1)
    play_won_better(driver)
    write_copies(club, remove_events(read_data(driver), {4}))
    assert "is damaged" in get_notices(club)


def test_json_events_survive_byte_order_mark(club, driver):
    settle_session(driver)
    lines = list(filter(None, read_data(driver).splitlines()))
    table_line = next(line for line in lines if b" 0 table " in line)
    # The mark directly precedes the only copy of the first event.
    other_lines = [line for line in lines if line != table_line]
    driver.ledger_path.write_bytes(convert_to_windows_text(b"\n".join([table_line, *other_lines])))
    club.copy_ledgers(driver)
    assert [event["event"] for event in export_sessions(club)[0]["events"]] == [0, 4]


@pytest.mark.parametrize(
    "body",
    [
        b"nonsense",
        b"4 hand 99999999999||0|0|||1,-1,1,-1||1",
        b"4 hand 4||0|0|0,999999999||1,-1||1",
        b'4 hand 4||0|0|||"x",1||1',
        b"4 hand 4||0|0||9,2,better,Y,won,3|7,-7,7,-7||1",
        b'4 table {"set":{"lines":99999999999}}',
        b'4 table {"set":{"money":{"worth":1,"coin":0}}}',
        b'4 table {"set":{"names":["\\ud800"]}}',
        b"4 table " + b"[" * 100_000,
        b'4 setup {"game":7,"rules":{},"facts":[]}',
    ],
    ids=range(10),
)
def test_record_with_invalid_content_fails_only_its_session(club, driver, body):
    club.add_session()
    write_copies(club, read_data(driver) + encode_line(body))
    result = club.run_command("export", "--no-device", "--output", "-", "--format", "json")
    assert result.exit_code == 1
    assert "copy 0.ledger holds a record that Spadille does not understand" in result.stderr
    assert len(json.loads(result.stdout)["sessions"]) == 1
    assert "copy 0.ledger cannot be read" in get_notices(club)


@pytest.fixture(scope="module", params=["one-device", "three-devices"])
def device_ledgers(request, tmp_path_factory):
    """Return the id of a session, its ledger on each device, and the season of those ledgers."""
    club = ClubDirectory(tmp_path_factory.mktemp("copies"))
    drivers = [create_mixed_session(club.root_directory / "device")]
    if request.param == "three-devices":
        drivers += [clone_table(drivers[0], seed) for seed in (2, 3)]
        toggle_voided(drivers[1], 1)
        drivers[0].play_random_hands(4)
        drivers[1].play_random_hands(2)
    settle_session(drivers[-1])
    store_sessions(club, *drivers)
    return drivers[0].session_id, [read_data(driver) for driver in drivers], club.export_season()


def generate_copies(data, rng):
    """Yield altered copies of `data`, such that each line is intact in at least one of them."""
    lines = data.split(b"\n")
    line_indexes = [index for index, line in enumerate(lines) if line]
    corrupt_indexes = rng.sample(line_indexes, rng.choice([0, 2, 6]))
    for indexes in (corrupt_indexes[::2], corrupt_indexes[1::2]):
        yield b"\n".join(
            flip_bit(line, rng) if index in indexes else line for index, line in enumerate(lines)
        )
    for _ in range(rng.randrange(4)):
        older_data = data[: rng.randrange(data.index(b" 2 hand "), len(data))]
        yield rng.choice([older_data, flip_bit(older_data, rng)])
    if rng.random() < 0.3:
        yield data.replace(b" 0 start ", b" 0 stort ")


def flip_bit(data, rng):
    corrupt_data = bytearray(data)
    corrupt_data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(corrupt_data)


@settings(derandomize=True, phases=[Phase.generate], max_examples=60, deadline=None)
@given(seed=st.integers(0, 2**32), is_stored=st.booleans())
def test_any_set_of_copies_gives_the_same_season(device_ledgers, seed, is_stored):
    session_id, ledgers, expected_season = device_ledgers
    rng = random.Random(seed)
    copies = [copy for data in ledgers for copy in generate_copies(data, rng)]
    rng.shuffle(copies)
    names = [session_id, f"{session_id} (1)", BRANCH_ID, *map(str, range(len(copies)))]
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        for name, data in zip(rng.sample(names, len(copies)), copies, strict=True):
            if is_stored and rng.random() < 0.5:
                store_ledger(directory, session_id, data)
            elif not (path := directory / f"{name}.ledger").exists():
                path.write_bytes(rng.choice([data, convert_to_windows_text(data)]))
            else:
                path.with_stem("other").write_bytes(data)
        result = run_cli("season", "--folder", directory, "--format", "json")
        assert json.loads(result.stdout) == expected_season


def test_branch_omits_payments_made_before_its_fork(club, driver):
    # Nothing has been paid for the three hands of 7 counters, although "each" now implies it.
    table_money = {"currency": "kr", "worth": 10000, "pay": "each"}
    driver.save_session(driver.session.with_changes({"money": table_money}))
    spare = clone_table(driver, 2)
    play_won_better(spare)
    for _ in range(2):
        play_lost_solo(driver)
    store_sessions(club, driver, spare)
    results = [session["settlement"]["results"] for session in export_sessions(club)]
    annas_amounts = [(result[0]["amount"], result[0]["paid"]) for result in results]
    assert sorted(annas_amounts) == [(7, 7), (3 * 7 + 2 * 4, 2 * 4)]
