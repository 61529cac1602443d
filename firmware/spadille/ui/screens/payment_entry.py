"""Builds the dialogs that enter a penalty or an adjustment."""

from spadille.ledger.entry import CLUB_BOX
from spadille.session import table_events
from spadille.ui.dialogs import DialogText, build_number_dialog, build_player_dialog
from spadille.ui.screen import bind_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.session.session import Session
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen

    # Receives the session after the payment.
    SessionHandler = Callable[[AppState, Session], HandlerResult]

_ALLOWED_AMOUNTS = range(1, 10000)


def ask_penalty(
    state: AppState, session: Session, on_recorded: SessionHandler, on_back: KeyHandler
) -> Screen:
    """Ask who pays a penalty in `session`, and how much."""

    def ask_amount(state: AppState, offender: int) -> Screen:
        def record_penalty(state: AppState, amount: int) -> HandlerResult:
            return on_recorded(state, table_events.record_penalty(session, offender, amount))

        hint_key = "mistakes.fine" if table_events.has_fine_box(session) else "mistakes.to-each"
        hint = state.translate(hint_key, state.get_player_names([offender])[0])
        text = _build_text(state, "amount", hint)
        reopen_dialog = bind_handler(ask_penalty, session, on_recorded, on_back)
        return build_number_dialog(state, text, 1, _ALLOWED_AMOUNTS, record_penalty, reopen_dialog)

    text = _build_text(state, "penalty")
    return build_player_dialog(state, text, session.table.seats, ask_amount, on_back)


def ask_adjustment(
    state: AppState, session: Session, on_recorded: SessionHandler, on_back: KeyHandler
) -> Screen:
    """Ask who pays whom in `session`, and how much."""
    accounts = list(range(len(session.table.player_names)))
    if table_events.has_fine_box(session):
        accounts.append(CLUB_BOX)

    def ask_receiver(state: AppState, payer: int) -> Screen:
        def ask_amount(state: AppState, receiver: int) -> Screen:
            def record_adjustment(state: AppState, amount: int) -> HandlerResult:
                next_session = table_events.record_adjustment(session, payer, receiver, amount)
                return on_recorded(state, next_session)

            names = state.get_player_names([payer, receiver])
            text = _build_text(state, "amount", " → ".join(names))
            reopen_dialog = bind_handler(ask_receiver, payer)
            return build_number_dialog(
                state, text, 1, _ALLOWED_AMOUNTS, record_adjustment, reopen_dialog
            )

        receivers = [account for account in accounts if account != payer]
        reopen_dialog = bind_handler(ask_adjustment, session, on_recorded, on_back)
        text = _build_text(state, "receiver")
        return build_player_dialog(state, text, receivers, ask_amount, reopen_dialog)

    return build_player_dialog(state, _build_text(state, "payer"), accounts, ask_receiver, on_back)


def _build_text(state: AppState, question_name: str, *paragraphs: str) -> DialogText:
    question = state.translate("mistakes.ask." + question_name)
    return DialogText(state.translate("mistakes"), question, *paragraphs)
