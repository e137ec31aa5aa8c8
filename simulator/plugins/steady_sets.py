"""Sets that come in the same order in every run, for strategy files.

Python hashes text afresh in each process, so a set of card names has another order each time, and
a loop over it gives other games. A strategy file's `set`, `frozenset` and `hash` are therefore the
ones here. A *steady* set is gone through in sorted order if any item's hash varies so. A set
of numbers keeps Python's own order, which never changes.
"""

import ast
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Number
from typing import Any

_NUMBERS = {int, float, bool}
_DEEPEST = 6  # objects are spelled no deeper, since they may refer to each other in a circle


def _has_steady_hash(item: Any) -> bool:
    """Tell whether Python gives the item the same hash in every run."""
    if isinstance(item, Number):
        return True
    if isinstance(item, tuple | frozenset):
        return _have_steady_hashes(item)
    hasher = getattr(type(item).__hash__, "__code__", None)
    if not hasher or isinstance(item, Enum):
        return False
    is_generated = hasher.co_filename.startswith("<")  # generated code has a name like "<string>"
    if is_dataclass(item) and is_generated:
        hashed = (field.name for field in fields(item) if field.compare)
        return _have_steady_hashes([getattr(item, name) for name in hashed])
    return True  # in the author's own `__hash__`, the name `hash` means `steady_hash`


def _have_steady_hashes(items: Iterable[Any]) -> bool:
    return all(type(item) in _NUMBERS or _has_steady_hash(item) for item in _unsorted(items))


def _unsorted(items: Any) -> Iterator[Any]:
    if isinstance(items, set):
        return set.__iter__(items)
    return frozenset.__iter__(items) if isinstance(items, frozenset) else iter(items)


def _spelled(item: Any, depth: int = 0) -> str:
    """Return text that is the same in every run, and for items that are equal."""
    if isinstance(item, str | bytes | Enum | None):
        return ascii(item)
    if isinstance(item, Number):
        return str(hash(item))  # equal numbers, such as 1 and 1.0, have one hash
    if depth > _DEEPEST or callable(item):
        return getattr(item, "__qualname__", "")
    if isinstance(item, set | frozenset):
        return str(sorted(_spelled(part, depth + 1) for part in item))
    if isinstance(item, dict):
        parts: Any = item.items()
    elif isinstance(item, tuple | list):
        parts = item
    else:
        # An object with no state is known by its `repr`, cut off before any address.
        contents = item.__getstate__() or repr(item).partition(" at 0x")[0]
        parts = type(item).__name__, contents
    return f"({','.join(_spelled(part, depth + 1) for part in parts)})"


def steady_hash(item: Any) -> int:
    """Do as `hash` does, with the same answer in every run."""
    pythons = hash(item)  # which also refuses what cannot be hashed
    if _has_steady_hash(item):
        return pythons
    if is_dataclass(item):
        item = [getattr(item, field.name) for field in fields(item) if field.compare]
    return int.from_bytes(hashlib.sha256(_spelled(item).encode()).digest()[:7])


def steady(value: Any) -> Any:
    """Return a steady set in place of one of Python's that needs it, or may when it is added to."""
    kind = _STEADY_KINDS.get(type(value))
    if kind is None or (value and _have_steady_hashes(value)):
        return value
    if kind is SteadyFrozenSet:
        return frozenset.__new__(SteadyFrozenSet, value)
    steady_set = set.__new__(SteadySet)
    set.update(steady_set, value)
    return steady_set


class _InPlaceOfPythons(type):
    """The class of our two sets, by which they pass for Python's own."""

    pythons: type

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        if cls in _STEADY_KINDS.values():
            return steady(cls.pythons(*arguments, **keywords))
        return super().__call__(*arguments, **keywords)  # an author's subclass

    def __instancecheck__(cls, value: Any) -> bool:
        return issubclass(type(value), cls)

    def __subclasscheck__(cls, kind: type) -> bool:
        if cls in _STEADY_KINDS.values():
            return issubclass(kind, cls.pythons)
        return super().__subclasscheck__(kind)


def _in_steady_order(items: Any) -> Iterator[Any]:
    if _have_steady_hashes(items):
        return _unsorted(items)
    if all(type(item) is str for item in _unsorted(items)):
        return iter(sorted(_unsorted(items)))
    return iter(sorted(_unsorted(items), key=_spelled))


def _shown(items: Any) -> str:
    """Return the `repr` that Python's own set would have, in the steady order."""
    name = items.pythons.__name__
    if not items:
        return f"{name}()"
    listing = "{" + ", ".join(map(repr, items)) + "}"
    return listing if isinstance(items, set) else f"{name}({listing})"


class SteadySet(set[Any], metaclass=_InPlaceOfPythons):
    pythons = set
    __iter__ = _in_steady_order
    __repr__ = _shown

    def pop(self) -> Any:
        if _have_steady_hashes(self):
            return set.pop(self)
        first = next(iter(self))
        self.remove(first)
        return first


class SteadyFrozenSet(frozenset[Any], metaclass=_InPlaceOfPythons):
    pythons = frozenset
    __iter__ = _in_steady_order
    __repr__ = _shown


_STEADY_KINDS: dict[type, Any] = {set: SteadySet, frozenset: SteadyFrozenSet}
_MAKE_A_SET = (
    *("copy", "union", "intersection", "difference", "symmetric_difference"),
    *("__or__", "__and__", "__sub__", "__xor__", "__ror__", "__rand__", "__rsub__", "__rxor__"),
)


def _with_steady_result(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: steady(method(*arguments))


for _pythons, _ours in _STEADY_KINDS.items():
    for _name in _MAKE_A_SET:
        setattr(_ours, _name, _with_steady_result(getattr(_pythons, _name)))

# The names that a strategy file starts with, in place of Python's own.
PYTHONS_OWN: dict[str, Any] = {"set": SteadySet, "frozenset": SteadyFrozenSet, "hash": steady_hash}
FIRST_NAMES = PYTHONS_OWN | {"_steady_set": steady}


def with_steady_sets(module: ast.Module) -> ast.Module:
    """Pass each set that the module makes without calling `set` through `steady`."""
    return ast.fix_missing_locations(_Steadier(module).visit(module))


class _Steadier(ast.NodeTransformer):
    def __init__(self, module: ast.Module) -> None:
        assignments = (node for node in ast.walk(module) if isinstance(node, ast.Assign))
        self._dict_views = {
            ast.unparse(target)
            for assignment in assignments
            if _is_a_dict_view(assignment.value)
            for target in assignment.targets
        }

    def _steadied(self, node: ast.expr) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(ast.Call(ast.Name("_steady_set", ast.Load()), [node], []), node)

    visit_Set = visit_SetComp = _steadied

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """Steady what may come of a dict's keys, as in `worths.keys() & held`."""
        for side in (node.left, node.right):
            is_named = isinstance(side, ast.Name) and side.id in self._dict_views
            if is_named or _is_a_dict_view(side):
                return self._steadied(node)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """Leave the set of `card in {...}` alone, as its order is of no account."""
        last = node.comparators[-1]
        self.generic_visit(node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn) and isinstance(last, ast.Set):
            node.comparators[-1] = last
        return node


def _is_a_dict_view(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, "keys" | "items"), [], []):
            return True
    return False
