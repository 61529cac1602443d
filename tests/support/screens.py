"""Reads the simulated device's screen, and checks the layout rules that every screen must meet."""

import itertools
from functools import cache

from spadille.graphics.box import FONT_TOTAL, LINE_HEIGHTS, SCREEN_HEIGHT, SCREEN_WIDTH
from spadille.graphics.renderer import Renderer
from spadille_host.firmware_build.font_compiler import load_fonts
from spadille_host.i18n.catalogs import load_messages
from spadille_host.i18n.game_index import list_game_names
from spadille_host.sim.simulator import EVENT_LOOP_EXPRESSION

# Expressions for `Simulator.evaluate`.
APP = EVENT_LOOP_EXPRESSION + ".app"
STATE = APP + ".screen.state"

LONG_NAMES = ("Margrethe", "Karl-Heinz", "Marie-Louise", "Søren Ærø", "Wilhelmine", "Łukasz Weiß")

ROW_BYTES = SCREEN_WIDTH // 8
SCORE_CELL_WIDTH = 188
MAX_TOTAL_OFFSET = 8  # from the top of a score cell down to its total, in pixels
MAX_TRUNCATION_SLACK = 14  # the unused width after a truncated text, in pixels


def get_flat_text(device):
    """Return the screen's text as one line, with single spaces."""
    return " ".join(device.text().split())


def read_totals(device):
    """Return the totals in the score grid, by the name that is shown in the same cell."""
    view = device.view()
    totals = {}
    for total_box in view:
        if total_box.font != FONT_TOTAL:
            continue
        cell_boxes = [
            box
            for box in view
            if box.text
            and 0 < total_box.x - box.x < SCORE_CELL_WIDTH
            and -MAX_TOTAL_OFFSET <= box.y - total_box.y < total_box.height
        ]
        name_box = min(cell_boxes, key=lambda box: box.y)
        totals[name_box.text.strip("()")] = int(total_box.text.replace("−", "-"))
    return totals


def render_picture(view):
    """Render the whole of `view`, as the panel should show it."""
    renderer = Renderer(load_fonts())
    renderer.update_view(view)
    picture = b""
    while len(picture) < ROW_BYTES * SCREEN_HEIGHT:
        top = len(picture) // ROW_BYTES
        picture += renderer.render_rows(0, ROW_BYTES - 1, top, SCREEN_HEIGHT - 1)
    return picture


def find_layout_faults(view):
    """Return a message for each text that is clipped, truncated, overlapping or untranslated."""
    faults = [f"{fault}: {box.text}" for box in view for fault in _find_box_faults(box)]
    for box, other_box in itertools.combinations(view, 2):
        if _is_overlapping(box, other_box):
            faults.append(f"overlapping: {box.text} and {other_box.text}")
    return faults


def _find_box_faults(box):
    fonts = load_fonts()
    text = box.text
    text_width = fonts.measure_width(box.font, text)
    right = box.x + box.width
    bottom = box.y + box.height
    if min(box.x, box.y) < 0 or right > SCREEN_WIDTH or bottom > SCREEN_HEIGHT:
        yield "off the panel"
    if text and (text_width > box.width or box.height < LINE_HEIGHTS[box.font]):
        yield "clipped"
    if not fonts.has_glyphs(box.font, text):
        yield "missing glyph"
    if "{" in text or "|" in text or ("‹" in text and "›" in text):
        yield "untranslated"
    is_box_full = text_width > box.width - MAX_TRUNCATION_SLACK
    if text.endswith("…") and is_box_full and text not in _collect_intended_ellipses():
        yield "truncated"


def _is_overlapping(box, other_box):
    has_common_columns = box.x < other_box.x + other_box.width and other_box.x < box.x + box.width
    has_common_rows = box.y < other_box.y + other_box.height and other_box.y < box.y + box.height
    return has_common_columns and has_common_rows


@cache
def _collect_intended_ellipses():
    """Return every suffix of the messages that end in an ellipsis, since a label may be split."""
    catalog_names = ["common", "play", "menus"] + [f"games/{name}" for name in list_game_names()]
    texts = {
        text.replace("~", hyphen)
        for catalog_name in catalog_names
        for translations in load_messages(catalog_name).values()
        for text in translations
        if text.endswith("…")
        for hyphen in ("-", "")
    }
    return {text[start:] for text in texts for start in range(len(text))} | {"V–Z Æ…"}
