"""Builds the result of a session: each player's rank, and who pays whom how much."""

from spadille.graphics.box import FONT_SMALL, LINE_HEIGHTS
from spadille.graphics.text_layout import layout_paragraphs, wrap_text
from spadille.i18n.hand_text import format_money, format_signed_amount
from spadille.ledger.entry import CLUB_BOX
from spadille.session.payment_accounts import (
    add_amounts,
    calculate_paid_in_play,
    get_settled_amounts,
)
from spadille.session.payments import POOL_ACCOUNT
from spadille.session.settlement import calculate_results, rank_players
from spadille.session.transfers import list_settling_transfers
from spadille.ui.dialogs import add_fifth_key
from spadille.ui.key_codes import KEYS_TOP
from spadille.ui.screen import KeyBinding, Screen, bind_handler, bind_lazy_handler
from spadille.ui.screen_layout import BODY_TOP, build_banner, build_header
from spadille.ui.screens.date_picker import format_long_date
from spadille.ui.screens.play import build_home_screen
from spadille.ui.screens.score_grid import MAX_GRID_CELLS, ScoreCell, build_score_grid
from spadille.ui.screens.standings import get_warning_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyBindings, KeyHandler

_BODY_BOTTOM = KEYS_TOP - 1
_LINE_HEIGHT = LINE_HEIGHTS[FONT_SMALL]
_LINES_PER_PAGE = (_BODY_BOTTOM - BODY_TOP) // _LINE_HEIGHT


def build_interim_result(state: AppState, on_back: KeyHandler) -> Screen:
    """Show the result as it would be if the session ended now."""
    keys = [KeyBinding(state.translate_label("ok"), on_back)]
    return _build_result_screen(state, state.translate("end.so-far"), keys, on_back, 0)


def build_final_result(state: AppState) -> Screen:
    """Show the result of the ended session, with the keys that start another one."""
    from spadille.ui.screens.welcome import build_start_keys

    on_back = bind_lazy_handler("undo_redo.build_undo_dialog", build_home_screen)
    title = state.translate("end.result")
    return _build_result_screen(state, title, build_start_keys(state), on_back, 0)


def _build_result_screen(
    state: AppState, title: str, keys: KeyBindings, on_back: KeyHandler, page_index: int
) -> Screen:
    pool_heading, pages = _build_pages(state)
    date = state.session.table.date
    status = ""
    if len(pages) > 1:
        next_page_index = (page_index + 1) % len(pages)
        on_more = bind_handler(_build_result_screen, title, keys, on_back, next_page_index)
        keys = add_fifth_key(keys, KeyBinding(state.translate_label("more"), on_more))
        status = state.translate("page", page_index + 1, len(pages))
    elif date and not pool_heading:
        status = format_long_date(state, date)
    header = build_header(state.context.fonts, pool_heading or title, status)
    screen = Screen(state, header + pages[page_index], keys, on_back)
    screen.is_final_result = state.session.table.is_ended
    return screen


def _build_pages(state: AppState) -> tuple[str | None, list[View]]:
    """Return a line about the pool, if it must replace the title to save space, and the pages.

    The result is kept to one page if possible, since that stays on the panel with the power off.
    """
    session_state = state.session.state
    results = calculate_results(session_state.totals, session_state.table, session_state.fines)
    paid = calculate_paid_in_play(session_state)
    settled = get_settled_amounts(session_state)
    paragraphs = _describe_terms(state, results)
    if not settled:
        return _layout_result(
            state, results, paragraphs + _describe_transfers(state, results, paid)
        )
    # The device cannot know whether the earlier result was paid, so it shows both cases.
    paragraphs.append(state.translate("end.remaining"))
    paragraphs += _describe_transfers(state, results, add_amounts(paid, settled))
    pool_heading, pages = _layout_result(state, results, paragraphs)
    paragraphs = [state.translate("end.unpaid")] + _describe_transfers(state, results, paid)
    return pool_heading, pages + _layout_text_pages(state, _wrap_paragraphs(state, paragraphs))


