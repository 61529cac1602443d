"""Tests of the scan of a raw flash image."""

import random

import pytest

from spadille.board.board_specs import BOARDS
from spadille.ledger.record_codec import encode_record
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.recovery.scan import scan_image
from support.device_sessions import clone_table, play_session
from support.flash_images import (
    FlashHistory,
    erase_blocks,
    find_blocks,
    flip_metadata_bit,
    get_hands_by_session,
    list_hand_lines,
    list_metadata_blocks,
    split_events,
)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Return a flash with four sessions. Tests change only copies of its image."""
    root = tmp_path_factory.mktemp("tables")
    history = FlashHistory()
    for seed, hand_count in enumerate((21, 150, 60, 90)):
        history.add_session(play_session(root, seed, hand_count))
    return history


def scan_ledgers(image):
    return {session.session_id: session.copies for session in scan_image(bytes(image)).sessions}


def list_expected_ledgers(history):
    return {session_id: [data] for session_id, data in history.ledgers.items()}


def test_scan_returns_each_ledger_byte_for_byte(history):
    assert scan_ledgers(history.image) == list_expected_ledgers(history)
    assert scan_image(bytes(history.image)).unassigned_records == []


@pytest.mark.parametrize("seed", range(12))
def test_scan_returns_each_ledger_after_metadata_bit_flip(history, seed):
    assert scan_ledgers(flip_metadata_bit(history.image, seed)) == list_expected_ledgers(history)


def test_scan_returns_each_ledger_without_any_metadata(history):
    image = bytearray(history.image)
    erase_blocks(image, list_metadata_blocks(image))
    assert scan_ledgers(image) == list_expected_ledgers(history)


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.name)
def test_scan_finds_file_system_in_whole_flash(history, board):
    image = random.Random(1).randbytes(board.flash_start - 0x10000000) + history.image
    assert scan_ledgers(image) == list_expected_ledgers(history)


def test_scan_never_mixes_sessions_after_blocks_are_reused(tmp_path):
    history = FlashHistory(block_count=48)
    live_ids = []
    for seed in range(14):
        driver = play_session(tmp_path, seed, hand_count=50 + 10 * seed)
        history.add_session(driver)
        live_ids.append(driver.session_id)
        if len(live_ids) > 3:
            history.remove_session(live_ids.pop(0))
        image = bytearray(history.image)
        if seed % 2:
            erase_blocks(image, list_metadata_blocks(image))
        hands = get_hands_by_session(scan_image(bytes(image)))
        for session_id in hands:
            assert hands[session_id] <= list_hand_lines(history.ledgers[session_id])
        for session_id in live_ids:
            assert hands[session_id] == list_hand_lines(history.ledgers[session_id])


@pytest.mark.parametrize("has_metadata", [True, False])
def test_scan_rejects_foreign_block_that_continues_a_record(tmp_path, has_metadata):
    driver = play_session(tmp_path, 1, hand_count=100)
    history = FlashHistory()
    history.add_session(driver)
    data = history.ledgers[driver.session_id]
    line_end = data[BLOCK_BYTES:].partition(b"\n")[0]
    next_event = int(data[BLOCK_BYTES + len(line_end) :].split()[1])
    foreign_records = b"".join(
        encode_record(next_event + index, b"hand", index) for index in (0, 1)
    )
    (true_successor, *_) = find_blocks(history.image, data[BLOCK_BYTES : BLOCK_BYTES + 200])
    pointer = history.image[true_successor : true_successor + 4]
    image = history.image + (pointer + line_end + b"\n" + foreign_records)
    if not has_metadata:
        erase_blocks(image, list_metadata_blocks(image))

    scan = scan_image(bytes(image))
    recovered_hands = get_hands_by_session(scan)[driver.session_id]
    assert recovered_hands <= list_hand_lines(data)
    assert (recovered_hands == list_hand_lines(data)) == has_metadata
    assert list_hand_lines(foreign_records) <= {record.line for record in scan.unassigned_records}


def test_scan_assigns_blocks_after_overwritten_block_by_directory(tmp_path):
    driver = play_session(tmp_path, 1, hand_count=200)
    history = FlashHistory()
    history.add_session(driver)
    data = history.ledgers[driver.session_id]
    erase_blocks(history.image, find_blocks(history.image, data[BLOCK_BYTES : BLOCK_BYTES + 20]))
    surviving_hands = {line for line in list_hand_lines(data) if line in history.image}
    assert len(surviving_hands) < 200
    recovered_hands = get_hands_by_session(scan_image(bytes(history.image)))[driver.session_id]
    assert surviving_hands <= recovered_hands <= list_hand_lines(data)


def test_scan_repairs_corrupt_record_from_outdated_block(tmp_path):
    driver = play_session(tmp_path, 1, hand_count=10)
    history = FlashHistory()
    history.add_session(driver)
    data = history.ledgers[driver.session_id]
    (live_block,) = find_blocks(history.image, data)
    history.image[live_block + data.index(b" 3 hand ") + 12] ^= 1
    hands = get_hands_by_session(scan_image(bytes(history.image)))
    assert hands[driver.session_id] == list_hand_lines(data)


@pytest.mark.parametrize(("lost_hand_count", "copy_count"), [(1, 1), (5, 2)])
def test_scan_keeps_abandoned_branch_unless_it_is_one_uncommitted_event(
    tmp_path, lost_hand_count, copy_count
):
    driver = play_session(tmp_path, 1, hand_count=5, is_ended=False)
    history = FlashHistory()
    history.add_session(driver)
    abandoned_table = clone_table(driver, seed=2)
    abandoned_table.play_random_hands(lost_hand_count)
    driver.play_random_hands(1)
    data = driver.ledger_path.read_bytes()
    history.append_events(driver.session_id, split_events(data)[-1])
    image = history.image + abandoned_table.ledger_path.read_bytes()

    copies = scan_ledgers(image)[driver.session_id]
    assert data in copies
    assert len(copies) == copy_count


def test_scan_drops_event_that_power_cut_tore(tmp_path):
    data = play_session(tmp_path, 1, hand_count=5, is_ended=False).ledger_path.read_bytes()
    correction = encode_record(6, b"entry", 1) + encode_record(6, b"entry", 2)
    assert list(scan_ledgers(data + correction[:-3]).values()) == [[data]]
