"""Auction Quadrille: the highest bidder plays alone for 4 to 10 tricks and settles with a pool.

The rules and their sources are in seeds/auction-quadrille.md. Besides the pool, the carry holds
"deals": the number of deals played in the current match.
"""

from spadille.scoring.facts import SEAT, SUITS, YES_NO, merge_dicts
from spadille.scoring.game import STAGE_CONTRACT, STAGE_DISPLAY, STAGE_RESULT, Game, QuestionSpec
from spadille.scoring.games._play_on import evaluate_all_tricks
from spadille.scoring.price import Outcome, Price, split_payments
from spadille.scoring.questions import (
    PASSED_ANSWER,
    Answer,
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
    build_yes_no_answers,
)
from spadille.scoring.rules import FACTORS, Setting
from spadille.scoring.validation import REQUIRED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.trick_count import TrickCount
    from spadille.scoring.validation import HandValidator

DEALS_PER_ROUND = 4

MIN_BID = 4
MAX_BID = 10
BIDS = range(MIN_BID, MAX_BID + 1)
HIGH_VOLE_MIN_BID = 7  # from this bid up, a vole pays "high_vole" instead of "vole"

# A vole is all ten tricks. The transient fact "_vole" is set once one is announced in live play.
ANNOUNCED_VOLE_RESULTS = ("announced-won", "announced-lost")
RESULTS = ("won", "lost", "vole") + ANNOUNCED_VOLE_RESULTS
MAX_BID_RESULTS = ("lost", "vole") + ANNOUNCED_VOLE_RESULTS  # making a bid of 10 is a vole
LOST_RESULTS = ("lost", "announced-lost")

# The three highest trumps. Each is a fact whose value is the seat that was dealt the card.
MATADORS = ("spadille", "manille", "basto")


def has_matador_draw(rules: Rules) -> bool:
    """Return whether the holders of the matadors draw counters from the pool under `rules`."""
    if rules["no_pool"] or rules["no_draw"]:
        return False
    return any(rules[card] for card in MATADORS)


def has_matador_payment(hand: Hand, deal: Deal) -> bool:
    """Return whether it changes a payment in `hand` if the declarer held all three matadors."""
    rules = deal.rules
    return rules["matadors"] > 0 or (hand["result"] in LOST_RESULTS and rules["lost_matadors"] > 0)


def has_all_matadors(hand: Hand) -> bool:
    """Return whether the declarer of `hand` held all three matadors."""
    return hand.get("matadors") or all(hand.get(card) == hand["declarer"] for card in MATADORS)


