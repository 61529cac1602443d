"""Bavarian Schafkopf with the long pack: four players and 120 card points.

Laufende are the highest trumps held in sequence by one side. Legen and Stoß each double the price.
The Stock is a pool. The rules and their sources are in seeds/schafkopf.md.
"""

from spadille.scoring.card_points import (
    ALL_PASS_ANSWERS,
    ALL_TRICKS,
    LOSING_BANDS,
    LOST_A_TRICK,
    NO_DECLARER_ANSWER,
    NO_DECLARER_CONTRACTS,
    build_band_answers,
    build_ramsch_loser_answers,
    get_margin,
    is_band_won,
    validate_ramsch_loser,
)
from spadille.scoring.facts import NOBODY, SEAT, SUIT_SYMBOLS, SUITS, YES_NO, merge_dicts
from spadille.scoring.game import (
    STAGE_CONTRACT,
    STAGE_DISPLAY,
    STAGE_PARTNER,
    STAGE_RESULT,
    Game,
    QuestionSpec,
    build_partner_answers,
)
from spadille.scoring.number_ranges import make_number_answer_builder, spread_numbers
from spadille.scoring.price import Outcome, Price, split_payments
from spadille.scoring.questions import (
    Answer,
    AnswerGroup,
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
)
from spadille.scoring.rules import FACTORS, Setting
from spadille.scoring.validation import InvalidValueError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.validation import HandValidator

CONTRACTS = ("rufspiel", "farbwenz", "geier", "wenz", "solo", "sie")
# A bid is a contract, with "-tout" added if its declarer undertakes to win every trick. A bid's
# index in BIDS is its rank. After a live auction, the transient fact "_rung" is the winning rank.
BIDS = CONTRACTS[:-1] + ("farbwenz-tout", "geier-tout", "wenz-tout", "solo-tout", "sie")

CARD_POINT_BANDS = LOSING_BANDS + ("61-90", "91-or-more", ALL_TRICKS)
CALLABLE_SUITS = ("clubs", "spades", "diamonds")  # hearts are trumps in a Rufspiel
DOUBLING_COUNTS = range(5)
# Wenz and Geier have four trumps, but some tables continue the sequence through the Aces.
MAX_LAUFENDE = {"rufspiel": 14, "solo": 14, "farbwenz": 11, "wenz": 8, "geier": 8}


def parse_bid(bid: str) -> Facts:
    """Return the facts "contract" and "tout" for `bid`, an item of BIDS."""
    return {"contract": bid.split("-")[0], "tout": bid.endswith("-tout")}


def get_min_laufende(contract: str, rules: Rules) -> int:
    """Return the smallest number of Laufende that is paid in `contract`."""
    if contract in ("wenz", "geier"):
        return rules["min_laufende_wenz"]
    return rules["min_laufende"]


def build_bid_answers(*bids: str) -> list[Answer]:
    return [Answer("contract." + bid, parse_bid(bid)) for bid in bids]


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the contracts that fit the declarer and partner in `hand`, the most common first."""
    if hand["declarer"] is None:
        return ALL_PASS_ANSWERS
    if hand.get("partner") is not None:
        return build_bid_answers("rufspiel")
    touts = AnswerGroup(
        "touts",
        lambda: build_bid_answers("solo-tout", "wenz-tout", "geier-tout", "farbwenz-tout", "sie"),
    )
    rare_contracts = AnswerGroup("more", build_bid_answers("farbwenz") + [touts])
    return build_bid_answers("rufspiel", "solo", "wenz", "geier") + [rare_contracts]


def build_count_answers(fact: str, counts: tuple[int, ...]) -> list[Answer]:
    """Return an answer for each of `counts`, where `fact` is "legen" or "stoss"."""
    return [Answer("%s.is:%d" % (fact, count), {fact: count}) for count in counts]


def build_doubling_answers(fact: str) -> Answers:
    """Return "none" and every count of `fact`, which is "legen" or "stoss"."""
    return [Answer("none", {fact: None})] + build_count_answers(fact, (1, 2, 3, 4))


def build_stoss_and_legen_answers() -> Answers:
    """Return one or two of either doubling, with three or four on the fifth key."""
    high_counts = AnswerGroup(
        "more", lambda: build_count_answers("stoss", (3, 4)) + build_count_answers("legen", (3, 4))
    )
    low_counts = build_count_answers("stoss", (1, 2)) + build_count_answers("legen", (1, 2))
    return low_counts + [high_counts]


def build_result_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the bands of card points, with Stoß and Legen on the fifth key."""
    doublings = AnswerGroup("doubled", build_stoss_and_legen_answers, "ask.doubled")
    return build_band_answers(CARD_POINT_BANDS, hand["tout"], doublings)


