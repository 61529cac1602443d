"""`spadille recover`: rebuild ledgers from a device's raw flash, or from an image of it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille_host.commands._options import ledger_directory_option, port_option
from spadille_host.commands._prompts import connect_device, show_progress
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.recovery.store import RecoveryResult


@click.command()
@port_option
@ledger_directory_option
@click.option(
    "--image",
    "image_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A binary image of the flash to read instead of a device.",
)
def command(port: str | None, ledger_directory: Path, image_path: Path | None) -> None:
    """Rescue sessions from a device that has lost them.

    Reads the flash itself, so it works after a reformat or damage to the file system. What it
    finds is added to the folder of ledgers, and what is missing is listed.
    """
    from spadille_host.recovery.scan import read_image_file, scan_image
    from spadille_host.recovery.store import store_scan
    from spadille_host.usb.raw_flash import recover_device

    if image_path:
        result = store_scan(ledger_directory, scan_image(read_image_file(image_path)))
    else:
        with connect_device(port) as device, show_progress("Reading the flash") as on_progress:
            result = recover_device(device, ledger_directory, on_progress)
    if not result.session_count and not result.notes:
        source = image_path or "The flash"
        raise UserError(f"{source} holds no trace of a session, so there is nothing to recover.")
    _print_result(result, ledger_directory)


def _print_result(result: RecoveryResult, ledger_directory: Path) -> None:
    from spadille_host.i18n.formatting import format_session_count

    click.echo(f"Found {format_session_count(result.session_count)} on the flash.")
    for session_ids, change in ((result.new_ids, "Added"), (result.grown_ids, "Extended")):
        for session_id in session_ids:
            hand_count = result.hand_counts[session_id]
            hands = "1 hand" if hand_count == 1 else f"{hand_count} hands"
            click.echo(f"{change} session {session_id}: {hands} found.")
    if result.unchanged_ids:
        click.echo(f"The folder already had {format_session_count(len(result.unchanged_ids))}.")
    for note in result.notes:
        click.echo(note)
    if result.session_count:
        if not result.notes:
            click.echo("Nothing is known to be missing.")
        click.echo(f"The ledgers are in {ledger_directory}. `spadille restore` puts them back.")
