"""Timing of the `spadille` command. SPADILLE_RUNS and SPADILLE_SEED configure the benchmarks."""

import os
import statistics
import subprocess
import sys
from typing import NamedTuple

RUN_COUNT = int(os.environ.get("SPADILLE_RUNS", "3"))
SEED = int(os.environ.get("SPADILLE_SEED", "5200"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled only once
# A process inherits its parent's peak memory, so a small launcher process starts the command.
_LAUNCHER_SCRIPT = """
import resource, subprocess, sys, time
start_time = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
peak_kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start_time, peak_kilobytes / 1024, status)
"""


class Measurement(NamedTuple):
    seconds: float
    peak_megabytes: float


def time_command(*arguments, expected_status=0, **environment):
    """Run `spadille` with `arguments` in a new process, and return its Measurement."""
    command = [sys.executable, "-m", "spadille_host", *map(str, arguments)]
    launcher = subprocess.run(
        [sys.executable, "-c", _LAUNCHER_SCRIPT, *command],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    seconds, peak_megabytes, exit_status = map(float, launcher.stdout.split())
    assert exit_status == expected_status, launcher.stderr[-2000:]
    return Measurement(seconds, peak_megabytes)


def benchmark_command(label, *arguments, prepare=lambda: None, **options):
    """Print the timing of `spadille` with `arguments`. `prepare` is called before each run."""

    def run_once():
        prepare()
        return time_command(*arguments, **options)

    print_benchmark(label, run_once)


def print_benchmark(label, run_once):
    """Print the median time and the peak memory of `run_once`, which returns (seconds, MB)."""
    seconds, megabytes = zip(*(run_once() for _ in range(RUN_COUNT)), strict=True)
    print(f"{label:<68}{statistics.median(seconds):6.2f} s{max(megabytes):6.0f} MB", flush=True)
