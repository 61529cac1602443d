"""Tests of downloading MicroPython, from a server on loopback that replaces micropython.org."""

import functools
import http.server
import threading

import pytest

from spadille.board.board_specs import get_board_spec
from spadille_host.errors import UserError
from spadille_host.usb import micropython_download
from spadille_host.usb.micropython_download import load_micropython_image
from support.cli import get_error_line, run_cli
from support.uf2_images import build_micropython_uf2

PICO = get_board_spec("pico")
PICO_IMAGE = build_micropython_uf2(PICO)
PICO_FILE_NAME = "RPI_PICO-20261231-v1.30.0.uf2"
LOGIN_PAGE = b"Please log in to use this network"


class SilentRequestHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_arguments):
        pass


@pytest.fixture
def served_directory(tmp_path, monkeypatch):
    """Start the server, and return the directory from which it serves firmware images."""
    site_root = tmp_path / "site"
    firmware_directory = site_root / "resources" / "firmware"
    firmware_directory.mkdir(parents=True)
    handler = functools.partial(SilentRequestHandler, directory=site_root)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        site_url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(micropython_download, "SITE_URL", site_url)
        monkeypatch.setattr(micropython_download, "get_cache_directory", lambda: tmp_path / "cache")
        yield firmware_directory
        server.shutdown()


def test_site_url_is_official_site():
    assert micropython_download.SITE_URL == "https://micropython.org"


def test_second_load_uses_cache(served_directory):
    (served_directory / PICO_FILE_NAME).write_bytes(PICO_IMAGE)
    assert load_micropython_image(PICO).data == PICO_IMAGE
    (served_directory / PICO_FILE_NAME).unlink()
    assert load_micropython_image(PICO).data == PICO_IMAGE


def test_invalid_download_is_not_cached_and_invalid_cache_is_replaced(served_directory, tmp_path):
    cache_path = tmp_path / "cache" / "micropython" / PICO_FILE_NAME
    (served_directory / PICO_FILE_NAME).write_bytes(LOGIN_PAGE)
    with pytest.raises(UserError, match="not a UF2"):
        load_micropython_image(PICO)
    assert not cache_path.exists()

    cache_path.parent.mkdir(parents=True)
    cache_path.write_bytes(PICO_IMAGE[:512])
    (served_directory / PICO_FILE_NAME).write_bytes(PICO_IMAGE)
    assert load_micropython_image(PICO).data == PICO_IMAGE
    assert cache_path.read_bytes() == PICO_IMAGE


@pytest.mark.parametrize(
    "served_data",
    [None, b"", LOGIN_PAGE, PICO_IMAGE[:700], build_micropython_uf2(get_board_spec("pico2"))],
    ids=["missing", "empty", "login page", "truncated", "other chip"],
)
def test_failed_download_names_download_page_and_option(served_directory, tmp_path, served_data):
    if served_data is not None:
        (served_directory / PICO_FILE_NAME).write_bytes(served_data)
    error_line = get_error_line(run_cli("uf2", tmp_path / "out.uf2", "--board", "pico"))
    assert PICO_FILE_NAME in error_line
    assert f"{micropython_download.SITE_URL}/download/RPI_PICO/" in error_line
    assert "--uf2" in error_line


def test_dropped_connection_names_download_page_of_board(served_directory, monkeypatch):
    monkeypatch.setattr(SilentRequestHandler, "do_GET", lambda handler: None)
    with pytest.raises(UserError, match="/download/RPI_PICO2_W/ .* --uf2"):
        load_micropython_image(get_board_spec("pico2-w"))


@pytest.mark.parametrize("version", ["1.26.0", "1.27.0", "1.28.0", "1.29.0", "1.30.0"])
def test_load_accepts_image_file_of_supported_version(tmp_path, version):
    image_path = tmp_path / "micropython.uf2"
    image_path.write_bytes(build_micropython_uf2(PICO, version))
    assert load_micropython_image(PICO, image_path).data == image_path.read_bytes()


def test_uf2_command_prompts_for_board_and_downloads_its_image(
    served_directory, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    image = build_micropython_uf2(get_board_spec("pico-w"))
    (served_directory / "RPI_PICO_W-20261231-v1.30.0.uf2").write_bytes(image)
    assert "Which board?" in run_cli("uf2", user_input="2\n").stderr
    assert len(list(tmp_path.glob("spadille-*-pico-w.uf2"))) == 1
