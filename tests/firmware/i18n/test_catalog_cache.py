"""Compiled catalogs, as the device loads and searches them."""

import io

import pytest

from spadille.i18n.catalog_cache import CatalogCache
from spadille.i18n.translator import LANGUAGES
from spadille.scoring.games import load_game
from spadille_host.firmware_build.catalog_compiler import build_catalog_assets, compile_catalog
from spadille_host.i18n.catalogs import load_messages, select_templates
from spadille_host.i18n.game_index import list_game_names

ASSETS = build_catalog_assets()


@pytest.fixture
def opened_assets():
    return []


@pytest.fixture
def catalog_cache(opened_assets):
    def open_asset(name):
        opened_assets.append(name)
        return io.BytesIO(ASSETS[name])

    return CatalogCache(open_asset)


def assert_matches_messages(translator, messages, language):
    expected = select_templates(messages, language)
    assert {key: translator.find_template(key) for key in expected} == expected
    assert translator.find_template("no-such-key") is None
    assert max(len(bucket) for catalog in translator.catalogs for bucket in catalog) < 1024


@pytest.mark.parametrize("language", LANGUAGES)
def test_menu_translator_finds_every_message_in_buckets_under_1_kb(catalog_cache, language):
    translator = catalog_cache.get_menu_translator(language)
    assert_matches_messages(translator, load_messages("menus"), language)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game_name", list_game_names())
def test_rules_translator_finds_every_message_in_buckets_under_1_kb(
    catalog_cache, game_name, language
):
    translator = catalog_cache.get_rules_translator(language, load_game(game_name))
    messages = load_messages("common") | load_messages("play") | load_messages(f"games/{game_name}")
    assert_matches_messages(translator, messages, language)


def test_release_unused_drops_only_menu_catalogs(catalog_cache, opened_assets):
    game = load_game("skat")
    play_translator = catalog_cache.get_play_translator("da", game)
    catalog_cache.get_menu_translator("da")
    catalog_cache.release_unused(play_translator)
    opened_assets.clear()
    catalog_cache.get_play_translator("da", game)
    catalog_cache.get_menu_translator("da")
    assert opened_assets == ["menus.da"]


def test_compile_catalog_rejects_message_larger_than_bucket():
    with pytest.raises(ValueError, match="long-message"):
        compile_catalog({"long-message": ["x" * 1024, "", ""]}, "en")
