"""The `Game` base class, and the `Deal` and `QuestionSpec` types that its subclasses use."""

from spadille.scoring.facts import SEAT
from spadille.scoring.questions import Answer, build_seat_answers
from spadille.scoring.rules import resolve_settings
from spadille.scoring.validation import HandValidator, IncompleteHandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import AllowedValues, Carry, Facts, Hand
    from spadille.scoring.game_definition import GameDefinition
    from spadille.scoring.payout_samples import SampleRow
    from spadille.scoring.price import Outcome
    from spadille.scoring.questions import Answers, KeyContent
    from spadille.scoring.rules import Options, Rules, Setting
    from spadille.scoring.trick_count import TrickCount

    # Texts by message id. A pair holds the id of a shared template and its last argument.
    CustomMessages = dict[str, str | tuple[str, str]]

# A question's stage says when it is asked if the contract is entered before play.
STAGE_CONTRACT = 0  # before play
STAGE_PARTNER = 1  # as soon as the contract is known, unless the contract hides the partner
STAGE_DISPLAY = 2  # before play, in live play only: the answer is shown but changes no payment
STAGE_RESULT = 3  # after play


class Deal:
    """Everything that is known about a hand before the cards are dealt.

    Attributes:
        dealer: The seat before forehand, even if the actual dealer sits out. Seats are numbered
            clockwise from 0 and include only the players who hold cards.
        sit_out_count: The number of players at the table who hold no cards.
    """

    def __init__(
        self, game: Game, rules: Rules, carry: Carry, dealer: int, sit_out_count: int = 0
    ) -> None:
        self.game = game
        self.seat_count = game.seat_count
        self.rules = rules
        self.carry = carry
        self.dealer = dealer
        self.sit_out_count = sit_out_count

    def get_seats_from_forehand(self) -> list[int]:
        """Return the seats in the order of play, from forehand to the dealer."""
        direction = 1 if self.game.is_clockwise else -1
        offsets = range(1, self.seat_count + 1)
        return [(self.dealer + direction * offset) % self.seat_count for offset in offsets]


class QuestionSpec:
    """One entry in `Game.questions`. The question is asked until `fact` is known.

    An answer that `Game.validate_hand` rejects leaves a blank key, and a question with only one
    legal answer is skipped. An answer may set a fact other than `fact`, after which the question is
    asked again: this lets a rare extra use a spare key of a common question.

    Attributes:
        stage: One of the `STAGE_*` constants.
        answers: The answers in key order, or a function of the facts so far and the deal.
        when: A function of the same arguments that returns whether to ask. None means always.
        prompt: The message id of the prompt; by default "ask.FACT".
        about: The name of a seat fact. The prompt receives that player as its argument.
        is_extra: Whether `fact` is normally set from a spare key of another question. An extra is
            asked by itself only in a correction, before play, or if `when` returns True.
    """

    def __init__(
        self,
        fact: str,
        stage: int,
        answers: Answers | Callable[[Hand, Deal], Answers],
        when: Callable[[Hand, Deal], bool] | None = None,
        prompt: str | None = None,
        about: str | None = None,
        is_extra: bool = False,
    ) -> None:
        self.fact = fact
        self.stage = stage
        self.answers = answers
        self.when = when
        self.prompt = prompt or "ask." + fact
        self.about = about
        self.is_extra = is_extra

    def get_answers(self, hand: Hand, deal: Deal) -> Answers:
        """Return the answers for `hand` and `deal`, whether they are legal or not."""
        if callable(self.answers):
            return self.answers(hand, deal)
        return self.answers

    def is_needed(self, hand: Hand, deal: Deal, include_extras: bool) -> bool:
        """Return whether to ask this question. `include_extras` forces an extra to be asked."""
        if self.is_extra and include_extras:
            return True
        if self.when:
            return self.when(hand, deal)
        return not self.is_extra


def build_partner_answers(hand: Hand, deal: Deal) -> list[KeyContent]:
    """Return an answer for each possible partner. The declarer's own key means "alone"."""
    answers = build_seat_answers("partner", deal.seat_count)
    answers[hand["declarer"]] = Answer("alone", {"partner": None})
    return answers


