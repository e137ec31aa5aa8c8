"""Everyday Python that numba does not take, rewritten as Python that it does.

The original is what compiled play is checked against, so a rewriting that strays is found out.
"""

import ast
import builtins
import copy
import random
import re
from collections import namedtuple
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import combinations
from statistics import fmean, mean
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.jit.extending import register_jitable
from gin_sim.simulator.jit.intrinsics import count_bits
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.syntax import definition, nested

LONGEST_TUPLE = 100  # numba looks a tuple's items up one by one


@register_jitable
def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (numba's own takes no list)
        if item:
            return True
    return False


@register_jitable
def _all(items: Any) -> bool:
    return not _any([not item for item in items])


@register_jitable
def _mean(items: Any) -> float:
    return sum(items) / len(items)


@register_jitable
def _bit_count(number: int) -> int:
    return count_bits(abs(number))


@register_jitable
def _max(keyed: Any) -> Any:
    most, best = keyed[0]
    for key, item in keyed:
        if key > most:
            most, best = key, item
    return best


@register_jitable
def _min(keyed: Any) -> Any:
    least, best = keyed[0]
    for key, item in keyed:
        if key < least:
            least, best = key, item
    return best


@register_jitable
def _sorted(keyed: Any, reverse: bool = False) -> Any:
    """Stable, as Python's is and numba's is not."""
    for last in range(1, len(keyed)):
        pair, at = keyed[last], last
        while at and (pair[0] > keyed[at - 1][0] if reverse else pair[0] < keyed[at - 1][0]):
            keyed[at], at = keyed[at - 1], at - 1
        keyed[at] = pair
    return [item for _, item in keyed]


@register_jitable
def _choose_2(items: Any) -> Any:
    items = [item for item in items]  # noqa: C416 (numba's `list` takes no tuple)
    return [(items[a], items[b]) for a in range(len(items)) for b in range(a + 1, len(items))]


@register_jitable
def _choose_3(items: Any) -> Any:
    items = [item for item in items]  # noqa: C416
    return [(items[a], b, c) for a in range(len(items)) for b, c in _choose_2(items[a + 1 :])]


@register_jitable
def _look_up(table: Any, key: Any) -> Any:
    for at in range(len(table[0])):
        if table[0][at] == key:
            return table[1][at]
    raise KeyError


@register_jitable
def _get(table: Any, key: Any, default: Any = None) -> Any:
    return _look_up(table, key) if key in table[0] else default


@register_jitable
def _choice(items: Any) -> Any:
    return items[random.randrange(len(items))]


@cache
def _as_named_tuple(kind: Any) -> Any:
    return namedtuple(kind.__name__, [field.name for field in fields(kind)])


_OURS = {any: _any, all: _all, mean: _mean, fmean: _mean, random.choice: _choice}
_TAKE_GENERATORS = (*_OURS, sum, min, max, list, sorted, set)


def frozen(value: Any) -> Any:
    """A list, set or dataclass from the top of a file, as compiled code can read it."""
    if isinstance(value, CardSet):
        return int(value)
    if is_dataclass(value) and not isinstance(value, type):
        kind: Any = value.__class__
        return _as_named_tuple(kind)(*(frozen(getattr(value, it.name)) for it in fields(value)))
    if type(value) not in (list, set, frozenset) or not value:
        return value
    items = list(map(frozen, value))
    if set(map(type, items)) == {int, float}:
        items = list(map(float, items))
    if len(items) > LONGEST_TUPLE:
        with suppress(ValueError):  # its rows differ in length
            return np.array(items)
        return value
    return tuple(items)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, original: FunctionType) -> None:
        self._original, self.added = original, dict[str, Any]()
        self.has_changed = False
        codes = nested(original.__code__)
        self._local = {name for it in codes for name in it.co_varnames + it.co_cellvars}
        self._local |= set(original.__code__.co_freevars)

    def _value(self, node: ast.expr) -> Any:
        """Of a name from outside the function, or of a module's attribute."""
        if isinstance(node, ast.Attribute):
            module = self._value(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        is_outer = isinstance(node, ast.Name) and node.id not in self._local
        names = vars(builtins) | self._original.__globals__
        return names.get(ast.unparse(node)) if is_outer else None

    def _new(self, like: ast.AST, text: str, **parts: Any) -> ast.expr:
        """An expression in place of another. Each part is a node, or a value to be given a name."""
        self.has_changed, names = True, {}
        for key, part in parts.items():
            names[key] = f"({ast.unparse(part)})" if isinstance(part, ast.AST) else f"_{id(part)}"
            if not isinstance(part, ast.AST):
                self.added[names[key]] = part
        made = ast.parse(text.format(**names), mode="eval").body
        for node in ast.walk(made):
            ast.copy_location(node, like)
        return made

    def _table(self, node: ast.expr) -> Any:
        """The keys and the values of a dict from the top of a file."""
        table = self._value(node)
        is_small = type(table) is dict and 0 < len(table) <= 10 * LONGEST_TUPLE
        return is_small and (frozen(list(table)), frozen(list(table.values())))

    def _keys(self, node: ast.expr) -> ast.expr:
        return self._new(node, "{t}[0]", t=table) if (table := self._table(node)) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and (table := self._table(node.value)):
            return self._new(node, "{f}({t}, {key})", f=_look_up, t=table, key=node.slice)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            last = node.comparators[-1]
            if isinstance(last, ast.Set):  # which Python makes a frozenset
                last, self.has_changed = (
                    ast.copy_location(ast.Tuple(last.elts, ast.Load()), last),
                    True,
                )
            node.comparators[-1] = self._keys(last)
        return self.generic_visit(node)

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        if node.arg == "dtype" and any(self._value(node.value) is it for it in (int, float, bool)):
            node.value = self._new(node, "{kind}", kind=np.dtype(self._value(node.value)).type)
        return self.generic_visit(node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self.visit(self._new(node, "set({x})", x=ast.ListComp(node.elt, node.generators)))

    def visit_If(self, node: ast.If) -> Any:
        """numba cannot type a `:=` in a condition, so one that comes first is made a statement."""
        self.generic_visit(node)
        holder, side = (node.test, "left") if isinstance(node.test, ast.Compare) else (node, "test")
        if not isinstance(named := getattr(holder, side), ast.NamedExpr):
            return node
        setattr(holder, side, self._new(named, named.target.id))
        return [ast.copy_location(ast.Assign([named.target], named.value), node), node]

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if found := re.fullmatch(r"(\w+)\.sort\((.*key=.*)\)", ast.unparse(node)):
            call = self._new(node, "{x}", x=ast.parse(f"sorted({found[1]}, {found[2]})"))
            whole = ast.Subscript(self._new(node, found[1]), ast.Slice(), ast.Store())
            return self.generic_visit(ast.copy_location(ast.Assign([whole], call), node))
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        node.iter = self._keys(node.iter)
        return self.generic_visit(node)

    visit_comprehension = visit_For

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        called, keywords = self._value(node.func), {it.arg: it.value for it in node.keywords}
        if isinstance(node.func, ast.Attribute) and (table := self._table(node.func.value)):
            given = ", ".join(map(ast.unparse, node.args)).replace("{", "{{").replace("}", "}}")
            forms = {"keys": "{t}[0]", "values": "{t}[1]", "items": "zip({t}[0], {t}[1])"}
            form = (forms | {"get": f"{{f}}({{t}}, {given})"}).get(node.func.attr)
            return self._new(node, form, f=_get, t=table) if form else node
        if counted := re.fullmatch(
            r"(.+)\.bit_count\(\)|bin(\(.+\))\.count\('1'\)", ast.unparse(node)
        ):
            return self._new(node, "{f}({x})", f=_bit_count, x=ast.parse(counted[1] or counted[2]))
        if called is np.array and node.args and isinstance(node.args[0], ast.ListComp):
            node.args[0] = self._new(node, "{x}[:]", x=node.args[0])  # or numba asks for its length
        if called is combinations and len(node.args) == 2:
            choose = {"2": _choose_2, "3": _choose_3}.get(ast.unparse(node.args[1]))
            return self._new(node, "{f}({x})", f=choose, x=node.args[0]) if choose else node
        if not (any(called is each for each in (*_TAKE_GENERATORS, len)) and node.args):
            return node
        items = node.args[0] = self._keys(node.args[0])
        if isinstance(items, ast.GeneratorExp):
            items = node.args[0] = ast.copy_location(
                ast.ListComp(items.elt, items.generators), items
            )
            self.has_changed = True
        if called in _OURS:
            return self._new(node, "{f}({x})", f=_OURS[called], x=items)
        if "key" in keywords and keywords.keys() <= {"key", "reverse"} and not node.args[1:]:
            parts = {"f": {max: _max, min: _min}.get(called, _sorted), "x": items}
            reverse = ", {reverse}" if "reverse" in keywords else ""
            text = f"{{f}}([({{key}}(_item), _item) for _item in {{x}}]{reverse})"
            return self._new(node, text, **parts, **{str(key): keywords[key] for key in keywords})
        return node


def rewritten(original: FunctionType) -> tuple[CodeType, dict[str, Any]]:
    """The function's code as numba is to have it, and the names that it needs besides its own."""
    code, rewriter = original.__code__, _Rewriter(original)
    if not (tree := definition(code)):
        return code, {}
    tree = rewriter.visit(copy.deepcopy(tree))
    if not rewriter.has_changed:
        return code, {}
    # Inside a function that has its free variables, it comes out with the same ones.
    module: Any = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    own_name = [] if code.co_name in code.co_freevars else [ast.Global([code.co_name])]
    module.body[0].body = [*own_name, tree] if isinstance(tree, ast.stmt) else [ast.Expr(tree)]
    whole = compile(ast.fix_missing_locations(module), code.co_filename, "exec", dont_inherit=True)
    made = [each for each in nested(whole) if each.co_name == code.co_name]
    return made[0], rewriter.added
