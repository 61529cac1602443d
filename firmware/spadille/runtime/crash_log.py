"""The crash log, which holds the latest tracebacks. Loaded only after an unexpected exception."""

import io
import os
import sys

from spadille import VERSION
from spadille.ledger.ledger_file import file_exists
from spadille.storage.device_paths import CRASH_LOG_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spadille.board.board import Board

_MAX_LOG_BYTES = 4000  # Fits in one flash block.
_MAX_ENTRY_BYTES = 1500
_MAX_SUMMARY_LENGTH = 120
_COPY_CHUNK_BYTES = 256  # The exception may be a MemoryError, so never read the whole log.
_STAT_SIZE_INDEX = 6


def summarize_exception(error: BaseException) -> str:
    """Return the type and message of `error` as one line for the screen."""
    description = "%s: %s" % (type(error).__name__, error)
    return description.split("\n")[0][:_MAX_SUMMARY_LENGTH]


def log_exception(error: BaseException, board: Board) -> None:
    """Print the traceback of `error`, and append it to the log unless the battery is empty."""
    stream: Any = io.StringIO()
    sys.print_exception(error, stream)
    traceback_text = stream.getvalue()
    print("Spadille crashed.", traceback_text)
    if board.power_supply.get_state() == "empty":
        return
    log_entry = ("Spadille %s\n%s\n" % (VERSION, traceback_text)).encode()
    if len(log_entry) > _MAX_ENTRY_BYTES:
        # Keep the last complete lines, which show where the exception was raised.
        log_entry = log_entry[log_entry.find(b"\n", len(log_entry) - _MAX_ENTRY_BYTES) + 1 :]
    try:
        _append_log_entry(log_entry)
    except OSError as write_error:  # The summary still appears on the screen.
        print("Could not write", CRASH_LOG_PATH, write_error)


def _append_log_entry(log_entry: bytes) -> None:
    """Append `log_entry` atomically, unless it repeats the last one. Drop old lines to fit."""
    old_size = os.stat(CRASH_LOG_PATH)[_STAT_SIZE_INDEX] if file_exists(CRASH_LOG_PATH) else 0
    if old_size >= len(log_entry):
        with open(CRASH_LOG_PATH, "rb") as old_log:
            old_log.seek(old_size - len(log_entry))
            if old_log.read(len(log_entry)) == log_entry:
                return

    temporary_path = CRASH_LOG_PATH + ".new"
    with open(temporary_path, "wb") as new_log:
        if old_size:
            with open(CRASH_LOG_PATH, "rb") as old_log:
                excess_bytes = old_size + len(log_entry) - _MAX_LOG_BYTES
                if excess_bytes > 0:
                    old_log.seek(excess_bytes)
                    old_log.readline()  # Skip the rest of the line that was cut.
                while chunk := old_log.read(_COPY_CHUNK_BYTES):
                    new_log.write(chunk)
        new_log.write(log_entry)
    os.rename(temporary_path, CRASH_LOG_PATH)
