"""Runs `spadille recover` on mutated flash images, under a memory cap.

Usage: python benchmarks/recovery_fuzz.py [CPU_SECONDS]
"""

import resource
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

import _paths  # noqa: F401

from support.flash_fuzzing import build_fuzz_history, check_mutated_image

MEMORY_CAP_BYTES = 512 * 1024 * 1024


def main():
    cpu_seconds = float(sys.argv[1]) if sys.argv[1:] else 120
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    seed = 0
    failure_count = 0
    with tempfile.TemporaryDirectory() as directory:
        history = build_fuzz_history(Path(directory))
        run_directory = Path(directory, "run")
        while time.process_time() < cpu_seconds:
            try:
                check_mutated_image(history, seed, run_directory)
            except Exception:
                print(f"Seed {seed}:", traceback.format_exc(limit=-2), flush=True)
                failure_count += 1
            shutil.rmtree(run_directory)
            seed += 1
    print(f"{seed} images, {failure_count} failures")
    sys.exit(failure_count > 0)


if __name__ == "__main__":
    main()
