"""The parts of a device's configuration that a push keeps: its wiring and its custom games."""

from collections.abc import Callable
from dataclasses import replace

from spadille.board.board_specs import find_pin_error
from spadille.storage.device_paths import CONFIG_PATH
from spadille_host.config import diff
from spadille_host.config.model import DEFAULT_PINS, BoardConfig, Config, omit_defaults
from spadille_host.errors import UserError
from spadille_host.i18n.message import Message
from spadille_host.usb.device_client import DeviceClient
from spadille_host.usb.json_files import read_json_object

type ConfirmChangesCallback = Callable[[list[str]], bool]  # takes one line for each change
type ConfirmGameRemovalCallback = Callable[[list[str]], bool]  # takes the names of the games


def retain_wiring(
    device: DeviceClient, config: Config, confirm_rewire: ConfirmChangesCallback
) -> tuple[Config, list[str]]:
    """Return `config` with the pins and refresh sequence of `device` that it does not set.

    `confirm_rewire` decides whether `config` changes a pin that is not the default on `device`.
    Also return a description of each such pin that is kept.
    """
    stored_data = read_json_object(device, CONFIG_PATH) or {}
    device_config = diff.try_parse_json({"board": stored_data.get("board", {})})
    device_board = (device_config and device_config.board) or BoardConfig()
    file_board = config.board or BoardConfig()

    device_pins = omit_defaults(device_board.pins or {}, DEFAULT_PINS)
    pins = device_pins | (file_board.pins or {})
    if find_pin_error(DEFAULT_PINS | pins):  # the two are valid, but cannot be combined
        pins = file_board.pins or {}
    refresh_sequence = file_board.refresh_sequence or device_board.refresh_sequence

    new_pins = DEFAULT_PINS | pins
    conflicts = [
        diff.describe_conflict(("board", "pins", name), gpio_number, new_pins[name])
        for name, gpio_number in device_pins.items()
        if new_pins[name] != gpio_number
    ]
    if conflicts and confirm_rewire(conflicts):
        conflicts = []
    if conflicts:
        pins = device_pins  # all of them, because a mixture could use one GPIO twice

    board = BoardConfig(file_board.name, refresh_sequence, pins or file_board.pins)
    return (config if board == file_board else replace(config, board=board)), conflicts


def retain_custom_games(
    device: DeviceClient, config: Config, confirm_removal: ConfirmGameRemovalCallback
) -> tuple[Config, list[str]]:
    """Return `config` with the custom games that only `device` has, and the names of those games.

    The games, and their options, are left out if `confirm_removal` returns True.
    """
    device_games = _read_custom_games(device)
    game_names = sorted(device_games.keys() - config.get_custom_games().keys())
    if not game_names or confirm_removal(game_names):
        return config, []

    data = config.to_json_data()
    for game_name in game_names:
        for section, entries in device_games[game_name].to_json_data().items():
            data[section] = data.get(section, {}) | entries
    merged_config = diff.try_parse_json(data)
    if merged_config is None:  # each part is valid, so only the size limit can be exceeded
        raise UserError(Message("usb.no-space-for-games", ", ".join(game_names)))
    return merged_config, game_names


def _read_custom_games(device: DeviceClient) -> dict[str, Config]:
    """Return, for each valid custom game of `device`, a Config with only it and its options."""
    stored_data = read_json_object(device, CONFIG_PATH) or {}
    definitions = stored_data.get("own_games")
    options = stored_data.get("options")
    if not isinstance(definitions, dict):
        return {}
    configs_by_game: dict[str, Config] = {}
    for game_name, definition in definitions.items():
        data = {"own_games": {game_name: definition}}
        config = diff.try_parse_json(data)
        if isinstance(options, dict) and game_name in options:
            game_options = {"options": {game_name: options[game_name]}}
            config = diff.try_parse_json(data | game_options) or config
        if config:
            configs_by_game[game_name] = config
    return configs_by_game
