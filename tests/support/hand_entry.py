"""Helpers that enter a hand through a game's questions, by label or at random."""

from spadille.scoring.correction_draft import flatten_answers
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille.scoring.questions import LAST_KEY_INDEX, AnswerGroup

PASS_PROBABILITY = 0.55
SAME_TRICK_WINNER_PROBABILITY = 0.6


def start_test_draft(game, entry_mode=MODE_AFTER_HAND, dealer=None, carry=None, **options):
    """Return a draft at its first question. By default, `dealer` makes seat 0 forehand."""
    if dealer is None:
        dealer = game.seat_count - 1 if game.is_clockwise else 1
    return start_draft(Deal(game, game.resolve_rules(options), carry or {}, dealer), entry_mode)


def get_offered_labels(draft):
    """Return the label of each answer that `draft` offers, including those inside groups."""
    labels = []
    for key_index, key in enumerate(draft.question.keys):
        if isinstance(key, AnswerGroup):
            labels += get_offered_labels(draft.press_key(key_index))
        elif key:
            labels.append(key.label)
    return labels


def give_answers(draft, *labels):
    """Return the draft after the answers with `labels`, opening groups as needed."""
    for label in labels:
        while (next_draft := draft.choose_label(label)) is None:
            assert draft.question, f"the hand was complete before {label}"
            groups = [key for key in draft.question.keys if _is_group_with_label(key, label)]
            assert groups, f"{label} is not among {get_offered_labels(draft)}"
            draft = draft.choose_label(groups[0].label)
        draft = next_draft
    return draft


def _is_group_with_label(key, label):
    if not isinstance(key, AnswerGroup):
        return False
    return any(answer.label == label for answer in flatten_answers([key]))


def settle_draft(draft):
    """Return the outcome of `draft`, which must be complete."""
    deal = draft.deal
    assert draft.question is None, f"still asking {draft.question.prompt}"
    return deal.game.settle_hand(draft.get_hand(), deal.rules, deal.carry)


def choose_random_key(draft, rng):
    """Return the index of a key that is not blank.

    As in real play, a pass is likely, and so is a further trick for the last trick's winner.
    """
    keys = draft.question.keys
    active_indexes = [index for index, key in enumerate(keys) if key]
    last_key = keys[LAST_KEY_INDEX]
    if last_key and last_key.label == "pass" and rng.random() < PASS_PROBABILITY:
        return LAST_KEY_INDEX
    if draft.trick_winners:
        last_winner = int(draft.trick_winners[-1])
        if last_winner in active_indexes and rng.random() < SAME_TRICK_WINNER_PROBABILITY:
            return last_winner
    return rng.choice(active_indexes)


def enter_random_hand(draft, rng):
    """Complete `draft` with random keys. Return the key indexes and the finished draft."""
    key_indexes = []
    while draft.question:
        key_indexes.append(choose_random_key(draft, rng))
        draft = draft.press_key(key_indexes[-1])
    return key_indexes, draft
