"""Alliance's auction, in which Resistance challenges a Solo or Preference and ends the bidding."""

from spadille.scoring.auction import Auction, Bid, get_highest_call
from spadille.scoring.facts import merge_dicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Calls
    from spadille.scoring.facts import Facts

_CONTRACTS_WITHOUT_PARTNER = ("solo", "preference", "resistance")


class ResistanceAuction(Auction):
    """An auction over `contracts`, which are listed from the lowest."""

    def __init__(self, contracts: tuple[str, ...]) -> None:
        ladder = []
        for rank, contract in enumerate(contracts):
            group = "alone" if contract in _CONTRACTS_WITHOUT_PARTNER else None
            ladder.append(Bid(contract, rank, {"contract": contract}, group))
        super().__init__(ladder, can_elder_hold=True)

    def get_next_seat(self, calls: Calls, seat_order: list[int]) -> int | None:
        if _get_highest_bid_name(calls) == "resistance":
            return None
        return super().get_next_seat(calls, seat_order)

    def is_bid_allowed(self, bid: Bid, seat: int, calls: Calls, seat_order: list[int]) -> bool:
        highest_name = _get_highest_bid_name(calls)
        if bid.name == "resistance":
            return highest_name in _CONTRACTS_WITHOUT_PARTNER
        if bid.name == "preference" and highest_name == "preference":
            return False  # a second Preference is in the same suit, which makes it a Resistance
        return super().is_bid_allowed(bid, seat, calls, seat_order)

    def get_result_facts(self, calls: Calls) -> Facts:
        if _get_highest_bid_name(calls) != "resistance":
            return super().get_result_facts(calls)
        # The challenged player stays the declarer, and the last caller is the resister.
        earlier_calls = calls[:-1]
        resistance_facts: Facts = {
            "contract": "resistance",
            "resister": calls[-1].seat,
            "preferred": _get_highest_bid_name(earlier_calls) == "preference",
        }
        return merge_dicts(super().get_result_facts(earlier_calls), resistance_facts)


def _get_highest_bid_name(calls: Calls) -> str | None:
    highest_call = get_highest_call(calls)
    return highest_call.bid.name if highest_call else None
