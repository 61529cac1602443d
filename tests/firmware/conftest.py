"""Fixtures that run the real drivers and event loop under the stub app (support/stub_app.py)."""

import pytest

from support.stub_device import build_stub_files


@pytest.fixture
def start_stub_device(start_device):
    """Return a function like `start_device`. See `build_stub_files` for `setup_code`."""

    def start_with_stub_app(files=None, setup_code="", **options):
        return start_device(build_stub_files(setup_code) | (files or {}), **options)

    return start_with_stub_app


@pytest.fixture(params=["usb", "battery"])
def stub_device(start_stub_device, request):
    """Run the test twice, because the device uses light sleep only on battery."""
    return start_stub_device(usb=request.param == "usb")
