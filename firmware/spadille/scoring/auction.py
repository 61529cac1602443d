"""The auction that all games share. A game supplies its bidding rules and its *ladder*.

The ladder is the list of possible bids, from the lowest. `seat_order` always lists the seats from
*forehand*, the player who calls first. A seat that comes earlier in it is the *elder*.
"""

from collections import namedtuple

from spadille.scoring.questions import LAST_KEY_INDEX, PASSED_ANSWER, Answer, AnswerGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import NamedTuple

    from spadille.scoring.facts import Facts
    from spadille.scoring.questions import Answers, KeyContent

PASS_LABEL = "pass"


class Bid:
    """One step of a ladder.

    Attributes:
        name: A phrase, translated with the prefix "bid.".
        rank: A bid outranks those with a lower number.
        facts: The facts that the hand gets if this bid wins.
        group: Bids with the same group share one key, labelled "bid.GROUP".
        joiner_facts: If further players may play the same bid, the facts that hold their seats.
        is_unique: Whether the bid needs cards that no second player can hold.
    """

    joiner_facts: tuple[str, ...] = ()
    is_unique = False

    def __init__(self, name: str, rank: int, facts: Facts, group: str | None = None) -> None:
        self.name = name
        self.rank = rank
        self.facts = facts
        self.group = group


if TYPE_CHECKING:

    class Call(NamedTuple):
        """One turn in an auction. `bid` is None for a pass."""

        seat: int
        bid: Bid | None

    class WinningCall(NamedTuple):
        """The type of a `Call` that is known not to be a pass."""

        seat: int
        bid: Bid

    Calls = tuple[Call, ...]
else:
    Call = namedtuple("Call", ("seat", "bid"))


class CallAnswer(Answer):
    """A key that makes a call for `seat`. It sets no facts, and `bid` is None for a pass."""

    def __init__(self, label: str, seat: int, bid: Bid | None) -> None:
        # Answer.__init__ is not called, to save a call for each bid on offer.
        self.label = label
        self.facts = {}
        self.call = Call(seat, bid)


