"""Give every variable of a function a name of its own, however its inner scopes are nested.

An inner scope is a comprehension, a lambda or a `def`. Once no two variables share a name, such a
scope can be moved anywhere, and still mean the same variables.
"""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Function = ast.FunctionDef | ast.Lambda
# These bind a name, or suspend a call, in ways that the rewritings do not follow.
_UNFOLLOWED = (
    ast.Global | ast.Nonlocal | ast.ClassDef | ast.AsyncFunctionDef | ast.Import | ast.ImportFrom
) | (ast.ExceptHandler | ast.Match | ast.Yield | ast.YieldFrom | ast.Await | ast.Delete)


class LeftAlone(Exception):
    """The function is in no form that a rewriting matches."""


def parameters(function: Function) -> list[ast.arg]:
    """Return all of a function's parameters, the starred ones too."""
    return [node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)]


def bound_in(node: ast.AST) -> Iterator[str]:
    """Yield a name each time that it is bound anywhere under this node."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            yield part.id
        elif isinstance(part, ast.arg):
            yield part.arg
        elif isinstance(part, ast.FunctionDef) and part is not node:
            yield part.name


def read_in(node: ast.AST) -> set[str]:
    """Return the names that are read anywhere under this node."""
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _variables_of(function: Function) -> set[str]:
    """Return the function's own variables, which a `:=` in one of its comprehensions binds too."""
    names = {parameter.arg for parameter in parameters(function)}
    waiting: list[ast.AST] = list(_body_of(function))
    while waiting:
        node = waiting.pop()
        match node:
            case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case ast.comprehension():
                waiting += [node.iter, *node.ifs]
            case ast.Lambda():
                pass
            case _:
                waiting += ast.iter_child_nodes(node)
    return names


def _body_of(function: Function) -> list[Any]:
    return function.body if isinstance(function, ast.FunctionDef) else [function.body]


def without_annotations(function: ast.FunctionDef) -> ast.FunctionDef:
    """Take the annotations out, so that every name that is left is one that the code uses."""
    return _WithoutAnnotations().visit(function)


class _WithoutAnnotations(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        bare = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(bare, node))


def give_unique_names(function: ast.FunctionDef) -> None:
    """Number the variables of each inner scope."""
    for node in ast.walk(function):
        if isinstance(node, ast.Nonlocal | ast.ClassDef):
            raise LeftAlone
        is_inner = isinstance(node, Function | Comprehension) and node is not function
        if is_inner and any(isinstance(part, _UNFOLLOWED) for part in ast.walk(node)):
            raise LeftAlone
    renamer = _Renamer()
    for statement in function.body:
        renamer.visit(statement)


class _Renamer(ast.NodeVisitor):
    def __init__(self) -> None:
        self._new_names: dict[str, str] = {}  # for the inner scopes that the visit is in
        self._numbers = itertools.count(1)

    def visit_Name(self, node: ast.Name) -> None:
        node.id = self._new_names.get(node.id, node.id)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        node.name = self._new_names.get(node.name, node.name)
        for decorator in node.decorator_list:
            self.visit(decorator)
        self.visit_Lambda(node)

    def visit_Lambda(self, node: Function) -> None:
        """Rename an inner function's variables. Its defaults belong to the outer scope."""
        for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
            self.visit(default)
        outer_names = self._new_names
        self._new_names = outer_names | self._names_for(_variables_of(node))
        for parameter in parameters(node):
            self._rename_parameter(parameter)
        for part in _body_of(node):
            self.visit(part)
        self._new_names = outer_names

    def _rename_parameter(self, parameter: ast.arg) -> None:
        """Rename it, and leave its old name where calls that give it by keyword will find it."""
        parameter.type_comment = parameter.arg
        parameter.arg = self._new_names[parameter.arg]

    def _visit_comprehension(self, node: Comprehension) -> None:
        """Rename the variables of a comprehension's loops, wherever it uses them."""
        first, *others = node.generators
        self.visit(first.iter)  # which Python works out in the outer scope
        targets = {name for loop in node.generators for name in bound_in(loop.target)}
        outer_names = self._new_names
        self._new_names = outer_names | self._names_for(targets)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        for part in [first.target, *first.ifs, *others, *results]:
            self.visit(part)
        self._new_names = outer_names

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_comprehension

    def _names_for(self, variables: set[str]) -> dict[str, str]:
        number = next(self._numbers)
        return {name: f"{name}__{number}" for name in variables}
