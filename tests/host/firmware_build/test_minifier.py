"""Tests that minified code behaves like its source, and that unsafe code is rejected."""

import traceback
from textwrap import dedent

import pytest

from spadille_host.errors import UserError
from spadille_host.firmware_build.minifier import minify_sources

VIEW_MODULE = "WIDTH = 400\nHALF = WIDTH // 2\nNAMES = ('a',)\nclass Box: pass\n"


def minify_module(source):
    return minify_sources({"view": VIEW_MODULE, "screen": dedent(source)}).sources["screen"]


def run_minified(source):
    """Run the minified `source`, and return its globals. The entry point `run` keeps its name."""
    global_variables = {}
    exec(compile(minify_module(source), "screen", "exec"), global_variables)
    return global_variables


def assert_names_removed(source, *names):
    minified = minify_module(source)
    assert [name for name in names if name in minified] == []


def test_constants_and_annotation_imports_are_removed():
    source = """
        from view import HALF, Box
        LEFT = -HALF
        TYPE_CHECKING = False
        if TYPE_CHECKING:
            Boxes = list
        def run(box: Box) -> Boxes:
            "A docstring."
            result: int = 2 - LEFT * 3
            return result
    """
    assert_names_removed(
        source, "HALF", "LEFT", "import", "list", "docstring", "int", "if", "False"
    )
    assert run_minified(source)["run"](None) == 602


def test_variable_that_is_bound_twice_is_not_inlined():
    source = """
        LIMIT = 1
        COUNT = 1
        NEGATIVE = -3
        def run(LIMIT):
            global COUNT
            COUNT += 1
            return LIMIT, COUNT, NEGATIVE ** 2
    """
    assert run_minified(source)["run"](7) == (7, 2, 9)


def test_const_that_is_not_inlined_becomes_an_ordinary_variable():
    source = """
        from micropython import const
        _COMMAND = const(b"x")
        def run():
            return _COMMAND
    """
    assert_names_removed(source, "const")
    assert run_minified(source)["run"]() == b"x"


def test_import_that_is_never_read_is_kept_for_its_side_effect():
    assert minify_module("import view") == "import view\n"


def test_package_without_code_is_left_out():
    sources = {"ui": '"""Screens."""\n', "ui.other": "def run(): pass\n"}
    assert minify_sources(sources).sources == {"ui.other": "def run():\n    pass\n"}


def test_keywords_closures_and_globals_are_renamed_consistently():
    source = """
        total = 1
        def _scaled(amount, factor=2, total=0):
            return (lambda extra: amount * factor + extra + total)(1)
        def run(amount):
            global total
            total += 1
            return _scaled(amount, factor=3) + total
    """
    assert run_minified(source)["run"](10) == 33
    assert_names_removed(source, "_scaled", "amount", "extra", "total", "factor")


def test_members_of_one_object_get_distinct_short_names():
    source = """
        def doubled(number):
            return 2 * number
        class Base:
            def __init__(self):
                self.first = 1
            def second(self):
                return 2
        class Derived(Base):
            def third(self):
                return 3
            fourth = doubled(2)
        class Unrelated:
            fifth = 5
        def run():
            item = Derived()
            item.sixth = 6
            return [item.first, item.second(), item.third(), item.fourth, Unrelated().fifth, item.sixth]
    """  # noqa: E501
    assert run_minified(source)["run"]() == [1, 2, 3, 4, 5, 6]
    assert_names_removed(source, "first", "second", "Derived", "fifth", "sixth")


def test_namedtuple_fields_are_renamed_with_their_uses():
    source = """
        from collections import namedtuple
        Point = namedtuple("Point", ("across", "down"))
        class Marker(Point):
            def area(self):
                return self.across * self.down
        def run():
            return Point(down=2, across=3).across, Marker(4, 5).area()
    """
    assert run_minified(source)["run"]() == (3, 20)
    assert_names_removed(source, "Point", "across", "down")


def test_names_used_outside_the_program_are_kept():
    global_variables = run_minified("""
        import json
        class Refused(ValueError): pass
        class RefusedAgain(Refused): pass
        class Pile:
            def count(self): pass
            def loads(self): pass
        def toggle(text):
            return json.loads(text).count(1), f"{text}"
        STEP = "screen.toggle"
    """)
    assert global_variables["toggle"]("[1]") == (1, "[1]")
    assert global_variables["Refused"].__name__ == "Refused"
    assert global_variables["RefusedAgain"].__name__ == "RefusedAgain"


def test_attribute_of_an_object_from_a_system_module_is_kept():
    source = """
        import re
        def run(group):
            return re.match("a+", group).group(0)
    """
    assert run_minified(source)["run"]("aab") == "aa"


def test_keywords_that_may_reach_a_builtin_are_kept():
    source = """
        def create(total=0, key=0, label=0, spare=0):
            pass
        def run(create=dict):
            template = "{label}".format
            return dict(total=1), sorted("aB", key=str.lower), template(label=2), create(spare=3)
    """
    assert run_minified(source)["run"]() == ({"total": 1}, ["a", "B"], "2", {"spare": 3})


def test_attribute_named_in_a_literal_is_kept():
    source = """
        class Game:
            title = "Skat"
        class Other:
            ranking = 1
        def run():
            return getattr(Game, "title"), hasattr(Game, "ranking")
    """
    assert run_minified(source)["run"]() == ("Skat", False)


@pytest.mark.parametrize(
    "source",
    [
        "getattr(input(), input())",
        "lookup = getattr",
        "print(input().__dict__)",
        "print(type(input()).__name__)",
        "print(input()._asdict())",
        "print(globals())",
        "eval(input())",
        "print(**input())",
        "def collect(**fields): pass",
        "from collections import namedtuple; namedtuple('Point', 'x y')",
        "from collections import namedtuple as record; record('Point', ('x',))",
        "class Proxy:\n    def __getattr__(self, name): pass",
        "try: input().title\nexcept AttributeError: pass",
        "from view import *",
        "from . import view",
        "import socket",
        "from view import Box as Base\nclass Derived(Base): pass",
    ],
)
def test_code_that_renaming_could_break_is_rejected(source):
    with pytest.raises(UserError, match=r"Cannot minify screen, line \d"):
        minify_module(source)


def test_traceback_keeps_its_line_number():
    with pytest.raises(ZeroDivisionError) as error_info:
        run_minified("""
            from view import (
                WIDTH,
            )
            WIDTH // 0
        """)
    assert traceback.extract_tb(error_info.tb)[-1].lineno == 5
