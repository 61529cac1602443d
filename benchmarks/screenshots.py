"""Writes every screen as contact sheets, with an index.html that shows them.

Usage: python benchmarks/screenshots.py OUTPUT_DIRECTORY [LANGUAGE ...]
"""

import itertools
import math
import sys
import tempfile
from functools import partial
from pathlib import Path

import _paths  # noqa: F401
from PIL import Image

from spadille.graphics.box import SCREEN_HEIGHT, SCREEN_WIDTH
from spadille.i18n.translator import LANGUAGES
from spadille_host.i18n.game_index import list_game_names
from support.screenshot_tour import ScreenshotTour

COLUMN_COUNT = 5
SCREENS_PER_SHEET = 25
BORDER_PIXELS = 5
CELL_WIDTH = SCREEN_WIDTH + 2 * BORDER_PIXELS
CELL_HEIGHT = SCREEN_HEIGHT + 2 * BORDER_PIXELS
BACKGROUND_GRAY = 128


def get_tour_sections():
    """Return, by section name, a function that takes a `ScreenshotTour` and visits that section."""
    sections = {
        "menus": ScreenshotTour.visit_menus,
        "rare-screens": ScreenshotTour.visit_rare_screens,
        "errors": ScreenshotTour.visit_error_screens,
    }
    for game_name in list_game_names():
        sections[game_name] = partial(ScreenshotTour.visit_game, game_name=game_name)
    return sections


def capture_screens(language, visit_section):
    """Return an image of each distinct screen that `visit_section` reaches."""
    images_by_text = {}

    def capture_screen(device):
        images_by_text.setdefault(device.text(), device.panel.to_image().convert("L"))

    with tempfile.TemporaryDirectory() as directory:
        visit_section(ScreenshotTour(Path(directory), language, capture_screen))
    return list(images_by_text.values())


def build_contact_sheet(images):
    row_count = math.ceil(len(images) / COLUMN_COUNT)
    sheet = Image.new("L", (CELL_WIDTH * COLUMN_COUNT, CELL_HEIGHT * row_count), BACKGROUND_GRAY)
    for image_index, image in enumerate(images):
        row, column = divmod(image_index, COLUMN_COUNT)
        sheet.paste(image, (column * CELL_WIDTH + BORDER_PIXELS, row * CELL_HEIGHT + BORDER_PIXELS))
    return sheet


def main(output_directory, *languages):
    output_directory = Path(output_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    html_lines = ["<!doctype html><title>Spadille's screens</title>"]
    for language in languages or LANGUAGES:
        for section_name, visit_section in get_tour_sections().items():
            html_lines.append(f"<h2>{section_name}, {language}</h2>")
            images = capture_screens(language, visit_section)
            batches = itertools.batched(images, SCREENS_PER_SHEET, strict=False)
            for sheet_number, batch in enumerate(batches, 1):
                file_name = f"{language}-{section_name}-{sheet_number}.png"
                build_contact_sheet(batch).save(output_directory / file_name)
                html_lines.append(f'<img src="{file_name}" width="100%">')
    (output_directory / "index.html").write_text("\n".join(html_lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
