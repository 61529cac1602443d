"""`CustomGame`, a game that a table defines in its configuration instead of in code.

The host validates a definition before the device receives it. Every ledger stores the definition of
its game, so the meaning of a key must never change, and a new key must be optional.
docs/own-games.md explains the keys.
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
    build_seat_answers,
    build_suit_answers,
    build_value_answers,
    build_yes_no_answers,
)
from spadille.scoring.rules import AMOUNTS, FACTORS, Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import AllowedValues, Carry, Facts, Hand
    from spadille.scoring.game import CustomMessages, Deal
    from spadille.scoring.game_definition import (
        ContractDefinition,
        GameDefinition,
        PremiumDefinition,
        PricedPart,
    )
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.questions import Answers
    from spadille.scoring.rules import Rules
    from spadille.scoring.trick_count import TrickCount
    from spadille.scoring.validation import HandValidator

DEFINITION_FORMAT = 1
RESULTS = ("won", "lost")
# The keys of a contract or premium that become tariff entries.
_PRICE_KEYS = ("price", "won", "lost", "overtrick", "undertrick", "adds", "multiplies")
_TRICK_PRICE_KEY_BY_RESULT = {"won": "overtrick", "lost": "undertrick"}


def get_tariff_name(part: PricedPart, price_key: str) -> str:
    """Return the name of the tariff entry for `price_key` of `part`. Ids never contain "_"."""
    return part["id"] + "_" + price_key


def get_premium_fact(premium: PremiumDefinition) -> str:
    """Return the fact name of `premium`. The prefix prevents clashes with built-in ids."""
    return "with_" + premium["id"]


def _is_premium_paid(premium: PremiumDefinition, rules: Rules) -> bool:
    """Return whether `premium` can change a price under `rules`."""
    if "adds" in premium:
        return rules[get_tariff_name(premium, "adds")] > 0
    return rules[get_tariff_name(premium, "multiplies")] > 1


def _get_price_per_trick(contract: ContractDefinition, result: str, rules: Rules) -> int:
    """Return what each overtrick of a won `contract`, or undertrick of a lost one, adds."""
    return rules.get(get_tariff_name(contract, _TRICK_PRICE_KEY_BY_RESULT[result]), 0)


def _get_trick_limit(contract: ContractDefinition) -> int:
    """Return the minimum tricks that `contract` needs, or the maximum that a misère allows."""
    if "needs" in contract:
        return contract["needs"]
    return contract.get("at_most", 0)


def _get_result(contract: ContractDefinition, taken_count: int) -> str:
    """Return the result of `contract` if the declaring side takes `taken_count` tricks."""
    if "needs" in contract:
        is_won = taken_count >= contract["needs"]
    else:
        is_won = taken_count <= contract.get("at_most", 0)
    return "won" if is_won else "lost"


class CustomGame(Game):
    """A game whose facts, tariff, questions and texts are built from `definition`."""

    def __init__(self, name: str, definition: GameDefinition) -> None:
        if definition["format"] != DEFINITION_FORMAT:
            raise ValueError("%s is described for a newer Spadille" % name)
        self.name = name
        self.definition = definition
        self.seat_count = definition.get("players", 4)
        self.is_clockwise = definition.get("clockwise", True)
        self.trick_count = definition.get("tricks", 0)
        self._contracts = definition["contracts"]
        self._contracts_by_id = {contract["id"]: contract for contract in self._contracts}
        self._premiums = definition.get("premiums", [])
        contract_ids = tuple([contract["id"] for contract in self._contracts])
        self.facts = self._build_facts(contract_ids)
        self.tariff = self._build_tariff("source" in definition)
        self.questions = self._build_questions(contract_ids)
        self.messages = build_messages(definition)
        super().__init__()

    def _build_facts(self, contract_ids: tuple[str, ...]) -> tuple[tuple[str, AllowedValues], ...]:
        if not any(contract.get("forced") for contract in self._contracts):
            contract_ids = ("passed",) + contract_ids
        facts: list[tuple[str, AllowedValues]] = [
            ("declarer", SEAT),
            ("partner", SEAT),
            ("contract", contract_ids),
            ("result", RESULTS),
        ]
        if self.trick_count:
            facts.append(("taken", range(self.trick_count + 1)))
        for premium in self._premiums:
            allowed = range(premium["up_to"] + 1) if "up_to" in premium else YES_NO
            facts.append((get_premium_fact(premium), allowed))
        facts.append(("trumps", SUITS))
        return tuple(facts)

    def _build_tariff(self, has_source: bool) -> tuple[Setting, ...]:
        settings = []
        for part in self._contracts + self._premiums:
            is_house_value = part.get("house", False) or not has_source
            for price_key in _PRICE_KEYS:
                if price_key in part:
                    name = get_tariff_name(part, price_key)
                    allowed = FACTORS if price_key == "multiplies" else AMOUNTS
                    settings.append(Setting(name, part.get(price_key, 0), allowed, is_house_value))
        return tuple(settings)

    def _build_questions(self, contract_ids: tuple[str, ...]) -> tuple[QuestionSpec, ...]:
        declarer_answers = build_seat_answers("declarer", self.seat_count, PASSED_ANSWER)
        questions = [
            QuestionSpec("declarer", STAGE_CONTRACT, declarer_answers),
            QuestionSpec("contract", STAGE_CONTRACT, build_value_answers("contract", contract_ids)),
            QuestionSpec("partner", STAGE_PARTNER, build_partner_answers),
            QuestionSpec("trumps", STAGE_DISPLAY, build_suit_answers("trumps")),
            QuestionSpec("result", STAGE_RESULT, build_value_answers("result", RESULTS)),
            QuestionSpec("taken", STAGE_RESULT, self._build_taken_answers, self._is_taken_paid),
        ]
        questions += [_build_premium_question(premium) for premium in self._premiums]
        return tuple(questions)

    def _build_taken_answers(self, hand: Hand, deal: Deal) -> Answers:
        contract = self._contracts_by_id[hand["contract"]]
        return build_value_answers("taken", self._get_taken_counts(contract, hand["result"]))

    def _is_taken_paid(self, hand: Hand, deal: Deal) -> bool:
        contract = self._contracts_by_id[hand["contract"]]
        return _get_price_per_trick(contract, hand["result"], deal.rules) > 0

    def _get_taken_counts(self, contract: ContractDefinition, result: str) -> range:
        """Return the numbers of tricks that give `result`, the closest to the limit first."""
        limit = _get_trick_limit(contract)
        if "needs" in contract:
            if result == "won":
                return range(limit, self.trick_count + 1)
            return range(limit - 1, -1, -1)
        if result == "won":
            return range(limit, -1, -1)
        return range(limit + 1, self.trick_count + 1)

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        contract_id = validator.require_fact("contract")
        if contract_id == "passed":
            return
        contract = self._contracts_by_id[contract_id]
        declarer = validator.validate_fact("declarer")
        if "partner" in contract:
            validator.validate_fact("partner", validator.get_other_seats(declarer))
        else:
            validator.validate_fact("partner", NOBODY)
        is_misere = "at_most" in contract
        if contract.get("trumps", not is_misere):
            validator.validate_fact("trumps", default=None)
        else:
            validator.validate_fact("trumps", NOBODY)

        # A given number of tricks implies the result. Otherwise, the result limits the number.
        taken_count = None
        if self.trick_count and "taken" in validator.facts:
            taken_count = validator.validate_fact("taken", default=None)
        if taken_count is None:
            result = validator.require_fact("result")
            if self.trick_count and _get_price_per_trick(contract, result, rules):
                validator.validate_fact("taken", self._get_taken_counts(contract, result))
        else:
            result = validator.require_fact("result", (_get_result(contract, taken_count),))

        for premium in self._premiums:
            if "when" in premium and premium["when"] != result:
                continue
            if "contracts" in premium and contract_id not in premium["contracts"]:
                continue
            default = None
            if _is_premium_paid(premium, rules):
                default = 0 if "up_to" in premium else False
            validator.validate_fact(get_premium_fact(premium), default=default)

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        if hand["contract"] == "passed":
            return Outcome([0] * self.seat_count, [], carry)
        price = self._calculate_price(hand, rules)
        side = self.get_declaring_side(hand)
        amount = price.value if hand["result"] == "won" else -price.value
        if len(side) * 2 > self.seat_count:
            amount *= len(side)  # a single opponent settles with each of the two partners
        return Outcome(split_payments(side, amount, self.seat_count), price.reasons, carry)

    def _calculate_price(self, hand: Hand, rules: Rules) -> Price:
        """Return the amount that one loser pays one winner."""
        contract = self._contracts_by_id[hand["contract"]]
        result = hand["result"]
        price_key = "price" if "price" in contract else result
        price = Price(rules).add_entry(get_tariff_name(contract, price_key))
        price_per_trick = _get_price_per_trick(contract, result, rules)
        if price_per_trick:
            margin = abs(hand["taken"] - _get_trick_limit(contract))
            reason = _TRICK_PRICE_KEY_BY_RESULT[result]
            if "needs" not in contract:
                reason = "misere-" + reason
            price.add_amount(reason, price_per_trick * margin, margin)
        for premium in self._premiums:
            count = int(hand.get(get_premium_fact(premium), 0))
            if count == 0:
                continue
            if "adds" in premium:
                shown_count = count if "up_to" in premium else None
                price.add_entry(get_tariff_name(premium, "adds"), shown_count)
            else:
                tariff_name = get_tariff_name(premium, "multiplies")
                price.multiply_by(tariff_name, rules[tariff_name] ** count)
        return price

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        from spadille.scoring.payout_samples import SampleRow

        rows = []
        for contract in self._contracts:
            won_hand = self._build_sample_hand(contract, "won")
            lost_hand = self._build_sample_hand(contract, "lost")
            rows.append(SampleRow("contract." + contract["id"], won_hand, lost_hand))
        return rows

    def _build_sample_hand(self, contract: ContractDefinition, result: str) -> Facts:
        facts: Facts = {"contract": contract["id"], "declarer": 0, "result": result}
        if self.trick_count:
            facts["taken"] = self._get_taken_counts(contract, result)[0]
        if "partner" in contract:
            facts["partner"] = 1
        return facts

    def build_auction(self, deal: Deal) -> Auction:
        from spadille.scoring.custom_auction import CustomAuction

        assert self.definition
        return CustomAuction(self.definition)

    def is_partner_hidden(self, hand: Hand) -> bool:
        contract = self._contracts_by_id.get(hand["contract"])  # None for "passed"
        return contract is not None and contract.get("partner") == "hidden"

    def get_trick_target(self, hand: Hand) -> str:
        contract = self._contracts_by_id[hand["contract"]]
        if not self.trick_count:
            return "no-aim"
        limit = _get_trick_limit(contract)
        if "needs" in contract:
            return "needs-all" if limit == self.trick_count else "needs:%d" % limit
        return "at-most:%d" % limit if limit else "needs-none"

    def evaluate_tricks(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Facts | None:
        contract = self._contracts_by_id[hand["contract"]]
        result = _get_result(contract, tricks.declarer_count)
        if result != _get_result(contract, tricks.declarer_count + tricks.remaining_count):
            return None  # the remaining tricks can still change the result
        if not _get_price_per_trick(contract, result, deal.rules):
            return {"result": result}
        if tricks.remaining_count:
            return None  # they can still change the price
        return {"result": result, "taken": tricks.declarer_count}

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        assert self.definition
        ranking = []
        if "trump_cards" in self.definition:
            ranking.append(("ranking.trumps", self.definition["trump_cards"]))
        if "plain_cards" in self.definition:
            ranking.append(("ranking.plain", self.definition["plain_cards"]))
        return ranking


def _build_premium_question(premium: PremiumDefinition) -> QuestionSpec:
    fact = get_premium_fact(premium)
    if "up_to" in premium:
        answers = build_value_answers(fact, range(premium["up_to"] + 1))
    else:
        answers = build_yes_no_answers(fact)
    return QuestionSpec(
        fact, STAGE_RESULT, answers, when=lambda hand, deal: _is_premium_paid(premium, deal.rules)
    )


def build_messages(definition: GameDefinition) -> CustomMessages:
    """Return the texts of the game in `definition`, by message id.

    A name from `definition` is either a whole text or the argument of a shared template. It is
    never used as a template itself.
    """
    messages: CustomMessages = {}
    template_ids: dict[str, str] = {}  # holds one copy of each id, to save heap

    def add_template(message_id: str, template_id: str, part: PricedPart) -> None:
        messages[message_id] = (template_ids.setdefault(template_id, template_id), part["name"])

    def add_name(message_id: str, name: str, key_label: str | None) -> None:
        messages[message_id] = name
        if key_label is not None:
            messages["key." + message_id] = key_label

    add_name("title", definition["title"], definition.get("key"))
    for contract in definition["contracts"]:
        add_name("contract." + contract["id"], contract["name"], contract.get("key"))
        add_name("bid." + contract["id"], contract["name"], contract.get("key"))
    premiums = definition.get("premiums", [])
    for premium in premiums:
        fact = get_premium_fact(premium)
        add_name("fact." + fact, premium["name"], premium.get("key"))
        add_template("ask." + fact, "own.ask-count" if "up_to" in premium else "own.ask", premium)
        messages[fact + ".yes"] = premium["name"]
        add_template(fact + ".is", "own.count", premium)
    for part in definition["contracts"] + premiums:
        for price_key in _PRICE_KEYS:
            if price_key not in part:
                continue
            is_per_trick = price_key in ("overtrick", "undertrick")
            template_suffix = price_key
            if is_per_trick and "at_most" in part:
                template_suffix = "misere-" + price_key
            if "up_to" in part:
                template_suffix += "-each"
            tariff_name = get_tariff_name(part, price_key)
            add_template("setting." + tariff_name, "own.setting." + template_suffix, part)
            if not is_per_trick:  # the reasons for those are shared by all contracts
                add_template("reason." + tariff_name, "own.reason." + template_suffix, part)
    return messages
