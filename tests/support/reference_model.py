"""Seeded auctions and tricks, for tests that compare a game with a second statement of its rules.

The expected values never come from the firmware's auction or trick counter. Here, a call is a pair
of a seat and a bid name or `PASS`, and `seat_order` lists the seats from forehand.
"""

import random

from spadille.scoring.hand_draft import MODE_AUCTION, MODE_TRICKS
from spadille.scoring.questions import LAST_KEY_INDEX
from support.hand_entry import choose_random_key, get_offered_labels, give_answers, start_test_draft
from support.hand_enumeration import enumerate_hands

PASS = "pass"
AUCTION_COUNT = 400
COUNTED_HAND_COUNT = 1500


def get_standing_bid(calls):
    """Return the last of `calls` that is not a pass, or None."""
    return next(((seat, bid) for seat, bid in reversed(calls) if bid != PASS), None)


def get_remaining_bidders(calls, seat_order):
    """Return the seats that have not passed and do not hold the standing bid."""
    holder, _ = get_standing_bid(calls) or (None, None)
    return [seat for seat in seat_order if (seat, PASS) not in calls and seat != holder]


def get_next_in_rotation(calls, seat_order):
    """Return the first remaining bidder after the last caller, or None."""
    last_index = seat_order.index(calls[-1][0]) if calls else -1
    distances = {
        seat: (index - last_index - 1) % len(seat_order) for index, seat in enumerate(seat_order)
    }
    return min(get_remaining_bidders(calls, seat_order), key=distances.get, default=None)


def get_next_in_duel(calls, seat_order):
    """Return the eldest remaining bidder, or None."""
    return next(iter(get_remaining_bidders(calls, seat_order)), None)


def get_higher_or_held_bids(ranks, seat, calls, seat_order):
    """Return the bids in `ranks` above the standing bid, and equal ones if `seat` is the elder."""
    standing_bid = get_standing_bid(calls)
    if standing_bid is None:
        return set(ranks)
    holder, held_bid = standing_bid
    min_rank = ranks[held_bid]
    if seat_order.index(seat) > seat_order.index(holder):
        min_rank += 1
    return {bid for bid, rank in ranks.items() if rank >= min_rank}


def generate_auctions(game, direction, get_speaker, get_legal_bids, carry=None, **options):
    """Play random auctions, asserting each turn and offer. Yield the calls and the draft of each.

    Args:
        direction: +1 if play is clockwise, and -1 if not.
        get_speaker: Returns the expected next seat, or None, for `(calls, seat_order)`.
        get_legal_bids: Returns the expected bid names for `(seat, calls, seat_order)`.
    """
    rng = random.Random(game.name)
    seat_count = game.seat_count
    for auction_index in range(AUCTION_COUNT):
        dealer = auction_index % seat_count
        offsets = range(1, seat_count + 1)
        seat_order = [(dealer + direction * offset) % seat_count for offset in offsets]
        draft = start_test_draft(game, MODE_AUCTION, dealer, carry, **options)
        calls = []
        while (seat := get_speaker(calls, seat_order)) is not None:
            bids = sorted(get_legal_bids(seat, calls, seat_order))
            expected_labels = [f"bid.{bid}" for bid in bids] + [PASS]
            assert draft.question.prompt == f"ask.call:@{seat}", calls
            assert sorted(get_offered_labels(draft)) == expected_labels, calls
            call = rng.choice(bids) if bids and rng.random() < 0.5 else PASS
            calls.append((seat, call))
            draft = give_answers(draft, call if call == PASS else f"bid.{call}")
        assert not (draft.question and draft.question.prompt.startswith("ask.call:")), calls
        yield calls, draft


def generate_counted_hands(game, carry=None, **options):
    """Yield random hands, each with the winners of all its tricks and whether the side plays on.

    The draft receives tricks only while it asks for them, so a hand that it ends too early has the
    wrong result.
    """
    rng = random.Random(game.name)
    for _ in range(COUNTED_HAND_COUNT):
        draft = start_test_draft(game, MODE_TRICKS, None, carry, **options)
        while draft.question and not draft.question.is_during_play:
            draft = draft.press_key(choose_random_key(draft, rng))
        if not draft.question:
            continue
        seat_weights = [rng.choice((0.02, 1, 1, 1)) for _ in range(game.seat_count)]
        seat_weights[draft.facts["declarer"]] = rng.choice((0.02, 1, 3, 20))
        winners = rng.choices(range(game.seat_count), seat_weights, k=game.trick_count)
        plays_on = rng.random() < 0.5
        fifth_key = draft.question.keys[LAST_KEY_INDEX]
        if fifth_key and fifth_key.label == "partner":
            draft = draft.press_key(LAST_KEY_INDEX)
            draft = draft.press_key(choose_random_key(draft, rng))
        while draft.question:
            prompt, _, trick_number = draft.question.prompt.partition(":")
            if prompt == "ask.trick":
                draft = draft.press_key(winners[int(trick_number) - 1])
            elif prompt == "ask.on":
                draft = give_answers(draft, "on" if plays_on else "stop")
            else:
                assert prompt != "ask.result"
                draft = draft.press_key(choose_random_key(draft, rng))
        yield draft.get_hand(), winners, plays_on


def get_side_trick_flags(hand, winners):
    """Return, for each seat in `winners`, whether it is on the declaring side of `hand`."""
    return [seat in (hand["declarer"], hand.get("partner")) for seat in winners]


def enter_tricks(draft, presses):
    """Enter `presses`: a digit is a trick's winner, and "P" reveals seat 2 as the partner."""
    for press in presses:
        if press == "P":
            draft = draft.press_key(LAST_KEY_INDEX).press_key(2)
        else:
            draft = give_answers(draft, "@" + press)
    return draft


def count_presses_per_hand(game, carry=None, **options):
    """Return every possible hand of `game`, paired with the number of presses that enter it."""
    drafts = enumerate_hands(game, game.resolve_rules(options), carry)
    return [(draft.get_hand(), len(draft.labels)) for draft in drafts]


def get_max_presses(hands, **facts):
    """Return the highest press count among the `hands` that have all of `facts`."""
    return max(press_count for hand, press_count in hands if facts.items() <= hand.items())
