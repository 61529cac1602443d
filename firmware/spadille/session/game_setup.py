"""`GameSetup`: a game with the tariff and house rules under which a session plays it."""

from spadille.scoring.facts import merge_dicts
from spadille.scoring.games import load_game

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import NotRequired, TypedDict

    from spadille.ledger.entry import Entry
    from spadille.scoring.facts import Facts, FactValue
    from spadille.scoring.game import Game
    from spadille.scoring.game_definition import GameDefinition
    from spadille.scoring.rules import Rules

    class SetupFields(TypedDict):
        """The content of a "setup" record."""

        game: str
        rules: Rules
        facts: list[str]
        definition: NotRequired[GameDefinition]
        id: NotRequired[int]


# The further setups of one event have its number plus a multiple of this as their id.
SETUP_ID_STRIDE = 100_000


class GameSetup:
    """The content of a "setup" record. Entries refer to it by `setup_id`.

    `fact_names` gives the order of an entry's `fact_values`. `definition` describes a custom game.
    Pass `game` if it is already loaded.
    """

    def __init__(
        self,
        setup_id: int,
        game_name: str,
        stored_rules: Rules,
        fact_names: Sequence[str],
        definition: GameDefinition | None = None,
        game: Game | None = None,
    ) -> None:
        self.setup_id = setup_id
        self.game_name = game_name
        self.stored_rules = stored_rules
        self.fact_names = fact_names
        self.definition = definition
        self._game = game
        self._rules: Rules | None = None

    def get_game(self) -> Game:
        """Return the game, and load it on the first call."""
        if self._game is None:
            self._game = load_game(self.game_name, self.definition)
        return self._game

    def get_rules(self) -> Rules:
        """Return `stored_rules`, plus the default of any setting that a later release added."""
        if self._rules is None:
            self._rules = merge_dicts(self.get_game().resolve_rules(), self.stored_rules)
        return self._rules

    def get_facts(self, entry: Entry) -> Facts:
        """Return the facts of `entry` by name."""
        named_values = zip(self.fact_names, entry.fact_values)
        return {name: value for name, value in named_values if value is not None}

    def get_fact_values(self, facts: Facts) -> list[FactValue]:
        """Return the values of `facts` in the order of `fact_names`, without trailing None."""
        fact_values = [facts.get(name) for name in self.fact_names]
        while fact_values and fact_values[-1] is None:
            fact_values.pop()
        return fact_values

    def to_json(self) -> SetupFields:
        fields: SetupFields = {
            "game": self.game_name,
            "rules": self.stored_rules,
            "facts": list(self.fact_names),
        }
        if self.definition is not None:
            fields["definition"] = self.definition
        if self.setup_id >= SETUP_ID_STRIDE:
            fields["id"] = self.setup_id
        return fields


def parse_setup(event_number: int, fields: SetupFields) -> GameSetup:
    """Create a setup from `fields`, the parsed JSON of a "setup" record."""
    setup_id = fields.get("id", event_number)
    definition = fields.get("definition")
    return GameSetup(setup_id, fields["game"], fields["rules"], fields["facts"], definition)


def freeze_setup(setup_id: int, game: Game, rules: Rules) -> GameSetup:
    """Create a setup that records `game` and `rules` as they are in this release."""
    return GameSetup(setup_id, game.name, rules, game.fact_names, game.definition, game)
