"""Tests that the minifier's table of MicroPython's names is complete."""

import ast
import subprocess

import pytest

from spadille_host.firmware_build.minifier.reserved_names import load_micropython_attributes
from spadille_host.sim.micropython_install import get_micropython_path
from support.paths import PROJECT_ROOT

STUBS_DIRECTORY = PROJECT_ROOT / ".venv" / "pico-stubs"
MODULE_NAMES = sorted(load_micropython_attributes().keys() - {"__main__"})
LIST_NAMES_SCRIPT = """
import sys
module = __import__(sys.argv[1])
for name in dir(module):
    value = getattr(module, name, None)
    print(name, *(dir(value) if isinstance(value, type) else ()))
"""


def find_missing_names(module_name, names):
    public_names = {name for name in names if not name.startswith("_")}
    return sorted(public_names - load_micropython_attributes()[module_name])


def iterate_stub_names(statements):
    for statement in statements:
        match statement:
            case ast.ClassDef(name=name, body=body):
                yield name
                yield from iterate_stub_names(body)
            case ast.FunctionDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name


def test_table_has_every_name_of_the_interpreter():
    for module_name in set(MODULE_NAMES) - {"network", "rp2"}:  # the unix port lacks these
        command = [get_micropython_path(), "-c", LIST_NAMES_SCRIPT, module_name]
        names = subprocess.check_output(command, text=True).split()
        assert find_missing_names(module_name, names) == [], module_name


@pytest.mark.skipif(not STUBS_DIRECTORY.exists(), reason="the Pico's type stubs are not installed")
def test_table_has_every_name_of_the_pico_stubs():
    for module_name in MODULE_NAMES:
        stub_path = STUBS_DIRECTORY / f"{module_name}.pyi"
        if stub_path.exists():
            names = iterate_stub_names(ast.parse(stub_path.read_text(encoding="utf-8")).body)
            assert find_missing_names(module_name, names) == [], module_name
