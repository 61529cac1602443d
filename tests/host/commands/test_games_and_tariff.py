"""`spadille games` and `spadille tariff`."""

import re

import pytest

from spadille.i18n.translator import LANGUAGES
from support.all_games import EVERY_FEATURE_PATH, GAMES, get_game_name
from support.browser import launch_chromium
from support.cli import run_cli


def get_output_lines(*arguments):
    """Run a command, and return its output lines with each run of spaces collapsed."""
    result = run_cli(*arguments)
    assert result.exit_code == 0, result.stderr
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_games_lists_every_game():
    first_words = [
        line.split()[0]
        for line in get_output_lines("games", "--config", EVERY_FEATURE_PATH)
        if line
    ]
    assert {game.name for game in GAMES} <= set(first_words)


def test_games_with_name_lists_facts_tariff_and_house_rules():
    lines = get_output_lines("games", "skaervindsel")
    assert "matadors 0 to 7" in lines
    assert "tout 0 † Tout adds, beside Jan" in lines
    assert "solo_doubled no Solo is doubled" in lines
    assert "† a house value: no source gives it" in lines


def test_ligeud_prices_are_marked_as_placeholders():
    assert "To fill in: alone +3 −3 †" in get_output_lines("tariff", "ligeud")
    assert "Ligeud's contracts and prices are the table's to fill in." in get_output_lines("games")


def test_tariff_with_config_marks_changed_prices(tmp_path):
    assert "Solo Couleur +12 −24" in get_output_lines("tariff", "skaervindsel")
    config_path = tmp_path / "club.toml"
    config_path.write_text(
        'language = "da"\nmoney = {worth = 0.5, currency = "kr"}\n[options.skaervindsel]\nclubs = 3'
    )
    lines = get_output_lines("tariff", "skaervindsel", "--config", config_path)
    assert {"Solo +6 −12", "Solo kulør +18 −36 †", "1 jeton = 0,50 kr"} <= set(lines)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_games_and_tariff_have_no_missing_translation(game, language):
    for command in (["games"], ["tariff"], ["tariff", "--html", "-"]):
        lines = get_output_lines(
            *command, game.name, "--config", EVERY_FEATURE_PATH, "--language", language
        )
        assert [line for line in lines if "‹" in line] == []


def test_tariff_html_overwrites_only_a_card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        get_output_lines("tariff", "every-feature", "--html", "--config", EVERY_FEATURE_PATH)
    assert "&lt;b&gt;Top|" in (tmp_path / "every-feature.html").read_text(encoding="utf-8")
    (tmp_path / "mine.html").write_text("mine")
    assert run_cli("tariff", "solo-whist", "--html", "mine.html").exit_code == 1
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_tariff_html_prints_on_one_page():
    with launch_chromium() as browser:
        page = browser.new_page()
        for game in GAMES:
            arguments = ("--html", "-", "--config", EVERY_FEATURE_PATH, "--language", "de")
            page.set_content(run_cli("tariff", game.name, *arguments).stdout)
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1, game.name


def test_tariff_notes_table_size_only_if_sitting_out_changes_payouts():
    assert "For a table of 3." in " ".join(get_output_lines("tariff", "skat"))
    assert "For a table of" not in " ".join(get_output_lines("tariff", "lhombre"))
