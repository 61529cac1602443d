"""The serial connection: mpremote interrupts the firmware and starts `agent.py` on the device.

`agent.py` describes the request and reply format.
"""

import contextlib
import json
import struct
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial import Serial, SerialTimeoutException

from spadille.storage.device_paths import ERRNO_NO_SPACE
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.usb.ports import diagnose_open_failure

AGENT_PATH = Path(__file__).with_name("agent.py")
# Before it stops, the firmware finishes a panel refresh, which takes up to 4 seconds.
RESPONSE_TIMEOUT_SECONDS = 6
RETRY_TIMEOUT_SECONDS = 2
HEARTBEAT_INTERVAL_SECONDS = 2.0
AGENT_IDLE_TIMEOUT_MS = 15_000

_CTRL_C = b"\x03"
_CTRL_D = b"\x04"
_STOP_AGENT_REQUEST = b"000000"
_INTERRUPT_DELAY_SECONDS = 0.1


class DeviceDisconnectedError(UserError):
    """The device was unplugged, or has stopped responding."""


class DeviceError(UserError):
    """A request raised an exception on the device. `cause` is its errno, or else its repr."""

    def __init__(self, cause: int | str) -> None:
        self.cause = cause
        if cause == ERRNO_NO_SPACE:
            super().__init__(Message("usb.full"))
        else:
            super().__init__(Message("usb.device-error", cause))


class _AgentReply(NamedTuple):
    error: int | str | None
    result: Any


class _TimeoutTransport(SerialTransport):
    """mpremote's transport, changed to raise TimeoutError at a deadline, without printing."""

    serial: Serial  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, port: str) -> None:
        super().__init__(port)
        self.timeout_seconds = RESPONSE_TIMEOUT_SECONDS
        self.serial.write_timeout = RESPONSE_TIMEOUT_SECONDS

    def read_until(
        self, min_num_bytes: int, ending: bytes, *_args: object, **_kwargs: object
    ) -> bytes:
        """Read through `ending`, using `self.timeout_seconds` instead of the caller's timeout."""
        return self._read_through(ending, self.timeout_seconds, lambda: 1)

    def read_line(self, timeout_seconds: float) -> bytes:
        """Read a reply, which is one line that no other data follows."""
        return self._read_through(b"\n", timeout_seconds, lambda: self.serial.in_waiting or 1)

    def _read_through(
        self, ending: bytes, timeout_seconds: float, get_read_size: Callable[[], int]
    ) -> bytes:
        """Read through `ending`. Raise TimeoutError after `timeout_seconds`, even amid data."""
        self._set_read_timeout(timeout_seconds)
        deadline = time.monotonic() + timeout_seconds
        data = bytearray()
        while True:
            chunk = self.serial.read(get_read_size())
            data += chunk
            if data.endswith(ending):
                return bytes(data)
            if not chunk or time.monotonic() > deadline:
                raise TimeoutError(
                    f"{self.serial.port}: no {ending!r} within {timeout_seconds} s, "
                    f"after {len(data)} bytes"
                )

    def _set_read_timeout(self, timeout_seconds: float) -> None:
        # pyserial reconfigures the port on every assignment to `timeout`.
        if self.serial.timeout != timeout_seconds:
            self.serial.timeout = timeout_seconds


class AgentConnection:
    """An open serial port, over which the host calls the functions of `agent.py`."""

    def __init__(self, port: str) -> None:
        self.port = port
        self._port_lock = threading.Lock()  # shared with the heartbeat thread
        self._closed_event = threading.Event()
        self._is_disconnected = False
        self._is_agent_idle = False
        try:
            self._transport = _TimeoutTransport(port)
        except TransportError:
            raise diagnose_open_failure(port) from None

    def start_agent(self) -> None:
        """Interrupt the firmware, run the agent, and start sending heartbeats."""
        agent_source = AGENT_PATH.read_text(encoding="utf-8")
        script = f"{agent_source}\nserve_requests({AGENT_IDLE_TIMEOUT_MS})"
        with self._lock_port():
            self._interrupt_firmware()
            self._transport.exec_raw_no_follow(script)
            self._read_reply(RESPONSE_TIMEOUT_SECONDS)
        threading.Thread(target=self._send_heartbeats, daemon=True).start()

    def call_agent(
        self,
        function_name: str,
        *arguments: object,
        payload: bytes = b"",
        extra_timeout_seconds: float = 0,
    ) -> Any:
        """Call the agent's `function_name` and return its result, or raise DeviceError.

        `payload` is sent raw after the request. `extra_timeout_seconds` allows for a slow function.
        """
        request = json.dumps([function_name, arguments], ensure_ascii=False).encode()
        with self._lock_port():
            self._is_agent_idle = False
            self._transport.serial.write(b"%06d%s%s" % (len(request), request, payload))
            reply = self._read_reply(RESPONSE_TIMEOUT_SECONDS + extra_timeout_seconds)
        if reply.error is not None:
            raise DeviceError(reply.error)
        return reply.result

    def close(self) -> None:
        """Restart the firmware with a soft reset, which keeps the clock, and close the port."""
        self._closed_event.set()
        with contextlib.suppress(DeviceDisconnectedError), self._lock_port():
            self._stop_agent()
            self._transport.exit_raw_repl()
            self._transport.serial.write(_CTRL_D)
            if not self._is_disconnected:
                self._transport.read_until(1, b"soft reboot")
        self._transport.serial.close()

    def _interrupt_firmware(self) -> None:
        try:
            self._transport.enter_raw_repl()
        except TimeoutError:  # the Ctrl-C or the following Ctrl-A can be lost, so retry once
            self._transport.timeout_seconds = RETRY_TIMEOUT_SECONDS
            self._transport.enter_raw_repl()
            self._transport.timeout_seconds = RESPONSE_TIMEOUT_SECONDS

    def _stop_agent(self) -> None:
        if self._is_agent_idle:
            self._transport.serial.write(_STOP_AGENT_REQUEST)
        else:
            self._transport.serial.write(_CTRL_C)
            # An interrupted read on the device discards the bytes that arrive with the Ctrl-C.
            time.sleep(_INTERRUPT_DELAY_SECONDS)

    def _read_reply(self, timeout_seconds: float) -> _AgentReply:
        line = self._transport.read_line(timeout_seconds)
        reply = _AgentReply(*json.loads(line.decode(errors="replace")))
        self._is_agent_idle = True
        return reply

    def _send_heartbeats(self) -> None:
        """Prevent the agent's idle timeout, for example while the user answers a prompt."""
        with contextlib.suppress(UserError):
            while not self._closed_event.wait(HEARTBEAT_INTERVAL_SECONDS):
                self.call_agent("answer_ping")

    @contextlib.contextmanager
    def _lock_port(self) -> Iterator[None]:
        """Hold the port's lock, and convert I/O and protocol errors to DeviceDisconnectedError."""
        with self._port_lock:
            try:
                yield
            except TimeoutError, SerialTimeoutException:
                raise self._mark_disconnected("usb.timeout") from None
            except OSError:
                raise self._mark_disconnected("usb.unplugged") from None
            except TransportError, struct.error, ValueError, TypeError:
                raise self._mark_disconnected("usb.protocol") from None

    def _mark_disconnected(self, message_key: str) -> DeviceDisconnectedError:
        """Record that the connection has failed, and return the error to raise."""
        self._is_disconnected = True
        return DeviceDisconnectedError(Message(message_key, self.port))
