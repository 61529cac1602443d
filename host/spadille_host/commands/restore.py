"""`spadille restore`: copy the ledger directory's sessions to a device."""

from pathlib import Path

import click

from spadille_host.commands._options import ledger_directory_option, port_option
from spadille_host.commands._prompts import connect_device, create_confirmer, show_progress


@click.command()
@click.argument(
    "source_directory",
    metavar="[FOLDER]",
    required=False,
    type=click.Path(file_okay=False, path_type=Path),
)
@port_option
@ledger_directory_option
@click.option(
    "--yes",
    "assume_yes",
    is_flag=True,
    help="If not all sessions fit, take the newest without asking.",
)
def command(
    source_directory: Path | None, port: str | None, ledger_directory: Path, assume_yes: bool
) -> None:
    """Put the folder of ledgers onto a replacement device.

    Nothing that the device already holds is lost.
    """
    from spadille_host.usb.restore import restore_sessions

    source_directory = source_directory or ledger_directory
    confirm = create_confirmer(assume_yes)
    with connect_device(port) as device, show_progress("Restoring") as on_progress:
        report = restore_sessions(device, source_directory, confirm, on_progress)
    click.echo(report)
