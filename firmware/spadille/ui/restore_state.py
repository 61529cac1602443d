"""Restores the application state from flash. A corrupt file causes a warning, never a failure."""

from spadille.i18n.translator import LANGUAGES
from spadille.storage.config_file import load_config
from spadille.storage.settings import DeviceSettings
from spadille.storage.settings_file import load_settings
from spadille.ui.app_state import AppState
from spadille.ui.module_loader import load_screen_builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_context import AppContext
    from spadille.ui.screen import Screen


def restore_state(context: AppContext) -> AppState:
    """Return the state in flash: the settings, the open session and the hand being entered."""
    state = _restore_settings(context)
    session_id = state.settings.open_session_id
    if session_id:
        try:
            session = context.store.open_session(session_id)
            state = state.with_replayed_draft(session, context.store.load_draft(session))
        except Exception as error:
            # The ledger stays in flash, so that an export can recover its intact records.
            if not check_for_data_loss(state):  # The log could overwrite the lost records.
                context.platform.log_error(error)
            state = state.with_warning(state.play_translator.translate("notice.session"))
    if not state.is_in_session():
        context.store.count_free_blocks()
    return state


def check_for_data_loss(state: AppState) -> Screen | None:
    """Return the screen that warns of lost records, or None if there is no sign of a loss."""
    if state.context.store.has_current_checkpoint():
        return None
    return load_screen_builder("data_loss.build_data_loss_screen")(state)


def apply_clock_date(state: AppState) -> AppState:
    """Return `state` with the clock's date in its settings, since the clock stops at power-off."""
    today = state.context.platform.get_today()
    if today and today != state.settings.date:
        return state.with_setting_changes({"date": today})
    return state


def _restore_settings(context: AppContext) -> AppState:
    """Return a state without a session.

    The configuration is local to this function, so that its heap is free to open the session.
    """
    config = load_config()
    settings = load_settings()
    warning_key = None
    if config is None:
        warning_key = "notice.config"
    elif settings is None:
        warning_key = "notice.settings"
    if settings is None or not settings.stored_fields:
        last_session_id = context.store.get_last_session_id()
        settings = DeviceSettings({"open": last_session_id} if last_session_id else {})
    language = settings.language
    if not language and config:
        language = config.language
    if language not in LANGUAGES:
        language = LANGUAGES[0]
    translator = context.catalogs.get_play_translator(language, None)
    state = AppState(context, settings, language, translator)
    if warning_key:
        state.warning_text = translator.translate(warning_key)
    return state
