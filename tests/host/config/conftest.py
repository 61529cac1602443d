"""Fixtures for the tests of the configuration file."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def config_path(tmp_path):
    """Return the path of a temporary copy of sample.toml."""
    return Path(shutil.copy(Path(__file__).with_name("sample.toml"), tmp_path / "club.toml"))
