"""Tests of `spadille club` as a process: starting, stopping, interruptions and the shortcut."""

import configparser
import shlex
import subprocess
import sys
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

import psutil
import pytest

from spadille_host.club.desktop_shortcut import build_shortcut_command
from spadille_host.season.club_config import load_club_config
from support.club_client import build_club_command, run_club_server


@pytest.fixture(autouse=True)
def temporary_cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def add_member(url, name, omitted_bytes=0):
    """Post `name` to the server at `url`, and return whether the server confirmed it.

    With `omitted_bytes`, disconnect that many bytes before the end of the request body.
    """
    url_parts = urlsplit(url)
    body = f"name={name}"
    headers = {
        "Origin": f"http://{url_parts.netloc}",
        "Content-Type": "application/x-www-form-urlencoded",
        "Content-Length": str(len(body)),
    }
    sent_body = body[: len(body) - omitted_bytes]
    with closing(HTTPConnection(url_parts.netloc)) as connection:
        connection.request("POST", f"{url_parts.path}members/add", sent_body, headers)
        return omitted_bytes == 0 and connection.getresponse().status == 303


def read_output(command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_server_listens_on_loopback_runs_once_and_stops(club):
    with run_club_server(club.path) as (process, url):
        connections = psutil.Process(process.pid).net_connections()
        listeners = [connection for connection in connections if connection.status == "LISTEN"]
        assert [listener.laddr.ip for listener in listeners] == ["127.0.0.1"]
        assert read_output(build_club_command(club.path, "--no-browser")) == url
        assert read_output(build_club_command(club.path, "--stop")) == "Stopped."
        assert process.wait(30) == 0
    assert read_output(build_club_command(club.path, "--stop")) == "It was not running."


def test_truncated_request_changes_nothing(club):
    with run_club_server(club.path) as (_, url):
        assert add_member(url, "Anna")
        add_member(url, "Bodil", omitted_bytes=3)
        assert add_member(url, "Carl")
        read_output(build_club_command(club.path, "--stop"))
    assert load_club_config(club.path).get_members() == ["Anna", "Carl"]


def test_server_killed_during_writes_loses_nothing_and_restarts(club):
    saved_names = []
    enough_names_saved = threading.Event()

    def add_members(url, prefix):
        with suppress(OSError, HTTPException):
            for name in (f"{prefix}{number}" for number in range(30)):
                if add_member(url, name):
                    saved_names.append(name)
                if len(saved_names) >= 6:
                    enough_names_saved.set()

    with run_club_server(club.path) as (process, first_url):
        threads = [
            threading.Thread(target=add_members, args=(first_url, prefix)) for prefix in "ABC"
        ]
        for thread in threads:
            thread.start()
        assert enough_names_saved.wait(120)
        process.kill()
        for thread in threads:
            thread.join()
    with run_club_server(club.path) as (_, second_url):
        assert urlsplit(second_url).path != urlsplit(first_url).path
        assert add_member(second_url, "Zoe")
    assert {*saved_names, "Zoe"} <= set(load_club_config(club.path).get_members())


@pytest.mark.skipif(sys.platform != "linux", reason="reads a Linux desktop entry")
def test_shortcut_opens_page_for_its_directory(club, client, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("SUDO_USER", raising=False)
    client.context.ledger_directory = tmp_path / "Søren's kort klub"
    assert "now on the desktop" in client.post_and_read("shortcut")
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(tmp_path / "Desktop" / "Spadille.desktop", encoding="utf-8")
    assert entry["Desktop Entry"]["Terminal"] == "false"
    with run_club_server(client.context.ledger_directory) as (_, url):
        shortcut_command = shlex.split(entry["Desktop Entry"]["Exec"])
        assert read_output([*shortcut_command, "--no-browser"]) == url


@pytest.mark.parametrize(
    ("platform", "python_path", "ledger_directory", "expected_paths"),
    [
        ("win32", r"C:\A b\python.exe", r"C:\K & L", (r"C:\A b\pythonw.exe", r'"C:\K & L"')),
        ("darwin", "/A b/python", "/K & L", ("'/A b/python'", "'/K &amp; L'")),
        ("linux", "/A b/python", "/100% $L", ('"/A b/python"', r'"/100%% \\$L"')),
    ],
)
def test_shortcut_command_quotes_paths(platform, python_path, ledger_directory, expected_paths):
    command = build_shortcut_command(platform, python_path, ledger_directory)
    quoted_directory = command.arguments.removeprefix("-m spadille_host club --folder ")
    assert (command.executable, quoted_directory) == expected_paths
