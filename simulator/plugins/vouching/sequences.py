"""Tuples, lists, sets and tables: what is on the list for them, and their order and truth.

*The list* is what we compile. A `Value` is translated code with its *kind*, which is what is known
of its type. A `Table` is a list or a set from the top of the file, a `Stream` is an iterator, and a
`Maybe` is a value or None. A *fresh* list has no other name, so it may be copied. A *guard* leaves
the decision to Python if its condition is true, a *dead end* always does, and `Unlisted` leaves the
whole file in Python. An *equivalent* is a built-in function written again as a loop.

NOTHING is the kind of None. NEVER is the kind of no value, so a list whose items are of kind NEVER
is always empty. `writer.without_none` guards that a value is not None, and `whole_number` returns
the code of a value that must be a whole number.
"""

import operator
from dataclasses import dataclass

from gin_sim.simulator.engine.view import Move
from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.vouching import arithmetic
from gin_sim.simulator.plugins.vouching.arithmetic import Operation, is_constant, whole_number
from gin_sim.simulator.plugins.vouching.kinds import (
    BOOL,
    INT,
    NEVER,
    NOTHING,
    SYMBOL,
    Array,
    Fields,
    Kind,
    List,
    Maybe,
    Moves,
    Nothing,
    Number,
    Range,
    Set,
    Storage,
    Stream,
    Symbol,
    Table,
    Tuple,
    Unlisted,
    joined,
    may_be,
    parts_of,
    result_kind,
    without_none,
)
from gin_sim.simulator.plugins.vouching.writer import NONE, Value, Writer, tuple_of

_STRICT = {operator.le: operator.lt, operator.ge: operator.gt}
_FIRST = operator.itemgetter(0)


@dataclass(frozen=True)
class Slice:
    """The three parts of `start:stop:step`, with None for one that is left out."""

    parts: tuple[Value | None, ...]

    def code(self, writer: Writer) -> str:
        codes = [whole_number(writer, part) if part else "" for part in self.parts]
        for code in filter(None, codes):  # numba's sums of them could overflow
            writer.guard(f"({code} > {2**31}) | ({code} < {-(2**31)})")
        return ":".join(codes)


def new_tuple(writer: Writer, items: list[Value], names: tuple[str, ...] = ()) -> Value:
    """Translate a tuple that is written out."""
    _refuse_streams(items)
    items = [writer.kept(item) for item in items]
    kind = Tuple(tuple(item.kind for item in items), names)
    return Value(tuple_of(item.code for item in items), kind, items=tuple(items))


def new_list(writer: Writer, items: list[Value]) -> Value:
    """Translate a list that is written out."""
    _refuse_streams(items)
    if not items:
        return Value("[]", List(NEVER), is_fresh=True)
    item_kind = joined(*(item.kind for item in items))
    codes = [writer.converted(item, item_kind) for item in items]
    return Value(
        writer.named(f"[{', '.join(codes)}]"), List(item_kind), is_fresh=True, items=(*items,)
    )


def new_set(writer: Writer, items: Value | None = None) -> Value:
    """Translate `set(items)`."""
    if items is None:
        return Value("[]", Set(NEVER), is_fresh=True)
    unique = writer.call(equivalents.distinct, as_a_list(items))
    if not isinstance(unique.kind, List):
        return unique
    _refuse_unless_a_member(unique.kind.item)
    return Value(unique.code, Set(unique.kind.item), is_fresh=True)


def as_a_list(items: Value) -> Value:
    """Let a set be gone through, by an operation to which its order is of no account."""
    return Value(items.code, List(items.kind.item)) if isinstance(items.kind, Set) else items


def _refuse_streams(items: list[Value]) -> None:
    if any(isinstance(item.kind, Stream) for item in items):
        raise Unlisted("keeps an iterator, which Python can go through only once")


def _refuse_unless_a_member(kind: Kind) -> None:
    """Allow only items that cannot be told apart if they are equal, as 1 and 1.0 can be."""
    is_a_tuple = isinstance(kind, Tuple) and not kind.is_a_dataclass
    if is_a_tuple:
        for part in parts_of(kind):
            _refuse_unless_a_member(part)
    elif kind not in (NEVER, SYMBOL) and not (isinstance(kind, Number) and kind.is_whole):
        raise Unlisted(f"is a set of {kind}")


