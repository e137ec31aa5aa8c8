"""The functions and methods of numpy that are on the list: those that a small model needs.

*The list* is what we compile. Each function here writes one call's lines, and returns a `Value`:
its code, and its *kind*, which is what is known of its type. A *guard* leaves the decision to
Python if its condition is true, and `Unlisted` leaves the whole file there.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gin_sim.simulator.plugins.vouching.arithmetic import Operation, whole_number
from gin_sim.simulator.plugins.vouching.arrays import (
    FLOATS,
    an_array,
    array,
    as_dtype,
    dtype_of,
    elementwise,
    guard_sums_fit,
    named_dtype,
    numeric,
    numpy_result,
    product,
    reshaped,
    shape_of,
)
from gin_sim.simulator.plugins.vouching.kinds import (
    NARROW_TYPES,
    NUMBER_TYPES,
    WHOLE_TYPES,
    Array,
    Number,
    Tuple,
    Unlisted,
    array_kind,
    number,
    result_kind,
)
from gin_sim.simulator.plugins.vouching.writer import Value, Writer, tuple_of

# Making arrays.


def _filled(function: str, writer: Writer, shape: Value, dtype: Value | None = None) -> Value:
    wanted = named_dtype(dtype) if dtype else np.float64
    sizes, dimensions = shape_of(writer, shape)
    code = f"{function}({sizes}, {writer.shared.name_for(wanted)})"
    return numpy_result(writer, code, Array(wanted, dimensions))


def _full(writer: Writer, shape: Value, fill_value: Value, dtype: Value | None = None) -> Value:
    wanted = named_dtype(dtype) if dtype else dtype_of(fill_value.kind)
    if not isinstance(fill_value.kind, Number):
        raise Unlisted
    sizes, dimensions = shape_of(writer, shape)
    fill = as_dtype(writer, fill_value, wanted)
    code = f"np.full({sizes}, {fill}, {writer.shared.name_for(wanted)})"
    return numpy_result(writer, code, Array(wanted, dimensions))


def _zeros_like(writer: Writer, like: Value, /) -> Value:
    like, kind = an_array(writer, like)
    return numpy_result(writer, f"np.zeros_like({like.code})", replace(kind, is_writable=True))


def _arange(writer: Writer, first: Value, second: Value | None = None, /) -> Value:
    ends = [whole_number(writer, end) for end in (first, second) if end]
    for end in ends:
        writer.guard(f"({end} > {2**31}) | ({end} < {-(2**31)})")
    return numpy_result(writer, f"np.arange({', '.join(ends)})", Array(np.int64, 1))


def astype(writer: Writer, items: Value, dtype: Value) -> Value:
    """Translate `items.astype`, which is `np.array` but for keeping the array's class."""
    converted = array(writer, items, dtype)
    python_class = array_kind(items.kind).python_class
    return replace(converted, kind=replace(array_kind(converted.kind), python_class=python_class))


def _scalar(dtype: type, writer: Writer, value: Value, /) -> Value:
    if not isinstance(value.kind, Number):
        raise Unlisted
    return writer.loaded(as_dtype(writer, value, dtype), number(dtype))


def _clip(writer: Writer, items: Value, low: Value, high: Value, /) -> Value:
    return elementwise(np.minimum, writer, elementwise(np.maximum, writer, items, low), high)


def _where(writer: Writer, condition: Value, yes: Value, no: Value, /) -> Value:
    condition, _ = an_array(writer, condition)
    choices = [numeric(writer, yes), numeric(writer, no)]
    kind = result_kind(np.where, condition.kind, *(choice.kind for choice in choices))
    codes = [as_dtype(writer, choice, dtype_of(kind)) for choice in choices]
    mask = as_dtype(writer, condition, np.bool_)
    return numpy_result(writer, f"np.where({mask}, {', '.join(codes)})", kind)


# Whole arrays.


def _reduced(function: Operation, writer: Writer, items: Value, /) -> Value:
    """Translate a function that makes one number of a whole array, such as `np.max`."""
    items, items_kind = an_array(writer, items)
    takes_an_empty_array = function in (np.sum, np.any, np.all, np.count_nonzero)
    if not takes_an_empty_array:
        writer.guard(f"{items.code}.size == 0")
    compares_items = function in (np.argmin, np.argmax, np.min, np.max)
    if compares_items and items_kind.dtype in FLOATS:
        writer.guard(f"np.isnan({items.code}).any()")
    kind = result_kind(function, items_kind)
    dtype = items_kind.dtype
    if dtype in WHOLE_TYPES:  # numpy averages whole numbers as floats, and adds them in 64 bits.
        dtype = np.float64 if function in (np.mean, np.std) else np.int64
    if function is np.sum:
        _guard_sums(writer, items)
    widened = as_dtype(writer, items, dtype)
    return numpy_result(writer, f"np.{function.__name__}({widened})", kind)


