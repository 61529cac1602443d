"""Tests of copying a device's sessions to the ledger directory."""

import pytest

from spadille.ledger.entry import KIND_ADJUSTMENT
from spadille.ledger.record_codec import RECORD_ENTRY, RECORD_START, encode_record
from spadille_host.archive.ledger_directory import list_ledgers
from spadille_host.usb import connect_device, fetch_cache, fetch_sessions
from support.cli import run_cli
from support.device_sessions import build_ledger_files, count_hands, play_session


def fetch_from_device(device, ledger_directory):
    with connect_device(device.port) as client:
        return fetch_sessions(client, ledger_directory)


def measure_fetch_bytes(device, ledger_directory):
    """Fetch, and return the number of bytes transferred over USB."""
    initial_bytes = device.board.usb_serial.transferred_bytes
    fetch_from_device(device, ledger_directory)
    return device.board.usb_serial.transferred_bytes - initial_bytes


def build_ledger_with_adjustment(driver, amount):
    """Return the ledger data of `driver`, plus an adjustment of `amount`."""
    entry = driver.session.create_entry(KIND_ADJUSTMENT, [0, 1], [-amount, amount])
    record = encode_record(driver.session.state.event_number + 1, RECORD_ENTRY, entry)
    return driver.ledger_path.read_bytes() + record


def test_fetch_from_several_devices_stores_each_session_once(
    start_device, tmp_path, ledger_directory
):
    drivers = [play_session(tmp_path, seed) for seed in range(5)]
    devices = [start_device(build_ledger_files(driver, drivers[0])) for driver in drivers]
    for device, driver in zip(devices, drivers, strict=True):
        assert fetch_from_device(device, ledger_directory).new_ids == [driver.session_id]
    for device in devices:
        assert fetch_from_device(device, ledger_directory).new_ids == []
    assert count_hands(ledger_directory) == dict.fromkeys(range(1, 9), 5)


def test_second_fetch_does_not_transfer_unchanged_sessions(
    start_device, tmp_path, ledger_directory
):
    files = build_ledger_files(*(play_session(tmp_path, seed, hand_count=30) for seed in range(10)))
    device = start_device(files)
    first_fetch_bytes = measure_fetch_bytes(device, ledger_directory)
    second_fetch_bytes = measure_fetch_bytes(device, ledger_directory)
    assert first_fetch_bytes - second_fetch_bytes > sum(len(data) for data in files.values())


def test_fetch_updates_grown_session(start_device, tmp_path, ledger_directory):
    driver = play_session(tmp_path, 1, is_ended=False)
    device = start_device(build_ledger_files(driver))
    fetch_from_device(device, ledger_directory)

    driver.play_random_hands(2)
    with connect_device(device.port) as client:
        client.write_file(*build_ledger_files(driver).popitem())

    assert fetch_from_device(device, ledger_directory).grown_ids == [driver.session_id]
    assert list_ledgers(ledger_directory)[0].read_bytes() == driver.ledger_path.read_bytes()


def test_fetch_replaces_deleted_or_corrupt_copy(start_device, tmp_path, ledger_directory):
    drivers = [play_session(tmp_path, seed) for seed in range(2)]
    device = start_device(build_ledger_files(*drivers))
    fetch_from_device(device, ledger_directory)

    deleted_copy, zeroed_copy = (ledger_directory / driver.ledger_path.name for driver in drivers)
    deleted_copy.unlink()
    zeroed_copy.write_bytes(bytes(drivers[1].ledger_path.stat().st_size))
    fetch_from_device(device, ledger_directory)

    assert deleted_copy.read_bytes() == drivers[0].ledger_path.read_bytes()
    assert zeroed_copy.read_bytes() == drivers[1].ledger_path.read_bytes()


def test_fetch_distinguishes_ledgers_of_equal_id_and_size(start_device, tmp_path, ledger_directory):
    driver = play_session(tmp_path, 1, is_ended=False)
    device_path = f"/sessions/{driver.ledger_path.name}"
    first_device = start_device({device_path: build_ledger_with_adjustment(driver, 1)})
    second_device = start_device({device_path: build_ledger_with_adjustment(driver, 2)})
    fetch_from_device(first_device, ledger_directory)
    assert "two ways" in fetch_from_device(second_device, ledger_directory).notes[0]

    # Restore a third version to the first device, whose fetch cache has an entry of that size.
    other_directory = tmp_path / "elsewhere"
    other_directory.mkdir()
    (other_directory / driver.ledger_path.name).write_bytes(build_ledger_with_adjustment(driver, 3))
    with connect_device(first_device.port) as client:
        client.remove_file(device_path)
    run_cli("restore", other_directory, "--port", first_device.port)
    assert len(fetch_from_device(first_device, ledger_directory).new_ids) == 1
    assert count_hands(ledger_directory) == dict.fromkeys(range(1, 9), 1) | {"adjustment": 3}


def test_fetch_skips_invalid_file_names_and_empty_ledgers(start_device, ledger_directory):
    invalid_names = [
        "..\\x.ledger",
        "CON.ledger",
        "\x1b[2J",
        "0123456789ab.ledger\n",
        "0123456789AB.ledger",
    ]
    files = {f"/sessions/{name}": b"x" for name in invalid_names}
    files["/sessions/0123456789ab.ledger"] = b""
    result = fetch_from_device(start_device(files), ledger_directory)
    assert len(result.notes) == len(invalid_names)
    assert all(note.isprintable() for note in result.notes)
    assert not ledger_directory.exists()


def test_fetch_of_300_sessions_fits_in_device_heap(start_device, ledger_directory):
    session_ids = [f"{number:012x}" for number in range(300)]
    files = {
        f"/sessions/{session_id}.ledger": encode_record(
            0, RECORD_START, {"format": 1, "id": session_id}
        )
        for session_id in session_ids
    }
    assert fetch_from_device(start_device(files), ledger_directory).new_ids == session_ids


@pytest.mark.parametrize(
    "cache_text", ["[]", "7", '{"ID": 1}', '{"ID": [1]}', '{"ID": [SIZE, 2, 3]}']
)
def test_fetch_ignores_cache_with_wrong_structure(
    start_device, tmp_path, ledger_directory, monkeypatch, cache_text
):
    monkeypatch.setattr(fetch_cache, "get_cache_directory", lambda: tmp_path / "cache")
    driver = play_session(tmp_path, 1)
    device = start_device(build_ledger_files(driver))
    fetch_from_device(device, ledger_directory)
    (cache_path,) = (tmp_path / "cache").rglob("*.json")
    size_text = str(driver.ledger_path.stat().st_size)
    cache_path.write_text(cache_text.replace("ID", driver.session_id).replace("SIZE", size_text))
    assert fetch_from_device(device, ledger_directory).unchanged_ids == [driver.session_id]
