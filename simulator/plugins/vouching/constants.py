"""Literals, and data from the top of the file, as values of translated code.

Data is copied as the file is compiled. That is sound because nothing on the list can change it.

A value's *kind* is what is known of its type, and decides how compiled code *holds* it. Text is a
`Symbol`, held as a number. A list or a set is a `Table`, held as an array or else as a tuple. A
`Maybe` is a value or None, held as a pair. `Unlisted` means that there is no way to hold it.
"""

import math
from enum import Enum, IntEnum
from typing import Any

import numpy as np

from gin_sim.simulator.notation import CardSet, fits_a_word
from gin_sim.simulator.plugins.rewriting.frozen import (
    LONGEST_TUPLE,
    OnlyRead,
    has_own_operators,
    stored_fields,
)
from gin_sim.simulator.plugins.steady_sets import SteadyFrozenSet, SteadySet
from gin_sim.simulator.plugins.vouching.kinds import (
    DEEPEST,
    NOTHING,
    NUMBER_TYPES,
    SYMBOL,
    Array,
    IntMember,
    Kind,
    Known,
    Maybe,
    Nothing,
    Number,
    Storage,
    Symbol,
    Table,
    Tuple,
    Unlisted,
    joined,
    number,
    numeric_kind,
)
from gin_sim.simulator.plugins.vouching.writer import EXACT, Shared, Value

LONGEST_TABLE = 1_000  # of anything but numbers, which numba holds as a tuple
_SETS = (set, frozenset, SteadySet, SteadyFrozenSet)
_LISTS = (list, OnlyRead)


def constant(shared: Shared, value: Any) -> Value:
    """Return the value as translated code has it. One that it cannot hold is only `Known`."""
    if id(value) not in shared.constants:
        try:
            kind = _kind_of(value, depth=0)
            code = _code_for(shared, _held(shared, value, kind))
        except Unlisted:
            kind = Known(id(value), value)
            code = "None"
        shared.constants[id(value)] = Value(code, kind, value)
    return shared.constants[id(value)]


def _code_for(shared: Shared, held: Any) -> str:
    has_a_literal = type(held) in (bool, int, float) and math.isfinite(held)
    return f"({held!r})" if has_a_literal or held is None else shared.name_for(held)


def _kind_of(value: Any, depth: int, is_a_row: bool = False) -> Kind:
    """Return the kind of a value that lies inside `depth` containers.

    `is_a_row` says that the value is an item of a long table. A tuple there is a `Table` too, so
    that the rows can be held together as one array.
    """
    python_type = type(value)
    if depth > DEEPEST:
        raise Unlisted
    if value is None:
        return NOTHING
    if isinstance(value, Enum) and not has_own_operators(python_type):
        return _kind_of_member(value)
    if python_type is str:
        return SYMBOL
    if python_type in (int, CardSet) and not fits_a_word(value):
        raise Unlisted
    if python_type in NUMBER_TYPES:
        return numeric_kind(value)
    if python_type is np.ndarray:
        numeric_kind(value)  # This is called only to refuse an array that is not of numbers.
        return Array(value.dtype.type, value.ndim, is_writable=False)
    dataclass_fields = stored_fields(value)
    if dataclass_fields:
        items = tuple(_kind_of(field, depth + 1) for field in dataclass_fields.values())
        return Tuple(items, names=tuple(dataclass_fields), is_a_dataclass=True)
    is_a_short_tuple = is_a_plain_tuple(python_type) and len(value) <= LONGEST_TUPLE
    if is_a_short_tuple and not is_a_row:
        items = tuple(_kind_of(item, depth + 1) for item in value)
        return Tuple(items, names=getattr(python_type, "_fields", ()))
    if python_type in (tuple, *_LISTS, *_SETS):
        return _kind_of_table(value, depth)
    raise Unlisted


def is_a_plain_tuple(python_type: type) -> bool:
    """Tell whether it is `tuple`, or a named tuple that behaves as one."""
    is_named = python_type.__bases__ == (tuple,) and hasattr(python_type, "_fields")
    return python_type is tuple or (is_named and not has_own_operators(python_type))


def _kind_of_member(member: Enum) -> Kind:
    if isinstance(member, IntEnum):
        return number(IntMember)
    if type(member).__bases__ == (Enum,):
        return SYMBOL
    raise Unlisted


def _kind_of_table(items: Any, depth: int) -> Table:
    """Return the kind of a list, a set or a long tuple. With no length, it is held as an array."""
    is_long = len(items) > LONGEST_TUPLE
    item_kinds = {_kind_of(item, depth + 1, is_a_row=is_long) for item in items}
    item_kind = joined(*item_kinds)
    has_places = type(items) not in _SETS
    is_a_grid = _is_held_as_array(item_kind) and len({len(row) for row in items}) == 1
    if _has_a_dtype(item_kind) or (is_a_grid and is_long):
        return Table(item_kind, None, has_places)
    if len(items) > LONGEST_TABLE:
        raise Unlisted
    return Table(item_kind, len(items), has_places)


def _has_a_dtype(kind: Kind) -> bool:
    return kind == SYMBOL or (isinstance(kind, Number) and kind.storage is not Storage.EITHER)


def _is_held_as_array(kind: Kind) -> bool:
    """Tell whether it is a table that is held as an array, which a `length` of None marks."""
    return isinstance(kind, Table) and kind.length is None


def _held(shared: Shared, value: Any, kind: Kind) -> Any:
    """Return the value in the form in which compiled code holds its kind."""
    match kind:
        case Nothing():
            return None
        case Symbol():  # Symbols are numbered in the order in which they are first met.
            return shared.symbols.setdefault(value, len(shared.symbols))
        case Number():
            return _held_number(value, kind.storage)
        case Maybe(inner_kind) if isinstance(inner_kind, Number | Symbol):
            is_present = value is not None
            value_or_filler = value if is_present else 0
            return is_present, _held(shared, value_or_filler, inner_kind)
        case Tuple(items, is_a_dataclass=is_a_dataclass):
            parts = stored_fields(value).values() if is_a_dataclass else value
            pairs = zip(parts, items, strict=True)
            return tuple(_held(shared, part, part_kind) for part, part_kind in pairs)
        case Table(item_kind):
            held = [_held(shared, part, item_kind) for part in value]
            return _as_array(held) if _is_held_as_array(kind) else tuple(held)
        case Maybe():  # Only a number or a symbol has a filler here, to stand in for None.
            raise Unlisted
    # The only kind left is an array.
    is_transposed = value.ndim > 1 and not value.flags.c_contiguous
    if is_transposed:
        # program.py reads this flag, and leaves the strategy in Python if it also reshapes arrays.
        shared.has_columns_first = True
    # numba would only point to a large array, which may change later, so it is given a copy.
    return value.copy(order="K")  # The order "K" keeps the layout.


def _as_array(held: list[Any]) -> Any:
    try:
        return np.array(held)
    except ValueError:  # its innermost rows differ in length
        raise Unlisted from None


def _held_number(value: Any, storage: Storage) -> Any:
    """Return a number in this storage. A whole one that a float would round is refused."""
    if storage is Storage.TRUTH:
        return bool(value)
    if storage is Storage.WHOLE:
        return int(value)
    if isinstance(value, int | np.integer) and abs(int(value)) >= EXACT:
        raise Unlisted
    if storage is Storage.EITHER:
        return float(value), type(value) is np.float32
    return np.float32(value) if storage is Storage.SINGLE else float(value)
