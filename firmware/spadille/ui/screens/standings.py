"""Builds the body of the screen between hands: totals, a warning, and the latest payment."""

from collections import namedtuple

from spadille.graphics.box import FONT_SMALL, LINE_HEIGHTS
from spadille.graphics.text_layout import layout_paragraphs, wrap_text
from spadille.i18n.hand_text import (
    describe_hand,
    describe_payments,
    describe_transfers,
    format_money,
    format_reasons,
    format_signed_amount,
)
from spadille.ledger.entry import CLUB_BOX
from spadille.session.payments import get_instructed_amounts
from spadille.ui.screen_layout import BODY_TOP, PROMPT_TOP, build_banner
from spadille.ui.screens.score_grid import MAX_GRID_CELLS, ScoreCell, build_score_grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import NamedTuple

    from spadille.graphics.box import View
    from spadille.i18n.translator import Translator
    from spadille.ledger.entry import Entry
    from spadille.session.game_setup import GameSetup
    from spadille.ui.app_state import AppState

    class EntryText(NamedTuple):
        """Holds the translated description of a ledger entry or a correction."""

        summary: str  # as in "Anna, with Carl, Better, won"
        payment: str  # as in "Bodil and Dorte pay 7 each"
        reasons: str  # as in "game 2, ×2 clubs"; may be empty
else:
    EntryText = namedtuple("EntryText", ("summary", "payment", "reasons"))

# A hand's summary starts with the declarer, the partner, the contract and the result.
_MAIN_FACT_COUNT = 4
# During a session, low space is reported only when fewer sessions than this remain.
_CRITICAL_SESSION_COUNT = 3


def build_standings_body(state: AppState) -> View:
    """Lay out the totals and explain the latest entry, or the correction that was just made."""
    fonts = state.context.fonts
    last_entry = state.session.state.last_entry
    translator = state.play_translator
    instruction = state.session.state.instruction
    total_changes = {}
    list_totals = state.session.list_totals
    if state.last_correction:
        total_changes = state.last_correction.total_changes
        list_totals = {}  # so that the cells show the changes
    elif last_entry and last_entry.is_counted() and not (instruction and instruction["correction"]):
        total_changes = dict(zip(last_entry.players, last_entry.payments))

    cells = _build_cells(state, total_changes, list_totals)
    boxes, top = build_score_grid(fonts, cells[:MAX_GRID_CELLS])
    if len(cells) > MAX_GRID_CELLS:
        from spadille.ui.screens.former_players import build_former_players_line  # Rarely needed.

        boxes += build_former_players_line(state, cells[MAX_GRID_CELLS:], top)
        top += LINE_HEIGHTS[FONT_SMALL]
    warning = get_warning_text(state)
    if warning:
        boxes.append(build_banner(fonts, warning, top))
        top += LINE_HEIGHTS[FONT_SMALL]

    if state.last_correction:
        text = EntryText(state.last_correction.description, "", "")
    elif instruction and instruction["correction"]:
        text = EntryText(translator.translate("corrected"), "", "")
    elif last_entry:
        text = describe_last_entry(state, last_entry)
    else:
        return boxes

    amounts = get_instructed_amounts(state.session.state)
    if amounts is None:  # the table pays at the end
        if state.last_correction:
            payment = describe_transfers(
                translator, total_changes, state.session.table.player_names
            )
            text = EntryText(text.summary, payment, "")
        paragraphs = [text.summary, _append_reasons(text.payment, text.reasons)]
        versions = _list_shorter_versions(state, text, total_changes if list_totals else {})
        return boxes + layout_paragraphs(fonts, paragraphs, top, PROMPT_TOP, *versions)

    # The table acts on this text, so every version states all of the transfers.
    reasons = text.reasons
    payment = _describe_instruction(state, amounts, ())
    brief_payment = _describe_instruction(state, amounts, state.session.table.seats)
    brief_lines = wrap_text(fonts, FONT_SMALL, brief_payment)
    if top + len(brief_lines) * LINE_HEIGHTS[FONT_SMALL] > PROMPT_TOP:
        boxes = []  # the transfers need the space of the totals
        top = BODY_TOP
    if ";" in reasons:  # they are itemized, and explain the price and not the transfers
        reasons = _append_reasons(text.payment, reasons)
        explanation = [reasons, payment]
        brief_explanation = [reasons + ". " + brief_payment]
    else:
        explanation = [_append_reasons(payment, reasons)]
        brief_explanation = [_append_reasons(brief_payment, reasons)]
    return boxes + layout_paragraphs(
        fonts,
        [text.summary] + explanation,
        top,
        PROMPT_TOP,
        [text.summary + ". " + brief_explanation[0]],
        brief_explanation,
        [text.summary + ". " + brief_payment],
        [brief_payment],
    )


def describe_last_entry(state: AppState, entry: Entry) -> EntryText:
    """Describe `entry` without reading the ledger: a hand of an earlier game is only numbered."""
    setup = state.session.setup
    # A change of game adds a line, so the last line belongs to this game, whatever its tariff.
    is_current_game = (
        entry.setup_id == setup.setup_id or entry.line_number == state.session.table.line_count
    )
    return describe_entry(state, state.play_translator, entry, setup if is_current_game else None)