def uniform(writer: Writer, value: Value) -> Value:
    """Return a tuple as a table, whose items are all held alike, so that a loop can take them."""
    if not isinstance(value.kind, Tuple) or value.kind.is_a_dataclass:
        return value
    length = len(value.kind.items)
    item = joined(*value.kind.items)
    return writer.value(writer.converted(value, Tuple((item,) * length)), Table(item, length))


def item_kind(kind: Kind) -> Kind:
    """Return the kind of what a loop over such a value is given."""
    match kind:
        case List(item) | Table(item) | Stream(item):
            return item
        case Range():
            return INT
        case Moves():
            return Fields(Move)
        case Array(dtype, 1):
            return result_kind(_FIRST, kind)
        case Array(dtype, dimensions, python_class, is_writable):
            return Array(dtype, dimensions - 1, python_class, is_writable)
        case Set():
            raise Unlisted("goes through a set, whose order compiled code does not know")
    raise Unlisted(f"goes through {kind}")


def kind_of_items(kind: Kind) -> Kind:
    """Do as `item_kind` does, for a tuple too."""
    is_a_tuple = isinstance(kind, Tuple) and not kind.is_a_dataclass
    return joined(*parts_of(kind)) if is_a_tuple else item_kind(kind)


def loaded_item(writer: Writer, code: str, kind: Kind) -> Value:
    """Return an item that a loop is given, with any number from an array widened."""
    if not isinstance(kind, Tuple):
        return writer.loaded(code, kind)
    items = [loaded_item(writer, f"{code}[{at}]", part) for at, part in enumerate(kind.items)]
    return Value(tuple_of(item.code for item in items), kind, items=tuple(items))


def length(writer: Writer, value: Value) -> Value:
    """Translate `len`."""
    match value.kind:
        case Tuple(items, is_a_dataclass=False):
            return Value(str(len(items)), INT)
        case List(item) | Set(item) if item == NEVER:
            return Value("0", INT)
        case List() | Set() | Table() | Array() | Moves() | Range():
            return writer.value(f"len({value.code})", INT)
    raise Unlisted


def truth(writer: Writer, value: Value) -> str:
    """Return code for whether Python takes the value as true."""
    match value.kind:
        case Nothing():
            return "False"
        case Number() if value.kind.storage is Storage.TRUTH:
            return value.code
        case Number() if value.kind.is_whole:
            return f"({value.code} != 0)"
        case Number():
            return f"({arithmetic.as_float(writer, value)} != 0)"
        case Maybe(item):
            return f"({value.code}[0] & {truth(writer, Value(f'{value.code}[1]', item))})"
        case Tuple(is_a_dataclass=False) | List() | Set() | Table() | Range():
            return f"({length(writer, value).code} != 0)"
    raise Unlisted(f"asks whether {value.kind} is true")


def is_none(value: Value) -> str:
    """Return code for `value is None`."""
    if isinstance(value.kind, Maybe):
        return f"(not {value.code}[0])"
    return str(value.kind == NOTHING)


def compared(writer: Writer, operation: Operation, left: Value, right: Value) -> Value:
    """Translate a comparison of numbers, of text or of tuples."""
    is_equality = operation in (operator.eq, operator.ne)
    if is_equality and NOTHING in (left.kind, right.kind):
        other = right if left.kind == NOTHING else left
        # `== None` means the same as `is None`, except that an array compares each of its items.
        may_be_an_array = isinstance(without_none(other.kind), Array)
        if isinstance(other.kind, Number | Maybe | Nothing | Symbol) and not may_be_an_array:
            wants_none = operation is operator.eq
            return writer.value(f"{is_none(other)} == {wants_none}", BOOL)
    left = writer.without_none(left)
    right = writer.without_none(right)
    match left.kind, right.kind:
        case Number(), Number():
            return arithmetic.binary(writer, operation, left, right)
        case Symbol(), Symbol() if is_equality:
            return writer.value(f"{left.code} {arithmetic.SIGNS[operation]} {right.code}", BOOL)
        case Tuple(is_a_dataclass=False), Tuple(is_a_dataclass=False):
            return _compared_tuples(writer, operation, left, right)
    raise Unlisted(f"compares {left.kind} with {right.kind}")


