"""Alliance: four players, 12 tricks, and a separate payment for four trump honours.

The rules and their sources are in seeds/alliance.md.
"""

from spadille.scoring.facts import NOBODY, SEAT, SUITS, YES_NO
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
from spadille.scoring.rules import Setting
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

    Side = tuple[int, ...]

SEATS = (0, 1, 2, 3)

PARTNER_CONTRACTS = ("alliance", "colour", "turn-up")
LONE_CONTRACTS = ("solo", "preference", "resistance")
CONTRACTS = PARTNER_CONTRACTS + LONE_CONTRACTS
PREFERRED_SUIT_CONTRACTS = ("colour", "preference")
ANY_SUIT_CONTRACTS = ("turn-up", "resistance")  # trumps may or may not be the preferred suit

PLAIN_RESULTS = ("won", "lost")
SEVEN_RESULTS = ("won-seven", "lost-seven")  # one side took the first seven tricks
TWELVE_RESULTS = ("won-twelve", "lost-twelve")  # one side took every trick
RESULTS = PLAIN_RESULTS + ("tied",) + SEVEN_RESULTS + TWELVE_RESULTS

# Each honour is a fact whose value is the seat that captured the card. The Banner breaks a tie in
# tricks. If nobody captured it, the side with more of the court cards wins.
BANNER = ("banner",)
COURT_CARDS = ("king", "queen", "jack")
HONOURS = BANNER + COURT_CARDS


def is_open_resistance(hand: Hand, rules: Rules) -> bool:
    """Return whether `hand` is a Resistance that any of the four players may win."""
    return rules["open_resistance"] and hand.get("contract") == "resistance"


def get_sides(hand: Hand) -> tuple[Side, Side]:
    """Return the seats of the declarers, and the seats that win if the declarers lose."""
    declarers = (hand["declarer"],)
    if hand.get("partner") is not None:
        declarers += (hand["partner"],)
    only_opponent = hand.get("winner", hand.get("resister"))
    if only_opponent is not None:
        return declarers, (only_opponent,)
    return declarers, tuple([seat for seat in SEATS if seat not in declarers])


def calculate_honour_lead(hand: Hand, cards: tuple[str, ...], tariff: Rules | None = None) -> int:
    """Return the declarers' total in the honours `cards`, minus the opponents' total.

    Each card counts its value in `tariff`, or 1 if `tariff` is None.
    """
    declarers, opponents = get_sides(hand)
    lead = 0
    for card in cards:
        card_value = tariff[card] if tariff else 1
        if hand.get(card) in declarers:
            lead += card_value
        if hand.get(card) in opponents:
            lead -= card_value
    return lead


def can_break_tie(hand: Hand, card: str) -> bool:
    """Return whether the honour `card` can still decide a tie, given the honours before it."""
    if hand["result"] != "tied":
        return False
    if card == "banner":
        return True
    if calculate_honour_lead(hand, BANNER):
        return False
    card_index = COURT_CARDS.index(card)
    lead = calculate_honour_lead(hand, COURT_CARDS[:card_index])
    remaining_count = len(COURT_CARDS) - card_index
    # The bounds differ because the declarer loses if the final lead is 0.
    return -remaining_count < lead <= remaining_count


def is_honour_paid(card: str, rules: Rules) -> bool:
    return rules[card] > 0 and not rules["no_honours"]


def build_captor_answers(hand: Hand, card: str, rules: Rules) -> Answers:
    """Return the answers to "Who captured the honour `card`?".

    Each answer repeats the facts that it depends on, so that a correction to one of those facts
    invalidates the answer and the question is asked again.
    """

    def build_answer(label: str, seat: int | None, dependencies: tuple[str, ...]) -> Answer:
        facts = {name: hand[name] for name in dependencies if name in hand}
        facts[card] = seat
        return Answer(label, facts)

    side_facts = ("declarer", "partner")
    # An unpaid honour that was never asked about is also stored as captured by nobody. That answer
    # therefore depends on all the facts that decide whether the question is asked.
    tie_facts = side_facts + ("resister", "result") + HONOURS
    nobody_answer = build_answer("nobody", None, () if is_honour_paid(card, rules) else tie_facts)
    if hand["contract"] == "resistance":
        return [build_answer("@%d" % seat, seat, ("contract",)) for seat in SEATS] + [nobody_answer]
    declarers, opponents = get_sides(hand)
    return [
        build_answer("ours", declarers[0], side_facts),
        build_answer("theirs", opponents[0], side_facts),
        None,
        None,
        nobody_answer,
    ]


