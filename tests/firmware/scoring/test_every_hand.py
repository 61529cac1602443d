"""Properties that must hold for every possible hand of every game."""

import functools
import itertools
import json
import os
import random
import subprocess
import zlib
from typing import NamedTuple

import pytest

from spadille.i18n.hand_text import describe_hand, format_reasons
from spadille.i18n.translator import LANGUAGES
from spadille.scoring.correction_draft import get_answered_questions, start_correction
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE, HandDraft
from spadille.scoring.payout_table import build_payout_table
from spadille_host.i18n.translator import get_translator
from spadille_host.sim.micropython_install import get_micropython_path
from support.all_games import GAMES, get_game_name
from support.hand_entry import enter_random_hand, settle_draft
from support.hand_enumeration import (
    enumerate_hands,
    enumerate_outcomes,
    format_outcome,
    iterate_rule_variants,
)
from support.paths import PROJECT_ROOT

GAME_VARIANTS = [(game, options) for game in GAMES for options in iterate_rule_variants(game)]
CARRY = {"pool": 5}
PLAYER_NAMES = list("ABCDEF")
JOBS_PER_BATCH = 50

# A game with more hands than this is enumerated only under its default rules, and gets random hands
# under each house rule. Set SPADILLE_EVERY_HAND to enumerate everything.
MAX_ENUMERATED_HANDS = 10**9 if os.environ.get("SPADILLE_EVERY_HAND") else 15_000

# The script reads a game and then batches of jobs, and prints a checksum of the outcomes. Each
# batch is prefixed with its length, because MicroPython's readline makes one system call per byte.
SCRIPT_TEMPLATE = """
import binascii, json, sys
sys.path[:0] = sys.argv[1:3]
from spadille.scoring.game import Deal
from spadille.scoring.games import load_game
from support.hand_enumeration import format_outcome, replay_keys
jobs_file = open(sys.argv[3], "rb")
def read_batch():
    return json.loads(jobs_file.read(int(jobs_file.read(8))))
name, definition, options, carry = read_batch()
game = load_game(name, definition)
rules = game.resolve_rules(options)
checksum = 0
while jobs := read_batch():
    for job in jobs:
        hand = %s
        outcome = game.settle_hand(hand, rules, carry)
        checksum = binascii.crc32(format_outcome(outcome).encode(), checksum)
print(checksum)
"""
# A job is the facts of a hand.
FACTS_SCRIPT = SCRIPT_TEMPLATE % "game.complete_hand(job, rules)"
# A job is an entry mode and a list of key indexes.
KEYS_SCRIPT = SCRIPT_TEMPLATE % "replay_keys(Deal(game, rules, carry, 0), *job).get_hand()"


class EnteredHand(NamedTuple):
    entry_mode: int
    key_indexes: list[int]
    draft: HandDraft


def assert_micropython_matches(script, game, options, jobs_and_outcomes, tmp_path):
    """Run `script` on MicroPython, and assert that each job gives the outcome paired with it."""

    def write_batch(content):
        text = json.dumps(content)
        jobs_file.write(f"{len(text):8}{text}")

    expected_checksum = 0
    jobs_path = tmp_path / "jobs"
    with jobs_path.open("w") as jobs_file:
        write_batch([game.name, game.definition, options, CARRY])
        for batch in itertools.batched(jobs_and_outcomes, JOBS_PER_BATCH, strict=False):
            write_batch([job for job, _ in batch])
            for _, outcome in batch:
                expected_checksum = zlib.crc32(format_outcome(outcome).encode(), expected_checksum)
        write_batch([])
    import_paths = [PROJECT_ROOT / "firmware", PROJECT_ROOT / "tests"]
    command = [get_micropython_path(), "-X", "heapsize=2M", "-c", script, *import_paths, jobs_path]
    process = subprocess.run(command, capture_output=True, text=True)
    jobs_path.unlink()
    assert expected_checksum
    assert process.stdout.strip() == str(expected_checksum), process.stdout + process.stderr


@functools.cache
def has_too_many_hands(game):
    drafts = enumerate_hands(game, game.resolve_rules())
    return any(itertools.islice(drafts, MAX_ENUMERATED_HANDS, None))


def iterate_outcomes(game, options):
    """Return an iterator over hands and their outcomes: all of them, or else a random sample."""
    if not (options and has_too_many_hands(game)):
        return enumerate_outcomes(game, options, CARRY)
    first_draft = start_draft(Deal(game, game.resolve_rules(options), CARRY, 0))
    rng = random.Random(0)
    drafts = (enter_random_hand(first_draft, rng)[1] for _ in range(3000))
    return ((draft.get_hand(), settle_draft(draft)) for draft in drafts)


