"""Fixtures that start the simulated board."""

import itertools
from contextlib import ExitStack

import pytest


@pytest.fixture
def start_device(tmp_path):
    """Return a function that switches on a new board.

    Example: `start_device(files={"/config.json": b"{}"}, board="pico-w")`. `flash` names an
    existing flash file, and other options go to `Simulator`. The test fails if the firmware breaks
    a rule of the panel model or, unless `may_crash` is true, logs an exception.
    """
    from spadille_host.sim import Simulator

    flash_numbers = itertools.count()
    checked_simulators = []
    with ExitStack() as exit_stack:

        def start_simulator(files=None, *, flash=None, may_crash=False, **options):
            flash_path = flash or tmp_path / f"flash-{next(flash_numbers)}.bin"
            simulator = exit_stack.enter_context(Simulator(flash_path, files=files, **options))
            if not may_crash:
                checked_simulators.append(simulator)
            return simulator

        yield start_simulator
        for simulator in checked_simulators:
            assert not simulator.crashes, simulator.crashes[0]


@pytest.fixture
def device(start_device):
    """Return a new Pico with the firmware installed, on USB, showing its first screen."""
    return start_device()
