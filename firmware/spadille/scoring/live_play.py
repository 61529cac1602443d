"""`LiveDraft`, a hand that is entered while it is played: calls, contract, tricks and result."""

from spadille.scoring.game import STAGE_PARTNER, QuestionSpec
from spadille.scoring.hand_draft import (
    GIVE_RESULT_LABEL,
    MODE_AFTER_HAND,
    MODE_AUCTION,
    MODE_TRICKS,
    HandDraft,
)
from spadille.scoring.questions import LAST_KEY_INDEX, Answer, AnswerGroup, Question
from spadille.scoring.trick_count import SEAT_DIGITS, TrickCount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.auction import Auction
    from spadille.scoring.facts import Facts
    from spadille.scoring.game import Deal
    from spadille.scoring.hand_draft import DraftStep
    from spadille.scoring.questions import KeyContent

# The answers to "Who took the trick?", by seat.
_TRICK_ANSWERS = [Answer("@" + digit, {}) for digit in SEAT_DIGITS]


class LiveDraft(HandDraft):
    """A draft in any entry mode that starts before play.

    The steps come in this order: the auction (with `MODE_AUCTION`), the questions before play, the
    tricks (with `MODE_TRICKS`), and the remaining questions.
    """

    def __init__(self, deal: Deal, facts: Facts, entry_mode: int) -> None:
        super().__init__(deal, facts, entry_mode)
        self.is_bidding = bool(entry_mode & MODE_AUCTION)
        self._auction: Auction | None = None  # set only while the auction runs
        self._is_decided = False  # whether the tricks have decided the result
        self._partner_keys: list[KeyContent] | None = None  # the legal hidden partners, by seat

    def copy_state(self) -> LiveDraft:
        draft = LiveDraft(self.deal, self.facts, self.entry_mode)
        draft.calls = self.calls
        draft.is_bidding = self.is_bidding
        draft.trick_winners = self.trick_winners
        draft.give_result_label = self.give_result_label
        draft._auction = self._auction
        draft._is_decided = self._is_decided
        draft._partner_keys = self._partner_keys
        return draft

    def apply_answer(self, answer: Answer) -> None:
        super().apply_answer(answer)
        if answer.label.startswith(GIVE_RESULT_LABEL):
            self.give_result_label = answer.label
            self.entry_mode = MODE_AFTER_HAND
            self.is_bidding = False
            self._auction = None
        if self.entry_mode == MODE_AFTER_HAND:
            return
        if self.is_bidding:
            # Every answer in an auction is a `CallAnswer`. That class is not imported here, so
            # that a table that only counts tricks does not load the auction module.
            self.calls += (answer.call,)  # pyright: ignore[reportAttributeAccessIssue]
        elif answer in _TRICK_ANSWERS:
            self.trick_winners += SEAT_DIGITS[_TRICK_ANSWERS.index(answer)]

    def find_next_step(self, is_before_play: bool = False) -> DraftStep:
        if self.entry_mode == MODE_AFTER_HAND:  # after `leave_live_play`
            return super().find_next_step()
        if self.is_bidding:
            return self._find_auction_step()
        if not self.trick_winners:
            step = super().find_next_step(True)
            if step:
                return step
        is_playing = self.facts.get("declarer") is not None and not self._is_decided
        step = None
        if is_playing and self.entry_mode & MODE_TRICKS and self.deal.game.trick_count:
            step = self._find_trick_step()
        if step is None:
            step = super().find_next_step()
        if isinstance(step, Question):
            step.is_during_play = is_playing
        return step

    def _find_auction_step(self) -> Question | Facts:
        """Return the question for the next call, or end the auction and return its result."""
        auction = self._auction or self.deal.game.get_cached_auction(self.deal)
        seat_order = self.deal.get_seats_from_forehand()
        seat = auction.get_next_seat(self.calls, seat_order)
        if seat is None:
            self.is_bidding = False
            self._auction = None
            return auction.get_result_facts(self.calls)
        self._auction = auction
        answers = auction.build_answers(seat, self.calls, seat_order)
        # The auction offers only legal calls, so `bool` accepts them all.
        return Question("ask.call:@%d" % seat, answers, bool)

    def _find_trick_step(self) -> DraftStep:
        """Return the next question during play, or the result if the tricks decide the hand."""
        game = self.deal.game
        side = game.get_declaring_side(self.facts)
        tricks = TrickCount(self.trick_winners, game.trick_count, side)
        partner_spec = self._find_hidden_partner_question()
        if partner_spec is None:
            evaluation = game.evaluate_tricks(self.facts, tricks, self.deal)
            if isinstance(evaluation, QuestionSpec):
                return self.build_question(evaluation)
            if evaluation is not None:
                self._is_decided = True
                return evaluation
        elif tricks.remaining_count == 0:
            return self.build_question(partner_spec)
        elif self._partner_keys is None:
            # Validate the possible partners once, instead of at every trick.
            answers = partner_spec.get_answers(self.facts, self.deal)
            partner_question = Question(partner_spec.prompt, answers, self.is_legal_answer)
            self._partner_keys = partner_question.keys[:LAST_KEY_INDEX]

        seat_count = self.deal.seat_count
        partner_keys = self._partner_keys or []
        blank_keys = [None] * (LAST_KEY_INDEX - seat_count)
        fifth_key = self._build_announcement_key(tricks, partner_spec, partner_keys)

        def is_legal(answer: Answer) -> bool:
            if answer in _TRICK_ANSWERS or answer in partner_keys:
                return True
            return self.is_legal_answer(answer)

        prompt = "ask.trick:%d" % (tricks.played_count + 1)
        return Question(prompt, _TRICK_ANSWERS[:seat_count] + blank_keys + [fifth_key], is_legal)

    def _find_hidden_partner_question(self) -> QuestionSpec | None:
        """Return the partner question if the partner is hidden and not yet revealed."""
        game = self.deal.game
        if game.is_partner_hidden(self.facts):
            for spec in game.questions:
                if spec.stage == STAGE_PARTNER and spec.fact not in self.facts:
                    return spec
        return None

    def _build_announcement_key(
        self, tricks: TrickCount, partner_spec: QuestionSpec | None, partner_keys: list[KeyContent]
    ) -> KeyContent:
        """Return the fifth key during play, which reveals the partner or makes an announcement."""
        announcements = list(self.deal.game.get_announcements(self.facts, tricks, self.deal))
        if partner_spec:
            label = "announce" if announcements else "partner"
            return AnswerGroup(label, partner_keys + announcements, partner_spec.prompt)
        if len(announcements) > 1:
            return AnswerGroup("announce", announcements, "ask.announce")
        return announcements[0] if announcements else None