@functools.cache
def enter_random_hands(game, variant_index):
    """Return the options of one rule variant, and random hands entered after play and live."""
    options = list(iterate_rule_variants(game))[variant_index]
    deal = Deal(game, game.resolve_rules(options), CARRY, 0)
    rng = random.Random(variant_index)
    entry_modes = [MODE_AFTER_HAND, MODE_AFTER_HAND, MODE_LIVE] * (40 if variant_index else 300)
    return options, [
        EnteredHand(entry_mode, *enter_random_hand(start_draft(deal, entry_mode), rng))
        for entry_mode in entry_modes
    ]


def enter_hands_for_all_variants(game):
    variant_count = len(list(iterate_rule_variants(game)))
    return [enter_random_hands(game, index) for index in range(variant_count)]


@pytest.mark.parametrize(
    ("game", "options"),
    GAME_VARIANTS,
    ids=[f"{game.name} {options}" for game, options in GAME_VARIANTS],
)
def test_settle_hand_sums_to_zero_and_matches_micropython(game, options, tmp_path):
    def iterate_checked_outcomes():
        for hand, outcome in iterate_outcomes(game, options):
            assert sum(outcome.payments) + outcome.carry.get("pool", 0) == 5, hand
            assert set(map(type, outcome.payments)) == {int}, hand
            assert outcome.reasons or not any(outcome.payments), hand
            yield hand, outcome

    assert_micropython_matches(FACTS_SCRIPT, game, options, iterate_checked_outcomes(), tmp_path)
    assert CARRY == {"pool": 5}


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_key_sequence_gives_same_outcome_on_micropython(game, tmp_path):
    for options, hands in enter_hands_for_all_variants(game):
        jobs = (([hand.entry_mode, hand.key_indexes], settle_draft(hand.draft)) for hand in hands)
        assert_micropython_matches(KEYS_SCRIPT, game, options, jobs, tmp_path)


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_correction_restores_recorded_hand_and_changes_any_answer(game):
    rng = random.Random(0)
    for _, entered_hands in enter_hands_for_all_variants(game):
        for entered in entered_hands:
            deal = entered.draft.deal
            hand = entered.draft.get_hand()
            assert game.complete_hand(hand, deal.rules) == hand
            unchanged = start_correction(deal, hand, None)
            assert unchanged.question is None, hand
            assert settle_draft(unchanged).payments == settle_draft(entered.draft).payments, hand
            changed_fact = rng.choice(get_answered_questions(deal, hand)).fact
            _, changed = enter_random_hand(start_correction(deal, hand, changed_fact), rng)
            outcome = settle_draft(changed)
            assert sum(outcome.payments) + outcome.carry.get("pool", 0) == 5, (hand, changed_fact)


def summarize_question(question):
    return question.prompt, question.is_during_play, [key and key.label for key in question.keys]


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_undo_answer_returns_to_each_earlier_question(game):
    _, entered_hands = enter_random_hands(game, 0)
    for entered in entered_hands[:150]:
        draft = start_draft(entered.draft.deal, entered.entry_mode)
        forward_questions = []
        for key_index in entered.key_indexes:
            forward_questions.append(summarize_question(draft.question))
            draft = draft.press_key(key_index)
        backward_questions = []
        while draft.labels:
            draft = draft.undo_answer()
            backward_questions.append(summarize_question(draft.question))
        assert backward_questions[::-1] == forward_questions


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_questions_hands_and_settings_have_translations(game):
    phrases = {"setting." + setting.name for setting in game.get_settings()}
    labels = set()
    hands_and_reasons = []
    for _, entered_hands in enter_hands_for_all_variants(game):
        deal = entered_hands[0].draft.deal
        phrases |= {row.phrase for row in build_payout_table(game, deal.rules)}
        phrases |= set(game.get_status_phrases(deal))
        labels |= {answer.label for answer in game.get_declarations(deal)}
        for entered in entered_hands[:120]:
            draft = entered.draft
            hand = draft.get_hand()
            hands_and_reasons.append((hand, settle_draft(draft).reasons))
            labels |= {"fact." + spec.fact for spec in get_answered_questions(deal, hand)}
            phrases |= {heading for heading, _ in game.get_card_ranking(hand, "hearts", deal.rules)}
            while draft.labels:
                draft = draft.undo_answer()
                phrases.add(draft.question.prompt)
                if draft.question.is_during_play:
                    phrases.add(game.get_trick_target(draft.facts))
                labels |= {key.label for key in draft.question.keys if key}
    # "‹" marks a missing message and "{" an unfilled argument. A custom name may contain "{".
    error_markers = set("‹" if game.definition else "‹{")
    for language in LANGUAGES:
        translator = get_translator(language, game=game)
        texts = [translator.translate_phrase(phrase, PLAYER_NAMES) for phrase in phrases]
        texts += [translator.translate_label(label, PLAYER_NAMES) for label in labels]
        for hand, reasons in hands_and_reasons:
            texts.append(describe_hand(translator, game, hand, PLAYER_NAMES))
            texts.append(format_reasons(translator, reasons, PLAYER_NAMES))
        assert {text for text in texts if error_markers & set(text)} == set()
