"""The functions on the list: Python's own, `math`, the random numbers and gin-sim's helpers.

Each entry is an equivalent, or a function that takes the writer and then the call's arguments. A
call that does not fit the entry's own parameters, such as one with another keyword, is refused.

*The list* is what we compile, and an *equivalent* is a built-in function written again as a loop. A
`Value` is translated code with its *kind*, which is what is known of its type. A *guard* leaves the
decision to Python if its condition is true, and `Unlisted` leaves the whole file there.
"""

import math
import operator
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gin_sim.simulator.engine import cards, lookahead, melds, showdown, view
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins import helpers
from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.vouching import arithmetic, array_functions, arrays, sequences
from gin_sim.simulator.plugins.vouching.arithmetic import as_float, as_whole, whole_number
from gin_sim.simulator.plugins.vouching.constants import constant
from gin_sim.simulator.plugins.vouching.kinds import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    Array,
    Fields,
    Kind,
    List,
    Number,
    Range,
    Stream,
    Tuple,
    Unlisted,
    is_only,
    joined,
    may_be,
    result_kind,
)
from gin_sim.simulator.plugins.vouching.writer import Value, Writer
from gin_sim.simulator.plugins.words.danger import compiled_danger, danger
from gin_sim.simulator.plugins.words.options import Option, option_rows, options
from gin_sim.simulator.plugins.words.outs import outs_of

Entry = Callable[..., Any]
VIEW = Fields(View)
DEAL = Tuple((INT, INT))
OPTION = Tuple((INT, INT, INT, BOOL, INT, INT, INT, FLOAT, FLOAT), Option._fields)
MOST_DIGITS = 6  # that `round` is compiled for
LARGEST_BOUND = 2**31  # of a range or a random number, far beyond any that a game needs


def _bounded(writer: Writer, value: Value) -> str:
    """Return code for a whole number, which is guarded to be within `LARGEST_BOUND` of zero."""
    code = whole_number(writer, value)
    writer.guard(f"({code} >= {LARGEST_BOUND}) | ({code} <= {-LARGEST_BOUND})")
    return code


# Python's own.


def _int(writer: Writer, value: Value, /) -> Value:
    return as_whole(writer, value)


def _float(writer: Writer, value: Value, /) -> Value:
    if isinstance(value.constant, str) and value.constant in ("inf", "-inf", "+inf"):
        return constant(writer.shared, float(value.constant))
    return writer.value(as_float(writer, value), FLOAT)


def _bool(writer: Writer, value: Value, /) -> Value:
    return writer.value(sequences.truth(writer, value), BOOL)


def _abs(writer: Writer, value: Value, /) -> Value:
    if isinstance(value.kind, Array):
        return arrays.elementwise(np.abs, writer, value)
    return arithmetic.unary(writer, abs, value)


def _round(writer: Writer, value: Value, digits: Value | None = None, /) -> Value:
    """Translate `round`: to a whole number, or of a float to a constant number of digits."""
    if digits is None:
        result_kind(round, value.kind)  # This is called only to refuse what Python cannot round.
        return as_whole(writer, value, "np.rint")
    are_digits_listed = type(digits.constant) is int and 0 <= digits.constant <= MOST_DIGITS
    if value.kind != FLOAT or not are_digits_listed:
        raise Unlisted
    scale = 10.0**digits.constant
    scaled = writer.named(f"{value.code} * {scale}")
    nearest = writer.named(f"np.rint({scaled})")
    # Python rounds the exact value, but `scaled` has a rounding error that may carry it across a
    # half. Below 1e9 that error is under a millionth, so a millionth from a half is safe.
    has_a_small_error = f"(abs({scaled}) < 1e9)"
    is_clear_of_a_half = f"(abs({scaled} - {nearest}) < 0.499999)"
    writer.guard(f"not {has_a_small_error} & {is_clear_of_a_half}")
    return writer.value(f"{nearest} / {scale}", FLOAT)


