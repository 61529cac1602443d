"""Tests moving modules out of their packages."""

import pytest

from spadille_host.errors import UserError
from spadille_host.firmware_build.minifier import load_symbol_map, minify_sources

# The lower-case names are MicroPython's too, so they are not shortened.
OTHER_MODULES = {
    "spadille": "VERSION = '1'",
    "spadille.scoring": "",
    "spadille.scoring.games": "def open(): pass",
    "spadille.scoring.games._beasts": "def open(): pass",
    "spadille.ui": '"""Screens."""',
    "spadille.ui.dialogs": "def open(): pass",
    "spadille.ui.prefetch": "def open(): pass",
    "spadille.ui.screens": "",
    "spadille.ui.screens.names": "def open(): pass",
}


def minify_app(source):
    return minify_sources(OTHER_MODULES | {"spadille.ui.app": source}).sources["spadille.ui.app"]


@pytest.mark.parametrize(
    ("module_name", "installed_name"),
    [
        ("spadille.ui.screens.play", "play"),
        ("spadille.scoring.games.skat", "games.skat"),
        ("spadille.runtime.event_loop", "spadille.runtime.event_loop"),
        ("spadille.runtime.self_test", "spadille.runtime.self_test"),
        ("spadille.start", "spadille.start"),
    ],
)
def test_only_games_and_entry_points_keep_their_packages(module_name, installed_name):
    assert load_symbol_map().installed_module_names[module_name] == installed_name


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from spadille.ui import dialogs, prefetch", "import a as dialogs, b as prefetch"),
        ("from spadille.ui.screens import names as list", "import c as list"),
        ("from spadille.ui.dialogs import open", "from a import open"),
        ("from spadille.scoring.games import _beasts", "from games import _beasts"),
        ("from struct import pack", "from struct import pack"),
        ("print('spadille.ui.screens.' + input())", "print('' + input())"),
        ("print('spadille.scoring.games.')", "print('games.')"),
        ("print('spadille.ui.dialogs')", "print('a')"),
    ],
)
def test_imports_and_module_name_strings_are_rewritten(source, expected):
    assert minify_app(source) == expected + "\n"


def test_modules_that_are_not_imported_by_name_get_distinct_short_names():
    installed_names = load_symbol_map().installed_module_names
    assert len(installed_names["spadille.session.session"]) <= 2
    assert len(set(installed_names.values())) == len(installed_names)


def test_statement_after_multiline_import_keeps_its_line_number():
    minified = minify_app("from spadille.ui import (\n    dialogs,\n)\nprint(1)")
    assert minified.splitlines()[3] == "print(1)"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("input().startswith('spadille.ui.screens.')", "left operand"),
        ("PREFIX = 'spadille.ui.screens.'\ninput().startswith(PREFIX)", "left operand"),
        ("print('spadille.ui.screens' + '.')", "neither the name of a module"),
        ("print('spadille.ui.%s' % input())", "neither the name of a module"),
        ("import spadille.ui.dialogs", "from package import module"),
        ("from spadille import ui", "does not exist on the device"),
    ],
)
def test_code_that_depends_on_a_flattened_package_is_rejected(source, reason):
    with pytest.raises(UserError, match=reason):
        minify_app(source)


def test_duplicate_module_name_is_rejected():
    with pytest.raises(UserError, match="called history"):
        minify_sources({"spadille.ui.history": "x = 1", "spadille.session.history": "x = 2"})


def test_name_of_a_micropython_module_is_rejected():
    with pytest.raises(UserError, match="called select"):
        minify_sources({"spadille.ui.select": "x = 1"})