def build_honour_question(card: str) -> QuestionSpec:
    """Return the question about the honour `card`, asked if it is paid or can break a tie."""
    return QuestionSpec(
        card,
        STAGE_RESULT,
        lambda hand, deal: build_captor_answers(hand, card, deal.rules),
        when=lambda hand, deal: is_honour_paid(card, deal.rules) or can_break_tie(hand, card),
    )


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the contracts that fit the partner in `hand`, or all if the partner is unknown."""
    contracts = CONTRACTS
    if "partner" in hand:
        contracts = LONE_CONTRACTS if hand["partner"] is None else PARTNER_CONTRACTS
    answers = []
    for contract in contracts:
        label = "contract." + contract
        if contract in ANY_SUIT_CONTRACTS and deal.rules["preferred_doubled"]:
            answers.append(Answer(label, {"contract": contract, "preferred": False}))
            answers.append(Answer(label + "-preferred", {"contract": contract, "preferred": True}))
        else:
            answers.append(Answer(label, {"contract": contract}))
    return answers


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that one loser pays one winner for the game, excluding honours."""
    contract = hand["contract"]
    result = hand["result"]
    price = Price(rules).add_entry(contract.replace("-", "_"))
    if result in SEVEN_RESULTS or (result in TWELVE_RESULTS and rules["premiums_added"]):
        price.add_entry("seven")
    if result in TWELVE_RESULTS:
        price.add_entry("twelve")
    is_preferred_suit = contract in PREFERRED_SUIT_CONTRACTS or hand.get("preferred")
    if is_preferred_suit and rules["preferred_doubled"]:
        price.multiply_by("preferred", 2)
    return price


def decide_winner(hand: Hand) -> tuple[bool, list[str]]:
    """Return whether the declarer won `hand`, and the reason that broke a tie, if any."""
    if hand["result"] != "tied":
        return hand["result"].startswith("won"), []
    for reason, cards in (("by-banner", BANNER), ("by-honours", COURT_CARDS)):
        lead = calculate_honour_lead(hand, cards)
        if lead > 0:
            return True, [reason + ":result.won"]
        if lead < 0:
            return False, [reason + ":result.lost"]
    return False, ["by-default"]


def settle_game(hand: Hand, rules: Rules, is_won: bool, amount: int) -> list[int]:
    """Return the payments by seat for a game priced at `amount`, excluding honours."""
    declarers, opponents = get_sides(hand)
    if is_open_resistance(hand, rules):
        return split_payments(declarers if is_won else opponents, amount, 4)
    if not is_won:
        amount = -amount
    if hand["contract"] != "resistance":
        return split_payments(declarers, amount, 4)
    payments = [0] * 4  # only the declarer and the resister settle a Resistance
    payments[declarers[0]] = amount
    payments[opponents[0]] = -amount
    return payments


def settle_honours(hand: Hand, rules: Rules) -> tuple[list[int], list[str]]:
    """Return the payments by seat for the honours in `hand`, and their reasons."""
    reasons = []
    if hand["contract"] != "resistance":
        lead = calculate_honour_lead(hand, HONOURS, rules)
        if lead:
            reasons.append("honours-%s:%d" % ("won" if lead > 0 else "lost", abs(lead)))
        declarers, _ = get_sides(hand)
        return split_payments(declarers, lead, 4), reasons
    # A Resistance has no sides, so each captor is paid by all three other players.
    totals = [sum([rules[card] for card in HONOURS if hand.get(card) == seat]) for seat in SEATS]
    for seat in SEATS:
        if totals[seat]:
            reasons.append("%s:@%d:%d" % ("also" if reasons else "honours", seat, totals[seat]))
    return [4 * total - sum(totals) for total in totals], reasons