def _layout_result(
    state: AppState, results: dict[int, int], paragraphs: list[str]
) -> tuple[str | None, list[View]]:
    """Lay out the cells and `paragraphs`. The return value is that of `_build_pages`."""
    fonts = state.context.fonts
    cells = _build_cells(state, results)
    warning = get_warning_text(state)
    lines = _wrap_paragraphs(state, paragraphs)
    first_grid, top = build_score_grid(fonts, cells[:MAX_GRID_CELLS])
    spare_line_count = (_BODY_BOTTOM - top) // _LINE_HEIGHT - len(lines)
    has_one_grid = len(cells) <= MAX_GRID_CELLS
    pool_heading = None
    if has_one_grid and spare_line_count == -1 and state.session.state.get_pool_total():
        pool_heading = paragraphs.pop(0)
        spare_line_count = 0

    if has_one_grid and spare_line_count >= 0:
        pages = [first_grid]
        if warning and spare_line_count:
            first_grid.append(build_banner(fonts, warning, top))
            top += _LINE_HEIGHT
        elif warning:
            pages.append([build_banner(fonts, warning, BODY_TOP)])
        first_grid += layout_paragraphs(fonts, paragraphs, top, _BODY_BOTTOM)
        return pool_heading, pages

    # With several pages the transfers come first, since the players need those most.
    if warning:
        lines += wrap_text(fonts, FONT_SMALL, warning)
    pages = _layout_text_pages(state, lines)
    pages.append(first_grid)
    for start in range(MAX_GRID_CELLS, len(cells), MAX_GRID_CELLS):
        grid, _ = build_score_grid(fonts, cells[start : start + MAX_GRID_CELLS])
        pages.append(grid)
    return None, pages


def _wrap_paragraphs(state: AppState, paragraphs: list[str]) -> list[str]:
    fonts = state.context.fonts
    return [line for text in paragraphs for line in wrap_text(fonts, FONT_SMALL, text)]


def _layout_text_pages(state: AppState, lines: list[str]) -> list[View]:
    fonts = state.context.fonts
    return [
        layout_paragraphs(fonts, lines[start : start + _LINES_PER_PAGE], BODY_TOP, _BODY_BOTTOM)
        for start in range(0, len(lines), _LINES_PER_PAGE)
    ]


def _build_cells(state: AppState, results: dict[int, int]) -> list[ScoreCell]:
    """Return a cell for everybody who has played, in order of rank, and any for the club box."""
    session = state.session
    table = session.table
    totals = session.state.totals
    translator = state.play_translator
    cells = []
    for rank, player in rank_players(totals, len(table.player_names)):
        notes = []
        if table.money.counter_value or table.money.loss_cap or results[CLUB_BOX]:
            notes.append(format_money(translator, results[player], table.money))
        if player in session.list_totals:
            list_total = format_signed_amount(session.list_totals[player])
            notes.append(translator.translate("listed", list_total))
        name = table.player_names[player]
        cells.append(ScoreCell(name, "%d." % rank, notes, totals.get(player, 0)))
    if results[CLUB_BOX] or totals.get(CLUB_BOX):
        notes = [format_money(translator, results[CLUB_BOX], table.money)]
        cells.append(ScoreCell(translator.translate("box"), "", notes, totals.get(CLUB_BOX, 0)))
    return cells


def _describe_terms(state: AppState, results: dict[int, int]) -> list[str]:
    """Return a line on what becomes of any pool, and one on a loss cap that changes `results`."""
    session_state = state.session.state
    table = session_state.table
    money = table.money
    translator = state.play_translator
    lines = []
    pool_total = session_state.get_pool_total()
    if pool_total:
        message_key = "end.pool-" + table.money.pool_recipient
        if pool_total < 0:
            message_key += "-short"
        amount = abs(pool_total) * money.get_effective_counter_value()
        lines.append(state.translate(message_key, format_money(translator, amount, money)))
    if money.loss_cap:
        uncapped_table = table.with_changes({"money": money.with_value("cap", 0).to_json()})
        if results != calculate_results(session_state.totals, uncapped_table, session_state.fines):
            lines.append(
                state.translate("end.cap", format_money(translator, money.loss_cap, money))
            )
    return lines


def _describe_transfers(
    state: AppState, results: dict[int, int], paid: dict[int, int]
) -> list[str]:
    """Return a line for each transfer that takes the table from `paid` to `results`."""
    table = state.session.table
    lines = []
    transfers = list_settling_transfers(results, paid)
    for transfer in transfers:
        payer = _get_account_name(state, transfer.payer)
        receiver = _get_account_name(state, transfer.receiver)
        amount = format_money(state.play_translator, transfer.amount, table.money)
        lines.append("%s → %s:  %s" % (payer, receiver, amount))
    if not transfers:
        lines.append(state.translate("end.square"))
    return lines


def _get_account_name(state: AppState, account: int) -> str:
    """Return the name of a player, the club box or the pool."""
    if account == POOL_ACCOUNT:
        return state.play_translator.translate("the-pool")
    return state.get_player_names([account])[0]
