"""The built-in games: one module per game, each with a `GAME` instance.

Only the game in play is imported. Modules whose names start with "_" hold rules that games share.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.game import Game
    from spadille.scoring.game_definition import GameDefinition


def load_game(name: str, definition: GameDefinition | None = None) -> Game:
    """Return the built-in game `name`, or a custom game if `definition` is given."""
    if definition is not None:
        from spadille.scoring.custom_game import CustomGame

        return CustomGame(name, definition)
    module_name = __name__ + "." + name.replace("-", "_")
    __import__(module_name)
    return sys.modules[module_name].GAME
