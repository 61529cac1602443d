"""Skat under the International Skat Order, with the Seeger-Fabian list.

The rules and their sources are in seeds/skat.md. The carry holds "deal", the number of deals played
in the current series, and "bock", the number of doubled deals that remain.

A Hand game (the fact "hand") is one in which the declarer does not pick up the skat.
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
from spadille.scoring.game import STAGE_CONTRACT, STAGE_RESULT, Game, QuestionSpec
from spadille.scoring.number_ranges import make_number_answer_builder, spread_numbers
from spadille.scoring.price import Outcome, Price, split_payments
from spadille.scoring.questions import Answer, AnswerGroup, build_seat_answers, build_value_answers
from spadille.scoring.rules import FACTORS, Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.validation import HandValidator

TRUMP_CONTRACTS = ("diamonds", "hearts", "spades", "clubs", "grand")
CONTRACTS = TRUMP_CONTRACTS + ("null",)
ANNOUNCEMENTS = ("schneider", "schwarz", "ouvert")  # each includes those before it
DOUBLINGS = ("kontra", "re")
# The four kinds of Null, each as the values of the facts "hand" and "announced".
NULL_VARIANTS = ((False, None), (True, None), (False, "ouvert"), (True, "ouvert"))

CARD_POINT_BANDS = LOSING_BANDS + ("61-89", "90-or-more", ALL_TRICKS)
NULL_RESULTS = ("no-trick", "a-trick")
RAMSCH_CARD_POINTS = range(40, 121)

BASE_VALUES = range(1, 100)
# Every value that a game can have under the standard base values.
# fmt: off
BIDS = (
    18, 20, 22, 23, 24, 27, 30, 33, 35, 36, 40, 44, 45, 46, 48, 50, 54, 55, 59, 60, 63, 66, 70, 72,
    77, 80, 81, 84, 88, 90, 96, 99, 100, 108, 110, 117, 120, 121, 126, 130, 132, 135, 140, 143, 144,
    150, 153, 154, 156, 160, 162, 165, 168, 170, 176, 180, 187, 192, 198, 204, 216, 240, 264,
)
# fmt: on


def get_null_tariff_name(is_hand_game: bool | None, announced: str | None) -> str:
    """Return the tariff entry of a Null. `announced` is "ouvert" or None."""
    if announced:
        return "null_ouvert_hand" if is_hand_game else "null_ouvert"
    return "null_hand" if is_hand_game else "null"


def count_announcements(hand: Hand) -> int:
    """Return 0 for no announcement, 1 for Schneider, 2 for Schwarz and 3 for Ouvert."""
    announced = hand.get("announced")
    return ANNOUNCEMENTS.index(announced) + 1 if announced else 0


def count_bids_up_to(game_value: int) -> int:
    """Return how many items of BIDS are at most `game_value`."""
    for index, bid in enumerate(BIDS):
        if bid > game_value:
            return index
    return len(BIDS)


def calculate_game_value(hand: Hand, rules: Rules) -> Price:
    """Return the game's value, with each level as a reason, as players count it aloud.

    If `hand` has no result yet, return the lowest value that the game can have.
    """
    price = Price(rules)
    if hand["contract"] == "null":
        return price.add_entry(get_null_tariff_name(hand.get("hand"), hand.get("announced")))
    announcement_count = count_announcements(hand)
    # An announced level counts even if the declarer did not reach it.
    margin = max(announcement_count, get_margin(hand.get("took"), CARD_POINT_BANDS))
    price.add_amount("matadors", hand["matadors"])
    for level, is_counted in (
        ("game", True),
        ("hand", hand.get("hand")),
        ("schneider", margin >= 1),
        ("announced", announcement_count >= 1),
        ("schwarz", margin >= 2),
        ("announced", announcement_count >= 2),
        ("ouvert", announcement_count >= 3),
    ):
        if is_counted:
            price.set_value(level, price.value + 1)
    return price.multiply_by(hand["contract"])


def evaluate_declared_game(hand: Hand, rules: Rules) -> tuple[Price, bool]:
    """Return the points that the declarer wins or loses, and whether the declarer won."""
    price = calculate_game_value(hand, rules)
    bid = hand.get("bid", 0)
    if hand["contract"] == "null":
        is_won = hand["took"] == "no-trick"
    elif price.value < bid:
        # An overbid game is lost, at the lowest multiple of its base value that covers the bid.
        is_won = False
        base_value = rules[hand["contract"]]
        level_count = (bid + base_value - 1) // base_value
        price.set_value("overbid:%d" % bid, level_count * base_value)
    else:
        required_margin = min(count_announcements(hand), 2)
        is_won = is_band_won(hand["took"], CARD_POINT_BANDS, required_margin)
    if not is_won:
        price.multiply_by("loss")
    if "doubled" in hand:
        price.multiply_by(hand["doubled"], 2 if hand["doubled"] == "kontra" else 4)
    return price, is_won


def evaluate_ramsch(hand: Hand, rules: Rules) -> tuple[Price, bool]:
    """Return the points of a Ramsch, and whether a Durchmarsch won it."""
    if "durchmarsch" in hand:
        return Price(rules).add_entry("durchmarsch"), True
    price = Price(rules).add_amount("ramsch", hand["card_points"])
    return price.multiply_by("trickless", 1 + hand["trickless"]), False


def build_null_answers() -> list[Answer]:
    return [
        Answer(
            "contract." + get_null_tariff_name(is_hand_game, announced),
            {"contract": "null", "hand": is_hand_game, "announced": announced},
        )
        for is_hand_game, announced in NULL_VARIANTS
    ]


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the four suits, with Grand and the Nulls on the fifth key."""
    if hand["declarer"] is None:
        return ALL_PASS_ANSWERS
    grand_and_nulls = build_value_answers("contract", ("grand",)) + build_null_answers()
    return build_value_answers("contract", SUITS) + [AnswerGroup("grand-or-null", grand_and_nulls)]


