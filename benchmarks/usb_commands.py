"""Times the USB commands on the simulator: `PICO_UF2=… python benchmarks/usb_commands.py`.

PICO_UF2 is the path of a MicroPython image for the Pico.
"""

import functools
import os
import shutil
import tempfile
from pathlib import Path

import _paths  # noqa: F401
import inputs
from timing import benchmark_command, print_benchmark, time_command

from spadille_host.sim import Simulator

IMAGE_OPTIONS = ("--board", "pico", "--uf2", os.environ["PICO_UF2"])


def benchmark_on_new_device(
    label, *arguments, files=None, firmware=True, use_ledger_directory=False
):
    """Time a command on a new simulator each run. `use_ledger_directory` adds an empty --folder."""

    def run_once():
        with tempfile.TemporaryDirectory() as run_directory:
            options = ["--folder", Path(run_directory, "ledgers")] if use_ledger_directory else []
            with Simulator(Path(run_directory, "flash"), files=files, firmware=firmware) as device:
                return time_command(*arguments, *options, "--port", device.port)

    print_benchmark(label, run_once)


def build_session_files(drivers, session_count):
    return {
        f"/sessions/{file_name}": data
        for file_name, data in inputs.generate_ledger_files(drivers, session_count)
    }


def benchmark_session_commands(drivers):
    for count in (1, 60):
        run_benchmark = functools.partial(
            benchmark_on_new_device, files=build_session_files(drivers, count)
        )
        run_benchmark(f"export, {count} new sessions", "export", use_ledger_directory=True)
        run_benchmark(f"prune, {count} sessions", "prune", use_ledger_directory=True)
        run_benchmark(f"doctor, {count} sessions", "doctor", "--no-keys")
        run_benchmark(
            f"flash, {count} sessions", "flash", firmware=False, use_ledger_directory=True
        )


def benchmark_weekly_export(work_directory, drivers):
    """Time an export when all sessions but one have been exported before."""
    ledger_directory = inputs.create_club_directory(work_directory / "weekly", drivers, 3000)
    files = build_session_files(drivers, 60)
    new_ledger_path = ledger_directory / Path(next(iter(files))).name
    with Simulator(work_directory / "flash", files=files) as device:
        arguments = ("export", "--folder", ledger_directory, "--port", device.port)
        time_command(*arguments)
        label = "export, 1 new of 60 sessions, 3,000 in folder"
        benchmark_command(label, *arguments, prepare=new_ledger_path.unlink)


def benchmark_restore(work_directory, drivers):
    for count in (1, 3000):
        directory = inputs.create_club_directory(work_directory / f"of-{count}", drivers, count)
        benchmark_on_new_device(f"restore, from {count:,} sessions", "restore", directory, "--yes")


def benchmark_config_commands(work_directory):
    pulled_path = work_directory / "pulled.toml"
    for size_label, config_path in inputs.create_config_files(work_directory).items():
        benchmark_on_new_device(f"config push, {size_label}", "config", "push", config_path)
        reset_pulled_file = functools.partial(shutil.copy, config_path, pulled_path)
        with Simulator(work_directory / f"{config_path.stem}.flash") as device:
            arguments = ("config", "pull", pulled_path, "--yes", "--port", device.port)
            benchmark_command(f"config pull, {size_label}", *arguments, prepare=reset_pulled_file)


def benchmark_image_commands(work_directory):
    cache_directory = work_directory / "cache"
    environment = {"XDG_CACHE_HOME": str(cache_directory)}
    clear_cache = functools.partial(shutil.rmtree, cache_directory, ignore_errors=True)
    uf2_arguments = ("uf2", work_directory / "friend.uf2", *IMAGE_OPTIONS)
    benchmark_command("uf2, the first time", *uf2_arguments, prepare=clear_cache, **environment)
    benchmark_command("uf2", *uf2_arguments, **environment)

    # With this file, the work directory passes for the bootloader drive.
    (work_directory / "INFO_UF2.TXT").write_text("Board-ID: RPI-RP2\n")
    flash_arguments = ("flash", "--drive", work_directory, *IMAGE_OPTIONS)
    benchmark_on_new_device(
        "flash, with MicroPython", *flash_arguments, firmware=False, use_ledger_directory=True
    )


def main():
    with tempfile.TemporaryDirectory() as directory_name:
        work_directory = Path(directory_name)
        drivers = list(inputs.generate_ended_sessions(work_directory))
        benchmark_image_commands(work_directory)
        benchmark_session_commands(drivers)
        benchmark_weekly_export(work_directory, drivers)
        benchmark_restore(work_directory, drivers)
        benchmark_config_commands(work_directory)


if __name__ == "__main__":
    main()
