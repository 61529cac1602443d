"""`TrickCount`, the trick counter that all games share."""

SEAT_DIGITS = ("0", "1", "2", "3")


class TrickCount:
    """The tricks played so far, out of `total_count`, counted for the declaring `side`.

    Attributes:
        winners: The seat digit of each trick's winner, such as "0020".
        declarer_count: The tricks won by the declarer and any partner.
        opponent_count: The tricks won by all other seats.
    """

    def __init__(self, winners: str, total_count: int, side: tuple[int, ...]) -> None:
        self.winners = winners
        self.played_count = len(winners)
        self.remaining_count = total_count - self.played_count
        self.declarer_count = _count_side_tricks(winners, side)
        self.opponent_count = self.played_count - self.declarer_count
        self._side = side

    def count_won_by(self, seat: int) -> int:
        """Return the number of tricks that `seat` has won."""
        return self.winners.count(SEAT_DIGITS[seat])

    def has_won_first(self, trick_count: int) -> bool:
        """Return whether the declaring side won each of the first `trick_count` tricks."""
        return _count_side_tricks(self.winners[:trick_count], self._side) == trick_count

    def has_lost_first(self, trick_count: int) -> bool:
        """Return whether the declaring side lost each of the first `trick_count` tricks."""
        if self.played_count < trick_count:
            return False
        return _count_side_tricks(self.winners[:trick_count], self._side) == 0


def _count_side_tricks(winners: str, side: tuple[int, ...]) -> int:
    return sum([winners.count(SEAT_DIGITS[seat]) for seat in side])
