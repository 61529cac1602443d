"""The USB serial connection: a pseudo-terminal that is relayed to MicroPython's standard streams.

A client, such as `mpremote`, opens the pseudo-terminal. The guest is the MicroPython process.
"""

import array
import contextlib
import fcntl
import os
import socket
import termios
import tty
from typing import NamedTuple

CHUNK_BYTES = 4096
MAX_UNREAD_INPUT_BYTES = 32_768
MAX_PENDING_OUTPUT_BYTES = 1 << 22
MAX_CONSOLE_BYTES = 1 << 16
CTRL_C = b"\x03"


class PseudoTerminal(NamedTuple):
    relay_end: int
    client_end: int


class UsbSerial:
    def __init__(self) -> None:
        # The input is a socket because the guest peeks at it. macOS's default buffers hold 8 KB.
        guest_socket, relay_socket = socket.socketpair()
        guest_socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * MAX_UNREAD_INPUT_BYTES)
        relay_socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * MAX_UNREAD_INPUT_BYTES)
        self.guest_stdin = guest_socket.detach()
        self._to_guest = relay_socket.detach()
        self._from_guest, self.guest_stdout = os.pipe()
        os.set_blocking(self._from_guest, False)
        os.set_blocking(self._to_guest, False)
        self.console_output = b""  # the most recent bytes that the guest has printed
        self.transferred_bytes = 0  # in both directions
        self.disconnect_at_bytes: int | None = None  # a limit on transferred_bytes
        self.is_ctrl_c_pending = False
        self._terminal: PseudoTerminal | None = None
        self._pending_output = bytearray()

    @property
    def port(self) -> str:
        """The path of the pseudo-terminal, which is opened on first use."""
        if self._terminal is None:
            self._terminal = PseudoTerminal(*os.openpty())
            os.set_blocking(self._terminal.relay_end, False)
            tty.setraw(self._terminal.client_end)
        return os.ttyname(self._terminal.client_end)

    def is_disconnect_due(self) -> bool:
        limit = self.disconnect_at_bytes
        return limit is not None and self.transferred_bytes >= limit

    def get_select_descriptors(self) -> tuple[list[int], list[int]]:
        """Return the descriptors to wait on for reading, and those for writing."""
        if self._terminal is None:
            return [self._from_guest], []
        writers = [self._terminal.relay_end] if self._pending_output else []
        return [self._from_guest, self._terminal.relay_end], writers

    def count_unread_input(self) -> int:
        """Return the number of bytes that the guest has not read yet."""
        byte_count = array.array("i", [0])
        fcntl.ioctl(self.guest_stdin, termios.FIONREAD, byte_count)
        return byte_count[0]

    def relay_data(self, is_connected: bool) -> None:
        """Move available bytes in both directions. Unless `is_connected`, they are dropped."""
        while output := _read_available(self._from_guest, MAX_UNREAD_INPUT_BYTES):
            self.send_to_client(output, is_connected)
        if self._terminal is None:
            return
        with contextlib.suppress(BlockingIOError):
            chunk = self._pending_output[: self._get_chunk_limit()]
            written_bytes = os.write(self._terminal.relay_end, chunk)
            del self._pending_output[:written_bytes]
            self.transferred_bytes += written_bytes
        if self.count_unread_input() < MAX_UNREAD_INPUT_BYTES:
            client_input = _read_available(self._terminal.relay_end, self._get_chunk_limit())
            self.transferred_bytes += len(client_input)
            if is_connected and client_input:
                self.send_to_guest(client_input)

    def send_to_client(self, data: bytes, is_connected: bool) -> None:
        self.console_output = (self.console_output + data)[-MAX_CONSOLE_BYTES:]
        if is_connected and self._terminal:
            self._pending_output += data
            del self._pending_output[:-MAX_PENDING_OUTPUT_BYTES]

    def send_to_guest(self, data: bytes) -> None:
        self.is_ctrl_c_pending |= CTRL_C in data
        with contextlib.suppress(BlockingIOError):  # a device that never reads loses input
            os.write(self._to_guest, data)

    def discard_unread_input(self) -> None:
        while byte_count := self.count_unread_input():
            os.read(self.guest_stdin, byte_count)

    def disconnect_client(self) -> None:
        """Close the pseudo-terminal. Its client gets an I/O error, as from an unplugged port."""
        for descriptor in self._terminal or ():
            os.close(descriptor)
        self._terminal = None
        self.disconnect_at_bytes = None
        self._pending_output.clear()

    def close(self) -> None:
        self.disconnect_client()
        for descriptor in (self.guest_stdin, self._to_guest, self._from_guest, self.guest_stdout):
            os.close(descriptor)

    def _get_chunk_limit(self) -> int:
        if self.disconnect_at_bytes is None:
            return CHUNK_BYTES
        return min(CHUNK_BYTES, max(0, self.disconnect_at_bytes - self.transferred_bytes))


def _read_available(descriptor: int, max_bytes: int) -> bytes:
    try:
        return os.read(descriptor, max_bytes)
    except BlockingIOError:
        return b""