def build_hand_game_answers() -> list[Answer]:
    """Return a plain Hand game, then a Hand game with each announcement."""
    answers = [Answer("hand.yes", {"hand": True, "announced": None})]
    for announced in ANNOUNCEMENTS:
        answers.append(Answer("announced." + announced, {"hand": True, "announced": announced}))
    return answers


def build_skat_or_hand_answers(hand: Hand, deal: Deal) -> Answers:
    return [Answer("hand.no", {"hand": False, "announced": None})] + build_hand_game_answers()


def build_matador_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the numbers of matadors, with the Hand games on the fifth key."""
    max_count = 4 if hand["contract"] == "grand" else 11
    build_answer = make_number_answer_builder("matadors")
    count_keys = spread_numbers(range(1, max_count + 1), build_answer, (1, 1, 1))
    return count_keys + [AnswerGroup("hands", build_hand_game_answers, "ask.hand")]


def build_bid_answers(hand: Hand, deal: Deal) -> Answers:
    """Return all the bids on four keys, with "no bid recorded" on the fifth."""
    bid_keys = spread_numbers(BIDS, make_number_answer_builder("bid"))
    return bid_keys[:4] + [Answer("bid.none", {"bid": None})]


def build_doubling_answers(hand: Hand, deal: Deal) -> Answers:
    return build_value_answers("doubled", DOUBLINGS) + [Answer("no", {"doubled": None})]


def build_result_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the results, with an overbid, Kontra and Re on the fifth key where they apply."""
    is_null = hand["contract"] == "null"
    fifth_key = None
    if not is_null and "bid" not in hand:
        min_game_value = calculate_game_value(hand, deal.rules).value
        higher_bids = BIDS[count_bids_up_to(min_game_value) :]
        fifth_key = AnswerGroup(
            "overbid",
            lambda: spread_numbers(higher_bids, make_number_answer_builder("bid"), (5, 5, 5, 5)),
            "ask.bid",
        )
    if deal.rules["kontra"]:
        extras = build_value_answers("doubled", DOUBLINGS) + [fifth_key]
        fifth_key = AnswerGroup("extras", extras, "ask.extras")
    if is_null:
        return build_value_answers("took", NULL_RESULTS) + [None, None, fifth_key]
    needs_all_tricks = count_announcements(hand) >= 2
    return build_band_answers(CARD_POINT_BANDS, needs_all_tricks, fifth_key)


