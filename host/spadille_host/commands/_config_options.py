"""The --config and --language options of `spadille games`, `score` and `tariff`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands._options import LANGUAGE_CHOICE

if TYPE_CHECKING:
    from spadille_host.config import Config

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A configuration file, for a table's tariffs, house rules and own games.",
)
language_option = click.option(
    "--language", type=LANGUAGE_CHOICE, help="[default: the configuration's, or en]"
)


def load_config_and_language(config_path: Path | None, language: str | None) -> tuple[Config, str]:
    """Return the configuration at `config_path`, or the defaults, and the language to use."""
    from spadille_host.config import Config, load_config

    config = load_config(config_path) if config_path else Config()
    return config, language or config.get_language()
