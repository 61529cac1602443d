"""`spadille uf2`: build one UF2 file that holds MicroPython and the firmware."""

from pathlib import Path

import click

from spadille import VERSION
from spadille.board.board_specs import BOARDS
from spadille_host.commands._options import board_option, uf2_option
from spadille_host.commands._prompts import ask_board, show_progress
from spadille_host.errors import UserError


@click.command()
@click.argument(
    "output_path",
    metavar="[OUTPUT]",
    required=False,
    type=click.Path(dir_okay=False, path_type=Path),
)
@board_option
@uf2_option
def command(output_path: Path | None, board: str | None, uf2: Path | None) -> None:
    """Make one drag-and-drop file for a friend's Pico.

    OUTPUT holds MicroPython and Spadille. [default: spadille-VERSION-BOARD.uf2]
    """
    from spadille_host.filesystem import write_atomically
    from spadille_host.usb.micropython_download import load_micropython_image

    board_spec = ask_board(board, BOARDS)
    output_path = output_path or Path(f"spadille-{VERSION}-{board_spec.name}.uf2")
    if output_path.suffix.lower() != ".uf2":
        raise UserError(f"{output_path} must have a name that ends in .uf2.")
    if uf2 is not None and uf2.resolve() == output_path.resolve():
        raise UserError(
            f"{output_path} is the MicroPython image itself. Give the new file another name."
        )
    with show_progress("Download") as on_progress:
        image = load_micropython_image(board_spec, uf2, on_progress)
    write_atomically(output_path, image.build_uf2_with_firmware())
    click.echo(
        f"Wrote {output_path}. Hold BOOTSEL, plug in the Pico, and drop the file on its drive."
    )
    click.echo(f"It is only for a {board_spec.name}. Sessions on that board are kept.")
