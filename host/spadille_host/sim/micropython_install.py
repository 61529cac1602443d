"""Install the unix port of MicroPython from conda-forge into the user's cache directory."""

import asyncio
import functools
import platform
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from spadille_host.errors import UserError
from spadille_host.filesystem import get_cache_directory

MICROPYTHON_VERSION = "1.29.0"  # the latest that conda-forge has built


def get_native_architecture() -> str | None:
    """Return mpy-cross's name for this processor, or None if its MicroPython has no viper."""
    return "x64" if platform.machine() == "x86_64" else None


@functools.cache
def get_micropython_path() -> Path:
    """Return the path of the `micropython` executable, installing it on first use."""
    prefix = get_cache_directory() / f"micropython-{MICROPYTHON_VERSION}"
    completion_marker = prefix / "complete"
    with FileLock(f"{prefix}.lock"):
        if not completion_marker.exists():
            _install_micropython(prefix)
            completion_marker.touch()
    return prefix / "bin" / "micropython"


def _install_micropython(prefix: Path) -> None:
    notice = f"Fetching MicroPython {MICROPYTHON_VERSION} from conda-forge, this once..."
    print(notice, file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(_install_conda_package(prefix))
    except Exception as error:  # rattler's errors have no narrower base class
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Could not fetch MicroPython from conda-forge ({cause}). "
            "Connect to the internet and try again."
        ) from error


async def _install_conda_package(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"micropython =={MICROPYTHON_VERSION}"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=False)
