"""The committed table cards: they show the firmware's current screens and fit on one page."""

import base64
import io
import re

import pytest
from PIL import Image

from spadille.i18n.translator import LANGUAGES
from spadille_hardware.screenshots import capture_screenshots
from spadille_hardware.table_card import render_table_card
from support.browser import launch_chromium
from support.paths import PROJECT_ROOT

CARD_DIRECTORY = PROJECT_ROOT / "hardware" / "table-cards"
BASE64_IMAGE_PATTERN = re.compile(r"(?<=base64,)[^\"]+")


def split_markup_and_pixels(html):
    """Return `html` without its images, and their pixels, which are independent of compression."""
    images = [
        Image.open(io.BytesIO(base64.b64decode(encoded_image)))
        for encoded_image in BASE64_IMAGE_PATTERN.findall(html)
    ]
    return BASE64_IMAGE_PATTERN.sub("", html), [image.tobytes() for image in images]


@pytest.mark.parametrize("language", LANGUAGES)
def test_committed_card_matches_current_screens(language):
    expected_html = render_table_card(language, capture_screenshots(language))
    committed_html = (CARD_DIRECTORY / f"{language}.html").read_text(encoding="utf-8")
    assert split_markup_and_pixels(committed_html) == split_markup_and_pixels(expected_html), (
        "run `python hardware/make.py screens`"
    )


def test_each_card_prints_on_one_page():
    with launch_chromium() as browser:
        page = browser.new_page()
        for language in LANGUAGES:
            page.goto((CARD_DIRECTORY / f"{language}.html").as_uri())
            for paper_format in ("A4", "Letter"):
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper_format))) == 1
