"""`spadille config`: create, check, push and pull a configuration file."""

from collections.abc import Callable
from pathlib import Path

import click

from spadille_host.commands._options import LANGUAGE_CHOICE, port_option
from spadille_host.commands._prompts import ask_confirmation, connect_device
from spadille_host.errors import UserError

config_path_argument = click.argument(
    "config_path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path)
)


@click.group("config")
def command() -> None:
    """Set names, tariffs, house rules and own games from a file."""


@command.command("init")
@config_path_argument
@click.option("--language", type=LANGUAGE_CHOICE, default="en")
@click.option("--yes", "-y", "assume_yes", is_flag=True, help="Overwrite FILE without asking.")
def create_file(config_path: Path, language: str, assume_yes: bool) -> None:
    """Write a commented file with every setting at its default."""
    from spadille_host.config.editor import create_config_file

    if config_path.exists() and not (assume_yes or ask_confirmation(f"Overwrite {config_path}?")):
        raise UserError(
            f"{config_path} exists, and is unchanged. Choose another name, or give --yes."
        )
    create_config_file(config_path, language)
    click.echo(f"Wrote {config_path}. Edit it, and send it with `spadille config push`.")


@command.command("add")
@config_path_argument
@click.argument("example")
def add_example(config_path: Path, example: str) -> None:
    """Add an example of a table's own game: solo-whist or ligeud."""
    from spadille_host.config.editor import add_example_game

    add_example_game(config_path, example)
    click.echo(f"Added it at the end of {config_path}.")


@command.command("check")
@config_path_argument
def check_file(config_path: Path) -> None:
    """Check a file, and list where it departs from the defaults."""
    from spadille_host.config import load_config
    from spadille_host.config.diff import describe_non_default_settings

    setting_lines = describe_non_default_settings(load_config(config_path))
    _print_list(f"{config_path} is in order.", setting_lines)


@command.command("push")
@config_path_argument
@port_option
@click.option(
    "--replace/--keep",
    "should_replace",
    default=None,
    help="What to do with settings and pins that differ on the device.  [default: ask]",
)
@click.option(
    "--remove-games/--keep-games",
    "should_remove_games",
    default=None,
    help="What to do with own games that only the device has.  [default: ask]",
)
@click.option("--forget-names", is_flag=True, help="Drop names spelled on the device, too.")
def push_file(
    config_path: Path,
    port: str | None,
    should_replace: bool | None,
    should_remove_games: bool | None,
    forget_names: bool,
) -> None:
    """Check a file and send it to the device."""
    from spadille_host.config import load_config
    from spadille_host.usb.config_sync import push_config

    config = load_config(config_path)
    confirm_replace = _create_change_confirmer(
        "These differ on the device:", "Replace them with the file's?", should_replace
    )
    if should_remove_games is None and should_replace is False:
        should_remove_games = False  # --keep asks no questions
    confirm_game_removal = _create_change_confirmer(
        f"These own games are on the device, but not in {config_path}:",
        "Remove them from the device?",
        should_remove_games,
    )
    with connect_device(port) as device:
        notes = push_config(device, config, confirm_replace, forget_names, confirm_game_removal)
    click.echo(f"Sent {config_path}. An evening in progress keeps its rules.")
    for note in notes:
        click.echo(note)
    if any(note.startswith("Kept") for note in notes):
        click.echo("`spadille config pull` brings what was kept into the file.")


@command.command("pull")
@config_path_argument
@port_option
@click.option("--yes", "-y", "assume_yes", is_flag=True, help="Change FILE without asking.")
def pull_file(config_path: Path, port: str | None, assume_yes: bool) -> None:
    """Write the device's settings into a file, keeping its comments."""
    from spadille_host.config import load_config
    from spadille_host.usb.config_sync import fetch_config, save_pulled_config

    if config_path.exists():
        load_config(config_path)  # report an invalid file before interrupting the device
    with connect_device(port) as device:
        config, fetch_notes = fetch_config(device)
    confirm_overwrite = _create_change_confirmer(
        f"The device differs from {config_path}:",
        "Change the file?",
        preset_answer=True if assume_yes else None,
    )
    save_notes = save_pulled_config(config, config_path, confirm_overwrite)
    click.echo("\n".join(save_notes + fetch_notes))


def _create_change_confirmer(
    heading: str, question: str, preset_answer: bool | None
) -> Callable[[list[str]], bool]:
    """Return a callback that lists changes under `heading` and asks `question`.

    A `preset_answer` of True skips the question. False also skips the list.
    """

    def confirm_changes(change_lines: list[str]) -> bool:
        if preset_answer is False:
            return False
        _print_list(heading, change_lines)
        return preset_answer or ask_confirmation(question)

    return confirm_changes


def _print_list(heading: str, lines: list[str]) -> None:
    click.echo("\n  ".join([heading, *lines]))