def _divmod(writer: Writer, left: Value, right: Value, /) -> Value:
    if not isinstance(left.kind, Number) or not isinstance(right.kind, Number):
        raise Unlisted
    quotient = arithmetic.binary(writer, operator.floordiv, left, right)
    remainder = arithmetic.binary(writer, operator.mod, left, right)
    return sequences.new_tuple(writer, [quotient, remainder])


def _pow(writer: Writer, base: Value, exponent: Value, /) -> Value:
    if not isinstance(base.kind, Number) or not isinstance(exponent.kind, Number):
        raise Unlisted
    return arithmetic.binary(writer, operator.pow, base, exponent)


def _extreme(
    is_better: Entry, equivalent: Any, writer: Writer, first: Value, /, *others: Value
) -> Value:
    """Translate `min` or `max`, of which the first of equals wins."""
    if not others:
        return writer.call(equivalent, sequences.as_a_list(first))
    best = first
    for other in others:
        wins = sequences.compared(writer, is_better, other, best)
        kind = joined(best.kind, other.kind)
        new = writer.converted(other, kind)
        old = writer.converted(best, kind)
        best = writer.value(f"{new} if {wins.code} else {old}", kind)
    return best


def _sum(writer: Writer, items: Value, /, start: Value | None = None) -> Value:
    return writer.call(equivalents.total, sequences.as_a_list(items), *filter(None, [start]))


def _sorted(writer: Writer, items: Value, /, *, reverse: Value | None = None) -> Value:
    key = constant(writer.shared, equivalents.itself)
    return writer.call(
        equivalents.in_order, sequences.as_a_list(items), key, *filter(None, [reverse])
    )


def _list(writer: Writer, items: Value | None = None, /) -> Value:
    return writer.call(equivalents.listed, items) if items else sequences.new_list(writer, [])


def _range(
    writer: Writer, first: Value, second: Value | None = None, step: Value | None = None, /
) -> Value:
    parts = [_bounded(writer, part) for part in (first, second, step) if part]
    return writer.value(f"range({', '.join(parts)})", Range())


def _zip(writer: Writer, first: Value, /, *others: Value) -> Value:
    columns = [sequences.uniform(writer, column) for column in (first, *others)]
    items = tuple(sequences.item_kind(column.kind) for column in columns)
    if NEVER in items:
        return Value("None", Stream(NEVER))
    return writer.value(
        f"zip({', '.join(column.code for column in columns)})", Stream(Tuple(items))
    )


def _enumerate(writer: Writer, items: Value, /, start: Value | None = None) -> Value:
    items = sequences.uniform(writer, items)
    item = sequences.item_kind(items.kind)
    if item == NEVER:
        return Value("None", Stream(NEVER))
    first = _bounded(writer, start) if start else "0"
    return writer.value(f"enumerate({items.code}, {first})", Stream(Tuple((INT, item))))


_PYTHONS: dict[Any, Entry] = {
    int: _int,
    float: _float,
    bool: _bool,
    abs: _abs,
    round: _round,
    divmod: _divmod,
    pow: _pow,
    min: partial(_extreme, operator.lt, equivalents.least),
    max: partial(_extreme, operator.gt, equivalents.greatest),
    sum: _sum,
    sorted: _sorted,
    len: sequences.length,
    list: _list,
    set: sequences.new_set,
    range: _range,
    zip: _zip,
    enumerate: _enumerate,
}


# math.


def _real(name: str, count: int, writer: Writer, *values: Value) -> Value:
    """Translate a function of floats. Where C gives no finite result, Python raises an error."""
    if len(values) != count:
        raise Unlisted
    floats = [writer.named(as_float(writer, value)) for value in values]
    if name in ("atan2", "copysign"):  # a zero that Python holds as a whole number has no sign
        writer.guard(" | ".join(f"({code} == 0)" for code in floats))
    result = writer.value(f"math.{name}({', '.join(floats)})", FLOAT)
    writer.guard(f"not np.isfinite({result.code})")
    return result


