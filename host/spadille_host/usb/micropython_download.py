"""Download and caching of the official MicroPython image for a board."""

import contextlib
import http.client
import urllib.request
from pathlib import Path

from spadille.board.board_specs import BoardSpec
from spadille_host.errors import UserError
from spadille_host.filesystem import get_cache_directory, write_atomically
from spadille_host.firmware_build.uf2 import MAX_UF2_BYTES, MicroPythonImage
from spadille_host.usb.device_client import ProgressCallback

SITE_URL = "https://micropython.org"
PINNED_RELEASE = "20261231-v1.30.0"  # the date and version in the image's file name

_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 65536


def load_micropython_image(
    board: BoardSpec, image_path: Path | None = None, on_progress: ProgressCallback | None = None
) -> MicroPythonImage:
    """Return the image at `image_path`, or else `PINNED_RELEASE`, validated for `board`."""
    if image_path is not None:
        return _read_image(image_path, board)
    file_name = f"{board.image_name}-{PINNED_RELEASE}.uf2"
    cache_path = get_cache_directory() / "micropython" / file_name
    with contextlib.suppress(FileNotFoundError, UserError):  # an invalid cache file is replaced
        return _read_image(cache_path, board)
    image = _download_image(f"{SITE_URL}/resources/firmware/{file_name}", board, on_progress)
    write_atomically(cache_path, image.data)
    return image


def read_matching_image(path: Path, boards: list[BoardSpec]) -> MicroPythonImage:
    """Return the image at `path` for whichever of `boards` it was built, or raise UserError."""
    for board in boards[1:]:
        with contextlib.suppress(UserError):
            return _read_image(path, board)
    return _read_image(path, boards[0])


def _read_image(path: Path, board: BoardSpec) -> MicroPythonImage:
    with path.open("rb") as file:
        return MicroPythonImage(file.read(MAX_UF2_BYTES + 1), board, str(path))


def _download_image(
    url: str, board: BoardSpec, on_progress: ProgressCallback | None
) -> MicroPythonImage:
    """Download and validate `url`. On any failure, tell the user how to get the image by hand."""
    advice = (
        f"Fetch the .uf2 file from {SITE_URL}/download/{board.image_name}/ with a browser, "
        "and name it with --uf2."
    )
    try:
        data = _download_bytes(url, on_progress)
    # urllib raises ValueError for a malformed proxy setting or redirect.
    except (OSError, http.client.HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise UserError(
            f"MicroPython could not be downloaded from {url} ({reason}). {advice}"
        ) from error
    try:
        return MicroPythonImage(data, board, url)
    except UserError as error:  # such as a truncated file, or a network's login page
        raise UserError(f"{error.message} {advice}") from error


def _download_bytes(url: str, on_progress: ProgressCallback | None) -> bytes:
    """Return the content of `url`, stopping once it exceeds `MAX_UF2_BYTES`."""
    data = bytearray()
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
        total_bytes = response.length or 0
        while len(data) <= MAX_UF2_BYTES and (chunk := response.read(_CHUNK_BYTES)):
            data += chunk
            if on_progress:
                on_progress(len(data), max(total_bytes, len(data)))
    return bytes(data)
