# type: ignore
"""Boot as the Pico does: mount the flash, run boot.py and main.py, then enter the REPL."""

import os
import sys

import flash
import host_connection
import module_stubs
import shared_memory
import vfs


def _mount_flash() -> None:
    """Make the flash the root file system. As on the chip, format it if it does not mount."""
    block_device = flash.Flash()
    try:
        file_system = vfs.VfsLfs2(block_device, progsize=flash.PAGE_BYTES)
    except OSError:
        vfs.VfsLfs2.mkfs(block_device, progsize=flash.PAGE_BYTES)
        file_system = vfs.VfsLfs2(block_device, progsize=flash.PAGE_BYTES)
    vfs.umount("/")
    vfs.mount(file_system, "/")
    os.chdir("/")


def _boot_device() -> None:
    module_stubs.install_stubs()
    _mount_flash()
    sys.path[:] = ["", ".frozen", "/lib"]
    sys.modules.clear()  # the firmware may have modules with the same names as the guest's
    try:
        for script in host_connection.settings["startup_scripts"]:
            if script in os.listdir():
                execfile(script, {"__name__": "__main__"})  # noqa: F821
    except SystemExit:
        host_connection.exit_process(shared_memory.EXIT_SOFT_RESET)
    except BaseException as error:
        sys.print_exception(error)
    host_connection.set_interrupt_char(host_connection.CTRL_C)
    host_connection.host_socket.write(shared_memory.AT_REPL)
    globals().clear()  # the REPL starts with an empty namespace


_boot_device()
