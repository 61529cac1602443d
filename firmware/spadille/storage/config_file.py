"""Reads /config.json, the configuration that the host sends.

The club list and the custom games can fill most of the file, so they are read only when needed.
"""

from spadille.storage.device_paths import CONFIG_PATH, ERRNO_NO_SUCH_FILE, MAX_SETTINGS_FILE_BYTES
from spadille.storage.json_reader import Span, index_object, read_value
from spadille.storage.settings import SharedSettings
from spadille.storage.settings_file import validate_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spadille.scoring.game_definition import GameDefinition
    from spadille.storage.settings import SettingsFields

_SEEK_END = 2


class DeviceConfig(SharedSettings):
    """Holds the configuration's small fields, and the position of the large ones in the file."""

    def __init__(self, stored_fields: SettingsFields, spans: dict[str, Span]) -> None:
        """`spans` locates the members of the file's top-level object."""
        super().__init__(stored_fields)
        self._club_span = spans.get("club")
        self._game_spans: dict[str, Span] = {}
        self._titles_and_labels: dict[str, tuple[str, str]] = {}
        if "own_games" in spans:
            with open(CONFIG_PATH, "rb") as file:
                self._game_spans = index_object(file, spans["own_games"])
        self.custom_game_names = sorted(self._game_spans)

    def read_club_names(self) -> list[str]:
        """Return the club's members, or no names if the list is invalid."""
        try:
            fields = validate_fields({"club": _read_member(self._club_span)})
        except ValueError:
            return []
        return fields.get("club", []) if fields else []

    def read_game_definition(self, game_name: str) -> GameDefinition | None:
        """Return the definition of a custom game, or None for any other `game_name`."""
        return _read_member(self._game_spans.get(game_name))

    def read_game_title(self, game_name: str, is_label: bool) -> str:
        """Return a custom game's title. With `is_label`, prefer its short form for a key."""
        if game_name not in self._titles_and_labels:
            with open(CONFIG_PATH, "rb") as file:
                spans = index_object(file, self._game_spans[game_name])
                title = read_value(file, spans["title"])
                label = read_value(file, spans["key"]) if "key" in spans else title
            self._titles_and_labels[game_name] = (title, label)
        title, label = self._titles_and_labels[game_name]
        return label if is_label else title


def _read_member(span: Span | None) -> Any:
    if span is None:
        return None
    with open(CONFIG_PATH, "rb") as file:
        return read_value(file, span)


def load_config() -> DeviceConfig | None:
    """Return the configuration, which is empty if there is no file, or None if it is invalid."""
    try:
        with open(CONFIG_PATH, "rb") as file:
            file_bytes = file.seek(0, _SEEK_END)
            if file_bytes > MAX_SETTINGS_FILE_BYTES:
                return None
            spans = index_object(file, Span(0, file_bytes))
            small_keys = [key for key in spans if key not in ("club", "own_games")]
            fields = validate_fields({key: read_value(file, spans[key]) for key in small_keys})
        return None if fields is None else DeviceConfig(fields, spans)
    except OSError as error:
        return DeviceConfig({}, {}) if error.errno == ERRNO_NO_SUCH_FILE else None
    except (ValueError, RuntimeError):  # fmt: skip
        return None  # RuntimeError means that the JSON is nested too deeply for the stack.
