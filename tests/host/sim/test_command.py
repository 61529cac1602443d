"""`spadille sim --play` and `--png`."""

import sys
import unicodedata

import pytest
from click.testing import CliRunner
from PIL import Image

from spadille_host.cli import main
from spadille_host.firmware_build import bundle
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files
from spadille_host.sim import flash_file, screen_text
from support.stub_device import build_stub_files


@pytest.fixture
def flash_path(tmp_path, monkeypatch):
    """Return a flash path, and make `spadille sim` install the stub app during the test."""
    files = flash_file.build_firmware_files() | build_stub_files()
    monkeypatch.setattr(bundle, "build_device_files", lambda arch: files)
    return tmp_path / "flash"


def play_script(flash_path, keys, *options):
    path = flash_path.with_name("keys.txt")
    path.write_bytes(keys)
    return CliRunner().invoke(
        main, ["sim", "--flash", str(flash_path), "--play", str(path), *options]
    )


def test_play_prints_screen_saves_png_and_keeps_flash(flash_path):
    picture = flash_path.with_name("screen.png")
    assert play_script(flash_path, b"One\n#2\n").output == "12\n[One] [Two] [Three] [Four] [Five]\n"
    assert play_script(flash_path, b"Five", "--png", str(picture)).output.startswith("125\n")
    image = Image.open(picture)
    assert image.size == (400, 300) and image.crop((0, 0, 40, 25)).getextrema()[0] == 0


@pytest.mark.parametrize(
    "keys",
    [b"\xef\xbb\xbfOne\r\n#2\r\n\r\n", b"  one \t\r#2", b"ONE\xc2\xa0\n\n\n# 2\n#BACK\n"],
)
def test_script_ignores_bom_line_endings_case_and_spaces(flash_path, keys):
    assert play_script(flash_path, keys).output.startswith("12\n")


@pytest.mark.parametrize(
    ("user_input", "expected_keys"),
    [
        (unicodedata.normalize("NFD", "KÅRE"), [0]),
        ("-10", [1]),
        ("10", []),
        ("Marie-Louise", [2]),
        ("a-g", [3, 4]),
        ("A–G", [3]),
    ],
)
def test_find_keys_by_label_normalizes_input(user_input, expected_keys):
    assert (
        screen_text.find_keys_by_label(user_input, ["Kåre", "−10", "MarieLouise", "A–G", "a–g"])
        == expected_keys
    )


@pytest.mark.parametrize(
    ("keys", "expected_error"),
    [
        (b"One\n\nSix\n", "line 3: no key says 'Six'. Name one of [One] [Two]"),
        ("One".encode("utf-16"), "is not UTF-8 text"),
        ("Søren".encode("cp1252"), "is not UTF-8 text"),
        (b"#1\n" * 400_000, "larger than 1 MB"),
        (b"#menu", "line 1: the firmware failed with ValueError"),
    ],
    ids=range(5),
)
def test_invalid_script_gives_one_line_error(flash_path, keys, expected_error):
    result = play_script(flash_path, keys)
    assert result.exit_code == 1
    assert expected_error in result.output and result.output.count("\n") == 1


def test_existing_flash_gets_new_firmware_and_keeps_sessions(flash_path):
    user_files = {"/sessions/0123456789ab.ledger": b"hands", "/digits": b"54"}
    flash_path.write_bytes(
        build_image(user_files | {bundle.BUNDLE_PATH: b"old", bundle.MAIN_PATH: b""}, 352)
    )
    assert play_script(flash_path, b"").output.startswith("54\n")
    assert (
        read_image_files(flash_path.read_bytes()) == user_files | flash_file.build_firmware_files()
    )


@pytest.mark.parametrize("content", [b"my thesis", b"x" * 352 * 4096], ids=["small", "same size"])
def test_non_flash_file_is_rejected_unchanged(flash_path, content):
    flash_path.write_bytes(content)
    result = play_script(flash_path, b"#1")
    assert result.exit_code == 1 and "--flash" in result.output
    assert flash_path.read_bytes() == content


def test_windows_is_referred_to_wsl(flash_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert (
        "needs Linux or macOS. On Windows, run it inside WSL" in play_script(flash_path, b"").output
    )
