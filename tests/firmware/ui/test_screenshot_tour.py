"""Tests that no screen, in any language, has clipped, overlapping or untranslated text."""

import re

import pytest

from spadille.graphics.box import FONT_TOTAL
from spadille.i18n.translator import LANGUAGES
from spadille_host.i18n.catalogs import load_messages
from spadille_host.i18n.game_index import list_game_names
from support.screens import find_layout_faults
from support.screenshot_tour import ScreenshotTour

MESSAGE_KEYS_NOT_ON_TOUR = {
    "months",  # the names appear one at a time
    "history.fixed",  # no fact on the tour has only one legal answer
    # These two name an event whose records are corrupt.
    "change.correction",
    "change.line",
    # These three are on transient screens.
    "mistakes.working",
    "mistakes.searching",
    "wait",
}


@pytest.fixture
def texts_by_view():
    return {}


@pytest.fixture
def tour(tmp_path, language, texts_by_view):
    """Return a tour that stores each screen in `texts_by_view`."""

    def record_screen(device):
        texts_by_view[tuple(device.view())] = device.text()

    return ScreenshotTour(tmp_path, language, record_screen)


def assert_no_layout_faults(views):
    assert {fault for view in views for fault in find_layout_faults(view)} == set()


def is_template_shown(template, compact_text):
    """Return whether the longest literal part of any plural form is in `compact_text`."""
    for plural_form in template.split("|"):
        literal_parts = re.split(r"\{\d\}", re.sub(r"[\s~-]", "", plural_form))
        if max(literal_parts, key=len) in compact_text:
            return True
    return False


@pytest.mark.parametrize("language", LANGUAGES)
def test_menus_show_every_message_without_layout_faults(tour, texts_by_view, language):
    tour.visit_menus()
    tour.visit_rare_screens()
    tour.visit_error_screens()
    assert_no_layout_faults(texts_by_view)

    compact_text = re.sub(r"[\s-]", "", "".join(texts_by_view.values()))
    messages = load_messages("play") | load_messages("menus")
    missing_keys = {
        message_key
        for message_key, translations in messages.items()
        if "key." + message_key not in messages  # its short form may be the only one shown
        and not is_template_shown(translations[LANGUAGES.index(language)], compact_text)
    }
    assert sorted(missing_keys - MESSAGE_KEYS_NOT_ON_TOUR) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game_name", list_game_names())
def test_game_screens_have_no_layout_faults(tour, texts_by_view, game_name):
    tour.visit_game(game_name, hand_count=2)
    assert_no_layout_faults(texts_by_view)
    totals = [box.text for view in texts_by_view for box in view if box.font == FONT_TOTAL]
    assert any(len(total) == len("+4321") for total in totals)


@pytest.mark.parametrize(
    "catalog_name",
    ["common", "play", "menus", "table-game", *(f"games/{name}" for name in list_game_names())],
)
def test_messages_have_same_arguments_in_all_languages(catalog_name):
    for message_key, translations in load_messages(catalog_name).items():
        assert len(translations) == len(LANGUAGES), message_key
        argument_sets = {frozenset(re.findall(r"\{\d\}", text)) for text in translations}
        assert len(argument_sets) == 1, message_key


def test_all_screens_fit_in_chip_stack(tmp_path):
    texts = set()
    tour = ScreenshotTour(
        tmp_path, "en", lambda device: texts.add(device.text()), use_short_stack=True
    )
    tour.visit_menus()
    tour.visit_rare_screens()
    for game_name in list_game_names():
        tour.visit_game(game_name, hand_count=2)
    assert len(texts) > 500
