"""numpy's arrays: making one of a list, the operators, and indexing.

numpy is asked for the type of each result, and the operands are converted to it first, so numba's
own rules for mixing types never come into it. A list given to numpy becomes an array, as it would.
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
        return numeric_kind(np.zeros(1, named)).dtype  # type: ignore[union-attr]
    except TypeError:
        raise Unlisted from None


def as_dtype(writer: Writer, value: Value, dtype: type) -> str:
    """Return code for an array or a number in this type."""
    cast = writer.shared.name_for(dtype)
    is_whole = dtype in WHOLE_TYPES and dtype is not np.bool_
    if isinstance(value.kind, Array):
        if is_whole and value.kind.dtype in FLOATS:  # what is out of range has no one result
            limits = np.iinfo(dtype)
            fits = f"({value.code} >= {limits.min // 2}) & ({value.code} <= {limits.max // 2})"
            writer.guard(f"not np.all({fits})")
        return (
            value.code
            if value.kind.dtype is dtype
            else writer.named(f"{value.code}.astype({cast})")
        )
    if not isinstance(value.kind, Number):
        raise Unlisted
    if dtype is np.bool_:
        return sequences.truth(writer, value)
    if not is_whole:
        return f"{cast}({writer.held_as(value, Storage.DOUBLE)})"
    whole = arithmetic.as_whole(writer, value).code
    arithmetic.guard_range(writer, whole, frozenset({dtype}))
    return f"{cast}({whole})"


def numpy_result(writer: Writer, code: str, kind: Kind) -> Value:
    """Work out a result of numpy's. If numba gives an array another type, it will not compile."""
    if isinstance(kind, Array):
        code = f"array_of({code}, {writer.shared.name_for(kind.dtype)}, {kind.dimensions})"
    elif getattr(kind, "storage", None) is Storage.EITHER:
        raise Unlisted
    return writer.loaded(code, kind)


def numeric(writer: Writer, value: Value) -> Value:
    """Return an array or a number as it is, and a sequence as the array that numpy makes of it."""
    value = writer.present(value)
    return value if isinstance(value.kind, Array | Number) else array(writer, value)


def an_array(writer: Writer, value: Value) -> tuple[Value, Array]:
    value = numeric(writer, value)
    if not isinstance(value.kind, Array):
        raise Unlisted
    return value, value.kind


# Making arrays.


def array(writer: Writer, items: Value, dtype: Value | None = None) -> Value:
    """Translate `np.array`, of another array or of a flat sequence of numbers."""
    if isinstance(items.kind, Array):
        wanted = named_dtype(dtype) if dtype else items.kind.dtype
        return numpy_result(
            writer,
            f"{as_dtype(writer, items, wanted)}.copy()",
            Array(wanted, items.kind.dimensions),
        )
    if not isinstance(items.kind, List | Tuple | Table) or not getattr(
        items.kind, "has_places", True
    ):
        raise Unlisted
    listed = items if isinstance(items.kind, List) else writer.call(equivalents.listed, items)
    item = sequences.item_kind(listed.kind)
    if not isinstance(item, Number):
        raise Unlisted(f"makes an array of {item}")
    wanted = named_dtype(dtype) if dtype else _inferred_dtype(writer, items, listed, item)
    made = writer.named(f"np.zeros(len({listed.code}), {writer.shared.name_for(wanted)})")
    place = writer.new_name()
    with writer.block(f"for {place} in range(len({listed.code}))"):
        each = writer.value(f"{listed.code}[{place}]", item)
        writer.write(f"{made}[{place}] = {as_dtype(writer, each, wanted)}")
    return Value(made, Array(wanted, 1))


def _inferred_dtype(writer: Writer, items: Value, listed: Value, item: Number) -> type:
    """Return the type that numpy gives an array of these numbers, which may depend on them."""
    dtypes = {np.asarray(sample).dtype.type for sample in samples(item)}
    written = (
        items.kind.items
        if isinstance(items.kind, Tuple)
        else [each.kind for each in items.items or ()]
    )
    surely = {np.dtype(next(iter(kind.types))).type for kind in written if len(kind.types) == 1}  # type: ignore[attr-defined]
    widest = np.result_type(*dtypes).type
    if widest in surely or dtypes == {np.float64}:
        return widest
    if len(dtypes) == 1:
        writer.guard(f"len({listed.code}) == 0")  # an empty one is of floats
        return widest
    if np.float64 not in dtypes or np.float32 in dtypes:
        raise Unlisted(f"makes an array of {item}, so give it a dtype")
    floats = writer.named(f"np.array({listed.code})")
    writer.guard(f"np.all({floats} == np.floor({floats}))")  # Python may have no float among them
    return widest


def shape_of(writer: Writer, shape: Value) -> tuple[str, int]:
    sizes = writer.items_of(shape) if isinstance(shape.kind, Tuple) else [shape]
    if not sizes:
        raise Unlisted
    return tuple_of(whole_number(writer, size) for size in sizes), len(sizes)


# Item by item.


