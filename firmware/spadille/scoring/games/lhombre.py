"""L'hombre, with the Danish union's tariff. seeds/lhombre.md has the rules and their sources.

The declarer wins by taking more tricks than either opponent. A tie for the most tricks is a *bet*,
and taking fewer than an opponent is a *kruk*. In a *nolo*, the declarer must take no trick.
"""

from spadille.scoring.facts import SEAT, SUITS
from spadille.scoring.game import STAGE_CONTRACT, STAGE_DISPLAY, STAGE_RESULT, Game, QuestionSpec
from spadille.scoring.games._play_on import PLAYING_ON_FACT, evaluate_play_on
from spadille.scoring.price import Outcome, Price, split_payments
from spadille.scoring.questions import (
    PASSED_ANSWER,
    AnswerGroup,
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
)
from spadille.scoring.rules import Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.rules import Rules
    from spadille.scoring.trick_count import TrickCount
    from spadille.scoring.validation import HandValidator

SIMPLE_CONTRACTS = ("spil", "bedre-spil")
TOURNE_CONTRACTS = ("tourne", "tourne-respekt")
SOLO_CONTRACTS = ("solo", "solo-spar")
NOLO_CONTRACTS = ("koebe-nolo", "ren-nolo", "nolo-ouvert")
# The contracts in which the declarer exchanges cards with the stock.
BUYING_CONTRACTS = SIMPLE_CONTRACTS + ("tourne", "koebe-nolo", "tourne-respekt")
CONTRACTS = BUYING_CONTRACTS + SOLO_CONTRACTS + ("ren-nolo", "nolo-ouvert")
TRUMPS_BY_CONTRACT = {
    "bedre-spil": ("spades",),
    "solo": ("clubs", "hearts", "diamonds"),
    "solo-spar": ("spades",),
}

# A player bids no higher than necessary and names the contract after winning the auction: either
# the bid itself or a higher contract of the same kind.
WINNING_BID_FACT = "_winning_bid"  # transient
PLAYABLE_CONTRACTS_BY_BID = {
    "spil": BUYING_CONTRACTS,
    "bedre-spil": ("bedre-spil", "tourne", "koebe-nolo", "tourne-respekt"),
    "tourne": TOURNE_CONTRACTS,
    "koebe-nolo": ("koebe-nolo", "tourne-respekt"),
    "tourne-respekt": ("tourne-respekt",),
    "solo": SOLO_CONTRACTS,
    "solo-spar": ("solo-spar",),
    "ren-nolo": ("ren-nolo",),
    "nolo-ouvert": ("nolo-ouvert",),
}

PLAIN_RESULTS = ("won", "bet", "kruk")
LOST_RESULTS = ("bet", "kruk")
TOUT_RESULTS = ("tout-won", "tout-lost")
TRICKS_BEFORE_TOUT = 5


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the declarer's points, which are also the amount settled with each opponent."""
    result = hand["result"]
    price = Price(rules).add_entry(hand["contract"].replace("-", "_"))
    if result == "tout-lost":
        # The contract itself is already won, so a failed Tout only reduces the price.
        price.add_amount("tout_lost", -rules["tout_lost"], rules["tout_lost"])
    elif result == "tout-won":
        price.add_entry("tout")
    elif result == "kruk":
        price.add_entry("kruk")
    return price


