"""Defines `AppState`, from which every screen is built.

A state is never modified once a screen holds it. A key handler derives a new state, and the app
then writes the differences to flash.
"""

from spadille.ledger.entry import CLUB_BOX
from spadille.scoring.draft_factory import create_draft
from spadille.storage.device_paths import RESERVED_BLOCKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.i18n.translator import Translator
    from spadille.scoring.hand_draft import HandDraft
    from spadille.session.session import Session
    from spadille.storage.preferences import Preferences
    from spadille.storage.settings import DeviceSettings, SettingsFields
    from spadille.ui.app_context import AppContext


class CorrectionSummary:
    """Holds the description of a correction, and the change in each player's total."""

    def __init__(self, description: str, total_changes: dict[int, int]) -> None:
        self.description = description
        self.total_changes = total_changes


class AppState:
    """Holds the settings, the session, the hand being entered and the pending notices."""

    # Both are None until there is a session. They are not typed as optional, because nearly all
    # screens can be reached only with a session.
    session: Session = None  # pyright: ignore[reportAssignmentType]
    draft: HandDraft = None  # pyright: ignore[reportAssignmentType]

    # These three are reset when the next hand is complete.
    warning_text: str | None = None
    last_correction: CorrectionSummary | None = None
    is_playing_on = False  # the table has chosen to continue after the end of a match

    # The blocks of flash that a correction must leave free. `copy` resets this.
    reserved_blocks = RESERVED_BLOCKS

    is_menu_open = False
    # The `Screen` on which Menu was pressed. A play screen is not kept, since it can be rebuilt.
    screen_under_menu: object = None

    def __init__(
        self,
        context: AppContext,
        settings: DeviceSettings,
        language: str,
        play_translator: Translator,
    ) -> None:
        self.context = context
        self.settings = settings
        self.language = language
        self.play_translator = play_translator  # has the messages of play and of the current game

    def copy(self) -> AppState:
        """Return a shallow copy, which the caller may modify until it builds a screen from it."""
        state = AppState(self.context, self.settings, self.language, self.play_translator)
        state.session = self.session
        state.draft = self.draft
        state.warning_text = self.warning_text
        state.last_correction = self.last_correction
        state.is_playing_on = self.is_playing_on
        state.is_menu_open = self.is_menu_open
        state.screen_under_menu = self.screen_under_menu
        return state

    def is_in_session(self) -> bool:
        """Return whether there is a session that has not ended."""
        return self.session is not None and not self.session.table.is_ended

    def get_unopened_session_id(self) -> str | None:
        """Return the id of the session that the settings call open, if it failed to open."""
        return None if self.session else self.settings.open_session_id

    def translate(self, message_key: str, *arguments: str | int) -> str:
        """Translate from the menu catalog. Play avoids this, since it loads that catalog."""
        return self.context.get_menu_translator(self.language).translate(message_key, *arguments)

    def translate_label(self, message_key: str) -> str:
        """Translate a key label from the menu catalog."""
        return self.context.get_menu_translator(self.language).translate_label(message_key)

    def get_player_names(self, players: Sequence[int]) -> list[str]:
        """Return the name of each of `players`, which may include CLUB_BOX."""
        names = self.session.table.player_names
        return [
            self.play_translator.translate("box") if player == CLUB_BOX else names[player]
            for player in players
        ]

    def get_game_title(self, game_name: str, is_label: bool = False) -> str:
        """Return a game's title without loading the game. With `is_label`, its form for a key."""
        translator = self.context.get_menu_translator(self.language)
        title = translator.find_template(game_name, "key.game." if is_label else "game.")
        if isinstance(title, str):
            return title
        return self.context.get_config().read_game_title(game_name, is_label)

    def get_preferences(self) -> Preferences:
        from spadille.storage.preferences import Preferences

        return Preferences(self.context.get_config(), self.settings)

    def get_unseen_payment_key(self) -> str | None:
        """Return a key for the instruction to pay, unless the table has moved on from it."""
        instruction = self.session.state.instruction
        if not (instruction and instruction["event"] and instruction["amounts"]):
            return None
        payment_key = "%s/%d" % (self.session.session_id, instruction["event"])
        return None if payment_key == self.settings.stored_fields.get("seen") else payment_key

    def with_draft(self, draft: HandDraft) -> AppState:
        """Return the state after a key of play, with which the table moves on from a payment."""
        state = self.copy()
        state.draft = draft
        payment_key = self.get_unseen_payment_key()
        if payment_key:
            state.settings = self.settings.with_changes({"seen": payment_key})
        return state

    def with_warning(self, warning_text: str | None) -> AppState:
        state = self.copy()
        state.warning_text = warning_text
        return state

    def with_settings(self, settings: DeviceSettings) -> AppState:
        state = self.copy()
        state.settings = settings
        return state

    def with_setting_changes(self, changes: SettingsFields) -> AppState:
        return self.with_settings(self.settings.with_changes(changes))

    def with_menu_closed(self) -> AppState:
        state = self.copy()
        state.is_menu_open = False
        state.screen_under_menu = None
        return state

    def without_session(self) -> AppState:
        state = AppState(self.context, self.settings, self.language, self.play_translator)
        state.warning_text = self.warning_text
        state.is_menu_open = self.is_menu_open
        return state

    def with_completed_hand(self, draft: HandDraft) -> AppState:
        """Return the state after the hand in `draft` is scored, at the next hand's start."""
        session = self.session.with_hand(draft)
        state = self.copy()
        state.session = session
        state.draft = create_draft(session.deal, session.table.entry_mode).advance()
        state.warning_text = None
        state.last_correction = None
        state.is_playing_on = False
        return state

    def with_replayed_draft(self, session: Session, labels: Sequence[str]) -> AppState:
        """Return a state in `session`, with as many of the answers `labels` as are still legal."""
        state = self.copy()
        state.session = session
        state.draft = create_draft(session.deal, session.table.entry_mode).replay_labels(labels)
        catalogs = self.context.catalogs
        state.play_translator = catalogs.get_play_translator(self.language, session.game)
        state.last_correction = None
        return state

    def with_session(self, session: Session) -> AppState:
        """Return the state after any event other than a hand, or after a switch to `session`.

        The answers so far are kept if the hand being entered is still the same one. Any other
        hand gets the answers that flash holds for it, as at power-up.
        """
        from spadille.storage.preferences import remember_session_choices

        previous_session = None
        is_same_hand = False
        if self.session and self.session.session_id == session.session_id:
            previous_session = self.session
            is_same_hand = previous_session.get_next_hand_key() == session.get_next_hand_key()
        labels = self.draft.labels if is_same_hand else self.context.store.load_draft(session)
        state = self.with_replayed_draft(session, labels)
        if not previous_session or previous_session.table.hand_count != session.table.hand_count:
            state.is_playing_on = False
        state.settings = remember_session_choices(self.settings, previous_session, session)
        return state