def elementwise(function: Operation, writer: Writer, *operands: Value) -> Value:
    """Translate an operator with an array in it, or one of numpy's functions of each item."""
    if len(operands) != getattr(function, "nin", len(operands)):  # the next would be `out`
        raise Unlisted
    values = [numeric(writer, operand) for operand in operands]
    kinds = [value.kind for value in values]
    kind = result_kind(function, *kinds)
    if function in COMPARISONS:
        dtype = dtype_of(result_kind(operator.add, *kinds))
        dtype = np.int64 if dtype in WHOLE_TYPES else dtype
    else:
        dtype = dtype_of(kind)
        _refuse_unless_listed(function, dtype)
    form = _FORMS.get(function) or f"np.{function.__name__}({', '.join(['{}'] * len(values))})"
    codes = [as_dtype(writer, value, dtype) for value in values]
    return numpy_result(writer, form.format(*codes), kind)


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
    (left, first), (right, second) = an_array(writer, left), an_array(writer, right)
    kind = result_kind(function, first, second)
    dtype = dtype_of(result_kind(operator.mul, first, second))
    rows, columns = (as_dtype(writer, side, dtype) for side in (left, right))
    writer.guard(
        f"({rows}.shape[-1] != len({columns})) | ({rows}.size == 0) | ({columns}.size == 0)"
    )
    if dtype in FLOATS and max(first.dimensions, second.dimensions) <= 2:
        return numpy_result(
            writer, f"np.dot(np.ascontiguousarray({rows}), np.ascontiguousarray({columns}))", kind
        )
    if dtype is np.int64 and second.dimensions == 1:
        axis = "" if first.dimensions == 1 else f"axis={first.dimensions - 1}"
        return numpy_result(writer, f"({rows} * {columns}).sum({axis})", kind)
    raise Unlisted


def reshaped(writer: Writer, items: Value, *sizes: Value) -> Value:
    """Translate `reshape` or `ravel`. It may or may not share its items, so it is only read."""
    assert isinstance(items.kind, Array)
    shape = sizes[0] if len(sizes) == 1 else sequences.new_tuple(writer, list(sizes))
    code, dimensions = shape_of(writer, shape) if sizes else ("(-1,)", 1)
    kind = replace(items.kind, dimensions=dimensions, is_writable=False)
    writer.guard(f"{items.code}.size == 0")
    return numpy_result(writer, f"np.ascontiguousarray({items.code}).reshape({code})", kind)


def attribute(writer: Writer, items: Value, name: str) -> Value:
    """Translate an attribute of an array that is not a method."""
    assert isinstance(items.kind, Array)
    if name == "shape":
        return writer.value(f"{items.code}.shape", Tuple((INT,) * items.kind.dimensions))
    if name == "size":
        return writer.value(f"{items.code}.size", INT)
    if name == "T":
        return writer.value(f"{items.code}.T", items.kind)
    raise Unlisted


def flat(writer: Writer, items: Value) -> Value:
    """Translate the `items.flat` of `items.flat[place]`, whose items are always numpy's own."""
    flattened = reshaped(writer, items)
    return replace(flattened, kind=replace(flattened.kind, python_class=np.ndarray))  # type: ignore[type-var]


# Indexing.


def _indexed(writer: Writer, items: Value, index: Index) -> tuple[str, Kind]:
    """Return code for `items[index]`, and its kind."""
    own = items.kind
    assert isinstance(own, Array)
    if len(index) == 1 and isinstance(index[0], Value) and isinstance(index[0].kind, Array | List):
        return _picked(writer, items, own, index[0])
    if not 0 < len(index) <= own.dimensions:
        raise Unlisted
    codes = []
    dimensions = own.dimensions
    for axis, part in enumerate(index):
        if isinstance(part, Slice):
            codes.append(part.code(writer))
            continue
        if bool in getattr(writer.present(part).kind, "types", ()):  # numpy takes it for a mask
            raise Unlisted
        codes.append(whole_number(writer, part))
        sequences.guard_place(writer, codes[-1], f"{items.code}.shape[{axis}]")
        dimensions -= 1
    one_item = sequences.item_kind(replace(own, dimensions=1))
    return f"{items.code}[{', '.join(codes)}]", replace(
        own, dimensions=dimensions
    ) if dimensions else one_item


def _picked(writer: Writer, items: Value, own: Array, picks: Value) -> tuple[str, Kind]:
    """Return code for the items that a mask or an array of places picks, and their kind."""
    picks, kind = an_array(writer, picks)
    count = f"len({items.code})"
    if kind.dimensions > 1 or kind.dtype not in WHOLE_TYPES:
        raise Unlisted
    if kind.dtype is np.bool_:
        writer.guard(f"len({picks.code}) != {count}")
        places = picks.code
    else:
        places = as_dtype(writer, picks, np.int64)
        writer.guard(f"np.any(({places} >= {count}) | ({places} < -{count}))")
    return f"{items.code}[{places}]", replace(own, is_writable=True)


def item_at(writer: Writer, items: Value, index: Index) -> Value:
    """Translate `items[index]`."""
    return numpy_result(writer, *_indexed(writer, items, index))


def put(writer: Writer, items: Value, index: Index, new: Value) -> None:
    """Translate `items[index] = new`."""
    assert isinstance(items.kind, Array)
    if not items.kind.is_writable:
        raise Unlisted("changes an array that compiled code may only read")
    target, kind = _indexed(writer, items, index)
    new = writer.present(new)
    code = as_dtype(writer, new, items.kind.dtype)
    if isinstance(new.kind, Array):
        is_picked = any(isinstance(getattr(part, "kind", None), Array | List) for part in index)
        if is_picked or not isinstance(kind, Array) or kind.dimensions != new.kind.dimensions:
            raise Unlisted
        writer.guard(f"{target}.shape != {code}.shape")
        code = writer.named(f"{code}.copy()")  # the two may overlap
    writer.write(f"{target} = {code}")


def changed_in_place(writer: Writer, operation: Operation, items: Value, other: Value) -> None:
    """Translate `items += other`, or the like."""
    result = elementwise(operation, writer, items, other)
    if not np.can_cast(dtype_of(result.kind), dtype_of(items.kind), "same_kind"):
        raise Unlisted
    if dtype_of(items.kind) in NARROW_TYPES:
        raise Unlisted
    put(writer, items, [Slice((None, None, None))], result)
