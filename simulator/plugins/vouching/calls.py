"""Translate a call: of an entry of the list, of a helper, or of more of the author's code.

*The list* is what we compile, and its *entry* for a function writes that function's lines. A
*helper* is one of gin-sim's, such as `deadwood`, and an *equivalent* is a built-in function of
Python's, written again as a loop. A `Value` is translated code with its *kind*, which is what is
known of its type. The kind NEVER means no value, and the kind `Known` means a particular object.
`Unlisted` leaves the file in Python. A *built-in* is a strategy that comes with gin-sim. `bound`
matches a call's arguments to a function's parameters, and returns their values by name, in order.
"""

import inspect
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, Protocol

import numpy as np

from gin_sim.simulator.engine.lookahead import Ending
from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.errors import CARDS_ARE_NUMBERS
from gin_sim.simulator.jit.dispatchers import example_result, is_jitted, python_of
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.built_ins import linked
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.owners import Owner, Owners
from gin_sim.simulator.plugins.play_out import play_out
from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.state import is_a_cache
from gin_sim.simulator.plugins.vouching import arrays, functions, sequences
from gin_sim.simulator.plugins.vouching.constants import constant, is_a_plain_tuple
from gin_sim.simulator.plugins.vouching.expressions import NoValue
from gin_sim.simulator.plugins.vouching.functions import DEAL, VIEW
from gin_sim.simulator.plugins.vouching.kinds import (
    INT,
    NEVER,
    PYTHONS_TYPES,
    SYMBOL,
    WHOLE_TYPES,
    Array,
    Kind,
    Known,
    List,
    Tuple,
    Unlisted,
    can_change,
    is_only,
    number,
    parts_of,
    samples,
)
from gin_sim.simulator.plugins.vouching.obstacles import Faulty
from gin_sim.simulator.plugins.vouching.translations import Translation, bound
from gin_sim.simulator.plugins.vouching.views import MEMORIES
from gin_sim.simulator.plugins.vouching.writer import Value, Writer

YES_OR_NO = number(bool, np.bool_)
ENDING = Tuple((INT, INT, INT), Ending._fields)


class Functions(Protocol):
    """Those of a strategy that are written in Python."""

    owners: Owners

    def translation(
        self, function: FunctionType, arguments: list[Value], keywords: dict[str, Value]
    ) -> tuple[Translation, list[Value]]:
        """Return the translation for these arguments, and a value for each parameter."""

    def imagined(self, function: Any, decision: str) -> Translation:
        """Return a function that makes a decision in an imagined hand."""


