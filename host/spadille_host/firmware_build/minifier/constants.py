"""Inlines constants, and removes the definitions and imports that are then unused."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Set
from typing import NamedTuple

from spadille_host.firmware_build.minifier.syntax import (
    ModuleTrees,
    get_bound_name,
    get_reflected_name_argument,
    get_string_value,
)

type ConstantValue = int | str
type ConstantTable = dict[str, dict[str, ConstantValue]]  # by module name, then by variable name

# MicroPython interns strings up to this length, so all copies of one share their memory.
_MAX_INLINED_STRING_LENGTH = 10
_INTEGER_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.BitOr: operator.or_,
    ast.LShift: operator.lshift,
}


class _QualifiedName(NamedTuple):
    module_name: str
    name: str


def inline_constants(trees: ModuleTrees) -> ConstantTable:
    """Replace each use of a constant in `trees` with its value, and return all constants.

    A constant is an UPPER_CASE global variable that is bound exactly once, to an integer
    expression or a short string.
    """
    evaluator = _ConstantEvaluator(trees)
    constants: ConstantTable = {module_name: {} for module_name in trees}
    for module_name in trees:
        for name in evaluator.assignments[module_name]:
            value = evaluator.evaluate_variable(module_name, name)
            if value is not None:
                constants[module_name][name] = value
    for module_name, tree in trees.items():
        _ConstantInliner(evaluator, module_name).visit(tree)
    return constants


def remove_unused_definitions(
    trees: ModuleTrees,
    constants: ConstantTable,
    originally_read_names: dict[str, set[str]],
    entry_point_names: Set[str],
) -> None:
    """Remove the constants and imports that no module uses any longer.

    An import that its module did not read even before `strip_module` (see `originally_read_names`)
    is there for its side effect, and stays. So does everything in `entry_point_names`.
    """
    read_names = {module_name: find_read_names(tree) for module_name, tree in trees.items()}
    # Names that may be read as `module.name` or with getattr(), which keeps them in every module.
    attribute_names = set(entry_point_names)
    imported_names = set()
    for module_name, tree in trees.items():
        newly_unused_names = originally_read_names[module_name] - read_names[module_name]
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute):
                attribute_names.add(node.attr)
            elif reflected_name := get_string_value(get_reflected_name_argument(node)):
                attribute_names.add(reflected_name)
            elif isinstance(node, ast.ImportFrom):
                imported_names.update(
                    _QualifiedName(node.module or "", alias.name)
                    for alias in node.names
                    if get_bound_name(alias) not in newly_unused_names
                )
    for module_name, tree in trees.items():
        candidate_names = originally_read_names[module_name] | constants[module_name].keys()
        removable_names = {
            name
            for name in candidate_names - read_names[module_name] - attribute_names
            if _QualifiedName(module_name, name) not in imported_names
        }
        _DefinitionRemover(removable_names, constants[module_name].keys()).visit(tree)


def find_read_names(tree: ast.Module) -> set[str]:
    """Return the variables that `tree` reads or deletes."""
    return {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)
    }


class _ConstantEvaluator:
    """Computes the values of constants, following imports between modules."""

    def __init__(self, trees: ModuleTrees) -> None:
        # Both hold, for each module, only variables that have no other binding in any scope.
        self.assignments: dict[str, dict[str, ast.expr]] = {}
        self._imports: dict[str, dict[str, _QualifiedName]] = {}
        self._assigned_attributes: set[str] = set()
        for module_name, tree in trees.items():
            self._scan_module(module_name, tree)

    def evaluate_variable(self, module_name: str, name: str) -> ConstantValue | None:
        """Return the value of the global `name` in `module_name`, or None if it is no constant."""
        if module_name not in self.assignments:
            return None
        if not name.isupper() or name in self._assigned_attributes:
            return None
        if name in self.assignments[module_name]:
            return self.evaluate_expression(module_name, self.assignments[module_name][name])
        if name in self._imports[module_name]:
            return self.evaluate_variable(*self._imports[module_name][name])
        return None

    def evaluate_expression(self, module_name: str, node: ast.expr) -> ConstantValue | None:
        """Return the value of `node` in `module_name`, or None if it cannot be inlined."""
        match node:
            case ast.Constant(value=int(value)):
                return value
            case ast.Constant(value=str(value)) if len(value) <= _MAX_INLINED_STRING_LENGTH:
                return value
            case ast.Name(id=name):
                return self.evaluate_variable(module_name, name)
            case ast.Attribute(value=ast.Name(id=module_alias), attr=name):
                # `from package import module`, followed by `module.NAME`.
                if imported_module := self._imports[module_name].get(module_alias):
                    return self.evaluate_variable(".".join(imported_module), name)
            case ast.Call(func=ast.Name(id="const"), args=[argument]):
                return self.evaluate_expression(module_name, argument)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                value = self.evaluate_expression(module_name, operand)
                if isinstance(value, int):
                    return -value
            case ast.BinOp() if type(node.op) in _INTEGER_OPERATORS:
                left = self.evaluate_expression(module_name, node.left)
                right = self.evaluate_expression(module_name, node.right)
                if isinstance(left, int) and isinstance(right, int):
                    return _INTEGER_OPERATORS[type(node.op)](left, right)
        return None

    def _scan_module(self, module_name: str, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        binding_counts = Counter(map(get_bound_name, nodes))
        self.assignments[module_name] = {}
        self._imports[module_name] = {}
        for statement in tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)]) if binding_counts[name] == 1:
                    self.assignments[module_name][name] = statement.value
        for node in nodes:
            match node:
                case ast.ImportFrom(module=str(origin), names=aliases):
                    for alias in aliases:
                        name = alias.asname or alias.name
                        if binding_counts[name] == 1:
                            self._imports[module_name][name] = _QualifiedName(origin, alias.name)
                case ast.Attribute(attr=name, ctx=ast.Store() | ast.Del()):
                    self._assigned_attributes.add(name)


class _ConstantInliner(ast.NodeTransformer):
    def __init__(self, evaluator: _ConstantEvaluator, module_name: str) -> None:
        self._evaluator = evaluator
        self._module_name = module_name

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            is_assigned = isinstance(getattr(node, "ctx", None), ast.Store)
            value = self._evaluator.evaluate_expression(self._module_name, node)
            if value is not None and not is_assigned:
                return ast.copy_location(_create_literal(value), node)
        match node:
            # MicroPython substitutes a const() for its name in every scope of the module, which
            # would also replace unrelated variables that get the same minified name.
            case ast.Call(func=ast.Name(id="const"), args=[argument]):
                return self.visit(argument)
        return self.generic_visit(node)


def _create_literal(value: ConstantValue) -> ast.expr:
    if isinstance(value, int) and value < 0:
        # As an operator, the sign gets parentheses where it needs them, as in `(-1) ** 2`.
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


class _DefinitionRemover(ast.NodeTransformer):
    """Removes the imports and constant assignments that bind `removable_names`."""

    def __init__(self, removable_names: Set[str], constant_names: Set[str]) -> None:
        self._removable_names = removable_names
        self._removable_constants = removable_names & constant_names

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        if get_bound_name(node.targets[0]) in self._removable_constants:
            return None
        return node

    def visit_ImportFrom(self, node: ast.Import | ast.ImportFrom) -> ast.AST | None:
        node.names = [
            alias for alias in node.names if get_bound_name(alias) not in self._removable_names
        ]
        return node if node.names else None

    def visit_Import(self, node: ast.Import) -> ast.AST | None:
        return self.visit_ImportFrom(node)
