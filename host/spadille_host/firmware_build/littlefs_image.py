"""Writes and reads littlefs images with the parameters that MicroPython uses on a Pico's flash."""

import posixpath
from collections.abc import Mapping

from littlefs import LittleFS, UserContext

from spadille.storage.device_paths import BLOCK_BYTES

_ERASED_FLASH_BYTE = b"\xff"


def build_image(files: Mapping[str, bytes], block_count: int) -> bytes:
    """Return an image of `block_count` blocks that holds `files`, given by absolute path."""
    image = bytearray(_ERASED_FLASH_BYTE * (block_count * BLOCK_BYTES))
    file_system = _create_file_system(image)
    file_system.format()
    file_system.mount()
    for path, data in files.items():
        file_system.makedirs(posixpath.dirname(path), exist_ok=True)
        with file_system.open(path, "wb") as file:
            file.write(data)
    file_system.unmount()
    return bytes(image)


def read_image_files(image: bytes) -> dict[str, bytes]:
    """Return every file in `image`, by absolute path."""
    file_system = _create_file_system(bytearray(image))
    file_system.mount()
    files = {}
    for directory, _, file_names in file_system.walk("/"):
        for file_name in file_names:
            path = posixpath.join(directory, file_name)
            with file_system.open(path, "rb") as file:
                files[path] = file.read()
    return files


def _create_file_system(image: bytearray) -> LittleFS:
    """Return an unmounted file system that reads and writes `image` in place."""
    return LittleFS(
        UserContext(buffer=image),
        mount=False,
        block_size=BLOCK_BYTES,
        block_count=len(image) // BLOCK_BYTES,
        read_size=32,
        prog_size=256,
        cache_size=1024,
        lookahead_size=32,
        block_cycles=100,
    )
