"""Validation of the [board] section. The firmware's own check decides which pins are usable."""

from spadille.board.board_specs import BOARDS, REFRESH_SEQUENCES, find_pin_error
from spadille_host.config.field_validation import ConfigField
from spadille_host.config.model import DEFAULT_PINS, BoardConfig, omit_defaults
from spadille_host.i18n.message import Message

GPIO_NUMBERS = range(30)
SPI_ADVICE = Message("config.spi-pins")


def parse_board_section(section: ConfigField) -> BoardConfig:
    """Validate `section` and return its values."""
    fields = section.parse_table(("name", "refresh", "pins"))
    name = refresh_sequence = pins = None
    if "name" in fields:
        name = fields["name"].parse_choice([board.name for board in BOARDS])
    if "refresh" in fields:
        refresh_sequence = fields["refresh"].parse_choice(REFRESH_SEQUENCES)
    if "pins" in fields:
        pins = _parse_pins(fields["pins"])
    return BoardConfig(name, refresh_sequence, pins)


def _parse_pins(section: ConfigField) -> dict[str, int]:
    """Return the GPIO numbers that `section` sets. Errors are reported at a non-default pin."""
    fields = section.parse_table(DEFAULT_PINS)
    configured_pins = {name: _parse_gpio_number(field) for name, field in fields.items()}
    all_pins = DEFAULT_PINS | configured_pins
    changed_pins = omit_defaults(configured_pins, DEFAULT_PINS)

    for name, gpio_number in changed_pins.items():
        for other_name, other_gpio_number in all_pins.items():
            if other_name != name and other_gpio_number == gpio_number:
                fields[name].raise_error(Message("config.duplicate-pin", gpio_number, other_name))

    if pin_error := find_pin_error(all_pins):
        invalid_name = next(name for name in changed_pins if name in pin_error.split())
        reason = SPI_ADVICE if "SPI" in pin_error else Message("config.pin-range", invalid_name)
        fields[invalid_name].raise_error(reason)
    return configured_pins


def _parse_gpio_number(field: ConfigField) -> int:
    """Accept both 15 and "GP15"."""
    if isinstance(field.value, str):
        field = ConfigField(field.value.lower().removeprefix("gp"), field.key_path)
    return field.parse_choice(GPIO_NUMBERS)
