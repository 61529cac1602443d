"""Creates the `Board` from the "board" section of /config.json. Only start-up needs this."""

from spadille.board.board import Board
from spadille.board.board_specs import KEY_PINS, PANEL_PINS, detect_board_spec, find_pin_error
from spadille.storage.device_paths import CONFIG_PATH


def create_board() -> Board:
    pins, use_quick_refresh = _load_board_config()
    key_pins = [pins[name] for name, _ in KEY_PINS]
    return Board(detect_board_spec(), pins, key_pins, use_quick_refresh)


def _load_board_config() -> tuple[dict[str, int], bool]:
    """Return the GPIO numbers by pin name, and whether to use the quick refresh.

    Whatever is missing or unusable is taken from the reference build.
    """
    reference_pins = dict(KEY_PINS + PANEL_PINS)
    try:
        with open(CONFIG_PATH, "rb") as file:
            if b'"board"' not in file.read():  # This check is much faster than parsing the file.
                return reference_pins, True
        from spadille.storage.config_file import load_config

        config = load_config()
        board_section = config.stored_fields.get("board", {}) if config else {}
        pins = reference_pins.copy()
        pins.update(board_section.get("pins", {}))
        if find_pin_error(pins):
            pins = reference_pins
        return pins, board_section.get("refresh") != "gentle"
    except Exception:  # The app reports an invalid configuration later.
        return reference_pins, True
