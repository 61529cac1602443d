"""Importing this module lets a benchmark import `support` and `emulator` from tests/."""

import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1] / "tests"))
