"""Tests translating crash logs, expressions and scripts."""

import sys
import types

import pytest

from spadille_host.errors import UserError
from spadille_host.firmware_build.minifier import SymbolMap, minify_sources

COUNTER_SOURCE = """\
STEP_SIZE = 5
class Counter:
    def __init__(self):
        self.total = 0
    def increase(self, amount):
        self.total += amount
        return self
def drive(app):
    try:
        return app.increase(1)
    except ValueError as error:
        print(error)
class Other:
    unrelated = 1
"""


def minify_counter(source=COUNTER_SOURCE):
    return minify_sources({"spadille.ui": "", "spadille.ui.counter": source})


@pytest.fixture
def symbol_map(monkeypatch):
    """Import the minified counter module, and return its symbol map."""
    sources, symbol_map = minify_counter()
    module = types.ModuleType("counter")
    exec(sources["spadille.ui.counter"], module.__dict__)
    monkeypatch.setitem(
        sys.modules, symbol_map.get_installed_module_name("spadille.ui.counter"), module
    )
    return SymbolMap.parse_json(symbol_map.encode_json())


def format_log_entry(symbol_map):
    file_name = symbol_map.traceback_names["spadille.ui.counter"]
    return f"""Spadille 0.1.0
Traceback (most recent call last):
  File "{file_name}", line 10, in {symbol_map.short_names["drive"]}
  File "{file_name}", line 6, in {symbol_map.short_names["increase"]}
  File "{file_name}", line 6, in <lambda>
  File "main.py", line 1, in a
TypeError: a
"""


def test_crash_log_translation_changes_only_tracebacks_of_this_build(symbol_map):
    other_build_entry = format_log_entry(minify_counter(COUNTER_SOURCE + "x = 1").symbol_map)
    log_text = other_build_entry + format_log_entry(symbol_map) + other_build_entry
    expected_entry = """Spadille 0.1.0
Traceback (most recent call last):
  File "spadille.ui.counter", line 10, in drive
  File "spadille.ui.counter", line 6, in Counter.increase
  File "spadille.ui.counter", line 6, in <lambda>
  File "main.py", line 1, in a
TypeError: a
"""
    expected_log = other_build_entry + expected_entry + other_build_entry
    assert symbol_map.translate_crash_log(log_text) == expected_log


def test_translated_expression_reaches_firmware_objects(symbol_map):
    expression = "sys.modules['spadille.ui.counter'].Counter().increase(amount=3).total"
    assert eval(symbol_map.translate_expression(expression)) == 3


def test_translated_script_uses_firmware_and_is_called_by_it(symbol_map):
    script = """
from spadille.ui.counter import STEP_SIZE, drive
class Counter:
    def increase(self, amount):
        return amount + STEP_SIZE
result = drive(Counter())
"""
    global_variables = {}
    exec(symbol_map.translate_script(script), global_variables)
    assert global_variables["result"] == 6
    assert global_variables[symbol_map.short_names["Counter"]] is global_variables["Counter"]


def test_script_class_with_colliding_members_is_rejected(symbol_map):
    short_name = symbol_map.short_names["unrelated"]
    with pytest.raises(UserError, match="same short name"):
        symbol_map.translate_script(f"class App:\n    unrelated = {short_name} = 1")
