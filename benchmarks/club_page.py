"""Time `spadille club` and its pages for directories of several sizes.

Usage: python benchmarks/club_page.py [HAND_COUNT ...]

The time of a form includes the page that it redirects to. Rendering in a browser is not included.
"""

import io
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import _paths  # noqa: F401
import inputs
import psutil
from timing import Measurement, benchmark_command, print_benchmark, time_command
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from spadille_host.sim import Simulator
from support.club_client import run_club_server

DEFAULT_HAND_COUNTS = (500, 150_000)
# "ID" in a path stands for a session id.
PAGE_PATHS = (
    "",
    "season/",
    "season/xlsx",
    "season/csv",
    "season/html",
    "season/json",
    "evenings/",
    "evenings/ID",
    "evenings/ID/notes",
    "evenings/ID/file/xlsx",
    "members/",
    "members/spellings",
    "rules/",
    "rules/game/skat",
    "rules/money",
    "paper/",
    "device/",
)
FORMS_BY_PATH = {
    "season/": {"method": "average"},
    "evenings/ID/notes": {"date": "2027-01-05", "initial.date": ""},
    "members/spellings": {"spelling": inputs.PLAYER_NAMES[0], "person": inputs.PLAYER_NAMES[1]},
    "members/remove": {"name": inputs.MEMBER_NAMES[2]},
    "rules/money": {"worth": "0.5", "initial.worth": ""},
    "device/fetch": {},
    "device/send": {},
    "device/update": {},
}


class TimingClient:
    """An HTTP client that measures the response time and memory of the server at `base_url`."""

    def __init__(self, server_process, base_url):
        self.server_process = psutil.Process(server_process.pid)
        self.base_url = base_url
        self.last_path = ""  # The path of the last response, after any redirects.

    def measure_request(self, path, form=None):
        """Get `path`, or post `form` to it, and return the Measurement."""
        request = Request(self.base_url + path)
        if form is not None:
            boundary, request.data = encode_multipart(form)
            request.add_header("Content-Type", f'multipart/form-data; boundary="{boundary}"')
            request.add_header("Origin", f"http://{urlsplit(self.base_url).netloc}")
        start_time = time.perf_counter()
        with build_opener(ProxyHandler({})).open(request) as response:
            response.read()
        elapsed_seconds = time.perf_counter() - start_time
        self.last_path = response.url.removeprefix(self.base_url)
        return Measurement(elapsed_seconds, self.server_process.memory_info().rss / 2**20)

    def print_single_timing(self, label, path, form=None):
        """Time a request only once, because repeating it would not do the same work."""
        print(f"{label:<68}{self.measure_request(path, form).seconds:6.2f} s", flush=True)


def benchmark_pages(client, session_id):
    client.print_single_timing("  the first page", "")
    for path in PAGE_PATHS:
        print_benchmark(
            f"  /{path}", partial(client.measure_request, path.replace("ID", session_id))
        )
    for path, form in FORMS_BY_PATH.items():
        client.print_single_timing(f"  form /{path}", path.replace("ID", session_id), form)


def benchmark_import(client, file_path):
    upload = FileStorage(io.BytesIO(file_path.read_bytes()), file_path.name)
    client.print_single_timing("  a spreadsheet's preview", "paper/", {"file": upload})
    save_form = {"game": "skat", "measure": "counters"}
    client.print_single_timing("  saving the import", client.last_path, save_form)
    for path in ("", "season/", "evenings/"):
        print_benchmark(f"  /{path} with the import", partial(client.measure_request, path))
    client.print_single_timing("  removing the import", "paper/take-out/1", {})


def benchmark_server(work_directory, drivers, hand_count):
    ledger_directory = work_directory / f"club-{hand_count}"
    inputs.create_club_directory(ledger_directory, drivers, hand_count // inputs.HANDS_PER_SESSION)
    session_id = next(ledger_directory.glob("*.ledger")).stem
    spreadsheet_path = inputs.create_spreadsheet(work_directory / "paper.xlsx", hand_count // 10)
    flash_path = work_directory / f"{hand_count}.flash"
    with Simulator(flash_path, files=drivers[0].build_device_files()) as device:
        start_time = time.perf_counter()
        with run_club_server(ledger_directory, "--port", device.port) as (process, url):
            print(f"{hand_count:,} hands: club starts in {time.perf_counter() - start_time:.2f} s")
            client = TimingClient(process, url)
            benchmark_pages(client, session_id)
            benchmark_import(client, spreadsheet_path)
            stop_seconds = time_command("club", "--stop", "--folder", ledger_directory).seconds
            print(f"  club --stop takes {stop_seconds:.2f} s")


def benchmark_shortcut(work_directory):
    os.environ.pop("SUDO_USER", None)  # With it, the shortcut would go to that user's real desktop.
    environment = {"HOME": str(work_directory), "XDG_DATA_HOME": str(work_directory)}
    arguments = ("club", "--shortcut", "--folder", work_directory)
    benchmark_command("club --shortcut", *arguments, **environment)


def main():
    hand_counts = [int(argument) for argument in sys.argv[1:]] or DEFAULT_HAND_COUNTS
    with tempfile.TemporaryDirectory() as temporary_path:
        work_directory = Path(temporary_path)
        benchmark_shortcut(work_directory)
        drivers = list(inputs.generate_ended_sessions(work_directory))
        for hand_count in hand_counts:
            benchmark_server(work_directory, drivers, hand_count)


if __name__ == "__main__":
    main()
