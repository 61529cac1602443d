"""docs/games.md and seeds/ cover every built-in game."""

import importlib

from spadille_host.i18n.game_index import list_game_names
from support.paths import PROJECT_ROOT


def test_games_page_has_current_press_table(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT_ROOT / "benchmarks")
    presses = importlib.import_module("presses")
    page = presses.PAGE_PATH.read_text(encoding="utf-8")
    assert presses.format_press_table() in page, "run: python benchmarks/presses.py --write"


def test_every_game_has_rules_sheet():
    rules_paths = [PROJECT_ROOT / "seeds" / f"{name}.md" for name in list_game_names()]
    assert [path for path in rules_paths if not path.is_file()] == []
