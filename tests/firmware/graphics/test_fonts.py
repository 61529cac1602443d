"""Tests the size, coverage and memory use of the fonts."""

import pytest

from spadille.graphics.box import ALIGN_LEFT, FONT_BODY, FONT_QUESTION, FONT_SMALL, FONT_TOTAL, Box
from spadille.graphics.renderer import Renderer
from spadille_host.firmware_build.font_compiler import load_fonts
from support.reference_renderer import (
    LATIN_CHARACTERS,
    NUMERALS,
    SYMBOLS,
    UNSUPPORTED_CHARACTERS,
    render_cached_glyph,
)

PIXEL_MM = 0.212
TEXT_FONTS = (FONT_SMALL, FONT_BODY, FONT_QUESTION)


@pytest.fixture
def fonts():
    return load_fonts()


@pytest.mark.parametrize(
    ("font", "character", "min_height_mm"),
    [(FONT_SMALL, "H", 2.5), (FONT_BODY, "H", 3), (FONT_QUESTION, "H", 5), (FONT_TOTAL, "1", 6)],
)
def test_capitals_reach_minimum_height(font, character, min_height_mm):
    _, top, _, bottom = render_cached_glyph(font, character).getbbox()
    assert (bottom - top) * PIXEL_MM >= min_height_mm


@pytest.mark.parametrize("font", TEXT_FONTS)
def test_letters_share_one_baseline(font):
    glyphs = [render_cached_glyph(font, character) for character in "HxaeiæüöäéÅÄÖÜËñčż18"]
    assert len({glyph.getbbox()[3] for glyph in glyphs}) == 1


@pytest.mark.parametrize("font", TEXT_FONTS)
def test_text_font_has_every_latin_character_and_symbol(fonts, font):
    assert fonts.has_glyphs(font, LATIN_CHARACTERS + SYMBOLS)
    missing_glyph = render_cached_glyph(font, "中").tobytes()
    for character in (LATIN_CHARACTERS + SYMBOLS).replace(" ", "").replace("\xa0", ""):
        assert render_cached_glyph(font, character).getbbox(), character
        assert render_cached_glyph(font, character).tobytes() != missing_glyph, character


def test_unsupported_character_is_reported_and_has_width(fonts):
    assert fonts.has_glyphs(FONT_TOTAL, NUMERALS)
    assert not fonts.has_glyphs(FONT_TOTAL, "1 kr")
    for character in UNSUPPORTED_CHARACTERS:
        assert not fonts.has_glyphs(FONT_SMALL, "a" * 300 + character)
        assert fonts.measure_width(FONT_SMALL, character) > 5


@pytest.mark.parametrize(
    ("font", "text", "max_width"),
    [
        (FONT_SMALL, "Elisabeths", 76),
        (FONT_QUESTION, "How many matadors did they", 392),
        (FONT_TOTAL, "−8888", 92),
    ],
)
def test_typical_long_text_fits_its_box(fonts, font, text, max_width):
    assert fonts.measure_width(font, text) <= max_width


@pytest.mark.parametrize("font", [*TEXT_FONTS, FONT_TOTAL])
def test_digits_have_equal_width(fonts, font):
    assert len({fonts.measure_width(font, digit) for digit in "0123456789"}) == 1


@pytest.mark.parametrize("font", TEXT_FONTS)
def test_black_suits_are_solid_and_red_suits_outlined(font):
    def is_center_inked(suit):
        glyph = render_cached_glyph(font, suit)
        _, top, _, bottom = glyph.getbbox()
        return bool(glyph.getpixel((glyph.width // 2, (top + bottom) // 2)))

    assert [is_center_inked(suit) for suit in "♠♣♥♦"] == [True, True, False, False]


def test_font_memory_stays_below_14_kb_after_drawing_every_character(fonts):
    renderer = Renderer(fonts)
    for start in range(0, len(LATIN_CHARACTERS), 10):
        text = LATIN_CHARACTERS[start : start + 10]
        renderer.update_view([Box(0, 0, 400, 40, FONT_QUESTION, text, ALIGN_LEFT)])
        renderer.render_rows(0, 49, 0, 39)
    assert len(fonts.font_table) + sum(map(len, fonts._cached_pages.values())) < 14 * 1024