class Skat(Game):
    name = "skat"
    seat_count = 3
    facts = (
        ("declarer", SEAT),
        ("contract", NO_DECLARER_CONTRACTS + CONTRACTS),
        ("matadors", range(1, 12)),
        ("hand", YES_NO),
        ("announced", ANNOUNCEMENTS),
        ("bid", BIDS),
        ("doubled", DOUBLINGS),
        ("took", CARD_POINT_BANDS + (LOST_A_TRICK, "a-trick")),
        ("loser", SEAT),
        ("card_points", RAMSCH_CARD_POINTS),
        ("trickless", range(2)),  # in a Ramsch, how many players took no trick
        ("durchmarsch", SEAT),  # in a Ramsch, who took every trick
        ("sitting_out", range(4)),  # how many players hold no cards; they pay as opponents do
    )
    tariff = (
        Setting("diamonds", 9, BASE_VALUES),
        Setting("hearts", 10, BASE_VALUES),
        Setting("spades", 11, BASE_VALUES),
        Setting("clubs", 12, BASE_VALUES),
        Setting("grand", 24, BASE_VALUES),
        Setting("null", 23, BASE_VALUES),
        Setting("null_hand", 35, BASE_VALUES),
        Setting("null_ouvert", 46, BASE_VALUES),
        Setting("null_ouvert_hand", 59, BASE_VALUES),
        Setting("loss", 2, FACTORS),
        Setting("durchmarsch", 120),
    )
    house_rules = (
        Setting("kontra", False),
        Setting("bock", False),
        Setting("bock_after_hand", False),
        Setting("ramsch", False),
        Setting("rounds", 12, range(25)),
    )
    # To save presses after a hand, the extras are on the fifth keys of "matadors" and "took".
    questions = (
        QuestionSpec(
            "declarer", STAGE_CONTRACT, build_seat_answers("declarer", 3, NO_DECLARER_ANSWER)
        ),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec("hand", STAGE_CONTRACT, build_skat_or_hand_answers, is_extra=True),
        QuestionSpec("matadors", STAGE_RESULT, build_matador_answers),
        QuestionSpec("bid", STAGE_RESULT, build_bid_answers, is_extra=True),
        QuestionSpec("doubled", STAGE_RESULT, build_doubling_answers, is_extra=True),
        QuestionSpec("took", STAGE_RESULT, build_result_answers),
        QuestionSpec("loser", STAGE_RESULT, build_ramsch_loser_answers),
        QuestionSpec(
            "card_points",
            STAGE_RESULT,
            lambda hand, deal: spread_numbers(
                RAMSCH_CARD_POINTS, make_number_answer_builder("card_points")
            ),
        ),
        QuestionSpec(
            "trickless", STAGE_RESULT, lambda hand, deal: build_value_answers("trickless", range(2))
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        validator.validate_fact("sitting_out", default=None)
        all_pass_contract = "ramsch" if rules["ramsch"] else "passed"
        contract = validator.require_fact("contract", (all_pass_contract,) + CONTRACTS)

        if contract in NO_DECLARER_CONTRACTS:
            validator.validate_fact("declarer", NOBODY)
            if contract == "ramsch" and validate_ramsch_loser(validator, can_durchmarsch_win=True):
                validator.validate_fact("card_points")
                validator.validate_fact("trickless", default=0)
            return

        validator.validate_fact("declarer")
        if rules["kontra"]:
            validator.validate_fact("doubled", default=None)

        if contract == "null":
            is_hand_game = validator.validate_fact("hand")
            announced = validator.validate_fact("announced", ("ouvert",), default=None)
            # A Null has a fixed value, so it cannot be played after a higher bid.
            game_value = rules[get_null_tariff_name(is_hand_game, announced)]
            validator.validate_fact("bid", BIDS[: count_bids_up_to(game_value)], default=None)
            validator.validate_fact("took", NULL_RESULTS)
            return

        announced = validator.validate_fact("announced", default=None)
        validator.validate_fact("hand", (True,) if announced else None)
        validator.validate_fact("matadors", range(1, 5) if contract == "grand" else None)
        validator.validate_fact("bid", default=None)
        allowed_bands = CARD_POINT_BANDS
        if announced in ("schwarz", "ouvert"):
            allowed_bands += (LOST_A_TRICK,)
        validator.validate_fact("took", allowed_bands)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        contract = hand["contract"]
        player_count = self.seat_count + hand.get("sitting_out", 0)
        next_carry = carry.copy()
        if rules["rounds"]:
            deal_count = carry.get("deal", 0) + 1
            is_series_over = deal_count >= rules["rounds"] * player_count
            next_carry["deal"] = 0 if is_series_over else deal_count
        bock_deals = next_carry.pop("bock", 0)  # includes this deal
        if bock_deals > 1:
            next_carry["bock"] = bock_deals - 1

        points = [0] * player_count
        if contract == "passed":
            return Outcome([0] * player_count, [], next_carry, points)
        if contract == "ramsch":
            price, is_won = evaluate_ramsch(hand, rules)
            seat = hand["durchmarsch" if is_won else "loser"]
        else:
            price, is_won = evaluate_declared_game(hand, rules)
            seat = hand["declarer"]
        if bock_deals:
            price.multiply_by("bock", 2)

        # A won Grand Hand or Null Ouvert Hand can start a Bock round.
        is_null_ouvert = contract == "null" and "announced" in hand
        is_top_game = (contract == "grand" or is_null_ouvert) and hand["hand"]
        if rules["bock_after_hand"] and is_won and is_top_game:
            next_carry["bock"] = next_carry.get("bock", 0) + player_count

        points[seat] = price.value if is_won else -price.value
        payments = split_payments((seat,), points[seat], player_count)
        return Outcome(payments, price.reasons, next_carry, points)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import SampleRow

        def build_row(phrase: str, facts: Facts, won_band: str, lost_band: str) -> SampleRow:
            won_hand = merge_dicts(facts, {"declarer": 0, "took": won_band})
            return SampleRow(phrase, won_hand, merge_dicts(won_hand, {"took": lost_band}))

        rows = []
        for contract in TRUMP_CONTRACTS:
            facts: Facts = {"contract": contract, "matadors": 1}
            rows.append(build_row("with-one:contract." + contract, facts, "61-89", "31-60"))
        for answer in build_null_answers():
            rows.append(build_row(answer.label, answer.facts, "no-trick", "a-trick"))
        if rules["ramsch"]:
            lost_hand: Facts = {"contract": "ramsch", "loser": 0, "card_points": 60}
            rows.append(SampleRow("ramsch-with:60", None, lost_hand))
            rows.append(SampleRow("durchmarsch", {"contract": "ramsch", "durchmarsch": 0}, None))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.games._skat_auction import SkatAuction

        return SkatAuction(BIDS)

    def get_trick_target(self, hand: Hand) -> str:
        if hand["contract"] == "null":
            return "needs-none"
        announcement_count = count_announcements(hand)
        if announcement_count >= 2:
            return "needs-all"
        return "needs-points:90" if announcement_count else "needs-points:61"

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        contract = hand.get("contract")
        if contract == "null":
            return [("ranking.no-trumps", "A K Q J 10 9 8 7")]
        trump_cards = "♣J ♠J ♥J ♦J"
        plain_suit = "A 10 K Q 9 8 7"
        if contract in SUITS:
            trumps = contract
        if contract not in ("grand", "ramsch"):
            trump_cards += " " + SUIT_SYMBOLS[trumps] + plain_suit
        return [("ranking.trumps", trump_cards), ("ranking.plain", plain_suit)]

    def get_known_facts(self, deal: Deal) -> Facts:
        return {"sitting_out": deal.sit_out_count or None}

    def get_status_phrases(self, deal: Deal) -> list[str]:
        phrases = []
        if deal.carry.get("bock"):
            phrases.append("bock-left:%d" % deal.carry["bock"])
        if deal.rules["rounds"]:
            series_length = deal.rules["rounds"] * (self.seat_count + deal.sit_out_count)
            phrases.append("deal-of:%d:%d" % (deal.carry.get("deal", 0) + 1, series_length))
        return phrases

    def get_declarations(self, deal: Deal) -> list[Answer]:
        if not deal.rules["bock"]:
            return []
        bock_deals = deal.carry.get("bock", 0) + self.seat_count + deal.sit_out_count
        return [Answer("bock-round", {"bock": bock_deals})]

    def is_match_over(self, deal: Deal) -> bool:
        return deal.rules["rounds"] > 0 and deal.carry.get("deal") == 0

    def calculate_list_points(
        self,
        points: int,
        won_count: int,
        lost_count: int,
        others_lost_count: int,
        player_count: int,
    ) -> int:
        """Return a player's Seeger-Fabian total."""
        bonus_per_other_loss = 120 // player_count
        return points + 50 * (won_count - lost_count) + bonus_per_other_loss * others_lost_count


GAME = Skat()
