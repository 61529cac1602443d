"""A pool that winners take, and into which losers pay a penalty called a beast."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Carry


class BeastPool:
    """The pool while one hand is settled: read from `carry`, and written by `build_carry`.

    Attributes:
        total: All counters in the pool, including the beasts that are waiting.
        beasts: The queued beasts. The first is being played for, and the rest are waiting.
    """

    def __init__(self, carry: Carry) -> None:
        self.total: int = carry.get("pool", 0)
        self.beasts: list[int] = carry.get("beasts", [])
        if sum(self.beasts) > self.total:
            self.beasts = []  # the players have shared out the pool since the last hand

    def get_waiting_amount(self) -> int:
        return sum(self.beasts[1:])

    def get_amount_at_stake(self) -> int:
        return max(0, self.total - self.get_waiting_amount())

    def collect_from(self, payments: list[int], seats: tuple[int, ...], amount: int) -> None:
        """Move `amount` from the `payments` of `seats` to the pool. The first pays any odd one."""
        for seat in seats:
            payments[seat] -= amount // len(seats)
        payments[seats[0]] -= amount % len(seats)
        self.total += amount

    def pay_out_to(self, payments: list[int], seats: tuple[int, ...]) -> int:
        """Add equal shares of the amount at stake to the `payments` of `seats`; return their sum.

        Counters that cannot be shared equally stay in the pool.
        """
        share = self.get_amount_at_stake() // len(seats)
        for seat in seats:
            payments[seat] += share
        paid_amount = share * len(seats)
        self.total -= paid_amount
        return paid_amount

    def queue_beast(self, beast: int, is_pool_taken: bool) -> None:
        """Queue `beast` unless it is 0. If `is_pool_taken`, the largest beast is played next."""
        waiting_beasts = self.beasts[1:]
        if beast:
            waiting_beasts.append(beast)
        waiting_beasts.sort(reverse=True)
        if is_pool_taken:
            self.beasts = waiting_beasts
        else:
            self.beasts = self.beasts[:1] + waiting_beasts

    def build_carry(self, carry: Carry) -> Carry:
        """Return a copy of `carry` with the current state of the pool."""
        next_carry = carry.copy()
        next_carry["pool"] = self.total
        if self.beasts:
            next_carry["beasts"] = self.beasts
        else:
            next_carry.pop("beasts", None)
        return next_carry
