"""The host's message files, and the choice of language."""

import locale

import pytest

from spadille.scoring.games import load_game
from spadille_host.i18n.catalogs import HOST_MESSAGE_DIRECTORY, load_messages
from spadille_host.i18n.game_index import list_game_names
from spadille_host.i18n.translator import (
    CLUB_CATALOGS,
    REPORT_CATALOGS,
    get_system_language,
    get_translator,
)

HOST_CATALOG_NAMES = sorted(path.stem for path in HOST_MESSAGE_DIRECTORY.glob("*.toml"))


@pytest.mark.parametrize("catalog_name", HOST_CATALOG_NAMES)
def test_host_catalog_has_every_message_in_three_languages(catalog_name):
    messages = load_messages(catalog_name)
    assert {len(list(filter(None, templates))) for templates in messages.values()} == {3}


def test_catalogs_searched_by_message_share_no_key():
    keys = [key for name in (*CLUB_CATALOGS, "common") for key in load_messages(name)]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("locale_name", "expected"),
    [("da_DK.UTF-8", "da"), ("German_Germany.1252", "de"), ("C", "en"), ("fr_FR", "en")],
)
def test_get_system_language_follows_locale(monkeypatch, locale_name, expected):
    with monkeypatch.context() as patch:
        patch.setattr(locale, "setlocale", lambda category: locale_name)
        assert get_system_language() == expected


@pytest.mark.parametrize("game_name", list_game_names())
def test_every_fact_has_translated_heading(game_name):
    game = load_game(game_name)
    translator = get_translator("de", REPORT_CATALOGS, game=game)
    assert [name for name in game.fact_names if not translator.find_template(f"fact.{name}")] == []
