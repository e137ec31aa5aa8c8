"""The idioms that are rewritten, each from one exact form.

A comprehension, or a call with `key=`, becomes a call of an inner function. The caller then lifts
those functions out. A dict from the top of the file becomes a list of keys and one of values.
"""

import ast
import itertools
import random
from typing import Any

import numpy as np

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.rewriting.frozen import OnlyRead
from gin_sim.simulator.plugins.rewriting.loops import merged
from gin_sim.simulator.plugins.rewriting.outer_names import UNKNOWN, OuterNames
from gin_sim.simulator.plugins.rewriting.scopes import bound_in, read_in

LARGEST_DICT = 1_000  # a look-up goes through its keys one by one
# Each function that consumes its first argument at once: its equivalent, and the keywords it takes.
CONSUMERS: dict[Any, tuple[Any, set[str]]] = {
    list: (equivalents.listed, set()),
    any: (equivalents.any_is_true, set()),
    all: (equivalents.all_are_true, set()),
    sum: (equivalents.total, set()),
    min: (equivalents.least, {"key"}),
    max: (equivalents.greatest, {"key"}),
    sorted: (equivalents.in_order, {"key", "reverse"}),
}
_COMBINATIONS = {2: equivalents.pairs, 3: equivalents.triples}


class Idioms(ast.NodeTransformer):
    """Rewrites one function. `made` gathers the inner functions that this takes."""

    def __init__(self, function: ast.FunctionDef, names: OuterNames) -> None:
        self._function = function
        self._names = names
        self.made: dict[ast.FunctionDef, Any] = {}  # each with the equivalent that it is a copy of

    def visit(self, node: ast.AST) -> Any:
        """Rewrite the node, and put whatever replaces it down to the same place in the source."""
        rewritten = super().visit(node)
        if isinstance(rewritten, ast.expr) and rewritten is not node:
            ast.fix_missing_locations(ast.copy_location(rewritten, node))
        return rewritten

    def _call(self, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.Call(self._names.name_for(function), list(arguments), [])

    # What stands at the top of the file.

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        value = self._names.value_of(node)
        if isinstance(node.ctx, ast.Load) and value is not UNKNOWN:
            return self._names.name_for(value)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        if isinstance(node.slice, ast.Slice):
            node.value = self._copied(node.value)
        elif table := self._dict(node.value):
            return self._looked_up(table, node.slice)
        else:
            node.value = self._only_read(node.value)
        return node

    def _looked_up(self, table: dict[Any, Any], key: ast.expr) -> ast.expr:
        if isinstance(key, ast.Constant) and key.value in table:
            return self._names.name_for(table[key.value])
        return self._call(equivalents.look_up, *self._keys_and_values(table), key)

    def _dict(self, node: ast.expr) -> dict[Any, Any]:
        """Return the dict that the node names, or an empty one if it names none that is small."""
        value = self._names.value_of(node)
        return value if type(value) is dict and len(value) <= LARGEST_DICT else {}

    def _keys_and_values(self, table: dict[Any, Any]) -> list[ast.expr]:
        return [self._names.name_for(OnlyRead(part)) for part in (table, table.values())]

    def _only_read(self, node: ast.expr) -> ast.expr:
        """Mark a list from the top of the file as one that is only read here."""
        value = self._names.value_of(node)
        if type(value) is not list:
            return node
        return ast.copy_location(self._names.name_for(OnlyRead(value)), node)

    def _copied(self, node: ast.expr) -> ast.expr:
        """Make a real list of one from the top of the file, whose compiled form is a tuple."""
        if type(self._names.value_of(node)) is not list:
            return node
        return self._call(equivalents.listed, self._only_read(node))

    def _gone_through(self, node: ast.expr) -> ast.expr:
        """Rewrite what a loop or a consumer goes through, at once and only once."""
        if table := self._dict(node):
            return ast.copy_location(self._names.name_for(OnlyRead(table)), node)
        match node:
            case ast.Call(called, [items, ast.Constant(int(size))], []) if (
                self._names.value_of(called) is itertools.combinations
                and size in _COMBINATIONS
                and not isinstance(items, ast.Starred)
            ):
                listing = self._call(_COMBINATIONS[size], self._gone_through(items))
                return ast.copy_location(listing, node)
        return self._only_read(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.left = self._copied(node.left)
        node.right = self._copied(node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left = self._copied(node.left)
        last = node.comparators[-1]
        if not isinstance(node.ops[-1], ast.In | ast.NotIn):
            last = self._copied(last)
        elif isinstance(last, ast.Set):
            last = ast.copy_location(ast.Tuple(last.elts, ast.Load()), last)
        else:
            last = self._gone_through(last)
        node.comparators = [*map(self._copied, node.comparators[:-1]), last]
        return node

    # Loops.

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._gone_through(node.iter)
        return node

    visit_comprehension = visit_For

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        if not self._can_be_moved(node):
            return node
        return self._merged_call(equivalents.listed, node, {}, node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        listing = self.visit_ListComp(node)
        return node if listing is node else self._call(set, listing)

    def _can_be_moved(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> bool:
        """Tell whether no `:=` in the comprehension binds a variable that is used outside it."""
        inside = set(map(id, ast.walk(node)))
        bound = set(bound_in(node))
        others = (part for part in ast.walk(self._function) if id(part) not in inside)
        return not any(getattr(part, "id", getattr(part, "arg", "")) in bound for part in others)

    def _merged_call(
        self, equivalent: Any, items: ast.expr, options: dict[str, ast.expr], place: ast.AST
    ) -> ast.Call:
        """Call a copy of the equivalent, into which any comprehension and any key are merged."""
        key = options.pop("key", None)

        def key_of(item: ast.expr) -> ast.expr:
            if key is None:
                return item
            return self.visit(ast.copy_location(ast.Call(key, [item], []), key))

        is_comprehension = isinstance(items, ast.ListComp | ast.SetComp | ast.GeneratorExp)
        function = merged(
            equivalent, items if is_comprehension else None, key_of, self._names, place
        )
        self.made[function] = equivalent
        first_items = items.generators[0].iter if is_comprehension else items  # type: ignore[attr-defined]
        return ast.Call(ast.Name(function.name, ast.Load()), [first_items, *options.values()], [])

    # Calls.

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        has_stars = any(isinstance(argument, ast.Starred) for argument in node.args)
        if has_stars or any(keyword.arg is None for keyword in node.keywords):
            return node
        if isinstance(node.func, ast.Attribute):
            return self._method_call(node, node.func)
        called = self._names.value_of(node.func)
        if not node.args or not callable(called):
            return node
        if any(called is consumer for consumer in CONSUMERS):
            return self._consumed(node, called)
        match node:
            case ast.Call(_, [ast.GeneratorExp() as items], []) if called is set:
                node.args = [self._consumed(self._call_at(node, list, items), list)]
            case ast.Call(_, [items], []) if called is len:
                node.args = [items if isinstance(items, ast.Call) else self._gone_through(items)]
            case ast.Call(_, [items], []) if called is set:
                node.args = [self._gone_through(items)]
            case ast.Call(_, [items], []) if called == random.choice:
                return self._call(equivalents.choice, self._only_read(items))
        return node

    def _call_at(self, place: ast.AST, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.fix_missing_locations(ast.copy_location(self._call(function, *arguments), place))

    def _consumed(self, node: ast.Call, consumer: Any) -> ast.expr:
        """Rewrite a call of `sum`, `min` or the like, if it has something that numba lacks."""
        equivalent, allowed = CONSUMERS[consumer]
        items, *rest = node.args
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        if len(rest) > (consumer is sum) or not keywords.keys() <= allowed:
            return node
        if "key" in keywords and not self._is_only_a_name(keywords["key"]):
            return node
        items = node.args[0] = self._gone_through(items)
        if isinstance(items, ast.ListComp | ast.SetComp):  # it has been left alone
            return node
        is_generator = isinstance(items, ast.GeneratorExp)
        if isinstance(items, ast.GeneratorExp) and not self._can_be_moved(items):
            return node
        if not (is_generator or "key" in keywords):
            lacks_it = consumer in (any, all)
            return self._call(equivalent, items) if lacks_it else node
        if consumer is sum:
            keywords["start"] = rest[0] if rest else ast.Constant(0)
        if consumer is sorted:
            keywords.setdefault("reverse", ast.Constant(False))
        return ast.copy_location(self._merged_call(equivalent, items, keywords, node), node)

    def _is_only_a_name(self, key: ast.expr) -> bool:
        """Tell whether working out the key does nothing, so that it may be done for each item."""
        match key:
            case ast.Name() | ast.Lambda():
                return self._names.value_of(key) is not None
            case ast.Attribute(holder, "get"):
                return bool(self._dict(holder))
        return False

    def _method_call(self, node: ast.Call, method: ast.Attribute) -> ast.expr:
        if node.keywords:
            return node
        if table := self._dict(method.value):
            return self._dict_call(node, table, method.attr)
        match method, node.args:
            case ast.Attribute(number, "bit_count"), []:
                return self._call(equivalents.bit_count, number)
            case ast.Attribute(ast.Call(called, [number], []), "count"), [ast.Constant("1")] if (
                self._names.value_of(called) is bin and not isinstance(number, ast.Starred)
            ):
                return self._call(equivalents.bit_count, number)
        return node

    def _dict_call(self, node: ast.Call, table: dict[Any, Any], method: str) -> ast.expr:
        if method in ("keys", "values", "items") and not node.args:
            return self._names.name_for(OnlyRead(getattr(table, method)()))
        if method == "get" and len(node.args) in (1, 2):
            return self._call(equivalents.get, *self._keys_and_values(table), *node.args)
        return node

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        self.generic_visit(node)
        kind = self._names.value_of(node.value)
        if node.arg == "dtype" and any(kind is known for known in (int, float, bool)):
            node.value = ast.copy_location(self._names.name_for(np.dtype(kind).type), node.value)
        return node

    # Statements.

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        """Write `cards.sort(key=...)` as `cards[:] = sorted(cards, key=...)`."""
        match node.value:
            case ast.Call(ast.Attribute(ast.Name() as items, "sort"), [], keywords) if any(
                keyword.arg == "key" and items.id not in read_in(keyword) for keyword in keywords
            ):
                ordered = self._call_at(node, sorted, items)
                ordered.keywords = keywords
                whole = ast.Subscript(ast.Name(items.id, ast.Load()), ast.Slice(), ast.Store())
                assignment = ast.copy_location(ast.Assign([whole], ordered), node)
                return self.generic_visit(ast.fix_missing_locations(assignment))
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> Any:
        """Make a statement of a `:=` that opens a condition, where numba cannot type it."""
        self.generic_visit(node)
        match node.test:
            case ast.NamedExpr() as named:
                node.test = ast.copy_location(ast.Name(named.target.id, ast.Load()), named)
            case ast.Compare(ast.NamedExpr() as named):
                node.test.left = ast.copy_location(ast.Name(named.target.id, ast.Load()), named)
            case _:
                return node
        return [ast.copy_location(ast.Assign([named.target], named.value), node), node]
