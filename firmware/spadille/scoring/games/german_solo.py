"""German Solo. seeds/german-solo.md has the rules and their sources.

A contract in the *preferred suit* ranks higher and costs more. A house rule can fix that suit.
Otherwise it is the trump suit of the first deal, and `carry["suit"]` stores it.
"""

from spadille.scoring.facts import NOBODY, RED_SUITS, SEAT, SUIT_SYMBOLS, SUITS, YES_NO, merge_dicts
from spadille.scoring.game import (
    STAGE_CONTRACT,
    STAGE_DISPLAY,
    STAGE_PARTNER,
    STAGE_RESULT,
    Game,
    QuestionSpec,
    build_partner_answers,
)
from spadille.scoring.games._play_on import PLAYING_ON_FACT, evaluate_all_tricks, evaluate_play_on
from spadille.scoring.games._preferred_suit import (
    append_bids,
    build_contract_group,
    build_contract_keys,
    build_plain_answer,
    build_preferred_answer,
    build_trump_answers,
    validate_trumps,
)
from spadille.scoring.price import Outcome, Price, split_payments
from spadille.scoring.questions import (
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
    build_yes_no_answers,
)
from spadille.scoring.rules import FACTORS, Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction, Bid, Calls
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.trick_count import TrickCount
    from spadille.scoring.validation import HandValidator

