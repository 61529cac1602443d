"""Command-line options that several commands share."""

from pathlib import Path

import click

from spadille.board.board_specs import BOARDS
from spadille.i18n.translator import LANGUAGES

BOARD_CHOICE = click.Choice([board.name for board in BOARDS], case_sensitive=False)
LANGUAGE_CHOICE = click.Choice(LANGUAGES, case_sensitive=False)


def _get_default_ledger_directory() -> Path:
    from spadille_host.archive.ledger_directory import get_default_directory

    return get_default_directory()


port_option = click.option(
    "--port",
    metavar="PORT",
    envvar="SPADILLE_PORT",
    help="The device's serial port, or the one that `spadille sim` prints.  [default: find it]",
)
ledger_directory_option = click.option(
    "--folder",
    "ledger_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default=_get_default_ledger_directory,
    envvar="SPADILLE_FOLDER",
    help="The folder of ledgers.  [default: Spadille, in your Documents]",
)
board_option = click.option(
    "--board", type=BOARD_CHOICE, help="Which Pico gets MicroPython.  [default: ask]"
)
uf2_option = click.option(
    "--uf2",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A MicroPython image to use.  [default: download the official one]",
)
