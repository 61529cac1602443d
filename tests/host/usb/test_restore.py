"""Tests of `spadille restore`."""

import json

import pytest

from spadille_host.archive.ledger_directory import store_ledger
from spadille_host.usb import connect_device
from spadille_host.usb.restore import RESERVED_BYTES
from support.cable import choose_cut_points, run_until_cut
from support.cli import get_error_line, run_cli
from support.device_sessions import (
    build_ledger_files,
    clone_table,
    corrupt_hand_record,
    play_session,
    read_device_ledgers,
)


@pytest.fixture
def drivers(tmp_path, ledger_directory):
    """Store three sessions in the ledger directory. The first is unfinished."""
    drivers = [
        play_session(tmp_path, day, hand_count=50, is_ended=day > 1, date=f"2027-01-0{day}")
        for day in (1, 2, 3)
    ]
    for driver in drivers:
        store_session(ledger_directory, driver)
    return drivers


def store_session(ledger_directory, driver):
    store_ledger(ledger_directory, driver.session_id, driver.ledger_path.read_bytes())


def read_settings(device):
    return json.loads(device.files()["/settings.json"])


def run_restore(device, *options, user_input=None):
    return run_cli("restore", *options, "--port", device.port, user_input=user_input)


def test_restore_copies_all_sessions_and_suspends_unfinished_one(start_device, drivers):
    device = start_device({"/settings.json": '{"language": "da", "club": ["Søren"]}'.encode()})
    assert "Restored 3 sessions" in run_restore(device).stdout
    assert read_device_ledgers(device) == build_ledger_files(*drivers)
    expected_settings = {"language": "da", "club": ["Søren"], "aside": [drivers[0].session_id]}
    assert read_settings(device).items() >= expected_settings.items()
    assert "needed nothing" in run_restore(device).stdout


def test_restore_handles_renamed_reencoded_and_foreign_files(device, drivers, ledger_directory):
    renamed_path = ledger_directory / drivers[0].ledger_path.name
    renamed_path.rename(ledger_directory / "Tirsdag hos Søren.ledger")
    crlf_path = ledger_directory / drivers[1].ledger_path.name
    crlf_path.write_bytes(b"\xef\xbb\xbf" + crlf_path.read_bytes().replace(b"\n", b"\r\n"))
    (ledger_directory / "shopping.ledger").write_text("milk")

    assert "shopping.ledger is not a Spadille ledger" in run_restore(device).stdout
    assert read_device_ledgers(device) == build_ledger_files(*drivers)


def test_restore_repairs_corruption_and_keeps_newer_records(
    start_device, drivers, ledger_directory
):
    grown_driver, corrupt_driver, forked_driver = drivers
    other_branch_driver = clone_table(forked_driver, 9)
    for driver in (grown_driver, corrupt_driver, forked_driver, other_branch_driver):
        driver.play_random_hands(2)
    store_session(ledger_directory, other_branch_driver)
    corrupt_files = {
        path: corrupt_hand_record(data, 7)
        for path, data in build_ledger_files(corrupt_driver).items()
    }
    device = start_device(build_ledger_files(*drivers) | corrupt_files)

    assert "gone another way" in run_restore(device).stdout
    assert read_device_ledgers(device) == build_ledger_files(*drivers)


def test_restore_merges_all_copies_of_a_session(device, drivers, ledger_directory):
    data = drivers[1].ledger_path.read_bytes()
    (ledger_directory / drivers[1].ledger_path.name).write_bytes(corrupt_hand_record(data, 3))
    (ledger_directory / "backup.ledger").write_bytes(corrupt_hand_record(data, 9))
    run_restore(device)
    assert read_device_ledgers(device) == build_ledger_files(*drivers)


def test_restore_replaces_device_copy_that_was_only_settled(
    start_device, drivers, ledger_directory
):
    spare_driver = clone_table(drivers[0], 9)
    spare_driver.save_session(spare_driver.session.with_changes({"ended": True}))
    drivers[0].play_random_hands(2)
    store_session(ledger_directory, drivers[0])
    device = start_device(build_ledger_files(spare_driver))
    run_restore(device)
    assert read_device_ledgers(device) == build_ledger_files(*drivers)


def test_restore_leaves_open_session_unchanged(start_device, drivers, ledger_directory):
    device = start_device(drivers[0].build_device_files())
    original_ledgers = read_device_ledgers(device)
    screen_text = device.text()
    drivers[0].play_random_hands(1)
    store_session(ledger_directory, drivers[0])

    assert "is open on the device" in run_restore(device).stdout
    assert read_device_ledgers(device).items() >= original_ledgers.items()
    assert device.text() == screen_text


def test_restore_with_limited_space_offers_unfinished_and_newest(start_device, device, drivers):
    with connect_device(device.port) as client:
        filler_blocks = (client.get_free_bytes() - RESERVED_BYTES) // 4096 - 4
    full_device = start_device({"/filler": bytes(filler_blocks * 4088)})

    assert "room for 2 of the 3" in run_restore(full_device, user_input="n\n").stderr
    assert read_device_ledgers(full_device) == {}
    run_restore(full_device, "--yes")
    assert read_device_ledgers(full_device) == build_ledger_files(drivers[0], drivers[2])


def test_restore_requires_ledgers_and_firmware(start_device, device):
    assert "holds no ledgers" in get_error_line(run_restore(device))
    assert "spadille flash" in get_error_line(run_restore(start_device(firmware=False)))


def test_restore_interrupted_by_cable_cut_is_repeatable(start_device, drivers):
    all_ledgers = build_ledger_files(*drivers)
    for byte_count in choose_cut_points(start_device(), "restore"):
        device = start_device()
        run_until_cut(device, byte_count, "restore")
        assert read_device_ledgers(device).items() <= all_ledgers.items()
        assert any(device.labels())

        assert run_restore(device).exit_code == 0
        assert read_device_ledgers(device) == all_ledgers
        assert read_settings(device)["aside"] == [drivers[0].session_id]
        device.close()
