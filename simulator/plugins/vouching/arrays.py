"""numpy's arrays: making one of a list, the operators, and indexing.

numpy is asked for the type of each result, and the operands are converted to it first, so numba's
own rules for mixing types never come into it. A list given to numpy becomes an array, as it would.

A `Value` is a piece of translated code with its *kind*, which is what is known of its type. A
`Table` is a list or a set from the top of the author's file. A *guard* leaves the decision to
Python if its condition is true, and `Unlisted` leaves the whole file in Python. `writer.call`
translates a call of one of the *equivalents*, which are Python's built-in functions written again
as loops.
"""

import operator
from dataclasses import replace

import numpy as np

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.vouching import arithmetic, sequences
from gin_sim.simulator.plugins.vouching.arithmetic import (
    BITWISE,
    COMPARISONS,
    SIGNS,
    Operation,
    whole_number,
)
from gin_sim.simulator.plugins.vouching.kinds import (
    INT,
    NARROW_TYPES,
    WHOLE_TYPES,
    Array,
    Kind,
    Known,
    List,
    Number,
    Storage,
    Table,
    Tuple,
    Unlisted,
    array_kind,
    may_be,
    number_types,
    numeric_kind,
    result_kind,
    samples,
)
from gin_sim.simulator.plugins.vouching.sequences import Slice
from gin_sim.simulator.plugins.vouching.writer import Value, Writer, tuple_of

Index = list[Value | Slice]
FLOATS = (np.float32, np.float64)
_FOR_TRUTHS = (*BITWISE, operator.invert, np.where, np.maximum, np.minimum)
_FOR_WHOLE_NUMBERS = (*_FOR_TRUTHS, operator.add, operator.sub, operator.mul, operator.neg, np.abs)
_MAY_OVERFLOW = (operator.add, operator.sub, operator.mul, operator.neg, operator.floordiv)
_WELL_INSIDE_64_BITS = 2.0**62
_FORMS = {operation: f"{{}} {sign} {{}}" for operation, sign in SIGNS.items()}
_FORMS |= {operator.neg: "-{}", operator.invert: "~{}"}


def dtype_of(kind: Kind) -> type:
    """Return the one numpy type of an array's items, or of a number."""
    if isinstance(kind, Array):
        return kind.dtype
    dtypes = {np.asarray(sample).dtype.type for sample in samples(kind)}
    if len(dtypes) > 1:
        raise Unlisted(f"gives numpy what can be {kind}")
    return dtypes.pop()


def named_dtype(dtype: Value) -> type:
    """Return the numpy type that a `dtype` argument names."""
    named = dtype.kind.value if isinstance(dtype.kind, Known) else dtype.constant
    if not isinstance(named, type | np.dtype | str):
        raise Unlisted
    try:
        return array_kind(numeric_kind(np.zeros(1, named))).dtype
    except TypeError:
        raise Unlisted from None


def as_dtype(writer: Writer, value: Value, dtype: type) -> str:
    """Return code that converts an array or a single number to the numpy type `dtype`."""
    cast = writer.shared.name_for(dtype)
    if isinstance(value.kind, Array):
        if value.kind.dtype is dtype:
            return value.code
        if value.kind.dtype in FLOATS and _is_an_integer(dtype):
            _guard_floats_fit(writer, value.code, dtype)
        return writer.named(f"{value.code}.astype({cast})")
    if not isinstance(value.kind, Number):
        raise Unlisted
    if dtype is np.bool_:
        return sequences.truth(writer, value)
    if not _is_an_integer(dtype):
        return f"{cast}({writer.held_as(value, Storage.DOUBLE)})"
    whole = arithmetic.as_whole(writer, value).code
    arithmetic.guard_range(writer, whole, frozenset({dtype}))
    return f"{cast}({whole})"


def _is_an_integer(dtype: type) -> bool:
    return dtype in WHOLE_TYPES and dtype is not np.bool_


def _guard_floats_fit(writer: Writer, floats: str, dtype: type) -> None:
    """Guard that floats are well inside a whole type's range. Outside, a cast has no one result."""
    limits = np.iinfo(dtype)
    fits = f"({floats} >= {limits.min // 2}) & ({floats} <= {limits.max // 2})"
    writer.guard(f"not np.all({fits})")


def guard_no_overflow(writer: Writer, in_floats: str) -> None:
    """Guard that a result in whole numbers fits in 64 bits, given code that finds it in floats.

    numpy wraps such a result round. numba assumes that there is none, and may give anything.
    """
    writer.guard(f"np.any(np.abs({in_floats}) > {_WELL_INSIDE_64_BITS})")


