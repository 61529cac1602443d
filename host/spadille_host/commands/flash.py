"""`spadille flash`: install MicroPython if necessary, then install or upgrade the firmware."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from spadille.board.board_specs import BOARDS, BoardSpec
from spadille_host.commands._options import BOARD_CHOICE, ledger_directory_option, port_option
from spadille_host.commands._prompts import (
    ask_board,
    ask_choice,
    connect_device,
    create_confirmer,
    show_progress,
)
from spadille_host.errors import UserError

if TYPE_CHECKING:
    from spadille_host.firmware_build.uf2 import MicroPythonImage
    from spadille_host.usb import ConfirmCallback, DeviceClient
    from spadille_host.usb.flash_backup import FlashBackup


@click.command()
@click.option(
    "--board",
    "board_name",
    type=BOARD_CHOICE,
    help="The board that you expect. The Pico's hardware decides.  [default: detect it]",
)
@click.option(
    "--uf2",
    "image_paths",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A MicroPython image to use. A W board takes two: the plain board's and its own.  "
    "[default: download the official ones]",
)
@click.option(
    "--drive",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Where a new Pico's drive is mounted.  [default: find it]",
)
@port_option
@ledger_directory_option
@click.option(
    "--yes", "assume_yes", is_flag=True, help="Replace another program on the Pico without asking."
)
def command(
    board_name: str | None,
    image_paths: tuple[Path, ...],
    drive: Path | None,
    port: str | None,
    ledger_directory: Path,
    assume_yes: bool,
) -> None:
    """Install Spadille on a new Pico, or upgrade it.

    A Pico that shows up as a drive gets MicroPython first. Sessions are kept, and are copied to
    the folder of ledgers before anything can overwrite them.
    """
    from spadille_host.usb import board_detection, bootsel, fetch_sessions

    confirm = create_confirmer(assume_yes)
    current_port = port
    if drive is None and port is None:
        match _find_pico():
            case Path() as found_drive:
                drive = found_drive
            case found_port:
                current_port = found_port
    if drive is not None:
        plain_image = _load_plain_image(drive, board_name, image_paths)
        current_port = _install_micropython(drive, plain_image, port)

    with connect_device(current_port) as device:
        has_firmware = device.has_firmware()
        w_board = None
        if drive is not None or not has_firmware:
            w_board = board_detection.detect_required_board(device)
        if image_paths and drive is None and w_board is None:
            raise UserError(
                "--uf2 needs the Pico as a drive. Hold its BOOTSEL button as you plug it in."
            )
        actual_board = w_board or board_detection.get_image_board(device)
        if drive and board_name and actual_board and actual_board.name != board_name:
            click.echo(f"This is a {actual_board.name}, not a {board_name}, and is set up as one.")

        backup = None
        if w_board or not has_firmware:
            backup = _back_up_flash(device, ledger_directory)
        elif drive is not None:  # the firmware may be current, and then no other step fetches
            for note in fetch_sessions(device, ledger_directory).notes:
                click.echo(note)
        if w_board is None:
            _install_firmware(device, ledger_directory, confirm, backup)
            return

        w_image = _load_image(w_board, image_paths)
        if not has_firmware:
            _confirm_loss_of_files(device, w_board, confirm)
        other_drives = set(bootsel.list_bootloader_drives()) - {drive}
        bootsel.enter_bootloader(device)

    click.echo(f"Waiting for the {w_board.name}'s drive. Open it if it is not mounted by itself.")
    current_port = _install_micropython(bootsel.wait_for_drive(drive, other_drives), w_image, port)
    with connect_device(current_port) as device:
        _install_firmware(device, ledger_directory, confirm, backup)


def _find_pico() -> Path | str:
    """Return a Pico's bootloader drive or its serial port. Ask which if there are several."""
    from spadille_host.usb import bootsel, ports

    picos_by_label: dict[str, Path | str] = {}
    for drive in bootsel.list_bootloader_drives():
        picos_by_label[f"{drive} (new, or with BOOTSEL held)"] = drive
    for port in ports.list_pico_ports():
        picos_by_label[f"{port} (runs MicroPython)"] = port
    if not picos_by_label:
        raise UserError(
            "No Pico found. Plug it in with a USB cable that carries data; if it has no "
            "MicroPython yet, hold its BOOTSEL button as you do, and let its drive open."
        )
    return picos_by_label[ask_choice("Which Pico?", list(picos_by_label), "--port or --drive")]


def _load_plain_image(
    drive: Path, board_name: str | None, image_paths: tuple[Path, ...]
) -> MicroPythonImage:
    """Return the image that is safe to install on `drive` while the board is unknown."""
    from spadille_host.usb import bootsel
    from spadille_host.usb.board_detection import get_plain_board

    candidate_boards = bootsel.list_candidate_boards(drive)
    if not candidate_boards:
        raise UserError(f"{drive} is not a Pico's drive. Leave out --drive to find one.")
    if board_name is not None:  # if its image is unavailable, fail before the Pico is changed
        _load_image(ask_board(board_name, candidate_boards), image_paths)
    return _load_image(get_plain_board(candidate_boards), image_paths)


def _load_image(board: BoardSpec, image_paths: tuple[Path, ...]) -> MicroPythonImage:
    """Return the image for `board` among `image_paths`, or else download it."""
    from spadille_host.usb.micropython_download import load_micropython_image, read_matching_image

    other_boards = [other for other in BOARDS if other.chip == board.chip and other is not board]
    for image in [read_matching_image(path, [board, *other_boards]) for path in image_paths]:
        if image.board is board:
            return image
    try:
        with show_progress("Download") as on_progress:
            return load_micropython_image(board, on_progress=on_progress)
    except UserError as error:
        if not image_paths:
            raise
        raise UserError(
            f"{error.message} Give --uf2 twice, because a W board needs the plain image too."
        ) from error


def _install_micropython(drive: Path, image: MicroPythonImage, port: str | None) -> str:
    """Install `image` on `drive`, and return the Pico's serial port."""
    from spadille_host.usb import bootsel

    with show_progress("MicroPython") as on_progress:
        return bootsel.install_micropython(drive, image, port, on_progress)


def _back_up_flash(device: DeviceClient, ledger_directory: Path) -> FlashBackup:
    from spadille_host.usb.flash_backup import back_up_flash

    with show_progress("Looking for sessions") as on_progress:
        backup = back_up_flash(device, ledger_directory, on_progress)
    for note in backup.notes:
        click.echo(note)
    return backup


def _confirm_loss_of_files(
    device: DeviceClient, w_board: BoardSpec, confirm: ConfirmCallback
) -> None:
    """Ask before the image of `w_board` replaces a plain image's file system that has files."""
    file_names = ", ".join(map(repr, sorted(device.list_file_sizes("/"))))
    question = (
        f"This {w_board.name} needs its own MicroPython, which erases another program's files "
        f"({file_names}). Go on?"
    )
    if file_names and not confirm(question):
        raise UserError("The Pico's files were left as they were.")


def _install_firmware(
    device: DeviceClient,
    ledger_directory: Path,
    confirm: ConfirmCallback,
    backup: FlashBackup | None,
) -> None:
    from spadille_host.usb import install_firmware

    with show_progress("Spadille") as on_progress:
        report = install_firmware(device, ledger_directory, confirm, on_progress, backup)
    click.echo(report)