class Alliance(Game):
    name = "alliance"
    trick_count = 12
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("contract", ("passed",) + CONTRACTS),
        ("resister", SEAT),
        ("preferred", YES_NO),
        ("result", RESULTS),
        ("winner", SEAT),
        ("banner", SEAT),
        ("king", SEAT),
        ("queen", SEAT),
        ("jack", SEAT),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("alliance", 2),
        Setting("colour", 2),
        Setting("turn_up", 4),
        Setting("solo", 4),
        Setting("preference", 4),
        Setting("resistance", 8),
        Setting("seven", 2),
        Setting("twelve", 4),
        Setting("king", 1),
        Setting("queen", 2),
        Setting("jack", 3),
        Setting("banner", 4),
    )
    house_rules = (
        Setting("preferred_doubled", False),
        Setting("premiums_added", False),
        Setting("no_honours", False),
        Setting("open_resistance", False),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, PASSED_ANSWER)),
        QuestionSpec("partner", STAGE_PARTNER, build_partner_answers),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec(
            "resister",
            STAGE_CONTRACT,
            lambda hand, deal: build_seat_answers("resister", 4),
            when=lambda hand, deal: not deal.rules["open_resistance"],
        ),
        QuestionSpec(
            "preferred",
            STAGE_CONTRACT,
            build_yes_no_answers("preferred"),
            when=lambda hand, deal: (
                deal.rules["preferred_doubled"] and hand["contract"] in ANY_SUIT_CONTRACTS
            ),
        ),
        QuestionSpec("trumps", STAGE_DISPLAY, lambda hand, deal: build_suit_answers("trumps")),
        QuestionSpec("called", STAGE_DISPLAY, lambda hand, deal: build_suit_answers("called")),
        QuestionSpec(
            "result",
            STAGE_RESULT,
            build_value_answers("result", ("won", "lost", "tied"))
            + [
                AnswerGroup("seven", build_value_answers("result", SEVEN_RESULTS)),
                AnswerGroup("twelve", build_value_answers("result", TWELVE_RESULTS)),
            ],
        ),
        QuestionSpec("winner", STAGE_RESULT, lambda hand, deal: build_seat_answers("winner", 4)),
        build_honour_question("banner"),
        build_honour_question("king"),
        build_honour_question("queen"),
        build_honour_question("jack"),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contract = validator.require_fact("contract")
        if contract == "passed":
            return
        other_seats = validator.get_other_seats(validator.validate_fact("declarer"))
        validator.validate_fact("partner", other_seats if contract in PARTNER_CONTRACTS else NOBODY)
        validator.validate_fact("trumps", default=None)
        preferred_values = (contract in PREFERRED_SUIT_CONTRACTS,)
        if contract in ANY_SUIT_CONTRACTS:
            preferred_values = YES_NO
        validator.validate_fact("preferred", preferred_values, default=None)

        is_open = is_open_resistance(validator.known_facts, rules)
        if contract in PARTNER_CONTRACTS:
            validator.validate_fact("called", default=None)
        elif contract == "resistance":
            validator.validate_fact("resister", other_seats, default=None if is_open else REQUIRED)

        if is_open:  # the players break a tie themselves, so "tied" is not a result
            result = validator.validate_fact(
                "result", PLAIN_RESULTS + SEVEN_RESULTS + TWELVE_RESULTS
            )
            if result and result.startswith("lost"):
                validator.validate_fact("winner", other_seats)
        else:
            result = validator.validate_fact("result")

        possible_captors = SEATS
        if result in TWELVE_RESULTS and "declarer" in validator.known_facts:
            declarers, opponents = get_sides(validator.known_facts)
            possible_captors = declarers if result == "won-twelve" else opponents
        for card in HONOURS:
            validator.validate_fact(card, possible_captors, default=None)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        if hand["contract"] == "passed":
            return Outcome([0] * self.seat_count, [], carry)
        price = calculate_price(hand, rules)
        is_won, tie_reasons = decide_winner(hand)
        payments = settle_game(hand, rules, is_won, price.value)
        reasons = price.reasons + tie_reasons
        if not rules["no_honours"]:
            honour_payments, honour_reasons = settle_honours(hand, rules)
            for seat in SEATS:
                payments[seat] += honour_payments[seat]
            reasons += honour_reasons
        return Outcome(payments, reasons, carry)

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        rows = []
        for contract in CONTRACTS:
            phrase = "contract." + contract
            hand: Hand = {"contract": contract, "partner": None, "resister": None}
            if contract in PARTNER_CONTRACTS:
                hand["partner"] = 1
            elif contract == "resistance":
                hand["resister"] = 1
            row = build_sample_row(phrase, hand, PLAIN_RESULTS)
            if row.lost_hand and is_open_resistance(hand, rules):
                row.lost_hand["winner"] = 1
            rows.append(row)
            if contract in ("alliance", "solo"):
                rows.append(build_sample_row("sample.seven:" + phrase, hand, SEVEN_RESULTS))
                rows.append(build_sample_row("sample.twelve:" + phrase, hand, TWELVE_RESULTS))
                hand["banner"] = 0
                rows.append(build_sample_row("sample.banner:" + phrase, hand, PLAIN_RESULTS))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.games._resistance_auction import ResistanceAuction

        return ResistanceAuction(CONTRACTS)

    def get_trick_target(self, hand: Hand) -> str:
        if hand.get("contract") == "resistance":
            return "needs-more"
        return super().get_trick_target(hand)

    def get_seat_phrase(self, hand: Hand, fact: str) -> str:
        """Name the side that captured an honour. The stored seat stands for its whole side."""
        if fact in HONOURS and hand["contract"] != "resistance":
            return "side.ours" if hand[fact] in get_sides(hand)[0] else "side.theirs"
        return super().get_seat_phrase(hand, fact)

    def evaluate_tricks(
        self, hand: Hand, tricks: TrickCount, deal: Deal
    ) -> Facts | QuestionSpec | None:
        if "result" in hand:  # the players have answered the tie question below
            return {}
        is_open = is_open_resistance(hand, deal.rules)
        sides = [(seat,) for seat in SEATS] if is_open else get_sides(hand)
        scores = sorted(
            [(sum([tricks.count_won_by(seat) for seat in side]), side) for side in sides]
        )
        leader_count, leading_side = scores[-1]
        runner_up_count, _ = scores[-2]
        can_lose_lead = leader_count - runner_up_count <= tricks.remaining_count
        can_take_all = leader_count == tricks.played_count
        if tricks.remaining_count and (can_lose_lead or can_take_all):
            return None

        def build_result(winning_side: Side, suffix: str = "") -> Facts:
            if hand["declarer"] in winning_side:
                return {"result": "won" + suffix}
            if is_open:
                return {"result": "lost" + suffix, "winner": winning_side[0]}
            return {"result": "lost" + suffix}

        if leader_count > runner_up_count:
            if leader_count == 12:
                return build_result(leading_side, "-twelve")
            if all(int(seat) in leading_side for seat in tricks.winners[:7]):
                return build_result(leading_side, "-seven")
            return build_result(leading_side)
        if not is_open:
            return {"result": "tied"}
        tied_players: list[Answer | None] = [None] * 4
        for seat in SEATS:
            if tricks.count_won_by(seat) == leader_count:
                tied_players[seat] = Answer("@%d" % seat, build_result((seat,)))
        return QuestionSpec("result", STAGE_RESULT, tied_players, prompt="ask.tie")

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        banners = {"clubs": "♣3", "spades": "♠3", "hearts": "♥9", "diamonds": "♦9"}
        number_cards = "10 9 8 7 6 5 4 3 2"
        return [
            ("ranking.trumps", "A K Q J " + number_cards),
            ("ranking.banner", banners[trumps]),
            ("ranking.red", "K Q J A " + number_cards),
            ("ranking.black", "K Q J " + number_cards + " A"),
        ]


GAME = Alliance()