def guard_sums_fit(writer: Writer, terms: str) -> None:
    """Guard that no sum of an array's items overflows 64 bits, in whatever order they are added."""
    writer.guard(f"np.abs({terms}.astype(np.float64)).sum() > {_WELL_INSIDE_64_BITS}")


def numpy_result(writer: Writer, code: str, kind: Kind) -> Value:
    """Work out a result of numpy's. If numba gives an array another type, it will not compile."""
    if isinstance(kind, Array):
        code = f"array_of({code}, {writer.shared.name_for(kind.dtype)}, {kind.dimensions})"
    elif isinstance(kind, Number) and kind.storage is Storage.EITHER:
        raise Unlisted
    return writer.loaded(code, kind)


def numeric(writer: Writer, value: Value) -> Value:
    """Return an array or a number as it is, and a sequence as the array that numpy makes of it."""
    value = writer.without_none(value)
    return value if isinstance(value.kind, Array | Number) else array(writer, value)


def an_array(writer: Writer, value: Value) -> tuple[Value, Array]:
    """Return the value as an array, and that array's kind. A single number is refused."""
    value = numeric(writer, value)
    if not isinstance(value.kind, Array):
        raise Unlisted
    return value, value.kind


# Making arrays.


def array(writer: Writer, items: Value, dtype: Value | None = None) -> Value:
    """Translate `np.array`, of another array or of a flat sequence of numbers."""
    match items.kind:
        case Array(own_dtype, dimensions):
            wanted = named_dtype(dtype) if dtype else own_dtype
            code = f"{as_dtype(writer, items, wanted)}.copy()"
            return numpy_result(writer, code, Array(wanted, dimensions))
        case List() | Tuple() | Table(has_places=True):
            return _array_of_sequence(writer, items, dtype)
    raise Unlisted


def _array_of_sequence(writer: Writer, items: Value, dtype: Value | None) -> Value:
    """Write a loop that fills a new array, converting one number at a time."""
    listed = items if isinstance(items.kind, List) else writer.call(equivalents.listed, items)
    item_kind = sequences.item_kind(listed.kind)
    if not isinstance(item_kind, Number):
        raise Unlisted(f"makes an array of {item_kind}")
    wanted = named_dtype(dtype) if dtype else _inferred_dtype(writer, items, listed, item_kind)
    result = writer.named(f"np.zeros(len({listed.code}), {writer.shared.name_for(wanted)})")
    place = writer.new_name()
    with writer.block(f"for {place} in range(len({listed.code}))"):
        item = writer.value(f"{listed.code}[{place}]", item_kind)
        writer.write(f"{result}[{place}] = {as_dtype(writer, item, wanted)}")
    return Value(result, Array(wanted, 1))


def _inferred_dtype(writer: Writer, items: Value, listed: Value, item: Number) -> type:
    """Return the type that numpy gives an array of these numbers, which is the widest among them.

    `items` is the sequence of numbers, `listed` is the same sequence as a list, and `item` has the
    Python types that any one number may have. Unless some number is sure to have the widest type,
    a guard checks for such a number as the code runs.
    """
    dtypes = {np.asarray(sample).dtype.type for sample in samples(item)}
    widest = np.result_type(*dtypes).type
    if widest in _sure_dtypes(items) or dtypes == {np.float64}:
        return widest
    if len(dtypes) == 1:
        writer.guard(f"len({listed.code}) == 0")  # numpy makes floats of an empty list.
        return widest
    # Of the mixtures of types, only whole numbers with float64s can be checked as the code runs.
    if np.float64 not in dtypes or np.float32 in dtypes:
        raise Unlisted(f"makes an array of {item}, so give it a dtype")
    floats = writer.named(f"np.array({listed.code})")
    # If no number has a fraction, then Python may hold them all as ints, and make an array of ints.
    writer.guard(f"np.all({floats} == np.floor({floats}))")
    return widest


def _sure_dtypes(items: Value) -> set[type]:
    """Return the types that are sure to be in a tuple, or in a list that is written out."""
    if isinstance(items.kind, Tuple):
        kinds = list(items.kind.items)
    else:
        kinds = [item.kind for item in items.items or ()]
    dtypes = set()
    for kind in kinds:
        python_type, *other_types = number_types(kind)
        if not other_types:
            dtypes.add(np.dtype(python_type).type)
    return dtypes


def shape_of(writer: Writer, shape: Value) -> tuple[str, int]:
    """Return code for a shape, given as one size or a tuple of them, and its dimensions."""
    sizes = writer.items_of(shape) if isinstance(shape.kind, Tuple) else [shape]
    if not sizes:
        raise Unlisted
    return tuple_of(whole_number(writer, size) for size in sizes), len(sizes)


