"""Finds the results that the tricks counted so far rule out, for when live play is left early."""

from spadille.scoring.facts import merge_dicts
from spadille.scoring.game import QuestionSpec
from spadille.scoring.hand_draft import VALUE_TOKEN_FORMAT
from spadille.scoring.questions import Answer
from spadille.scoring.trick_count import SEAT_DIGITS, TrickCount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from spadille.scoring.facts import Facts, FactValue, Hand
    from spadille.scoring.game import Deal
    from spadille.scoring.hand_draft import HandDraft


def find_excluded_values(draft: HandDraft) -> str:
    """Return a `VALUE_TOKEN_FORMAT` token for each value that no further tricks can produce.

    This can take seconds on the chip, so the result is stored in the label of the answer.
    """
    deal = draft.deal
    game = deal.game
    hands = [draft.facts]
    if "partner" not in draft.facts and game.is_partner_hidden(draft.facts):
        partners = [seat for seat in range(game.seat_count) if seat != draft.facts["declarer"]]
        hands = [merge_dicts(draft.facts, {"partner": seat}) for seat in partners + [None]]
    tokens = []
    for hand in hands:
        for name, values in _collect_possible_values(hand, draft.trick_winners, deal).items():
            for value in game.allowed_values[name]:
                if value not in values:
                    tokens.append(VALUE_TOKEN_FORMAT % (hand.get("partner"), name, value))
    return "".join(tokens)


def _collect_possible_values(hand: Hand, winners: str, deal: Deal) -> dict[str, set[FactValue]]:
    """Return the values that each result fact can have in a hand that starts with `winners`."""
    game = deal.game
    side = game.get_declaring_side(hand)
    seats = list(side) + [seat for seat in range(game.seat_count) if seat not in side]
    # An announcement may have been made at the table without being entered.
    announcements = game.get_announcements(hand, TrickCount("", game.trick_count, side), deal)
    variants = [hand] + [
        merge_dicts(hand, key.facts) for key in announcements if isinstance(key, Answer)
    ]
    values_by_fact: dict[str, set[FactValue]] = {}
    for endings in _generate_endings(seats, game.trick_count - len(winners)):
        # The order of tricks matters only for a run from the first one, by either side.
        for ending in ("".join(endings), "".join(reversed(endings))):
            tricks = TrickCount(winners + ending, game.trick_count, side)
            for variant in variants:
                for result in _list_results(variant, tricks, deal):
                    for name, value in result.items():
                        values_by_fact.setdefault(name, set()).add(value)
    return values_by_fact


def _generate_endings(seats: list[int], trick_count: int) -> Iterator[list[str]]:
    """Yield each division of `trick_count` tricks, as a run of seat digits for each of `seats`."""
    if len(seats) == 1:
        yield [SEAT_DIGITS[seats[0]] * trick_count]
        return
    for won_count in range(trick_count + 1):
        for other_runs in _generate_endings(seats[1:], trick_count - won_count):
            yield [SEAT_DIGITS[seats[0]] * won_count] + other_runs


def _list_results(hand: Hand, tricks: TrickCount, deal: Deal) -> list[Facts]:
    """Return the result facts for the complete `tricks`, under each choice that players have."""
    evaluation = deal.game.evaluate_tricks(hand, tricks, deal)
    if not isinstance(evaluation, QuestionSpec):
        return [evaluation or {}]
    if not evaluation.fact.startswith("_"):
        return [key.facts for key in evaluation.get_answers(hand, deal) if isinstance(key, Answer)]
    results = []
    for choice in (False, True):  # a transient yes-or-no fact, such as whether to play on
        results += _list_results(merge_dicts(hand, {evaluation.fact: choice}), tricks, deal)
    return results
