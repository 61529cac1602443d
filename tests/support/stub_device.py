"""Helpers for a device that runs the real firmware with stub_app.py in place of the app."""

import subprocess
import sys
from pathlib import Path

from spadille_host.firmware_build.minifier import load_symbol_map

DIGITS_PATH = "/digits"  # The file in which the stub app saves its digits.

_MAIN_TEMPLATE = """
import sys
import spadille_bundle
sys.path.append("")
import stub_app
sys.modules["spadille.ui.app"] = stub_app
{setup_code}
from spadille.start import run
run()
"""


def build_stub_files(setup_code=""):
    """Return the files that install the stub app.

    `setup_code` is Python, with source names, that runs just before the firmware starts. It can
    patch `stub_app.App`.
    """
    sources = {
        "/main.py": _MAIN_TEMPLATE.format(setup_code=setup_code),
        "/stub_app.py": Path(__file__).with_name("stub_app.py").read_text(encoding="utf-8"),
    }
    symbol_map = load_symbol_map()
    return {path: symbol_map.translate_script(source).encode() for path, source in sources.items()}


def read_digits(device):
    """Return the digits on the stub app's screen."""
    return device.view()[0].text


def run_mpremote(device, *arguments):
    """Run mpremote with `arguments` on the simulated `device`, and return its output."""
    command = [sys.executable, "-m", "mpremote", "connect", device.port, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout
