"""One run of the MicroPython process, from a reset to the next, and the memory that outlives it."""

import ctypes
import fcntl
import json
import mmap
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from spadille_host.sim.guest import shared_memory
from spadille_host.sim.micropython_install import get_micropython_path
from spadille_host.sim.usb_serial import UsbSerial

BOOT_SCRIPT = Path(__file__).parent / "guest" / "boot.py"
EVALUATION_TIMEOUT_SECONDS = 120
# macOS reports a process as running even while all its threads are blocked. `ps` reads the threads.
NEEDS_PS_FOR_STATUS = sys.platform == "darwin"


@dataclass(frozen=True)
class GuestSettings:
    """The board as the guest sees it. The guest reads these fields from JSON."""

    memory_descriptor: int
    flash_descriptor: int
    flash_start: int  # the address of the file system
    flash_blocks: int
    has_radio: bool
    machine: str  # the value of os.uname().machine
    cpu_hz: int
    unique_id: str
    pins: dict[str, int]


class TraceRecord(NamedTuple):
    time_us: int
    kind: int  # one of shared_memory's TRACE_ constants, which also defines `value`
    value: int
    data: bytes


class SharedState(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in shared_memory.STATE_FIELDS]


class SharedMemory:
    """An anonymous temporary file that both host and guest map."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self.file.truncate(shared_memory.TOTAL_BYTES)
        self._buffer = mmap.mmap(self.file.fileno(), 0)
        self.state = SharedState.from_buffer(self._buffer)

    def drain_trace(self) -> Iterator[TraceRecord]:
        """Yield what the guest has sent to the panel since the last call."""
        offset = shared_memory.TRACE_OFFSET
        end_offset = offset + self.state.trace_length
        self.state.trace_length = 0
        while offset < end_offset:
            header = struct.unpack_from(shared_memory.TRACE_HEADER_FORMAT, self._buffer, offset)
            time_us, kind, value, data_length = header
            data_offset = offset + shared_memory.TRACE_HEADER_BYTES
            offset = data_offset + data_length
            yield TraceRecord(time_us, kind, value, self._buffer[data_offset:offset])


class GuestProcess:
    def __init__(
        self,
        settings: GuestSettings,
        startup_scripts: list[str],
        heap_kb: int,
        usb_serial: UsbSerial,
    ) -> None:
        self.control_socket, guest_control_socket = socket.socketpair()
        self._liveness_socket, guest_liveness_socket = socket.socketpair()
        with guest_control_socket, guest_liveness_socket:
            all_settings = asdict(settings) | {
                "startup_scripts": startup_scripts,
                "socket_descriptor": guest_control_socket.fileno(),
                "host_exit_signal": signal.SIGIO,
            }
            self.child = subprocess.Popen(
                [get_micropython_path(), "-X", f"heapsize={heap_kb}K", "-i", BOOT_SCRIPT.name],
                stdin=usb_serial.guest_stdin,
                stdout=usb_serial.guest_stdout,
                stderr=usb_serial.guest_stdout,
                pass_fds=(
                    guest_control_socket.fileno(),
                    guest_liveness_socket.fileno(),
                    settings.memory_descriptor,
                    settings.flash_descriptor,
                ),
                cwd=BOOT_SCRIPT.parent,
                env={"TZ": "UTC", "SETTINGS": json.dumps(all_settings)},
                process_group=0,  # Ctrl-C in the terminal must not reach the guest
            )
            # If the host is killed, its end of this socket closes. The guest then gets SIGIO,
            # which terminates it even in a busy loop.
            fcntl.fcntl(guest_liveness_socket, fcntl.F_SETOWN, self.child.pid)
            fcntl.fcntl(guest_liveness_socket, fcntl.F_SETFL, os.O_ASYNC)
        self.is_waiting = False  # the guest has sent WAITING and has had no reply
        self.is_at_repl = False
        self._cpu_seconds_at_activity: float | None = None
        self._process_info = psutil.Process(self.child.pid)

    def receive_message(self) -> bytes:
        """Return the guest's next message, or b"" if the guest has exited."""
        try:
            message = self.control_socket.recv(1)
        except ConnectionResetError:
            message = b""
        self.record_activity()
        self.is_waiting = message == shared_memory.WAITING
        self.is_at_repl |= message == shared_memory.AT_REPL
        return message

    def send_reply(self, reply: bytes) -> None:
        """End the guest's wait with `reply`."""
        self.is_waiting = False
        self.control_socket.sendall(reply)

    def evaluate_expression(self, expression: str) -> Any:
        """Evaluate `expression` in the waiting guest, and return its value decoded from JSON."""
        self.control_socket.sendall(shared_memory.EVALUATE + expression.encode() + b"\n")
        readable, _, _ = select.select([self.control_socket], [], [], EVALUATION_TIMEOUT_SECONDS)
        if not readable:
            raise TimeoutError(f"{expression}: no response within {EVALUATION_TIMEOUT_SECONDS} s")
        with self.control_socket.makefile("rb") as responses:
            response = responses.readline().removeprefix(shared_memory.EVALUATION_RESULT)
        value, error = json.loads(response)
        if error:
            raise RuntimeError(f"{expression}: {error}")
        return value

    def is_blocked(self) -> bool:
        """Return whether the process is blocked in a system call, such as a read of its input."""
        if NEEDS_PS_FOR_STATUS:
            command = ["ps", "-o", "state=", "-p", str(self.child.pid)]
            state = subprocess.run(command, capture_output=True, text=True).stdout
            return state.strip().startswith(("S", "I"))  # sleeping, or idle for over 20 s
        return self._process_info.status() == psutil.STATUS_SLEEPING

    def record_activity(self) -> None:
        """Restart the count of `get_silent_cpu_seconds`."""
        self._cpu_seconds_at_activity = None

    def get_silent_cpu_seconds(self) -> float:
        """Return the CPU time since the guest's last activity. Load does not inflate CPU time."""
        try:
            cpu_times = self._process_info.cpu_times()
        except psutil.ZombieProcess:  # macOS keeps no times for a guest that has just exited
            return 0
        cpu_seconds = cpu_times.user + cpu_times.system
        if self._cpu_seconds_at_activity is None:
            self._cpu_seconds_at_activity = cpu_seconds
        return cpu_seconds - self._cpu_seconds_at_activity

    def send_interrupt(self) -> None:
        """Deliver Ctrl-C to a program that never waits, and therefore never reads its console."""
        self.record_activity()
        self.child.send_signal(signal.SIGINT)

    def terminate_process(self) -> None:
        self.child.kill()
        self.control_socket.close()
        self._liveness_socket.close()
        self.child.wait()
