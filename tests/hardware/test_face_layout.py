"""The positions of the keys and the window relative to the panel. Needs no CAD library."""

from itertools import pairwise
from math import atan2, degrees

import pytest

from spadille.graphics.box import SCREEN_WIDTH
from spadille.ui.key_codes import ANSWER_KEY_COUNT, KEY_WIDTH
from spadille_hardware import dimensions, layout
from spadille_hardware.dimensions_page import render_dimensions_page
from support.paths import PROJECT_ROOT

# The panel's active area, from the manufacturer's specification.
ACTIVE_WIDTH_MM = 84.8
ACTIVE_HEIGHT_MM = 63.6


@pytest.mark.parametrize("key_index", range(ANSWER_KEY_COUNT))
def test_answer_key_is_centered_under_its_label(key_index):
    picture_left_x = layout.BOARD_X + dimensions.PICTURE_OFFSET_X - ACTIVE_WIDTH_MM / 2
    label_x = picture_left_x + (key_index + 0.5) * KEY_WIDTH / SCREEN_WIDTH * ACTIVE_WIDTH_MM
    key = layout.KEYS[key_index]
    assert key.name == f"key{key_index + 1}"
    assert key.x == pytest.approx(label_x, abs=1)


def test_back_and_menu_are_separated_from_answer_keys():
    key_centers = sorted(key.x for key in layout.KEYS)
    gaps = [right_x - left_x - dimensions.CAP_WIDTH for left_x, right_x in pairwise(key_centers)]
    assert min(gaps[0], gaps[-1]) > 8
    assert all(0.5 < gap < 1 for gap in gaps[1:-1])


def test_window_is_larger_than_picture_and_smaller_than_glass():
    assert ACTIVE_WIDTH_MM < layout.WINDOW_WIDTH < dimensions.GLASS_WIDTH
    assert ACTIVE_HEIGHT_MM < layout.WINDOW_HEIGHT < dimensions.GLASS_HEIGHT


def test_caps_do_not_hide_labels_from_low_viewing_angle():
    height_above_glass = layout.CAP_TOP_HEIGHT - dimensions.DECK_DEPTH + dimensions.SHEET_THICKNESS
    distance_to_picture = -ACTIVE_HEIGHT_MM / 2 - (layout.KEYS_Y + dimensions.CAP_LENGTH / 2)
    sight_line_degrees = degrees(atan2(height_above_glass, distance_to_picture))
    assert sight_line_degrees - dimensions.SLOPE_DEGREES < 15


def test_committed_dimensions_page_matches_generator():
    committed_page = (PROJECT_ROOT / "hardware/dimensions.md").read_text(encoding="utf-8")
    assert committed_page == render_dimensions_page()
