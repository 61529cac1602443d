"""Enumeration of every hand that a game's questions can produce. Also runs on MicroPython."""

from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille.scoring.questions import ANSWER_KEY_COUNT

# A setting with more alternatives than this is tested with only one of them.
MAX_VARIANTS_PER_SETTING = 4


def iterate_finished_drafts(draft):
    """Yield every finished draft that can be reached from `draft`."""
    if draft.question is None:
        yield draft
        return
    assert any(draft.question.keys), ("the question has no legal answer", draft.labels)
    for next_draft in [draft.press_key(index) for index in range(ANSWER_KEY_COUNT)]:
        if next_draft:
            yield from iterate_finished_drafts(next_draft)


def enumerate_hands(game, rules, carry=None, sit_out_count=0):
    """Return an iterator over all finished drafts of `game`, with the last seat dealing."""
    deal = Deal(game, rules, carry or {}, game.seat_count - 1, sit_out_count)
    return iterate_finished_drafts(start_draft(deal))


def iterate_rule_variants(game):
    """Yield the default options, then options that each change one setting.

    The settings are the house rules and the tariff entries whose default is 0.
    """
    yield {}
    unused_entries = tuple(entry for entry in game.tariff if not entry.default)
    for setting in game.house_rules + unused_entries:
        alternatives = [value for value in setting.allowed if value != setting.default]
        if len(alternatives) > MAX_VARIANTS_PER_SETTING:
            alternatives = [alternatives[2]]
        for value in alternatives:
            yield {setting.name: value}


def enumerate_outcomes(game, options, carry):
    """Yield each possible hand of `game` with its outcome."""
    rules = game.resolve_rules(options)
    for draft in enumerate_hands(game, rules, carry):
        hand = draft.get_hand()
        yield hand, game.settle_hand(hand, rules, carry)


def replay_keys(deal, entry_mode, key_indexes):
    """Return the draft for `deal` after the keys at `key_indexes` are pressed."""
    draft = start_draft(deal, entry_mode)
    for key_index in key_indexes:
        draft = draft.press_key(key_index)
    return draft


def format_outcome(outcome):
    """Return `outcome` as text that is identical on CPython and MicroPython."""
    return repr((outcome.payments, outcome.points, outcome.reasons, sorted(outcome.carry.items())))
