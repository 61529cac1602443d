"""Translates between the names in the firmware's source and the names on the device."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

from spadille_host.errors import UserError
from spadille_host.firmware_build.minifier.constants import ConstantTable
from spadille_host.firmware_build.minifier.flattening import ImportRewriter
from spadille_host.firmware_build.minifier.renaming import find_class_members
from spadille_host.firmware_build.minifier.syntax import (
    generate_source,
    get_identifier,
    get_variable_names,
    set_identifier,
    walk_scope,
)

_FRAME = re.compile(r'File "(?P<file>[^"\n]*)", line (?P<line>\d+), in (?P<function>\S+)')
_CONSECUTIVE_FRAMES = re.compile(r'(?:^ *File ".*\n?)+', re.MULTILINE)


class FunctionLocation(NamedTuple):
    """Holds the line range of a function or class body in its source file."""

    qualified_name: str  # such as "Renderer.update_view"
    first_line: int
    last_line: int


def find_function_locations(node: ast.AST, prefix: str = "") -> Iterator[FunctionLocation]:
    """Yield the functions and classes below `node`, outer ones first."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            name = prefix + child.name
            yield FunctionLocation(name, child.lineno, child.end_lineno or child.lineno)
            yield from find_function_locations(child, f"{name}.")
        elif not isinstance(child, ast.expr):
            yield from find_function_locations(child, prefix)


@dataclass(frozen=True)
class SymbolMap:
    """Records what the minifier changed in one build. Modules are keyed by their source names."""

    build_id: str
    short_names: dict[str, str]
    installed_module_names: dict[str, str]
    flattened_packages: list[str]
    traceback_names: dict[str, str]  # the file name that a traceback shows for each module
    constants: ConstantTable
    function_locations: dict[str, list[FunctionLocation]]

    @classmethod
    def parse_json(cls, json_data: bytes) -> Self:
        """Return the symbol map that `encode_json` encoded as `json_data`."""
        fields = json.loads(json_data)
        fields["function_locations"] = {
            module_name: [FunctionLocation(*location) for location in locations]
            for module_name, locations in fields["function_locations"].items()
        }
        return cls(**fields)

    def encode_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    def get_installed_module_name(self, module_name: str) -> str:
        """Return the key of `module_name` in the device's `sys.modules`."""
        return self.installed_module_names.get(module_name, module_name)

    def translate_crash_log(self, log_text: str) -> str:
        """Restore module and function names in the tracebacks that this build wrote to `log_text`.

        Tracebacks of other builds stay unchanged, since their short names mean something else.
        """
        return _CONSECUTIVE_FRAMES.sub(self._translate_traceback, log_text)

    def translate_expression(self, source_expression: str) -> str:
        """Rewrite the attributes, keywords and module name strings in `source_expression`."""
        tree = ast.parse(source_expression.strip(), mode="eval")
        self._shorten_member_references(tree, local_function_names=())
        return ast.unparse(self._create_import_rewriter("the expression").visit(tree))

    def translate_script(self, source: str) -> str:
        """Rewrite a script that runs on the device beside the firmware, such as a test's main.py.

        Its imports, attributes, keywords and class members are translated. Its variables keep
        their names, and each top-level class is also bound to its short name.
        """
        tree = ast.parse(source)
        class_nodes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
        for class_node in class_nodes:
            self._reject_shared_short_names(find_class_members(class_node))
        function_names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
        self._shorten_member_references(tree, function_names)
        for class_node in class_nodes:
            self._shorten_class_body(class_node)
        _ScriptImportTranslator(self).visit(tree)
        self._create_import_rewriter("the script").visit(tree)
        class_aliases = [
            f"{self.short_names[node.name]} = {node.name}\n"
            for node in class_nodes
            if node in tree.body and node.name in self.short_names
        ]
        return generate_source(tree) + "".join(class_aliases)

    def _translate_traceback(self, frames: re.Match[str]) -> str:
        if f'@{self.build_id}"' not in frames[0]:
            return frames[0]
        return _FRAME.sub(self._translate_frame, frames[0])

    def _translate_frame(self, frame: re.Match[str]) -> str:
        modules_by_file_name = {value: key for key, value in self.traceback_names.items()}
        module_name = modules_by_file_name.get(frame["file"])
        if module_name is None:  # such as main.py
            return frame[0]
        function_name = frame["function"]
        for location in self.function_locations[module_name]:  # the innermost match wins
            base_name = location.qualified_name.rpartition(".")[2]
            is_in_range = location.first_line <= int(frame["line"]) <= location.last_line
            if is_in_range and self.short_names.get(base_name, base_name) == frame["function"]:
                function_name = location.qualified_name
        return f'File "{module_name}", line {frame["line"]}, in {function_name}'

    def _create_import_rewriter(self, description: str) -> ImportRewriter:
        return ImportRewriter(description, self.installed_module_names, {*self.flattened_packages})

    def _shorten_member_references(
        self, tree: ast.AST, local_function_names: Iterable[str]
    ) -> None:
        """Shorten attributes, and the keywords of calls except to `local_function_names`."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute):
                self._shorten_identifier(node)
            elif isinstance(node, ast.Call) and ast.unparse(node.func) not in local_function_names:
                for keyword in node.keywords:
                    self._shorten_identifier(keyword)

    def _shorten_class_body(self, class_node: ast.ClassDef) -> None:
        """Shorten the methods and class variables that `class_node` defines."""
        nodes = list(walk_scope(class_node))
        defined_names = get_variable_names(
            node for node in nodes if not isinstance(getattr(node, "ctx", None), ast.Load)
        )
        for node in nodes:
            if (
                isinstance(node, ast.Name | ast.FunctionDef)
                and get_identifier(node) in defined_names
            ):
                self._shorten_identifier(node)

    def _shorten_identifier(self, node: ast.AST) -> None:
        if short_name := self.short_names.get(get_identifier(node) or ""):
            set_identifier(node, short_name)

    def _reject_shared_short_names(self, member_names: set[str]) -> None:
        names_by_short_name: dict[str, str] = {}
        for name in sorted(member_names):
            other_name = names_by_short_name.setdefault(self.short_names.get(name, name), name)
            if other_name != name:
                raise UserError(
                    f"The script's class members {other_name} and {name} have the same short name. "
                    "Start the name of the one that the firmware does not use with stub_."
                )


@dataclass
class _ScriptImportTranslator(ast.NodeTransformer):
    """Imports firmware names by their short names, and assigns the constants that were inlined."""

    symbol_map: SymbolMap

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        constants = self.symbol_map.constants.get(node.module or "")
        if constants is None:  # not a firmware module
            return [node]
        statements: list[ast.stmt] = []
        for alias in node.names:
            local_name = alias.asname or alias.name
            if alias.name in constants:
                statement = ast.parse(f"{local_name} = {constants[alias.name]!r}").body[0]
            else:
                short_name = self.symbol_map.short_names.get(alias.name, alias.name)
                statement = ast.ImportFrom(node.module, [ast.alias(short_name, local_name)], 0)
            statements.append(ast.copy_location(statement, node))
        return statements
