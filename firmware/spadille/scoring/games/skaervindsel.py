"""Skærvindsel with 28 cards. seeds/skaervindsel.md has the rules and their sources.

A *jan* is winning or losing the majority of the tricks in a row from the first. *Tout* is an
announcement to win every trick. *Matadors* are the top trumps held in unbroken sequence.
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

PARTNER_CONTRACTS = ("longest", "better", "maloer")
SOLO_CONTRACTS = ("solo", "solo-couleur")
CONTRACTS = PARTNER_CONTRACTS + SOLO_CONTRACTS
# The allowed values of the fact "clubs" in the contracts that fix it.
CLUBS_BY_CONTRACT = {"better": (True,), "solo": (False,), "solo-couleur": (True,)}
# The allowed trumps for each value of the fact "clubs", which is None until it is known.
TRUMPS_BY_CLUBS = {True: ("clubs",), False: ("spades", "hearts", "diamonds"), None: SUITS}

PLAIN_RESULTS = ("won", "won-jan", "lost", "lost-jan")
TOUT_RESULTS = ("tout-won", "tout-lost")
WON_RESULTS = ("won", "won-jan", "tout-won")
TOUT_FACT = "_tout"  # transient: set once Tout is announced in live play
MAX_TRICKS_BEFORE_TOUT = 2

MATADOR_COUNTS = range(8)
# The bidder of Malør holds the first and third matadors, so the side cannot have 0 or 2.
MALOER_MATADOR_COUNTS = (1, 3, 4, 5, 6, 7)


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that one loser pays one winner."""
    result = hand["result"]
    price = Price(rules).add_entry("game")
    if result not in ("won", "lost"):  # a Tout includes the jan
        price.add_entry("jan")
    if result in TOUT_RESULTS:
        price.add_entry("tout")
    if hand["clubs"]:
        price.multiply_by("clubs")
    if result in WON_RESULTS:
        min_paid_matadors = 3 if rules["matadors_from_three"] else 1
        if hand.get("matadors", 0) >= min_paid_matadors:
            price.add_entry("matador", hand["matadors"])
    else:
        price.multiply_by("loss")
    if rules["solo_doubled"] and "partner" not in hand:
        price.multiply_by("solo_doubled", 2)
    if rules["maloer_doubled"] and hand["contract"] == "maloer":
        price.multiply_by("maloer_doubled", 2)
    return price


def has_matador_payment(hand: Hand, rules: Rules) -> bool:
    return hand.get("result") in WON_RESULTS and rules["matador"] > 0


# Each contract's key also says whether clubs are trumps, which saves a question.
PARTNER_CONTRACT_ANSWERS = [
    Answer("contract.longest", {"contract": "longest", "clubs": False}),
    Answer("contract.longest-clubs", {"contract": "longest", "clubs": True}),
    Answer("contract.better", {"contract": "better", "clubs": True}),
    Answer("contract.maloer", {"contract": "maloer", "clubs": False}),
    Answer("contract.maloer-clubs", {"contract": "maloer", "clubs": True}),
]
SOLO_CONTRACT_ANSWERS = [
    Answer("contract.solo", {"contract": "solo", "clubs": False}),
    Answer("contract.solo-couleur", {"contract": "solo-couleur", "clubs": True}),
]


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    if "partner" not in hand:  # the contract is entered before the partner is known
        return PARTNER_CONTRACT_ANSWERS + SOLO_CONTRACT_ANSWERS
    if hand["partner"] is None:
        return SOLO_CONTRACT_ANSWERS
    return PARTNER_CONTRACT_ANSWERS


def build_trump_answers(hand: Hand, deal: Deal) -> Answers:
    return [Answer(suit, {"trumps": suit, "clubs": suit == "clubs"}) for suit in SUITS]


