"""Write the lines of a translated function, and turn a value of one kind into a wider one.

In translated code, the author's variables are v0, v1 and so on, and the parameters p0, p1. Each
step of an expression gets a name of its own: t0, t1.

A value's *kind* is what is known of it before the code runs, and a number's *storage* is how
compiled code holds it. A *guard* is a test that leaves one decision to Python. `Unlisted` is raised
for what cannot be translated. An *equivalent* is a built-in function written again as a loop.
"""

import itertools
import math
import random
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.jit.checked import GUARDS
from gin_sim.simulator.plugins.vouching.kinds import (
    BOOL,
    NEVER,
    NOTHING,
    Array,
    Kind,
    List,
    Maybe,
    Nothing,
    Number,
    Set,
    Storage,
    Symbol,
    Tuple,
    Unlisted,
)

EXACT = 2**53  # every whole number below this is a float too
VARIES = object()  # in place of the constant of a value that has none
_LIBRARIES = {"math": math, "np": np, "random": random}
_CASTS = {
    Storage.TRUTH: "bool",
    Storage.WHOLE: "np.int64",
    Storage.SINGLE: "np.float32",
    Storage.DOUBLE: "np.float64",
}


@dataclass(frozen=True)
class Value:
    """What an expression has come to."""

    code: str  # a name or a literal, which can be read any number of times
    kind: Kind
    constant: Any = VARIES
    is_fresh: bool = False  # a list that nothing else refers to, so that a copy of it will do
    items: "tuple[Value, ...] | None" = None  # of a tuple or a list that is written out


NO_VALUE = Value("None", NEVER)
NONE = Value("None", NOTHING, None)


def _may_be_rounded(whole: Value) -> bool:
    """Tell whether a whole number may be too large for a float to hold exactly."""
    return whole.constant is VARIES or abs(whole.constant) >= EXACT


def tuple_of(codes: Iterable[str]) -> str:
    """Return the code of a tuple."""
    return "(" + "".join(f"{code}, " for code in codes) + ")"


@dataclass
class Shared:
    """What all the translated functions of one strategy have in common."""

    names: dict[str, Any] = field(default_factory=lambda: _LIBRARIES | GUARDS)
    symbols: dict[Any, int] = field(default_factory=dict)
    constants: dict[int, Value] = field(default_factory=dict)  # by the id of the Python value
    written_fields: set[str] = field(default_factory=set)  # of the view, as far as it may be
    # numpy and numba lay out what is made of a transposed array otherwise. That decides whether a
    # reshaped array shares its items, so a strategy may have the one or the other.
    has_columns_first: bool = False
    reshaped_at: SourceLine | None = None  # where an array that may yet change is reshaped

    def name_for(self, value: Any) -> str:
        """Return the name by which translated code reaches an object."""
        name = f"g{id(value)}"
        self.names[name] = value
        return name


class Caller(Protocol):
    def __call__(self, function: Any, *arguments: Value) -> Value:
        """Translate a call of a function that is written in Python, such as an equivalent."""