# Item by item.


def elementwise(function: Operation, writer: Writer, *operands: Value) -> Value:
    """Translate an operator with an array in it, or one of numpy's functions of each item."""
    # `nin` is the number of a ufunc's inputs. A further argument would be an array to write into.
    if isinstance(function, np.ufunc) and len(operands) != function.nin:
        raise Unlisted
    values = [numeric(writer, operand) for operand in operands]
    kinds = [value.kind for value in values]
    kind = result_kind(function, *kinds)
    if function in COMPARISONS:  # Two operands are compared in the type that their sum would have.
        common = dtype_of(result_kind(operator.add, *kinds))
        dtype = np.int64 if common in WHOLE_TYPES else common
    else:
        dtype = dtype_of(kind)
        _refuse_unless_listed(function, dtype)
    if dtype is np.int64 and function in _MAY_OVERFLOW:
        floats = [as_dtype(writer, value, np.float64) for value in values]
        guard_no_overflow(writer, _FORMS[function].format(*floats))
    codes = [as_dtype(writer, value, dtype) for value in values]
    if function in _FORMS:
        code = _FORMS[function].format(*codes)
    else:
        code = f"np.{function.__name__}({', '.join(codes)})"
    result = numpy_result(writer, code, kind)
    if function in (operator.truediv, operator.pow):
        # Dividing by zero gives an infinity whose sign depends on the zero's. Compiled code may
        # hold -0.0 where Python has the int 0, which has no sign, so the two could disagree.
        writer.guard(f"np.isinf({result.code}).any()")
    return result


def _refuse_unless_listed(function: Operation, dtype: type) -> None:
    if dtype is np.bool_:
        is_listed = function in _FOR_TRUTHS
    elif dtype is np.int64:
        is_listed = function in (*_FOR_WHOLE_NUMBERS, operator.floordiv, operator.mod)
    else:
        is_listed = dtype in FLOATS and function not in (operator.floordiv, operator.mod)
    if not is_listed:
        raise Unlisted(f"is not compiled for numpy's {dtype.__name__}")


def product(function: Operation, writer: Writer, left: Value, right: Value, /) -> Value:
    """Translate `@` or `np.dot`, of vectors and matrices."""
    left, left_kind = an_array(writer, left)
    right, right_kind = an_array(writer, right)
    kind = result_kind(function, left_kind, right_kind)
    kind_of_terms = result_kind(operator.mul, left_kind, right_kind)
    dtype = dtype_of(kind_of_terms)
    rows = as_dtype(writer, left, dtype)
    columns = as_dtype(writer, right, dtype)
    inner_sizes_differ = f"({rows}.shape[-1] != len({columns}))"
    writer.guard(f"{inner_sizes_differ} | ({rows}.size == 0) | ({columns}.size == 0)")
    if dtype in FLOATS and max(left_kind.dimensions, right_kind.dimensions) <= 2:
        code = f"np.dot(np.ascontiguousarray({rows}), np.ascontiguousarray({columns}))"
    elif dtype is np.int64 and right_kind.dimensions == 1:
        # numba's `dot` takes only floats, so multiply the items and sum along the last axis.
        terms = writer.named(f"{rows}.astype(np.float64) * {columns}")
        guard_sums_fit(writer, terms)
        last_axis = left_kind.dimensions - 1
        axis = "" if left_kind.dimensions == 1 else f"axis={last_axis}"
        code = f"({rows} * {columns}).sum({axis})"
    else:
        raise Unlisted
    return numpy_result(writer, code, kind)


def reshaped(writer: Writer, items: Value, *sizes: Value) -> Value:
    """Translate `reshape` or `ravel`. It may or may not share its items, so it is only read."""
    assert isinstance(items.kind, Array)
    shape = sizes[0] if len(sizes) == 1 else sequences.new_tuple(writer, list(sizes))
    code, dimensions = shape_of(writer, shape) if sizes else ("(-1,)", 1)
    kind = replace(items.kind, dimensions=dimensions, is_writable=False)
    writer.guard(f"{items.code}.size == 0")
    if items.kind.is_writable and items.kind.dimensions > 1:
        writer.shared.reshaped_at = writer.place
    if sizes:  # numpy's `reshape` may share items that are not in a row, where ours would copy
        writer.guard(f"not {items.code}.flags.c_contiguous")
    return numpy_result(writer, f"np.ascontiguousarray({items.code}).reshape({code})", kind)


