# type: ignore
"""Overrides that make the unix port's modules behave like the Pico's, in virtual time."""

import builtins
import os
import select
import sys
import time
from collections import namedtuple

import flash
import micropython
import pico_machine
import usb_input
from host_connection import set_interrupt_char, settings, shared_state, wait_microseconds
from shared_memory import WAIT_IDLE

_TICKS_PERIOD = 1 << 30
_UnameResult = namedtuple("uname", ("sysname", "nodename", "release", "version", "machine"))


class _ModuleStub:
    """A module with the attributes of `real_module`, apart from `overrides`."""

    def __init__(self, real_module: object = None, **overrides: object) -> None:
        self._real_module = real_module
        for name, value in overrides.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._real_module, name)


class _VirtualTimePoll:
    """`select.poll` for the console and for RingIO. The real one would wait in real time."""

    def __init__(self) -> None:
        self._console_poll = select.poll()
        self._is_console_registered = False
        self._ring_buffers = []

    def register(self, stream: object, events: int = select.POLLIN) -> None:
        if isinstance(stream, micropython.RingIO):
            self._ring_buffers.append(stream)
        else:
            self._is_console_registered = True
            self._console_poll.register(sys.stdin, events)

    def poll(self, timeout_ms: int = -1) -> list:
        if timeout_ms < 0:
            timeout_ms = _TICKS_PERIOD
        until_us = shared_state.now_us + timeout_ms * 1000
        while not (ready_streams := self._list_ready_streams()) and shared_state.now_us < until_us:
            remaining_us = until_us - shared_state.now_us
            wait_microseconds(remaining_us, WAIT_IDLE, self._is_console_registered)
        return ready_streams

    ipoll = poll

    def _list_ready_streams(self) -> list:
        ready_rings = [(ring, select.POLLIN) for ring in self._ring_buffers if ring.any()]
        return self._console_poll.poll(0) + ready_rings


def _subtract_ticks(later: int, earlier: int) -> int:
    return (later - earlier + _TICKS_PERIOD // 2) % _TICKS_PERIOD - _TICKS_PERIOD // 2


def _get_time_tuple(seconds: int | None = None) -> tuple:
    return time.gmtime(pico_machine.get_rtc_seconds() if seconds is None else seconds)[:8]


def _get_uname() -> tuple:
    release = ".".join(str(part) for part in sys.implementation.version[:3])
    return _UnameResult("rp2", "rp2", release, "v" + release + " (simulated)", settings["machine"])


def install_stubs() -> None:
    """Make every later `import` of an overridden module return its stub."""
    stubs = dict(  # noqa: C408
        machine=pico_machine,
        micropython=_ModuleStub(micropython, kbd_intr=set_interrupt_char),
        os=_ModuleStub(os, uname=_get_uname, sync=lambda: None),
        rp2=_ModuleStub(Flash=flash.Flash),
        select=_ModuleStub(select, poll=_VirtualTimePoll),
        sys=_ModuleStub(sys, stdin=usb_input.TextInput()),
        time=_ModuleStub(
            time,
            sleep=lambda seconds: wait_microseconds(int(seconds * 1_000_000)),
            sleep_ms=lambda duration_ms: wait_microseconds(duration_ms * 1000),
            sleep_us=wait_microseconds,
            ticks_ms=lambda: shared_state.now_us // 1000 % _TICKS_PERIOD,
            ticks_us=lambda: shared_state.now_us % _TICKS_PERIOD,
            ticks_add=lambda ticks, delta: (ticks + delta) % _TICKS_PERIOD,
            ticks_diff=_subtract_ticks,
            time=pico_machine.get_rtc_seconds,
            gmtime=_get_time_tuple,
            localtime=_get_time_tuple,
        ),
        uctypes=_ModuleStub(bytearray_at=flash.read_address_range),
    )
    if settings["has_radio"]:
        stubs["network"] = _ModuleStub(WLAN=pico_machine.WLAN)
    # Entries in sys.modules would not do: an import skips them while sys.path is empty.
    real_import = __import__
    builtins.__import__ = lambda name, *arguments: stubs.get(name) or real_import(name, *arguments)
