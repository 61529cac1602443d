"""Builds the screens of play: the standings between hands, and the questions about a hand."""

from spadille.graphics.box import FONT_SMALL
from spadille.graphics.text_layout import CONTENT_WIDTH
from spadille.i18n.hand_text import MINUS_SIGN
from spadille.ui.key_codes import ANSWER_KEY_COUNT
from spadille.ui.module_loader import load_screen_builder
from spadille.ui.screen import KeyBinding, Screen, bind_lazy_handler
from spadille.ui.screen_layout import build_header, build_prompt
from spadille.ui.screens.hand_entry import build_answer_keys, build_hand_body
from spadille.ui.screens.standings import build_standings_body

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.box import View
    from spadille.scoring.hand_draft import HandDraft
    from spadille.session.session import Session
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import KeyBindings, KeyHandler

_MIN_HEADER_GAP_WIDTH = 8


def build_home_screen(state: AppState) -> Screen:
    """Close the menu, and build the screen for the state of the session.

    That is a play screen during a session. Otherwise it is the current question about a new table,
    the result of the last session, or the welcome screen.
    """
    if state.is_menu_open:
        return build_home_placeholder(state)
    session = state.session
    if state.settings.new_table_answers and not state.is_in_session():
        return load_screen_builder("new_session.resume_new_table")(state)
    if session is None:
        return load_screen_builder("welcome.build_welcome_screen")(state)
    if session.table.is_ended:
        return load_screen_builder("session_result.build_final_result")(state)
    fonts = state.context.fonts
    translator = state.play_translator
    draft = state.draft
    assert draft.question
    names = state.get_player_names(session.players)
    body = _build_play_header(state)
    keys = build_answer_keys(translator, draft.question, names, _ANSWER_HANDLERS)
    if draft.labels:
        if state.get_unseen_payment_key():
            return load_screen_builder("payment_notice.build_payment_notice")(state, body)
        body += build_hand_body(fonts, translator, draft, names)
        on_back = _undo_answer
    else:
        # Between hands, the standings appear above the first question of the next hand.
        prompt = translator.translate_phrase(draft.question.prompt, names)
        if session.game.is_match_over(session.deal) and not state.is_playing_on:
            prompt = translator.translate("match-over")
            keys = _build_match_over_keys(state)
        body += build_standings_body(state)
        body.append(build_prompt(fonts, prompt))
        on_back = bind_lazy_handler("undo_redo.build_undo_dialog", build_home_screen, True)
    screen = Screen(state, body, keys, on_back)
    screen.is_root = True
    return screen


def return_to_play(state: AppState, session: Session) -> Screen:
    """Build the home screen for `session`, which a menu has changed."""
    return build_home_placeholder(state, session)


def apply_draft(state: AppState, draft: HandDraft) -> Screen:
    """Build the next question of `draft`, or score the hand if it is complete."""
    if draft.question:
        return build_home_screen(state.with_draft(draft))
    screen = build_home_screen(state.with_completed_hand(draft))
    screen.blocks_input = True  # one press too many must not start the next hand
    return screen


def build_home_placeholder(state: AppState, session: Session | None = None) -> Screen:
    """Return a screen that the app replaces with the home screen, after freeing unused memory.

    The Back handler builds that replacement, and first switches to `session` if it is given. If
    that would discard answers, it asks instead.
    """

    def build_replacement(state: AppState) -> Screen:
        if session:
            new_state = state.with_session(session)
            if len(new_state.draft.labels) < len(state.draft.labels):
                return load_screen_builder("discard_dialog.build_discard_dialog")(state, session)
            state = new_state
        return build_home_screen(state)

    screen = Screen(state.with_menu_closed(), [], (), build_replacement)
    screen.is_root = True
    screen.is_home_placeholder = True
    return screen


def _build_play_header(state: AppState) -> View:
    """Show the game and hand number, and on the right what is carried over, such as the pool."""
    session = state.session
    translator = state.play_translator
    fonts = state.context.fonts
    phrases = list(session.game.get_status_phrases(session.deal))
    pool = session.table.carry.get("pool")
    if pool:
        phrases.append("pool:%d" % pool if pool > 0 else "pool-short:%d" % -pool)
    status = ", ".join([translator.translate_phrase(phrase) for phrase in phrases])
    status = status.replace(" -", " " + MINUS_SIGN)
    hand_title = translator.translate("hand", session.table.hand_count + 1)
    full_title = "%s, %s" % (translator.translate("title"), hand_title)
    width = fonts.measure_width(FONT_SMALL, full_title) + fonts.measure_width(FONT_SMALL, status)
    if width + _MIN_HEADER_GAP_WIDTH > CONTENT_WIDTH:
        return build_header(fonts, hand_title, status)
    return build_header(fonts, full_title, status)


def _build_match_over_keys(state: AppState) -> KeyBindings:
    translator = state.play_translator
    on_settle_up = bind_lazy_handler("end_menu.build_end_confirmation", build_home_screen)
    play_on_key = KeyBinding(translator.translate_label("play-on"), _continue_after_match)
    settle_up_key = KeyBinding(translator.translate_label("settle-up"), on_settle_up)
    return [play_on_key, None, None, None, settle_up_key]


def _continue_after_match(state: AppState) -> Screen:
    state = state.copy()
    state.is_playing_on = True
    return build_home_screen(state)


def _undo_answer(state: AppState) -> Screen:
    return build_home_screen(state.with_draft(state.draft.undo_answer()))


def _create_answer_handler(key_code: int) -> KeyHandler:
    # Unlike bind_handler, this adds no stack frame above the scoring calls, which are the deepest.
    return lambda state: apply_draft(state, state.draft.press_key(key_code) or state.draft)


_ANSWER_HANDLERS = [_create_answer_handler(key_code) for key_code in range(ANSWER_KEY_COUNT)]
