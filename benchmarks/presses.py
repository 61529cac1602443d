"""Print the table of presses per hand for docs/games.md, by enumerating every game's hands.

Usage: python benchmarks/presses.py [--write]

With --write, also replace the table in that page.
"""

import re
import sys

import _paths  # noqa: F401

from spadille.scoring.game import Deal
from spadille.scoring.games import load_game
from spadille_host.i18n.game_index import list_game_names
from spadille_host.i18n.translator import get_translator
from support.hand_enumeration import enumerate_hands
from support.paths import PROJECT_ROOT

PAGE_PATH = PROJECT_ROOT / "docs" / "games.md"


def get_second_deal_carry(game, rules):
    """Return the carry after one hand, since the first deal may ask an extra question."""
    first_draft = next(enumerate_hands(game, rules))
    return game.settle_hand(first_draft.get_hand(), rules, {}).carry


def get_lowest_win_facts(game, rules):
    """Return the facts of the first won hand in the payout table, except those never asked."""
    won_hand = next(row.won_hand for row in game.get_sample_rows(rules) if row.won_hand)
    known_facts = game.get_known_facts(Deal(game, rules, {}, 0))
    return {
        name: value
        for name, value in won_hand.items()
        if name not in known_facts and value is not None
    }


def build_game_row(game):
    rules = game.resolve_rules()
    lowest_win_facts = get_lowest_win_facts(game, rules)
    passed_counts = []
    lowest_win_counts = []
    all_counts = []
    for draft in enumerate_hands(game, rules, get_second_deal_carry(game, rules)):
        hand = draft.get_hand()
        press_count = len(draft.labels)
        all_counts.append(press_count)
        if hand["contract"] == "passed":
            passed_counts.append(press_count)
        elif lowest_win_facts.items() <= hand.items():
            lowest_win_counts.append(press_count)
    title = get_translator("en", game=game).translate("title")
    return [
        f"[{title}](../seeds/{game.name}.md)",
        f"`{game.name}`",
        min(passed_counts, default="–"),
        min(lowest_win_counts),
        max(all_counts),
    ]


def format_press_table():
    """Return the table for all built-in games as Markdown."""
    rows = [
        ["Game and rules", "Name", "Passed deal", "Lowest win", "Worst hand"],
        ["---", "---", "--:", "--:", "--:"],
    ]
    rows += [build_game_row(load_game(name)) for name in list_game_names()]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in rows)


def main():
    table = format_press_table()
    print(table, end="")
    if "--write" in sys.argv:
        page = PAGE_PATH.read_text(encoding="utf-8")
        page = re.sub(r"\| Game and rules .*\n(\|.*\n)*", table, page)
        PAGE_PATH.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
