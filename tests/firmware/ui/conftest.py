"""Fixtures for the tests of the user interface."""

import pytest

from support.evenings import SessionDriver


@pytest.fixture
def start_session(start_device, tmp_path):
    """Return a function that switches on a device in a new session, by default of Skærvindsel.

    It takes the device's `settings`, and the arguments of `SessionDriver` after the directory.
    """

    def start_device_in_session(*arguments, settings=None, usb=True, **options):
        table = SessionDriver(tmp_path / "table", *arguments, **options)
        return start_device(table.build_device_files(**settings or {}), usb=usb)

    return start_device_in_session
