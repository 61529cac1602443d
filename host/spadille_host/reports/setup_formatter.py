"""The hands and rules of one game setup as text, even if this release does not know the game."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from spadille.i18n.hand_text import format_facts
from spadille.i18n.translator import SOFT_HYPHEN
from spadille.scoring.facts import SEAT, SUITS
from spadille.scoring.game import Game
from spadille.session.game_setup import GameSetup
from spadille_host.i18n.formatting import Cell
from spadille_host.i18n.game_index import is_built_in_game
from spadille_host.i18n.translator import REPORT_CATALOGS, get_translator

if TYPE_CHECKING:
    from spadille.scoring.facts import Facts, FactValue

# The facts that are assumed to be seats in an unknown game.
_UNKNOWN_GAME_FACTS = (("declarer", SEAT), ("partner", SEAT))


class RuleRow(NamedTuple):
    """A tariff entry or a house rule."""

    label: str
    value: Cell


class SetupFormatter:
    """Format the facts and rules of `setup`. `game` is None if the game is unknown."""

    def __init__(self, setup: GameSetup, language: str) -> None:
        self.setup = setup
        self.game = load_known_game(setup)
        self.translator = get_translator(language, game=self.game)
        self.report_translator = get_translator(language, REPORT_CATALOGS)
        self._allowed_values = dict(self.game.facts if self.game else _UNKNOWN_GAME_FACTS)
        self._fact_headings: dict[str, str] = {}  # a cache, since every hand needs each heading
        self.title = self.translate_first("title") or setup.game_name or "?"

    def translate_first(self, *message_keys: str) -> str:
        """Translate the first of `message_keys` that has a message. Return "" if none has."""
        for message_key in message_keys:
            if self.translator.find_template(message_key):
                return self.translator.translate(message_key).replace(SOFT_HYPHEN, "")
        return ""

    def describe_hand(self, facts: Facts, seat_names: list[str]) -> str:
        """Describe `facts` as the device does, and any unknown fact as "Heading: value"."""
        fact_texts = []
        if self.game:
            fact_texts = format_facts(self.translator, self.game, facts, seat_names)
        for name, value in facts.items():
            is_known = self.game is not None and name in self._allowed_values
            if not is_known and value is not False:
                cell = self.format_value(name, value, seat_names)
                fact_texts.append(f"{self.get_fact_heading(name)}: {cell}")
        return ", ".join(fact_texts)

    def get_fact_heading(self, fact_name: str) -> str:
        """Return the column heading of `fact_name`: the game's, the reports', or else the name."""
        if fact_name not in self._fact_headings:
            message_key = f"fact.{fact_name}"
            self._fact_headings[fact_name] = (
                self.translate_first(message_key)
                or str(self.report_translator.find_template(message_key) or "")
                or fact_name.replace("_", " ").capitalize()
            )
        return self._fact_headings[fact_name]

    def format_value(self, name: str, value: FactValue, seat_names: list[str]) -> Cell:
        """Format `value` as a table cell. `name` is a fact, or "setting." and a setting."""
        allowed_values = self._allowed_values.get(name)
        if isinstance(value, bool):
            return self.translator.translate("yes" if value else "no")
        if isinstance(value, int):
            return seat_names[value] if allowed_values is SEAT else value
        value = str(value)
        if allowed_values is SUITS:
            return self.translator.translate(value)
        return self.translate_first(f"{name}.{value}", f"key.{name}.{value}", value) or value

    def build_rule_rows(self) -> list[RuleRow]:
        """Return the stored rules in the game's order, since the device stores them unordered."""
        stored_rules = self.setup.stored_rules
        settings = self.game.get_settings() if self.game else ()
        known_names = [setting.name for setting in settings if setting.name in stored_rules]
        rows = []
        for name in dict.fromkeys([*known_names, *stored_rules]):
            message_key = f"setting.{name}"
            label = self.translate_first(message_key) or name
            rows.append(RuleRow(label, self.format_value(message_key, stored_rules[name], [])))
        return rows


def load_known_game(setup: GameSetup) -> Game | None:
    """Return the game of `setup`, or None if this release does not know it."""
    if setup.definition is not None or is_built_in_game(setup.game_name):
        with suppress(ValueError):  # a custom game whose definition needs a later release
            return setup.get_game()
    return None


def create_placeholder_setup(setup_id: int, game_name: str = "") -> GameSetup:
    """Return a setup without rules or facts, to replace one that is corrupt or was never stored."""
    return GameSetup(setup_id, game_name, {}, [])
