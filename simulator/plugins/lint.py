"""Mistakes that can be seen in the source, and that a job might never stumble on."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import Card, each, make_card
from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.view import Move, View, random_card
from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins import helpers
from gin_sim.simulator.plugins.diagnosis import no_such_field
from gin_sim.simulator.plugins.syntax import Definition, definition, named_by, words_in

# What an expression is known to be. Several of a kind count as one, which serves `for` and `in`.
_CARD, _SET, _NUMBER, _TEXT, _VIEW, _MOVE = "card", "set", "number", "text", "view", "move"
_RULES = "rules"
_STRUCTURES: dict[str | None, type] = {_VIEW: View, _RULES: Rules, _MOVE: Move}
_FIELDS = {
    (_VIEW, name): _CARD if kind is Card else _NUMBER for name, kind in View.__annotations__.items()
} | {
    (_VIEW, "rules"): _RULES,
    (_VIEW, "moves"): _MOVE,
    (_MOVE, "taken"): _CARD,
    (_MOVE, "discard"): _CARD,
}
DEEPEST = 6  # A chain of variables that are set from one another is followed this far.
_LOOKS_FIRST = {"hasattr", "getattr", "isinstance", "type", "globals", "vars", "dir", "exec"}
_RESULTS = [
    *((helper, _CARD) for helper in (each, make_card, random_card, helpers.card)),
    *((helper, _SET) for helper in (helpers.cards, helpers.bit)),
]


def may_guard_itself(functions: Sequence[FunctionType]) -> bool:
    """Tell whether the code may catch an error or look before it leaps, so that no slip is sure."""
    for function in functions:
        if words_in(function.__code__) & _LOOKS_FIRST:
            return True
        tree = definition(function.__code__) or ast.Pass()
        if any(isinstance(node, ast.Try | ast.TryStar | ast.With) for node in ast.walk(tree)):
            return True
    return False


def refuse_false_comparisons(functions: Sequence[FunctionType], decisions: Iterable[Any]) -> None:
    """Refuse a comparison that is never true, such as that of a card with text."""
    if may_guard_itself(functions):
        return
    for function, tree, kinds in _with_kinds(functions, decisions):
        comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        for comparison in comparisons:
            for sides in pairwise([comparison.left, *comparison.comparators]):
                complaint = _complaint({kinds.of(side): side for side in sides})
                if complaint:
                    raise LoadError(*complaint, (function.__code__.co_filename, comparison.lineno))


def refuse_unknown_names(functions: Sequence[FunctionType], decisions: Iterable[Any]) -> None:
    """Refuse a name that nothing defines, or a field that a view lacks."""
    # A global that any of the functions assigns may not exist yet, but is no mistake.
    codes = [function.__code__ for function in functions]
    stored = {name for code in codes for name in named_by(code, "STORE_GLOBAL")}
    for function, tree, kinds in _with_kinds(functions, decisions):
        known = {*function.__globals__, *vars(builtins), *stored}
        unknown = set(named_by(function.__code__, "LOAD_GLOBAL")) - known
        file = function.__code__.co_filename
        for node in _live_nodes(tree, kinds):
            if isinstance(node, ast.Name) and node.id in unknown:
                fix = "Check its spelling, or import it: helpers come from gin_sim."
                raise LoadError(f"the name '{node.id}' is not defined.", fix, (file, node.lineno))
            if isinstance(node, ast.Attribute) and kinds.of(node.value) in _STRUCTURES:
                fields = _STRUCTURES[kinds.of(node.value)].__annotations__
                if node.attr not in [*fields, *dir(np.ndarray)]:
                    raise LoadError(*no_such_field(node.attr), (file, node.lineno))


def _live_nodes(node: ast.AST, kinds: "_Kinds") -> Iterator[ast.AST]:
    """Yield the nodes of a tree, but for a branch that a constant shuts off, as `if DEBUG:` may."""
    yield node
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.If) and kinds.value_of(node.test) is False:
        parts = node.orelse
    for part in parts:
        yield from _live_nodes(part, kinds)


def _with_kinds(
    functions: Sequence[FunctionType], decisions: Iterable[Any]
) -> Iterator[tuple[FunctionType, Definition, "_Kinds"]]:
    """Yield each function whose source can be read, with its tree and the kinds of its parts."""
    deciding = [getattr(decision, "__func__", decision) for decision in decisions]
    for function in functions:
        tree = definition(function.__code__)
        if tree:
            is_a_decision = any(function is decision for decision in deciding)
            yield function, tree, _Kinds(function, tree, is_a_decision)


def _complaint(sides: dict[str | None, ast.expr]) -> tuple[str, str] | None:
    number = sides.get(_CARD) or sides.get(_NUMBER)
    if number and _TEXT in sides:
        fix = 'Compare with Outcome.GIN, say, or with card("As").'
        return f"here {ast.unparse(number)} is a number, and never equals text.", fix
    if _CARD in sides and _SET in sides:
        return f"here {ast.unparse(sides[_CARD])} is a card.", helpers.SET_FOR_A_CARD
    return None


class _Kinds:
    """Says whether an expression is a card, a set, text and so on, where that is sure."""

    def __init__(self, function: FunctionType, tree: Definition, is_a_decision: bool) -> None:
        self._function = function
        self._sources = _sources_in(tree)
        # Only what the engine itself passes is surely a view, whatever else has that name.
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        given_first = [name for name in parameters if name not in ("self", "cls")][:1]
        self._views = given_first if is_a_decision else []

    def of(self, node: ast.expr | None, depth: int = 0) -> str | None:
        """Return the expression's kind, or None. `depth` counts the variables followed so far."""
        match node:
            case _ if depth > DEEPEST:  # a variable that is set from itself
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
                helper = self.value_of(called)
                return next((kind for known, kind in _RESULTS if known is helper), None)
        return _of_value(self.value_of(node))

    def value_of(self, node: ast.expr | None) -> Any:
        """Return the value of a constant, or of a name from the top of the file; else None."""
        free = self._function.__code__.co_freevars
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self._sources and name not in free:
                return self._function.__globals__.get(name)
            case ast.Attribute(holder, name):
                module = self.value_of(holder)
                return getattr(module, name, None) if isinstance(module, ModuleType) else None
        return None


def _sources_in(tree: Definition) -> dict[str, list[ast.expr | None]]:
    """Return, for each variable, what it is set to or loops over. None stands for anything."""
    sources: dict[str, list[ast.expr | None]] = defaultdict(list)
    assigned_to_node: dict[ast.AST, ast.expr] = {}
    # `ast.walk` yields a node before its children. So an assignment or a loop has noted its
    # target's node by the time that the walk reaches that node.
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            assigned_to_node |= dict.fromkeys(node.targets, node.value)
        elif isinstance(node, ast.For | ast.comprehension):
            assigned_to_node[node.target] = node.iter
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            # A name that is set in any other way, as by unpacking or `+=`, was not noted.
            source_or_none = assigned_to_node.get(node)
            sources[node.id].append(source_or_none)
        elif isinstance(node, ast.arg):
            sources[node.arg].append(None)
    return sources


def _of_value(value: Any) -> str | None:
    items = value if type(value) is tuple else [value]
    return _agreed([{CardSet: _SET, str: _TEXT}.get(type(item)) for item in items])


def _agreed(kinds: list[str | None]) -> str | None:
    return kinds[0] if len(set(kinds)) == 1 else None