def _log(writer: Writer, value: Value, base: Value | None = None, /) -> Value:
    natural = _real("log", 1, writer, value)
    if base is None:
        return natural
    return arithmetic.binary(writer, operator.truediv, natural, _real("log", 1, writer, base))


def _test(name: str, writer: Writer, value: Value, /) -> Value:
    return writer.value(f"math.{name}({as_float(writer, value)})", BOOL)


def _rounded(function: Entry, writer: Writer, value: Value, /) -> Value:
    """Translate `math.floor`, `math.ceil` or `math.trunc`."""
    result_kind(function, value.kind)  # which refuses a type that Python's function does
    is_pythons_whole = is_only(value.kind, frozenset({int, bool}))
    if isinstance(value.kind, Number) and not is_pythons_whole:  # numpy's go through a float
        value = Value(writer.named(as_float(writer, value)), FLOAT)
    return as_whole(writer, value, f"np.{function.__name__}")


def _gcd(writer: Writer, first: Value, second: Value, /) -> Value:
    return writer.value(f"math.gcd({_bounded(writer, first)}, {_bounded(writer, second)})", INT)


_OF_ONE_FLOAT = (
    "sqrt exp expm1 log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
    "erf erfc gamma lgamma fabs degrees radians"
)
_MATH: dict[Any, Entry] = {
    **{getattr(math, name): partial(_real, name, 1) for name in _OF_ONE_FLOAT.split()},
    **{
        getattr(math, name): partial(_real, name, 2)
        for name in ("pow", "hypot", "atan2", "copysign")
    },
    **{getattr(math, name): partial(_test, name) for name in ("isnan", "isinf", "isfinite")},
    **{function: partial(_rounded, function) for function in (math.floor, math.ceil, math.trunc)},
    math.log: _log,
    math.gcd: _gcd,
}


# Random numbers, where numba draws the very numbers that Python and numpy do.


def _drawn_float(name: str, counts: tuple[int, ...], writer: Writer, *values: Value) -> Value:
    """Translate the draw of a random float. `counts` are how many arguments it may have."""
    are_plain_numbers = all(is_only(value.kind, frozenset({int, float})) for value in values)
    if len(values) not in counts or not are_plain_numbers:
        raise Unlisted
    floats = [writer.named(as_float(writer, value)) for value in values]
    for code in floats:
        writer.guard(f"not abs({code}) < {LARGEST_BOUND}")
    if name.startswith("np.") and floats:  # numpy refuses a spread that is below zero
        least = floats[0] if name.endswith("uniform") else "0"
        writer.guard(f"{floats[-1]} <= {least}")
    return writer.value(f"{name}({', '.join(floats)})", FLOAT)


def _drawn_whole(name: str, counts: tuple[int, ...], writer: Writer, *values: Value) -> Value:
    """Translate the draw of a whole number. `counts` are how many arguments it may have."""
    if len(values) not in counts or any(value.kind != INT for value in values):
        raise Unlisted
    bounds = [_bounded(writer, value) for value in values]
    if name == "random.getrandbits":
        writer.guard(f"({bounds[0]} < 1) | ({bounds[0]} > 32)")
    if name == "np.random.randint":
        low = bounds[0] if len(bounds) == 2 else "0"
        writer.guard(f"{bounds[-1]} - {low} >= {LARGEST_BOUND}")
    return writer.loaded(f"{name}({', '.join(bounds)})", INT)


RANDOM: dict[Any, Entry] = {
    random.random: partial(_drawn_float, "random.random", (0,)),
    random.uniform: partial(_drawn_float, "random.uniform", (2,)),
    random.randint: partial(_drawn_whole, "random.randint", (2,)),
    random.randrange: partial(_drawn_whole, "random.randrange", (1, 2)),
    random.getrandbits: partial(_drawn_whole, "random.getrandbits", (1,)),
    np.random.random: partial(_drawn_float, "np.random.random", (0,)),
    np.random.rand: partial(_drawn_float, "np.random.rand", (0,)),
    np.random.randn: partial(_drawn_float, "np.random.randn", (0,)),
    np.random.uniform: partial(_drawn_float, "np.random.uniform", (2,)),
    np.random.normal: partial(_drawn_float, "np.random.normal", (2,)),
    np.random.exponential: partial(_drawn_float, "np.random.exponential", (1,)),
    np.random.randint: partial(_drawn_whole, "np.random.randint", (1, 2)),
}