def attribute(writer: Writer, items: Value, name: str) -> Value:
    """Translate an attribute of an array that is not a method."""
    assert isinstance(items.kind, Array)
    if name == "shape":
        return writer.value(f"{items.code}.shape", Tuple((INT,) * items.kind.dimensions))
    if name == "size":
        return writer.value(f"{items.code}.size", INT)
    if name == "T":
        writer.shared.has_columns_first = True
        return writer.value(f"{items.code}.T", items.kind)
    raise Unlisted


def flat(writer: Writer, items: Value) -> Value:
    """Translate the `items.flat` of `items.flat[place]`, whose items are always numpy's own."""
    flattened = reshaped(writer, items)
    kind = replace(array_kind(flattened.kind), python_class=np.ndarray)
    return replace(flattened, kind=kind)


# Indexing.


def _indexed(writer: Writer, items: Value, index: Index) -> tuple[str, Kind]:
    """Return code for `items[index]`, and its kind."""
    items_kind = array_kind(items.kind)
    picks = _picks_in(index)  # This is a mask or a list of places, or else None.
    if picks:
        return _picked(writer, items, items_kind, picks)
    if not 0 < len(index) <= items_kind.dimensions:
        raise Unlisted
    codes = []
    dimensions_left = items_kind.dimensions
    for axis, part in enumerate(index):
        if isinstance(part, Slice):
            codes.append(part.code(writer))
        else:
            axis_size = f"{items.code}.shape[{axis}]"
            codes.append(_place(writer, part, axis_size))
            dimensions_left -= 1
    code = f"{items.code}[{', '.join(codes)}]"
    if dimensions_left:
        return code, replace(items_kind, dimensions=dimensions_left)
    # Every axis has a place, so the result is one number, like an item of a vector.
    vector_kind = replace(items_kind, dimensions=1)
    return code, sequences.item_kind(vector_kind)


def _picks_in(index: Index) -> Value | None:
    """Return the mask or the list of places that is the whole of an index, if one is."""
    match index:
        case [Value(kind=Array() | List()) as picks]:
            return picks
    return None


def _place(writer: Writer, place: Value, size: str) -> str:
    """Return code for one place along an axis of this size, which is guarded to be inside it."""
    if may_be(writer.without_none(place).kind, bool):  # numpy takes it for a mask
        raise Unlisted
    code = whole_number(writer, place)
    sequences.guard_place(writer, code, size)
    return code


def _picked(writer: Writer, items: Value, items_kind: Array, picks: Value) -> tuple[str, Kind]:
    """Return code for the items that a mask or an array of places picks, and their kind."""
    picks, picks_kind = an_array(writer, picks)
    count = f"len({items.code})"
    if picks_kind.dimensions > 1 or picks_kind.dtype not in WHOLE_TYPES:
        raise Unlisted
    if picks_kind.dtype is np.bool_:
        writer.guard(f"len({picks.code}) != {count}")
        places = picks.code
    else:
        places = as_dtype(writer, picks, np.int64)
        writer.guard(f"np.any(({places} >= {count}) | ({places} < -{count}))")
    return f"{items.code}[{places}]", replace(items_kind, is_writable=True)


def item_at(writer: Writer, items: Value, index: Index) -> Value:
    """Translate `items[index]`."""
    return numpy_result(writer, *_indexed(writer, items, index))


def put(writer: Writer, items: Value, index: Index, new: Value) -> None:
    """Translate `items[index] = new`."""
    assert isinstance(items.kind, Array)
    if not items.kind.is_writable:
        raise Unlisted("changes an array that compiled code may only read")
    target, target_kind = _indexed(writer, items, index)
    new = writer.without_none(new)
    code = as_dtype(writer, new, items.kind.dtype)
    if isinstance(new.kind, Array):
        # An array is put only in a slice or a row of the same shape. It is never broadcast.
        if _picks_in(index) or not isinstance(target_kind, Array):
            raise Unlisted
        if target_kind.dimensions != new.kind.dimensions:
            raise Unlisted
        writer.guard(f"{target}.shape != {code}.shape")
        code = writer.named(f"{code}.copy()")  # The new array may overlap the target.
    writer.write(f"{target} = {code}")


def changed_in_place(writer: Writer, operation: Operation, items: Value, other: Value) -> None:
    """Translate `items += other`, or the like."""
    result = elementwise(operation, writer, items, other)
    if not np.can_cast(dtype_of(result.kind), dtype_of(items.kind), "same_kind"):
        raise Unlisted
    if dtype_of(items.kind) in NARROW_TYPES:
        raise Unlisted
    put(writer, items, [Slice((None, None, None))], result)
