"""Whole rows of a network as single values, of int16 or float32, in any processor's registers.

Every operation has one exact result: integers saturate, and floats are added in a fixed order.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH, UNITS = 128, 16  # the numbers in a row, and the rows that `dots` takes
CACHE_LINE = 64  # bytes. Rows that straddle two make play a fifth slower


class _Vector(types.Type):
    def __init__(self, item: Any, width: int = WIDTH) -> None:
        self.item, self.width = item, width
        super().__init__(f"vector of {width} {item}")


_SHORTS, _FLOATS = _Vector(types.int16), _Vector(types.float32)
_LEVELS = _Vector(types.int32, UNITS)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.item).get_value_type(), kind.width)
        )


def _row(context: Any, builder: Any, table: Any, args: Any, width: int = WIDTH) -> Any:
    rows = context.make_array(table)(context, builder, args[0]).data
    pointer = context.get_value_type(_Vector(table.dtype, width)).as_pointer()
    return builder.gep(builder.bitcast(rows, pointer), [args[1]])


def _pick(builder: Any, vector: Any, places: Any, then: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(vector, then or vector, mask)


def _spread(builder: Any, like: Any, number: Any) -> Any:
    return _pick(
        builder, builder.insert_element(like, number, ir.IntType(32)(0)), [0] * like.type.count
    )


def _wide_products(builder: Any, *shorts: Any) -> Any:
    return builder.mul(
        *(builder.sext(each, ir.VectorType(ir.IntType(32), WIDTH)) for each in shorts)
    )


def _paired_products(builder: Any, *shorts: Any) -> Any:
    whole = _wide_products(builder, *shorts)
    return builder.add(*(_pick(builder, whole, range(odd, WIDTH, 2)) for odd in (0, 1)))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


@intrinsic
def load(typer: Any, table: Any, row: Any) -> Any:
    """A row of a contiguous table that is WIDTH wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row(context, builder, table, args), align=1)

    return _Vector(table.dtype)(table, types.int64), emit


@intrinsic
def store(typer: Any, table: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, table, args), align=1)

    return types.void(table, types.int64, _Vector(table.dtype)), emit


