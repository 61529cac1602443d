"""Parsing of NAME=VALUE arguments into facts or options. `hand_scoring` validates the result."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from spadille.scoring.facts import YES_NO
from spadille.scoring.game import Game
from spadille_host.errors import UserError
from spadille_host.input_matching import BOOLEAN_WORDS, describe_allowed_values, resolve_name

if TYPE_CHECKING:
    from spadille.scoring.facts import AllowedValues, Facts
    from spadille.scoring.rules import Options, SettingValue

_INTEGER_PATTERN = re.compile("-?[0-9]{1,19}")


def parse_facts(game: Game, arguments: Iterable[str]) -> Facts:
    allowed_by_name = {name: game.allowed_values[name] for name in game.fact_names}
    return {**_parse_assignments(arguments, allowed_by_name)}


def parse_options(game: Game, arguments: Iterable[str]) -> Options:
    allowed_by_name = {setting.name: setting.allowed for setting in game.get_settings()}
    return _parse_assignments(arguments, allowed_by_name)


def _parse_assignments(
    arguments: Iterable[str], allowed_by_name: Mapping[str, AllowedValues]
) -> dict[str, SettingValue]:
    """Parse `arguments` of the form NAME=VALUE. For a yes-or-no value, NAME alone means yes."""
    values: dict[str, SettingValue] = {}
    for argument in arguments:
        raw_name, equals_sign, raw_value = argument.partition("=")
        name = resolve_name(raw_name, allowed_by_name)
        allowed_values = allowed_by_name.get(name, ())
        if name in values:
            raise UserError(f"{name} is given twice: give it once.")
        if allowed_values is YES_NO and not equals_sign:
            values[name] = True
        elif allowed_values is not YES_NO and allowed_values and not raw_value:
            choices = describe_allowed_values(allowed_values)
            raise UserError(f"Write {name}=VALUE, without spaces: give {choices}.")
        else:
            values[name] = _parse_value(raw_value, allowed_values)
    return values


def _parse_value(raw_value: str, allowed_values: AllowedValues) -> SettingValue:
    """Convert `raw_value` to the type of `allowed_values`. Return invalid text unchanged."""
    if allowed_values is YES_NO:
        return BOOLEAN_WORDS.get(raw_value.lower(), raw_value)
    # A range is excluded because `in` would compare the string with each of its numbers.
    if not isinstance(allowed_values, range) and raw_value in allowed_values:
        return raw_value
    if _INTEGER_PATTERN.fullmatch(raw_value):
        return int(raw_value)
    return resolve_name(raw_value, map(str, allowed_values))