class Lhombre(Game):
    name = "lhombre"
    seat_count = 3
    is_clockwise = False
    trick_count = 9
    facts = (
        ("declarer", SEAT),
        ("contract", ("passed",) + CONTRACTS),
        ("result", PLAIN_RESULTS + TOUT_RESULTS),
        ("trumps", SUITS),
    )
    tariff = (
        Setting("spil", 1),
        Setting("bedre_spil", 1),
        Setting("tourne", 2),
        Setting("koebe_nolo", 2),
        Setting("tourne_respekt", 3),
        Setting("solo", 3),
        Setting("solo_spar", 4),
        Setting("ren_nolo", 4),
        Setting("nolo_ouvert", 6),
        Setting("kruk", 1),
        Setting("tout", 1),
        Setting("tout_lost", 1, is_house_value=True),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 3, PASSED_ANSWER)),
        QuestionSpec(
            "contract",
            STAGE_CONTRACT,
            build_value_answers("contract", SIMPLE_CONTRACTS)
            + [
                AnswerGroup("tournes", build_value_answers("contract", TOURNE_CONTRACTS)),
                AnswerGroup("solos", build_value_answers("contract", SOLO_CONTRACTS)),
                AnswerGroup("nolos", build_value_answers("contract", NOLO_CONTRACTS)),
            ],
        ),
        QuestionSpec("trumps", STAGE_DISPLAY, build_suit_answers("trumps")),
        QuestionSpec(
            "result", STAGE_RESULT, build_value_answers("result", PLAIN_RESULTS + TOUT_RESULTS)
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        allowed_contracts = None
        if WINNING_BID_FACT in validator.facts:
            allowed_contracts = PLAYABLE_CONTRACTS_BY_BID[validator.facts[WINNING_BID_FACT]]
        contract = validator.require_fact("contract", allowed_contracts)
        if contract == "passed":
            return
        validator.validate_fact("declarer")
        if contract in NOLO_CONTRACTS:
            validator.validate_fact("result", PLAIN_RESULTS)
            return
        validator.validate_fact("trumps", TRUMPS_BY_CONTRACT.get(contract), None)
        allowed_results = TOUT_RESULTS if validator.facts.get(PLAYING_ON_FACT) else None
        validator.validate_fact("result", allowed_results)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        points = [0] * self.seat_count
        if hand["contract"] == "passed":
            return Outcome([0] * self.seat_count, [], carry, points)
        price = calculate_price(hand, rules)
        amount = -price.value if hand["result"] in LOST_RESULTS else price.value
        points[hand["declarer"]] = amount
        payments = split_payments(self.get_declaring_side(hand), amount, self.seat_count)
        return Outcome(payments, price.reasons, carry, points)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        rows = [
            build_sample_row("contract." + contract, {"contract": contract}, ("won", "bet"))
            for contract in CONTRACTS
        ]
        return rows + [
            build_sample_row("sample.kruk", {"contract": "spil"}, (None, "kruk")),
            build_sample_row("sample.tout", {"contract": "spil"}, TOUT_RESULTS),
        ]

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction, Bid

        ladder = []
        for contract, rank, group in (
            ("spil", 0, None),
            ("bedre-spil", 1, None),
            ("tourne", 2, "buying"),
            ("koebe-nolo", 2, "buying"),
            ("tourne-respekt", 3, "buying"),
            ("solo", 4, "from-hand"),
            ("solo-spar", 5, "from-hand"),
            ("ren-nolo", 6, "from-hand"),
            ("nolo-ouvert", 7, "from-hand"),
        ):
            ladder.append(Bid(contract, rank, {WINNING_BID_FACT: contract}, group))
        return Auction(ladder, can_elder_hold=True, is_duel=True)

    def get_trick_target(self, hand: Hand) -> str:
        if hand.get("contract") in NOLO_CONTRACTS:
            return "needs-none"
        if hand.get(PLAYING_ON_FACT):
            return "needs-all"
        return "needs-most"

    def evaluate_tricks(
        self, hand: Hand, tricks: TrickCount, deal: Deal
    ) -> Facts | QuestionSpec | None:
        if hand["contract"] in NOLO_CONTRACTS:
            # No trick wins, one trick is a bet, and the second trick is a kruk at once.
            if tricks.remaining_count and tricks.declarer_count < 2:
                return None
            return {"result": PLAIN_RESULTS[min(tricks.declarer_count, 2)]}
        if tricks.has_won_first(TRICKS_BEFORE_TOUT):
            stop_facts: Facts = {"result": "won"}
            return evaluate_play_on(hand, tricks, TRICKS_BEFORE_TOUT, stop_facts, TOUT_RESULTS)
        opponents = [seat for seat in range(self.seat_count) if seat != hand["declarer"]]
        lead = tricks.declarer_count - max([tricks.count_won_by(seat) for seat in opponents])
        if lead > tricks.remaining_count:
            return {"result": "won"}
        if -lead > tricks.remaining_count:
            return {"result": "kruk"}
        if tricks.remaining_count == 0:
            return {"result": "bet"}
        return None

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        from spadille.scoring.games._forty_card_pack import get_trump_ranking

        if hand.get("contract") in NOLO_CONTRACTS:
            return [
                ("ranking.red-nolo", "K Q J A 2 3 4 5 6 7"),
                ("ranking.black-nolo", "K Q J 7 6 5 4 3 2 A"),
            ]
        return get_trump_ranking(trumps)

    def get_sit_out_offsets(self, player_count: int) -> list[int]:
        """Return everyone except the dealer and the dealer's two neighbours, who play."""
        return list(range(2, player_count - 1))


GAME = Lhombre()
