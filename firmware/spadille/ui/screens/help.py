"""Builds the help pages, and among them the payout table. `rule_pages` has the other topics."""

from spadille.graphics.box import ALIGN_RIGHT, FONT_SMALL, LINE_HEIGHTS
from spadille.graphics.text_layout import (
    CONTENT_WIDTH,
    MARGIN,
    TEXT_FONTS,
    fit_text_box,
    stack_lines,
)
from spadille.i18n.hand_text import MINUS_SIGN, format_signed_amount
from spadille.scoring.game import Deal
from spadille.scoring.payout_table import build_payout_rows, has_pool_payments
from spadille.ui.key_codes import KEYS_TOP
from spadille.ui.screen import KeyBinding, Screen, bind_handler, bind_lazy_handler
from spadille.ui.screen_layout import BODY_TOP, build_header
from spadille.ui.screens.main_menu import build_main_menu, close_menu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts
    from spadille.i18n.translator import Translator
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyHandler

BODY_HEIGHT = KEYS_TOP - BODY_TOP
LINES_PER_PAGE = BODY_HEIGHT // LINE_HEIGHTS[FONT_SMALL]
_TOPICS = ("payouts", "tariff", "bids", "cards")  # in the order of their keys
_MAX_ROWS_IN_LARGE_FONT = 8
_AMOUNT_WIDTH = 62


def build_help_screen(state: AppState) -> Screen:
    """Show the payouts of the session's game. Without a session, first ask for a game."""
    session = state.session
    if session:
        deal = session.deal
        if session.table.is_ended:  # the pool is shared out, and no hand follows
            deal = Deal(deal.game, deal.rules, {}, 0, deal.sit_out_count)
        return _build_payout_screen(state, deal, 0)
    from spadille.ui.screens.game_picker import build_game_picker

    title = state.translate("help.payouts")
    return build_game_picker(state, title, _build_help_for_game, build_main_menu)


def _build_help_for_game(state: AppState, game_name: str) -> Screen:
    from spadille.ui.screens.game_picker import load_game_by_name

    game = load_game_by_name(state, game_name)
    deal = Deal(game, state.get_preferences().get_rules(game), {}, 0)
    return _build_payout_screen(state, deal, 0)


def build_page_screen(
    state: AppState,
    deal: Deal,
    topic: str,
    body: View,
    page_index: int,
    page_count: int,
    on_more: KeyHandler,
) -> Screen:
    """Add the header and the keys of the other topics to `body`, one page of `topic`."""
    translator = state.context.catalogs.get_rules_translator(state.language, deal.game)
    keys: list[KeyBinding | None] = []
    for key_topic in _TOPICS:
        if key_topic == topic:
            keys.append(None)
            continue
        if key_topic == "payouts":
            on_select = bind_handler(_build_payout_screen, deal, 0)
        else:
            on_select = bind_lazy_handler("rule_pages.build_rule_screen", deal, key_topic)
        keys.append(KeyBinding(state.translate_label("help." + key_topic), on_select))
    page_status = ""
    if page_count > 1:
        keys.append(KeyBinding(state.translate_label("more"), on_more))
        page_status = state.translate("page", page_index + 1, page_count)
    title = "%s: %s" % (translator.translate("title"), state.translate("help." + topic))
    header = build_header(state.context.fonts, title, page_status)
    return Screen(state, header + body, keys, close_menu)


def _build_payout_screen(state: AppState, deal: Deal, page_index: int) -> Screen:
    """Score and show one page of the payout table. A dagger marks a row with a house value."""
    fonts = state.context.fonts
    game = deal.game
    translator = state.context.catalogs.get_rules_translator(state.language, game)
    samples = game.get_sample_rows(deal.rules)
    columns = ("won", "lost")
    footnotes = _describe_carry(translator, deal)
    if has_pool_payments(deal):
        columns = ("price", "won", "lost")
        footnotes.append(translator.translate("payout.price-note"))
    footnote_count = len(footnotes) + any(setting.is_house_value for setting in game.tariff)
    row_fonts = TEXT_FONTS
    if len(samples) + footnote_count > _MAX_ROWS_IN_LARGE_FONT:
        row_fonts = (FONT_SMALL,)
    page_count = (len(samples) - 1) // (LINES_PER_PAGE - 1 - footnote_count) + 1
    rows_per_page = (len(samples) - 1) // page_count + 1  # equal pages are the quickest to open
    start = page_index * rows_per_page
    rows = build_payout_rows(deal, samples[start : start + rows_per_page])
    if any(row.has_house_value for row in rows):
        footnotes.append(translator.translate("payout.house"))

    headings = [translator.translate("payout." + column) for column in columns]
    heading = translator.translate("payout.heading")
    boxes = _build_payout_row(fonts, (FONT_SMALL,), BODY_TOP, heading, headings)
    y = BODY_TOP + LINE_HEIGHTS[FONT_SMALL]
    for row in rows:
        contract = translator.translate_phrase(row.phrase) + "†" * row.has_house_value
        amounts = (row.price, row.won_amount, row.lost_amount)[-len(columns) :]
        cells = ["" if amount is None else format_signed_amount(amount) for amount in amounts]
        boxes += _build_payout_row(fonts, row_fonts, y, contract, cells)
        y += LINE_HEIGHTS[row_fonts[0]]
    boxes += stack_lines(FONT_SMALL, footnotes, y)
    on_more = bind_handler(_build_payout_screen, deal, (page_index + 1) % page_count)
    return build_page_screen(state, deal, "payouts", boxes, page_index, page_count, on_more)


def _describe_carry(translator: Translator, deal: Deal) -> list[str]:
    """Return a line with the pool and the status of `deal`, or no line if there is neither."""
    phrases = list(deal.game.get_status_phrases(deal)) if deal.carry else []
    if deal.carry.get("pool"):
        phrases.append("pool:%d" % deal.carry["pool"])
    if not phrases:
        return []
    status = ", ".join([translator.translate_phrase(phrase) for phrase in phrases])
    return [translator.translate("payout.now", status.replace(" -", " " + MINUS_SIGN))]


def _build_payout_row(
    fonts: Fonts, row_fonts: tuple[int, ...], y: int, contract: str, cells: list[str]
) -> View:
    contract_width = CONTENT_WIDTH - len(cells) * _AMOUNT_WIDTH
    boxes = [fit_text_box(fonts, MARGIN, y, contract_width, row_fonts, contract)]
    x = MARGIN + contract_width
    for text in cells:
        boxes.append(fit_text_box(fonts, x, y, _AMOUNT_WIDTH, row_fonts, text, ALIGN_RIGHT))
        x += _AMOUNT_WIDTH
    return boxes
