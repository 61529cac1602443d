"""Gives the firmware's names one or two letters, and lets unrelated names share them.

MicroPython keeps each distinct name in the heap permanently, and compares each new string with all
of them. A source name has the same short name everywhere, so no type inference is needed. Two names
share a short name only if no module, class or function has both. This is greedy graph coloring.
"""

import ast
import keyword
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from itertools import product
from typing import TypeGuard

from spadille_host.firmware_build.minifier.syntax import (
    ModuleTrees,
    UnsupportedCodeError,
    get_bound_name,
    get_identifier,
    get_namedtuple_fields,
    get_variable_names,
    set_identifier,
    walk_scope,
)


def assign_short_names(trees: ModuleTrees, reserved_names: Set[str]) -> dict[str, str]:
    """Return the short name for each name that `trees` define, except `reserved_names`."""
    use_counts: Counter[str] = Counter()
    defined_names = set()
    for tree in trees.values():
        for node in ast.walk(tree):
            if identifier := get_identifier(node):
                use_counts[identifier] += 1
                if get_bound_name(node) or isinstance(getattr(node, "ctx", None), ast.Store):
                    defined_names.add(identifier)
            defined_names.update(_get_field_names(node))
    renamed_names = {name for name in defined_names - reserved_names if not name.startswith("__")}
    unavailable_names = (use_counts.keys() | reserved_names) - renamed_names
    candidates = [name for name in generate_short_names() if name not in unavailable_names]

    namespaces_by_name = defaultdict(list)
    for namespace in _find_namespaces(trees, reserved_names):
        short_names_in_use: set[str] = set()
        for name in namespace:
            namespaces_by_name[name].append(short_names_in_use)

    short_names = {}
    for name in sorted(renamed_names, key=lambda name: (-use_counts[name], name)):
        conflicts = set().union(*namespaces_by_name[name])
        short_names[name] = next(option for option in candidates if option not in conflicts)
        for short_names_in_use in namespaces_by_name[name]:
            short_names_in_use.add(short_names[name])
    return short_names


def rename_identifiers(tree: ast.Module, short_names: dict[str, str]) -> None:
    """Replace each name in `tree` that is in `short_names`."""
    for node in ast.walk(tree):
        if identifier := get_identifier(node):
            if isinstance(node, ast.alias):
                node.name = short_names.get(node.name, node.name)
            set_identifier(node, short_names.get(identifier, identifier))
        elif isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [short_names.get(name, name) for name in node.names]
        elif isinstance(node, ast.Call) and (fields := get_namedtuple_fields(node)):
            for literal in [node.args[0], *fields]:  # the first is the name of the type
                assert isinstance(literal, ast.Constant)
                literal.value = short_names.get(str(literal.value), literal.value)


def find_class_members(class_node: ast.ClassDef) -> set[str]:
    """Return the names in the body of `class_node`, and the attributes it accesses on `self`."""
    self_attributes = {node.attr for node in ast.walk(class_node) if _is_self_attribute(node)}
    return get_variable_names(walk_scope(class_node)) | self_attributes


def generate_short_names() -> Iterator[str]:
    for length in (1, 2):
        for letters in product(string.ascii_letters, repeat=length):
            if not keyword.iskeyword(name := "".join(letters)):
                yield name


def _find_namespaces(trees: ModuleTrees, reserved_names: Set[str]) -> Iterator[set[str]]:
    """Yield each set of names that must have distinct short names."""
    externally_assigned = set().union(*map(_find_externally_assigned_attributes, trees.values()))
    for members in _find_members_of_each_class(trees, reserved_names):
        yield members | externally_assigned
    for tree in trees.values():
        global_names = get_variable_names(walk_scope(tree))
        for node in ast.walk(tree):
            if isinstance(node, ast.Global):
                global_names.update(node.names)
            elif isinstance(node, ast.FunctionDef):
                yield get_variable_names(child for child in ast.walk(node) if child is not node)
        yield global_names


def _find_externally_assigned_attributes(tree: ast.Module) -> set[str]:
    """Return the attributes assigned on anything but a method's `self`: any object may get them."""
    nodes = list(ast.walk(tree))
    class_nodes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    self_attributes = {
        node
        for class_node in class_nodes
        for node in ast.walk(class_node)
        if _is_self_attribute(node)
    }
    return {
        node.attr
        for node in set(nodes) - self_attributes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }


def _find_members_of_each_class(trees: ModuleTrees, reserved_names: Set[str]) -> Iterator[set[str]]:
    """Yield the members of each class and namedtuple, including inherited ones."""
    # Classes are matched by name, so those that have the same name are treated as one.
    members_by_class: dict[str, set[str]] = defaultdict(set)
    bases_by_class: dict[str, set[str]] = defaultdict(set)
    class_nodes = []
    for module_name, tree in trees.items():
        for node in ast.walk(tree):
            match node:
                case ast.ClassDef(name=name):
                    members_by_class[name] |= find_class_members(node)
                    class_nodes.append((module_name, node))
                case ast.Assign(targets=[ast.Name(id=name)]) if _get_field_names(node.value):
                    members_by_class[name] |= _get_field_names(node.value)
                case ast.Call() if field_names := _get_field_names(node):
                    yield field_names

    for module_name, node in class_nodes:
        for base in node.bases:
            base_name = get_identifier(base)
            if base_name in members_by_class:
                bases_by_class[node.name].add(base_name)
            elif base_name not in reserved_names:
                reason = f"the base {ast.unparse(base)} is not the original name of a class"
                raise UnsupportedCodeError(module_name, node, reason)

    for class_name in members_by_class:
        ancestors = [class_name]
        for ancestor in ancestors:  # the list grows during the loop
            ancestors += bases_by_class[ancestor] - set(ancestors)
        yield set().union(*(members_by_class[ancestor] for ancestor in ancestors))


def _is_self_attribute(node: ast.AST) -> TypeGuard[ast.Attribute]:
    return isinstance(node, ast.Attribute) and get_identifier(node.value) == "self"


def _get_field_names(node: ast.AST) -> set[str]:
    return {str(field.value) for field in get_namedtuple_fields(node) or ()}
