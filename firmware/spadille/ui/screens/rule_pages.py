"""Builds the help pages for the tariff, the order of the bids and the ranking of the cards."""

from spadille.graphics.box import FONT_SMALL, LINE_HEIGHTS
from spadille.graphics.text_layout import TEXT_FONTS, stack_lines, wrap_text
from spadille.i18n.rule_text import format_bid_order, format_card_ranking, format_setting
from spadille.scoring.facts import SUITS
from spadille.scoring.hand_draft import MODE_AFTER_HAND, HandDraft
from spadille.scoring.questions import Answer
from spadille.ui.screen import bind_handler
from spadille.ui.screen_layout import BODY_TOP
from spadille.ui.screens.help import BODY_HEIGHT, LINES_PER_PAGE, build_page_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts
    from spadille.i18n.translator import Translator
    from spadille.scoring.facts import Hand
    from spadille.scoring.game import Deal
    from spadille.ui.app_state import AppState
    from spadille.ui.screen import Screen


def build_rule_screen(state: AppState, deal: Deal, topic: str) -> Screen:
    """Show the first page of `topic`, which is "tariff", "bids" or "cards"."""
    fonts = state.context.fonts
    translator = state.context.catalogs.get_rules_translator(state.language, deal.game)
    if topic == "tariff":
        pages = _paginate_text(fonts, _describe_tariff(translator, deal))
    elif topic == "bids":
        heading = translator.translate("payout.bids") + ":"
        pages = _paginate_text(fonts, [heading, format_bid_order(translator, deal)])
    else:
        facts = state.draft.facts if state.session else {}
        pages = _build_ranking_pages(fonts, translator, deal, facts)
    return _build_page(state, deal, topic, pages, 0)


def _build_page(
    state: AppState, deal: Deal, topic: str, pages: list[View], page_index: int
) -> Screen:
    on_more = bind_handler(_build_page, deal, topic, pages, (page_index + 1) % len(pages))
    return build_page_screen(state, deal, topic, pages[page_index], page_index, len(pages), on_more)


def _list_possible_trumps(deal: Deal, facts: Hand) -> Sequence[str]:
    """Return the suits that can be trumps in a hand with `facts`.

    A contract can imply its suit without the fact "trumps", as a bid in the preferred suit does.
    """
    if facts.get("trumps") in SUITS:
        return (facts["trumps"],)
    draft = HandDraft(deal, facts, MODE_AFTER_HAND)
    for spec in deal.game.questions:
        if spec.fact == "trumps" and "contract" in facts and spec.is_needed(facts, deal, False):
            legal_trumps = [
                answer.facts.get("trumps")
                for answer in spec.get_answers(facts, deal)
                if isinstance(answer, Answer) and draft.is_legal_answer(answer)
            ]
            return [suit for suit in SUITS if suit in legal_trumps] or SUITS
    return SUITS


def _describe_tariff(translator: Translator, deal: Deal) -> list[str]:
    """Return a line for each tariff entry, and for each house rule that is not at its default."""
    rules = deal.rules
    changed_rules = [rule for rule in deal.game.house_rules if rules[rule.name] != rule.default]
    settings = list(deal.game.tariff) + changed_rules
    lines = [format_setting(translator, setting, rules[setting.name]) for setting in settings]
    if any(setting.is_house_value for setting in settings):
        lines.append(translator.translate("payout.house"))
    return lines


def _build_ranking_pages(
    fonts: Fonts, translator: Translator, deal: Deal, facts: Hand
) -> list[View]:
    """Lay out the card ranking for each suit that can be trumps."""
    trump_suits = _list_possible_trumps(deal, facts)
    seen_rankings = []
    sections = []
    for suit in trump_suits:
        ranking = deal.game.get_card_ranking(facts, suit, deal.rules)
        if ranking in seen_rankings:
            continue
        seen_rankings.append(ranking)
        heading = translator.translate("trumps.is", translator.translate(suit))
        lines = [heading[0].upper() + heading[1:]]
        for phrase, cards in ranking:
            group_name = translator.translate_phrase(phrase)
            lines.append("%s:  %s" % (group_name, format_card_ranking(translator, cards)))
        sections.append(lines)
    if len(sections) == 1 and len(trump_suits) > 1:
        sections[0].pop(0)  # the ranking is the same for every suit, so omit the heading
    return [page for lines in sections for page in _paginate_text(fonts, lines)]


def _paginate_text(fonts: Fonts, paragraphs: list[str]) -> list[View]:
    """Lay out `paragraphs` on one page if either text font allows it, or else on several."""
    lines = []
    for font in TEXT_FONTS:
        lines = [line for paragraph in paragraphs for line in wrap_text(fonts, font, paragraph)]
        if len(lines) * LINE_HEIGHTS[font] < BODY_HEIGHT:
            return [stack_lines(font, lines, BODY_TOP)]
    return [
        stack_lines(FONT_SMALL, lines[start : start + LINES_PER_PAGE], BODY_TOP)
        for start in range(0, len(lines), LINES_PER_PAGE)
    ]