def _sum(writer: Writer, items: Value, /, axis: Value | None = None) -> Value:
    if axis is None:
        return _reduced(np.sum, writer, items)
    items, items_kind = an_array(writer, items)
    if type(axis.constant) is not int or items_kind.dimensions < 2:
        raise Unlisted
    kind = result_kind(partial(np.sum, axis=axis.constant), items_kind)
    _guard_sums(writer, items)
    widened = as_dtype(writer, items, dtype_of(kind))
    code = f"{widened}.sum(axis={axis.constant % items_kind.dimensions})"
    return numpy_result(writer, code, kind)


def _of_a_vector(function: Operation, form: str, writer: Writer, items: Value, /) -> Value:
    """Translate a function of a vector. `form` is its code, with a gap for the vector."""
    items, items_kind = an_array(writer, items)
    if items_kind.dimensions > 1 or items_kind.dtype in (np.bool_, *NARROW_TYPES):
        raise Unlisted
    if items_kind.dtype in FLOATS:
        writer.guard(f"np.isnan({items.code}).any()")
    if function is np.cumsum:
        _guard_sums(writer, items)
    return numpy_result(writer, form.format(items.code), result_kind(function, items_kind))


def _guard_sums(writer: Writer, items: Value) -> None:
    """Guard the sums of an array against overflow, which only the widest integers can reach."""
    if dtype_of(items.kind) is np.int64:
        guard_sums_fit(writer, items.code)


def _concatenate(writer: Writer, parts: Value, /) -> Value:
    if parts.items is None and not isinstance(parts.kind, Tuple):
        raise Unlisted
    arrays = [an_array(writer, part)[0] for part in parts.items or writer.items_of(parts)]
    kind = result_kind(lambda *given: np.concatenate(given), *(part.kind for part in arrays))
    codes = (f"{as_dtype(writer, part, dtype_of(kind))}.copy()" for part in arrays)
    return numpy_result(writer, f"np.concatenate({tuple_of(codes)})", kind)


def _copy(writer: Writer, items: Value) -> Value:
    kind = replace(array_kind(items.kind), is_writable=True)
    return numpy_result(writer, f"{items.code}.copy()", kind)


def _ravel(writer: Writer, items: Value) -> Value:
    return reshaped(writer, items)


def _flatten(writer: Writer, items: Value) -> Value:
    return _copy(writer, reshaped(writer, items))


_ITEM_BY_ITEM = (
    *(np.abs, np.maximum, np.minimum, np.sqrt, np.exp, np.log, np.log1p, np.log2, np.log10),
    *(np.tanh, np.sin, np.cos, np.floor, np.ceil),
)
_REDUCTIONS = (np.mean, np.std, np.min, np.max, np.argmin, np.argmax, np.any, np.all)
FUNCTIONS: dict[Any, Callable[..., Value]] = {
    np.array: array,
    np.zeros: partial(_filled, "np.zeros"),
    np.empty: partial(_filled, "np.zeros"),
    np.ones: partial(_filled, "np.ones"),
    np.full: _full,
    np.zeros_like: _zeros_like,
    np.arange: _arange,
    np.concatenate: _concatenate,
    np.clip: _clip,
    np.where: _where,
    np.dot: partial(product, np.dot),
    np.matmul: partial(product, np.matmul),
    np.sum: _sum,
    np.count_nonzero: partial(_reduced, np.count_nonzero),
    np.cumsum: partial(_of_a_vector, np.cumsum, "np.cumsum({})"),
    np.sort: partial(_of_a_vector, np.sort, "np.sort({})"),
    np.argsort: partial(_of_a_vector, np.argsort, "np.argsort({}, kind='mergesort')"),
    **{function: partial(elementwise, function) for function in _ITEM_BY_ITEM},
    **{function: partial(_reduced, function) for function in _REDUCTIONS},
    **{dtype: partial(_scalar, dtype) for dtype in NUMBER_TYPES if issubclass(dtype, np.generic)},
}
METHODS: dict[str, Callable[..., Value]] = {
    "astype": astype,
    "copy": _copy,
    "reshape": reshaped,
    "ravel": _ravel,
    "flatten": _flatten,
    **{
        function.__name__: FUNCTIONS[function]
        for function in (*_REDUCTIONS, np.sum, np.dot, np.cumsum, np.argsort, np.clip)
    },
}
