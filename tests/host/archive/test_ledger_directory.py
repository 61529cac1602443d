"""Storing ledgers in the ledger directory: growth, repair of corruption, and forks."""

import itertools
import random
from collections import Counter

import pytest

from spadille_host import evening
from spadille_host.archive.ledger_directory import list_ledgers, store_ledger
from support.device_sessions import clone_table, corrupt_hand_record, count_hands, play_session
from support.sample_sessions import toggle_voided


def count_hand_numbers(*spans):
    """Count the hand numbers in `spans`, each of which is an inclusive (first, last) pair."""
    return Counter(number for first, last in spans for number in range(first, last + 1))


def store_session(directory, driver, data=None):
    return store_ledger(directory, driver.session_id, data or driver.ledger_path.read_bytes())


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "ledgers"


@pytest.fixture
def driver(tmp_path):
    return play_session(tmp_path, 1, hand_count=10, is_ended=False)


def test_store_ledger_never_shortens_stored_copy(directory, driver):
    shorter_data = driver.ledger_path.read_bytes()
    assert [store_session(directory, driver).change for _ in range(2)] == ["new", "unchanged"]
    driver.play_random_hands(3)
    assert store_session(directory, driver).change == "grown"
    assert store_session(directory, driver, shorter_data).change == "unchanged"
    assert read_files(directory) == {driver.ledger_path.name: driver.ledger_path.read_bytes()}


@pytest.mark.parametrize("event_number", [1, 5, 10])
def test_store_ledger_repairs_corruption_in_either_copy(directory, driver, event_number):
    intact_data = driver.ledger_path.read_bytes()
    store_session(directory, driver, corrupt_hand_record(intact_data, event_number))
    assert store_session(directory, driver).path.read_bytes() == intact_data
    result = store_session(directory, driver, corrupt_hand_record(intact_data, event_number))
    assert (result.change, result.path.read_bytes()) == ("unchanged", intact_data)
    assert "folder's copy is whole" in result.note


def test_store_ledger_adds_new_hands_from_corrupt_copy(directory, driver):
    store_session(directory, driver)
    driver.play_random_hands(4)
    intact_data = driver.ledger_path.read_bytes()
    assert (
        store_session(directory, driver, corrupt_hand_record(intact_data, 3)).path.read_bytes()
        == intact_data
    )


def test_store_ledger_keeps_unrepairable_corruption(directory, driver):
    store_session(directory, driver)
    driver.play_random_hands(4)
    corrupt_data = corrupt_hand_record(corrupt_hand_record(driver.ledger_path.read_bytes(), 3), 12)
    result = store_session(directory, driver, corrupt_data)
    assert evening.read(result.path).get_lost_line_numbers() == [12]
    assert evening.read(result.path).state.corrupt_record_count == 1
    assert store_session(directory, driver, corrupt_data).change == "unchanged"


def test_store_ledger_with_random_corruption_loses_no_record(directory, driver):
    intact_data = driver.ledger_path.read_bytes()
    rng = random.Random(1)
    store_session(directory, driver)
    for _ in range(300):
        start = rng.randrange(len(intact_data))
        noise = rng.randbytes(rng.choice([0, 1, 1, 40]))
        store_session(
            directory,
            driver,
            intact_data[:start] + noise + intact_data[start + rng.choice([1, 40, 999]) :],
        )
        assert count_hands(directory) == count_hand_numbers((1, 10))
    assert len(list_ledgers(directory)) == 1


def test_store_ledger_merges_copy_with_bom_and_crlf(directory, driver):
    result = store_session(directory, driver)
    result.path.write_bytes(b"\xef\xbb\xbf" + result.path.read_bytes().replace(b"\n", b"\r\n"))
    driver.play_random_hands(1)
    store_session(directory, driver)
    assert read_files(directory) == {driver.ledger_path.name: driver.ledger_path.read_bytes()}


def test_store_ledger_after_fork_counts_each_hand_once(directory, driver):
    second_driver = clone_table(driver, 2)
    driver.play_random_hands(3)
    second_driver.play_random_hands(5)
    store_session(directory, driver)
    branch = store_session(directory, second_driver)
    assert "gone on in two ways" in branch.note
    assert count_hands(directory) == count_hand_numbers((1, 13), (11, 15))
    assert branch.path.read_bytes() == second_driver.ledger_path.read_bytes()
    session_ids = {evening.read(ledger).session_id for ledger in list_ledgers(directory)}
    assert len(session_ids - {driver.session_id}) == 1

    files_before = read_files(directory)
    assert {store_session(directory, device).change for device in (driver, second_driver)} == {
        "unchanged"
    }
    assert read_files(directory) == files_before

    second_driver.play_random_hands(2)
    store_session(
        directory, second_driver, corrupt_hand_record(second_driver.ledger_path.read_bytes(), 11)
    )
    assert count_hands(directory) == count_hand_numbers((1, 13), (11, 17))
    assert len(list_ledgers(directory)) == 2


def test_store_ledger_with_nested_forks_is_order_independent(tmp_path, driver):
    second = clone_table(driver, 2)
    third = clone_table(driver, 3)
    second.play_random_hands(2)
    fourth = clone_table(second, 4)
    for device in (driver, second, third, fourth):
        device.play_random_hands(3)
    for index, order in enumerate(itertools.permutations((driver, second, third, fourth))):
        for device in order * 2:
            store_session(tmp_path / f"directory-{index}", device)
        expected = count_hand_numbers((1, 13), (11, 15), (11, 13), (13, 15))
        assert count_hands(tmp_path / f"directory-{index}") == expected


def test_hand_that_replaced_an_undone_shared_hand_counts_instead_of_it(directory, driver):
    second_driver = clone_table(driver, 2)
    driver.play_random_hands(1)
    second_driver.undo_event()
    second_driver.play_random_hands(2)
    for _ in range(2):  # void and restore it, which gives a shared hand new versions
        toggle_voided(second_driver, 4)
    store_session(directory, driver)
    store_session(directory, second_driver)
    assert count_hands(directory) == count_hand_numbers((1, 9), (11, 11), (10, 11))


def test_list_ledgers_returns_one_ledger_for_duplicate_files(directory, driver):
    assert list_ledgers(directory) == []
    result = store_session(directory, driver)
    for name in (
        "Tuesday.LEDGER",
        f"{driver.session_id} (1).ledger",
        "._litter.ledger",
        "notes.txt",
    ):
        (directory / name).write_bytes(result.path.read_bytes())
    (ledger,) = list_ledgers(directory)
    assert (ledger.name, len(ledger.paths)) == (result.path.name, 3)
    driver.play_random_hands(1)
    (directory / "Tuesday.LEDGER").write_bytes(driver.ledger_path.read_bytes())
    (ledger,) = list_ledgers(directory)
    assert ledger.read_bytes() == driver.ledger_path.read_bytes()
