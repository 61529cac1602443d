"""The contents of /config.json and /settings.json, as immutable records."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from spadille.scoring.rules import Options
    from spadille.session.money import MoneyFields

    class SettingsFields(TypedDict, total=False):
        """Any subset of the keys that the two files store."""

        language: str
        entry: int
        club: list[str]
        games: list[str]
        options: dict[str, Options]
        money: MoneyFields
        board: dict
        open: str | None
        aside: list[str]
        last: list[str]
        date: str
        seen: str  # The last instruction to pay, other than a hand's, that the table has left.
        drafts: dict[str, str]
        new: list[str] | None
        spelling: str | None


class SharedSettings:
    """The fields that both files can have. None or an empty value means "not set"."""

    def __init__(self, stored_fields: SettingsFields) -> None:
        self.stored_fields = stored_fields
        self.language: str | None = stored_fields.get("language")
        self.entry_mode: int | None = stored_fields.get("entry")
        self.game_names: list[str] | None = stored_fields.get("games")  # The games on offer.
        self.options_by_game: dict[str, Options] = stored_fields.get("options", {})
        self.money_fields: MoneyFields = stored_fields.get("money", {})


class DeviceSettings(SharedSettings):
    """/settings.json: what was chosen on the device's keys, and which sessions are unfinished."""

    def __init__(self, stored_fields: SettingsFields) -> None:
        super().__init__(stored_fields)
        self.club_names: list[str] = stored_fields.get("club", [])  # Spelled on the keys.
        self.open_session_id: str | None = stored_fields.get("open")
        self.suspended_session_ids: list[str] = stored_fields.get("aside", [])
        # What has been answered about a table that has not started. See ui/screens/new_session.py.
        self.new_table_answers: list[str] | None = stored_fields.get("new")
        self.date: str | None = stored_fields.get("date")  # The latest date that is known.
        # "last" describes the previous session: its game's name, and then its players' names.
        last_session = stored_fields.get("last", [])
        self.last_game_name: str | None = last_session[0] if last_session else None
        self.last_player_names: list[str] = last_session[1:]

    def with_changes(self, changes: SettingsFields) -> DeviceSettings:
        """Return a copy in which `changes` replace the current values."""
        fields = self.stored_fields.copy()
        fields.update(changes)
        return DeviceSettings(fields)
