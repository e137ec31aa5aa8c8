"""Arithmetic and comparisons on single numbers, with Python's results or a guard that fails.

The type of each result is found by trying the operation in Python. Whole numbers are held in 64
bits, so a guard fails where Python's would grow larger, or where numpy's narrow ones would wrap.

A `Value` is a piece of translated code with its *kind*, which is the Python types that it may have.
A number's *storage* is how compiled code holds it. That of a number which is a float32 on some
paths only is EITHER: a pair of a double and whether Python has a float32. A *guard* leaves the
decision to Python if its condition is true, and `Unlisted` leaves the whole file in Python. The
text of an `Unlisted` is shown after a quotation of the author's code, which is the text's subject.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.vouching.constants import constant
from gin_sim.simulator.plugins.vouching.kinds import (
    INT,
    NARROW_TYPES,
    PYTHONS_TYPES,
    WHOLE_TYPES,
    Number,
    Storage,
    Unlisted,
    is_only,
    number_types,
    result_kind,
)
from gin_sim.simulator.plugins.vouching.writer import EXACT, VARIES, Value, Writer

Operation = Callable[..., Any]
OPERATORS: dict[type, Operation] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
SIGNS: dict[Operation, str] = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.floordiv: "//",
    operator.mod: "%",
    operator.pow: "**",
    operator.lshift: "<<",
    operator.rshift: ">>",
    operator.and_: "&",
    operator.or_: "|",
    operator.xor: "^",
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}
BITWISE = (operator.and_, operator.or_, operator.xor)
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
LOWEST_WORD = -(2**63)
LARGEST_FOLDED = 1_000  # of an exponent or a shift that is worked out as the file is translated
_UNARY_FORMS: dict[Operation, str] = {
    operator.neg: "-{}",
    operator.pos: "{}",
    operator.invert: "~{}",
    abs: "abs({})",
}
_CHECKED = {operator.add: "checked_add", operator.sub: "checked_sub", operator.mul: "checked_mul"}


def _number_kind(function: Operation, *operands: Value) -> Number:
    kind = result_kind(function, *(operand.kind for operand in operands))
    assert isinstance(kind, Number)
    return kind


def binary(writer: Writer, operation: Operation, left: Value, right: Value) -> Value:
    """Translate an operator between two numbers."""
    kind = _number_kind(operation, left, right)
    if operation in COMPARISONS:
        return _comparison(writer, operation, left, right, kind)
    folded = _folded(writer, operation, left, right)
    if folded:
        return folded
    if np.bool_ in kind.types and operation not in BITWISE:
        # For numpy's truth values `+` means `or` and `*` means `and`, whereas Python's count as 1
        # and 0. The message follows the quoted expression, and asks for int() round an operand.
        raise Unlisted("is not arithmetic for numpy's True and False, so put one in int()")
    if kind.storage is Storage.TRUTH:  # The operator is `&`, `|` or `^`, between two truth values.
        return writer.value(f"{left.code} {SIGNS[operation]} {right.code}", kind)
    if kind.is_whole:
        return _whole(writer, operation, left, right, kind)
    # The result is a float on some paths. If it is a narrow integer, such as an int8, on others,
    # then numpy may wrap it round, and `_fractional` has no guard against that.
    if kind.types & NARROW_TYPES:
        raise Unlisted
    return _fractional(writer, operation, left, right, kind)


def _folded(writer: Writer, operation: Operation, *operands: Value) -> Value | None:
    """Work out an operation on Python's own constants, such as `2**-3` or `1 << 13`."""
    values = [operand.constant for operand in operands]
    if any(type(value) not in PYTHONS_TYPES for value in values):
        return None
    if operation in (operator.pow, operator.lshift) and abs(values[-1]) > LARGEST_FOLDED:
        return None
    try:
        return constant(writer.shared, operation(*values))
    except (ArithmeticError, ValueError):  # The error is left to happen as the code runs.
        return None


def _whole(writer: Writer, operation: Operation, left: Value, right: Value, kind: Number) -> Value:
    """Translate an operator whose result is a whole number, with guards against overflow."""
    first = writer.held_as(left, Storage.WHOLE)
    second = writer.held_as(right, Storage.WHOLE)
    if operation in _CHECKED:
        code = f"{_CHECKED[operation]}({first}, {second})"
    elif operation is operator.pow:
        # A negative exponent gives a float, and one over 64 overflows any base but 0, 1 and -1.
        writer.guard(f"({second} < 0) | ({second} > 64)")
        code = writer.call(equivalents.whole_power, Value(first, INT), Value(second, INT)).code
    elif operation is operator.lshift:
        code = f"checked_shift({first}, {second})"
    elif operation is operator.rshift:
        writer.guard(f"{second} < 0")
        # A shift of 63 leaves only the sign, which is Python's answer for any longer shift too.
        code = f"{first} >> min({second}, 63)"
    else:
        if operation not in BITWISE:  # The operator is `//` or `%`.
            writer.guard(f"{first} == {LOWEST_WORD}")  # Dividing this number by -1 overflows.
        code = f"{first} {SIGNS[operation]} {second}"
    result = writer.value(code, kind)
    for number in (first, second, result.code):
        guard_range(writer, number, kind.types)
    return result