class Game:
    """The rules of one game. Subclasses override the attributes and methods that differ.

    Attributes:
        name: The id that ledgers, configurations and commands use.
        seat_count: The number of players who hold cards.
        trick_count: The tricks in a hand, or 0 if the number of tricks does not decide the game.
        facts: A pair of a name and its allowed values (or `SEAT`) for each fact, in the order in
            which a hand is read aloud.
        pool_settings: The tariff entries that a played hand stakes in or draws from the pool.
        questions: The questions that enter a hand, in order.
        definition: The definition of a custom game, as its ledgers store it.
        messages: The texts of a custom game.
    """

    name = ""
    seat_count = 4
    is_clockwise = True
    trick_count = 0
    facts: tuple[tuple[str, AllowedValues], ...] = ()
    tariff: tuple[Setting, ...] = ()
    house_rules: tuple[Setting, ...] = ()
    pool_settings: tuple[str, ...] = ()
    questions: tuple[QuestionSpec, ...] = ()
    definition: GameDefinition | None = None
    messages: CustomMessages | None = None

    def __init__(self) -> None:
        seats = tuple(range(self.seat_count))
        self.fact_names = tuple([name for name, _ in self.facts])
        self.allowed_values: dict[str, AllowedValues] = {SEAT: seats}
        for name, allowed in self.facts:
            self.allowed_values[name] = seats if allowed is SEAT else allowed
        self._cached_auction: Auction | None = None
        self._auction_cache_key: tuple[Rules, Carry] | None = None

    # Scoring: every game overrides these.

    def is_price_paid_by_pool(self, rules: Rules) -> bool:
        """Return whether a declarer wins the price from the pool, and not from the opponents."""
        return False

    def validate_hand(self, validator: HandValidator, rules: Rules) -> None:
        """Visit each fact that applies to the hand. This method alone decides what is legal."""
        raise NotImplementedError

    def settle_hand(self, hand: Hand, rules: Rules, carry: Carry) -> Outcome:
        """Return the outcome of the complete `hand`, without modifying any argument.

        `carry` starts empty and holds only JSON values. A game with a pool stores it in "pool".
        """
        raise NotImplementedError

    def get_side_payments(self, hand: Hand, name: str, figures: list[int]) -> dict[int, int] | None:
        """Return the counters, by seat, that the reason `name` moves apart from the price.

        `figures` holds the reason's numbers. The pool takes what makes the sum zero. Return None
        for a reason that is a step in the price.
        """
        return None

    def get_sample_rows(self, rules: Rules) -> list[SampleRow]:
        """Return the sample hands for each row of the payout table."""
        raise NotImplementedError

    def get_seat_phrase(self, hand: Hand, fact: str) -> str:
        """Return the phrase for the seat in `fact`, which is by default that player's name."""
        return "@%d" % hand[fact]

    # Live play.

    def build_auction(self, deal: Deal) -> Auction:
        """Return the auction. It may depend on `deal.rules` and `deal.carry`, but on no more."""
        raise NotImplementedError

    def is_partner_hidden(self, hand: Hand) -> bool:
        """Return whether the partner in this contract is revealed only during play."""
        return False

    def get_declaring_side(self, hand: Hand) -> tuple[int, ...]:
        """Return the seats of the declaring side, the declarer first."""
        partner = hand.get("partner")
        if partner is None:
            return (hand["declarer"],)
        return (hand["declarer"], partner)

    def get_trick_target(self, hand: Hand) -> str:
        """Return a phrase that states what the declaring side needs to win."""
        return "needs:%d" % (self.trick_count // 2 + 1)

    def evaluate_tricks(
        self, hand: Hand, tricks: TrickCount, deal: Deal
    ) -> Facts | QuestionSpec | None:
        """Return the result facts if `tricks` decide the hand, or None if play continues.

        Return a `QuestionSpec` if the players must first choose, for example whether to play on.
        """
        raise NotImplementedError

    def get_announcements(self, hand: Hand, tricks: TrickCount, deal: Deal) -> Answers:
        """Return what can be announced now, on the fifth key. The partner may still be hidden."""
        return ()

    def get_card_ranking(self, hand: Hand, trumps: str, rules: Rules) -> list[tuple[str, str]]:
        """Return pairs of a heading's message id and its cards, highest first: "♣Q ♥7 A K 10"."""
        return []

    # State between hands.

    def get_known_facts(self, deal: Deal) -> Facts:
        """Return the facts that follow from `deal` and so are never asked."""
        return {}

    def get_status_phrases(self, deal: Deal) -> list[str]:
        """Return phrases that describe `deal.carry`, except for the pool."""
        return []

    def get_declarations(self, deal: Deal) -> list[Answer]:
        """Return what can be declared between hands. Each answer's `facts` update the carry."""
        return []

    def is_match_over(self, deal: Deal) -> bool:
        """Return whether the hand before `deal` was the last of a match."""
        return False

    def calculate_list_points(
        self,
        points: int,
        won_count: int,
        lost_count: int,
        others_lost_count: int,
        player_count: int,
    ) -> int:
        """Return a player's total on the tournament list, in a game that has points.

        `won_count` and `lost_count` count the player's own games, and `others_lost_count` the games
        that the other players lost. `player_count` includes those who sit out.
        """
        return points

    def get_sit_out_offsets(self, player_count: int) -> list[int]:
        """Return who sits out, as offsets from the dealer in the direction of play."""
        sit_out_count = player_count - self.seat_count
        return [index * player_count // sit_out_count for index in range(sit_out_count)]

    # Shared by all games: subclasses do not override these.

    def get_settings(self) -> tuple[Setting, ...]:
        """Return the tariff entries followed by the house rules."""
        return self.tariff + self.house_rules

    def resolve_rules(self, options: Options | None = None) -> Rules:
        """Return the default rules overridden by `options`. Raise `InvalidValueError`."""
        return resolve_settings(self.get_settings(), options or {})

    def run_validation(self, facts: Facts, rules: Rules, is_finished: bool) -> HandValidator:
        """Validate `facts` and return the validator, or raise `InvalidValueError`.

        Missing facts are an error, or take their defaults, only if `is_finished` is true.
        """
        validator = HandValidator(facts, self.allowed_values, is_finished)
        try:
            self.validate_hand(validator, rules)
        except IncompleteHandError:
            validator.is_incomplete = True
        else:
            validator.reject_unvisited_facts()
        return validator

    def complete_hand(self, facts: Facts, rules: Rules) -> Hand:
        """Return the `facts` of a finished hand with implied facts added and absent ones removed.

        Raises:
            InvalidValueError: A fact is illegal or missing.
        """
        known_facts = self.run_validation(facts, rules, True).known_facts
        return {name: value for name, value in known_facts.items() if value is not None}

    def score_hand(self, facts: Facts, rules: Rules, carry: Carry) -> Outcome:
        """Validate and complete `facts`, then settle the hand."""
        return self.settle_hand(self.complete_hand(facts, rules), rules, carry)

    def get_cached_auction(self, deal: Deal) -> Auction:
        """Return the auction for `deal`, reusing the last one if its rules and carry are equal."""
        # Prefetched drafts must share one auction, because a long ladder takes 4 KB of heap.
        cache_key = (deal.rules, deal.carry)
        if self._cached_auction is None or cache_key != self._auction_cache_key:
            self._cached_auction = self.build_auction(deal)
            self._auction_cache_key = cache_key
        return self._cached_auction

    @staticmethod
    def is_hand_won(facts: Facts, reasons: str, declarer_payment: int) -> bool:
        """Return whether the declarer won a recorded hand, even one of an unknown game.

        `reasons` is the text stored in the ledger. `declarer_payment` is only a fallback, because
        honours, stakes and a pool can outweigh the price of the game.
        """
        result = str(facts.get("result") or "")
        if result == "tied":
            # The reason that broke the tie names the result, as in "by-banner:result.won".
            return ":result.won" in reasons
        result_words = result.split("-")
        if "won" in result_words:
            return True
        if "lost" in result_words:
            return False
        return declarer_payment > 0
