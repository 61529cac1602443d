"""The club's configuration file, club.toml, which is stored beside the ledgers."""

from pathlib import Path

from spadille_host.config import Config, load_config
from spadille_host.i18n.translator import get_system_language

CLUB_CONFIG_FILE_NAME = "club.toml"


def load_club_config(ledger_directory: Path) -> Config:
    """Read the configuration in `ledger_directory`. It is empty if the file does not exist."""
    path = ledger_directory / CLUB_CONFIG_FILE_NAME
    return load_config(path) if path.exists() else Config()


def get_club_language(config: Config) -> str:
    """Return the language that `config` sets, or else the operating system's."""
    return config.language or get_system_language()
