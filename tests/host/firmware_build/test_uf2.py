"""Tests the `uf2` command, which combines MicroPython and the firmware in one file."""

import struct

import pytest

from spadille.board.board_specs import BOARDS, get_board_spec
from spadille_host.errors import UserError
from spadille_host.firmware_build.bundle import build_device_files
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files
from spadille_host.firmware_build.uf2 import MicroPythonImage
from spadille_host.firmware_build.uf2_staging import add_staged_firmware
from support.cli import get_error_line, run_cli
from support.uf2_images import FLASH_BASE_ADDRESS, build_micropython_uf2, write_uf2_to_flash

PICO = get_board_spec("pico")


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.name)
def test_uf2_file_carries_firmware_below_file_system(board, tmp_path):
    input_path = tmp_path / "micropython.uf2"
    output_path = tmp_path / "friend.uf2"
    input_path.write_bytes(build_micropython_uf2(board))
    assert run_cli("uf2", output_path, "--board", board.name, "--uf2", input_path).exit_code == 0

    file_system_offset = board.flash_start - FLASH_BASE_ADDRESS
    previous_files = {f"/old{number}": bytes(5000) for number in range(30)}
    file_system = build_image(previous_files, board.flash_blocks)
    flash = bytearray(file_system_offset) + file_system
    blocks = write_uf2_to_flash(output_path.read_bytes(), flash)
    addresses, numbers, counts = zip(*blocks, strict=True)
    assert numbers == tuple(range(len(numbers)))
    assert set(counts) == {len(numbers)}
    assert len(numbers) % 16 == 0
    assert 512 * len(numbers) == output_path.stat().st_size  # so there is no erratum E10 block
    assert all(address % 4096 == 256 * (index % 16) for index, address in enumerate(addresses))
    assert flash.startswith(b"code")
    arch = {"RP2040": "armv6m", "RP2350": "armv7emsp"}[board.chip]
    assert flash[file_system_offset:] == file_system
    staging_offset, staging_size = struct.unpack_from("<2I", flash, 3 * 256 + 4)
    staged_files = read_image_files(bytes(flash[staging_offset : staging_offset + staging_size]))
    assert staged_files.items() >= build_device_files(arch).items()


def test_uf2_file_is_not_built_if_firmware_would_reach_file_system():
    code = build_micropython_uf2(PICO)[3 * 512 + 32 :][:256].ljust(0x90000, b"\0")
    with pytest.raises(UserError, match="no room"):
        add_staged_firmware(code, PICO, {"/large": bytes(0x10000)})


def test_uf2_file_is_not_built_from_image_with_unknown_flash_layout():
    with pytest.raises(UserError, match="cannot carry Spadille"):
        add_staged_firmware(bytes(4096), PICO, {})


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        (b"", "not a UF2"),
        (b"<html>Not found</html>".ljust(512), "not a UF2"),
        (build_micropython_uf2(PICO)[:-512], "not whole"),
        (build_micropython_uf2(PICO)[:-1], "not whole"),
        (build_micropython_uf2(get_board_spec("pico2")), "is for RP2350"),
        (build_micropython_uf2(get_board_spec("pico-w")), "not MicroPython for a pico."),
        (build_micropython_uf2(PICO, "1.25.0"), "needs 1.26"),
    ],
    ids=range(7),
)
def test_invalid_micropython_image_is_rejected(data, expected_error, tmp_path):
    (tmp_path / "in.uf2").write_bytes(data)
    result = run_cli("uf2", tmp_path / "out.uf2", "--board", "pico", "--uf2", tmp_path / "in.uf2")
    assert expected_error in get_error_line(result)
    assert not (tmp_path / "out.uf2").exists()


def test_image_that_already_holds_firmware_is_rejected():
    image = MicroPythonImage(build_micropython_uf2(PICO), PICO, "in.uf2")
    with pytest.raises(UserError, match="holds files as well"):
        MicroPythonImage(image.build_uf2_with_firmware(), PICO, "out.uf2")