class Skaervindsel(Game):
    name = "skaervindsel"
    trick_count = 7
    low_trump_cards = "10 9"
    plain_cards = "A K Q 10 9 7"
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("contract", ("passed",) + CONTRACTS),
        ("clubs", YES_NO),
        ("result", PLAIN_RESULTS + TOUT_RESULTS),
        ("matadors", MATADOR_COUNTS),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("game", 2),
        Setting("jan", 2),
        Setting("tout", 0, is_house_value=True),
        Setting("matador", 1),
        Setting("clubs", 2, FACTORS),
        Setting("loss", 2, FACTORS),
    )
    house_rules = (
        Setting("solo_doubled", False),
        Setting("maloer_doubled", False),
        Setting("matadors_from_three", False),
        Setting("queen_must_play", False),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, PASSED_ANSWER)),
        QuestionSpec("partner", STAGE_PARTNER, build_partner_answers),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec("trumps", STAGE_DISPLAY, build_trump_answers),
        QuestionSpec("clubs", STAGE_CONTRACT, build_yes_no_answers("clubs")),
        QuestionSpec("called", STAGE_DISPLAY, build_suit_answers("called")),
        QuestionSpec(
            "result",
            STAGE_RESULT,
            build_value_answers("result", PLAIN_RESULTS)
            + [AnswerGroup("tout", build_value_answers("result", TOUT_RESULTS))],
        ),
        QuestionSpec(
            "matadors",
            STAGE_RESULT,
            build_value_answers("matadors", range(4))
            + [AnswerGroup("or-more:4", build_value_answers("matadors", range(4, 8)))],
            when=lambda hand, deal: has_matador_payment(hand, deal.rules),
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        # If the holder of the queen of clubs must play, a deal cannot be passed.
        allowed_contracts = CONTRACTS if rules["queen_must_play"] else None
        contract = validator.require_fact("contract", allowed_contracts)
        if contract == "passed":
            return
        declarer = validator.validate_fact("declarer")
        has_partner = contract in PARTNER_CONTRACTS
        allowed_partners = validator.get_other_seats(declarer) if has_partner else NOBODY
        validator.validate_fact("partner", allowed_partners)

        has_club_trumps = validator.facts.get("trumps") == "clubs"
        clubs = validator.validate_fact("clubs", CLUBS_BY_CONTRACT.get(contract), has_club_trumps)
        validator.validate_fact("trumps", TRUMPS_BY_CLUBS[clubs], None)
        if has_partner:
            validator.validate_fact("called", default=None)

        allowed_results = TOUT_RESULTS if TOUT_FACT in validator.facts else None
        result = validator.validate_fact("result", allowed_results)
        allowed_counts = MATADOR_COUNTS
        if contract == "maloer" and result in WON_RESULTS:
            allowed_counts = MALOER_MATADOR_COUNTS
        default_count = REQUIRED if has_matador_payment(validator.known_facts, rules) else None
        validator.validate_fact("matadors", allowed_counts, default_count)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        if hand["contract"] == "passed":
            return Outcome([0] * self.seat_count, [], carry)
        price = calculate_price(hand, rules)
        amount = price.value if hand["result"] in WON_RESULTS else -price.value
        payments = split_payments(self.get_declaring_side(hand), amount, self.seat_count)
        return Outcome(payments, price.reasons, carry)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        rows = []
        for answer in PARTNER_CONTRACT_ANSWERS + SOLO_CONTRACT_ANSWERS:
            contract = answer.facts["contract"]
            fewest_matadors = 1 if contract == "maloer" else 0
            partner = 1 if contract in PARTNER_CONTRACTS else None
            facts = merge_dicts(answer.facts, {"matadors": fewest_matadors, "partner": partner})
            rows.append(build_sample_row(answer.label, facts, ("won", "lost")))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction, Bid

        ladder = []
        # The lowest bids name the length of the bidder's trump suit. "Better" means in clubs.
        for trump_count in range(1, self.trick_count + 1):
            for contract, group in (("longest", "longests"), ("better", "betters")):
                name = "%s:%d" % (contract, trump_count)
                ladder.append(Bid(name, len(ladder), {"contract": contract}, group))
        ladder.append(Bid("maloer", len(ladder), {"contract": "maloer"}))
        for contract in SOLO_CONTRACTS:
            ladder.append(Bid(contract, len(ladder), {"contract": contract}, "solos"))
        all_pass_contract = "longest" if deal.rules["queen_must_play"] else "passed"
        return Auction(ladder, has_one_call=True, all_pass_facts={"contract": all_pass_contract})

    def is_partner_hidden(self, hand: Hand) -> bool:
        return hand["contract"] in ("longest", "better")

    def get_trick_target(self, hand: Hand) -> str:
        if TOUT_FACT in hand:
            return "needs-all"
        return super().get_trick_target(hand)

    def evaluate_tricks(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Facts | None:
        majority = self.trick_count // 2 + 1
        if TOUT_FACT in hand:
            if tricks.opponent_count:
                return {"result": "tout-lost"}
            if tricks.remaining_count == 0:
                return {"result": "tout-won"}
        elif tricks.declarer_count >= majority:
            return {"result": "won-jan" if tricks.has_won_first(majority) else "won"}
        elif tricks.opponent_count >= majority:
            return {"result": "lost-jan" if tricks.has_lost_first(majority) else "lost"}
        return None

    def get_announcements(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Answers:
        """Offer Tout early in the hand, unless the declaring side must have lost a trick."""
        if TOUT_FACT in hand or tricks.played_count > MAX_TRICKS_BEFORE_TOUT:
            return ()
        side = self.get_declaring_side(hand)
        other_winners = [
            seat
            for seat in range(self.seat_count)
            if seat not in side and tricks.count_won_by(seat)
        ]
        # While the partner is hidden, one of the other winners may turn out to be the partner.
        max_other_winners = 0 if "partner" in hand else 1
        if len(other_winners) > max_other_winners:
            return ()
        return (Answer("tout", {TOUT_FACT: True}),)

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        # The black queens are always matadors, so only the red suits have a queen of their own.
        high_trump_cards = "A K Q " if trumps in RED_SUITS else "A K "
        return [
            ("ranking.matadors", "♣Q %s7 ♠Q ♣J ♠J ♥J ♦J" % SUIT_SYMBOLS[trumps]),
            ("ranking.other-trumps", high_trump_cards + self.low_trump_cards),
            ("ranking.red", self.plain_cards),
            ("ranking.black", self.plain_cards.replace("Q ", "")),
        ]


GAME = Skaervindsel()
