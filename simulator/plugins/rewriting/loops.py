"""Merge a comprehension into the loop of the equivalent that consumes it.

`any(has(hand, card) for card in wanted)` becomes a function with one loop, which stops where
Python's generator would. So every side effect, such as a random draw, comes in Python's order.

An *equivalent* is a built-in function, such as `any`, written again as a loop over `items`. One
that takes a key calls it as `key(item)`.
"""

import ast
import builtins
import copy
from collections.abc import Callable
from types import FunctionType
from typing import Any

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.rewriting.outer_names import UNKNOWN, OuterNames
from gin_sim.simulator.plugins.rewriting.scopes import LeftAlone, bound_in, without_annotations
from gin_sim.simulator.plugins.syntax import definition

Key = Callable[[ast.expr], ast.expr]  # from an item's expression to that of its key


def merged(
    equivalent: Any, loops: ast.expr | None, key: Key, names: OuterNames, place: ast.AST
) -> ast.FunctionDef:
    """Return a copy of the equivalent, with the key written into it, and so without that parameter.

    If `loops` is a comprehension, then `items` is only what its first loop goes over, and the rest
    of it is written in too. The equivalent's own lines get the source position of `place`.
    """
    function = _own_copy(equivalent, names)
    for node in ast.walk(function):
        ast.copy_location(node, place)
    items = function.args.args[0].arg
    _KeyWriter(key).visit(function)
    if isinstance(loops, ast.GeneratorExp | ast.ListComp | ast.SetComp):
        at, loop = _loop_over(items, function)
        function.body[at] = _nested_loops(loops, loop)
    return ast.fix_missing_locations(function)


def _own_copy(equivalent: FunctionType, names: OuterNames) -> ast.FunctionDef:
    """Copy the equivalent's syntax tree with new names, which cannot clash with the author's.

    The copy has no defaults and no `key` parameter. Its calls of `key` keep that name, so that
    `_KeyWriter` can find and replace them.
    """
    function = copy.deepcopy(definition(equivalent.__code__))
    if not isinstance(function, ast.FunctionDef):  # The source cannot be read, so give up.
        raise LeftAlone
    without_annotations(function)  # This changes the tree in place.
    function.name = names.new_name(function.name)
    function.args.defaults = []
    function.args.args = [parameter for parameter in function.args.args if parameter.arg != "key"]
    variables = {name: names.new_name(name) for name in bound_in(function)}
    names.variables.update(variables.values())  # The new names are local variables, not globals.
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.arg = variables[node.arg]
        elif isinstance(node, ast.Name) and node.id in variables:
            node.id = variables[node.id]
        elif isinstance(node, ast.Name) and node.id != "key":  # a global name, or a built-in one
            # The copy will run among the author's globals, so the value gets a new name there.
            builtin = vars(builtins).get(node.id, UNKNOWN)
            value = vars(equivalents).get(node.id, builtin)
            node.id = names.name_for(value).id
    return function


class _KeyWriter(ast.NodeTransformer):
    def __init__(self, key: Key) -> None:
        self._key = key

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "key":
            return self._key(node.args[0])
        return self.generic_visit(node)


def _loop_over(items: str, function: ast.FunctionDef) -> tuple[int, ast.For]:
    """Return the place of the function's loop over `items` among its statements, and that loop."""
    return next(
        (at, statement)
        for at, statement in enumerate(function.body)
        if isinstance(statement, ast.For) and ast.unparse(statement.iter) == items
    )


def _nested_loops(
    comprehension: ast.GeneratorExp | ast.ListComp | ast.SetComp, loop: ast.For
) -> ast.stmt:
    """Write the comprehension's loops and conditions round the body of the equivalent's loop."""
    item = ast.copy_location(ast.Assign([loop.target], comprehension.elt), comprehension.elt)
    body: list[ast.stmt] = [item, *loop.body]
    for generator in reversed(comprehension.generators):
        for condition in reversed(generator.ifs):
            body = [ast.copy_location(ast.If(condition, body, []), condition)]
        is_first = generator is comprehension.generators[0]
        over = ast.copy_location(loop.iter, generator.iter) if is_first else generator.iter
        body = [ast.copy_location(ast.For(generator.target, over, body, []), generator.target)]
    return body[0]