def build_holder_question(card: str) -> QuestionSpec:
    """Return the question "Who held the matador `card`?"."""
    return QuestionSpec(
        card,
        STAGE_RESULT,
        build_seat_answers(card, 4),
        when=lambda hand, deal: has_matador_draw(deal.rules),
    )


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that the declarer wins or loses in `hand`."""
    price = Price(rules).add_amount("bid", hand["bid"]).add_entry("game")
    if has_all_matadors(hand):
        price.add_entry("matadors")
    if hand["result"] == "vole":
        price.add_entry("high_vole" if hand["bid"] >= HIGH_VOLE_MIN_BID else "vole")
    if hand["double"]:
        price.multiply_by("double")
    if hand["result"] in ANNOUNCED_VOLE_RESULTS:
        price.add_entry("announced")
    return price


def calculate_consolation(hand: Hand, rules: Rules) -> int:
    """Return the amount that a beaten declarer pays each opponent in addition to the price."""
    consolation = rules["consolation"]
    if has_all_matadors(hand):
        consolation += rules["lost_matadors"]
    if hand["double"]:
        consolation *= rules["double"]
    return consolation


def settle_played_hand(hand: Hand, rules: Rules) -> tuple[list[int], list[str]]:
    """Return the payments and reasons of `hand`, excluding the stake.

    The payments need not sum to zero: the pool pays or receives the difference.
    """
    declarer = hand["declarer"]
    price = calculate_price(hand, rules)
    amount = price.value
    reasons = price.reasons
    consolation = 0
    if hand["result"] in LOST_RESULTS:
        amount = -amount
        consolation = calculate_consolation(hand, rules)
    if rules["no_pool"]:
        payments = split_payments((declarer,), amount - consolation, 4)
    else:
        payments = split_payments((declarer,), -consolation, 4)
        payments[declarer] += amount
    if consolation:
        reasons.append("consolation:%d" % consolation)
    if has_matador_draw(rules):
        for card in MATADORS:
            payments[hand[card]] += rules[card]
        reasons.append("draws:%d:%d:%d" % (rules["spadille"], rules["manille"], rules["basto"]))
    return payments, reasons


def count_match_deals(rules: Rules) -> int:
    """Return the number of deals in a complete match."""
    return (rules["single_rounds"] + rules["double_rounds"]) * DEALS_PER_ROUND


def count_played_deals(rules: Rules, carry: Carry) -> int:
    """Return the number of deals played in this match. A new match follows a complete one."""
    deal_count = carry.get("deals", 0)
    return deal_count if deal_count < count_match_deals(rules) else 0


class AuctionQuadrille(Game):
    name = "auction-quadrille"
    is_clockwise = False
    trick_count = 10
    facts = (
        ("declarer", SEAT),
        ("contract", ("passed", "played")),
        ("bid", BIDS),
        ("result", RESULTS),
        ("double", YES_NO),
        ("matadors", YES_NO),
        ("spadille", SEAT),
        ("manille", SEAT),
        ("basto", SEAT),
        ("dealer", SEAT),
        ("trumps", SUITS),
    )
    tariff = (
        Setting("stake", 6),
        Setting("spadille", 2),
        Setting("manille", 1),
        Setting("basto", 1),
        Setting("game", 1),
        Setting("matadors", 2),
        Setting("vole", 20),
        Setting("high_vole", 40),
        Setting("announced", 200),
        Setting("consolation", 1),
        Setting("lost_matadors", 1),
        Setting("double", 2, FACTORS),
    )
    pool_settings = ("stake",) + MATADORS
    house_rules = (
        Setting("no_pool", False),
        Setting("no_draw", False),
        Setting("passed_not_counted", False),
        Setting("single_rounds", 12, range(1, 51)),
        Setting("double_rounds", 4, range(51)),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, PASSED_ANSWER)),
        QuestionSpec(
            "bid",
            STAGE_CONTRACT,
            [Answer(str(bid), {"contract": "played", "bid": bid}) for bid in BIDS],
        ),
        QuestionSpec("trumps", STAGE_DISPLAY, build_suit_answers("trumps")),
        QuestionSpec("result", STAGE_RESULT, build_value_answers("result", RESULTS)),
        build_holder_question("spadille"),
        build_holder_question("manille"),
        build_holder_question("basto"),
        QuestionSpec(
            "matadors", STAGE_RESULT, build_yes_no_answers("matadors"), when=has_matador_payment
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contract = validator.require_fact("contract")
        validator.validate_fact("dealer", default=None if rules["no_pool"] else REQUIRED)
        validator.validate_fact("double")
        if contract == "passed":
            return
        declarer = validator.validate_fact("declarer")
        validator.validate_fact("trumps", default=None)

        bid = validator.validate_fact("bid")
        allowed_results = RESULTS
        if "_vole" in validator.facts:
            allowed_results = ANNOUNCED_VOLE_RESULTS
        elif bid == MAX_BID:
            allowed_results = MAX_BID_RESULTS
        validator.validate_fact("result", allowed_results)

        if has_matador_draw(rules):
            for card in MATADORS:
                validator.validate_fact(card)
            return
        # Without a draw the holders are optional, but "matadors" must agree with those given.
        holders = [validator.validate_fact(card, default=None) for card in MATADORS]
        held_count = holders.count(declarer)
        unknown_count = holders.count(None)
        if unknown_count and held_count + unknown_count == len(MATADORS):
            validator.validate_fact("matadors", default=None)
        else:
            validator.validate_fact("matadors", (held_count == len(MATADORS),), default=None)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        is_passed = hand["contract"] == "passed"
        payments = [0] * self.seat_count
        reasons = []
        if not is_passed:
            payments, reasons = settle_played_hand(hand, rules)
        if rules["stake"] and not rules["no_pool"]:
            payments[hand["dealer"]] -= rules["stake"]
            reasons.append("stake:%d:@%d" % (rules["stake"], hand["dealer"]))

        deal_count = count_played_deals(rules, carry)
        if not (is_passed and rules["passed_not_counted"]):
            deal_count += 1
        next_carry = merge_dicts(carry, {"deals": deal_count})
        if sum(payments):
            next_carry["pool"] = carry.get("pool", 0) - sum(payments)
        return Outcome(payments, reasons, next_carry)

    def is_price_paid_by_pool(self, rules: Rules) -> bool:
        return not rules["no_pool"]

    def get_side_payments(self, hand: Hand, name: str, figures: list[int]) -> dict[int, int] | None:
        if name == "stake":
            return {hand["dealer"]: -figures[0]}
        if name == "consolation":
            return dict(enumerate(split_payments((hand["declarer"],), -figures[0], 4)))
        if name != "draws":
            return None
        draws = {}
        for card, amount in zip(MATADORS, figures):
            draws[hand[card]] = draws.get(hand[card], 0) + amount
        return draws

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        def build_row(
            phrase_name: str, bid: int, results: tuple[str, str | None], matador_holder: int = 1
        ) -> SampleRow:
            hand: Hand = {"contract": "played", "bid": bid, "dealer": 1}
            for card in MATADORS:
                hand[card] = matador_holder
            return build_sample_row("sample.%s:%d" % (phrase_name, bid), hand, results)

        rows = [build_row("bid", bid, ("won", "lost")) for bid in range(MIN_BID, MAX_BID)]
        return rows + [
            build_row("bid", MAX_BID, ("vole", "lost")),
            build_row("matadors", MIN_BID, ("won", "lost"), matador_holder=0),
            build_row("vole", MIN_BID, ("vole", None)),
            build_row("vole", HIGH_VOLE_MIN_BID, ("vole", None)),
            build_row("announced", MIN_BID, ANNOUNCED_VOLE_RESULTS),
        ]

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction, Bid

        ladder = [Bid("n:%d" % bid, bid, {"contract": "played", "bid": bid}) for bid in BIDS]
        return Auction(ladder, can_elder_hold=True)

    def get_trick_target(self, hand: Hand) -> str:
        if "_vole" in hand:
            return "needs-all"
        return "needs:%d" % hand.get("bid", MIN_BID)

    def evaluate_tricks(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Facts | None:
        if "_vole" in hand:
            return evaluate_all_tricks(tricks, ANNOUNCED_VOLE_RESULTS)
        if tricks.declarer_count + tricks.remaining_count < hand["bid"]:
            return {"result": "lost"}
        if tricks.declarer_count < hand["bid"]:
            return None
        # Trying for an unannounced vole risks nothing, so counting continues without a question.
        return evaluate_all_tricks(tricks, ("vole", "won"))

    def get_announcements(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Answers:
        if tricks.played_count or "_vole" in hand:
            return ()
        return (Answer("vole", {"_vole": True}),)

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        from spadille.scoring.games._forty_card_pack import get_trump_ranking

        return get_trump_ranking(trumps)

    def get_known_facts(self, deal: Deal) -> Facts:
        completed_rounds = count_played_deals(deal.rules, deal.carry) // DEALS_PER_ROUND
        return {"dealer": deal.dealer, "double": completed_rounds >= deal.rules["single_rounds"]}

    def get_status_phrases(self, deal: Deal) -> list[str]:
        deal_number = count_played_deals(deal.rules, deal.carry) + 1
        round_type = "double" if self.get_known_facts(deal)["double"] else "single"
        return ["status.%s:%d:%d" % (round_type, deal_number, count_match_deals(deal.rules))]

    def is_match_over(self, deal: Deal) -> bool:
        return deal.carry.get("deals", 0) >= count_match_deals(deal.rules)


GAME = AuctionQuadrille()
