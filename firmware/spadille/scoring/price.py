"""Price calculation with a reason for each step, and the division of a price among the seats."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Carry
    from spadille.scoring.rules import Rules


class Price:
    """An amount in counters, with one phrase in `reasons` for each step that changed `value`.

    The same calls produce the amount and its explanation, so the two cannot disagree. Each method
    returns the price itself, so that calls can be chained.
    """

    def __init__(self, rules: Rules) -> None:
        self.value = 0
        self.reasons: list[str] = []
        self._rules = rules

    def add_entry(self, name: str, count: int | None = None) -> Price:
        """Add the tariff entry `name`, once or `count` times."""
        if count is None:
            return self.add_amount(name, self._rules[name])
        return self.add_amount(name, self._rules[name] * count, count)

    def add_amount(self, reason: str, amount: int, count: int | None = None) -> Price:
        """Add `amount`. `count` only appears in the phrase. An amount of 0 records no reason."""
        if amount:
            self.value += amount
            phrase = "%s:%d" % (reason, amount)
            if count is not None:
                phrase = "%s:%d" % (phrase, count)
            self.reasons.append(phrase)
        return self

    def set_value(self, reason: str, value: int) -> Price:
        """Replace the running total with `value`, as in "game 2, hand 3, Schneider 4"."""
        self.value = value
        self.reasons.append("%s:%d" % (reason, value))
        return self

    def multiply_by(self, reason: str, factor: int | None = None) -> Price:
        """Multiply by `factor`, or by the tariff entry named `reason` if `factor` is None."""
        multiplier: int = self._rules[reason] if factor is None else factor
        if multiplier != 1:
            self.value *= multiplier
            self.reasons.append("%s:%d" % (reason, multiplier))
        return self


class Outcome:
    """The result of settling one hand.

    Attributes:
        payments: The counters that each seat receives (negative if it pays), stakes included. The
            payments and the change in `carry["pool"]` sum to zero. If players who sit out also
            pay, their amounts follow those of the seats.
        reasons: The phrases that explain the payments.
        carry: The carry for the next hand.
        points: The points in the same order as `payments`, or None if the game has no points.
    """

    def __init__(
        self, payments: list[int], reasons: list[str], carry: Carry, points: list[int] | None = None
    ) -> None:
        self.payments = payments
        self.reasons = reasons
        self.carry = carry
        self.points = points


def split_payments(side: tuple[int, ...], amount: int, seat_count: int) -> list[int]:
    """Return the payments when each opponent pays `amount` and the seats in `side` share the sum.

    If `amount` is negative, the side pays and the opponents receive.
    """
    opponent_count = seat_count - len(side)
    share = amount * opponent_count // len(side)
    return [share if seat in side else -amount for seat in range(seat_count)]
