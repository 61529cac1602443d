"""The built-in and custom games on which the cross-game scoring tests run."""

from pathlib import Path

from spadille.scoring.games import load_game
from spadille_host.config.loader import include_example, load_config
from spadille_host.i18n.game_index import list_game_names

EVERY_FEATURE_PATH = Path(__file__).with_name("every_feature.toml")
_CONFIG = load_config(EVERY_FEATURE_PATH)
CUSTOM_GAMES = [
    include_example(_CONFIG, name).load_game(name)
    for name in ("solo-whist", "ligeud", "every-feature")
]
GAMES = [load_game(name) for name in list_game_names()] + CUSTOM_GAMES


def get_game_name(game):
    """Return the pytest id for `game`."""
    return game.name
