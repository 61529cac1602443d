"""Tests of the connection and of file access, against the simulated board."""

import datetime
import random
import time

import pytest

from spadille_host.errors import UserError
from spadille_host.sim.simulator import EVENT_LOOP_EXPRESSION
from spadille_host.usb import connect_device, transport
from spadille_host.usb.device_client import CHUNK_BYTES

TODAY_EXPRESSION = f"{EVENT_LOOP_EXPRESSION}.board.get_today()"


@pytest.mark.parametrize(
    "size_bytes", [0, 1, CHUNK_BYTES - 1, CHUNK_BYTES, CHUNK_BYTES + 1, 3 * CHUNK_BYTES]
)
def test_write_then_read_returns_same_bytes(device, size_bytes):
    data = random.Random(size_bytes).randbytes(size_bytes)
    with connect_device(device.port) as client:
        client.write_file("/a/b/data", data)
        assert client.read_file("/a/b/data") == data
        assert client.list_file_sizes("/a/b") == {"data": size_bytes}
    assert device.files()["/a/b/data"] == data


def test_write_treats_names_and_contents_as_data(device):
    names = ["O'Neil\"; x", "Søren Ærø", "');import os;os.remove('main.py');('", "a\\\x03\x04\n"]
    with connect_device(device.port) as client:
        for name in names:
            client.write_file(f"/names/{name}", name.encode())
        assert client.list_file_sizes("/names") == {name: len(name.encode()) for name in names}
        client.require_firmware()


def test_missing_path_raises_no_error(device):
    with connect_device(device.port) as client:
        assert client.read_file("/absent") is None
        assert client.list_file_sizes("/absent") == {}
        client.remove_file("/absent")


def test_connect_sets_clock_and_restarts_firmware(device):
    screen_text = device.text()
    start_date = datetime.date.today()
    assert device.evaluate(TODAY_EXPRESSION) is None
    with connect_device(device.port):
        pass
    assert start_date <= datetime.date(*device.evaluate(TODAY_EXPRESSION)) <= datetime.date.today()
    assert device.text() == screen_text


@pytest.mark.parametrize("error", [UserError("No."), KeyboardInterrupt()])
def test_connect_restarts_firmware_after_exception(device, error):
    def raise_error(done_bytes, total_bytes):
        raise error

    screen_text = device.text()
    with pytest.raises(type(error)), connect_device(device.port) as client:
        client.write_file("/main.py", bytes(3 * CHUNK_BYTES), on_progress=raise_error)
    assert device.text() == screen_text


def test_write_rejects_oversized_file_before_upload(device):
    with connect_device(device.port) as client:
        program_count = device.flash_counts().programs
        with pytest.raises(UserError, match="no room for big.*prune"):
            client.write_file("/big", bytes(client.get_free_bytes()))
        assert device.flash_counts().programs == program_count


def test_write_corrupted_in_transit_keeps_old_file(start_device):
    device = start_device({"/note": b"old"})
    with connect_device(device.port) as client:
        original_call_agent = client.connection.call_agent

        def call_with_corrupted_payload(*request, payload=b""):
            return original_call_agent(*request, payload=payload.swapcase())

        client.connection.call_agent = call_with_corrupted_payload
        with pytest.raises(UserError, match="did not arrive intact"):
            client.write_file("/note", b"new")
    assert device.files()["/note"] == b"old"


def test_cable_cut_is_reported_and_next_connection_removes_upload(start_device):
    device = start_device({"/note": b"old"})
    original_files = device.files()
    with pytest.raises(UserError, match="was unplugged"), connect_device(device.port) as client:
        device.cut_cable_after(2 * CHUNK_BYTES)
        client.write_file("/note", bytes(3 * CHUNK_BYTES))
    device.reconnect()
    with connect_device(device.port):
        pass
    assert device.files() == original_files


def test_idle_connection_sends_heartbeats_between_requests(device, monkeypatch):
    monkeypatch.setattr(transport, "HEARTBEAT_INTERVAL_SECONDS", 0.01)
    with connect_device(device.port) as client:
        initial_bytes = device.board.usb_serial.transferred_bytes
        while device.board.usb_serial.transferred_bytes == initial_bytes:
            time.sleep(0.01)
        assert all(client.has_firmware() for _ in range(20))
