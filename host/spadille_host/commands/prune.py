"""`spadille prune`: move finished sessions from a device to the ledger directory."""

from pathlib import Path

import click

from spadille_host.commands._options import ledger_directory_option, port_option
from spadille_host.commands._prompts import connect_device, show_progress


@click.command()
@port_option
@ledger_directory_option
def command(port: str | None, ledger_directory: Path) -> None:
    """Make room on the device.

    Each session is copied to the folder of ledgers, checked there, and only then removed.
    The open session and those put aside stay.
    """
    from spadille_host.usb.prune import prune_sessions

    with connect_device(port) as device, show_progress("Checking") as on_progress:
        report = prune_sessions(device, ledger_directory, on_progress)
    click.echo(report)
