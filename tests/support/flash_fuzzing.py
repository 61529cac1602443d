"""Seeded mutations of a flash image, and the check that `spadille recover` survives them."""

import random
import struct
import zlib

from spadille.storage.device_paths import BLOCK_BYTES
from support.cli import run_cli
from support.device_sessions import play_session
from support.flash_images import FlashHistory, list_hand_lines

_BLOCK_COUNT = 48
_FORGED_BODIES = (
    b"x",
    b"0 start []",
    b'0 start {"id":"../../x"}',
    b'0 start {"id":"0123456789ab","format":"x","parent":[],"fork":{}}',
    b"0 start " + b"[" * 3000,
    b'0 work ["0123456789ab",1e999]',
    b"0 work \xff",
    b"1 hand |||",
    b"1 table 7",
    b"2 setup null",
    b"999999999 entry 999999999999||0|0|||1,-1",
    b"9" * 3000 + b" hand 1",
)
_TAG_TYPES = (0x001, 0x202, 0x401, 0x4FF, 0x201)


def build_fuzz_history(directory):
    """Return a small flash whose blocks have been reused."""
    history = FlashHistory(_BLOCK_COUNT)
    drivers = [play_session(directory, seed, hand_count=80) for seed in range(5)]
    for driver in drivers:
        history.add_session(driver)
    history.remove_session(drivers[0].session_id)
    return history


def check_mutated_image(history, seed, directory):
    """Recover from a mutation of `history` into the new `directory`, and check the outcome."""
    rng = random.Random(seed)
    image = bytearray(history.image)
    mutations = [_flip_bit, _copy_block, _erase_range, _redirect_pointer]
    is_forged = rng.random() < 0.5
    if is_forged:
        mutations += [_forge_records, _forge_directory, _copy_range]
    for _ in range(rng.choice((1, 5, 40))):
        rng.choice(mutations)(image, rng)
    directory.mkdir()
    image_path = directory / "image.bin"
    image_path.write_bytes(image[: rng.choice((None, None, rng.randrange(len(image))))])

    result = run_cli("recover", "--image", image_path, "--folder", directory)
    assert result.exit_code == 0 or len(result.stderr.splitlines()) == 1, seed
    if not is_forged:
        for path in directory.glob("*.ledger"):
            true_hands = list_hand_lines(history.ledgers[path.stem.partition("-")[0]])
            assert list_hand_lines(path.read_bytes()) <= true_hands, seed


def _choose_block(rng):
    return rng.randrange(_BLOCK_COUNT) * BLOCK_BYTES


def _write_bytes(image, offset, data):
    image[offset : offset + len(data)] = data


def _flip_bit(image, rng):
    image[rng.randrange(len(image))] ^= 1 << rng.randrange(8)


def _copy_block(image, rng):
    start = _choose_block(rng)
    _write_bytes(image, _choose_block(rng), image[start : start + BLOCK_BYTES])


def _copy_range(image, rng):
    start = rng.randrange(len(image))
    _write_bytes(image, rng.randrange(len(image)), image[start : start + rng.randrange(5000)])


def _erase_range(image, rng):
    _write_bytes(image, rng.randrange(len(image)), b"\xff" * rng.randrange(5000))


def _redirect_pointer(image, rng):
    _write_bytes(image, _choose_block(rng), struct.pack("<I", rng.randrange(_BLOCK_COUNT)))


def _forge_records(image, rng):
    bodies = rng.choices(_FORGED_BODIES, k=3)
    data = b"".join(b"\n%08x %s\n" % (zlib.crc32(body), body) for body in bodies)
    _write_bytes(image, _choose_block(rng) + rng.choice((0, rng.randrange(BLOCK_BYTES))), data)


def _forge_directory(image, rng):
    """Write a commit of random tags that has a correct checksum."""
    block = bytearray(4)
    previous_bits = 0xFFFFFFFF
    for tag_type in [*rng.choices(_TAG_TYPES, k=30), 0x500]:
        block_list = struct.pack("<II", rng.randrange(60), rng.getrandbits(rng.choice((12, 32))))
        data = rng.choice((b"0123456789ab.ledger", b"../\xff.ledger", b"", block_list))
        if tag_type == 0x500:
            data = bytes(4)
        bits = tag_type << 20 | rng.choice((0, 1, 0x3FF)) << 10 | len(data)
        block += (bits ^ previous_bits).to_bytes(4) + data
        previous_bits = bits
    block[-4:] = struct.pack("<I", zlib.crc32(block[:-4]) ^ 0xFFFFFFFF)
    _write_bytes(image, _choose_block(rng), block)
