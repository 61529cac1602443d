"""`spadille sim`: run the firmware on this computer."""

import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from spadille.board.board_specs import get_board_spec
from spadille_host.commands._options import BOARD_CHOICE
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.sim import Simulator

FILE_PATH = click.Path(dir_okay=False, path_type=Path)
SUPPORTED_PLATFORMS = ("linux", "darwin")


@click.command("sim")
@click.option(
    "--flash",
    "flash_path",
    type=FILE_PATH,
    help="Keep the flash in this file. A new one gets the firmware.",
)
@click.option("--board", "board_name", type=BOARD_CHOICE, default="pico", show_default=True)
@click.option(
    "--play",
    "script_file",
    type=click.File("rb"),
    help="Press the keys named in a file, one a line, then print the screen and exit.",
)
@click.option("--png", "png_path", type=FILE_PATH, help="Save the screen's picture, and exit.")
@click.option("--no-browser", is_flag=True, help="Print the page's address without opening it.")
def command(
    flash_path: Path | None,
    board_name: str,
    script_file: BinaryIO | None,
    png_path: Path | None,
    no_browser: bool,
) -> None:
    """Run the device on this computer, with keys to click or type.

    In a file for --play, name each key by its label, or by its place: #1 to #5, #back or #menu.
    """
    if sys.platform not in SUPPORTED_PLATFORMS:
        raise UserError("The simulator needs Linux or macOS. On Windows, run it inside WSL.")
    from platformdirs import user_data_path

    from spadille_host.sim import Simulator, flash_file, key_script

    script = key_script.read_script(script_file) if script_file else []
    if png_path:
        _validate_png_path(png_path)
    if flash_path is None:
        data_directory = user_data_path("spadille", ensure_exists=True)
        flash_path = data_directory / f"simulated-{board_name}.flash"
    flash_file.upgrade_firmware(flash_path, get_board_spec(board_name))
    is_interactive = not (script_file or png_path)
    with Simulator(flash_path, board_name, real_time=is_interactive) as simulator:
        if is_interactive:
            _serve_page(simulator, open_browser=not no_browser)
            return
        key_script.play_script(simulator, script)
        click.echo(simulator.text())
        if png_path:
            simulator.png(png_path)


def _validate_png_path(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise UserError(f"{path} must have a name that ends in .png.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} to save {path.name} in. Make it first.")


def _serve_page(simulator: Simulator, open_browser: bool) -> None:
    """Serve the simulator's page on a free loopback port until Ctrl-C."""
    import webbrowser

    from waitress.server import TcpWSGIServer

    from spadille_host.sim.web_app import create_app
    from spadille_host.web_security import LOOPBACK_ADDRESS

    server = TcpWSGIServer(create_app(simulator), host=LOOPBACK_ADDRESS, port=0, threads=8)
    url = f"http://{LOOPBACK_ADDRESS}:{server.getsockname()[1]}/"
    click.echo(f"page: {url}\nport: {simulator.port}\nflash: {simulator.flash_path}")
    click.echo("Press Ctrl-C to stop.")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server.run()
