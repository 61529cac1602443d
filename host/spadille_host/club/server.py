"""Starting, finding and stopping the web server. Each ledger directory has at most one."""

import hashlib
import secrets
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from spadille_host.errors import UserError
from spadille_host.filesystem import get_cache_directory, write_atomically

_STOP_TIMEOUT_SECONDS = 60  # Long enough for a firmware update to finish.
_STOP_POLL_INTERVAL_SECONDS = 0.5
_WORKER_THREAD_COUNT = 6
_TOKEN_BYTES = 24


class InstanceLock:
    """The files through which processes find the server of `ledger_directory`.

    The server holds `running_lock` as long as it runs. `startup_lock` covers the time between
    acquiring that and writing `url_path`, so that no process reads a stale URL. The operating
    system releases both locks when their process ends, even if it is killed.
    """

    def __init__(self, ledger_directory: Path) -> None:
        file_stem = hashlib.sha256(bytes(ledger_directory)).hexdigest()[:16]
        lock_directory = get_cache_directory() / "club"
        # The directory is private, because the URL contains the access token.
        lock_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.startup_lock = FileLock(lock_directory / f"{file_stem}.starting")
        self.running_lock = FileLock(lock_directory / f"{file_stem}.running")
        self.url_path = lock_directory / f"{file_stem}.address"

    def acquire_or_get_url(self) -> str | None:
        """Acquire `running_lock` and return None, or return the URL of the server that holds it."""
        try:
            self.running_lock.acquire(timeout=0)
        except Timeout:
            return self.url_path.read_text()
        return None


def run_server(
    ledger_directory: Path, device_port: str | None, on_ready: Callable[[str], None]
) -> None:
    """Serve the page until it is stopped, calling `on_ready` with its URL.

    If `ledger_directory` already has a server, call `on_ready` with that one's URL and return.
    """
    instance_lock = InstanceLock(ledger_directory)
    with instance_lock.startup_lock:
        if running_url := instance_lock.acquire_or_get_url():
            on_ready(running_url)
            return
        # These imports are slow, and finding or stopping a running server does not need them.
        from waitress.server import create_server

        from spadille_host.club.app import create_app
        from spadille_host.club.app_context import AppContext
        from spadille_host.web_security import LOOPBACK_ADDRESS

        context = AppContext(ledger_directory, device_port)
        access_token = secrets.token_urlsafe(_TOKEN_BYTES)
        app = create_app(context, access_token)
        # With port 0, the operating system selects a free port.
        server: Any = create_server(
            app, host=LOOPBACK_ADDRESS, port=0, threads=_WORKER_THREAD_COUNT
        )
        url = f"http://{LOOPBACK_ADDRESS}:{server.effective_port}/{access_token}/"
        write_atomically(instance_lock.url_path, url.encode())

    threading.Thread(target=server.run, daemon=True).start()
    on_ready(url)
    _wait_for_stop(context.stop_requested)
    with context.device_lock:  # Let a transfer to the device finish first.
        server.task_dispatcher.shutdown()
    instance_lock.running_lock.release()


def _wait_for_stop(stop_requested: threading.Event) -> None:
    """Return when `stop_requested` is set or the user presses Ctrl-C."""
    with suppress(KeyboardInterrupt):
        # On Windows, Ctrl-C does not interrupt a wait that has no timeout.
        while not stop_requested.wait(_STOP_POLL_INTERVAL_SECONDS):
            pass


def stop_server(ledger_directory: Path) -> bool:
    """Stop the server of `ledger_directory` and wait for it. Return False if none was running."""
    instance_lock = InstanceLock(ledger_directory)
    with instance_lock.startup_lock:
        running_url = instance_lock.acquire_or_get_url()
    if running_url:
        _send_stop_request(running_url)
        try:
            instance_lock.running_lock.acquire(timeout=_STOP_TIMEOUT_SECONDS)
        except Timeout:
            raise UserError(
                "The page is still busy with the device. It stops afterwards."
            ) from None
    instance_lock.running_lock.release()
    return bool(running_url)


def _send_stop_request(server_url: str) -> None:
    url_parts = urlsplit(server_url)
    headers = {"Origin": f"http://{url_parts.netloc}"}
    with closing(HTTPConnection(url_parts.netloc, timeout=_STOP_TIMEOUT_SECONDS)) as connection:
        connection.request("POST", f"{url_parts.path}stop", headers=headers)
        connection.getresponse().read()
