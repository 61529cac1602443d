# type: ignore
"""The guest's side of the connection to the host: virtual time, interrupts and the panel trace."""

import json
import os
import select
import struct
import sys

import ffi
import micropython
import shared_memory
import uctypes

IRQ_FALLING = 4
IRQ_RISING = 8
CTRL_C = 3
# Linux and macOS agree on these values.
_PROT_READ_WRITE = 3
_MAP_SHARED = 1

settings = json.loads(os.getenv("SETTINGS"))
libc = ffi.open(None)  # the symbols that are already loaded, whatever the C library's file name
exit_process = libc.func("v", "_exit", "i")
# SIGIO means that the host has died. macOS ignores it by default, so install an explicit handler.
libc.func("p", "signal", "ip")(settings["host_exit_signal"], libc.addr("_exit"))


def map_file(descriptor: int, size_bytes: int) -> int:
    """Map the file `descriptor` outside the firmware's heap, and return its address."""
    mmap = libc.func("p", "mmap", "pLiiil")
    return mmap(0, size_bytes, _PROT_READ_WRITE, _MAP_SHARED, descriptor, 0)


_address = map_file(settings["memory_descriptor"], shared_memory.TOTAL_BYTES)
shared_state = uctypes.struct(
    _address,
    {name: 8 * index | uctypes.INT64 for index, name in enumerate(shared_memory.STATE_FIELDS)},
    uctypes.LITTLE_ENDIAN,
)
_trace = uctypes.bytearray_at(_address + shared_memory.TRACE_OFFSET, shared_memory.TRACE_CAPACITY)
host_socket = open(settings["socket_descriptor"], "r+b")  # noqa: SIM115
_console_poll = select.poll()
_console_poll.register(sys.stdin, select.POLLIN)

irq_handlers = {}  # pin number -> (pin, handler, trigger, is_hard)
interrupt_char = CTRL_C  # -1 while keyboard interrupts are disabled


def wait_microseconds(
    duration_us: int, mode: int = shared_memory.WAIT_DELAY, wake_on_console: bool = False
) -> None:
    """Let `duration_us` of virtual time pass, or less if an interrupt ends this `mode` of wait."""
    until_us = shared_state.now_us + duration_us
    while True:
        reply = _wait_for_reply(until_us, mode, interrupt_char >= 0 or wake_on_console)
        if reply == shared_memory.PIN_EDGE:
            was_handled = _run_irq_handler(
                shared_state.edge_pin, _get_edge_trigger(), shared_state.edge_time_us
            )
            if was_handled and mode != shared_memory.WAIT_DELAY:
                return
        elif reply == shared_memory.CONSOLE_INPUT:
            if interrupt_char >= 0:
                _check_keyboard_interrupt()
            if wake_on_console:
                return
        else:
            return


def wait_without_interrupts(duration_us: int) -> None:
    """Let `duration_us` pass. Each pin's edges are latched, and its handler runs once at the end.

    A duration of 0 makes the host process the trace.
    """
    start_us = shared_state.now_us
    latched_triggers = {}
    mode = shared_memory.WAIT_INTERRUPTS_DISABLED
    while _wait_for_reply(start_us + duration_us, mode, False) == shared_memory.PIN_EDGE:
        pin_number = shared_state.edge_pin
        if shared_state.edge_time_us < start_us:
            _run_irq_handler(pin_number, _get_edge_trigger(), shared_state.edge_time_us)
        else:
            latched_triggers[pin_number] = latched_triggers.get(pin_number, 0) | _get_edge_trigger()
    for pin_number, triggers in latched_triggers.items():
        _run_irq_handler(pin_number, triggers, shared_state.now_us)


def append_trace(kind: int, value: int, data: bytes = b"") -> None:
    """Add a record to the panel trace, after flushing the trace if it is full."""
    record_bytes = shared_memory.TRACE_HEADER_BYTES + len(data)
    if shared_state.trace_length + record_bytes > shared_memory.TRACE_CAPACITY:
        wait_without_interrupts(0)
    offset = shared_state.trace_length
    struct.pack_into(
        shared_memory.TRACE_HEADER_FORMAT,
        _trace,
        offset,
        shared_state.now_us,
        kind,
        value,
        len(data),
    )
    _trace[offset + shared_memory.TRACE_HEADER_BYTES : offset + record_bytes] = data
    shared_state.trace_length = offset + record_bytes


def set_interrupt_char(char: int) -> None:
    """Implement `micropython.kbd_intr`."""
    global interrupt_char
    interrupt_char = char


def _wait_for_reply(until_us: int, mode: int, wait_for_console: bool) -> bytes:
    """Block until the host ends the wait, and serve its evaluation requests meanwhile."""
    shared_state.wait_until_us = until_us
    shared_state.wait_mode = mode
    shared_state.wait_for_console = wait_for_console
    host_socket.write(shared_memory.WAITING)
    while (reply := host_socket.read(1)) == shared_memory.EVALUATE:
        _evaluate_expression(host_socket.readline())
    if not reply:
        exit_process(0)  # the host has closed the socket
    return reply


def _evaluate_expression(expression: bytes) -> None:
    """Send the host `[value, error]` as JSON."""
    try:
        response = json.dumps([eval(expression, {"sys": sys}), None])
    except Exception as error:
        response = json.dumps([None, repr(error)])
    # Three writes, because the heap may have no free block for a concatenated copy.
    host_socket.write(shared_memory.EVALUATION_RESULT)
    host_socket.write(response)
    host_socket.write(b"\n")


def _get_edge_trigger() -> int:
    return IRQ_RISING if shared_state.edge_level else IRQ_FALLING


def _run_irq_handler(pin_number: int, triggers: int, edge_time_us: int) -> bool:
    """Run the pin's handler with the clock set to `edge_time_us`. Return whether one ran."""
    pin, handler, enabled_triggers, is_hard = irq_handlers.get(pin_number, (None, None, 0, False))
    if not (handler and enabled_triggers & triggers):
        return False
    saved_now_us = shared_state.now_us
    shared_state.now_us = edge_time_us
    if is_hard:
        micropython.heap_lock()  # as on the chip, a hard handler cannot allocate
    try:
        handler(pin)
    finally:
        if is_hard:
            micropython.heap_unlock()
        shared_state.now_us = saved_now_us
    return True


def _check_keyboard_interrupt() -> None:
    """Discard console input, and raise KeyboardInterrupt at the interrupt character."""
    while _console_poll.poll(0):
        if sys.stdin.buffer.read(1)[0] == interrupt_char:
            raise KeyboardInterrupt
