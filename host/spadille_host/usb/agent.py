"""The request server that runs in the Pico's RAM while a host is connected. It is never stored.

A request is its length as six digits, then the JSON array [function name, arguments]. The reply is
one line with the JSON array [error or null, result]. File data is base64-encoded, because a raw
byte 3 is Ctrl-C. A request of length zero stops the agent.
"""

# pyright: basic, reportMissingImports=false, reportAttributeAccessIssue=false
# pyright: reportOptionalMemberAccess=false

import binascii
import errno
import hashlib
import json
import os
import sys

import machine
import uctypes

UPLOAD_PATH = "/spadille.draft"
LENGTH_DIGITS = 6
HASH_CHUNK_BYTES = 2048
REGULAR_FILE_TYPE = 0x8000
ADC_SETTLING_READ_COUNT = 500  # about 10 ms

upload_file = None
directory_entries = iter(())
# On batteries, unplugging the cable does not restart the Pico. Without this timer the agent would
# wait forever, and the keys would not respond.
idle_timer = machine.Timer()


def perform_handshake(rtc_datetime: list) -> dict:
    """Set the clock to `rtc_datetime`, delete an interrupted upload, and describe the device."""
    machine.RTC().datetime(rtc_datetime)
    try:  # noqa: SIM105
        remove_file(UPLOAD_PATH)
    except OSError:
        pass  # a corrupt file system must not prevent reading the raw flash
    return {
        "version": sys.implementation.version[:3],
        "machine": os.uname().machine,
        "mpy": sys.implementation._mpy,
        "serial_number": machine.unique_id().hex(),
    }


def begin_listing(directory: str) -> None:
    global directory_entries
    directory_entries = os.ilistdir(directory)


def read_listing(max_count: int) -> list:
    """Return (name, size in bytes) for each of the next `max_count` regular files, or fewer."""
    files = []
    for entry in directory_entries:
        name, entry_type = entry[:2]
        if entry_type == REGULAR_FILE_TYPE:
            files.append((name, entry[3]))
            if len(files) == max_count:
                break
    return files


def get_block_counts() -> tuple:
    """Return the file system's total and free block counts."""
    return os.statvfs("/")[2:4]


def read_chunk(path: str, offset: int, size_bytes: int) -> tuple:
    """Return up to `size_bytes` from `offset` of `path`, as (base64 text, CRC-32)."""
    with open(path, "rb") as file:
        file.seek(offset)
        data = file.read(size_bytes)
    return binascii.b2a_base64(data).decode(), binascii.crc32(data)


def read_flash_chunk(address: int, size_bytes: int) -> tuple:
    """Return `size_bytes` of flash from `address`, as (base64 text, CRC-32).

    The text omits erased bytes at the end, and the CRC includes them.
    """
    data = bytes(uctypes.bytearray_at(address, size_bytes))
    return binascii.b2a_base64(data.rstrip(b"\xff")).decode(), binascii.crc32(data)


def compute_sha256(path: str) -> str:
    file_hash = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(HASH_CHUNK_BYTES):
            file_hash.update(chunk)
    return file_hash.digest().hex()


def begin_upload() -> None:
    global upload_file
    upload_file = open(UPLOAD_PATH, "wb")  # noqa: SIM115


def append_upload(payload_length: int) -> None:
    """Append the base64 payload that follows the request, bypassing the slow JSON parser."""
    upload_file.write(binascii.a2b_base64(sys.stdin.buffer.read(payload_length)))


def finish_upload() -> str:
    """Close the upload, and return the SHA-256 of what was stored."""
    upload_file.close()
    return compute_sha256(UPLOAD_PATH)


def commit_upload(path: str) -> None:
    """Create the parent directories of `path`, and atomically rename the upload to it."""
    create_parent_directories(path)
    os.rename(UPLOAD_PATH, path)


def create_parent_directories(path: str) -> None:
    slash_index = 0
    while (slash_index := path.find("/", slash_index + 1)) > 0:
        try:
            os.mkdir(path[:slash_index])
        except OSError as error:
            if error.errno != errno.EEXIST:
                raise


def remove_file(path: str) -> None:
    """Remove `path` if it exists."""
    try:
        os.remove(path)
    except OSError as error:
        if error.errno != errno.ENOENT:
            raise


def read_supply_input(gate_level: int) -> int:
    """Return the 16-bit reading of GP29 while GP25 outputs `gate_level`. Leave GP25 low."""
    gate_pin = machine.Pin(25, machine.Pin.OUT, value=gate_level)
    supply_input = machine.ADC(29)
    for _ in range(ADC_SETTLING_READ_COUNT):
        supply_input.read_u16()
    reading = supply_input.read_u16()
    gate_pin(0)
    return reading


def enter_bootloader() -> None:
    """Restart as a USB drive. There is no reply."""
    machine.bootloader()


def run_self_test(key_timeout_ms: int) -> dict:
    """Return the installed firmware's self-test report, with its version."""
    idle_timer.deinit()  # the self-test has its own timeout
    __import__("spadille_bundle")  # mounts the firmware's modules
    from spadille import VERSION

    try:
        __import__("spadille.runtime")
    except ImportError:  # release 0.1.0 has no such package
        from spadille.board.selftest import report
    else:
        from spadille.runtime.self_test import report

    return dict(report(key_timeout_ms), version=VERSION)


def answer_ping() -> None:
    """Do nothing. Like every request, this restarts `idle_timer`."""


def reset_device(_timer: object) -> None:
    machine.reset()


def serve_requests(idle_timeout_ms: int) -> None:
    """Answer requests until told to stop. Reset the Pico after `idle_timeout_ms` without one."""
    print("[null, null]")  # signals that the agent has started
    while True:
        idle_timer.init(mode=idle_timer.ONE_SHOT, period=idle_timeout_ms, callback=reset_device)
        request_length = int(sys.stdin.buffer.read(LENGTH_DIGITS))
        if request_length == 0:
            return
        function_name, arguments = json.loads(sys.stdin.buffer.read(request_length))
        try:
            reply = [None, globals()[function_name](*arguments)]
        except OSError as error:
            reply = [error.errno, None]
        except Exception as error:
            reply = [repr(error), None]
        print(json.dumps(reply))