def build_laufende_answers(hand: Hand, deal: Deal) -> Answers:
    """Return "fewer than the minimum", then every number of Laufende that is paid."""
    contract = hand["contract"]
    min_count = get_min_laufende(contract, deal.rules)
    too_few_answer = None
    if min_count > 1:
        # The answer repeats the contract, so that a correction to a contract with another minimum
        # asks the question again.
        facts: Facts = {"laufende": None, "contract": contract}
        too_few_answer = Answer("fewer-than:%d" % min_count, facts)
    counts = range(min_count, MAX_LAUFENDE[contract] + 1)
    build_answer = make_number_answer_builder("laufende")
    return [too_few_answer] + spread_numbers(counts, build_answer, (1, 1, 1))


def evaluate_declared_game(hand: Hand, rules: Rules) -> tuple[Price, bool]:
    """Return what one loser pays one winner before any doubling, and whether the declarers won."""
    contract = hand["contract"]
    price = Price(rules).add_entry("rufspiel" if contract == "rufspiel" else "solo")
    needs_all_tricks = hand["tout"] or contract == "sie"
    if not needs_all_tricks:
        margin = get_margin(hand["took"], CARD_POINT_BANDS)
        if margin >= 1:
            price.add_amount("schneider", rules["unit"])
        if margin >= 2:
            price.add_amount("schwarz", rules["unit"])
    laufende_count = hand.get("laufende", 0)
    if laufende_count >= get_min_laufende(contract, rules):
        price.add_amount("laufende", rules["unit"] * laufende_count)
    required_margin = 0
    if needs_all_tricks:
        price.multiply_by("sie" if contract == "sie" else "tout")
        required_margin = 2
    return price, is_band_won(hand["took"], CARD_POINT_BANDS, required_margin)


def evaluate_ramsch(hand: Hand, rules: Rules) -> tuple[Price, bool]:
    """Return the price of a Ramsch before any Legen, and whether a Durchmarsch won it."""
    if "durchmarsch" in hand:  # priced as a Solo that was won Schwarz
        return Price(rules).add_amount("durchmarsch", rules["solo"] + 2 * rules["unit"]), True
    price = Price(rules).add_amount("ramsch", rules["unit"])
    return price.multiply_by("trickless", 2 ** hand["trickless"]), False


def settle_stock(outcome: Outcome, hand: Hand, is_won: bool) -> None:
    """Update `outcome` for a Rufspiel: winners take the Stock, and losers double it.

    If the Stock is odd, the declarer's share is the larger one.
    """
    stock = outcome.carry.get("pool", 0)
    if not stock:
        return
    sign = 1 if is_won else -1
    partner_share = stock // 2
    outcome.payments[hand["declarer"]] += sign * (stock - partner_share)
    outcome.payments[hand["partner"]] += sign * partner_share
    outcome.reasons.append("stock-%s:%d" % ("won" if is_won else "lost", stock))
    outcome.carry = merge_dicts(outcome.carry, {"pool": stock - sign * stock})


