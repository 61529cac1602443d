"""The emulated chip's USB serial port."""

import os
import select
import threading
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from rp2040py.usb.cdc import USBCDC

CONTROL_ENDPOINT = 0
RELAY_CHUNK_BYTES = 4096


class UsbPort:
    """The host's end of the connection: it sends to the chip and receives from it."""

    def __init__(self, chip):
        self._chip = chip
        self._controller = chip.rp2040.usb_ctrl
        self._received = bytearray()
        self._unsent = bytearray()
        self._pending_read = None  # the endpoint and the size that the chip has asked for
        USBCDC(self._controller).on_serial_data = self._received.extend
        # rp2040py would answer each read at once with an empty packet, which keeps the core busy.
        self._controller.on_endpoint_read = self._on_endpoint_read

    def send_bytes(self, data):
        self._unsent += data
        self._complete_pending_read()

    def _complete_pending_read(self):
        if self._pending_read and self._unsent:
            endpoint, size = self._pending_read
            self._pending_read = None
            self._controller.endpoint_read_done(endpoint, self._unsent[:size])
            del self._unsent[:size]

    def read_until(self, terminator, timeout_ms=60_000):
        """Run the chip until it has printed `terminator`, and return the text before that."""
        assert self._chip.run_for(timeout_ms, lambda: terminator in self._received), self._received
        text, _, remainder = self._received.partition(terminator)
        self._received[:] = remainder  # in place, because `on_serial_data` is bound to this buffer
        return text.decode()

    @contextmanager
    def open_terminal(self):
        """Yield the path of a pseudo-terminal for mpremote. The chip runs in a thread meanwhile."""
        relay_end, client_end = os.openpty()
        tty.setraw(client_end)
        os.set_blocking(relay_end, False)
        stop_event = threading.Event()
        with ThreadPoolExecutor(1) as executor:
            relay_future = executor.submit(self._relay_data, relay_end, stop_event)
            try:
                yield os.ttyname(client_end)
            finally:
                stop_event.set()
                relay_future.result()
                os.close(relay_end)
                os.close(client_end)

    def _on_endpoint_read(self, endpoint, size):
        if endpoint != CONTROL_ENDPOINT:
            self._pending_read = endpoint, size
            self._complete_pending_read()

    def _relay_data(self, descriptor, stop_event):
        while not stop_event.is_set():
            timeout_seconds = 0.001 if self._chip.is_waiting_for_interrupt else 0
            writers = [descriptor] if self._received else []
            readable, writable, _ = select.select([descriptor], writers, [], timeout_seconds)
            if readable:
                self.send_bytes(os.read(descriptor, RELAY_CHUNK_BYTES))
            if writable:
                del self._received[: os.write(descriptor, self._received)]
            self._chip.run_for(duration_ms=1)
