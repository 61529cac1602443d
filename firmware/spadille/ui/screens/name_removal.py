"""Builds the dialogs that remove a spelled name from the device's list."""

from spadille.ui.dialogs import DialogText, build_confirm_dialog
from spadille.ui.screen import bind_handler
from spadille.ui.screens.name_picker import build_range_dialog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import HandlerResult, KeyHandler, Screen


def build_name_removal_dialog(state: AppState, on_close: KeyHandler) -> Screen:
    """Ask for a name that was spelled on the keys. The host manages the configuration's names."""
    title = state.translate("name.remove")

    def remove_name(state: AppState, name: str) -> HandlerResult:
        names = [other_name for other_name in state.settings.club_names if other_name != name]
        return on_close(state.with_setting_changes({"club": names}))

    def confirm_removal(state: AppState, name: str) -> Screen:
        text = DialogText(title, state.translate("name.remove.ask"), name)
        on_back = bind_handler(build_name_removal_dialog, on_close)
        screen = build_confirm_dialog(state, text, bind_handler(remove_name, name), on_back)
        screen.blocks_input = True  # any key can open this dialog
        return screen

    question = state.translate("name.remove.which")
    text = DialogText(title, question, state.translate("name.remove.about"))
    names = sorted(state.settings.club_names)
    return build_range_dialog(state, text, names, confirm_removal, on_close)