class Schafkopf(Game):
    name = "schafkopf"
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("contract", NO_DECLARER_CONTRACTS + CONTRACTS),
        ("tout", YES_NO),
        ("took", CARD_POINT_BANDS + (LOST_A_TRICK,)),
        ("laufende", range(15)),
        ("loser", SEAT),
        ("trickless", range(4)),  # in a Ramsch, how many players took no trick
        ("durchmarsch", SEAT),  # in a Ramsch, who took every trick
        ("legen", DOUBLING_COUNTS),
        ("stoss", DOUBLING_COUNTS),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("rufspiel", 20),
        Setting("solo", 50),
        Setting("unit", 10),
        Setting("min_laufende", 3, range(1, 9)),
        Setting("min_laufende_wenz", 2, range(1, 9)),
        Setting("tout", 2, FACTORS),
        Setting("sie", 4, FACTORS),
        Setting("stake", 10),
    )
    house_rules = (
        Setting("ramsch", True),
        Setting("durchmarsch", False),
        Setting("stock", False),
    )
    questions = (
        QuestionSpec(
            "declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, NO_DECLARER_ANSWER)
        ),
        QuestionSpec(
            "partner",
            STAGE_PARTNER,
            build_partner_answers,
            when=lambda hand, deal: hand["declarer"] is not None,
        ),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec("trumps", STAGE_DISPLAY, build_suit_answers("trumps")),
        QuestionSpec("called", STAGE_DISPLAY, build_suit_answers("called")),
        QuestionSpec("loser", STAGE_RESULT, build_ramsch_loser_answers),
        QuestionSpec(
            "trickless", STAGE_RESULT, lambda hand, deal: build_value_answers("trickless", range(4))
        ),
        # The doublings are normally on the fifth key of "took". Ramsch and Sie do not ask "took".
        QuestionSpec(
            "legen",
            STAGE_RESULT,
            lambda hand, deal: build_doubling_answers("legen"),
            when=lambda hand, deal: hand["contract"] in ("ramsch", "sie"),
            is_extra=True,
        ),
        QuestionSpec(
            "stoss", STAGE_RESULT, lambda hand, deal: build_doubling_answers("stoss"), is_extra=True
        ),
        QuestionSpec("took", STAGE_RESULT, build_result_answers),
        QuestionSpec(
            "laufende",
            STAGE_RESULT,
            build_laufende_answers,
            when=lambda hand, deal: deal.rules["unit"] > 0,
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        allowed_contracts = None if rules["ramsch"] else ("passed",) + CONTRACTS
        contract = validator.require_fact("contract", allowed_contracts)
        allowed_declarers = NOBODY if contract in NO_DECLARER_CONTRACTS else None
        declarer = validator.validate_fact("declarer", allowed_declarers)
        if contract == "passed":
            return
        validator.validate_fact("legen", default=None)

        if contract == "ramsch":
            validator.validate_fact("stoss", (0,), default=None)
            if validate_ramsch_loser(validator, rules["durchmarsch"]):
                # Three players without a trick make a Durchmarsch, if the table plays that rule.
                max_trickless = 2 if rules["durchmarsch"] else 3
                validator.validate_fact("trickless", range(max_trickless + 1), default=0)
            return

        validator.validate_fact("stoss", default=None)
        if contract == "rufspiel":
            validator.validate_fact("partner", validator.get_other_seats(declarer))
            is_tout = validator.validate_fact("tout", (False,))
        else:
            validator.validate_fact("partner", NOBODY)
            is_tout = validator.validate_fact("tout")

        bid = contract + "-tout" if is_tout and contract != "sie" else contract
        min_rank = validator.facts.get("_rung", 0)
        if BIDS.index(bid) < min_rank:
            raise InvalidValueError("contract", bid, BIDS[min_rank:])

        if contract == "sie":  # the declarer holds the eight highest trumps
            validator.validate_fact("took", (ALL_TRICKS,))
            validator.validate_fact("laufende", (8,))
            return
        if contract == "rufspiel":
            validator.validate_fact("called", CALLABLE_SUITS, default=None)
        elif contract in ("solo", "farbwenz"):
            validator.validate_fact("trumps", default=None)
        validator.validate_fact("took", None if is_tout else CARD_POINT_BANDS)
        validator.validate_fact("laufende", range(MAX_LAUFENDE[contract] + 1), default=None)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        contract = hand["contract"]
        if contract == "passed":
            stake = Price(rules)
            if rules["stock"] and rules["stake"]:
                stake.add_entry("stake")
                stock = carry.get("pool", 0) + stake.value * self.seat_count
                carry = merge_dicts(carry, {"pool": stock})
            return Outcome([-stake.value] * self.seat_count, stake.reasons, carry)

        if contract == "ramsch":
            price, is_won = evaluate_ramsch(hand, rules)
            side = (hand["durchmarsch" if is_won else "loser"],)
        else:
            price, is_won = evaluate_declared_game(hand, rules)
            side = self.get_declaring_side(hand)
        for doubling in ("legen", "stoss"):
            price.multiply_by(doubling, 2 ** hand.get(doubling, 0))
        payments = split_payments(side, price.value if is_won else -price.value, self.seat_count)
        outcome = Outcome(payments, price.reasons, carry)
        if rules["stock"] and contract == "rufspiel":
            settle_stock(outcome, hand, is_won)
        return outcome

    def get_side_payments(self, hand: Hand, name: str, figures: list[int]) -> dict[int, int] | None:
        if name not in ("stock-won", "stock-lost"):
            return None
        sign = 1 if name == "stock-won" else -1
        partner_share = figures[0] // 2
        declarer_share = figures[0] - partner_share
        return {hand["declarer"]: sign * declarer_share, hand["partner"]: sign * partner_share}

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import SampleRow

        def build_row(phrase: str, bid: str, won_band: str, lost_band: str | None) -> SampleRow:
            partner = 1 if bid == "rufspiel" else None
            hand = merge_dicts(parse_bid(bid), {"declarer": 0, "partner": partner})
            lost_hand = merge_dicts(hand, {"took": lost_band}) if lost_band else None
            return SampleRow(phrase, merge_dicts(hand, {"took": won_band}), lost_hand)

        rows = []
        for bid, phrase in (("rufspiel", "contract.rufspiel"), ("solo", "any-solo")):
            rows.append(build_row(phrase, bid, "61-90", "31-60"))
            rows.append(build_row("with-schneider:" + phrase, bid, "91-or-more", "30-or-less"))
            rows.append(build_row("with-schwarz:" + phrase, bid, ALL_TRICKS, "no-trick"))
        rows.append(build_row("tout", "solo-tout", ALL_TRICKS, LOST_A_TRICK))
        rows.append(build_row("contract.sie", "sie", ALL_TRICKS, None))
        if rules["ramsch"]:
            rows.append(SampleRow("contract.ramsch", None, {"contract": "ramsch", "loser": 0}))
        if rules["ramsch"] and rules["durchmarsch"]:
            rows.append(SampleRow("durchmarsch", {"contract": "ramsch", "durchmarsch": 0}, None))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        """Return an auction whose bids are minimums. The winner then chooses the contract."""
        from spadille.scoring.auction import Auction, Bid

        ladder = [Bid("rufspiel", 0, {})]
        for rank in range(1, len(BIDS)):
            group = None  # Solo has a key of its own
            if rank < BIDS.index("solo"):
                group = "wenzes"
            elif rank > BIDS.index("solo"):
                group = "touts"
            ladder.append(Bid(BIDS[rank], rank, {"_rung": rank, "partner": None}, group))
        ladder[-1].is_unique = True  # a Sie needs every Ober and Unter
        return Auction(ladder, can_elder_hold=True, all_pass_facts=NO_DECLARER_ANSWER.facts)

    def is_partner_hidden(self, hand: Hand) -> bool:
        return hand["contract"] == "rufspiel"

    def get_trick_target(self, hand: Hand) -> str:
        if hand.get("tout") or hand["contract"] == "sie":
            return "needs-all"
        return "needs-points:61"

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        contract = hand.get("contract")
        trump_courts = "QJ"  # Q is the Ober and J is the Unter
        if contract in ("wenz", "farbwenz"):
            trump_courts = "J"
        elif contract == "geier":
            trump_courts = "Q"
        trump_cards = [symbol + court for court in trump_courts for symbol in "♣♠♥♦"]
        plain_courts = [court for court in "KQJ" if court not in trump_courts]
        plain_suit = "A 10 %s 9 8 7" % " ".join(plain_courts)
        if contract in ("rufspiel", "ramsch"):
            trumps = "hearts"
        if contract not in ("wenz", "geier"):
            trump_cards.append(SUIT_SYMBOLS[trumps] + plain_suit)
        return [("ranking.trumps", " ".join(trump_cards)), ("ranking.plain", plain_suit)]


GAME = Schafkopf()
