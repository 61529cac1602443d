"""Ways to run the club's page in tests: through a WSGI client, in a thread, or as a subprocess."""

import html
import io
import subprocess
import sys
import threading
from contextlib import contextmanager

from werkzeug.serving import make_server
from werkzeug.test import Client

from spadille_host.club.app import create_app
from spadille_host.club.app_context import AppContext

BASE_URL = "http://127.0.0.1:8123"


class ClubClient:
    """An in-process client with the access token "token". It opens no socket."""

    def __init__(self, ledger_directory):
        self.context = AppContext(ledger_directory)
        self.wsgi_client = Client(create_app(self.context, "token"))

    def get_page(self, path):
        return self.wsgi_client.get(f"/token/{path}", base_url=BASE_URL, follow_redirects=True)

    def post_form(self, path, form=None):
        """Submit `form` from the start page, and return the response after any redirects."""
        return self.wsgi_client.post(
            f"/token/{path}",
            data=form,
            base_url=BASE_URL,
            headers={"Origin": BASE_URL, "Referer": f"{BASE_URL}/token/"},
            follow_redirects=True,
        )

    def post_and_read(self, path, form=None):
        """Submit `form`, and return the resulting HTML with its character references decoded."""
        return html.unescape(self.post_form(path, form).text)

    def upload_csv(self, csv_text):
        """Upload `csv_text` under a file name that needs escaping in HTML."""
        file_field = (io.BytesIO(csv_text.encode()), "<i>week</i>.csv")
        return self.post_form("paper/", {"file": file_field})


@contextmanager
def serve_in_thread(context):
    """Serve the page for `context` on a free loopback port, and yield its URL."""
    server = make_server("127.0.0.1", 0, create_app(context, "token"), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}/token/"
    finally:
        server.shutdown()
        server.server_close()


def build_club_command(ledger_directory, *options):
    program = [sys.executable, "-m", "spadille_host"]
    return [*program, "club", "--folder", str(ledger_directory), *options]


@contextmanager
def run_club_server(ledger_directory, *options):
    """Run `spadille club`, and yield its process and the URL that it prints."""
    command = build_club_command(ledger_directory, "--no-browser", *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()