def guard_range(writer: Writer, code: str, types: frozenset[type]) -> None:
    """Guard that a whole number fits each of numpy's narrow types among these."""
    for narrow in sorted(types & NARROW_TYPES, key=str):
        limits = np.iinfo(narrow)
        writer.guard(f"({code} < {limits.min}) | ({code} > {limits.max})")


def _precision(kind: Number, *operands: Value) -> Storage:
    """Return the storage in which Python works out a float of this kind."""
    if np.float32 not in kind.types:
        return Storage.DOUBLE
    if kind.storage is Storage.SINGLE:
        return Storage.SINGLE
    if all(number_types(operand.kind) - {np.float32} <= PYTHONS_TYPES for operand in operands):
        return Storage.EITHER
    raise Unlisted("mixes float32 with wider numbers on some paths only")


def _in_precision(
    writer: Writer, sign: str, left: Value, right: Value, precision: Storage
) -> tuple[str, str]:
    """Return code for the operation, and code that tells whether it was done in float32."""

    def operation(storage: Storage) -> str:
        return f"{writer.held_as(left, storage)} {sign} {writer.held_as(right, storage)}"

    if precision is not Storage.EITHER:
        return operation(precision), str(precision is Storage.SINGLE)
    left_pair = writer.held_as(left, Storage.EITHER)
    right_pair = writer.held_as(right, Storage.EITHER)
    is_single = writer.named(f"{left_pair}[1] | {right_pair}[1]")
    code = f"({operation(Storage.SINGLE)}) if {is_single} else ({operation(Storage.DOUBLE)})"
    return code, is_single


def _fractional(
    writer: Writer, operation: Operation, left: Value, right: Value, kind: Number
) -> Value:
    """Translate an operator whose result may be a float, in the precision that Python uses."""
    precision = _precision(kind, left, right)
    code, is_single = _in_precision(writer, SIGNS[operation], left, right, precision)
    result = writer.named(f"np.float64({code})")
    if operation is operator.pow:  # If it is not finite, Python may raise or give a complex number.
        writer.guard(f"not np.isfinite({result})")
    if kind.types & WHOLE_TYPES:
        _guard_exactness(writer, result, left, right)
    if precision is Storage.EITHER:
        return writer.value(f"({result}, {is_single})", kind)
    return writer.loaded(result, kind)


def _guard_exactness(writer: Writer, result: str, left: Value, right: Value) -> None:
    """Guard a float that Python may hold as a whole number, which would never be rounded.

    No such number is ever let past `EXACT`, so an operand that is past it is a true float.
    """
    small = [f"(abs({writer.held_as(side, Storage.DOUBLE)}) < {EXACT})" for side in (left, right)]
    writer.guard(" & ".join([f"(abs({result}) >= {EXACT})", *small]))


def _comparison(
    writer: Writer, operation: Operation, left: Value, right: Value, kind: Number
) -> Value:
    common = _number_kind(operator.add, left, right)
    precision = Storage.WHOLE if common.is_whole else _precision(common, left, right)
    code, _ = _in_precision(writer, SIGNS[operation], left, right, precision)
    return writer.value(code, kind)


def unary(writer: Writer, operation: Operation, operand: Value) -> Value:
    """Translate `-`, `+`, `~` or `abs` of a number."""
    kind = _number_kind(operation, operand)
    folded = _folded(writer, operation, operand)
    if folded:
        return folded
    if operation is operator.invert and kind.storage is Storage.TRUTH:
        # The operand is one of numpy's truth values, for which `~` means `not`.
        return writer.value(f"not {operand.code}", kind)
    if np.bool_ in kind.types:
        raise Unlisted
    form = _UNARY_FORMS[operation]
    held = writer.held_as(operand, kind.storage)
    if kind.storage is Storage.EITHER:
        double = form.format(f"{held}[0]")
        is_single = f"{held}[1]"
        return writer.value(f"({double}, {is_single})", kind)
    if kind.is_whole:
        writer.guard(f"{held} == {LOWEST_WORD}")  # Negating this number overflows.
    elif kind.types & NARROW_TYPES:  # The guard on the range, below, is only for whole numbers.
        raise Unlisted
    result = writer.loaded(form.format(held), kind)
    guard_range(writer, result.code, kind.types)
    return result


def as_float(writer: Writer, value: Value) -> str:
    """Return code for a number as Python's `float` gives it."""
    if not isinstance(value.kind, Number):
        raise Unlisted
    if value.kind.is_whole:  # it is rounded as Python rounds it, however large it is
        return f"np.float64({value.code})"
    return writer.held_as(value, Storage.DOUBLE)


def as_whole(writer: Writer, value: Value, rounding: str = "np.trunc") -> Value:
    """Translate `int` of a number, or another rounding to one of Python's whole numbers."""
    if not isinstance(value.kind, Number):
        raise Unlisted
    if value.kind.is_whole:
        return writer.value(writer.held_as(value, Storage.WHOLE), INT)
    rounded = writer.named(f"{rounding}({as_float(writer, value)})")
    writer.guard(f"not abs({rounded}) < {float(2**62)}")
    return writer.loaded(rounded, INT)


def whole_number(writer: Writer, value: Value) -> str:
    """Return code for a value that must be a whole number, such as a place or a count."""
    value = writer.without_none(value)
    if not is_only(value.kind, WHOLE_TYPES - {np.bool_}):
        raise Unlisted
    return writer.held_as(value, Storage.WHOLE)


def is_constant(value: Value) -> bool:
    return value.constant is not VARIES
