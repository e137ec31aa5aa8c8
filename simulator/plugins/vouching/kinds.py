"""Kinds: what is known of a value before the code runs.

A kind keeps Python's own types apart where numba would not. `True + True` is 2, for instance, but
the sum of two of numpy's truth values is True.

A `Kind` stands for all the values that a variable may have. To *join* kinds is to find one that
covers them all. `Unlisted` is raised for whatever is not on *the list* of what we compile.
"""

import itertools
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import Any

import numpy as np

from gin_sim.simulator.notation import CardSet


class IntMember(int):
    """Stands for a member of any `IntEnum`, which numpy does not take for a plain `int`."""


TRUTH_TYPES = frozenset({bool, np.bool_})
NARROW_TYPES = frozenset({np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32})
WHOLE_TYPES = TRUTH_TYPES | NARROW_TYPES | {int, IntMember, CardSet, np.int64}
NUMBER_TYPES = WHOLE_TYPES | {float, np.float64, np.float32}
# Beside a float32, one of these takes on its precision.
PYTHONS_TYPES = frozenset({bool, int, float})
DEEPEST = 8  # containers within containers. A variable that nests itself would never settle


class Unlisted(Exception):
    """The operation is not on the list. Any argument ends a sentence about it."""


class Storage(Enum):
    """How compiled code holds a number."""

    TRUTH = auto()
    WHOLE = auto()  # in 64 bits
    SINGLE = auto()
    DOUBLE = auto()
    EITHER = auto()  # a pair: a double, and whether Python has it as a float32


class Kind:
    """The base of all kinds. `str` of one names it for an author."""


@dataclass(frozen=True)
class Never(Kind):
    """No value at all: that of an obstacle, or of an item of a list that is always empty."""

    def __str__(self) -> str:
        return "nothing"


@dataclass(frozen=True)
class Nothing(Kind):
    """The kind of None."""

    def __str__(self) -> str:
        return "None"


@dataclass(frozen=True)
class Number(Kind):
    """A number that has one of these types in Python."""

    types: frozenset[type]

    @property
    def storage(self) -> Storage:
        if self.types <= TRUTH_TYPES:
            return Storage.TRUTH
        if self.types <= WHOLE_TYPES:
            return Storage.WHOLE
        if self.types == {np.float32}:
            return Storage.SINGLE
        other_types = self.types - {np.float32}
        if np.float32 in self.types and other_types <= PYTHONS_TYPES:
            return Storage.EITHER
        return Storage.DOUBLE

    @property
    def is_whole(self) -> bool:
        return self.types <= WHOLE_TYPES

    def __str__(self) -> str:
        words = {bool: "True or False", int: "a whole number", float: "a float"}
        words |= {CardSet: "a set of cards", IntMember: words[int]}
        names = {words.get(kind, f"numpy's {kind.__name__}") for kind in self.types}
        return " or ".join(sorted(names))


@dataclass(frozen=True)
class Symbol(Kind):
    """Text, or a member of an enumeration. It is held as a number, and can only be compared."""

    def __str__(self) -> str:
        return "text"


@dataclass(frozen=True)
class Tuple(Kind):
    """A tuple, or a dataclass from the top of the file, whose fields are held as one."""

    items: tuple[Kind, ...]
    names: tuple[str, ...] = ()
    is_a_dataclass: bool = False

    def __str__(self) -> str:
        return "a dataclass" if self.is_a_dataclass else f"a tuple of {len(self.items)}"


@dataclass(frozen=True)
class List(Kind):
    item: Kind

    def __str__(self) -> str:
        return "a list" if self.item == NEVER else f"a list of {self.item}"


@dataclass(frozen=True)
class Set(Kind):
    """A set that the code makes. It is held as a list, so its order is not Python's."""

    item: Kind

    def __str__(self) -> str:
        return "a set"


@dataclass(frozen=True)
class Table(Kind):
    """A list, a set or a long tuple from the top of the file, which is only read."""

    item: Kind
    length: int | None  # where it is held as a tuple, and not as an array
    has_places: bool = True  # as a set has not

    def __str__(self) -> str:
        return f"a {'list' if self.has_places else 'set'} from the top of the file"


@dataclass(frozen=True)
class Array(Kind):
    dtype: type
    dimensions: int
    python_class: type = np.ndarray  # those of a view have their own, whose items are Python's
    is_writable: bool = True

    def __str__(self) -> str:
        return f"an array of {self.dtype.__name__}"


@dataclass(frozen=True)
class Fields(Kind):
    """A view, its rules or one of its moves."""

    structure: type

    def __str__(self) -> str:
        return f"the {self.structure.__name__.lower()}"


@dataclass(frozen=True)
class Moves(Kind):
    def __str__(self) -> str:
        return "the moves"


@dataclass(frozen=True)
class Range(Kind):
    def __str__(self) -> str:
        return "a range"


@dataclass(frozen=True)
class Stream(Kind):
    """What `each`, `zip` or `enumerate` gives, which Python can go through only once."""

    item: Kind

    def __str__(self) -> str:
        return "an iterator"


