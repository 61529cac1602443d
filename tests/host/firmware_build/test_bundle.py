"""Tests the bundle's size and format, and that MicroPython can read and run it."""

import json
import random
import zlib

import pytest

from spadille_host.firmware_build.bundle import (
    BUNDLE_PATH,
    LOADER_MODULE,
    MAIN_PATH,
    build_device_files,
    pack_bundle,
)
from spadille_host.firmware_build.compiler import CompilationUnit, compile_module
from spadille_host.firmware_build.sources import read_firmware_sources
from spadille_host.sim.micropython_install import get_native_architecture
from spadille_host.usb.device_client import SPARE_BLOCK_COUNT, count_blocks

NEW_TABLE_KEYS = ("#5", "Dansk", "Nyt bord", "#1", "4", "Uden navne", "Ingen dato", "Spiller 1")
HAND_KEYS = ("Spiller 2", "Alene", "Solo", "Tabt")
READ_ASSETS_SCRIPT = """
import spadille_bundle, spadille, binascii, json

def compute_checksum(number, chunk_size):
    checksum = 0
    with open("/fw/assets/%d" % number, "rb") as asset:
        while chunk := asset.read(chunk_size):
            checksum = binascii.crc32(chunk, checksum)
    return checksum

checksums = [[compute_checksum(number, size) for number in range(300)] for size in (-1, 100)]
try:
    open("/fw/assets/300", "rb")
except OSError as error:
    with open("/result", "w") as file:
        json.dump([spadille.WIDTH, error.errno] + checksums, file)
"""


@pytest.mark.parametrize("arch", ["armv6m", "armv7emsp", "rv32imc"])
def test_pico_w_holds_two_bundles_and_1000_hands(arch):
    files = build_device_files(arch)
    bundle_blocks = count_blocks(len(files[BUNDLE_PATH]))
    directory_blocks = 6
    ledger_blocks = 50
    assert 2 * bundle_blocks + directory_blocks + ledger_blocks + SPARE_BLOCK_COUNT <= 212
    assert list(files) == [BUNDLE_PATH, MAIN_PATH]


def test_members_are_deflated_only_until_the_bundle_fits():
    members = {"/assets/game-skat.da": b"skat" * 1000, "/spadille/start.mpy": b"start" * 1000}
    large, medium, small = (pack_bundle(b"M", members, size) for size in (10_000, 6_000, 1_000))
    assert [data in large for data in members.values()] == [True, True]
    assert [data in medium for data in members.values()] == [False, True]
    assert len(small) < 1_000


def test_loader_reads_plain_and_deflated_members_whole_and_in_chunks(start_device):
    def compile_source(source):
        return compile_module(CompilationUnit("module", source, "module"), None)

    rng = random.Random(2)
    members = {
        f"/assets/{number}": rng.randbytes(rng.randrange(40)) * rng.choice([1, 99])
        for number in range(300)
    }
    checksums = [zlib.crc32(data) for data in members.values()]
    members["/spadille/__init__.mpy"] = compile_source("WIDTH = 400")
    loader_code = compile_source(read_firmware_sources()[LOADER_MODULE])
    files = {
        BUNDLE_PATH: pack_bundle(loader_code, members, budget_bytes=0),
        MAIN_PATH: READ_ASSETS_SCRIPT.encode(),
    }
    result = json.loads(start_device(files, firmware=False).files()["/result"])
    assert result == [400, 2, checksums, checksums]


def test_unminified_bundle_scores_a_hand_like_the_minified_one(start_device):
    unminified_files = build_device_files(get_native_architecture(), minify=False)
    unminified = start_device(unminified_files, firmware=False, heap_kb=2000)
    minified = start_device()
    # The simulator can read the screen's text only from minified firmware, so compare the pixels.
    for label in (*NEW_TABLE_KEYS, "#menu", "#menu", *HAND_KEYS):
        key_id = minified.get_key_id(label)
        minified.press(key_id)
        unminified.press(key_id)
        assert unminified.panel.picture == minified.panel.picture, label
    assert "Spiller 2 betaler 12" in " ".join(minified.text().split())
