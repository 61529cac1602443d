"""The list of built-in games. A game is built in if it has a message file."""

from functools import cache

from spadille_host.i18n.catalogs import FIRMWARE_MESSAGE_DIRECTORY, read_message_file


@cache
def _find_game_names() -> tuple[str, ...]:
    return tuple(path.stem for path in (FIRMWARE_MESSAGE_DIRECTORY / "games").glob("*.toml"))


def is_built_in_game(game_name: str) -> bool:
    return game_name in _find_game_names()


def list_game_names() -> list[str]:
    """Return the names of the built-in games, in menu order."""
    return sorted(_find_game_names(), key=lambda name: read_message_file(f"games/{name}")["order"])
