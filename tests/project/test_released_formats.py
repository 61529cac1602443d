"""Files written by release 0.1.0 open whole. tests/fixtures/README.md describes them."""

import json
import shutil
from compression import zstd

import pytest

from spadille.board.board_specs import get_board_spec
from spadille_host.config import load_config
from spadille_host.firmware_build.littlefs_image import read_image_files
from spadille_host.sim import flash_file
from support.cli import run_cli
from support.paths import FIXTURES_DIRECTORY

FORMAT_1 = FIXTURES_DIRECTORY / "format-1"
CONFIGURED_PINS = {"menu": 15}


@pytest.fixture
def flash_path(tmp_path):
    path = tmp_path / "pico-w.flash"
    path.write_bytes(zstd.decompress((FORMAT_1 / "pico-w.flash.zst").read_bytes()))
    return path


@pytest.fixture
def club_directory(tmp_path):
    return shutil.copytree(FORMAT_1 / "club", tmp_path / "club")


def assert_contains(actual, expected, path="report"):
    """Assert that `actual` has all of `expected`. A later release may add keys to an object."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, value in enumerate(expected):
            assert_contains(actual[index], value, f"{path}[{index}]")
    else:
        assert actual == expected, path


def test_upgraded_device_resumes_hand_and_keeps_ledgers(flash_path, start_device):
    flash_file.upgrade_firmware(flash_path, get_board_spec("pico-w"))
    device = start_device(flash=flash_path, board="pico-w", pins=CONFIGURED_PINS)
    assert device.text() + "\n" == (FORMAT_1 / "screen.txt").read_text(encoding="utf-8")
    ledger_paths = list((FORMAT_1 / "club").glob("*.ledger"))
    assert len(ledger_paths) == 4
    for path in ledger_paths:
        assert device.files()[f"/sessions/{path.name}"] == path.read_bytes()
    device.press("#menu", "More…", "End", "Put aside", "Continue")
    assert "Anna" in device.text()


def test_configuration_file_encodes_to_what_device_holds(flash_path):
    device_config = read_image_files(flash_path.read_bytes())["/config.json"]
    config = load_config(FORMAT_1 / "club" / "club.toml")
    assert json.loads(config.encode_for_device()) == json.loads(device_config)


@pytest.mark.parametrize(
    ("command", "report_name"),
    [(["export", "--no-device"], "export.json"), (["season"], "season.json")],
)
def test_club_directory_gives_released_reports(club_directory, command, report_name):
    options = ["--folder", club_directory, "--language", "en", "--format", "json", "--output", "-"]
    result = run_cli(*command, *options)
    assert result.exit_code == 0, result.output
    assert_contains(json.loads(result.stdout), json.loads((FORMAT_1 / report_name).read_bytes()))
