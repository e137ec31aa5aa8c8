"""Whole rows of a network as single values, of int16 or float32, in any processor's registers.

Every operation has one exact result: integers saturate, and floats are added in a fixed order.

Each operation is an *intrinsic*: numba calls it with its arguments' types, and it returns its
signature and a function that writes its LLVM instructions.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 128  # the numbers in a row
UNITS = 16  # the rows that `dots` takes
CACHE_LINE = 64  # bytes. Rows that straddle two make play a fifth slower

# How `dots` adds across two vectors of eight, three times over. x86 has instructions for these.
_NEIGHBOURS = (0, 2, 8, 10, 4, 6, 12, 14), (1, 3, 9, 11, 5, 7, 13, 15)
_FOURS = (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15)
_FOLDS = _NEIGHBOURS, _NEIGHBOURS, _FOURS


class _Vector(types.Type):
    def __init__(self, item: Any, width: int = WIDTH) -> None:
        self.item = item
        self.width = width
        super().__init__(f"vector of {width} {item}")


_SHORTS = _Vector(types.int16)
_FLOATS = _Vector(types.float32)
_LEVELS = _Vector(types.int32, UNITS)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.item).get_value_type(), kind.width)
        )


def _row(context: Any, builder: Any, table: Any, args: Any, width: int = WIDTH) -> Any:
    """Return a pointer to one row, where `args` are a table and the row's number."""
    rows = context.make_array(table)(context, builder, args[0]).data
    pointer = context.get_value_type(_Vector(table.dtype, width)).as_pointer()
    return builder.gep(builder.bitcast(rows, pointer), [args[1]])


def _pick(builder: Any, vector: Any, places: Any, then: Any = None) -> Any:
    """Return a vector of the numbers at these places, counting on from `vector` into `then`."""
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(vector, then or vector, mask)


def _spread(builder: Any, like: Any, number: Any) -> Any:
    """Return a vector of the same type as `like`, with the number in every place."""
    with_it_first = builder.insert_element(like, number, ir.IntType(32)(0))
    return _pick(builder, with_it_first, [0] * like.type.count)


def _wide_products(builder: Any, *shorts: Any) -> Any:
    """Multiply two vectors of int16, number by number, as int32."""
    ints = ir.VectorType(ir.IntType(32), WIDTH)
    left, right = (builder.sext(vector, ints) for vector in shorts)
    return builder.mul(left, right)


def _paired_products(builder: Any, *shorts: Any) -> Any:
    """Multiply two vectors of int16, and add each pair of neighbouring products."""
    whole = _wide_products(builder, *shorts)
    evens = _pick(builder, whole, range(0, WIDTH, 2))
    odds = _pick(builder, whole, range(1, WIDTH, 2))
    return builder.add(evens, odds)


def _halves(builder: Any, vector: Any) -> tuple[Any, Any]:
    half = vector.type.count // 2
    return _pick(builder, vector, range(half)), _pick(builder, vector, range(half, 2 * half))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


@intrinsic
def load(typer: Any, table: Any, row: Any) -> Any:
    """Return a row of a contiguous table that is WIDTH wide."""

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
    """Multiply number by number. Integers give the upper half: the product divided by 2**16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if left == _FLOATS:
            return builder.fmul(*args)
        whole = _wide_products(builder, *args)
        return builder.trunc(builder.lshr(whole, whole.type([16] * WIDTH)), args[0].type)

    return left(left, left), emit


@intrinsic
def clipped(typer: Any, vector: Any, most: Any) -> Any:
    """Bring each number within 0 to `most`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if vector == _FLOATS else builder.icmp_signed
        zeros = args[0].type(None)
        tops = _spread(builder, *args)
        raised = builder.select(compare(">", args[0], zeros), args[0], zeros)
        return builder.select(compare("<", raised, tops), raised, tops)

    return vector(vector, vector.item), emit


