"""Lays out a question about a hand: the answers so far, the trick counts and the answer keys."""

from spadille.graphics.box import ALIGN_CENTER, FONT_QUESTION, FONT_TOTAL, LINE_HEIGHTS, Box
from spadille.graphics.text_layout import MARGIN, TEXT_FONTS, fit_text_box, layout_flow
from spadille.i18n.hand_text import format_facts
from spadille.scoring.hand_draft import MODE_TRICKS
from spadille.ui.key_codes import KEY_WIDTH, KEYS_TOP
from spadille.ui.screen import KeyBinding
from spadille.ui.screen_layout import BODY_TOP, PROMPT_TOP, build_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts
    from spadille.i18n.translator import Translator
    from spadille.scoring.hand_draft import HandDraft
    from spadille.scoring.questions import Question
    from spadille.ui.screen import KeyBindings, KeyHandler

_TRICK_COUNT_HEIGHT = LINE_HEIGHTS[FONT_TOTAL]
_TRICK_COUNTS_TOP = KEYS_TOP - 2 - _TRICK_COUNT_HEIGHT

# While the cards are played, a row above the prompt has the trick target and the trick score.
_TARGET_ROW_HEIGHT = 27
_TARGET_WIDTH = 236
_SCORE_LEFT = 244
_SCORE_WIDTH = 152


def build_answer_keys(
    translator: Translator, question: Question, names: list[str], handlers: Sequence[KeyHandler]
) -> KeyBindings:
    """Pair the answers of `question` with `handlers`, which is indexed by key code."""
    keys = []
    for answer, handler in zip(question.keys, handlers):
        label = answer and translator.translate_label(answer.label, names)
        keys.append(KeyBinding(label, handler) if label else None)
    return keys


def build_hand_body(
    fonts: Fonts, translator: Translator, draft: HandDraft, names: list[str]
) -> View:
    """Lay out the prompt of `draft` and what is known so far. `names` is indexed by seat."""
    game = draft.deal.game
    question = draft.question
    assert question
    is_counting_tricks = (
        question.is_during_play and draft.entry_mode & MODE_TRICKS and game.trick_count
    )
    # The rows are added from the bottom up, and `top` is the top edge of the latest one.
    top = PROMPT_TOP
    if is_counting_tricks:
        top = _TRICK_COUNTS_TOP - LINE_HEIGHTS[FONT_QUESTION]
    boxes = [build_prompt(fonts, translator.translate_phrase(question.prompt, names), top)]
    if question.is_during_play:
        top -= _TARGET_ROW_HEIGHT
        target = translator.translate_phrase(game.get_trick_target(draft.facts), names)
        boxes.append(fit_text_box(fonts, MARGIN, top, _TARGET_WIDTH, TEXT_FONTS, target))
    if is_counting_tricks:
        boxes += _build_trick_counts(fonts, translator, draft, top)
    if draft.is_bidding:
        parts = _format_calls(translator, draft, names)
    else:
        parts = format_facts(translator, game, draft.facts, names)
    return boxes + layout_flow(fonts, parts, BODY_TOP, top)


def _format_calls(translator: Translator, draft: HandDraft, names: list[str]) -> list[str]:
    """Return a text such as "Anna: Solo" for each call of the auction."""
    texts = []
    for call in draft.calls:
        bid_name = call.bid.name if call.bid else "pass"
        bid_text = translator.translate_phrase(bid_name, (), "bid.")
        texts.append("%s: %s" % (names[call.seat], bid_text))
    return texts


def _build_trick_counts(
    fonts: Fonts, translator: Translator, draft: HandDraft, score_top: int
) -> View:
    """Show each seat's tricks above its key and, if the sides are known, the score between them."""
    facts = draft.facts
    game = draft.deal.game
    counts = [draft.trick_winners.count(str(seat)) for seat in range(game.seat_count)]
    boxes = [_build_count_box(seat, count) for seat, count in enumerate(counts)]
    declaring_side = game.get_declaring_side(facts)
    are_sides_known = "partner" in facts or not game.is_partner_hidden(facts)
    # Several players without a partnership have each bid the same contract, and score separately.
    has_separate_declarers = len(declaring_side) > 1 and facts.get("partner") is None
    if are_sides_known and not has_separate_declarers:
        declarer_count = sum([counts[seat] for seat in declaring_side])
        opponent_count = len(draft.trick_winners) - declarer_count
        score = translator.translate("tricks-score", declarer_count, opponent_count)
        boxes.append(fit_text_box(fonts, _SCORE_LEFT, score_top, _SCORE_WIDTH, TEXT_FONTS, score))
    return boxes


def _build_count_box(seat: int, count: int) -> Box:
    x = seat * KEY_WIDTH
    text = str(count)
    return Box(x, _TRICK_COUNTS_TOP, KEY_WIDTH, _TRICK_COUNT_HEIGHT, FONT_TOTAL, text, ALIGN_CENTER)
