"""Quadrille: four players, 10 tricks, and a pool that beaten declarers add a beast to.

The rules and their sources are in seeds/quadrille.md. Besides the pool, the carry holds "last":
the number of deals that remain in a declared last round.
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
from spadille.scoring.games._beast_pool import BeastPool
from spadille.scoring.games._play_on import PLAYING_ON_FACT, evaluate_play_on
from spadille.scoring.games._preferred_suit import (
    append_bids,
    build_contract_group,
    build_contract_keys,
    build_plain_answer,
    build_trump_answers,
    validate_trumps,
)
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
    from spadille.scoring.auction import Auction, Bid
    from spadille.scoring.facts import Carry, Facts, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.trick_count import TrickCount
    from spadille.scoring.validation import HandValidator

TRICKS_TO_WIN = 6
MATADOR_COUNTS = (0, 3, 4)

BID_CONTRACTS = ("alliance", "mediateur", "casco", "solo", "grandissimo", "devole")  # lowest first
CONTRACTS = ("forced",) + BID_CONTRACTS  # "forced" is played when all four pass
PARTNER_CONTRACTS = ("forced", "alliance", "casco")
NO_TRUMP_CONTRACTS = ("grandissimo", "devole")
# In these, a declarer who loses with too few tricks is "short" and pays the partner's share too.
SHORT_RULE_CONTRACTS = ("alliance", "casco")

LOST_RESULTS = ("remise", "codille")  # five tricks; fewer than five
VOLE_RESULTS = ("vole-won", "vole-lost")  # the declarers won, and played on for every trick
RESULTS = ("won",) + LOST_RESULTS + VOLE_RESULTS
RESTRICTED_RESULTS = {"forced": ("won", "remise", "codille"), "devole": ("won", "remise")}


def get_favourite_suit(rules: Rules) -> str | None:
    """Return the suit that raises a bid and its price, or None if `rules` has none."""
    return None if rules["favourite"] == "none" else rules["favourite"]


def has_matador_payment(rules: Rules) -> bool:
    return rules["matadors"] > 0 or rules["four_matadors"] > 0


def build_contract_answers(hand: Hand, deal: Deal) -> Answers:
    """Return the contracts that fit the partner in `hand`, the most common first."""
    suit = get_favourite_suit(deal.rules)
    if hand.get("partner") is not None:
        keys = build_contract_keys("alliance", suit) + build_contract_keys("forced", suit)
        return keys + [build_contract_group("casco", suit)]
    if "partner" in hand:  # the declarer played alone
        keys = build_contract_keys("solo", suit) + build_contract_keys("mediateur", suit)
    else:
        keys = build_contract_keys("alliance", suit) + build_contract_keys("solo", suit)
        for contract in ("forced", "mediateur", "casco"):
            keys.append(build_contract_group(contract, suit))
    return keys + [build_plain_answer(contract) for contract in NO_TRUMP_CONTRACTS]


def build_short_question(min_tricks: int) -> QuestionSpec:
    """Return the "short" question for a table whose "short_tricks" rule equals `min_tricks`."""
    return QuestionSpec(
        "short",
        STAGE_RESULT,
        build_yes_no_answers("short"),
        when=lambda hand, deal: deal.rules["short_tricks"] == min_tricks,
        prompt="ask.short:%d" % min_tricks,
    )


def calculate_price(hand: Hand, rules: Rules) -> Price:
    """Return the amount that each opponent pays if `hand` is won, or receives if it is lost."""
    contract = hand["contract"]
    result = hand["result"]
    price = Price(rules).add_entry(contract)
    if hand.get("matadors"):
        price.add_entry("matadors" if hand["matadors"] == 3 else "four_matadors")
    if hand.get("premiers") or result in VOLE_RESULTS:
        price.add_entry("premiers")
    if result == "vole-won":
        price.add_entry("solo_vole" if contract in ("solo", "grandissimo") else "vole")
    elif result == "vole-lost":
        price.add_amount("vole_lost", -rules["vole_lost"], rules["vole_lost"])
    if price.reasons:  # a price with no items gets no "doubled" reason either
        apply_multipliers(price, hand)
    return price


def apply_multipliers(price: Price, hand: Hand) -> Price:
    """Multiply `price` for the favourite suit and for a doubled last round, and return it."""
    if hand["preferred"]:
        price.multiply_by("preferred")
    if hand.get("double"):
        price.multiply_by("double", 2)
    return price


def settle_pool(
    pool: BeastPool, result: str, declarers: tuple[int, ...], rules: Rules, payments: list[int]
) -> list[str]:
    """Pay `pool` to the winners and collect a beast from beaten `declarers`. Return the reasons.

    Both `pool` and `payments` are updated in place. After a remise nobody takes the pool.
    """
    reasons = []
    beast = 0
    if result in LOST_RESULTS:
        beast = pool.get_amount_at_stake()
        if rules["beast_limit"]:
            beast = min(beast, rules["beast_limit"])
    is_pool_taken = result != "remise"
    if is_pool_taken:
        winners = declarers
        if result == "codille":
            winners = tuple([seat for seat in range(4) if seat not in declarers])
        reasons.append("taken:%d" % pool.pay_out_to(payments, winners))
    if beast:
        pool.collect_from(payments, declarers, beast)
        reasons.append("beast:%d" % beast)
    if rules["beasts_queued"]:
        pool.queue_beast(beast, is_pool_taken)
    return reasons


def settle_played_hand(
    hand: Hand, declarers: tuple[int, ...], rules: Rules, pool: BeastPool
) -> tuple[list[int], list[str]]:
    """Return the payments and reasons of `hand`, excluding stakes, and update `pool`."""
    price = calculate_price(hand, rules)
    amount = -price.value if hand["result"] in LOST_RESULTS else price.value
    payments = split_payments(declarers, amount, 4)
    reasons = price.reasons + settle_pool(pool, hand["result"], declarers, rules, payments)
    if hand.get("short"):
        payments[hand["declarer"]] += payments[hand["partner"]]
        payments[hand["partner"]] = 0
        reasons.append("short")
    if "seller" in hand:  # the player who sold a King to a Mediateur's declarer
        fee = apply_multipliers(Price(rules).add_entry("seller"), hand).value
        payments[hand["declarer"]] -= fee
        payments[hand["seller"]] += fee
        reasons.append("seller:%d" % fee)
    return payments, reasons


class Quadrille(Game):
    name = "quadrille"
    is_clockwise = False
    trick_count = 10
    facts = (
        ("declarer", SEAT),
        ("partner", SEAT),
        ("contract", ("passed",) + CONTRACTS),
        ("preferred", YES_NO),
        ("seller", SEAT),
        ("result", RESULTS),
        ("matadors", MATADOR_COUNTS),
        ("short", YES_NO),
        ("premiers", YES_NO),
        ("double", YES_NO),
        ("trumps", SUITS),
        ("called", SUITS),
    )
    tariff = (
        Setting("stake", 1),
        Setting("forced", 0),
        Setting("alliance", 0),
        Setting("mediateur", 1),
        Setting("casco", 1, is_house_value=True),
        Setting("solo", 2),
        Setting("grandissimo", 4, is_house_value=True),
        Setting("devole", 8, is_house_value=True),
        Setting("matadors", 1),
        Setting("four_matadors", 2, is_house_value=True),
        Setting("vole", 2),
        Setting("solo_vole", 4),
        Setting("vole_lost", 2),
        Setting("seller", 1),
        Setting("preferred", 2, FACTORS),
    )
    pool_settings = ("stake",)
    house_rules = (
        Setting("favourite", "hearts", SUITS + ("none",)),
        Setting("premiers", 0),
        Setting("beast_limit", 0),
        Setting("beasts_queued", False),
        Setting("short_tricks", 3, (3, 4)),
        Setting("redeal", False),
        Setting("last_round_doubled", False),
    )
    questions = (
        QuestionSpec("declarer", STAGE_CONTRACT, build_seat_answers("declarer", 4, PASSED_ANSWER)),
        QuestionSpec("partner", STAGE_PARTNER, build_partner_answers),
        QuestionSpec("contract", STAGE_CONTRACT, build_contract_answers),
        QuestionSpec(
            "trumps",
            STAGE_DISPLAY,
            lambda hand, deal: build_trump_answers(get_favourite_suit(deal.rules)),
        ),
        QuestionSpec("preferred", STAGE_CONTRACT, build_yes_no_answers("preferred")),
        QuestionSpec(
            "seller",
            STAGE_CONTRACT,
            lambda hand, deal: build_seat_answers("seller", 4),
            when=lambda hand, deal: deal.rules["seller"] > 0,
        ),
        QuestionSpec("called", STAGE_DISPLAY, lambda hand, deal: build_suit_answers("called")),
        QuestionSpec("result", STAGE_RESULT, build_value_answers("result", RESULTS)),
        QuestionSpec(
            "matadors",
            STAGE_RESULT,
            build_value_answers("matadors", MATADOR_COUNTS),
            when=lambda hand, deal: has_matador_payment(deal.rules),
        ),
        build_short_question(3),
        build_short_question(4),
        QuestionSpec(
            "premiers",
            STAGE_RESULT,
            build_yes_no_answers("premiers"),
            when=lambda hand, deal: deal.rules["premiers"] > 0,
        ),
    )

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contracts = ("passed",) + BID_CONTRACTS if rules["redeal"] else CONTRACTS
        contract = validator.require_fact("contract", contracts)
        if rules["last_round_doubled"]:
            validator.validate_fact("double")
        if contract == "passed":
            return

        other_seats = validator.get_other_seats(validator.validate_fact("declarer"))
        if contract in PARTNER_CONTRACTS:
            validator.validate_fact("partner", other_seats)
            validator.validate_fact("called", default=None)
        else:
            validator.validate_fact("partner", NOBODY)
        if contract == "mediateur":
            validator.validate_fact("seller", other_seats, REQUIRED if rules["seller"] else None)

        if contract in NO_TRUMP_CONTRACTS:
            validator.validate_fact("preferred", (False,))
            validator.validate_fact("matadors", (0,))
        else:
            validate_trumps(validator, get_favourite_suit(rules))
            if rules["favourite"] == "none":
                validator.validate_fact("preferred", (False,))
            default_matadors = REQUIRED if has_matador_payment(rules) else None
            validator.validate_fact("matadors", default=default_matadors)

        allowed_results = RESTRICTED_RESULTS.get(contract, RESULTS)
        if validator.facts.get(PLAYING_ON_FACT):
            allowed_results = VOLE_RESULTS
        result = validator.validate_fact("result", allowed_results)
        if result in LOST_RESULTS and contract in SHORT_RULE_CONTRACTS:
            validator.validate_fact("short")
        elif result == "won" and contract != "devole":
            validator.validate_fact("premiers")

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        stake = rules["stake"]
        if hand.get("double"):
            stake *= 2
        pool = BeastPool(carry)
        pool.total += stake * self.seat_count

        payments = [0] * self.seat_count
        reasons = []
        if hand["contract"] != "passed":
            payments, reasons = settle_played_hand(hand, self.get_declaring_side(hand), rules, pool)
        if stake:
            reasons.append("stake:%d" % stake)

        next_carry = pool.build_carry(carry)
        remaining_deals = next_carry.pop("last", 0)
        if remaining_deals:
            next_carry["last"] = remaining_deals - 1
        return Outcome([payment - stake for payment in payments], reasons, next_carry)

    def get_side_payments(self, hand: Hand, name: str, figures: list[int]) -> dict[int, int] | None:
        if name == "stake":
            return dict.fromkeys(range(4), -figures[0])
        if name == "seller":
            return {hand["declarer"]: -figures[0], hand["seller"]: figures[0]}
        if name not in ("taken", "beast"):
            return None
        amount = figures[0]
        seats = self.get_declaring_side(hand)
        if name == "taken":
            if hand["result"] == "codille":
                seats = [seat for seat in range(4) if seat not in seats]
            return {seat: amount // len(seats) for seat in seats}
        if hand.get("short") or len(seats) == 1:
            return {seats[0]: -amount}
        return {seats[0]: amount // 2 - amount, seats[1]: -(amount // 2)}

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import build_sample_row

        rows = []
        results = ("won", "remise")
        for contract in BID_CONTRACTS if rules["redeal"] else CONTRACTS:
            hand: Hand = {"matadors": 0, "seller": None, "partner": None}
            if contract in PARTNER_CONTRACTS:
                hand["partner"] = 1
            elif contract == "mediateur":
                hand["seller"] = 1
            suit = None if contract in NO_TRUMP_CONTRACTS else get_favourite_suit(rules)
            for answer in build_contract_keys(contract, suit):
                if isinstance(answer, Answer):
                    facts = merge_dicts(hand, answer.facts)
                    rows.append(build_sample_row(answer.label, facts, results))
            if contract in ("alliance", "solo"):
                hand["contract"] = contract
                rows.append(build_sample_row("sample.vole:bid." + contract, hand, VOLE_RESULTS))
        for matador_count in (3, 4):
            hand = {"contract": "solo", "matadors": matador_count}
            rows.append(build_sample_row("sample.matadors:%d" % matador_count, hand, results))
        return rows

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.auction import Auction

        suit = get_favourite_suit(deal.rules)
        ladder: list[Bid] = []
        append_bids(ladder, "alliance", suit)
        append_bids(ladder, "mediateur", suit, "mediateur-key" if suit else None)
        append_bids(ladder, "casco", None)
        ladder[-1].is_unique = True  # a Casco needs both black Aces
        append_bids(ladder, "solo", suit)
        append_bids(ladder, "grandissimo", None)
        append_bids(ladder, "devole", None)
        all_pass_contract = "passed" if deal.rules["redeal"] else "forced"
        return Auction(ladder, can_elder_hold=True, all_pass_facts={"contract": all_pass_contract})

    def is_partner_hidden(self, hand: Hand) -> bool:
        return hand["contract"] in ("forced", "alliance")

    def get_trick_target(self, hand: Hand) -> str:
        if hand.get("contract") == "devole":
            return "needs-none"
        if hand.get(PLAYING_ON_FACT):
            return "needs-all"
        return super().get_trick_target(hand)

    def evaluate_tricks(
        self, hand: Hand, tricks: TrickCount, deal: Deal
    ) -> Facts | QuestionSpec | None:
        contract = hand["contract"]
        if contract == "devole":
            if tricks.declarer_count:
                return {"result": "remise"}
            return None if tricks.remaining_count else {"result": "won"}

        if tricks.declarer_count >= TRICKS_TO_WIN:
            has_premiers = tricks.has_won_first(TRICKS_TO_WIN)
            won_facts: Facts = {"result": "won", "premiers": has_premiers}
            if has_premiers and contract != "forced":
                return evaluate_play_on(hand, tricks, TRICKS_TO_WIN, won_facts, VOLE_RESULTS)
            return won_facts

        is_codille = tricks.opponent_count >= TRICKS_TO_WIN
        if tricks.remaining_count and not is_codille:
            return None
        lost_facts: Facts = {"result": "codille" if is_codille else "remise"}
        if contract in SHORT_RULE_CONTRACTS:
            missing_count = deal.rules["short_tricks"] - tricks.count_won_by(hand["declarer"])
            if 0 < missing_count <= tricks.remaining_count:
                return None  # the declarer can still avoid being short
            lost_facts["short"] = missing_count > 0
        return lost_facts

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        from spadille.scoring.games._forty_card_pack import (
            BLACK_RANKING,
            RED_RANKING,
            get_trump_ranking,
        )

        if hand.get("contract") in NO_TRUMP_CONTRACTS:
            return [("ranking.trumps", "♠A ♣A"), RED_RANKING, BLACK_RANKING]
        return get_trump_ranking(trumps)

    def get_known_facts(self, deal: Deal) -> Facts:
        if not deal.rules["last_round_doubled"]:
            return {}
        return {"double": bool(deal.carry.get("last"))}

    def get_status_phrases(self, deal: Deal) -> list[str]:
        phrases = []
        waiting_amount = BeastPool(deal.carry).get_waiting_amount()
        if waiting_amount:
            phrases.append("status.waiting:%d" % waiting_amount)
        if deal.carry.get("last"):
            phrases.append("status.last:%d" % deal.carry["last"])
        return phrases

    def get_declarations(self, deal: Deal) -> list[Answer]:
        if not deal.rules["last_round_doubled"] or deal.carry.get("last"):
            return []
        return [Answer("last-round", {"last": self.seat_count + deal.sit_out_count})]

    def is_match_over(self, deal: Deal) -> bool:
        return deal.carry.get("last") == 0


GAME = Quadrille()