@intrinsic
def where_equal(typer: Any, left: Any, right: Any, vector: Any) -> Any:
    """Return the numbers of `vector` where `left` and `right` agree, and elsewhere 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", *args[:2]), args[2], args[2].type(None))

    return _FLOATS(_FLOATS, _FLOATS, _FLOATS), emit


@intrinsic
def picked(typer: Any, vector: Any, low: Any, high: Any) -> Any:
    """Return the integers whose bits are set in these two words, and elsewhere 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), 2)(None)
        for place in (0, 1):
            words = builder.insert_element(words, args[1 + place], ir.IntType(32)(place))
        # Not a cast to a vector of bits, which without AVX-512 is done one bit at a time.
        lanes = args[0].type
        shorts = builder.bitcast(words, ir.VectorType(ir.IntType(16), 8))
        # Each place gets the 16 bits that include its own, and then keeps that one alone.
        spread = _pick(builder, shorts, [at // 16 for at in range(WIDTH)])
        bits = builder.and_(spread, lanes([1 << at % 16 for at in range(WIDTH)]))
        return builder.select(builder.icmp_signed("!=", bits, lanes(None)), args[0], lanes(None))

    return _SHORTS(_SHORTS, types.int64, types.int64), emit


@intrinsic
def dot(typer: Any, left: Any, right: Any) -> Any:
    """Sum the products. For integers, the caller sees to it that this fits an int32."""

    def of_shorts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = _paired_products(builder, *args)
        total = _call(builder, f"llvm.vector.reduce.add.v{WIDTH // 2}i32", ir.IntType(32), pairs)
        return builder.sext(total, ir.IntType(64))

    def of_floats(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = builder.fmul(*args)
        # Add one half of the vector to the other, until one number is left.
        while sums.type.count > 1:
            sums = builder.fadd(*_halves(builder, sums))
        return builder.extract_element(sums, ir.IntType(32)(0))

    if left == _FLOATS:
        return types.float32(_FLOATS, _FLOATS), of_floats
    return types.int64(_SHORTS, _SHORTS), of_shorts


@intrinsic
def dots(typer: Any, vector: Any, table: Any, first: Any) -> Any:
    """Return the `dot` of a vector with each of UNITS rows of integers, from row `first` on.

    Each row's products are brought down to eight partial sums. The rows are then added across
    together, which saves most steps.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        inputs, table_value, first_row = args  # `table` itself is only the table's numba type.
        sums = []
        for unit in range(UNITS):
            row_number = builder.add(first_row, first_row.type(unit))
            row_pointer = _row(context, builder, table, args=(table_value, row_number))
            row = builder.load(row_pointer, align=1)
            sums.append(_eight_sums(builder, inputs, row))
        # Each fold halves the number of vectors: 16, 8, 4, and then 2 with a total for each row.
        # If a letter is a partial sum of one row, the first vector goes from aaaaaaaa to aabbaabb,
        # then to abcdabcd, and then to abcdefgh.
        for places in _FOLDS:
            pairs = zip(sums[::2], sums[1::2], strict=True)
            sums = [_folded(builder, left, right, places) for left, right in pairs]
        first_eight, last_eight = sums
        # Picking every place of the two vectors joins them end to end.
        return _pick(builder, first_eight, range(UNITS), then=last_eight)

    return _LEVELS(_SHORTS, table, types.int64), emit


def _eight_sums(builder: Any, left: Any, right: Any) -> Any:
    """Return eight numbers that add up to the `dot` of two vectors of integers."""
    sums = _paired_products(builder, left, right)
    while sums.type.count > 8:
        sums = builder.add(*_halves(builder, sums))
    return sums


def _folded(builder: Any, left: Any, right: Any, places: Any) -> Any:
    """Make one vector of two, by adding the numbers at one list of places to those at another."""
    some, others = places
    first_terms = _pick(builder, left, some, then=right)
    second_terms = _pick(builder, left, others, then=right)
    return builder.add(first_terms, second_terms)


@intrinsic
def rectified_sum(typer: Any, levels: Any, shift: Any, biases: Any, weights: Any, row: Any) -> Any:
    """Sum `max((level >> shift) + bias, 0) * weight`, by one row of UNITS of each."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ints = args[0].type
        words = ir.VectorType(ir.IntType(64), UNITS)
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
    """Return `weights[0]`. An array that is compiled in as a constant starts on a cache line."""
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
