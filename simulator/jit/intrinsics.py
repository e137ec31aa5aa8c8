"""The few machine operations that numba has no words for. No rule of the game is here.

An *intrinsic* is called with its arguments' types. It returns its signature, and an `emit` function
that writes its LLVM instructions. A *structure* is an annotated class that is laid out as numpy's
structured types are, and is passed as a bare pointer.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, cast

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, imputils
from numba.extending import intrinsic, lower_builtin, lower_getattr, models, register_model
from numba.np.arrayobj import make_array, record_getattr

from gin_sim.simulator.jit.records import R, layout


@intrinsic
def count_bits(typer: Any, bits: Any) -> Any:
    if not isinstance(bits, types.Integer):
        return None
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@intrinsic
def as_float(typer: Any, word: Any) -> Any:
    """Return the float that has a word's bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], ir.DoubleType())

    return types.float64(types.int64), emit


@intrinsic
def as_number(typer: Any, structure: Any) -> Any:
    """Return the bytes of a small structure, as a number that is never negative."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.bitcast(args[0], ir.IntType(8 * structure.size).as_pointer())
        return builder.zext(builder.load(pointer, align=1), ir.IntType(64))

    return types.int64(structure), emit


@intrinsic
def rarely_called(typer: Any) -> Any:
    """Keep the calling function out of its callers, whose registers it would crowd."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.function.attributes.add("noinline")

    return types.void(), emit


def _on_words(instruction: str) -> Callable[[int, int], int]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)

    return intrinsic(lambda typer, left, right: (types.int64(types.int64, types.int64), emit))


# Unsigned arithmetic on int64s. numba assumes that + and * never overflow, and optimises wrongly
# when they do; and a uint64 turns into a float when it meets a signed number.
shift_down = _on_words("lshr")
wrapping_add = _on_words("add")
wrapping_times = _on_words("mul")


@intrinsic
def fetch_add(typer: Any, counter: Any, amount: Any) -> Any:
    """Add to an array's first int64, as one step among all threads, and give what it was."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(counter)(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, args[1], "seq_cst")

    return types.int64(counter, types.int64), emit


@intrinsic
def opaque(typer: Any, word: Any) -> Any:
    """Return the word itself. The compiler cannot see that, so a test of it teaches it nothing."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.asm(ir.FunctionType(args[0].type, [args[0].type]), "", "=r,0", args, False)

    return types.int64(types.int64), emit


@intrinsic
def copy_structure(typer: Any, target: Any, source: Any) -> Any:
    """Copy a structure. numba's own assignment spells out every byte, and is slow to compile."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, cgutils.intp_t(target.size), 1)

    return (types.void(target, source), emit) if target == source else None


@intrinsic
def copy_start(typer: Any, target: Any, source: Any, size: Any) -> Any:
    """Do as `copy_structure` does, for the first `size` bytes alone."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, 1)

    return (types.void(target, source, types.intp), emit) if target == source else None


def field_copier(structure: type, fields: Iterable[str]) -> Callable[[Any, Any], None]:
    """Return a function like `copy_structure`, for these fields alone."""
    spans = [layout(structure).fields[field] for field in fields]  # type: ignore[index]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for kind, start, *_ in spans:
            places = (cgutils.pointer_add(builder, pointer, start) for pointer in args)
            cgutils.raw_memcpy(builder, *places, cgutils.intp_t(kind.itemsize), 1)

    return intrinsic(lambda typer, target, source: (types.void(target, source), emit))


@intrinsic
def clear_structure(typer: Any, structure: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, args[0], cgutils.intp_t(structure.size), 0)

    return types.void(structure), emit


def scratch(structure: type[R]) -> Callable[[], R]:
    """Return a function that gives an uninitialised structure, good until its caller returns."""
    kind = numba.from_dtype(layout(cast(type, structure)))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.IntType(64), size=math.ceil(kind.size / 8))
        return builder.bitcast(words, context.get_value_type(kind))

    return intrinsic(lambda typer: (kind(), emit))


