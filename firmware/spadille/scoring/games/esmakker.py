"""Esmakker whist, the Danish call-ace whist.

A contract is either a bid of tricks, played with the holder of a called Ace, or a nolo, in which
up to three players each try to avoid tricks. The rules and their sources are in seeds/esmakker.md.
"""

from spadille.scoring.facts import NOBODY, SEAT, SUITS, YES_NO, merge_dicts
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
    PASSED_ANSWER,
    Answer,
    AnswerGroup,
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
    build_yes_no_answers,
)
from spadille.scoring.rules import FACTORS, Setting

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

TRICK_COUNT = 13

ADDITIONS = ("gode", "sans", "halve", "vip")  # each multiplies the price of a bid of tricks
TRICK_CONTRACTS = ("plain",) + ADDITIONS
ANY_SUIT_CONTRACTS = ("halve", "vip")  # the declarer does not choose trumps, so they may be clubs

NOLO_CONTRACTS = ("sol", "ren-sol", "halv-bordlaegger", "bordlaegger")
LOWEST_NOLO_BID = 9  # Sol ranks just above a plain 9, Ren sol just above a plain 10, and so on
NOLO_RESULTS = ("won", "lost")
# For each player of a nolo: the fact that holds the seat, and the fact that holds the result.
NOLO_PLAYER_FACTS = (("declarer", "result"), ("second", "second_result"), ("third", "third_result"))


def get_allowed_bids(rules: Rules) -> range:
    return range(rules["lowest_bid"], TRICK_COUNT + 1)


def get_nolo_trick_limit(hand: Hand) -> int:
    """Return the most tricks that a player of the nolo in `hand` may take and still win."""
    return 1 if hand["contract"] == "sol" else 0


def build_nolo_answers() -> Answers:
    return [
        Answer("contract." + contract, {"contract": contract, "bid": None, "partner": None})
        for contract in NOLO_CONTRACTS
    ]


NOLO_GROUP = AnswerGroup("nolos", build_nolo_answers, "ask.contract")


def build_partner_or_nolo_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the four players, with the nolos on the fifth key."""
    return list(build_partner_answers(hand, deal))[:4] + [NOLO_GROUP]


def build_bid_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the three lowest bids, a group of the higher bids, and the nolos."""
    bids = get_allowed_bids(deal.rules)
    return spread_numbers(bids, make_number_answer_builder("bid"), (1, 1, 1)) + [NOLO_GROUP]


def build_trump_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the four suits, and "no trumps" for a contract that can end without any."""
    fifth_key = None
    if hand["contract"] in ANY_SUIT_CONTRACTS:
        fifth_key = Answer("no-trumps", {"trumps": None})
    return build_suit_answers("trumps") + [fifth_key]


def build_trick_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the trick counts from the bid upwards, with those below the bid on the fifth key."""
    bid = hand["bid"]
    build_answer = make_number_answer_builder("tricks")
    below_bid = AnswerGroup(
        "down", lambda: spread_numbers(range(bid - 1, -1, -1), build_answer, (1, 1, 1, 5))
    )
    return spread_numbers(range(bid, TRICK_COUNT + 1), build_answer, (1, 1, 1)) + [below_bid]


def build_joiner_question(seat_fact: str) -> QuestionSpec:
    """Return the question "Who else played the nolo?", whose answer is stored in `seat_fact`."""
    return QuestionSpec(
        seat_fact,
        STAGE_CONTRACT,
        lambda hand, deal: build_seat_answers(seat_fact, 4, Answer("nobody", {seat_fact: None})),
    )