def _compared_tuples(writer: Writer, operation: Operation, left: Value, right: Value) -> Value:
    """Translate a comparison of two tuples, which the first pair of items to differ decides.

    The pairs are taken from last to first, and each pair that differs overrides the result so far.
    """
    firsts = writer.items_of(left)
    seconds = writer.items_of(right)
    by_lengths = operation(len(firsts), len(seconds))  # the answer if no pair differs
    result = Value(str(by_lengths), BOOL)
    pairs = list(zip(firsts, seconds, strict=False))
    for first, second in reversed(pairs):
        are_equal = _are_equal_items(writer, first, second)
        if operation in (operator.eq, operator.ne):
            if_unequal = Value(str(operation is operator.ne), BOOL)
        else:
            strict_operation = _STRICT.get(operation, operation)  # For unequal items, `<=` is `<`.
            if_unequal = compared(writer, strict_operation, first, second)
        code = f"({are_equal} & {result.code}) | ((not {are_equal}) & {if_unequal.code})"
        result = writer.value(code, joined(result.kind, if_unequal.kind))
    return result


def _are_equal_items(writer: Writer, first: Value, second: Value) -> str:
    """Return code for `==` in a container, where Python takes a NaN to equal its very self."""
    if isinstance(first.kind, Number) and not first.kind.is_whole:
        writer.guard(f"np.isnan({arithmetic.as_float(writer, first)})")
    return compared(writer, operator.eq, first, second).code


def contains(writer: Writer, items: Value, wanted: Value) -> Value:
    """Translate `wanted in items`."""
    items = writer.without_none(items)
    match items.kind:
        case Tuple(is_a_dataclass=False):
            tests = [_are_equal_items(writer, wanted, item) for item in writer.items_of(items)]
            return writer.value(" | ".join(["False", *tests]), BOOL)
        case List(item) | Set(item) | Table(item) if item == NEVER:
            return Value("False", BOOL)
        case List() | Set() | Table() | Stream() | Range() | Array(dimensions=1):
            return writer.call(equivalents.holds, as_a_list(items), wanted)
    raise Unlisted


def combined(writer: Writer, operation: Operation, left: Value, right: Value) -> Value:
    """Translate `+` of two lists or two tuples, and `*` of a list."""
    match left.kind, right.kind:
        case Tuple(is_a_dataclass=False), Tuple(is_a_dataclass=False) if operation is operator.add:
            return new_tuple(writer, [*writer.items_of(left), *writer.items_of(right)])
        case List(), List() if operation is operator.add:
            kind = joined(left.kind, right.kind)
            first, second = (writer.converted(_copy(side), kind) for side in (left, right))
            return writer.value(f"{first} + {second}", kind, is_fresh=True)
        case List(), Number() if operation is operator.mul:
            times = whole_number(writer, right)
            writer.guard(f"{times} > {2**31}")
            return writer.value(f"{left.code} * {times}", left.kind, is_fresh=True)
        case Number(types), List() if operation is operator.mul and types == INT.types:
            return combined(writer, operation, right, left)
    raise Unlisted


def _copy(items: Value) -> Value:
    """Let a list be converted by copying, for an operation that only reads it."""
    return Value(items.code, items.kind, is_fresh=True)


def item_at(writer: Writer, items: Value, place: Value | Slice) -> Value:
    """Translate `items[place]`."""
    if isinstance(place, Slice):
        return _sliced(writer, items, place)
    is_a_tuple = isinstance(items.kind, Tuple) and not items.kind.is_a_dataclass
    if is_a_tuple and is_constant(place):
        whole_number(writer, place)  # This is called only to refuse a place that is not whole.
        parts = writer.items_of(items)
        return writer.dead_end() if _is_outside(place, len(parts)) else parts[place.constant]
    items = uniform(writer, items)  # A tuple's items must be held alike if the place can vary.
    _refuse_unless_indexed(items.kind, place.kind)
    at = whole_number(writer, place)
    if isinstance(items.kind, Table) and _is_outside(place, items.kind.length):
        return writer.dead_end()
    count = length(writer, items)
    guard_place(writer, at, count.code)
    return writer.value(f"{items.code}[{at}]", item_kind(items.kind))


def _refuse_unless_indexed(items: Kind, place: Kind) -> None:
    match items:
        case List() | Table(has_places=True):
            return
        case Moves() if not may_be(place, bool):  # numpy would take True for a mask
            return
    raise Unlisted


def _is_outside(place: Value, count: int | None) -> bool:
    """Tell whether the place is known, before the code runs, to be outside so many items."""
    return count is not None and is_constant(place) and not -count <= place.constant < count


