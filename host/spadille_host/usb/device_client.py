"""The client for a connected Pico: its identity, and verified access to its files."""

import base64
import contextlib
import hashlib
import math
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime

from spadille.storage.device_paths import BLOCK_BYTES, ERRNO_NO_SUCH_FILE
from spadille_host.errors import UserError
from spadille_host.firmware_build.bundle import BUNDLE_PATH, MAIN_PATH
from spadille_host.i18n.message import Message
from spadille_host.usb.ports import ChoosePortCallback, resolve_port
from spadille_host.usb.transport import AgentConnection, DeviceError

CHUNK_BYTES = 6144
LISTING_PAGE_LENGTH = 32  # files in one reply, which the device builds in its heap
# littlefs copies a block to append to it, and a growing directory needs two more.
SPARE_BLOCK_COUNT = 4
# Each block of a littlefs file spends 8 bytes, on average, on pointers to earlier blocks.
_USABLE_BLOCK_BYTES = BLOCK_BYTES - 8
# The ids are those of MicroPython's py/persistentcode.h.
_ARCHITECTURES_BY_ID = {
    1: "x86",
    2: "x64",
    3: "armv6",
    4: "armv6m",
    5: "armv7m",
    6: "armv7em",
    7: "armv7emsp",
    8: "armv7emdp",
    11: "rv32imc",
}

type ProgressCallback = Callable[[int, int], None]  # takes the bytes done and the total
type ConfirmCallback = Callable[[str], bool]  # takes a yes-or-no question


class NoFirmwareError(UserError):
    """The Pico on `port` runs MicroPython, but Spadille is not installed on it."""

    def __init__(self, port: str) -> None:
        super().__init__(f"The Pico on {port} has no Spadille yet. Run `spadille flash`.")


class DeviceClient:
    """A Pico on which the agent is running. Use `connect_device` to get one."""

    def __init__(self, connection: AgentConnection) -> None:
        """Set the device's clock, and read its identity."""
        self.connection = connection
        self.port = connection.port
        identity = connection.call_agent("perform_handshake", _get_rtc_datetime())
        self.machine_name: str = identity["machine"]
        self.serial_number: str = identity["serial_number"]
        self.micropython_version: tuple[int, ...] = tuple(identity["version"])
        # sys.implementation._mpy has the .mpy version in bits 0-7, the sub-version in bits 8-9
        # and the native architecture in bits 10-13.
        mpy_flags: int = identity["mpy"]
        self.mpy_version = (mpy_flags & 0xFF, (mpy_flags >> 8) & 0b11)
        # None if this MicroPython has no viper, like the simulator's on arm64.
        self.architecture = _ARCHITECTURES_BY_ID.get((mpy_flags >> 10) & 0b1111)

    def format_micropython_version(self) -> str:
        return ".".join(map(str, self.micropython_version))

    def list_file_sizes(self, directory: str) -> dict[str, int]:
        """Return the size of each file in `directory`. The names are unvalidated device input."""
        sizes_by_name: dict[str, int] = {}
        with _suppress_missing_file():
            self.connection.call_agent("begin_listing", directory)
            while True:
                page = self.connection.call_agent("read_listing", LISTING_PAGE_LENGTH)
                sizes_by_name.update(page)
                if len(page) < LISTING_PAGE_LENGTH:
                    break
        return sizes_by_name

    def read_file(self, path: str) -> bytes | None:
        """Return the content of `path`, or None if it does not exist."""
        data = bytearray()
        with _suppress_missing_file():
            while True:
                chunk = self._read_chunk(path, offset=len(data))
                data += chunk
                if len(chunk) != CHUNK_BYTES:
                    return bytes(data)
        return None

    def has_file_content(self, path: str, data: bytes) -> bool:
        """Return whether `path` exists and contains `data`, comparing hashes."""
        with _suppress_missing_file():
            return self.connection.call_agent("compute_sha256", path) == _compute_sha256(data)
        return False

    def write_file(
        self, path: str, data: bytes, on_progress: ProgressCallback | None = None
    ) -> None:
        """Replace `path` with `data` atomically, after verifying the uploaded copy."""
        self.require_free_blocks(count_blocks(len(data)), path.lstrip("/"))
        self.connection.call_agent("begin_upload")
        for offset in range(0, len(data), CHUNK_BYTES):
            chunk = data[offset : offset + CHUNK_BYTES]
            payload = base64.b64encode(chunk)
            self.connection.call_agent("append_upload", len(payload), payload=payload)
            if on_progress:
                on_progress(offset + len(chunk), len(data))
        if self.connection.call_agent("finish_upload") != _compute_sha256(data):
            raise UserError(Message("usb.corrupt-upload", path))
        self.connection.call_agent("commit_upload", path)

    def remove_file(self, path: str) -> None:
        """Remove `path` if it exists."""
        self.connection.call_agent("remove_file", path)

    def get_free_bytes(self) -> int:
        total_blocks, free_blocks = self.connection.call_agent("get_block_counts")
        if not 0 <= free_blocks <= total_blocks:  # the count underflows when littlefs is full
            return 0
        return free_blocks * BLOCK_BYTES

    def require_free_blocks(self, block_count: int, content_description: str | Message) -> None:
        """Raise a UserError that names `content_description` unless `block_count` blocks fit."""
        required_bytes = (block_count + SPARE_BLOCK_COUNT) * BLOCK_BYTES
        free_bytes = self.get_free_bytes()
        if required_bytes > free_bytes:
            raise UserError(
                Message(
                    "usb.no-space", content_description, required_bytes // 1024, free_bytes // 1024
                )
            )

    def has_firmware(self) -> bool:
        root_paths = {f"/{name}" for name in self.list_file_sizes("/")}
        return MAIN_PATH in root_paths and BUNDLE_PATH in root_paths

    def require_firmware(self) -> None:
        if not self.has_firmware():
            raise NoFirmwareError(self.port)

    def _read_chunk(self, path: str, offset: int) -> bytes:
        encoded_chunk, expected_crc = self.connection.call_agent(
            "read_chunk", path, offset, CHUNK_BYTES
        )
        with contextlib.suppress(ValueError):  # invalid base64
            chunk = base64.b64decode(encoded_chunk)
            if zlib.crc32(chunk) == expected_crc:
                return chunk
        raise UserError(Message("usb.corrupt-download", path))


@contextlib.contextmanager
def connect_device(
    port: str | None = None, choose_port: ChoosePortCallback | None = None
) -> Iterator[DeviceClient]:
    """Interrupt the firmware on `port` and yield a client. The firmware always restarts on exit.

    If `port` is None, search for a Pico, and call `choose_port` if there are several.
    """
    with contextlib.closing(AgentConnection(resolve_port(port, choose_port))) as connection:
        connection.start_agent()
        yield DeviceClient(connection)


def count_blocks(size_bytes: int) -> int:
    """Return the number of littlefs blocks that a file of `size_bytes` occupies."""
    return math.ceil(size_bytes / _USABLE_BLOCK_BYTES)


def _get_rtc_datetime() -> list[int]:
    """Return the local time as the argument of `machine.RTC.datetime`."""
    now = datetime.now()
    return [now.year, now.month, now.day, now.weekday(), now.hour, now.minute, now.second, 0]


def _compute_sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextlib.contextmanager
def _suppress_missing_file() -> Iterator[None]:
    try:
        yield
    except DeviceError as error:
        if error.cause != ERRNO_NO_SUCH_FILE:
            raise