@dataclass(frozen=True)
class Maybe(Kind):
    """A value or None, held as a pair: whether there is a value, and that or a filler."""

    item: Kind

    def __str__(self) -> str:
        return f"{self.item} or None"


@dataclass(frozen=True)
class Known(Kind):
    """One particular object, such as a function, which compiled code need not hold at all."""

    identity: int
    value: Any = field(compare=False)

    def __str__(self) -> str:
        return "a function" if callable(self.value) else f"this {type(self.value).__name__}"


def number(*types: type) -> Number:
    return Number(frozenset(types))


NEVER = Never()
NOTHING = Nothing()
SYMBOL = Symbol()
BOOL = number(bool)
INT = number(int)
FLOAT = number(float)


def may_be(kind: Kind, python_type: type) -> bool:
    """Tell whether the kind is that of a number which may have this type in Python."""
    return isinstance(kind, Number) and python_type in kind.types


def is_only(kind: Kind, types: frozenset[type]) -> bool:
    """Tell whether the kind is that of a number which always has one of these types."""
    return isinstance(kind, Number) and kind.types <= types


def number_types(kind: Kind) -> frozenset[type]:
    """Return the Python types of a kind that is known to be a number's."""
    assert isinstance(kind, Number)
    return kind.types


def array_kind(kind: Kind) -> Array:
    """Return a kind that is known to be an array's, as such."""
    assert isinstance(kind, Array)
    return kind


def joined(*kinds: Kind) -> Kind:
    """Return the kind that covers all of these."""
    covering: Kind = NEVER
    for kind in kinds:
        covering = _joined(covering, kind)
    return covering


def _joined(first: Kind, second: Kind) -> Kind:
    """Return the kind that covers both, or refuse if compiled code cannot hold them alike."""
    match first, second:
        case _ if first == second or second == NEVER:
            return first
        case Never(), _:
            return second
        case (Nothing(), other) | (other, Nothing()):  # One of the two is None's kind.
            return other if isinstance(other, Maybe) else Maybe(other)
        case (Maybe(item), other) | (other, Maybe(item)):
            kind_if_present = _joined(item, without_none(other))
            return _joined(NOTHING, kind_if_present)
        case Number(types), Number(others):
            return Number(types | others)
        case List(item), List(other):
            return List(_joined(item, other))
        case Set(item), Set(other):
            return Set(_joined(item, other))
        case Tuple() as one, Tuple() as two if _have_one_form(one, two):
            names = one.names if one.names == two.names else ()
            joined_items = tuple(map(_joined, one.items, two.items))
            return Tuple(joined_items, names, one.is_a_dataclass)
        case Array() as one, Array() as two if _read_only(one) == _read_only(two):
            return _read_only(one)  # The arrays differ only in that one of them may be written.
    raise Unlisted(f"can be both {first} and {second}")


def without_none(kind: Kind) -> Kind:
    """Return the kind without its None."""
    return kind.item if isinstance(kind, Maybe) else kind


def _have_one_form(one: Tuple, two: Tuple) -> bool:
    if one.is_a_dataclass or two.is_a_dataclass:
        return (one.names, one.is_a_dataclass) == (two.names, two.is_a_dataclass)
    return len(one.items) == len(two.items)


def _read_only(array: Array) -> Array:
    return Array(array.dtype, array.dimensions, array.python_class, is_writable=False)


def parts_of(kind: Kind) -> tuple[Kind, ...]:
    """Return the kinds of what a container holds."""
    if isinstance(kind, Tuple):
        return kind.items
    return (kind.item,) if isinstance(kind, List | Set | Table | Stream | Maybe) else ()


def depth_of(kind: Kind) -> int:
    return 1 + max(map(depth_of, parts_of(kind)), default=0)


def can_change(kind: Kind) -> bool:
    """Tell whether a value of this kind, or anything in it, can be changed in place."""
    if isinstance(kind, Number | Symbol | Nothing | Never | Tuple | Maybe):
        return any(map(can_change, parts_of(kind)))
    return True


def samples(kind: Kind) -> list[Any]:
    """Return a value of each Python type that the kind covers."""
    match kind:
        case Number(types):
            return [each_type(1) for each_type in types]
        case Array(dtype, dimensions, python_class):
            return [np.ones((2,) * dimensions, dtype).view(python_class)]
    raise Unlisted


@lru_cache(maxsize=4096)
def result_kind(function: Callable[..., Any], *kinds: Kind) -> Kind:
    """Return the kind of the function's result, by trying it in Python on each type of argument."""
    results = []
    for arguments in itertools.product(*map(samples, kinds)):
        try:
            with warnings.catch_warnings(action="ignore"):
                results.append(function(*arguments))
        except Exception:
            raise Unlisted from None
    return joined(*map(numeric_kind, results))


def numeric_kind(value: Any) -> Number | Array:
    """Return the kind of a number or an array."""
    if type(value) in NUMBER_TYPES:
        return number(type(value))
    is_listed = isinstance(value, np.ndarray) and value.dtype.type in NUMBER_TYPES
    if is_listed and value.ndim and value.dtype.isnative:
        return Array(value.dtype.type, value.ndim, type(value))
    raise Unlisted