def guard_place(writer: Writer, place: str, count: str) -> None:
    writer.guard(f"({place} >= {count}) | ({place} < -{count})")


def _sliced(writer: Writer, items: Value, place: Slice) -> Value:
    """Translate a slice of a list or of the moves, or a constant one of a tuple."""
    is_fixed = all(is_constant(part) for part in place.parts if part)
    match items.kind:
        case Tuple(is_a_dataclass=False) if is_fixed:
            # The tuple is sliced here and now, so the slice's code is not needed. The call is made
            # for its checks: it refuses a part that is not whole, and guards against a huge one.
            place.code(writer)
            start, stop, step = (part.constant if part else None for part in place.parts)
            if step == 0:  # Python raises an error for this step.
                return writer.dead_end()
            sliced_items = writer.items_of(items)[start:stop:step]
            return new_tuple(writer, list(sliced_items))
        case List(item) if item == NEVER:  # The list is always empty.
            return new_list(writer, [])
        case List() | Moves():
            code = f"{items.code}[{place.code(writer)}]"
            return writer.value(code, items.kind, is_fresh=isinstance(items.kind, List))
    raise Unlisted


def put(writer: Writer, items: Value, place: Value | Slice, new: Value) -> None:
    """Translate `items[place] = new`, for a list whose kind already covers what is new."""
    if not isinstance(items.kind, List):
        raise Unlisted(_why_unchangeable(items.kind))
    if isinstance(place, Value):
        at = whole_number(writer, place)
        guard_place(writer, at, f"len({items.code})")
        writer.write(f"{items.code}[{at}] = {_fitting(writer, items, new)}")
    elif not any(place.parts) and isinstance(new.kind, List):  # `items[:] = new`
        # The new items are copied first, because `new` may be the very list that is cleared.
        source = writer.value(f"{new.code}.copy()", new.kind)
        writer.write(f"{items.code}.clear()")
        extend(writer, items, source)
    else:
        raise Unlisted


def _why_unchangeable(kind: Kind) -> str:
    if isinstance(kind, Table):
        return "changes what is at the top of the file"
    return f"changes {kind}"


def _fitting(writer: Writer, items: Value, new: Value) -> str:
    """Return code for a value as an item of this list or set."""
    (item,) = parts_of(items.kind)
    _refuse_streams([new])
    if joined(item, new.kind) != item:
        raise Unlisted(f"puts {new.kind} in {items.kind}")
    return writer.converted(new, item)


def append(writer: Writer, items: Value, new: Value) -> Value:
    writer.write(f"{items.code}.append({_fitting(writer, items, new)})")
    return NONE


def extend(writer: Writer, items: Value, more: Value) -> Value:
    listed = writer.call(equivalents.listed, more)  # first, as they may be the very same list
    if isinstance(listed.kind, List) and listed.kind.item != NEVER:
        name = writer.new_name()
        with writer.block(f"for {name} in {listed.code}"):
            append(writer, items, Value(name, listed.kind.item))
    return NONE


def insert(writer: Writer, items: Value, place: Value, new: Value) -> Value:
    at = whole_number(writer, place)
    writer.write(f"{items.code}.insert({at}, {_fitting(writer, items, new)})")
    return NONE


def pop(writer: Writer, items: Value, place: Value | None = None) -> Value:
    at = whole_number(writer, place) if place else "-1"
    guard_place(writer, at, f"len({items.code})")
    return writer.value(f"{items.code}.pop({at})", item_kind(items.kind))


def copy(writer: Writer, items: Value) -> Value:
    return writer.value(f"{items.code}.copy()", items.kind, is_fresh=True)


def reverse(writer: Writer, items: Value) -> Value:
    writer.write(f"{items.code}.reverse()")
    return NONE


def add(writer: Writer, items: Value, new: Value) -> Value:
    _refuse_unless_a_member(new.kind)
    with writer.block(f"if not {contains(writer, items, new).code}"):
        return append(writer, items, new)


LIST_METHODS: dict[str, Operation] = {
    "append": append,
    "extend": extend,
    "insert": insert,
    "pop": pop,
    "copy": copy,
    "reverse": reverse,
    "remove": equivalents.remove,
    "sort": equivalents.sort,
}
SEQUENCE_METHODS: dict[str, Operation] = {
    "index": equivalents.index,
    "count": equivalents.times_among,
}
SET_METHODS: dict[str, Operation] = {"add": add, "copy": copy}
