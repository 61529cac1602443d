"""The simulated flash: its capacity, and what players see when it is full, failing or corrupt."""

import math

import pytest

from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE
from spadille.session import corrections, table_events
from spadille.storage.device_paths import BLOCK_BYTES, RESERVED_BLOCKS
from spadille_host import evening
from spadille_host.usb import connect_device
from support import storage
from support.cli import run_cli
from support.evenings import SessionDriver, corrupt_line, list_record_lines
from support.screens import read_totals

BETTER_HAND = ("Anna", "Carl", "Better", "Won", "3")  # Anna and Carl each win 7.
END_SESSION = ("#menu", "End", "Settle up", "Yes")
VOID_LAST_HAND = ("#menu", "Mistakes", "Hands", "Strike out", "Yes")
EMPTY_MILLIVOLTS = 2400
FRESH_MILLIVOLTS = 4200
BLOCK_POINTER_BYTES = 8  # What littlefs uses of each data block, on average.


def get_expected_totals(hand_count):
    """Return the totals after playing BETTER_HAND `hand_count` times."""
    amount = 7 * hand_count
    return {"Anna": amount, "Bodil": -amount, "Carl": amount, "Dorte": -amount}


def restart_device(device):
    device.power_cut()
    device.power_on()


def get_write_counts(device):
    counts = device.flash_counts()
    return counts.programs, counts.erases


def play_until_flash_is_full(device):
    """Return the number of saved hands, and the keys from the press that was not saved onward."""
    for press_index in range(1000):
        hand_count, key_index = divmod(press_index, len(BETTER_HAND))
        device.press(BETTER_HAND[key_index])
        if "Not saved" in device.text():
            assert "memory is full" in device.text()
            return hand_count, BETTER_HAND[key_index:]
    raise AssertionError("the flash was not full after 1000 key presses")


@pytest.fixture
def driver(tmp_path):
    return SessionDriver(tmp_path / "session")


@pytest.fixture
def start_filled_device(start_device, driver):
    """Return a function that starts a Pico W with `free_blocks` left by a filler file."""

    def start_with_free_blocks(free_blocks):
        files = driver.build_device_files()
        empty_device = start_device(files, board="pico-w")
        filler_blocks = empty_device.evaluate(storage.FREE_BLOCKS_EXPRESSION) - free_blocks
        filler = bytes(filler_blocks * (BLOCK_BYTES - BLOCK_POINTER_BYTES))
        device = start_device(files | {"/filler": filler}, board="pico-w")
        assert device.evaluate(storage.FREE_BLOCKS_EXPRESSION) == free_blocks
        return device

    return start_with_free_blocks


@pytest.fixture
def battery_device(start_device, driver):
    """Return a device on batteries, after one hand."""
    device = start_device(driver.build_device_files(), usb=False)
    device.press(*BETTER_HAND)
    return device


@pytest.mark.parametrize(("board", "hand_count"), [("pico", 4000), ("pico-w", 1000)])
@pytest.mark.parametrize(
    ("game_name", "entry_mode"),
    [("skaervindsel", MODE_LIVE), ("auction-quadrille", MODE_AFTER_HAND)],
)
def test_flash_at_rated_capacity_has_space_for_upgrade(
    start_device, tmp_path, board, hand_count, game_name, entry_mode
):
    session_count = math.ceil(hand_count / storage.HANDS_PER_SESSION)
    drivers = storage.create_sessions(tmp_path, game_name, entry_mode, session_count)
    files = storage.build_earlier_release() | storage.collect_device_files(drivers)
    device = start_device(files, board=board)
    storage.enter_hands(device, drivers[-1].play_random_hands(1))
    assert storage.try_upgrade(device, tmp_path)
    assert len(list((tmp_path / "backup").glob("*.ledger"))) == len(drivers)


def test_hand_costs_do_not_grow_with_session_length(tmp_path):
    early_costs = storage.measure_hand_costs(tmp_path, "skaervindsel", MODE_AFTER_HAND, 8, 48)
    late_costs = storage.measure_hand_costs(tmp_path, "skaervindsel", MODE_AFTER_HAND, 1000, 48)
    assert late_costs == pytest.approx(early_costs, rel=0.15)
    assert late_costs.live_heap_bytes == pytest.approx(early_costs.live_heap_bytes, rel=0.02)


def test_low_space_warning_appears_many_sessions_early(start_filled_device, driver):
    driver.save_session(driver.session.with_changes({"ended": True}))
    assert "Room for" not in start_filled_device(free_blocks=120).text()
    # 80 blocks are enough for twenty of the longest sessions.
    assert "export and prune" in start_filled_device(free_blocks=80).text()


@pytest.mark.parametrize("free_blocks", [5, 3, 1, 0])
def test_full_flash_is_reported_and_loses_only_last_press(start_filled_device, free_blocks):
    device = start_filled_device(free_blocks)
    hand_count, remaining_keys = play_until_flash_is_full(device)
    device.press("Try again")
    assert "memory is full" in device.text()
    with connect_device(device.port) as client:
        client.remove_file("/filler")
    device.press(*remaining_keys)
    restart_device(device)
    assert read_totals(device) == get_expected_totals(hand_count + 1)


