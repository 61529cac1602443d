"""`CorrectionDraft`, which enters a recorded hand again with one answer changed."""

from spadille.scoring.game import STAGE_DISPLAY
from spadille.scoring.hand_draft import MODE_AFTER_HAND, HandDraft
from spadille.scoring.questions import AnswerGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Facts
    from spadille.scoring.game import Deal, QuestionSpec
    from spadille.scoring.hand_draft import DraftStep
    from spadille.scoring.questions import Answer, Answers


class CorrectionDraft(HandDraft):
    """A draft that reuses each recorded answer that is still legal, and asks for the rest.

    Attributes:
        reused_questions: The questions that this draft answered from the recorded hand.
    """

    is_correction = True

    def __init__(
        self, deal: Deal, facts: Facts, recorded_facts: Facts, changed_fact: str | None
    ) -> None:
        super().__init__(deal, facts, MODE_AFTER_HAND)
        self.reused_questions: list[QuestionSpec] = []
        self._recorded_facts = recorded_facts
        self._changed_fact = changed_fact

    def copy_state(self) -> CorrectionDraft:
        return CorrectionDraft(self.deal, self.facts, self._recorded_facts, self._changed_fact)

    def is_stage_due(self, stage: int, is_before_play: bool) -> bool:
        return True

    def build_question(self, spec: QuestionSpec) -> DraftStep:
        recorded_answer = None
        if spec.fact != self._changed_fact:
            recorded_answer = self._find_recorded_answer(spec)
        if spec.stage == STAGE_DISPLAY:
            # The answer changes no payment, so it is kept if possible but never asked for.
            return recorded_answer.facts if recorded_answer else None
        if recorded_answer:
            self.reused_questions.append(spec)
            return recorded_answer.facts
        return super().build_question(spec)

    def _find_recorded_answer(self, spec: QuestionSpec) -> Answer | None:
        """Return the first legal answer to `spec` whose facts all match the recorded hand."""
        for answer in flatten_answers(spec.get_answers(self.facts, self.deal)):
            if _is_recorded(answer, self._recorded_facts) and self.is_legal_answer(answer):
                return answer
        return None


def _is_recorded(answer: Answer, recorded_facts: Facts) -> bool:
    """Return whether `answer` has facts that are not transient, all in `recorded_facts`."""
    has_match = False
    for name, value in answer.facts.items():
        if name.startswith("_"):
            continue
        if name not in recorded_facts or recorded_facts[name] != value:
            return False
        has_match = True
    return has_match


def flatten_answers(answers: Answers) -> list[Answer]:
    """Return `answers` without blanks, and with each group replaced by its answers."""
    flattened = []
    for answer in answers:
        if isinstance(answer, AnswerGroup):
            flattened += flatten_answers(answer.get_answers())
        elif answer:
            flattened.append(answer)
    return flattened


def start_correction(deal: Deal, hand: Facts, changed_fact: str | None) -> CorrectionDraft:
    """Return a draft of the recorded `hand` that asks for `changed_fact` again."""
    recorded_facts = deal.game.run_validation(hand, deal.rules, True).known_facts
    # The facts that are never asked, such as the dealer, keep their recorded values.
    facts = {name: hand[name] for name in deal.game.get_known_facts(deal) if name in hand}
    draft = CorrectionDraft(deal, facts, recorded_facts, changed_fact)
    draft.advance()
    return draft


def get_answered_questions(deal: Deal, hand: Facts) -> list[QuestionSpec]:
    """Return the questions whose answers make up the recorded `hand`."""
    return start_correction(deal, hand, None).reused_questions
