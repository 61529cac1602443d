"""Disconnecting the simulated board's USB cable at seeded points of a command.

    for byte_count in choose_cut_points(start_device(), "restore"):
        device = start_device()
        run_until_cut(device, byte_count, "restore")

Set SPADILLE_CUTS=50 for a thorough run.
"""

import os
import random
from unittest import mock

from spadille_host.usb.transport import AgentConnection
from support.cli import get_error_line, run_cli

CUT_COUNT = int(os.environ.get("SPADILLE_CUTS", "4"))


def choose_cut_points(device, *arguments, seed=0, count=CUT_COUNT):
    """Run a command on `device`, and return `count` byte offsets at which to cut later runs.

    The offsets are spread evenly over the agent's functions, last used first, so that the single
    rename is interrupted as often as the many data chunks.
    """
    byte_ranges_by_function = _record_request_byte_ranges(device, arguments)
    byte_ranges_by_function.pop("answer_ping", None)
    function_names = list(reversed(byte_ranges_by_function))
    rng = random.Random(seed)
    cut_points = []
    for index in range(count):
        function_name = function_names[index % len(function_names)]
        first_byte, last_byte = rng.choice(byte_ranges_by_function[function_name])
        cut_points.append(rng.randint(first_byte, last_byte))
    return cut_points


def run_until_cut(device, byte_count, *arguments):
    """Run a command, cutting the cable after `byte_count` bytes. Then power-cycle and reconnect."""
    port = device.port
    device.cut_cable_after(byte_count, lose_power=byte_count % 2 == 0)
    result = run_cli(*arguments, "--port", port)
    if result.exit_code != 0:  # the command succeeds if the cut follows its last request
        error_line = get_error_line(result)
        assert "try again" in error_line or "No device" in error_line
    device.power_cut()
    device.reconnect()
    return result


def _record_request_byte_ranges(device, arguments):
    """Run a command, and return the range of transferred bytes of each request, by function."""
    usb_serial = device.board.usb_serial
    initial_bytes = usb_serial.transferred_bytes
    byte_ranges_by_function = {}
    original_call_agent = AgentConnection.call_agent

    def record_call(connection, function_name, *call_arguments, **options):
        first_byte = usb_serial.transferred_bytes - initial_bytes
        byte_ranges_by_function.setdefault("start_agent", [(0, first_byte)])
        try:
            return original_call_agent(connection, function_name, *call_arguments, **options)
        finally:
            last_byte = usb_serial.transferred_bytes - initial_bytes
            byte_ranges_by_function.setdefault(function_name, []).append((first_byte, last_byte))

    with mock.patch.object(AgentConnection, "call_agent", record_call):
        result = run_cli(*arguments, "--port", device.port)
    assert result.exit_code == 0, result.output
    return byte_ranges_by_function
