"""The idioms that are rewritten, each from one exact form.

A comprehension, or a call with `key=`, becomes a call of an inner function. The caller then lifts
those functions out. A dict from the top of the file becomes a list of keys and one of values.

A *consumer* is a built-in function that goes through its argument at once, such as `sum`, and its
*equivalent* is that function written as a loop. `names.value_of` gives what an expression stands
for, if that is known before the code runs, and `names.name_for` gives a new name for a value.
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
    min: (equivalents.least, {"key", "default"}),
    max: (equivalents.greatest, {"key", "default"}),
    sorted: (equivalents.in_order, {"key", "reverse"}),
}
_WITH_A_DEFAULT = {min: equivalents.least_or, max: equivalents.greatest_or}
_COMBINATIONS = {2: equivalents.pairs, 3: equivalents.triples}


def _name_in(node: ast.AST) -> str | None:
    """Return the name of a variable, a parameter or a keyword, if the node is one of those."""
    if isinstance(node, ast.Name):
        return node.id
    return node.arg if isinstance(node, ast.arg | ast.keyword) else None


class Idioms(ast.NodeTransformer):
    """Rewrites one function. `inner_functions` gathers those that the rewritten code calls."""

    def __init__(self, function: ast.FunctionDef, names: OuterNames) -> None:
        self._function = function
        self._names = names
        self.inner_functions: dict[ast.FunctionDef, Any] = {}  # each with its equivalent

    def visit(self, node: ast.AST) -> Any:
        """Rewrite the node, and give any replacement the node's own position in the source."""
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

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # In a pattern, a bare name would capture the subject and not be compared.

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """Rewrite the reading of a slice or an item of a list or dict from the top of the file."""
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
        """Rewrite the operands of a comparison. What follows a last `in` is only gone through."""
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
        return not any(_name_in(part) in bound for part in others)

    def _merged_call(
        self, equivalent: Any, items: ast.expr, options: dict[str, ast.expr], place: ast.AST
    ) -> ast.Call:
        """Return a call of a copy of the equivalent, with any comprehension and key merged in.

        `options` has the call's other arguments by name. Apart from the key, they are passed by
        position after `items`. The copy's lines get the position of `place` in the source.
        """
        key = options.pop("key", None)

        def key_of(item: ast.expr) -> ast.expr:
            if key is None:
                return item
            key_call = ast.copy_location(ast.Call(key, [item], keywords=[]), key)
            return self.visit(key_call)  # The key may itself be an idiom, such as a dict's `get`.

        comprehension = None
        if isinstance(items, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            comprehension = items
            # Only what the outermost loop goes over is passed. The rest is written into the copy.
            outermost_loop = items.generators[0]
            items = outermost_loop.iter
        function = merged(equivalent, comprehension, key_of, self._names, place)
        self.inner_functions[function] = equivalent
        function_name = ast.Name(function.name, ast.Load())
        return ast.Call(function_name, args=[items, *options.values()], keywords=[])

    # Calls.

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Rewrite a call of a method, a consumer, `set`, `len` or `random.choice`."""
        self.generic_visit(node)  # The call's own parts are rewritten first, in place.
        has_a_star = any(isinstance(argument, ast.Starred) for argument in node.args)
        has_a_double_star = any(keyword.arg is None for keyword in node.keywords)
        if has_a_star or has_a_double_star:
            return node
        if isinstance(node.func, ast.Attribute):
            return self._method_call(node, node.func)
        called = self._names.value_of(node.func)
        if not node.args or not callable(called):
            return node
        # `in` would hash the callable, and an author's object may have no hash.
        if any(called is consumer for consumer in CONSUMERS):
            return self._consumed(node, called)
        if len(node.args) == 1 and not node.keywords:
            return self._call_of_one(node, called)
        return node

    def _call_of_one(self, node: ast.Call, called: Any) -> ast.expr:
        """Rewrite `set(items)`, `len(items)` or `random.choice(items)`."""
        (items,) = node.args
        if called is set and isinstance(items, ast.GeneratorExp):
            node.args = [self._consumed(self._call_at(node, list, items), list)]
        elif called is set:
            node.args = [self._gone_through(items)]
        elif called is len:  # a call of `combinations` has no length, so it must not become a list
            node.args = [items if isinstance(items, ast.Call) else self._gone_through(items)]
        elif called == random.choice:
            return self._call(equivalents.choice, self._only_read(items))
        return node

    def _call_at(self, place: ast.AST, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.fix_missing_locations(ast.copy_location(self._call(function, *arguments), place))

    def _consumed(self, node: ast.Call, consumer: Any) -> ast.expr:
        """Rewrite a call of `sum`, `min` or the like, if it has something that numba lacks."""
        equivalent, _ = CONSUMERS[consumer]
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        if not self._has_known_form(node, consumer, keywords):
            return node
        items = self._gone_through(node.args[0])
        node.args[0] = items
        # A comprehension that is still here is one that `visit_ListComp` could not move.
        if isinstance(items, ast.ListComp | ast.SetComp):
            return node
        if isinstance(items, ast.GeneratorExp) and not self._can_be_moved(items):
            return node
        has_something_to_merge = isinstance(items, ast.GeneratorExp) or "key" in keywords
        if "default" in keywords:
            equivalent = _WITH_A_DEFAULT[consumer]
        elif not has_something_to_merge:
            numba_lacks_it = consumer in (any, all)
            return self._call(equivalent, items) if numba_lacks_it else node
        # The merged copy has no defaults, so each of its options is given.
        if consumer is sum:
            keywords["start"] = node.args[1] if len(node.args) > 1 else ast.Constant(0)
        if consumer is sorted:
            keywords.setdefault("reverse", ast.Constant(False))
        call = self._merged_call(equivalent, items, options=keywords, place=node)
        return ast.copy_location(call, node)

    def _has_known_form(self, node: ast.Call, consumer: Any, keywords: dict[str, ast.expr]) -> bool:
        """Tell whether a consumer is called with only the arguments that its equivalent takes."""
        _, allowed_keywords = CONSUMERS[consumer]
        most_arguments = 2 if consumer is sum else 1
        if len(node.args) > most_arguments or not keywords.keys() <= allowed_keywords:
            return False
        return "key" not in keywords or self._is_only_a_name(keywords["key"])

    def _is_only_a_name(self, key: ast.expr) -> bool:
        """Tell whether working out the key does nothing, so that it may be done for each item."""
        match key:
            case ast.Name() | ast.Lambda():
                return self._names.value_of(key) is not None  # `key=None` means no key
            case ast.Attribute(holder, "get"):
                return bool(self._dict(holder))
        return False

    def _method_call(self, node: ast.Call, method: ast.Attribute) -> ast.expr:
        """Rewrite a method of a dict, `number.bit_count()` or `bin(number).count("1")`."""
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
