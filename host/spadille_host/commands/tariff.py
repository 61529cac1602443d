"""`spadille tariff`: print a game's payout table, or write it as an HTML card."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands._config_options import (
    config_option,
    language_option,
    load_config_and_language,
)
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.tariff.model import TariffCard


@click.command("tariff")
@click.argument("game_name", metavar="GAME", required=False)
@click.option(
    "--html",
    "html_file_name",
    metavar="[FILE]",
    is_flag=False,
    flag_value="",
    help="Write a one-page card to print; - is standard output.  [default: GAME.html]",
)
@config_option
@language_option
def command(
    game_name: str | None,
    html_file_name: str | None,
    config_path: Path | None,
    language: str | None,
) -> None:
    """Print what each of a game's contracts wins and loses."""
    from spadille_host.tariff.model import TariffCard
    from spadille_host.tariff.text_output import format_payouts

    if game_name is None and html_file_name:
        # In `spadille tariff --html GAME`, Click has parsed the game as the option's value.
        game_name = html_file_name
        html_file_name = ""
    if game_name is None:
        raise UserError("Name a game. `spadille games` lists them.")
    config, language = load_config_and_language(config_path, language)
    card = TariffCard(config, game_name, language)
    if html_file_name is None:
        click.echo("\n".join(format_payouts(card)))
    else:
        _write_html_card(card, html_file_name or f"{card.game.name}.html")


def _write_html_card(card: TariffCard, file_name: str) -> None:
    """Write `card` to `file_name`, or to standard output for "-". Overwrite only another card."""
    from spadille_host.filesystem import write_atomically
    from spadille_host.tariff.html_output import CARD_SIGNATURE, render_html

    html = render_html(card).encode()
    if file_name == "-":
        click.echo(html)
        return
    path = Path(file_name)
    if path.exists() and CARD_SIGNATURE not in path.read_bytes():
        raise UserError(f"{path} exists, and is not a card. Give --html another file name.")
    write_atomically(path, html)
    click.echo(f"Wrote {path}. Open it in a browser, and print it.")