def test_session_on_full_flash_can_be_ended_and_exported(start_filled_device, driver, tmp_path):
    device = start_filled_device(free_blocks=4)
    hand_count, remaining_keys = play_until_flash_is_full(device)
    saved_answer_count = len(BETTER_HAND) - len(remaining_keys)
    device.press("Go back", *["#back"] * saved_answer_count)
    assert read_totals(device) == get_expected_totals(hand_count)
    device.press(*VOID_LAST_HAND)
    assert "memory is full" in device.text()
    device.press("Go back", *END_SESSION)
    assert "result" in device.text()
    device.press("Same table", "No date", "Anna")
    assert "memory is full" in device.text()
    device.press("Go back")
    assert run_cli("export", "--port", device.port, "--folder", tmp_path / "export").exit_code == 0
    state = evening.read(tmp_path / "export" / driver.ledger_path.name).state
    assert (state.totals[0], state.table.is_ended) == (7 * hand_count, True)


def test_undo_works_on_full_flash_and_leaves_room_to_end(start_filled_device):
    device = start_filled_device(free_blocks=RESERVED_BLOCKS + 1)
    hand_count, remaining_keys = play_until_flash_is_full(device)
    device.press("Go back", *["#back"] * (len(BETTER_HAND) - len(remaining_keys)))
    device.press(*["#back", "Yes"] * 5)
    assert read_totals(device) == get_expected_totals(hand_count - 5)
    device.press(*END_SESSION)
    restart_device(device)
    assert "result" in device.text()


@pytest.mark.parametrize("path_suffix", [".ledger", "/checkpoint"])
def test_failed_write_is_reported_and_retry_saves_hand_once(battery_device, driver, path_suffix):
    device = battery_device
    # Redirect writes to a path that cannot exist, so that littlefs itself raises the error.
    device.evaluate(
        "setattr(__import__('builtins'), 'open', lambda path, mode='r', real_open=open: real_open("
        f"path + '/none' * (path.endswith('{path_suffix}') and 'r' not in mode), mode))"
    )
    device.press(*BETTER_HAND)
    assert "refused the write" in device.text()
    device.press("#menu", "#back", "Try again")
    assert "refused the write" in device.text()
    device.evaluate("setattr(__import__('builtins'), 'open', __import__('io').open)")
    device.press("Try again")
    assert read_totals(device) == get_expected_totals(2)
    restart_device(device)
    assert read_totals(device) == get_expected_totals(2)
    assert device.files()[f"/sessions/{driver.session_id}.ledger"].count(b" hand ") == 2


def test_empty_battery_blocks_writes_until_usb_is_connected(battery_device):
    device = battery_device
    device.press(*BETTER_HAND[:-1])
    device.set_battery(EMPTY_MILLIVOLTS)
    write_counts = get_write_counts(device)
    device.press(BETTER_HAND[-1])
    assert "too flat" in device.text()
    device.press("Try again")
    assert "too flat" in device.text()
    assert get_write_counts(device) == write_counts
    device.set_usb(True)
    device.press("Try again")
    restart_device(device)
    assert read_totals(device) == get_expected_totals(2)


def test_battery_change_loses_only_last_press(battery_device):
    device = battery_device
    device.press(*BETTER_HAND[:-1])
    device.set_battery(EMPTY_MILLIVOLTS)
    device.press(BETTER_HAND[-1])
    device.power_cut()
    device.set_battery(FRESH_MILLIVOLTS)
    device.power_on()
    device.press(BETTER_HAND[-1])
    assert read_totals(device) == get_expected_totals(2)


def test_empty_battery_shows_totals_and_rejects_correction(battery_device):
    device = battery_device
    device.set_battery(EMPTY_MILLIVOLTS)
    write_counts = get_write_counts(device)
    restart_device(device)
    assert read_totals(device) == get_expected_totals(1)
    assert "Batteries flat" in device.text()
    device.press(*VOID_LAST_HAND)
    assert "too flat" in device.text()
    device.press("Go back")
    assert read_totals(device) == get_expected_totals(1)
    assert get_write_counts(device) == write_counts


def test_each_corrupt_record_is_reported_and_play_continues(start_device, driver):
    driver.play_random_hands(2)
    driver.save_session(table_events.add_player(driver.session, "Erik", 3))
    driver.save_session(table_events.record_penalty(driver.session, 4, 2))
    first_hand = driver.read_entry(1)
    driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, first_hand))
    driver.play_random_hands(1)
    assert driver.undo_event() and driver.undo_event() and driver.redo_event()
    files = driver.build_device_files()
    device_path = f"/sessions/{driver.ledger_path.name}"

    for line_index, _ in list_record_lines(files[device_path]):
        corrupt_data = corrupt_line(files[device_path], line_index)
        device = start_device(files | {device_path: corrupt_data})
        assert "1 damaged record" in device.text()
        driver.ledger_path.write_bytes(corrupt_data)
        host_totals = evening.read(driver.ledger_path).state.totals
        assert sum(map(abs, read_totals(device).values())) == sum(map(abs, host_totals.values()))

        device.press("#menu", "Mistakes", "Hands", "‹ Earlier", "‹ Earlier", "#menu")
        device.press("#menu", "Mistakes", "Redo", "#menu")
        totals_before = read_totals(device)
        device.press("All pass", "#back", "Yes")
        assert read_totals(device) == totals_before
        for _ in range(4):
            device.press("#back")
            device.press("Yes" if "Yes" in device.labels() else "OK")
        assert not device.crashes, device.crashes[0]
        device.close()