class Calls:
    """Translates the calls that one function makes."""

    def __init__(self, functions: Functions, caller: Translation, writer: Writer) -> None:
        self._functions = functions
        self._caller = caller
        self._writer = writer
        writer.call = lambda function, *arguments: self.translate(function, list(arguments), {})

    def translate(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Translate a call of any function."""
        if self._is_translated(function):
            return self._python_call(function, arguments, keywords)
        translate = self._way_to_call(function)
        _need_values(arguments, keywords)
        return translate(function, arguments, keywords)

    def _is_translated(self, function: Any) -> bool:
        """Tell whether it is Python code whose own body we translate."""
        if not isinstance(function, FunctionType):
            return False
        owner = self._functions.owners.of(function)
        is_a_helper = owner is Owner.BUILT_IN and function.__name__ not in DECISIONS
        is_an_equivalent = function.__code__.co_filename == equivalents.__file__
        return owner is Owner.AUTHOR or is_a_helper or is_an_equivalent

    def _way_to_call(self, function: Any) -> Callable[[Any, list[Value], dict[str, Value]], Value]:
        """Return the method that translates a call of this function, or else refuse it."""
        owners = self._functions.owners
        if isinstance(function, Hashable) and function in functions.LISTED:
            return self._listed_call
        if functions.is_a_helper(function):
            return self._helper_call
        if function is play_out:
            return self._play_out
        if is_a_cache(function) and self._is_translated(function.__wrapped__):
            return self._cached_call
        is_a_tuple_class = isinstance(function, type) and is_a_plain_tuple(function)
        if is_a_tuple_class and function is not tuple:
            return self._named_tuple
        if isinstance(function, FunctionType) and owners.of(function) is Owner.BUILT_IN:
            return self._built_in_call
        if is_jitted(function) and owners.of(python_of(function)) is Owner.AUTHOR:
            return self._njit_call
        raise Unlisted("is not compiled")

    def _python_call(
        self, function: FunctionType, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        callee, values = self._functions.translation(function, arguments, keywords)
        self._caller.callees.append(callee)
        if any(value.kind == NEVER for value in values):
            return self._writer.dead_end()
        result = self._writer.named(f"{callee.name}({', '.join(value.code for value in values)})")
        return self._writer.value(result, callee.result, is_fresh=callee.makes_a_list)

    def of_entry(self, entry: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Translate a call by its entry on the list."""
        if getattr(entry, "__module__", "") == equivalents.__name__:
            return self._python_call(entry, arguments, keywords)
        try:
            inspect.signature(entry).bind(self._writer, *arguments, **keywords)
        except TypeError:
            raise Unlisted("is not compiled with these arguments") from None
        _need_values(arguments, keywords)
        return entry(self._writer, *arguments, **keywords)

    def _listed_call(
        self, function: Any, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        if function is not bool:
            arguments = list(map(self._writer.without_none, arguments))
        self._caller.draws |= function in functions.RANDOM
        return self.of_entry(functions.LISTED[function], arguments, keywords)

    def _helper_call(
        self, helper: Any, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        values = bound(self._writer.shared, python_of(helper), arguments, keywords).values()
        for value in values:
            if isinstance(value.constant, str) or (isinstance(value.kind, List) and value.items):
                raise Faulty("a gin_sim helper was given a list or text.", CARDS_ARE_NUMBERS)
        return functions.helper_call(helper, self._writer, *values)

    def _cached_call(self, cache: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Call the function behind a `functools.cache`, where the cache can make no difference."""
        result = self._python_call(cache.__wrapped__, arguments, keywords)
        has_exact_keys = all(
            _is_an_exact_key(value.kind) for value in [*arguments, *keywords.values()]
        )
        draws = any(translation.draws for translation in self._caller.callees[-1].reached())
        if can_change(result.kind) or draws:
            raise Unlisted("is cached, and what the cache holds may be a state")
        if not has_exact_keys or cache.cache_info().currsize:
            raise Unlisted("is cached, and the cache may hold another answer than the function's")
        return result

    def _named_tuple(self, kind: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        values = bound(self._writer.shared, kind, arguments, keywords)
        return sequences.new_tuple(self._writer, list(values.values()), kind._fields)

    def _play_out(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Call `play_out`, with a translation of each function that decides the imagined hand."""
        writer = self._writer
        given = bound(writer.shared, function, arguments, keywords)
        view, deal, move, *deciders = given.values()  # There is a function for each of `DECISIONS`.
        is_move_whole = is_only(move.kind, WHOLE_TYPES)
        if not (view.kind == VIEW and _is_a_deal(deal.kind) and is_move_whole):
            raise Unlisted
        codes = [view.code, deal.code, f"np.int64({move.code})"]
        for decider, decision in zip(deciders, DECISIONS, strict=True):
            if not isinstance(decider.kind, Known):
                raise Unlisted
            translation = self._functions.imagined(decider.kind.value, decision)
            self._caller.callees.append(translation)
            codes.append(translation.name)
        play_out_name = writer.shared.name_for(function)
        ending = writer.named(f"{play_out_name}({', '.join(codes)})")
        # `play_out` returns a named tuple of three, and translated code holds only plain tuples.
        return writer.value(f"({ending}[0], {ending}[1], {ending}[2])", ENDING)

    def _built_in_call(
        self, decision: FunctionType, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        """Call a built-in's decision as it is compiled for the built-in itself."""
        writer = self._writer
        view, *settings = bound(writer.shared, decision, arguments, keywords).values()
        are_plain_numbers = all(is_only(setting.kind, PYTHONS_TYPES) for setting in settings)
        if view.kind != VIEW or not are_plain_numbers:
            raise Unlisted
        writer.shared.written_fields |= {*MEMORIES, "random_state"}
        codes = ", ".join(value.code for value in [view, *settings])
        kind = number(int, np.int64) if decision.__name__ == "discard" else YES_OR_NO
        return writer.loaded(f"{writer.shared.name_for(linked(decision))}({codes})", kind)

    def _njit_call(self, helper: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Call the author's own `@njit` function, which means the same when Python calls it."""
        writer = self._writer
        # A fingerprint surveys the code that a function reaches, and notes any random draw there.
        fingerprint = Fingerprint({"helper": helper}, by_name=True)
        if fingerprint.draws:
            raise Unlisted("is an @njit function that may draw random numbers")
        given = bound(writer.shared, python_of(helper), arguments, keywords)
        passed = [self._as_python_passes(value) for value in given.values()]
        codes = [code for code, _ in passed]
        examples = [example for _, example in passed]
        # The kind of the result is found from an example of the type that numba gives the result.
        try:
            example = example_result(helper, examples)
        except Exception:  # Python will raise the same error, if it ever makes this call.
            raise Unlisted from None
        kind = constant(writer.shared, example).kind
        if isinstance(kind, Known):  # `constant` gives this kind to what compiled code cannot hold.
            raise Unlisted
        result = writer.named(f"{writer.shared.name_for(helper)}({', '.join(codes)})")
        return sequences.loaded_item(writer, result, kind)

    def _as_python_passes(self, value: Value) -> tuple[str, Any]:
        """Return code for an argument in the type that Python would pass, and an example."""
        if value.kind == VIEW:
            self._writer.shared.written_fields.update(View.__annotations__)
            return value.code, blank(View)
        dtype = arrays.dtype_of(value.kind)
        if isinstance(value.kind, Array):
            return value.code, np.asarray(samples(value.kind)[0])
        return arrays.as_dtype(self._writer, value, dtype), dtype(1)


def _need_values(arguments: list[Value], keywords: dict[str, Value]) -> None:
    """Pass over a call that has an argument with no value."""
    if any(value.kind == NEVER for value in [*arguments, *keywords.values()]):
        raise NoValue


def _is_an_exact_key(kind: Kind) -> bool:
    """Tell whether two such keys that are equal are the very same, as 1 and 1.0 are not."""
    if isinstance(kind, Tuple):
        return not kind.names and all(map(_is_an_exact_key, parts_of(kind)))
    return kind in (INT, SYMBOL, number(int, CardSet), number(CardSet))


def _is_a_deal(kind: Kind) -> bool:
    """Tell whether it is a pair of whole numbers, as `sample_deal` gives."""
    if not isinstance(kind, Tuple) or len(kind.items) != len(DEAL.items):
        return False
    return all(is_only(item, WHOLE_TYPES) for item in kind.items)
