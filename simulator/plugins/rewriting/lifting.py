"""Lift a function's inner functions out of it. The method is Johnsson's lambda lifting.

The variables that an inner function reads from the outer one become its first parameters, and each
call passes them as they then stand. That is all that a closure does, as long as it is only called.

Those are the variables that it *borrows*. `LeftAlone` is raised for a form that is not handled.
"""

import ast
from collections import Counter

from gin_sim.simulator.plugins.rewriting.outer_names import OuterNames
from gin_sim.simulator.plugins.rewriting.scopes import Function, LeftAlone, bound_in, read_in


class Closure:
    """Stands where an inner function is passed about with the variables that it reads."""


def lifted(
    outer: ast.FunctionDef, merged_loops: list[ast.FunctionDef], names: OuterNames
) -> list[ast.FunctionDef]:
    """Return the inner functions as ones that stand alone, and rewrite each call of them.

    `merged_loops` are the functions that were made of the outer one's comprehensions and keys.
    They are returned too, with the author's own lambdas and inner `def`s. All the trees are changed
    in place. `names.variables` has the names of the outer function's local variables.
    """
    taker = _Taker([outer, *merged_loops], names)
    for function in [outer, *merged_loops]:
        taker.generic_visit(function)  # This moves the functions inside it to `taker.taken`.
    inner = {function.name: function for function in [*merged_loops, *taker.taken]}
    names.variables -= inner.keys()  # The name of a lifted function is a global from now on.
    borrowed = _borrowed_variables(inner, names.variables)
    for function in [outer, *inner.values()]:
        _CallWriter(inner, borrowed, names).generic_visit(function)
    for name, function in inner.items():
        new_parameters = [ast.arg(variable) for variable in borrowed[name]]
        function.args.args = new_parameters + function.args.args
    return list(inner.values())


class _Taker(ast.NodeTransformer):
    """Takes out each lambda, and each inner `def` whose name never means anything else."""

    def __init__(self, functions: list[ast.FunctionDef], names: OuterNames) -> None:
        self._names = names
        self._bindings = Counter(name for function in functions for name in bound_in(function))
        self.taken: list[ast.FunctionDef] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.decorator_list or self._bindings[node.name] > 1 or not _is_plain(node):
            raise LeftAlone
        self.generic_visit(node)
        self.taken.append(node)
        return ast.copy_location(ast.Pass(), node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda() as rule) if self._bindings[name] == 1:
                return self.visit_FunctionDef(as_def(rule, name))
        return self.generic_visit(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        name = self._names.new_name("lambda")
        self.visit_FunctionDef(as_def(node, name))
        return ast.copy_location(ast.Name(name, ast.Load()), node)


def as_def(rule: ast.Lambda, name: str) -> ast.FunctionDef:
    """Return the `def` that does as the lambda does."""
    function = ast.parse(f"def {name}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.args = rule.args
    function.body = [ast.copy_location(ast.Return(rule.body), rule.body)]
    return ast.copy_location(function, rule)


def _is_plain(function: Function) -> bool:
    """Tell whether it has only ordinary parameters, with defaults that need no working out."""
    signature = function.args
    if signature.posonlyargs or signature.kwonlyargs or signature.vararg or signature.kwarg:
        return False
    return all(isinstance(default, ast.Constant) for default in signature.defaults)


def _borrowed_variables(
    inner: dict[str, ast.FunctionDef], variables: set[str]
) -> dict[str, list[str]]:
    """Return the outer variables that each function needs, for itself or for those it calls."""
    own = {name: set(bound_in(function)) for name, function in inner.items()}
    reads = {name: read_in(function) for name, function in inner.items()}
    borrowed = {name: (reads[name] & variables) - own[name] for name in inner}
    for _ in inner:  # enough rounds for the longest chain of calls
        for name in inner:
            for called in reads[name] & inner.keys():
                borrowed[name] |= borrowed[called] - own[name]
    return {name: sorted(borrowed[name]) for name in inner}


class _CallWriter(ast.NodeTransformer):
    """Passes the borrowed variables in each call of a lifted function."""

    def __init__(
        self, inner: dict[str, ast.FunctionDef], borrowed: dict[str, list[str]], names: OuterNames
    ) -> None:
        self._inner = inner
        self._borrowed = borrowed
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if self._borrowed.get(node.id):  # and it is not being called
            return ast.copy_location(self._names.name_for(Closure()), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Put the borrowed variables first in a call of a lifted function."""
        if not (isinstance(node.func, ast.Name) and node.func.id in self._inner):
            return self.generic_visit(node)
        borrowed = self._borrowed[node.func.id]
        # A `:=` among the arguments would change a borrowed variable after its value was passed.
        if set(bound_in(node)) & set(borrowed):
            raise LeftAlone
        parameters = self._inner[node.func.id].args.args
        # `give_unique_names` has renamed the parameters, and has kept each old name in the node's
        # `type_comment`. The call's keywords still have the old names.
        renamed = {parameter.type_comment: parameter.arg for parameter in parameters}
        for keyword in node.keywords:
            keyword.arg = renamed.get(keyword.arg, keyword.arg)
            self.visit(keyword)  # This rewrites any calls in the keyword's value, in place.
        passed = [ast.copy_location(ast.Name(variable, ast.Load()), node) for variable in borrowed]
        node.args = [*passed, *map(self.visit, node.args)]
        return node
