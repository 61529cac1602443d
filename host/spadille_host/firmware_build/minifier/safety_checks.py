"""Rejects code that can observe or compute names, since renaming could change its behavior."""

import ast
from collections.abc import Set

from spadille_host.firmware_build.minifier.syntax import (
    UnsupportedCodeError,
    get_namedtuple_fields,
    get_reflected_name_argument,
    get_string_value,
)

# These modules may access attributes by computed name, because those names are never shortened.
_MODULES_WITH_COMPUTED_NAMES = (
    # The names are submodules, and functions that appear in a "module.function" literal.
    "spadille.ui.module_loader",
    # The name is one of MicroPython's own.
    "spadille.bundle_loader",
)
_REFLECTIVE_BUILTINS = ("dir", "eval", "exec", "globals", "locals", "vars")
_REFLECTIVE_ATTRIBUTES = ("__dict__", "__name__", "__qualname__", "_asdict")
# These must be called directly, so that their arguments can be inspected.
_INSPECTED_FUNCTIONS = ("getattr", "setattr", "hasattr", "delattr", "namedtuple")


def check_module(module_name: str, tree: ast.Module, all_module_names: Set[str]) -> None:
    """Raise UnsupportedCodeError if `tree` has code that renaming could break."""
    imported_modules = {
        alias.asname or alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if f"{node.module}.{alias.name}" in all_module_names
    }
    may_compute_names = module_name in _MODULES_WITH_COMPUTED_NAMES
    permitted_nodes: set[ast.AST] = set()
    for node in ast.walk(tree):  # a parent comes before its children
        permitted_nodes.update(_find_safe_uses(node, may_compute_names, imported_modules))
        if node not in permitted_nodes and (reason := _find_violation(node)):
            raise UnsupportedCodeError(module_name, node, reason)


def _find_safe_uses(
    node: ast.AST, may_compute_names: bool, imported_modules: Set[str]
) -> list[ast.AST]:
    """Return the reflective nodes at or below `node` that are safe in this context."""
    name_argument = get_reflected_name_argument(node)
    match node:
        case ast.Call() if name_argument and (may_compute_names or get_string_value(name_argument)):
            return [node.func]
        case ast.Call() if get_namedtuple_fields(node) is not None:
            return [node.func]
        case ast.Attribute(attr="__dict__") if may_compute_names:
            return [node]
        case ast.Attribute(value=ast.Attribute(attr="__dict__"), attr="values"):
            return [node.value]
        case ast.Attribute(
            value=ast.Call(func=ast.Name(id="type"), args=[ast.Name(id="error")]), attr="__name__"
        ):
            return [node]  # exception classes keep their names
        case ast.Attribute(value=ast.Name(id=owner), attr="__name__") if owner in imported_modules:
            return [node]  # the module's key in sys.modules, whether or not it is flattened
    return []


def _find_violation(node: ast.AST) -> str | None:
    """Return the reason why `node` is unsafe to minify, if it is."""
    match node:
        case ast.Name(id=name) if name in _REFLECTIVE_BUILTINS:
            return f"{name}() exposes names"
        case ast.Name(id=name) if name in _INSPECTED_FUNCTIONS:
            return f"{name} must be called directly, with names as string literals"
        case ast.alias(name=name, asname=str()) if name in _INSPECTED_FUNCTIONS:
            return f"{name} must not be imported under another name"
        case ast.Attribute(attr="namedtuple"):
            return "use `from collections import namedtuple`"
        case ast.Attribute(attr=name) if name in _REFLECTIVE_ATTRIBUTES:
            return f"{name} exposes names"
        case ast.FunctionDef(name="__getattr__" | "__setattr__" | "__delattr__" as name):
            return f"{name} receives names as strings"
        case ast.FunctionDef(args=parameters) | ast.Lambda(args=parameters) if parameters.kwarg:
            return "** converts keyword arguments to strings"
        case ast.keyword(arg=None):
            return "** converts strings to keyword arguments"
        case ast.Call(func=ast.Name(id="type"), args=[_, _, _]):
            return "type() with three arguments converts strings to attributes"
        case ast.Name(id="AttributeError"):
            return "a missing attribute may share its short name with another; use hasattr"
        case ast.alias(name="*") | ast.ImportFrom(level=1 | 2 | 3):
            return "imports must be absolute, and name what they import"
        case ast.alias(name=name) if "." in name:
            return f"import {name} as `from package import module`"
        case ast.AsyncFunctionDef():
            return "async functions are not supported"
    return None
