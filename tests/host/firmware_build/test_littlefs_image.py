"""Tests writing and reading flash images."""

import random

import pytest

from spadille.board.board_specs import BOARDS
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.name)
def test_image_round_trips_its_files(board):
    files = {"/a": b"", "/b/c/Søren": random.Random(1).randbytes(20_000)}
    image = build_image(files, board.flash_blocks)
    assert len(image) == board.flash_blocks * 4096
    assert read_image_files(image) == files
