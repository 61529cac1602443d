"""Skat's auction (Reizen): one player names numbers, and an elder hand holds each or passes."""

from spadille.scoring.auction import Auction, Bid, CallAnswer, add_pass_key, get_highest_call
from spadille.scoring.card_points import NO_DECLARER_ANSWER
from spadille.scoring.number_ranges import spread_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.scoring.auction import Calls
    from spadille.scoring.questions import Answers


def build_bid(number: int) -> Bid:
    """Return the bid of `number`, which is also its rank."""
    return Bid("to:%d" % number, number, {"bid": number})


class LazyLadder:
    """Builds each `Bid` during iteration, because a list of all of them takes 10 KB of heap."""

    def __init__(self, numbers: tuple[int, ...]) -> None:
        self.numbers = numbers

    def __iter__(self) -> Iterator[Bid]:
        return map(build_bid, self.numbers)


class SkatAuction(Auction):
    """An auction over `numbers`, the legal bids in ascending order."""

    def __init__(self, numbers: tuple[int, ...]) -> None:
        super().__init__(LazyLadder(numbers), is_duel=True, all_pass_facts=NO_DECLARER_ANSWER.facts)
        self._numbers = numbers

    def get_next_seat(self, calls: Calls, seat_order: list[int]) -> int | None:
        """Return the seat that calls next. Forehand opens only after both others have passed."""
        if get_highest_call(calls) is None:
            seat_order = seat_order[1:] + seat_order[:1]
        return super().get_next_seat(calls, seat_order)

    def build_answers(self, seat: int, calls: Calls, seat_order: list[int]) -> Answers:
        """Return the calls open to `seat`: hold for an elder hand, or else the higher numbers."""

        def build_answer(number: int, label_format: str = "bid.to:%d") -> CallAnswer:
            return CallAnswer(label_format % number, seat, build_bid(number))

        highest_call = get_highest_call(calls)
        if highest_call and seat_order.index(seat) < seat_order.index(highest_call.seat):
            return add_pass_key([build_answer(highest_call.bid.rank, "bid.hold:%d")], seat)
        if seat == seat_order[0]:  # both others have passed, so the lowest bid is enough
            return add_pass_key([build_answer(self._numbers[0])], seat)
        numbers = self._numbers
        if highest_call:
            numbers = numbers[numbers.index(highest_call.bid.rank) + 1 :]
        return add_pass_key(spread_numbers(numbers, build_answer, (1, 1, 5)), seat)
