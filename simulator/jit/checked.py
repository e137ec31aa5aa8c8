"""The guards of translated code. One that fails raises, and Python then makes that decision."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

_WORDS = types.int64(types.int64, types.int64)


def _fail_if(context: Any, builder: Any, is_doubtful: Any) -> None:
    with cgutils.if_unlikely(builder, is_doubtful):
        context.call_conv.return_user_exc(builder, ArithmeticError)


@intrinsic
def doubt_if(typer: Any, is_doubtful: Any) -> Any:
    """Fail if the condition holds."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _fail_if(context, builder, args[0])

    return types.void(types.boolean), emit


def _without_overflow(instruction: str) -> Callable[[int, int], int]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        outcome = getattr(builder, f"{instruction}_with_overflow")(*args)
        _fail_if(context, builder, builder.extract_value(outcome, 1))
        return builder.extract_value(outcome, 0)

    return intrinsic(lambda typer, left, right: (_WORDS, emit))


@intrinsic
def checked_shift(typer: Any, word: Any, places: Any) -> Any:
    """Shift left, and fail if a bit would be lost."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word, places = args
        _fail_if(context, builder, builder.icmp_unsigned(">", places, ir.IntType(64)(63)))
        shifted = builder.shl(word, places)
        _fail_if(context, builder, builder.icmp_signed("!=", builder.ashr(shifted, places), word))
        return shifted

    return _WORDS, emit


@intrinsic
def empty_list(typer: Any, example: Any) -> Any:
    """Make an empty list for items like the example."""
    kind = types.List(types.unliteral(example))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ListInstance.allocate(context, builder, kind, 0).value

    return kind(example), emit


@intrinsic(prefer_literal=True)
def array_of(typer: Any, array: Any, dtype: Any, dimensions: Any) -> Any:
    """Return the array. This does not compile unless it has this type, and so many dimensions."""
    if not isinstance(array, types.Array) or not isinstance(dimensions, types.IntegerLiteral):
        return None
    if (array.dtype, array.ndim) != (dtype.instance_type, dimensions.literal_value):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, array, args[0])
        return args[0]

    return array(array, dtype, dimensions), emit


GUARDS: dict[str, Any] = {
    "doubt_if": doubt_if,
    "checked_add": _without_overflow("sadd"),
    "checked_sub": _without_overflow("ssub"),
    "checked_mul": _without_overflow("smul"),
    "checked_shift": checked_shift,
    "empty_list": empty_list,
    "array_of": array_of,
}