@intrinsic
def plus(typer: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if left == _FLOATS:
            return builder.fadd(*args)
        return _call(builder, f"llvm.sadd.sat.v{WIDTH}i16", args[0].type, *args)

    return left(left, left), emit


@intrinsic
def times(typer: Any, vector: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fmul(args[0], _spread(builder, *args))

    return _FLOATS(_FLOATS, types.float32), emit


@intrinsic
def products(typer: Any, left: Any, right: Any) -> Any:
    """Number by number. For integers, the upper half of each: the product divided by 2**16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if left == _FLOATS:
            return builder.fmul(*args)
        whole = _wide_products(builder, *args)
        return builder.trunc(builder.lshr(whole, whole.type([16] * WIDTH)), args[0].type)

    return left(left, left), emit


@intrinsic
def clipped(typer: Any, vector: Any, most: Any) -> Any:
    """Each number, brought within 0 to `most`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if vector == _FLOATS else builder.icmp_signed
        zeros, tops = args[0].type(None), _spread(builder, *args)
        raised = builder.select(compare(">", args[0], zeros), args[0], zeros)
        return builder.select(compare("<", raised, tops), raised, tops)

    return vector(vector, vector.item), emit


@intrinsic
def where_equal(typer: Any, left: Any, right: Any, vector: Any) -> Any:
    """The numbers of `vector` where `left` and `right` agree, and elsewhere 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", *args[:2]), args[2], args[2].type(None))

    return _FLOATS(_FLOATS, _FLOATS, _FLOATS), emit


@intrinsic
def picked(typer: Any, vector: Any, low: Any, high: Any) -> Any:
    """The integers whose bits are set in these two words, and elsewhere 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), 2)(None)
        for place in (0, 1):
            words = builder.insert_element(words, args[1 + place], ir.IntType(32)(place))
        # Not a cast to a vector of bits, which without AVX-512 is done one bit at a time.
        lanes, shorts = args[0].type, builder.bitcast(words, ir.VectorType(ir.IntType(16), 8))
        spread = _pick(builder, shorts, [at // 16 for at in range(WIDTH)])
        bits = builder.and_(spread, lanes([1 << at % 16 for at in range(WIDTH)]))
        return builder.select(builder.icmp_signed("!=", bits, lanes(None)), args[0], lanes(None))

    return _SHORTS(_SHORTS, types.int64, types.int64), emit


@intrinsic
def dot(typer: Any, left: Any, right: Any) -> Any:
    """The sum of the products. For integers, the caller sees to it that this fits an int32."""

    def of_shorts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = _paired_products(builder, *args)
        total = _call(builder, f"llvm.vector.reduce.add.v{WIDTH // 2}i32", ir.IntType(32), pairs)
        return builder.sext(total, ir.IntType(64))

    def of_floats(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = builder.fmul(*args)
        while half := sums.type.count // 2:
            sums = builder.fadd(*(_pick(builder, sums, range(at, at + half)) for at in (0, half)))
        return builder.extract_element(sums, ir.IntType(32)(0))

    if left == _FLOATS:
        return types.float32(_FLOATS, _FLOATS), of_floats
    return types.int64(_SHORTS, _SHORTS), of_shorts


@intrinsic
def dots(typer: Any, vector: Any, table: Any, first: Any) -> Any:
    """`dot` with each of UNITS rows of integers. Adding across them together saves most steps."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def in_lanes(at: int) -> Any:
            row = _row(context, builder, table, (args[1], builder.add(args[2], args[2].type(at))))
            sums = _paired_products(builder, args[0], builder.load(row, align=1))
            while (half := sums.type.count // 2) >= 8:
                sums = builder.add(
                    *(_pick(builder, sums, range(it, it + half)) for it in (0, half))
                )
            return sums

        def folded(pair: Any, *halves: Any) -> Any:
            return builder.add(*(_pick(builder, pair[0], half, pair[1]) for half in halves))

        # Each step halves the vectors, in an order that x86 has instructions for.
        vectors, evens = list(map(in_lanes, range(UNITS))), (0, 2, 8, 10, 4, 6, 12, 14)
        neighbours = evens, [place + 1 for place in evens]
        for halves in (
            neighbours,
            neighbours,
            ((0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)),
        ):
            vectors = [folded(vectors[at : at + 2], *halves) for at in range(0, len(vectors), 2)]
        return _pick(builder, vectors[0], range(UNITS), vectors[1])

    return _LEVELS(_SHORTS, table, types.int64), emit


@intrinsic
def rectified_sum(typer: Any, levels: Any, shift: Any, biases: Any, weights: Any, row: Any) -> Any:
    """The sum of `max((level >> shift) + bias, 0) * weight`, by one row of UNITS of each."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ints, words = args[0].type, ir.VectorType(ir.IntType(64), UNITS)
        bias, weight = (
            builder.load(_row(context, builder, biases, (table, args[4]), UNITS), align=1)
            for table in args[2:4]
        )
        level = builder.ashr(args[0], _spread(builder, *args[:2]))
        level = builder.add(level, builder.sext(bias, ints))
        level = builder.select(builder.icmp_signed(">", level, ints(None)), level, ints(None))
        terms = builder.mul(builder.sext(level, words), builder.sext(weight, words))
        return _call(builder, f"llvm.vector.reduce.add.v{UNITS}i64", ir.IntType(64), terms)

    return types.int64(_LEVELS, types.int32, biases, weights, types.int64), emit


def lined_up(weights: Any) -> Any:
    """`weights[0]`. Where the array is compiled in as a constant, it starts on a cache line."""
    return weights[0]


@type_callable(lined_up)
def _type_lined_up(context: Any) -> Any:
    return lambda weights: weights.dtype


@lower_builtin(lined_up, types.Array)
def _lower_lined_up(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for constant in builder.module.global_values:
        if isinstance(constant, ir.GlobalVariable):
            constant.align = CACHE_LINE
    return context.make_array(signature.args[0])(context, builder, args[0]).data
