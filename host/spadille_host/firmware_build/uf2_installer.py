"""The `boot.py` of a UF2 file's staging file system. It runs once, on MicroPython.

The UF2 file writes nothing to the board's own file system. Instead its MicroPython is patched so
that `rp2.Flash()` is the staging file system, in the spare flash after the image. This script
copies the firmware from there, and then reverts the patch. Until then, each start runs it again.
"""

# pyright: basic, reportMissingImports=false, reportAttributeAccessIssue=false

import binascii
import json
import os

import machine
import rp2
import vfs

TARGET_ROOT = "/target"
UPLOAD_PATH = TARGET_ROOT + "/spadille.draft"
BLOCK_BYTES = 4096
PROGRAM_BYTES = 256
SPARE_BLOCK_COUNT = 4
START_RECORD_MARKER = b" 0 start {"


def get_size_bytes(path: str) -> int | None:
    """Return the size of `path`, or None if it does not exist."""
    try:
        return os.stat(path)[6]
    except OSError:
        return None


def has_ledger_data(flash: rp2.Flash, block_count: int) -> bool:
    block = bytearray(BLOCK_BYTES)
    for block_number in range(block_count):
        flash.readblocks(block_number, block)
        if START_RECORD_MARKER in block:
            return True
    return False


def mount_target(block_count: int) -> bool:
    """Mount the board's file system. Return False if a write could overwrite a lost ledger."""
    flash = rp2.Flash(start=0)  # with an argument, the constructor ignores the patch
    try:
        file_system = vfs.VfsLfs2(flash, progsize=PROGRAM_BYTES)
    except OSError:
        vfs.VfsLfs2.mkfs(flash, progsize=PROGRAM_BYTES)  # as MicroPython would, at its next start
        file_system = vfs.VfsLfs2(flash, progsize=PROGRAM_BYTES)
    vfs.mount(file_system, TARGET_ROOT)
    has_sessions = get_size_bytes(TARGET_ROOT + "/sessions") is not None
    return has_sessions or not has_ledger_data(flash, block_count)


def reserve_space(path: str) -> bool:
    """Return whether a copy of `path` fits, removing the old version first if that is necessary."""
    if get_size_bytes(UPLOAD_PATH) is not None:
        os.remove(UPLOAD_PATH)
    total_blocks, free_blocks = os.statvfs(TARGET_ROOT)[2:4]
    if not 0 <= free_blocks <= total_blocks:  # the count underflows when littlefs is full
        free_blocks = 0
    missing_bytes = os.stat(path)[6] + (SPARE_BLOCK_COUNT - free_blocks) * BLOCK_BYTES
    if missing_bytes > (get_size_bytes(TARGET_ROOT + path) or 0):
        return False
    if missing_bytes > 0:
        os.remove(TARGET_ROOT + path)
    return True


def copy_file(path: str) -> None:
    with open(path, "rb") as source, open(UPLOAD_PATH, "wb") as target:
        while chunk := source.read(BLOCK_BYTES):
            target.write(chunk)
    os.rename(UPLOAD_PATH, TARGET_ROOT + path)


def rename_foreign_script(name: str) -> None:
    """Give another program's `name`.py the backup name that `spadille flash` would give it."""
    path = f"{TARGET_ROOT}/{name}.py"
    if not get_size_bytes(path):
        return
    with open(path, "rb") as file:
        data = file.read()
    if b"import spadille_bundle" not in data:
        os.rename(path, f"{TARGET_ROOT}/{name}-{binascii.crc32(data):08x}.py")


def select_flash_range(offset: int, size_bytes: int) -> None:
    """Set the two fields that follow the type pointer in the default `rp2.Flash` object."""
    address = id(rp2.Flash())
    machine.mem32[address + 4] = offset
    machine.mem32[address + 8] = size_bytes


def revert_patch(sector_offset: int, sector_path: str) -> None:
    """Write the original sector of the MicroPython image, which is stored at `sector_path`."""
    with open(sector_path, "rb") as file:
        sector = file.read()
    select_flash_range(sector_offset, BLOCK_BYTES)
    rp2.Flash().writeblocks(0, sector)


def install_firmware() -> None:
    with open("/manifest.json") as file:
        manifest = json.load(file)
    try:
        if mount_target(manifest["block_count"]) and reserve_space(manifest["bundle_path"]):
            copy_file(manifest["bundle_path"])
            rename_foreign_script("boot")
            rename_foreign_script("main")
            copy_file(manifest["main_path"])
    finally:
        revert_patch(manifest["sector_offset"], manifest["sector_path"])
        select_flash_range(manifest["file_system_offset"], manifest["block_count"] * BLOCK_BYTES)
        machine.soft_reset()


if __name__ == "__main__":
    install_firmware()
