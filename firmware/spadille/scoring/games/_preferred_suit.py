"""Answers, validation and bids for a preferred suit, which raises a bid's rank and its price.

The parameter `suit` is always the preferred suit, or None while there is none.
"""

from spadille.scoring.facts import SUITS
from spadille.scoring.questions import Answer, AnswerGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Bid
    from spadille.scoring.questions import Answers, KeyContent
    from spadille.scoring.validation import HandValidator


def build_plain_answer(contract: str) -> Answer:
    """Return the answer for `contract` in any suit other than the preferred one."""
    return Answer("bid." + contract, {"contract": contract, "preferred": False})


def build_preferred_answer(contract: str, suit: str) -> Answer:
    """Return the answer for `contract` in the preferred `suit`."""
    return Answer("bid.%s-in:%s" % (contract, suit), {"contract": contract, "preferred": True})


def build_contract_keys(contract: str, suit: str | None) -> list[KeyContent]:
    """Return two keys, for `contract` plain and in `suit`. This saves a question about the suit."""
    preferred_answer = build_preferred_answer(contract, suit) if suit else None
    return [build_plain_answer(contract), preferred_answer]


def build_contract_group(contract: str, suit: str | None) -> Answer | AnswerGroup:
    """Return one key that opens both forms of `contract`, or the plain one if `suit` is None."""
    if suit:
        return AnswerGroup("bid.%s-key" % contract, build_contract_keys(contract, suit))
    return build_plain_answer(contract)


def build_trump_answers(suit: str | None) -> Answers:
    """Return an answer for each trump suit, which also says whether it is the preferred `suit`."""
    return [Answer(trumps, {"trumps": trumps, "preferred": trumps == suit}) for trumps in SUITS]


def validate_trumps(validator: HandValidator, suit: str | None) -> None:
    """Validate the optional fact "trumps", and that the fact "preferred" agrees with it."""
    trumps = validator.validate_fact("trumps", default=None)
    if trumps and suit:
        validator.validate_fact("preferred", (trumps == suit,))
    else:
        validator.validate_fact("preferred")


def append_bids(
    ladder: list[Bid], contract: str, suit: str | None, group: str | None = None
) -> None:
    """Append to `ladder` the plain bid for `contract`, and then the same bid in `suit`."""
    from spadille.scoring.auction import Bid

    # The plain bid leaves "preferred" open, because its winner may still name the preferred suit.
    ladder.append(Bid(contract, len(ladder), {"contract": contract}, group))
    if suit:
        facts = build_preferred_answer(contract, suit).facts
        ladder.append(Bid("%s-in:%s" % (contract, suit), len(ladder), facts, group))
