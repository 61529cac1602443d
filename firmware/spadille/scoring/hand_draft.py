"""`HandDraft`, a hand that is being entered, and the entry modes."""

from spadille.scoring.facts import merge_dicts
from spadille.scoring.game import STAGE_DISPLAY, STAGE_PARTNER, STAGE_RESULT
from spadille.scoring.questions import Answer, AnswerGroup, Question
from spadille.scoring.validation import InvalidValueError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.scoring.auction import Calls
    from spadille.scoring.facts import Facts, Hand
    from spadille.scoring.game import Deal, QuestionSpec
    from spadille.scoring.questions import KeyContent

    # A question to ask, facts that follow without asking, or None if there is nothing to do.
    DraftStep = Question | Facts | None

# Entry modes. The numbers are stored in ledgers and settings.
MODE_AFTER_HAND = 0  # enter everything after play
MODE_CONTRACT_FIRST = 1  # enter the contract before play and the result after it
MODE_AUCTION = 2  # bit flag: enter each call
MODE_TRICKS = 4  # bit flag: enter each trick
MODE_LIVE = MODE_AUCTION | MODE_TRICKS

# The label that records a switch to MODE_AFTER_HAND in the middle of a hand. It is followed by a
# token for each value that the counted tricks exclude: the partner, the fact and the value.
GIVE_RESULT_LABEL = "give-result"
VALUE_TOKEN_FORMAT = " %s:%s=%s;"


