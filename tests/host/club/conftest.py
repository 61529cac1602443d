"""Fixtures for the club's page: an empty ledger directory, a client and a browser tab."""

import json

import pytest

from spadille_host.usb import ports
from support.browser import launch_chromium
from support.club_client import ClubClient, serve_in_thread
from support.club_directory import ClubDirectory


@pytest.fixture
def club(tmp_path, monkeypatch):
    monkeypatch.setattr(ports.list_ports, "comports", list)  # Hide any real Pico that is connected.
    monkeypatch.setattr("locale.setlocale", lambda *_: "en_GB")
    return ClubDirectory(tmp_path)


@pytest.fixture
def client(club):
    return ClubClient(club.path)


@pytest.fixture(scope="module")
def browser():
    """Share one Chromium in a module. Playwright cannot start again while it is running."""
    with launch_chromium() as shared_browser:
        yield shared_browser


@pytest.fixture
def page(browser, client):
    """Return a tab whose relative URLs lead to `client`'s page. A script error fails the test."""
    script_errors = []
    with serve_in_thread(client.context) as url, browser.new_context(base_url=url) as context:
        new_page = context.new_page()
        new_page.on("pageerror", lambda error: script_errors.append(error))
        yield new_page
    assert script_errors == []


@pytest.fixture
def connect_device(start_device, client):
    """Return a function that starts a simulator for the page. The club's only member is Anna."""

    def start_and_connect(json_files=None, **options):
        files = {path: json.dumps(value).encode() for path, value in (json_files or {}).items()}
        device = start_device(files, **options)
        client.context.device_port = device.port
        return device

    client.post_form("members/add", {"name": "Anna"})
    return start_and_connect
