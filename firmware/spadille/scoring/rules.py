"""A game's settings (tariff entries and house rules), and how options override their defaults."""

from spadille.scoring.facts import YES_NO
from spadille.scoring.validation import InvalidValueError, is_allowed_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spadille.scoring.facts import AllowedValues

    SettingValue = int | bool | str
    # The settings that a table has chosen, by name.
    Options = dict[str, SettingValue]
    # The value of every setting, by name. The type of a value depends on its setting, so it is
    # enforced by `resolve_settings` rather than by the type checker.
    Rules = dict[str, Any]

# The allowed values of a setting that is added to a price, and of one that multiplies it.
AMOUNTS = range(1000)
FACTORS = range(1, 11)


class Setting:
    """A tariff entry or a house rule.

    Attributes:
        allowed: The valid values. If omitted, `YES_NO` for a boolean `default`, else `AMOUNTS`.
        is_house_value: Whether `default` is Spadille's own choice because no source gives one.
    """

    def __init__(
        self,
        name: str,
        default: SettingValue,
        allowed: AllowedValues | None = None,
        is_house_value: bool = False,
    ) -> None:
        if not allowed:
            allowed = YES_NO if isinstance(default, bool) else AMOUNTS
        self.name = name
        self.default = default
        self.allowed: AllowedValues = allowed
        self.is_house_value = is_house_value


def resolve_settings(settings: tuple[Setting, ...], options: Options) -> Rules:
    """Return the value of each of `settings`: its entry in `options`, or else its default.

    Raises:
        InvalidValueError: An option has an invalid value or is not one of `settings`.
    """
    rules = {}
    for setting in settings:
        value = options.get(setting.name, setting.default)
        if not is_allowed_value(value, setting.allowed):
            raise InvalidValueError(setting.name, value, setting.allowed)
        rules[setting.name] = value
    for name in options:
        if name not in rules:
            raise InvalidValueError(name, options[name], ())
    return rules