def build_nolo_result_question(seat_fact: str, result_fact: str) -> QuestionSpec:
    """Return the question whether the nolo player named by `seat_fact` won."""

    def build_answers(hand: Hand, deal: Deal) -> Answers:
        return [Answer("result." + result, {result_fact: result}) for result in NOLO_RESULTS]

    return QuestionSpec(
        result_fact, STAGE_RESULT, build_answers, prompt="ask.nolo", about=seat_fact
    )


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that one loser pays one winner for a bid of tricks."""
    contract = hand["contract"]
    bid = hand["bid"]
    rate = rules["rate"] * rules["step"] ** (bid - rules["lowest_bid"])
    price = Price(rules).add_amount("rate", rate, bid)
    if contract == "vip":
        price.multiply_by("vip_%d" % hand["turned"])
    elif contract != "plain":
        price.multiply_by(contract)
    if hand.get("clubs"):
        price.multiply_by("clubs")
    overtricks = hand["tricks"] - bid
    if overtricks < 0:
        price.multiply_by("down", -overtricks).multiply_by("undertrick")
    else:
        price.multiply_by("over" if overtricks else "made", rules["made"] + overtricks)
    if hand["tricks"] in (0, TRICK_COUNT):
        price.multiply_by("slam")
    return price


class Esmakker(Game):
    name = "esmakker"
    trick_count = TRICK_COUNT
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("bid", range(7, TRICK_COUNT + 1)),
        ("contract", ("passed",) + TRICK_CONTRACTS + NOLO_CONTRACTS),
        ("turned", range(1, 4)),  # in Vip, which of the kitty's three cards made trumps
        ("clubs", YES_NO),
        ("tricks", range(TRICK_COUNT + 1)),
        ("result", NOLO_RESULTS),
        ("second", SEAT),
        ("second_result", NOLO_RESULTS),
        ("third", SEAT),
        ("third_result", NOLO_RESULTS),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("rate", 1),
        Setting("step", 2, range(1, 5)),
        Setting("gode", 2, FACTORS),
        Setting("sans", 2, FACTORS),
        Setting("halve", 2, FACTORS),
        Setting("vip_1", 2, FACTORS),
        Setting("vip_2", 4, FACTORS),
        Setting("vip_3", 8, range(1, 17)),
        Setting("slam", 2, FACTORS),
        Setting("sol", 4),
        Setting("ren_sol", 8),
        Setting("halv_bordlaegger", 16),
        Setting("bordlaegger", 32),
    )
    house_rules = (
        Setting("lowest_bid", 8, (7, 8)),
        Setting("made", 2, FACTORS),
        Setting("undertrick", 1, FACTORS),
        Setting("clubs", 1, FACTORS),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, PASSED_ANSWER)),
        QuestionSpec("partner", STAGE_PARTNER, build_partner_or_nolo_answers),
        QuestionSpec("bid", STAGE_CONTRACT, build_bid_answers),
        QuestionSpec(
            "contract",
            STAGE_CONTRACT,
            lambda hand, deal: build_value_answers("contract", TRICK_CONTRACTS),
            prompt="ask.addition",
        ),
        QuestionSpec("called", STAGE_DISPLAY, lambda hand, deal: build_suit_answers("called")),
        QuestionSpec(
            "turned", STAGE_CONTRACT, lambda hand, deal: build_value_answers("turned", range(1, 4))
        ),
        QuestionSpec(
            "clubs",
            STAGE_CONTRACT,
            lambda hand, deal: build_yes_no_answers("clubs"),
            when=lambda hand, deal: deal.rules["clubs"] > 1,
        ),
        QuestionSpec("trumps", STAGE_DISPLAY, build_trump_answers),
        QuestionSpec("tricks", STAGE_RESULT, build_trick_answers),
        build_joiner_question("second"),
        build_joiner_question("third"),
        build_nolo_result_question("declarer", "result"),
        build_nolo_result_question("second", "second_result"),
        build_nolo_result_question("third", "third_result"),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contract = validator.require_fact("contract")
        if contract == "passed":
            return
        declarer = validator.validate_fact("declarer")

        if contract in NOLO_CONTRACTS:
            validator.validate_fact("partner", NOBODY)
            validator.validate_fact("bid", NOBODY)
            validator.validate_fact("result")
            nolo_seats = [declarer]
            for seat_fact, result_fact in NOLO_PLAYER_FACTS[1:]:
                other_seats = validator.get_other_seats(*nolo_seats)
                joiner = validator.validate_fact(seat_fact, other_seats, default=None)
                if joiner is None:
                    break
                nolo_seats.append(joiner)
                validator.validate_fact(result_fact)
            return

        validator.validate_fact("partner", validator.get_other_seats(declarer), default=None)
        validator.validate_fact("bid", get_allowed_bids(rules))
        validator.validate_fact("called", default=None)
        validator.validate_fact("tricks")
        if contract == "vip":
            validator.validate_fact("turned")

        is_clubs = None  # stays None if the fact does not apply or is not yet known
        if contract in ANY_SUIT_CONTRACTS:
            has_club_trumps = validator.facts.get("trumps") == "clubs"
            is_clubs = validator.validate_fact("clubs", default=has_club_trumps)
        if is_clubs or contract == "gode":
            validator.validate_fact("trumps", ("clubs",))
        elif is_clubs is False:
            validator.validate_fact("trumps", ("spades", "hearts", "diamonds"), default=None)
        elif contract != "sans":
            validator.validate_fact("trumps", default=None)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        contract = hand["contract"]
        payments = [0] * self.seat_count
        if contract == "passed":
            return Outcome(payments, [], carry)
        side = self.get_declaring_side(hand)

        if contract in TRICK_CONTRACTS:
            price = calculate_price(hand, rules)
            amount = price.value if hand["tricks"] >= hand["bid"] else -price.value
            return Outcome(split_payments(side, amount, self.seat_count), price.reasons, carry)

        # Each player of a nolo wins or loses alone, and settles with everyone not playing it.
        price = Price(rules).add_entry(contract.replace("-", "_"))
        for nolo_seat, (_, result_fact) in zip(side, NOLO_PLAYER_FACTS):
            amount = price.value if hand[result_fact] == "won" else -price.value
            for seat in range(self.seat_count):
                if seat not in side:
                    payments[nolo_seat] += amount
                    payments[seat] -= amount
        if len(side) > 1:
            price.reasons.append("each-alone")
        return Outcome(payments, price.reasons, carry)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import SampleRow, build_sample_row

        rows = []
        sample_bids = [("plain", bid) for bid in get_allowed_bids(rules)]
        sample_bids += [(addition, 9) for addition in ADDITIONS]
        for contract, bid in sample_bids:
            hand: Hand = {"declarer": 0, "partner": 1, "contract": contract, "bid": bid}
            phrase = "bid.%s:%d" % (contract, bid)
            if contract == "vip":
                hand["turned"] = 1
                phrase = "first-vip:%d" % bid
            won_hand = merge_dicts(hand, {"tricks": bid})
            lost_hand = merge_dicts(hand, {"tricks": bid - 1})
            rows.append(SampleRow(phrase, won_hand, lost_hand))
        for contract in NOLO_CONTRACTS:
            hand = {"contract": contract}
            rows.append(build_sample_row("contract." + contract, hand, NOLO_RESULTS))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction, Bid

        # Each number of tricks has three ranks: the plain bid, a nolo, and the equal additions.
        ladder = []
        for trick_count in get_allowed_bids(deal.rules):
            plain_rank = 3 * trick_count
            group = "tricks:%d" % trick_count
            for contract in TRICK_CONTRACTS:
                rank = plain_rank if contract == "plain" else plain_rank + 2
                facts: Facts = {"contract": contract, "bid": trick_count}
                ladder.append(Bid("%s:%d" % (contract, trick_count), rank, facts, group))
                nolo_index = trick_count - LOWEST_NOLO_BID
                if contract == "plain" and 0 <= nolo_index < len(NOLO_CONTRACTS):
                    nolo = NOLO_CONTRACTS[nolo_index]
                    nolo_bid = Bid(nolo, plain_rank + 1, {"contract": nolo}, "nolos")
                    nolo_bid.joiner_facts = ("second", "third")
                    ladder.append(nolo_bid)
        return Auction(
            ladder,
            can_elder_hold=True,
            is_duel=True,
            has_sliding_keys=True,
            must_hold_same_bid=True,
        )

    def is_partner_hidden(self, hand: Hand) -> bool:
        return hand["contract"] in TRICK_CONTRACTS and hand["contract"] != "halve"

    def get_declaring_side(self, hand: Hand) -> tuple[int, ...]:
        seats = [hand.get(fact) for fact in ("declarer", "partner", "second", "third")]
        return tuple([seat for seat in seats if seat is not None])

    def get_trick_target(self, hand: Hand) -> str:
        if hand["contract"] in TRICK_CONTRACTS:
            return "needs:%d" % hand["bid"]
        return "needs-at-most-one" if get_nolo_trick_limit(hand) else "needs-none"

    def evaluate_tricks(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Facts | None:
        if hand["contract"] in TRICK_CONTRACTS:
            if tricks.remaining_count:  # every trick changes the price, so all are counted
                return None
            return {"tricks": tricks.declarer_count}
        results: Facts = {}
        for seat, (_, result_fact) in zip(self.get_declaring_side(hand), NOLO_PLAYER_FACTS):
            spare_count = get_nolo_trick_limit(hand) - tricks.count_won_by(seat)
            if 0 <= spare_count < tricks.remaining_count:
                return None  # this player has not lost yet, but still can
            results[result_fact] = "lost" if spare_count < 0 else "won"
        return results

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        king_to_two = "K Q J 10 9 8 7 6 5 4 3 2"
        if hand.get("contract") in NOLO_CONTRACTS:
            return [("ranking.nolo", king_to_two + " A")]
        return [("ranking.every-suit", "A " + king_to_two)]


GAME = Esmakker()
