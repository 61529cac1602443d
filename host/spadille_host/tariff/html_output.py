"""The tariff card as a self-contained HTML page that prints on one sheet of A4 or Letter."""

from pathlib import Path
from textwrap import wrap

import jinja2

from spadille_host.tariff.model import CardRow, TariffCard

CARD_SIGNATURE = b'content="spadille tariff"'  # only a file that contains this is overwritten

# The printable area: the height of Letter and the width of A4, inside the margins.
_PAGE_HEIGHT_PT = 700
_PAGE_WIDTH_PT = 504
_FONT_SIZES_PT = [half_points / 2 for half_points in range(36, 10, -1)]  # 18 down to 5.5
# These follow the style sheet in card.html.
_CHARACTER_WIDTH_EM = 0.52  # of a wide serif font
_LINE_HEIGHT_EM = 1.25
_ROW_PADDING_EM = 0.37
_TITLE_HEIGHT_EM = 3.1
_HEADING_HEIGHT_EM = 2.7
_PARAGRAPH_SPACING_EM = 1
_SMALL_TEXT_SCALE = 0.8  # of the settings, the bids and the notes
_COLUMN_GAP_CHARACTERS = 4
_MIN_LABEL_CHARACTERS = 8


def render_html(card: TariffCard) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("card.html")
    font_size_pt = _choose_font_size(card)
    return template.render(card=card, t=card.translator.translate, font_size_pt=font_size_pt)


def _choose_font_size(card: TariffCard) -> float:
    """Return the largest font size at which `card` fits on the page, or else the smallest."""
    for font_size_pt in _FONT_SIZES_PT:
        if _estimate_height_pt(card, font_size_pt) <= _PAGE_HEIGHT_PT:
            return font_size_pt
    return _FONT_SIZES_PT[-1]


def _estimate_height_pt(card: TariffCard, font_size_pt: float) -> float:
    small_character_width_pt = font_size_pt * _SMALL_TEXT_SCALE * _CHARACTER_WIDTH_EM
    line_length = int(_PAGE_WIDTH_PT / small_character_width_pt)
    small_text_em = sum(
        len(wrap(paragraph, line_length)) * _LINE_HEIGHT_EM + _PARAGRAPH_SPACING_EM
        for paragraph in [card.bid_order, *card.notes]
    )
    payout_table_em = (len(card.payout_rows) + 1) * (_LINE_HEIGHT_EM + _ROW_PADDING_EM)
    normal_text_em = _TITLE_HEIGHT_EM + _HEADING_HEIGHT_EM + payout_table_em
    for setting_rows in (card.tariff_rows, card.house_rule_rows):
        if setting_rows:
            small_text_em += _estimate_settings_height_em(setting_rows, line_length)
            normal_text_em += _HEADING_HEIGHT_EM
    return font_size_pt * (normal_text_em + _SMALL_TEXT_SCALE * small_text_em)


def _estimate_settings_height_em(rows: list[CardRow], line_length: int) -> float:
    """Estimate the height of `rows` in two columns, which can be uneven by the tallest row."""
    max_value_length = max(len(row.values[0]) for row in rows)
    column_length = line_length // 2 - _COLUMN_GAP_CHARACTERS
    label_length = max(_MIN_LABEL_CHARACTERS, column_length - max_value_length)
    row_heights = [
        len(wrap(row.label, label_length)) * _LINE_HEIGHT_EM + _ROW_PADDING_EM for row in rows
    ]
    return (sum(row_heights) + max(row_heights)) / 2
