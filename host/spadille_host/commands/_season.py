"""Argument handling that `spadille season` and `spadille import` share."""

from typing import TYPE_CHECKING

import click

from spadille_host.errors import UserError
from spadille_host.season.measure import Measure

if TYPE_CHECKING:
    from spadille_host.season.repository import SeasonRepository

MEASURE_CHOICE = click.Choice([measure.value for measure in Measure], case_sensitive=False)


def resolve_game_name(repository: SeasonRepository, user_input: str) -> str:
    """Return the game whose name or title is `user_input`, or raise UserError with a suggestion."""
    from spadille_host.input_matching import describe_value, format_suggestion

    if game_name := repository.find_game_name(user_input):
        return game_name
    suggestion = format_suggestion(user_input, repository.get_known_game_names())
    raise UserError(f"There is no game {describe_value(user_input)}. {suggestion}")