PARTNER_CONTRACTS = ("forced", "frage", "grossfrage")
CONTRACTS = PARTNER_CONTRACTS + ("solo", "allstich")
PLAIN_RESULTS = ("won", "lost")
SLAM_RESULTS = ("slam-won", "slam-lost")
WON_RESULTS = ("won", "slam-won")
TRICKS_TO_WIN = 5
# The message id that stands for the preferred suit until the first deal has chosen it.
UNKNOWN_SUIT = "colour"


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that one loser pays one winner."""
    contract = hand["contract"]
    price = Price(rules).add_entry("slam" if hand["result"] in SLAM_RESULTS else contract)
    if hand["result"] == "slam-lost" and rules["slam_offset"]:
        price.add_amount("slam_offset", -rules[contract], rules[contract])
    for premium in ("first_five", "top_trumps"):
        if hand.get(premium):
            price.add_entry(premium)
    if hand["preferred"]:
        price.multiply_by("preferred")
    return price


def get_fixed_suit(rules: Rules) -> str | None:
    """Return the preferred suit if a house rule fixes it, or else None."""
    suit = rules["preferred_suit"]
    return suit if suit in SUITS else None


def get_preferred_suit(deal: Deal) -> str | None:
    """Return the preferred suit, or None if `deal` is the one that chooses it."""
    return get_fixed_suit(deal.rules) or deal.carry.get("suit")


def has_preferred_suit(hand: Hand, deal: Deal) -> bool:
    return get_preferred_suit(deal) is not None


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    suit = get_preferred_suit(deal)
    if "partner" not in hand:  # the contract is entered before the partner is known
        return (
            build_contract_keys("frage", suit)
            + build_contract_keys("solo", suit)
            + build_contract_keys("grossfrage", suit)
            + build_contract_keys("forced", suit)
            + [build_contract_group("allstich", suit)]
        )
    if hand["partner"] is None:
        return build_contract_keys("solo", suit) + build_contract_keys("allstich", suit)
    return (
        build_contract_keys("frage", suit)
        + build_contract_keys("forced", suit)
        + [build_contract_group("grossfrage", suit)]
    )


def build_premium_question(premium: str) -> QuestionSpec:
    """Return the yes-or-no question for `premium`, asked only if the rules give it a price."""
    answers = build_yes_no_answers(premium)
    return QuestionSpec(
        premium, STAGE_RESULT, answers, when=lambda hand, deal: deal.rules[premium] > 0
    )


class GermanSolo(Game):
    name = "german-solo"
    trick_count = 8
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("contract", CONTRACTS),
        ("preferred", YES_NO),
        ("result", PLAIN_RESULTS + SLAM_RESULTS),
        ("first_five", YES_NO),
        ("top_trumps", YES_NO),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("forced", 2),
        Setting("frage", 2),
        Setting("grossfrage", 4),
        Setting("solo", 4),
        Setting("allstich", 16),
        Setting("slam", 8),
        Setting("preferred", 2, FACTORS),
    )
    house_rules = (
        Setting("preferred_suit", "first-deal", ("first-deal",) + SUITS),
        Setting("slam_offset", False),
        Setting("first_five", 0),
        Setting("top_trumps", 0),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4)),
        QuestionSpec("partner", STAGE_PARTNER, build_partner_answers),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec(
            "trumps",
            STAGE_DISPLAY,
            lambda hand, deal: build_trump_answers(get_preferred_suit(deal)),
            when=has_preferred_suit,
        ),
        QuestionSpec(
            "preferred", STAGE_CONTRACT, build_yes_no_answers("preferred"), when=has_preferred_suit
        ),
        QuestionSpec(
            "result", STAGE_RESULT, build_value_answers("result", PLAIN_RESULTS + SLAM_RESULTS)
        ),
        build_premium_question("first_five"),
        build_premium_question("top_trumps"),
        # The trumps that become the preferred suit are asked last, so that the first deal starts
        # with the same presses as every other.
        QuestionSpec(
            "trumps",
            STAGE_CONTRACT,
            lambda hand, deal: build_trump_answers(None),
            when=lambda hand, deal: not has_preferred_suit(hand, deal),
        ),
        QuestionSpec("called", STAGE_DISPLAY, build_suit_answers("called")),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contract = validator.require_fact("contract")
        declarer = validator.validate_fact("declarer")
        has_partner = contract in PARTNER_CONTRACTS
        allowed_partners = validator.get_other_seats(declarer) if has_partner else NOBODY
        validator.validate_fact("partner", allowed_partners)
        validate_trumps(validator, get_fixed_suit(rules))
        if has_partner:
            validator.validate_fact("called", default=None)
        if contract == "allstich":
            validator.validate_fact("result", PLAIN_RESULTS)
        elif validator.facts.get(PLAYING_ON_FACT):
            validator.validate_fact("result", SLAM_RESULTS)
        elif validator.validate_fact("result") == "won":
            validator.validate_fact("first_five")
        validator.validate_fact("top_trumps")

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        price = calculate_price(hand, rules)
        amount = price.value if hand["result"] in WON_RESULTS else -price.value
        payments = split_payments(self.get_declaring_side(hand), amount, self.seat_count)
        if "trumps" in hand and "suit" not in carry and not get_fixed_suit(rules):
            carry = merge_dicts(carry, {"suit": hand["trumps"]})
        return Outcome(payments, price.reasons, carry)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        rows = []
        suit = get_fixed_suit(rules) or UNKNOWN_SUIT
        for contract in CONTRACTS:
            partner = 1 if contract in PARTNER_CONTRACTS else None
            for answer in (build_plain_answer(contract), build_preferred_answer(contract, suit)):
                facts = merge_dicts(answer.facts, {"partner": partner})
                rows.append(build_sample_row(answer.label, facts, PLAIN_RESULTS))
        return rows + [
            build_sample_row("sample.slam", {"contract": "frage", "partner": 1}, SLAM_RESULTS),
            build_sample_row("sample.solo-slam", {"contract": "solo"}, SLAM_RESULTS),
        ]

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction

        # Defined here so that the auction module is loaded only in live play.
        class FirstDealAuction(Auction):
            """Leaves the preferred bids blank, so that the others have their usual keys."""

            def is_bid_allowed(
                self, bid: Bid, seat: int, calls: Calls, seat_order: list[int]
            ) -> bool:
                if "preferred" in bid.facts:
                    return False
                return super().is_bid_allowed(bid, seat, calls, seat_order)

        suit = get_preferred_suit(deal)
        ladder = []
        for contract, group in (
            ("frage", None),
            ("grossfrage", "grossfrage-key"),
            ("solo", "solo-key"),
            ("allstich", "solo-key"),
        ):
            append_bids(ladder, contract, suit or UNKNOWN_SUIT, group)
        auction_class = Auction if suit else FirstDealAuction
        return auction_class(
            ladder, can_elder_hold=True, is_duel=True, all_pass_facts={"contract": "forced"}
        )

    def is_partner_hidden(self, hand: Hand) -> bool:
        return hand["contract"] == "frage"

    def get_trick_target(self, hand: Hand) -> str:
        if hand.get("contract") == "allstich" or hand.get(PLAYING_ON_FACT):
            return "needs-all"
        return super().get_trick_target(hand)

    def evaluate_tricks(
        self, hand: Hand, tricks: TrickCount, deal: Deal
    ) -> Facts | QuestionSpec | None:
        if hand["contract"] == "allstich":
            return evaluate_all_tricks(tricks, PLAIN_RESULTS)
        if tricks.has_won_first(TRICKS_TO_WIN):
            stop_facts: Facts = {"result": "won", "first_five": True}
            return evaluate_play_on(hand, tricks, TRICKS_TO_WIN, stop_facts, SLAM_RESULTS)
        if tricks.declarer_count >= TRICKS_TO_WIN:
            return {"result": "won", "first_five": False}
        if tricks.declarer_count + tricks.remaining_count < TRICKS_TO_WIN:
            return {"result": "lost"}
        return None

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        other_trumps = "A K Q J 10 9 8" if trumps in RED_SUITS else "A K J 10 9 8"
        return [
            ("ranking.matadors", "♣Q %s7 ♠Q" % SUIT_SYMBOLS[trumps]),
            ("ranking.other-trumps", other_trumps),
            ("ranking.red", "A K Q J 10 9 8 7"),
            ("ranking.black", "A K J 10 9 8 7"),
        ]

    def get_status_phrases(self, deal: Deal) -> list[str]:
        suit = get_preferred_suit(deal)
        return ["status." + suit] if suit else []


GAME = GermanSolo()