def cut_short(structure: type, field: str, length: str) -> None:
    """Make `structure.field` end after `structure.length` items, or none if that is too many.

    `structure["field"]` stays whole.
    """
    kind = numba.from_dtype(layout(structure))

    @lower_getattr(kind, field)
    def shortened(context: Any, builder: Any, _: Any, value: Any) -> Any:
        whole = record_getattr(context, builder, kind, value, field)
        array = make_array(kind.typeof(field))(context, builder, whole)
        wanted = record_getattr(context, builder, kind, value, length)
        # The comparison is unsigned, so a negative length does not fit either.
        fits = builder.icmp_unsigned("<=", wanted, array.nitems)
        array.nitems = builder.select(fits, wanted, wanted.type(0))
        array.shape = cgutils.pack_array(builder, [array.nitems])
        return array._getvalue()

    @lower_builtin("static_getitem", kind, types.StringLiteral)
    def by_name(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return record_getattr(context, builder, kind, *args)


@intrinsic
def call_address(typer: Any, address: Any, structure: Any) -> Any:
    """Call the compiled `int64(structure)` function at `address`. Its exceptions propagate."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        pointer = convention.get_function_type(types.int64, [structure]).as_pointer()
        function = builder.inttoptr(args[0], pointer)
        status, answer = convention.call_function(
            builder, function, types.int64, [structure], args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return answer

    return types.int64(types.int64, structure), emit


def linked_address(code: Any) -> Callable[[], int]:
    """Return a function that gives compiled `code`'s address, as a symbol that can be cached."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs([code.library])
        function = context.declare_function(builder.module, code.fndesc)
        return builder.ptrtoint(function, ir.IntType(64))

    return intrinsic(lambda typer: (types.int64(), emit))


class _BitCursor(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("next card", types.int64)


class _SetBits(types.SimpleIterableType):
    def __init__(self) -> None:
        super().__init__("cards", _BitCursor())


@register_model(_SetBits)
@register_model(_BitCursor)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        word = ir.IntType(64)
        super().__init__(manager, kind, word if kind == _SetBits() else word.as_pointer())


@intrinsic
def set_bits(typer: Any, bits: Any) -> Any:
    """Give the positions of a word's set bits, for a loop that allocates nothing."""
    return _SetBits()(types.int64), lambda context, builder, signature, args: args[0]


@lower_builtin("getiter", _SetBits)
def _first_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _BitCursor)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    bits = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), args[0])


def python_caller(symbol: str, functions: dict[int, Any]) -> Callable[[int, Any, Any], int]:
    """Let compiled code call one of these functions by its key, with two structures' addresses.

    Code from the disk cache finds the dict by the `symbol`. numba's own `objmode` would be compiled
    again in every run.
    """
    binding.add_symbol(symbol, id(functions))  # an object's id is its address

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()

        def fail_if_null(result: Any) -> None:
            # A null result means that Python has raised an exception, which is passed on.
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
                python.gil_release(lock)
                context.call_conv.return_exc(builder)

        handle, *structures = args
        key = python.long_from_longlong(handle)
        function = python.object_getitem(python.get_c_object(symbol), key)
        python.decref(key)
        fail_if_null(function)

        addresses = [builder.ptrtoint(structure, handle.type) for structure in structures]
        arguments = [python.long_from_longlong(address) for address in addresses]
        answer = python.call_function_objargs(function, arguments)
        for used in (function, *arguments):
            python.decref(used)
        fail_if_null(answer)
        number = python.long_as_longlong(answer)
        python.decref(answer)
        python.gil_release(lock)
        return number

    return intrinsic(lambda typer, number, a, b: (types.int64(types.int64, a, b), emit))


@intrinsic
def tried(typer: Any, function: Any, structure: Any) -> Any:
    """Return `function(structure)`, and whether it failed. A `try` is far slower to compile."""
    called = typer.resolve_function_type(function, (structure,), {})

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = function.dispatcher.overloads[called.args]
        context.add_linking_libs([code.library])
        status, answer = context.call_internal_no_propagate(builder, code.fndesc, called, args[1:])
        return context.make_tuple(builder, signature.return_type, [answer, status.is_error])

    return types.Tuple([types.int64, types.boolean])(function, structure), emit
