"""Holds the syntax tree helpers and the error type that the minifier's passes share."""

import ast
from collections.abc import Iterable, Iterator

from spadille_host.errors import UserError

type ModuleTrees = dict[str, ast.Module]  # by dotted name in the source tree

# The fields in which a node holds identifiers. Imports are a special case.
_IDENTIFIER_FIELDS: dict[type[ast.AST], str] = {
    ast.Name: "id",
    ast.Attribute: "attr",
    ast.arg: "arg",
    ast.keyword: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
    ast.ExceptHandler: "name",
}
_REFLECTION_FUNCTIONS = ("getattr", "setattr", "hasattr", "delattr")


class UnsupportedCodeError(UserError):
    """Reports code whose behavior the minifier might change."""

    def __init__(self, module_name: str, node: ast.AST, reason: str) -> None:
        line_number = getattr(node, "lineno", "?")
        super().__init__(f"Cannot minify {module_name}, line {line_number}: {reason}.")


def get_identifier(node: ast.AST) -> str | None:
    """Return the name that `node` defines or refers to. For an import, return the local name."""
    if isinstance(node, ast.alias):
        return node.asname or node.name
    field_name = _IDENTIFIER_FIELDS.get(type(node))
    return getattr(node, field_name) if field_name else None


def set_identifier(node: ast.AST, identifier: str) -> None:
    """Replace the name that `get_identifier` returns for `node`."""
    if isinstance(node, ast.alias):
        node.asname = None if identifier == node.name else identifier
    else:
        setattr(node, _IDENTIFIER_FIELDS[type(node)], identifier)


def get_variable_names(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the variables that `nodes` bind or read. Attributes and keywords are not variables."""
    return {
        identifier
        for node in nodes
        if not isinstance(node, ast.Attribute | ast.keyword)
        and (identifier := get_identifier(node))
    }


def get_bound_name(node: ast.AST) -> str | None:
    """Return the variable that `node` assigns, defines, imports or deletes, if any."""
    match node:
        case ast.Attribute() | ast.keyword() | ast.Name(ctx=ast.Load()):
            return None
    return get_identifier(node)


def walk_scope(scope: ast.Module | ast.ClassDef) -> Iterator[ast.AST]:
    """Yield the nodes that run directly in `scope`, without the bodies of nested definitions."""
    pending: list[ast.AST] = list(scope.body)
    while pending:
        node = pending.pop()
        yield node
        match node:
            case ast.FunctionDef(args=parameters):
                pending += node.decorator_list + parameters.defaults
                pending += filter(None, parameters.kw_defaults)
            case ast.ClassDef():
                pending += node.decorator_list + node.bases
            case _:
                pending += ast.iter_child_nodes(node)


def get_reflected_name_argument(node: ast.AST) -> ast.expr | None:
    """Return the name argument if `node` calls getattr, setattr, hasattr or delattr."""
    match node:
        case ast.Call(func=ast.Name(id=function_name), args=[_, name_argument, *_]):
            if function_name in _REFLECTION_FUNCTIONS:
                return name_argument
    return None


def get_string_value(node: ast.AST | None) -> str | None:
    """Return the value of `node` if it is a string literal."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return None


def get_namedtuple_fields(node: ast.AST) -> list[ast.Constant] | None:
    """Return the field name literals if `node` is `namedtuple("Name", ("field", ...))`."""
    match node:
        case ast.Call(
            func=ast.Name(id="namedtuple"),
            args=[ast.Constant(), ast.Tuple(elts=fields) | ast.List(elts=fields)],
        ):
            literals = [field for field in fields if isinstance(field, ast.Constant)]
            if len(literals) == len(fields):
                return literals
    return None


def generate_source(tree: ast.Module) -> str:
    """Convert `tree` to source text in which each statement starts on its original line."""
    for node in ast.walk(tree):
        if node is not tree and getattr(node, "body", None) == []:
            node.body = [ast.Pass(lineno=0)]  # pyright: ignore[reportAttributeAccessIssue]
    compact_lines = [line for line in ast.unparse(tree).split("\n") if line]
    compact_tree = ast.parse("\n".join(compact_lines))
    original_line_numbers = {
        compact.lineno: original.lineno
        for compact, original in zip(_list_clauses(compact_tree), _list_clauses(tree), strict=True)
    }
    output_lines: list[str] = []
    for compact_line_number, line in enumerate(compact_lines, start=1):
        original_line_number = original_line_numbers.get(compact_line_number, 0)
        output_lines += [""] * (original_line_number - 1 - len(output_lines))
        output_lines.append(line)
    return "".join(line + "\n" for line in output_lines)


def _list_clauses(tree: ast.Module) -> list[ast.stmt | ast.ExceptHandler]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.ExceptHandler)]
