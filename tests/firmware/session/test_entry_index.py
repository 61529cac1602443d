"""Entry lookup in a ledger that spans many read chunks and index pages."""

import pytest

from spadille.session import corrections
from spadille.session.entry_index import EntryIndex
from spadille.session.line_set import LineSet
from spadille_host import evening
from support.evenings import SessionDriver

HAND_COUNT = 150


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    driver = SessionDriver(tmp_path_factory.mktemp("session"), "quadrille", entry_mode=6)
    for line_number in (2, 64, 70):
        driver.play_random_hands(HAND_COUNT // 3)
        entry = driver.read_entry(line_number)
        driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, entry))
    return driver


@pytest.mark.parametrize("is_restricted", [False, True])
def test_read_entry_returns_latest_version_of_every_line(driver, is_restricted):
    shared_index = EntryIndex(driver.ledger, driver.session.setup)
    expected_entries = evening.read(driver.ledger_path).get_entries()
    assert len(expected_entries) == HAND_COUNT
    for expected_entry in expected_entries:
        index = shared_index
        if is_restricted:
            index = EntryIndex(driver.ledger, driver.session.setup)
            index.restrict_to_lines([expected_entry.line_number])
        entry = index.read_entry(expected_entry.line_number)
        assert entry.get_field_values() == expected_entry.get_field_values()


def test_read_entry_past_last_line_returns_none(driver):
    assert driver.read_entry(HAND_COUNT + 1) is None


def test_line_set_ignores_duplicates_and_iterates_in_order():
    line_set = LineSet()
    assert not line_set
    assert [line_set.add_line(number) for number in (1000, 7, 8, 7)] == [True, True, True, False]
    assert (len(line_set), list(line_set)) == (3, [7, 8, 1000])
