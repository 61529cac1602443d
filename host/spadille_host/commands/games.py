"""`spadille games`: list the games, or describe one."""

from pathlib import Path

import click

from spadille_host.commands._config_options import (
    config_option,
    language_option,
    load_config_and_language,
)


@click.command("games")
@click.argument("game_name", metavar="[GAME]", required=False)
@config_option
@language_option
def command(game_name: str | None, config_path: Path | None, language: str | None) -> None:
    """List the games, or one game's facts, tariff and house rules."""
    from spadille_host.tariff.model import TariffCard
    from spadille_host.tariff.text_output import format_game_details, format_game_list

    config, language = load_config_and_language(config_path, language)
    if game_name:
        lines = format_game_details(TariffCard(config, game_name, language))
    else:
        lines = format_game_list(config, language)
    click.echo("\n".join(lines))
