"""The auction of a custom game, in which one contract may be a proposal for a partner to accept."""

from spadille.scoring.auction import Auction, Bid, Call, get_highest_call
from spadille.scoring.facts import merge_dicts
from spadille.scoring.questions import PASSED_ANSWER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Calls
    from spadille.scoring.facts import Facts
    from spadille.scoring.game_definition import GameDefinition


class CustomAuction(Auction):
    """An auction whose ladder is the contracts of a `GameDefinition`.

    If nobody accepts or outbids a proposal, forehand may still accept it, even after passing. If
    forehand declines, the proposer either bids higher or passes, and then the deal is passed out.
    A "forced" contract cannot be bid: it is played if every player passes.

    See `spadille.scoring.auction` for the terms ladder, forehand and elder.
    """

    def __init__(self, definition: GameDefinition) -> None:
        ladder: list[Bid] = []
        all_pass_facts = PASSED_ANSWER.facts
        self._proposal: Bid | None = None
        self._acceptance: Bid | None = None
        for contract in definition["contracts"]:
            rank = len(ladder)
            bid = Bid(contract["id"], rank, {"contract": contract["id"]})
            if contract.get("forced"):
                all_pass_facts = bid.facts
                continue
            ladder.append(bid)
            if contract.get("partner") == "accepts":
                self._proposal = bid
                self._acceptance = Bid("accept", rank + 1, bid.facts)
                ladder.append(self._acceptance)
        super().__init__(
            ladder,
            has_one_call=definition.get("one_call", False),
            can_elder_hold=definition.get("elder_holds", False),
            all_pass_facts=all_pass_facts,
        )

    def get_next_seat(self, calls: Calls, seat_order: list[int]) -> int | None:
        highest_call = get_highest_call(calls)
        if highest_call and highest_call.bid is self._acceptance:
            # Treat the proposer as having passed, so that partners do not outbid each other.
            proposer_pass = Call(self._get_proposer(calls), None)
            return super().get_next_seat((proposer_pass,) + calls, seat_order)
        next_seat = super().get_next_seat(calls, seat_order)
        if next_seat is None and highest_call and highest_call.bid is self._proposal:
            # The proposal is still open, so forehand and then the proposer get a last turn.
            declined_seats = [call.seat for call in calls[calls.index(highest_call) + 1 :]]
            forehand = seat_order[0]
            for seat in (forehand, highest_call.seat):
                if seat not in declined_seats:
                    return seat
        return next_seat

    def is_bid_allowed(self, bid: Bid, seat: int, calls: Calls, seat_order: list[int]) -> bool:
        highest_call = get_highest_call(calls)
        if highest_call and highest_call.bid is self._proposal:
            if seat != highest_call.seat:
                if bid is self._acceptance:
                    return True
                is_higher = bid.rank > highest_call.bid.rank
                return is_higher and not self._has_finished_bidding(seat, calls)
            if bid is self._proposal:
                return False
        if bid is self._acceptance:
            return False
        return super().is_bid_allowed(bid, seat, calls, seat_order)

    def get_result_facts(self, calls: Calls) -> Facts:
        highest_call = get_highest_call(calls)
        if highest_call and highest_call.bid is self._acceptance:
            seat_facts: Facts = {
                "declarer": self._get_proposer(calls),
                "partner": highest_call.seat,
            }
            return merge_dicts(highest_call.bid.facts, seat_facts)
        if highest_call and highest_call.bid is self._proposal:
            return self.all_pass_facts
        return super().get_result_facts(calls)

    def _has_finished_bidding(self, seat: int, calls: Calls) -> bool:
        """Return whether `seat` has passed or has used its only call."""
        return any(call.seat == seat and (self.has_one_call or not call.bid) for call in calls)

    def _get_proposer(self, calls: Calls) -> int:
        return [call.seat for call in calls if call.bid is self._proposal][0]
