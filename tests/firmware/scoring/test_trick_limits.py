"""After Give result, a draft offers exactly the results that the counted tricks allow."""

import random

import pytest

from spadille.scoring.games import load_game
from spadille.scoring.hand_draft import MODE_LIVE, MODE_TRICKS, VALUE_TOKEN_FORMAT
from spadille.scoring.trick_limits import find_excluded_values
from support.all_games import GAMES, get_game_name
from support.hand_entry import (
    choose_random_key,
    enter_random_hand,
    get_offered_labels,
    give_answers,
    settle_draft,
    start_test_draft,
)

TRICK_GAMES = [game for game in GAMES if game.trick_count]
HAND_COUNT = 25


def leave_counted_hand(draft):
    return draft.leave_live_play(find_excluded_values(draft))


def start_solo(trick_winners):
    """Return a Solo of Skærvindsel by seat 0, after `trick_winners`."""
    draft = start_test_draft(load_game("skaervindsel"), MODE_LIVE)
    draft = give_answers(draft, "bid.solo", "pass", "pass", "pass", "hearts")
    return give_answers(draft, *["@" + seat for seat in trick_winners])


# Four of the seven tricks win, and the first four are a Jan. Tout needs every trick.
@pytest.mark.parametrize(
    ("trick_winners", "expected_results"),
    [
        ("123", {"won", "lost", "lost-jan", "tout-lost"}),
        ("000", {"won", "won-jan", "lost", "tout-won", "tout-lost"}),
        ("01", {"won", "lost", "tout-lost"}),
    ],
)
def test_give_result_offers_only_possible_results(trick_winners, expected_results):
    labels = get_offered_labels(leave_counted_hand(start_solo(trick_winners)))
    assert {label.removeprefix("result.") for label in labels} == expected_results


def test_excluded_results_survive_replay_and_end_with_back():
    draft = leave_counted_hand(start_solo("123"))
    replayed = start_test_draft(draft.deal.game, MODE_LIVE).replay_labels(draft.labels)
    assert "result.won-jan" not in get_offered_labels(replayed)
    assert replayed.undo_answer().question.prompt == "ask.trick:4"


def test_give_result_during_auction_ends_bidding():
    draft = give_answers(start_test_draft(load_game("skaervindsel"), MODE_LIVE), "pass")
    assert not draft.leave_live_play().is_bidding


@pytest.mark.parametrize("game", TRICK_GAMES, ids=get_game_name)
def test_result_of_continued_count_is_never_excluded(game):
    rng = random.Random(game.name)
    for _ in range(HAND_COUNT):
        draft = start_test_draft(game, MODE_TRICKS)
        counted_drafts = []
        while draft.question:
            if draft.trick_winners:
                counted_drafts.append(draft)
            draft = draft.press_key(choose_random_key(draft, rng))
        for counted_draft in rng.sample(counted_drafts, min(3, len(counted_drafts))):
            exclusions = find_excluded_values(counted_draft)
            for name, value in draft.facts.items():
                token = VALUE_TOKEN_FORMAT % (draft.facts.get("partner"), name, value)
                assert token not in exclusions, draft.labels
            _, finished = enter_random_hand(counted_draft.leave_live_play(exclusions), rng)
            assert len(settle_draft(finished).payments) == game.seat_count


@pytest.mark.parametrize("game", TRICK_GAMES, ids=get_game_name)
def test_no_offered_answer_is_excluded_before_first_trick(game):
    rng = random.Random(game.name)
    for _ in range(HAND_COUNT):
        draft = start_test_draft(game, MODE_TRICKS)
        while draft.question and not draft.question.prompt.startswith("ask.trick:"):
            draft = draft.press_key(choose_random_key(draft, rng))
        if draft.question is None:
            continue
        limited = leave_counted_hand(draft)
        unlimited = draft.leave_live_play()
        while unlimited.question:
            expected_labels = get_offered_labels(unlimited)
            assert get_offered_labels(limited) == expected_labels, unlimited.labels
            label = rng.choice(expected_labels)
            limited = give_answers(limited, label)
            unlimited = give_answers(unlimited, label)
