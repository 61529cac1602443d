"""Loading of a configuration from a file or from text, with errors that name the line and key."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from spadille_host.config.examples import EXAMPLE_PATHS
from spadille_host.config.field_validation import ConfigValidationError
from spadille_host.config.model import Config, resolve_game_name
from spadille_host.config.toml_locations import find_line_number
from spadille_host.config.toml_normalizer import (
    build_line_error,
    normalize_toml,
    parse_toml,
    read_toml_text,
)
from spadille_host.config.validation import validate_config
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message


def load_config(path: Path) -> Config:
    """Read and validate the file at `path`. Raise UserError if it is invalid or empty."""
    text = read_toml_text(path)
    config = parse_config(text, str(path))
    # A failed save can leave an empty file, and pushing that would clear the device's lists.
    if config == Config():
        raise UserError(Message("config.empty", str(path)))
    return config


def parse_config(text: str, source_name: str) -> Config:
    """Validate the TOML `text`. A UserError names `source_name`, the line and the key."""
    normalized_text = normalize_toml(text, source_name)
    try:
        return validate_config(parse_toml(normalized_text, source_name))
    except ConfigValidationError as error:
        if not error.key_path:
            raise UserError(Message("at", source_name, error.reason)) from None
        line_number = find_line_number(normalized_text, error.key_path)
        raise build_line_error(source_name, line_number, error.reason, error.format_key()) from None


@cache
def load_example(example_name: str) -> Config:
    """Load the configuration that holds only the example game `example_name`."""
    return load_config(EXAMPLE_PATHS[example_name])


def include_example(config: Config, user_input: str) -> Config:
    """Return `config`, plus the example game that `user_input` names if `config` lacks it.

    Raise UserError if `user_input` names neither a game of `config` nor an example.
    """
    if config.has_game(user_input):
        return config
    game_name = resolve_game_name(user_input, config.get_game_names() + list(EXAMPLE_PATHS))
    if config.has_game(game_name):
        return config
    example_games = load_example(game_name).get_custom_games()
    return replace(config, custom_games=config.get_custom_games() | example_games)
