"""The rule that a side that wins the first tricks may stop, or play on to win every trick."""

from spadille.scoring.game import STAGE_RESULT, QuestionSpec
from spadille.scoring.questions import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.scoring.facts import Facts, Hand
    from spadille.scoring.trick_count import TrickCount

# A transient fact: True if the side plays on, and False if it stops.
PLAYING_ON_FACT = "_playing_on"


def evaluate_play_on(
    hand: Hand, tricks: TrickCount, first_count: int, stop_facts: Facts, results: tuple[str, str]
) -> Facts | QuestionSpec | None:
    """Evaluate the `tricks` of a side that has won the first `first_count` of them.

    Ask whether the side plays on. If it stops, return `stop_facts`. If it plays on, `results` holds
    the "result" fact for success and for failure.
    """
    if PLAYING_ON_FACT not in hand:
        # While the partner is hidden, the next trick can be entered before this question is asked.
        # The side has then played on and can no longer stop.
        stop_answer = None
        if tricks.played_count == first_count:
            stop_answer = Answer("stop", {PLAYING_ON_FACT: False})
        answers = (stop_answer, Answer("on", {PLAYING_ON_FACT: True}))
        return QuestionSpec(PLAYING_ON_FACT, STAGE_RESULT, answers, prompt="ask.on")
    if hand[PLAYING_ON_FACT]:
        return evaluate_all_tricks(tricks, results)
    return stop_facts


def evaluate_all_tricks(tricks: TrickCount, results: tuple[str, str]) -> Facts | None:
    """Evaluate the `tricks` of a side that must win them all. Return None while undecided.

    `results` holds the "result" fact for success and for failure.
    """
    won_result, lost_result = results
    if tricks.opponent_count:
        return {"result": lost_result}
    if tricks.remaining_count:
        return None
    return {"result": won_result}
