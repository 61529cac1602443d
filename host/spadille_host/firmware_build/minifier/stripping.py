"""Removes what MicroPython never runs: docstrings, annotations, and code for other interpreters."""

import ast

_CONSTANT_CONDITIONS = {
    "TYPE_CHECKING": False,
    "sys.implementation.name == 'micropython'": True,
}


def strip_module(tree: ast.Module) -> None:
    """Remove docstrings, annotations and branches that the device never takes from `tree`."""
    _Stripper().visit(tree)


class _Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        if isinstance(node.value, ast.Constant):  # a docstring or `...`
            return None
        return node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        condition = _CONSTANT_CONDITIONS.get(ast.unparse(node.test))
        if condition is None:
            return node
        return node.body if condition else node.orelse

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return ast.copy_location(ast.Assign([node.target], node.value), node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # Viper compiles a function according to the annotations of its signature.
        if "micropython.viper" not in map(ast.unparse, node.decorator_list):
            node.returns = None
            for parameter in ast.walk(node.args):
                if isinstance(parameter, ast.arg):
                    parameter.annotation = None
        return self.generic_visit(node)
