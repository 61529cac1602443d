"""Tests of `spadille prune`."""

import pytest

from spadille_host.archive.ledger_directory import list_ledgers, store_ledger
from spadille_host.filesystem import write_atomically
from support.cable import choose_cut_points, run_until_cut
from support.cli import get_error_line, run_cli
from support.device_sessions import (
    build_ledger_files,
    clone_table,
    corrupt_hand_record,
    count_hands,
    play_session,
    read_device_ledgers,
)


@pytest.fixture
def drivers(tmp_path):
    """Return five sessions: the open one, a suspended one, and three that have ended."""
    return [play_session(tmp_path, seed, is_ended=seed > 1) for seed in range(5)]


@pytest.fixture
def device_files(drivers):
    state_files = drivers[0].build_device_files(aside=[drivers[1].session_id])
    return build_ledger_files(*drivers) | state_files


def read_copies(ledger_directory):
    """Return the ledger data in `ledger_directory` by device path."""
    return {f"/sessions/{path.name}": path.read_bytes() for path in list_ledgers(ledger_directory)}


def test_prune_copies_all_sessions_and_removes_finished_ones(
    start_device, drivers, device_files, ledger_directory
):
    device = start_device(device_files | {"/sessions/0123456789ab.ledger": b""})
    screen_text = device.text()
    assert "Left 2 sessions" in run_cli("prune", "--port", device.port).stdout
    assert read_device_ledgers(device) == build_ledger_files(*drivers[:2])
    assert read_copies(ledger_directory) == build_ledger_files(*drivers)
    assert device.text() == screen_text


def test_prune_repairs_corrupt_copy(start_device, drivers, device_files, ledger_directory):
    corrupt_data = corrupt_hand_record(drivers[3].ledger_path.read_bytes(), 2)
    store_ledger(ledger_directory, drivers[3].session_id, corrupt_data)
    run_cli("prune", "--port", start_device(device_files).port)
    assert read_copies(ledger_directory) == build_ledger_files(*drivers)


def test_prune_beside_renamed_diverged_copy_keeps_all_hands(
    start_device, tmp_path, ledger_directory
):
    first_driver = play_session(tmp_path, 1, hand_count=10, is_ended=False)
    second_driver = clone_table(first_driver, 2)
    first_driver.play_random_hands(20)
    second_driver.play_random_hands(15)
    run_cli("export", "--port", start_device(build_ledger_files(first_driver)).port)
    (ledger_directory / first_driver.ledger_path.name).rename(ledger_directory / "Tuesday.ledger")

    device = start_device(build_ledger_files(second_driver))
    assert "gone on in two ways" in run_cli("prune", "--port", device.port).stdout
    assert read_device_ledgers(device) == {}
    assert count_hands(ledger_directory).total() == 45


def test_prune_with_corrupt_settings_keeps_open_session(start_device, drivers, device_files):
    device = start_device(device_files | {"/settings.json": b'{"open": "'})
    run_cli("prune", "--port", device.port)
    assert read_device_ledgers(device).items() >= build_ledger_files(drivers[0]).items()


def test_prune_removes_nothing_if_copy_is_truncated(
    start_device, drivers, device_files, monkeypatch
):
    monkeypatch.setattr(
        "spadille_host.archive.ledger_directory.write_atomically",
        lambda path, data: write_atomically(path, data[:-50]),
    )
    device = start_device(device_files)
    assert "did not keep" in get_error_line(run_cli("prune", "--port", device.port))
    assert read_device_ledgers(device) == build_ledger_files(*drivers)


def test_prune_interrupted_by_cable_cut_loses_no_session(
    start_device, drivers, device_files, tmp_path
):
    all_ledgers = build_ledger_files(*drivers)
    reference_device = start_device(device_files)
    screen_text = reference_device.text()
    for index, byte_count in enumerate(choose_cut_points(reference_device, "prune")):
        device = start_device(device_files)
        copy_directory = tmp_path / f"copy-{index}"
        run_until_cut(device, byte_count, "prune", "--folder", copy_directory)
        assert read_copies(copy_directory) | read_device_ledgers(device) == all_ledgers
        assert device.text() == screen_text

        assert run_cli("prune", "--folder", copy_directory, "--port", device.port).exit_code == 0
        assert read_device_ledgers(device) == build_ledger_files(*drivers[:2])
        assert read_copies(copy_directory) == all_ledgers
        device.close()
