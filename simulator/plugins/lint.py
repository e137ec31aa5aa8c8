"""Mistakes that can be seen in the source, and that a job might never stumble on."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import Card, each, make_card
from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.state import CALLS
from gin_sim.simulator.engine.view import Move, View, random_card
from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins import helpers
from gin_sim.simulator.plugins.diagnosis import no_such_field
from gin_sim.simulator.plugins.syntax import Definition, definition, named_by

# What an expression is known to be. Several of a kind count as one, which serves `for` and `in`.
_CARD, _SET, _NUMBER, _TEXT, _VIEW, _MOVE = "card", "set", "number", "text", "view", "move"
_RULES = "rules"
_RECORDS: dict[str | None, type] = {_VIEW: View, _RULES: Rules, _MOVE: Move}
_FIELDS = {
    (_VIEW, name): _CARD if kind is Card else _NUMBER for name, kind in View.__annotations__.items()
} | {
    (_VIEW, "rules"): _RULES,
    (_VIEW, "moves"): _MOVE,
    (_MOVE, "taken"): _CARD,
    (_MOVE, "discard"): _CARD,
}
_RESULTS = [
    *((helper, _CARD) for helper in (each, make_card, random_card, helpers.card)),
    *((helper, _SET) for helper in (helpers.cards, helpers.bit)),
]


def refuse_false_comparisons(used: Sequence[FunctionType]) -> None:
    for function in used:
        if tree := definition(function.__code__):
            kinds = _Kinds(function, tree)
            for test in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
                for sides in pairwise([test.left, *test.comparators]):
                    if complaint := _complaint({kinds.of(side): side for side in sides}):
                        raise LoadError(*complaint, (function.__code__.co_filename, test.lineno))


def refuse_unknown_names(used: Sequence[FunctionType]) -> None:
    """For code that is left in Python, which would notice one only on reaching it."""
    stored = {name for each in used for name in named_by(each.__code__, "STORE_GLOBAL")}
    for function in used:
        known = {*function.__globals__, *vars(builtins), *stored}
        unknown = set(named_by(function.__code__, "LOAD_GLOBAL")) - known
        if not (tree := definition(function.__code__)):
            continue
        kinds, file = _Kinds(function, tree), function.__code__.co_filename
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in unknown:
                fix = "Check its spelling, or import it: helpers come from gin_sim."
                raise LoadError(f"the name '{node.id}' is not defined.", fix, (file, node.lineno))
            if isinstance(node, ast.Attribute) and (record := _RECORDS.get(kinds.of(node.value))):
                fields = [*record.__annotations__, *dir(np.ndarray)]
                if node.attr not in fields:
                    raise LoadError(*no_such_field(node.attr), (file, node.lineno))


def _complaint(sides: dict[str | None, ast.expr]) -> tuple[str, str] | None:
    number = sides.get(_CARD) or sides.get(_NUMBER)
    if number and _TEXT in sides:
        fix = 'Compare with Outcome.GIN, say, or with card("As").'
        return f"here {ast.unparse(number)} is a number, and never equals text.", fix
    if _CARD in sides and _SET in sides:
        return f"here {ast.unparse(sides[_CARD])} is a card.", helpers.SET_FOR_A_CARD
    return None


class _Kinds:
    """It answers only where it is sure."""

    def __init__(self, function: FunctionType, tree: Definition) -> None:
        self._function = function
        self._sources: dict[str, list[ast.expr | None]] = defaultdict(list)  # None: anything
        given: dict[ast.AST, ast.expr] = {}
        for node in ast.walk(tree):  # which meets a statement before its parts
            if isinstance(node, ast.Assign):
                given |= dict.fromkeys(node.targets, node.value)
            elif isinstance(node, ast.For | ast.comprehension):
                given[node.target] = node.iter
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._sources[node.id].append(given.get(node))
            elif isinstance(node, ast.arg):
                self._sources[node.arg].append(None)
        is_decision = function.__name__ in CALLS and "." not in function.__qualname__
        self._views = {"view", *function.__code__.co_varnames[:is_decision]}

    def of(self, node: ast.expr | None, depth: int = 0) -> str | None:
        match node:
            case _ if depth > 6:  # a variable that is set from itself
                return None
            case ast.Name(name) if name in self._views and self._sources.get(name) == [None]:
                return _VIEW
            case ast.Name(name) if name in self._sources:
                return _agreed([self.of(source, depth + 1) for source in self._sources[name]])
            case ast.Attribute(holder, field) if kind := self.of(holder, depth):
                return _FIELDS.get((kind, field))
            case ast.Subscript(holder) if self.of(holder, depth) == _MOVE:
                return _MOVE
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return _agreed([self.of(item, depth) for item in items])
            case ast.Call(called):
                helper = self._value(called)
                return next((kind for known, kind in _RESULTS if known is helper), None)
        return _of_value(self._value(node))

    def _value(self, node: ast.expr | None) -> Any:
        """Of a constant, or of a name from the top of the file."""
        free = self._function.__code__.co_freevars
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self._sources and name not in free:
                return self._function.__globals__.get(name)
            case ast.Attribute(holder, name):
                module = self._value(holder)
                return getattr(module, name, None) if isinstance(module, ModuleType) else None
        return None


def _of_value(value: Any) -> str | None:
    items = value if type(value) is tuple else [value]
    return _agreed([{CardSet: _SET, str: _TEXT}.get(type(item)) for item in items])


def _agreed(kinds: list[str | None]) -> str | None:
    return kinds[0] if len(set(kinds)) == 1 else None
