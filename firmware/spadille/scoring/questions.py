"""Questions, their answers, and the assignment of answers to the five answer keys.

Labels and prompts are phrases, as defined in `spadille.scoring`. A `fact` is the name of a fact.
"""

from spadille.scoring.facts import SUITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from spadille.scoring.facts import AllowedValues, Facts

ANSWER_KEY_COUNT = 5
LAST_KEY_INDEX = ANSWER_KEY_COUNT - 1


class Answer:
    """A key that adds `facts` to the hand. `label` is the phrase shown for the key."""

    def __init__(self, label: str, facts: Facts) -> None:
        self.label = label
        self.facts = facts


class AnswerGroup:
    """A key that opens further answers, under `prompt` or else under the current prompt.

    `answers` may be a function, which saves heap: its result is built on demand and not stored.
    """

    def __init__(
        self, label: str, answers: Answers | Callable[[], Answers], prompt: str | None = None
    ) -> None:
        self.label = label
        self.prompt = prompt
        self._answers = answers

    def get_answers(self) -> Answers:
        if callable(self._answers):
            return self._answers()
        return self._answers


if TYPE_CHECKING:
    # None is a blank key.
    KeyContent = Answer | AnswerGroup | None
    Answers = Sequence[KeyContent]

# The answer for a deal in which every player passed.
PASSED_ANSWER = Answer("passed", {"contract": "passed"})


class Question:
    """A prompt and the content of the five answer keys.

    An answer that `is_legal` rejects leaves its key blank, so the other answers keep their keys. If
    there are more than five answers, the fifth key becomes a "more" group that holds the rest.

    Attributes:
        is_during_play: Whether the question is shown while the cards are being played.
    """

    def __init__(self, prompt: str, answers: Answers, is_legal: Callable[[Answer], bool]) -> None:
        self.prompt = prompt
        self.is_during_play = False
        self._is_legal = is_legal
        # Skip leading pages on which only "more" could be pressed.
        while len(answers) > ANSWER_KEY_COUNT:
            if self._has_legal_answer(answers[:LAST_KEY_INDEX]):
                more_key = AnswerGroup("more", answers[LAST_KEY_INDEX:])
                answers = list(answers[:LAST_KEY_INDEX]) + [more_key]
            else:
                answers = answers[LAST_KEY_INDEX:]
        self.keys: list[KeyContent] = [None] * ANSWER_KEY_COUNT
        for key_index, answer in enumerate(answers):
            if answer and self._has_legal_answer((answer,)):
                self.keys[key_index] = answer

    def open_group(self, group: AnswerGroup) -> Question:
        """Return the question that offers the answers in `group`."""
        question = Question(group.prompt or self.prompt, group.get_answers(), self._is_legal)
        question.is_during_play = self.is_during_play
        return question

    def get_only_key(self) -> KeyContent:
        """If exactly one key is not blank, return its content. Otherwise return None."""
        active_keys = [key for key in self.keys if key]
        return active_keys[0] if len(active_keys) == 1 else None

    def _has_legal_answer(self, answers: Answers) -> bool:
        """Return whether any of `answers`, or any answer nested in their groups, is legal."""
        # Iterative, because the Pico's stack is too small for recursion at this depth.
        pending = list(answers)
        while pending:
            answer = pending.pop(0)
            if isinstance(answer, AnswerGroup):
                pending = list(answer.get_answers()) + pending
            elif answer and self._is_legal(answer):
                return True
        return False


def build_value_answers(fact: str, values: AllowedValues) -> list[Answer]:
    """Return an answer for each of `values`, labelled "FACT.VALUE" or with the number itself."""
    answers = []
    for value in values:
        label = fact + "." + value if isinstance(value, str) else str(value)
        answers.append(Answer(label, {fact: value}))
    return answers


def build_yes_no_answers(fact: str) -> list[Answer]:
    return [Answer("no", {fact: False}), Answer("yes", {fact: True})]


def build_suit_answers(fact: str) -> list[Answer]:
    return [Answer(suit, {fact: suit}) for suit in SUITS]


def build_seat_answers(
    fact: str, seat_count: int, fifth_key: KeyContent = None
) -> list[KeyContent]:
    """Return an answer for each seat, then `fifth_key`. Seat N has key N in every question."""
    keys: list[KeyContent] = [None] * ANSWER_KEY_COUNT
    for seat in range(seat_count):
        keys[seat] = Answer("@%d" % seat, {fact: seat})  # "@N" shows the name of seat N's player
    keys[LAST_KEY_INDEX] = fifth_key
    return keys
