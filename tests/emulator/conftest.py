"""Fixtures for the tests on the emulated RP2040, which need a MicroPython image."""

import os

import pytest

from spadille_host.firmware_build.bundle import build_device_files


@pytest.fixture
def image_path():
    if not os.environ.get("PICO_UF2"):
        pytest.skip("PICO_UF2 does not name a MicroPython image for RPI_PICO")
    return os.environ["PICO_UF2"]


@pytest.fixture
def firmware_files(image_path):
    return build_device_files("armv6m")
