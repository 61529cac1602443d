"""A table's money settings. Amounts are integers, in ten-thousandths of the currency unit."""

from spadille.scoring.facts import merge_dicts
from spadille.scoring.rules import Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypedDict

    class MoneyFields(TypedDict, total=False):
        """The stored form of `MoneySettings`."""

        worth: int
        coin: int
        cap: int
        pay: str
        box: str
        pool: str
        currency: str


CURRENCY_UNIT = 10000
_CENT = 100
MAX_CURRENCY_LENGTH = 4

# The default and the allowed values for each stored key, except the free text "currency".
MONEY_SETTINGS = (
    Setting("worth", 0, range(1000 * CURRENCY_UNIT + 1)),
    Setting("coin", _CENT, range(_CENT, 100 * CURRENCY_UNIT + 1, _CENT)),
    Setting("cap", 0, range(100000 * CURRENCY_UNIT + 1)),
    Setting("pay", "end", ("end", "each")),
    Setting("box", "none", ("none", "fines", "losses")),
    Setting("pool", "players", ("players", "box")),
)
_DEFAULT_FIELDS = merge_dicts(
    {setting.name: setting.default for setting in MONEY_SETTINGS}, {"currency": ""}
)


class MoneySettings:
    """How a table converts counters to money. Keys missing from `stored_fields` take defaults."""

    def __init__(self, stored_fields: Mapping[str, Any]) -> None:
        fields: Any = _DEFAULT_FIELDS.copy()
        fields.update(stored_fields)
        self._fields = fields
        # The value of one counter. 0 means that the table plays for counters only.
        self.counter_value: int = fields["worth"]
        # The smallest coin. Results are rounded to a multiple of it.
        self.rounding_unit: int = fields["coin"]
        # The most that one player can lose in a session. 0 means no limit.
        self.loss_cap: int = fields["cap"]
        # When money changes hands: at the "end" of the session, or after "each" hand.
        self.payment_time: str = fields["pay"]
        # What the club box receives: "none", "fines", or "losses" (which includes the fines).
        self.box_mode: str = fields["box"]
        # Who receives the pool that remains at the end: the "players" or the "box".
        self.pool_recipient: str = fields["pool"]
        self.currency: str = fields["currency"]

    def to_json(self) -> MoneyFields:
        return self._fields

    def get_value(self, stored_key: str) -> int | str:
        return self._fields[stored_key]

    def with_value(self, stored_key: str, value: int | str) -> MoneySettings:
        return MoneySettings(merge_dicts(self._fields, {stored_key: value}))

    def get_effective_counter_value(self) -> int:
        """Return `counter_value`, or one currency unit at a table that plays for counters only."""
        return self.counter_value or CURRENCY_UNIT

    def get_effective_rounding_unit(self) -> int:
        """Return `rounding_unit`, or one counter at a table that plays for counters only."""
        return self.rounding_unit if self.counter_value else CURRENCY_UNIT

    def is_valid(self) -> bool:
        """Return False if payment after each hand is selected but would need rounding.

        Money is rounded only once, at the end, so a counter must be a whole number of coins.
        """
        return self.payment_time != "each" or self.counter_value % self.rounding_unit == 0

    def is_paid_each_hand(self) -> bool:
        return self.payment_time == "each" and self.is_valid()


def format_amount(amount: int, step: int, decimal_separator: str = ".") -> str:
    """Format `amount` with the 0, 2 or 4 decimals that multiples of `step` need."""
    whole_units, fraction = divmod(abs(amount), CURRENCY_UNIT)
    text = str(whole_units)
    if step % CURRENCY_UNIT:
        decimal_count = 4 if step % _CENT else 2
        text += decimal_separator + ("%04d" % fraction)[:decimal_count]
    return "−" + text if amount < 0 else text