def describe_entry(
    state: AppState, translator: Translator, entry: Entry, setup: GameSetup | None
) -> EntryText:
    """Describe `entry`. A hand is described in full only if its `setup` is given."""
    names = state.get_player_names(entry.players)
    reasons = ""
    if not entry.is_hand():
        summary = translator.translate("entry." + entry.kind)
    elif setup is None:
        summary = translator.translate("hand", entry.hand_number)
    else:
        game = setup.get_game()
        hand = setup.get_facts(entry)
        summary = describe_hand(translator, game, hand, names)
        is_played = entry.is_counted() and "declarer" in hand
        if is_played and game.is_price_paid_by_pool(setup.get_rules()):
            from spadille.i18n.itemized_text import describe_items  # Few games need it.

            return EntryText(summary, *describe_items(translator, game, hand, entry, names))
        reasons = format_reasons(translator, entry.reasons.split(), names)
    if not entry.is_counted():
        return EntryText(summary, translator.translate("entry.struck"), "")
    return EntryText(summary, _describe_payments(state, entry.payments, names, False), reasons)


def get_warning_text(state: AppState) -> str | None:
    """Return the most urgent warning, if there is any."""
    if state.warning_text:
        return state.warning_text
    translator = state.play_translator
    battery_state = state.context.platform.get_battery_state()
    if battery_state in ("low", "empty"):
        return translator.translate("battery." + battery_state)
    if state.session and state.session.state.corrupt_record_count:
        return translator.translate("notice.damaged", state.session.state.corrupt_record_count)
    session_count = state.context.estimate_remaining_sessions()
    if session_count is None:
        return None
    if session_count < _CRITICAL_SESSION_COUNT or not state.is_in_session():
        return translator.translate("notice.filling", session_count)
    return None


def _build_cells(
    state: AppState, total_changes: dict[int, int], list_totals: dict[int, int]
) -> list[ScoreCell]:
    """Return a cell for each seated player, and then for each player who has left.

    Those who have left are included so that the visible totals still add up.
    """
    session = state.session
    table = session.table
    totals = session.state.totals
    translator = state.play_translator
    sitting_out = session.players[session.game.seat_count :]
    former_players = [
        player
        for player, total in totals.items()
        if total and player != CLUB_BOX and player not in table.seats
    ]
    cells = []
    for player in table.seats + sorted(former_players):
        notes = []
        if player in former_players:
            notes.append(translator.translate("has-left"))
        elif player in list_totals:  # only one number fits, and the payment is stated below
            notes.append(translator.translate("listed", format_signed_amount(list_totals[player])))
        elif total_changes.get(player):
            notes.append(format_signed_amount(total_changes[player]))
        badge = translator.translate("deals") if player == table.dealer else ""
        name = table.player_names[player]
        if player in sitting_out:
            name = "(%s)" % name  # the note below is omitted if the cell is full
            notes.append(translator.translate("sits-out"))
        cells.append(ScoreCell(name, badge, notes, totals.get(player, 0)))
    return cells


def _list_shorter_versions(
    state: AppState, text: EntryText, hidden_changes: dict[int, int]
) -> list[list[str]]:
    """Return ever shorter lists of paragraphs, for use when the whole of `text` does not fit."""
    summary = text.summary
    reasons = text.reasons
    last_entry = state.session.state.last_entry
    if hidden_changes:
        # The cells do not show the amounts, so every version states the payment.
        names = state.get_player_names(list(hidden_changes))
        payment = _describe_payments(state, list(hidden_changes.values()), names, True)
        explanation = _append_reasons(payment, reasons)
        return [[summary, explanation], [summary + ". " + explanation], [explanation], [payment]]
    if reasons:
        explanation = _append_reasons(text.payment, reasons)
        if ";" in reasons:  # they are itemized, and the price is in no cell
            return [[summary + ". " + explanation], [explanation], [reasons]]
        return [[summary, reasons], [summary + ". " + reasons], [explanation], [reasons]]
    prefix = ""
    if last_entry and not last_entry.is_counted() and not state.last_correction:
        prefix = text.payment + ": "  # "Struck out", which every version must keep
    facts = summary.split(", ")
    return [[prefix + ", ".join(facts[:count])] for count in (len(facts), _MAIN_FACT_COUNT, 1)]


def _append_reasons(payment: str, reasons: str) -> str:
    return payment + ": " + reasons if reasons else payment


def _describe_instruction(state: AppState, amounts: dict[int, int], seats: Sequence[int]) -> str:
    """State who pays whom the money in `amounts`, and whom the pool still owes."""
    translator = state.play_translator
    table = state.session.table
    names = table.player_names

    def format_cash(amount: int) -> str:
        return format_money(translator, amount, table.money)

    paid_fields = state.session.state.paid_fields
    if amounts:
        clauses = [describe_transfers(translator, amounts, names, format_cash, seats)]
    else:
        clauses = [translator.translate("pay-later" if "offset" in paid_fields else "pay-nothing")]
    for player, amount in paid_fields.get("owed", ()):
        name = state.get_player_names([player])[0]
        clauses.append(translator.translate("pool-owes", name, format_cash(amount)))
    return "; ".join(clauses)


def _describe_payments(
    state: AppState, payments: list[int], names: list[str], is_brief: bool
) -> str:
    """State who pays: in money if the table pays after each hand, and otherwise in counters."""
    translator = state.play_translator
    money = state.session.table.money

    def format_cash(counters: int) -> str:
        return format_money(translator, counters * money.get_effective_counter_value(), money)

    format_amount = format_cash if money.is_paid_each_hand() else str
    return describe_payments(translator, payments, names, format_amount, is_brief)
