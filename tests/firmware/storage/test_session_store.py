"""The checkpoint, the draft and journal recovery, on CPython."""

import json

import pytest

from spadille import VERSION
from spadille.ledger.journal import apply_journal
from spadille.ledger.record_codec import decode_record, encode_record
from spadille.session import rule_change
from spadille.storage.session_store import SessionStore
from spadille_host import evening
from support.evenings import SessionDriver

BETTER_HAND = ("@0", "@2", "contract.better", "result.won", "3")


def open_state(driver):
    return SessionStore(str(driver.root_directory)).open_session(driver.session_id).state


def test_checkpoint_matches_state_rebuilt_from_ledger(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(40)
    cached_state = open_state(driver)
    (tmp_path / "work" / "checkpoint").write_bytes(b"garbage")
    rebuilt_state = open_state(driver)
    assert cached_state.table.stored_fields == rebuilt_state.table.stored_fields
    assert (cached_state.totals, cached_state.event_number) == (rebuilt_state.totals, 40)
    assert cached_state.last_entry.get_field_values() == rebuilt_state.last_entry.get_field_values()
    assert cached_state.table.dealer == 40 % 4


def test_open_session_with_valid_checkpoint_does_not_rebuild(tmp_path, monkeypatch):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(3)
    monkeypatch.delattr("spadille.session.rebuild.rebuild_session")
    assert open_state(driver).totals == driver.session.state.totals


# The first layout's key has the bare version, so it must be rejected even for this release.
@pytest.mark.parametrize("version", ["0.0.1", VERSION])
def test_checkpoint_with_other_layout_is_ignored(tmp_path, version):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(5)
    expected_totals = driver.get_totals()
    checkpoint_path = tmp_path / "work" / "checkpoint"
    checkpoint = json.loads(decode_record(checkpoint_path.read_bytes().strip()).content)
    foreign_checkpoint = [*checkpoint[:3], version, "another layout"]
    checkpoint_path.write_bytes(encode_record(0, b"work", foreign_checkpoint))
    assert driver.store.get_last_session_id() == driver.session_id
    driver.reopen_session()
    assert driver.get_totals() == expected_totals
    assert any(expected_totals)


def test_draft_file_keeps_its_format(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.store.save_draft(driver.session, ("@0", "@2"))
    hand_key = [driver.session_id, [0, 1, 2, 3], "skaervindsel", 0, 0, 0]
    expected_bytes = encode_record(0, b"work", [hand_key, 0, 0, ["@0", "@2"]])
    assert (tmp_path / "work" / "draft").read_bytes() == expected_bytes
    assert driver.store.load_draft(driver.session) == ["@0", "@2"]


def test_open_session_completes_interrupted_journal(tmp_path):
    driver = SessionDriver(tmp_path)
    for _ in range(3):
        driver.play_hand(*BETTER_HAND)
    ledger_before = driver.ledger_path.read_bytes()
    rules = driver.session.game.resolve_rules({"game": 3})
    rule_change.change_rules(driver.session, driver.ledger, rules)
    apply_journal(driver.ledger)
    event_records = driver.ledger_path.read_bytes()[len(ledger_before) :]
    first_entry_end = event_records.index(b"\n\n", event_records.index(b" entry ")) + 1
    driver.ledger_path.write_bytes(ledger_before + event_records[:first_entry_end])
    (tmp_path / "work" / f"{driver.session_id}.journal").write_bytes(event_records)

    assert open_state(driver).totals[0] == 3 * (3 * 2 + 3)
    entry_versions = evening.read(driver.ledger_path).entry_versions
    assert [len(versions) for versions in entry_versions.values()] == [2, 2, 2]
