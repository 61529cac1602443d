"""Builds the two files that make up an installation: `main.py` and the bundle.

docs/firmware-build.md describes the bundle's format, and `spadille.bundle_loader` reads it.
"""

import struct
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from spadille_host.errors import UserError
from spadille_host.firmware_build.compiler import CompilationUnit, compile_modules
from spadille_host.firmware_build.sources import (
    find_package_names,
    read_firmware_sources,
    read_main_script,
)

MAIN_PATH = "/main.py"
BUNDLE_PATH = "/spadille_bundle.mpy"
# 66 littlefs blocks. Two bundles of this size, as during an upgrade, leave a Pico W enough flash
# for 1,000 hands.
BUNDLE_BUDGET_BYTES = 66 * 4088
LOADER_MODULE = "spadille.bundle_loader"

# These three must match spadille.bundle_loader.
_DEFLATE_WINDOW_BITS = 10
_INDEX_ROW_BYTES = 16
_BUCKET_COUNT = 16

# Inflating takes the device 6 ms per kilobyte, so members are deflated only until the bundle fits
# its budget, in this order. A module or asset belongs to the longest prefix that its name has.
_DEFLATE_ORDER = (
    # Rarely read.
    "assets/fonts-",
    "assets/table-game",
    "spadille.viper_fallback",
    "spadille.runtime.self_test",
    "spadille.runtime.crash_log",
    "spadille.runtime.fatal_error",
    # Power-up reads those of one game.
    "assets/game-",
    "spadille.scoring.games.",
    # A press in a menu waits for these.
    "spadille.ui.screens.",
    # Power-up reads most or all of these.
    "spadille.ui.screens.play",
    "spadille.ui.screens.hand_entry",
    "spadille.ui.screens.standings",
    "spadille.ui.screens.main_menu",
    "",
)
# The device seeks in these members, so they are never deflated.
_SEEKABLE_PATH_PREFIXES = ("/assets/menus", "/assets/about-")


class _IndexEntry(NamedTuple):
    """Locates a member in the bundle. A directory has only zeros."""

    offset: int = 0
    stored_size: int = 0
    size: int = 0


def build_device_files(arch: str | None, *, minify: bool = True) -> dict[str, bytes]:
    """Return the files of a complete installation by device path, in the order of writing.

    `arch` is the processor architecture for viper code, or None for bytecode only. Without
    `minify`, the firmware needs more heap than a Pico W has.
    """
    # These modules are slow to import, and every USB command imports this one.
    from spadille_host.firmware_build.catalog_compiler import build_catalog_assets
    from spadille_host.firmware_build.font_compiler import build_font_assets
    from spadille_host.firmware_build.minifier import load_minified_firmware

    if minify:
        sources, symbol_map = load_minified_firmware()
        installed_names = symbol_map.installed_module_names
        traceback_names = symbol_map.traceback_names
    else:
        sources = read_firmware_sources()
        installed_names = traceback_names = {name: name for name in sources}
    units = [CompilationUnit(name, text, traceback_names[name]) for name, text in sources.items()]
    contents = compile_modules(units, arch)
    loader_code = contents.pop(LOADER_MODULE)

    package_names = find_package_names(sources)
    member_paths = {
        name: _get_module_path(installed_names[name], is_package=name in package_names)
        for name in contents
    }
    for asset_name, data in (build_font_assets() | build_catalog_assets()).items():
        contents[f"assets/{asset_name}"] = data
        member_paths[f"assets/{asset_name}"] = f"/assets/{asset_name}"

    ordered_names = sorted(contents, key=_get_deflate_rank)
    members = {member_paths[name]: contents[name] for name in ordered_names}
    return {BUNDLE_PATH: pack_bundle(loader_code, members), MAIN_PATH: read_main_script().encode()}


def pack_bundle(
    loader_code: bytes, members: dict[str, bytes], budget_bytes: int = BUNDLE_BUDGET_BYTES
) -> bytes:
    """Return a bundle of `members`, by path, deflating the first ones until it fits the budget."""
    directories = [str(parent) for path in members for parent in PurePosixPath(path).parents]
    index = dict.fromkeys([*directories, *members], _IndexEntry())
    available_bytes = budget_bytes - len(loader_code) - len(_encode_index(index))
    bundle = bytearray(loader_code)
    for path, stored_data in _compress_members(members, available_bytes).items():
        index[path] = _IndexEntry(len(bundle), len(stored_data), len(members[path]))
        bundle += stored_data
    return bytes(bundle + _encode_index(index))


def _get_module_path(installed_name: str, is_package: bool) -> str:
    suffix = "/__init__.mpy" if is_package else ".mpy"
    return "/" + installed_name.replace(".", "/") + suffix


def _get_deflate_rank(name: str) -> int:
    longest_prefix = max(filter(name.startswith, _DEFLATE_ORDER), key=len)
    return _DEFLATE_ORDER.index(longest_prefix)


def _compress_members(members: dict[str, bytes], available_bytes: int) -> dict[str, bytes]:
    """Deflate `members` in order, until their total size is at most `available_bytes`."""
    stored_members = dict(members)
    excess_bytes = sum(map(len, members.values())) - available_bytes
    for path, data in members.items():
        if excess_bytes <= 0:
            break
        deflated_data = zlib.compress(data, level=9, wbits=-_DEFLATE_WINDOW_BITS)
        if len(deflated_data) < len(data) and not path.startswith(_SEEKABLE_PATH_PREFIXES):
            stored_members[path] = deflated_data
            excess_bytes -= len(data) - len(deflated_data)
    return stored_members


def _encode_index(index: dict[str, _IndexEntry]) -> bytes:
    """Encode the rows of `index`, sorted by key, and then the first row number of each bucket."""
    keys = {path: struct.pack("<I", zlib.crc32(path.encode())) for path in index}
    sorted_paths = sorted(index, key=keys.__getitem__)
    rows = b"".join(keys[path] + struct.pack("<III", *index[path]) for path in sorted_paths)
    for row_number, path in enumerate(sorted_paths):
        if rows.find(keys[path]) != _INDEX_ROW_BYTES * row_number:
            raise UserError(f"{path} has another member's checksum. Rename it.")
    buckets = [key[0] >> 4 for key in keys.values()]
    bucket_starts = [
        sum(other_bucket < bucket for other_bucket in buckets)
        for bucket in range(_BUCKET_COUNT + 1)
    ]
    return rows + struct.pack(f"<{len(bucket_starts)}H", *bucket_starts)
