"""Moves modules out of packages that have no code: `spadille.ui.screens.play` becomes `play`.

MicroPython keeps a module's dotted name and its file path in the heap permanently, even after the
module is unloaded, and an import looks up every package of the name on flash.
"""

import ast
from collections.abc import Iterable, Set
from dataclasses import dataclass

from spadille_host.errors import UserError
from spadille_host.firmware_build.minifier.renaming import generate_short_names
from spadille_host.firmware_build.minifier.syntax import (
    ModuleTrees,
    UnsupportedCodeError,
    get_string_value,
)
from spadille_host.firmware_build.sources import find_package_names


def find_flattened_packages(trees: ModuleTrees, entry_point_modules: Iterable[str]) -> set[str]:
    """Return the packages that have no code and contain none of `entry_point_modules`."""
    packages_with_code = {name for name, tree in trees.items() if tree.body}
    return find_package_names(trees) - packages_with_code - find_package_names(entry_point_modules)


def assign_installed_names(
    module_names: Iterable[str], flattened_packages: Set[str], system_module_names: Set[str]
) -> dict[str, str]:
    """Return the name on the device of each of `module_names`, except `flattened_packages`."""
    owners = dict.fromkeys(system_module_names, "a MicroPython module")
    installed_names = {}
    for module_name in module_names:
        if module_name in flattened_packages:
            continue
        installed_name = _flatten_name(module_name, flattened_packages)
        if installed_name in owners:
            raise UserError(
                f"{module_name} and {owners[installed_name]} are both called {installed_name} "
                "on the device. Rename one."
            )
        owners[installed_name] = module_name
        installed_names[module_name] = installed_name
    return installed_names


def shorten_module_names(
    trees: ModuleTrees,
    installed_names: dict[str, str],
    flattened_packages: Set[str],
    system_module_names: Set[str],
) -> dict[str, str]:
    """Return `installed_names` with one or two letters for each module of a flattened package.

    A package whose prefix appears in a string is left out: its modules are imported by name.
    """
    strings = {get_string_value(node) for tree in trees.values() for node in ast.walk(tree)}
    packages = {name for name in flattened_packages if f"{name}." not in strings}
    parent_packages = find_package_names(trees)
    unavailable_names = {*system_module_names, *installed_names.values()}
    short_names = (name for name in generate_short_names() if name not in unavailable_names)
    return installed_names | {
        module_name: next(short_names)
        for module_name in installed_names
        if module_name.rpartition(".")[0] in packages and module_name not in parent_packages
    }


def _flatten_name(module_name: str, flattened_packages: Set[str]) -> str:
    package_name, _, base_name = module_name.rpartition(".")
    if not package_name or package_name in flattened_packages:
        return base_name
    return f"{_flatten_name(package_name, flattened_packages)}.{base_name}"


@dataclass
class ImportRewriter(ast.NodeTransformer):
    """Rewrites the imports, and the strings that name modules, in the module `module_name`."""

    module_name: str
    installed_names: dict[str, str]
    flattened_packages: Set[str]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        for alias in node.names:
            if f"{node.module}.{alias.name}" in self.flattened_packages:
                reason = f"the package {alias.name} does not exist on the device"
                raise UnsupportedCodeError(self.module_name, node, reason)
        if node.module in self.flattened_packages:
            aliases = [self._create_module_alias(node.module, alias) for alias in node.names]
            return ast.copy_location(ast.Import(aliases), node)
        node.module = self.installed_names.get(node.module or "", node.module)
        return node

    def _create_module_alias(self, package_name: str | None, alias: ast.alias) -> ast.alias:
        installed_name = self.installed_names.get(f"{package_name}.{alias.name}", alias.name)
        if installed_name == alias.name:
            return alias
        return ast.alias(installed_name, alias.asname or alias.name)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        text = get_string_value(node)
        if text is None or "." not in text:
            return node
        module_name = text.removesuffix(".")
        if module_name in self.installed_names:
            node.value = self.installed_names[module_name] + text.removeprefix(module_name)
        elif module_name in self.flattened_packages and text.endswith("."):
            node.value = ""
        elif any(f"{text}.".startswith(f"{name}.") for name in self.flattened_packages):
            reason = f"{text!r} is neither the name of a module nor a package prefix"
            raise UnsupportedCodeError(self.module_name, node, reason)
        return node


def check_package_prefixes(trees: ModuleTrees, flattened_packages: Set[str]) -> None:
    """Reject a flattened package's prefix unless it is the left operand of `+`.

    The prefix becomes the empty string. That is correct for building a module's name, but would
    change the result of `name.startswith(prefix)`, for example.
    """
    prefixes = {f"{package_name}." for package_name in flattened_packages}
    prefix_variables = set()
    permitted_nodes = set()
    for tree in trees.values():
        for node in ast.walk(tree):
            match node:
                case ast.BinOp(op=ast.Add(), left=left_operand):
                    permitted_nodes.add(left_operand)
                case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                    if get_string_value(value) in prefixes:
                        prefix_variables.add(name)
                        permitted_nodes.update((target, value))
    for module_name, tree in trees.items():
        for node in ast.walk(tree):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    is_prefix = name in prefix_variables
                case _:
                    is_prefix = get_string_value(node) in prefixes
            if is_prefix and node not in permitted_nodes:
                reason = "a package prefix may only be the left operand of +"
                raise UnsupportedCodeError(module_name, node, reason)