class HandDraft:
    """A hand that is being entered after play. `LiveDraft` adds the other entry modes.

    Each answer returns a new draft and leaves this one unchanged, so Back is the previous draft.

    Attributes:
        facts: The facts so far.
        labels: The labels of the answers so far. They are saved to flash, and `replay_labels`
            restores the draft from them.
        question: The current question. After `advance`, None means that the hand is complete.
        calls: The calls of the auction so far.
        is_bidding: Whether an auction has started and has not reached its end.
        trick_winners: One seat digit for each trick so far.
        give_result_label: The label with which live play was left, or else "".
    """

    calls: Calls = ()
    is_bidding = False
    trick_winners = ""
    give_result_label = ""
    is_correction = False

    def __init__(self, deal: Deal, facts: Facts, entry_mode: int) -> None:
        self.deal = deal
        self.facts: Hand = facts
        self.entry_mode = entry_mode
        self.labels: tuple[str, ...] = ()
        self.question: Question | None = None
        self._previous: HandDraft | None = None
        self._initial: HandDraft | None = None  # the state before the first answer

    # Giving and undoing answers.

    def press_key(self, key_index: int) -> HandDraft | None:
        """Return the draft after the key at `key_index` is pressed, or None if it is blank."""
        key = self.question.keys[key_index] if self.question else None
        if key is None:
            return None
        return self._create_successor(key).advance()

    def choose_label(self, label: str) -> HandDraft | None:
        """Return the draft after the key with `label` is pressed, or None if there is none."""
        key = self._find_key(label)
        if key is None:
            return None
        return self._create_successor(key).advance()

    def leave_live_play(self, excluded_values: str = "") -> HandDraft:
        """Return a draft that asks the rest of this hand's questions as after play.

        `excluded_values` is the result of `trick_limits.find_excluded_values`.
        """
        return self._create_successor(Answer(GIVE_RESULT_LABEL + excluded_values, {})).advance()

    def undo_answer(self) -> HandDraft:
        """Return the draft without the last answer."""
        if self._previous:
            return self._previous
        initial = self._initial or self
        return initial.copy_state().replay_labels(self.labels[:-1])

    def replay_labels(self, labels: Sequence[str]) -> HandDraft:
        """Give the answers in `labels`, stopping at one that is not offered or ends the hand."""
        draft = self.advance()
        for label in labels:
            key = draft._find_key(label)
            if key is None:
                break
            successor = draft._create_successor(key).advance()
            if successor.question is None:
                break
            draft = successor
        return draft

    def get_hand(self) -> Hand:
        """Return the complete facts of a finished draft."""
        return self.deal.game.complete_hand(self.facts, self.deal.rules)

    def copy_state(self) -> HandDraft:
        """Return a draft with the same state, but with no labels, question or history."""
        return HandDraft(self.deal, self.facts, self.entry_mode)

    def apply_answer(self, answer: Answer) -> None:
        """Record `answer` in this new draft, whose `facts` are still shared with the previous."""
        self.facts = merge_dicts(self.facts, answer.facts)

    def _find_key(self, label: str) -> KeyContent:
        if label.startswith(GIVE_RESULT_LABEL):
            return Answer(label, {})
        if self.question:
            for key in self.question.keys:
                if key and key.label == label:
                    return key
        return None

    def _create_successor(self, key: Answer | AnswerGroup) -> HandDraft:
        """Return the draft after `key`, before it has advanced."""
        successor = self.copy_state()
        successor.labels = self.labels + (key.label,)
        successor._initial = self._initial or self.copy_state()
        successor._previous = self
        if self._previous:
            # Keep the chain short, or a long hand would fill the heap. `undo_answer` replays the
            # labels to go further back.
            self._previous._previous = None
        if isinstance(key, Answer):
            successor.apply_answer(key)
        elif self.question:
            successor.question = self.question.open_group(key)
        return successor

    # Finding the next question.

    def advance(self) -> HandDraft:
        """Add the facts that follow without asking, set `question`, and return this draft.

        The deepest call chains start here. To save stack on the Pico, callers call this method
        directly instead of leaving it to a constructor.
        """
        while self.question is None:
            step = self.find_next_step()
            if step is None:
                break
            if isinstance(step, Question):
                self.question = step
            else:
                self.facts.update(step)
        return self

    def find_next_step(self, is_before_play: bool = False) -> DraftStep:
        """Return the step for the first open entry of `Game.questions`, or None if none is open.

        If `is_before_play` is true, consider only the stages that come before play.
        """
        facts = self.facts
        deal = self.deal
        include_extras = is_before_play or self.is_correction
        validator = None
        for spec in deal.game.questions:
            fact = spec.fact
            if fact in facts or not self.is_stage_due(spec.stage, is_before_play):
                continue
            if validator is None:
                validator = deal.game.run_validation(facts, deal.rules, False)
            if fact in validator.known_facts:
                return {fact: validator.known_facts[fact]}
            may_apply = (
                validator.is_incomplete or fact in validator.missing_facts or fact.startswith("_")
            )
            if may_apply and spec.is_needed(facts, deal, include_extras):
                step = self.build_question(spec)
                if step:
                    return step
        return None

    def is_stage_due(self, stage: int, is_before_play: bool) -> bool:
        """Return whether questions of `stage` can be asked now."""
        if not is_before_play:
            return stage != STAGE_DISPLAY
        if stage == STAGE_DISPLAY:
            return bool(self.entry_mode & MODE_LIVE)
        if stage == STAGE_PARTNER:
            return "contract" in self.facts and not self.deal.game.is_partner_hidden(self.facts)
        return stage != STAGE_RESULT

    def build_question(self, spec: QuestionSpec) -> DraftStep:
        """Return the question for `spec`.

        If it has only one legal answer, return that answer's facts. If it has none, return None.
        """
        prompt = spec.prompt
        if spec.about:
            prompt = "%s:@%d" % (prompt, self.facts[spec.about])
        question = Question(prompt, spec.get_answers(self.facts, self.deal), self.is_legal_answer)
        while isinstance(only_key := question.get_only_key(), AnswerGroup):
            question = question.open_group(only_key)
        if only_key:
            return only_key.facts
        return question if any(question.keys) else None

    def is_legal_answer(self, answer: Answer) -> bool:
        """Return whether `answer` adds a fact, changes none, and passes the game's validation."""
        facts = self.facts
        exclusions = self.give_result_label
        for name, value in answer.facts.items():
            if facts.get(name, value) != value:
                return False
            if (
                exclusions
                and VALUE_TOKEN_FORMAT % (facts.get("partner"), name, value) in exclusions
            ):
                return False
        combined_facts = merge_dicts(facts, answer.facts)
        if len(combined_facts) == len(facts):
            return False
        try:
            self.deal.game.run_validation(combined_facts, self.deal.rules, False)
        except InvalidValueError:
            return False
        return True