class Writer:
    """Gathers the lines of one function, each with the author's line that it comes from."""

    call: Caller

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.lines: list[tuple[str, SourceLine | None]] = []
        self.place: SourceLine | None = None
        self._depth = 1
        self._numbers = itertools.count()

    def write(self, line: str) -> None:
        self.lines.append(("    " * self._depth + line, self.place))

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.write(f"{header}:")
        self._depth += 1
        try:
            yield
        finally:
            self.write("pass")
            self._depth -= 1

    def new_name(self) -> str:
        return f"t{next(self._numbers)}"

    def named(self, code: str) -> str:
        """Work the code out here, and return a name for its result."""
        name = self.new_name()
        self.write(f"{name} = {code}")
        return name

    def value(self, code: str, kind: Kind, is_fresh: bool = False) -> Value:
        """Work the code out here. Its result must be held as the kind's values are."""
        if kind == NEVER:
            return self.dead_end()
        is_a_step = re.fullmatch(r"t\d+", code)  # and so is worked out already
        name = code if is_a_step else self.named(code)
        return Value(name, kind, is_fresh=is_fresh)

    def kept(self, value: Value) -> Value:
        """Copy the value if it is a variable's, so that `a, b = b, a` finds it as it was."""
        is_a_variable = re.fullmatch(r"v\d+", value.code)
        return self.value(value.code, value.kind) if is_a_variable else value

    def loaded(self, code: str, kind: Kind) -> Value:
        """Do as `value` does, for a number that numba may hold in a narrower type than we do."""
        if isinstance(kind, Number) and kind.storage in _CASTS:
            code = f"{_CASTS[kind.storage]}({code})"
        return self.value(code, kind)

    def guard(self, doubt: str) -> None:
        """Leave the decision to Python if this is true."""
        self.write(f"doubt_if({doubt})")

    def dead_end(self) -> Value:
        """Leave the decision to Python if it gets here."""
        self.write("raise AssertionError")
        return NO_VALUE

    def without_none(self, value: Value) -> Value:
        """Return the value without its None, for an operation that None would not survive."""
        if not isinstance(value.kind, Maybe):
            return value
        self.guard(f"not {value.code}[0]")
        return self.value(f"{value.code}[1]", value.kind.item)

    def held_as(self, value: Value, storage: Storage) -> str:
        """Return code for a number in a storage that is at least as wide as its own, or a float."""
        assert isinstance(value.kind, Number)
        own = value.kind.storage
        if own is storage:
            return value.code
        if storage is Storage.EITHER:
            return f"({self.held_as(value, Storage.DOUBLE)}, {own is Storage.SINGLE})"
        if own is Storage.WHOLE and _may_be_rounded(value):
            self.guard(f"({value.code} >= {EXACT}) | ({value.code} <= {-EXACT})")
        code = f"{value.code}[0]" if own is Storage.EITHER else value.code
        return f"{_CASTS[storage]}({code})"

    def converted(self, value: Value, kind: Kind) -> str:
        """Return code that converts the value to `kind`, which must cover the value's own kind.

        A `Maybe` is a value or None. It is held as a pair: whether there is a value, and the value.
        """
        match value.kind, kind:
            case _ if value.kind == kind:
                return value.code
            case Number(), Number() as wider:
                return self.held_as(value, wider.storage)
            case Tuple(), Tuple(kinds):
                items = map(self.converted, self.items_of(value), kinds)
                return tuple_of(items)
            case Nothing(), Maybe(item):  # `Nothing` is the kind of None.
                return f"(False, {self.filler(item)})"
            case Maybe(own), Maybe(item):
                is_present = f"{value.code}[0]"
                inner = Value(f"{value.code}[1]", own)
                return f"({is_present}, {self.converted(inner, item)})"
            case _, Maybe(item):
                return f"(True, {self.converted(value, item)})"
            case (List(own), List(item)) | (Set(own), Set(item)) if value.is_fresh:
                # Converting a list copies it, which is safe only if nothing else refers to it.
                return self._copy_as(value, own, item)
            case Array(), Array():  # The two kinds differ only in whether the array may be written.
                return value.code
        raise Unlisted(f"can be both {value.kind} and {kind}")

    def items_of(self, value: Value) -> tuple[Value, ...]:
        """Return the items of a tuple."""
        assert isinstance(value.kind, Tuple)
        if value.items is not None:
            return value.items
        places = enumerate(value.kind.items)
        return tuple(self.value(f"{value.code}[{place}]", kind) for place, kind in places)

    def _copy_as(self, value: Value, own: Kind, item: Kind) -> str:
        """Copy a list whose items are of kind `own` into one of kind `item`, and name the copy."""
        copy = self.named(self._empty_list(item))
        if own != NEVER:
            name = self.new_name()
            with self.block(f"for {name} in {value.code}"):
                self.write(f"{copy}.append({self.converted(Value(name, own), item)})")
        return copy

    def _empty_list(self, item: Kind) -> str:
        """Return code for an empty list. Without a filler, numba must find its type for itself."""
        if isinstance(item, Number | Symbol):
            return f"empty_list({self.filler(item)})"
        return "[]"

    def filler(self, kind: Kind) -> str:
        """Return code for any value of the kind, to stand in the place of None."""
        match kind:
            case Number():
                return self.held_as(Value("False", BOOL), kind.storage)
            case Symbol():
                return "0"
            case Tuple(items):
                return tuple_of(map(self.filler, items))
            case List(item) | Set(item):
                return f"[{self.filler(item)}]"
            case Maybe(item):
                return f"(False, {self.filler(item)})"
            case Array(dtype, dimensions):
                return f"np.zeros({(0,) * dimensions}, {self.shared.name_for(dtype)})"
        raise Unlisted(f"can be both {kind} and None")
