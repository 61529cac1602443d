"""Finds the names that must not be shortened, because something other than an identifier has them.

The renamer does not know the type of `x` in `x.group`. So an attribute name is reserved everywhere
if any MicroPython object that the firmware can obtain has it.
"""

import ast
import tomllib
from collections.abc import Iterator, Set
from functools import cache
from pathlib import Path

from spadille_host.firmware_build.minifier.syntax import (
    ModuleTrees,
    UnsupportedCodeError,
    get_bound_name,
    get_identifier,
    get_namedtuple_fields,
    get_reflected_name_argument,
    get_string_value,
    get_variable_names,
    walk_scope,
)

_NAME_TABLE_PATH = Path(__file__).with_name("micropython_names.toml")


@cache
def load_micropython_attributes() -> dict[str, set[str]]:
    """Return the attribute names that each supported MicroPython module can expose."""
    name_table = tomllib.loads(_NAME_TABLE_PATH.read_text(encoding="utf-8"))
    return {module: set(names.split()) for module, names in name_table["attributes"].items()}


def load_micropython_module_names() -> set[str]:
    """Return the names of the modules that are part of MicroPython on a Pico."""
    name_table = tomllib.loads(_NAME_TABLE_PATH.read_text(encoding="utf-8"))
    return {*name_table["attributes"], *name_table["other_modules"].split()}


def find_reserved_names(trees: ModuleTrees) -> set[str]:
    """Return the names in `trees` that must keep their spelling."""
    reserved_names = set(load_micropython_attributes()["builtins"])
    for module_name, tree in trees.items():
        reserved_names.update(module_name.split("."))
        reserved_names.update(_find_imported_system_names(module_name, tree, trees))
    system_subclass_names = _find_system_subclasses(trees, reserved_names)
    reserved_names |= system_subclass_names
    reserved_names.update(_find_names_in_strings(trees))
    reserved_names.update(_find_keywords_of_unknown_callees(trees, reserved_names))
    return reserved_names


def _find_imported_system_names(
    module_name: str, tree: ast.Module, trees: ModuleTrees
) -> Iterator[str]:
    """Yield the names and attributes of the MicroPython modules that `tree` imports."""
    root_packages = {name.partition(".")[0] for name in trees}
    system_variables = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                imported_modules = [alias.name for alias in aliases]
            case ast.ImportFrom(module=str(imported_module), names=aliases):
                imported_modules = [imported_module]
            case ast.Call(func=ast.Name(id="__import__"), args=[ast.Constant(value=str(name)), *_]):
                imported_modules = [name]
                aliases = []
            case _:
                continue
        for imported_module in imported_modules:
            if imported_module.partition(".")[0] in root_packages:
                continue
            if imported_module not in load_micropython_attributes():
                reason = f"add the attributes of {imported_module} to {_NAME_TABLE_PATH.name}"
                raise UnsupportedCodeError(module_name, node, reason)
            yield from load_micropython_attributes()[imported_module]
            yield from (alias.name for alias in aliases)
            system_variables.update(map(get_identifier, aliases))
    # This also covers an attribute that is newer than the table, if it is accessed directly.
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in system_variables:
                yield name


def _find_system_subclasses(trees: ModuleTrees, reserved_names: Set[str]) -> set[str]:
    """Return the classes that derive from a MicroPython class.

    Most are exceptions, whose names appear on the screen and in the crash log.
    """
    classes = [
        node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    ]
    subclass_names: set[str] = set()
    while True:
        known_names = reserved_names | subclass_names
        new_names = {
            node.name for node in classes if known_names & set(map(get_identifier, node.bases))
        }
        if new_names <= subclass_names:
            return subclass_names
        subclass_names |= new_names


def _find_names_in_strings(trees: ModuleTrees) -> Iterator[str]:
    """Yield the names in getattr-like calls, and in "module.function" strings."""
    qualified_names = {
        f"{module_name.rpartition('.')[2]}.{name}"
        for module_name, tree in trees.items()
        for name in get_variable_names(walk_scope(tree))
    }
    for tree in trees.values():
        for node in ast.walk(tree):
            if reflected_name := get_string_value(get_reflected_name_argument(node)):
                yield reflected_name
            elif (text := get_string_value(node)) and text in qualified_names:
                yield text.partition(".")[2]


def _find_keywords_of_unknown_callees(trees: ModuleTrees, reserved_names: Set[str]) -> set[str]:
    """Return the keywords of each call whose callee might not be defined by the firmware.

    In `sorted(key=...)` or `dict(total=...)`, for example, the keyword must keep its spelling.
    """
    defined_names = set()  # functions, classes and namedtuples
    data_attributes = set()
    variables_by_module: dict[str, set[str]] = {}
    for module_name, tree in trees.items():
        variables = variables_by_module[module_name] = set()
        namedtuple_targets = set()
        for node in ast.walk(tree):  # a parent comes before its children
            match node:
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    defined_names.add(name)
                case ast.Assign(targets=[ast.Name() as target]) if get_namedtuple_fields(
                    node.value
                ):
                    defined_names.add(target.id)
                    namedtuple_targets.add(target)
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    data_attributes.add(name)
                case ast.alias(asname=None):
                    pass  # an import refers to a definition or variable of the same name
                case _ if node not in namedtuple_targets and (name := get_bound_name(node)):
                    variables.add(name)
            data_attributes.update(str(field.value) for field in get_namedtuple_fields(node) or ())
        # Global and class variables can be accessed from other modules.
        scopes = [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))]
        for scope in scopes:
            data_attributes |= variables & set(map(get_bound_name, walk_scope(scope)))

    known_callees = defined_names - data_attributes - reserved_names
    keywords = set()
    for module_name, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and node.keywords:
                callee = get_identifier(node.func)
                is_shadowed = isinstance(node.func, ast.Name) and (
                    callee in variables_by_module[module_name]
                )
                if callee not in known_callees or is_shadowed or callee == "__init__":
                    keywords.update(keyword.arg for keyword in node.keywords)
    return keywords
