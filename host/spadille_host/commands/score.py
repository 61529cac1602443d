"""`spadille score`: score one hand from the arguments, or many from a file of JSON lines."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from spadille_host.commands._config_options import (
    config_option,
    language_option,
    load_config_and_language,
)
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.config import Config


@click.command("score")
@click.argument("game_name", metavar="GAME", required=False)
@click.argument("fact_arguments", metavar="FACT=VALUE…", nargs=-1)
@click.option(
    "--option",
    "-o",
    "option_arguments",
    metavar="NAME=VALUE",
    multiple=True,
    help="A tariff entry or house rule.",
)
@click.option("--pool", type=int, default=0, help="What the pool held before this deal's stakes.")
@click.option(
    "--batch",
    "batch_file",
    type=click.File("rb"),
    help="Score a hand a line of JSON; - is standard input.",
)
@config_option
@language_option
def command(
    game_name: str | None,
    fact_arguments: tuple[str, ...],
    option_arguments: tuple[str, ...],
    pool: int,
    batch_file: BinaryIO | None,
    config_path: Path | None,
    language: str | None,
) -> None:
    """Print a hand's payments and their reasons.

    Seats count from 0. `spadille games GAME` lists a game's facts and options. For example:

    \b
    spadille score skaervindsel contract=better declarer=0 partner=2 result=won matadors=3
    """
    from spadille_host.config.loader import include_example
    from spadille_host.score.argument_parser import parse_facts, parse_options
    from spadille_host.score.hand_scoring import score_hand
    from spadille_host.score.text_output import format_scored_hand

    config, language = load_config_and_language(config_path, language)
    if batch_file:
        if game_name or option_arguments or pool:
            raise UserError("With --batch, each line names its own game, options and pool.")
        raise SystemExit(_run_batch(batch_file, config, language))
    if not game_name:
        raise UserError("Name a game and the hand's facts, or a file with --batch: see --help.")

    game = include_example(config, game_name).load_game(game_name)
    facts = parse_facts(game, fact_arguments)
    options = config.get_game_options(game.name) | parse_options(game, option_arguments)
    scored_hand = score_hand(game, facts, options, pool)
    click.echo("\n".join(format_scored_hand(game, scored_hand, pool, language)))


def _run_batch(batch_file: BinaryIO, config: Config, language: str) -> int:
    """Print a line of JSON for each hand in `batch_file`. Return 1 if any is invalid, or else 0."""
    from spadille_host.score.batch import score_lines

    exit_status = 0
    is_pipe = not batch_file.seekable()  # its writer may wait for each result
    for result in score_lines(batch_file, config, language):
        print(json.dumps(result), flush=is_pipe)
        if "error" in result:
            exit_status = 1
    return exit_status
