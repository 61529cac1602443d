"""The `club` fixture: an empty ledger directory, for which the commands print English."""

import pytest

from support.club_directory import ClubDirectory


@pytest.fixture
def club(tmp_path, monkeypatch):
    monkeypatch.setenv("SPADILLE_LANGUAGE", "en")
    return ClubDirectory(tmp_path)