# gin-sim's helpers. Python calls the very same compiled code.

CARD = "card"
WHOLE = "whole number"
# For each helper: what it takes, and the kind that it gives.
_HELPERS: dict[Any, tuple[tuple[object, ...], Kind]] = {
    cards.make_card: ((WHOLE, WHOLE), INT),
    helpers.count: ((WHOLE,), INT),
    cards.each: ((WHOLE,), Stream(INT)),
    cards.same_ranks: ((WHOLE,), INT),
    helpers.rank_of: ((CARD,), INT),
    helpers.suit_of: ((CARD,), INT),
    helpers.value_of: ((CARD,), INT),
    helpers.bit: ((CARD,), INT),
    helpers.has: ((WHOLE, CARD), BOOL),
    helpers.best_discard: ((WHOLE, CARD), Tuple((INT, INT))),
    helpers.deadwood: ((WHOLE,), INT),
    helpers.meldable: ((WHOLE,), INT),
    helpers.melded: ((WHOLE,), INT),
    melds.melds: ((WHOLE,), List(INT)),
    melds.total_value: ((WHOLE,), INT),
    showdown.layoffs: ((WHOLE, WHOLE), INT),
    view.random_below: ((VIEW, WHOLE), INT),
    view.random_float: ((VIEW,), FLOAT),
    view.random_card: ((VIEW, WHOLE), INT),
    lookahead.sample_deal: ((VIEW,), DEAL),
    outs_of: ((WHOLE, WHOLE), INT),
    danger: ((VIEW, CARD), FLOAT),
    options: ((VIEW,), List(OPTION)),
}
# What translated code calls in place of a helper that is written in Python.
_COMPILED_FORMS = helpers.CHECKED | {danger: compiled_danger, options: option_rows}


def is_a_helper(function: Any) -> bool:
    return any(function is helper for helper in _HELPERS)


def helper_call(helper: Any, writer: Writer, *arguments: Value) -> Value:
    """Translate a call of a helper, with all of its arguments in their order."""
    takes, gives = _HELPERS[helper]
    codes = [
        _helper_argument(writer, wanted, writer.without_none(argument))
        for wanted, argument in zip(takes, arguments, strict=True)
    ]
    compiled = writer.shared.name_for(_COMPILED_FORMS.get(helper, helper))
    return writer.value(f"{compiled}({', '.join(codes)})", gives, is_fresh=isinstance(gives, List))


def _helper_argument(writer: Writer, wanted: object, argument: Value) -> str:
    """Return code for an argument, or refuse one that is not the view, card or number wanted."""
    if wanted == VIEW:
        if argument.kind != VIEW:
            raise Unlisted
        writer.shared.written_fields.add("random_state")  # a helper that takes a view may draw
        return argument.code
    is_a_set_for_a_card = wanted == CARD and may_be(argument.kind, CardSet)
    if is_a_set_for_a_card or may_be(argument.kind, bool):
        raise Unlisted
    return whole_number(writer, argument)


def _read_cards(read: Entry, writer: Writer, text: Value) -> Value:
    if not isinstance(text.constant, str):
        raise Unlisted("is given text that is not written out in quotes")
    try:
        return constant(writer.shared, read(text.constant))
    except BadInput:  # Python will say so, if it gets there
        return writer.dead_end()


LISTED: dict[Any, Entry] = {
    **_PYTHONS,
    **_MATH,
    **RANDOM,
    **array_functions.FUNCTIONS,
    helpers.card: partial(_read_cards, helpers.card),
    helpers.cards: partial(_read_cards, helpers.cards),
}