class Auction:
    """An auction in which a player who passes is out, and the last bidder becomes the declarer.

    Attributes:
        ladder: The bids, from the lowest.
        has_one_call: Each player calls only once.
        can_elder_hold: An elder player may take over a younger player's bid at the same rank.
        is_duel: The two eldest players bid until one passes, and only then does the next join.
        has_sliding_keys: The keys start at the lowest legal bid, for a ladder that is too long to
            give each bid a fixed key.
        all_pass_facts: The facts that the hand gets if every player passes.
        must_hold_same_bid: Holding needs the same bid, not just another bid of the same rank.
    """

    def __init__(
        self,
        ladder: Iterable[Bid],
        has_one_call: bool = False,
        can_elder_hold: bool = False,
        is_duel: bool = False,
        has_sliding_keys: bool = False,
        all_pass_facts: Facts = PASSED_ANSWER.facts,
        must_hold_same_bid: bool = False,
    ) -> None:
        self.ladder = ladder
        self.has_one_call = has_one_call
        self.can_elder_hold = can_elder_hold
        self.is_duel = is_duel
        self.has_sliding_keys = has_sliding_keys
        self.all_pass_facts = all_pass_facts
        self.must_hold_same_bid = must_hold_same_bid

    def get_next_seat(self, calls: Calls, seat_order: list[int]) -> int | None:
        """Return the seat that calls after `calls`, or None if the auction is over."""
        skipped_seats = [seat for seat, bid in calls if self.has_one_call or bid is None]
        skipped_seats += get_contract_holders(calls)
        start_index = 0
        if calls and not self.is_duel:
            start_index = seat_order.index(calls[-1].seat) + 1
        for seat in seat_order[start_index:] + seat_order[:start_index]:
            if seat not in skipped_seats:
                return seat
        return None

    def is_bid_allowed(self, bid: Bid, seat: int, calls: Calls, seat_order: list[int]) -> bool:
        """Return whether `seat` may make `bid` after `calls`."""
        highest_call = get_highest_call(calls)
        if highest_call is None or bid.rank > highest_call.bid.rank:
            return True
        if bid.rank < highest_call.bid.rank:
            return False
        # The ranks are equal, so the player can only join or hold.
        if bid.is_unique or (self.must_hold_same_bid and bid is not highest_call.bid):
            return False
        if bid.joiner_facts:
            return len(get_contract_holders(calls)) <= len(bid.joiner_facts)
        return self.can_elder_hold and seat_order.index(seat) < seat_order.index(highest_call.seat)

    def get_result_facts(self, calls: Calls) -> Facts:
        """Return the facts that the finished auction `calls` gives the hand."""
        highest_call = get_highest_call(calls)
        if highest_call is None:
            return self.all_pass_facts
        facts = highest_call.bid.facts.copy()
        holders = get_contract_holders(calls)
        for index, name in enumerate(("declarer",) + highest_call.bid.joiner_facts):
            facts[name] = holders[index] if index < len(holders) else None
        return facts

    def build_answers(self, seat: int, calls: Calls, seat_order: list[int]) -> Answers:
        """Return the keys for the legal calls of `seat`. Pass is always on the fifth key."""
        # For each key, its group and its bids. A bid that is not allowed now is None.
        key_contents: list[tuple[str | None, list[Bid | None]]] = []
        bids_by_group: dict[str | None, list[Bid | None]] = {}
        for bid in self.ladder:
            if bid.group is None or bid.group not in bids_by_group:
                bids_by_group[bid.group] = []
                key_contents.append((bid.group, bids_by_group[bid.group]))
            is_allowed = self.is_bid_allowed(bid, seat, calls, seat_order)
            bids_by_group[bid.group].append(bid if is_allowed else None)
        keys = []
        for group, bids in key_contents:
            if any(bids) or not self.has_sliding_keys:
                keys.append(_build_bid_key(seat, group, bids))
        if len(keys) > LAST_KEY_INDEX:
            more_index = LAST_KEY_INDEX - 1
            keys[more_index:] = [AnswerGroup("more", keys[more_index:])]
        return add_pass_key(keys, seat)


def _build_bid_key(seat: int, group: str | None, bids: list[Bid | None]) -> KeyContent:
    """Return the key for the `bids` of `group`, or for a single bid if `group` is None."""

    def build_call_answers() -> Answers:
        return [CallAnswer("bid." + bid.name, seat, bid) if bid else None for bid in bids]

    if group:
        # Built on demand: the answers for a whole long ladder would take 4 KB per question.
        return AnswerGroup("bid." + group, build_call_answers)
    return build_call_answers()[0]


def add_pass_key(keys: Answers, seat: int) -> Answers:
    """Return `keys` padded with blanks, followed by a pass for `seat` on the fifth key."""
    blank_keys = [None] * (LAST_KEY_INDEX - len(keys))
    return list(keys) + blank_keys + [CallAnswer(PASS_LABEL, seat, None)]


def get_highest_call(calls: Calls) -> WinningCall | None:
    """Return the last of `calls` that is not a pass, or None if there is none."""
    for index in range(len(calls) - 1, -1, -1):
        if calls[index].bid:
            return calls[index]  # pyright: ignore[reportReturnType]
    return None


def get_contract_holders(calls: Calls) -> list[int]:
    """Return the seats that would play if the auction ended now: the bidder, then any joiners."""
    highest_call = get_highest_call(calls)
    if highest_call is None:
        return []
    if highest_call.bid.joiner_facts:
        return [seat for seat, bid in calls if bid is highest_call.bid]
    return [highest_call.seat]


def format_calls(calls: Calls) -> str:
    """Return `calls` as text for a ledger entry, such as "0=pass 1=solo"."""
    return " ".join(["%d=%s" % (seat, bid.name if bid else PASS_LABEL) for seat, bid in calls])
