"""Flash images with the history of writes that play leaves, and the means to damage them."""

import itertools
import json
import random
from collections import defaultdict

from littlefs import LittleFS, UserContext

from spadille.ledger.record_codec import decode_record, encode_record
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.recovery.records import parse_records

_METADATA_NAMES = (b"littlefs", b".ledger", b"checkpoint")
# MicroPython's parameters on a Pico.
_PARAMETERS = {"read_size": 32, "prog_size": 256, "cache_size": 1024, "lookahead_size": 32}


class FlashHistory:
    """A file system to which sessions are appended one event at a time, as on the device."""

    def __init__(self, block_count=212):
        self.image = bytearray(b"\xff" * block_count * BLOCK_BYTES)
        self.ledgers = {}  # by session id, including those that are removed
        self.file_system = self._open_file_system()
        self.format()
        self.file_system.mkdir("/sessions")
        self.file_system.mkdir("/work")

    def format(self):
        self.file_system = self._open_file_system()
        self.file_system.format()
        self.file_system.mount()

    def remount(self):
        """Mount again, as at power-up, which moves the allocator to a pseudo-random block."""
        self.file_system = self._open_file_system()
        self.file_system.mount()

    def write_file(self, path, data, mode="wb"):
        with self.file_system.open(path, mode) as file:
            file.write(data)

    def append_events(self, session_id, data):
        for event_data in split_events(data):
            mode = "ab" if session_id in self.ledgers else "wb"
            self.write_file(f"/sessions/{session_id}.ledger", event_data, mode)
            self.ledgers[session_id] = self.ledgers.get(session_id, b"") + event_data
            checkpoint = [session_id, len(self.ledgers[session_id]), 0, "padding" * 90]
            self.write_file("/work/checkpoint", encode_record(0, b"work", checkpoint))

    def add_session(self, driver):
        self.remount()
        self.write_file("/settings.json", json.dumps({"open": driver.session_id}).encode())
        self.append_events(driver.session_id, driver.ledger_path.read_bytes())

    def remove_session(self, session_id):
        self.file_system.remove(f"/sessions/{session_id}.ledger")

    def _open_file_system(self):
        return LittleFS(
            UserContext(buffer=self.image),
            mount=False,
            block_size=BLOCK_BYTES,
            block_count=len(self.image) // BLOCK_BYTES,
            block_cycles=100,
            **_PARAMETERS,
        )


def split_events(data):
    """Return the bytes of each event in the ledger `data`."""
    lines = filter(None, data.split(b"\n"))
    groups = itertools.groupby(lines, lambda line: decode_record(line).event_number)
    return [b"".join(b"\n%s\n" % line for line in group) for _, group in groups]


def list_hand_lines(data):
    return {record.line for record in parse_records(data) if record.kind == b"hand"}


def get_hands_by_session(scan):
    hands_by_session = defaultdict(set)
    for session in scan.sessions:
        hands_by_session[session.session_id] = list_hand_lines(b"".join(session.copies))
    return hands_by_session


def find_blocks(image, content):
    """Return the start offsets of the blocks of `image` that contain `content`."""
    offsets = range(0, len(image), BLOCK_BYTES)
    return [offset for offset in offsets if content in image[offset : offset + BLOCK_BYTES]]


def erase_blocks(image, offsets):
    for offset in offsets:
        image[offset : offset + BLOCK_BYTES] = b"\xff" * BLOCK_BYTES


def list_metadata_blocks(image):
    """Return the offsets of the directory blocks, which have a file's name near their start."""
    return [
        offset
        for offset in range(0, len(image), BLOCK_BYTES)
        if any(name in image[offset : offset + 600] for name in _METADATA_NAMES)
    ]


def flip_metadata_bit(image, seed):
    """Return `image` with one bit flipped in a programmed byte of its metadata."""
    offsets = [
        offset
        for start in list_metadata_blocks(image)
        for offset in range(start, start + BLOCK_BYTES)
        if image[offset] != 0xFF
    ]
    rng = random.Random(seed)
    flipped_image = bytearray(image)
    flipped_image[rng.choice(offsets)] ^= 1 << rng.randrange(8)
    return bytes(flipped_image)
