"""Compile a strategy's decisions into functions that the engine can call by address."""

import itertools
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.state import CALLS, DECISIONS, Seat
from gin_sim.simulator.jit.cache import keep_on_disk
from gin_sim.simulator.jit.dispatchers import (
    address_of,
    answers_of,
    from_source,
    is_jitted,
    machine_code,
    new_dispatcher,
    numba_options,
    python_of,
)
from gin_sim.simulator.jit.extending import register_jitable
from gin_sim.simulator.jit.intrinsics import tried
from gin_sim.simulator.jit.probes import Probes
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code, code_of
from gin_sim.simulator.plugins.diagnosis import (
    Uncompilable,
    at_function,
    defined_at,
    from_numba,
    wrong_answer,
)
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.helpers import CHECKED, UNCHECKED
from gin_sim.simulator.plugins.idioms import frozen, rewritten
from gin_sim.simulator.plugins.owners import Owner, module_name
from gin_sim.simulator.plugins.random_numbers import generators_of, start_numpy, start_random
from gin_sim.simulator.plugins.syntax import nested, steps

MOST_BRANCHES = 400  # in one function: numba's time grows far faster than their number
_READ = {int: "{}", bool: "{} != 0", float: "np.int64({}).view(np.float64)"}
_CHECKED_CALL = """
    attempt, events = new_attempt(), count_events()
    keep(attempt.before, seat.player_view)
    attempt.move, attempt.has_failed = tried(answer, seat)
    if attempt.has_failed or count_events() != events:
        return check(handle, seat, attempt)
    return attempt.move
"""


class Jitted(Capture):
    """A copy in which every function is ready to compile."""

    def __init__(self, code: Code) -> None:
        self._code, self._numbers = code, itertools.count()
        self.probes = None if code.built_in or code.compile else Probes()
        self._typed: list[tuple[Any, list[Any]]] = []
        super().__init__(code.functions)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        # numba finds cached and linked code by name, so names carry what the code is made of.
        copy.__qualname__ = f"{copy.__name__}_{self._code.label}_{next(self._numbers)}"
        copy.__module__ = copy.__globals__["__name__"] = __name__  # which its cache must import
        dispatcher = new_dispatcher(copy, original, self._code.built_in, self.probes)
        if signatures := numba_options(original).get("signatures"):
            self._typed.append((dispatcher, signatures))
        return dispatcher

    def fix_signatures(self) -> None:
        """Where the author gave `@njit` some, arguments are cast to them."""
        while self._typed:
            dispatcher, signatures = self._typed.pop()
            for signature in signatures:
                dispatcher.compile(signature)
            dispatcher.disable_compile()


class _BuiltIn(Jitted):
    owner = Owner.BUILT_IN

    def replace(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return UNCHECKED.get(value, value)
        return int(value) if isinstance(value, CardSet) else value


class _Authors(Jitted):
    def enters(self, module: ModuleType) -> bool:
        owner = self.owners.of(module)
        return module.__name__ == "gin_sim" or owner in (self.owner, Owner.BUILT_IN)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        parts = nested(copy.__code__)
        if sum("_IF_" in step.opname for part in parts for step in steps(part)) > MOST_BRANCHES:
            raise Uncompilable(f"a function has over {MOST_BRANCHES} branches", defined_at(copy))
        copy.__code__, names = rewritten(python_of(original))
        copy.__globals__.update(names)
        return super().finish(copy, original)

    def replace(self, value: Any) -> Any:
        if type(value).__name__ == "_lru_cache_wrapper":  # compiled, it is faster than its cache
            return self._copy(value.__wrapped__, [])
        if isinstance(value, FunctionType) and self.owners.of(value) is Owner.BUILT_IN:
            return _linked(code_of({"helper": value}, True))
        if isinstance(value, FunctionType):
            return CHECKED.get(value, value)
        if type(value) is np.ndarray:  # numba only points to a large one, which may change later
            return value.copy("K")
        return frozen(value)


@cache
def jitted(code: Code) -> Jitted:
    return _BuiltIn(code) if code.built_in else _Authors(code)


def _kept(dispatcher: Any, code: Code) -> Any:
    return keep_on_disk(dispatcher, *sorted(set(map(module_name, code.functions.values()))))


@cache
def _linked(code: Code) -> Any:
    """A built-in's function, for an author's code to call."""
    function, dispatcher = code.functions["helper"], jitted(code).functions["helper"]
    is_public = function.__name__ in DECISIONS and not function.__closure__
    return _kept(dispatcher, code) if is_public else dispatcher


def adapter(name: str, decide: Any, decision: str, code: Code | None = None) -> Any:
    """Shows `decide` the seat's view alone, and spreads the parameters into its keywords."""
    column, names = CALLS.index(decision), {"__name__": __name__, "decide": decide, "np": np}
    keywords = "".join(
        f", {each.name}=" + _READ[each.kind].format(f"seat.policy.parameters[{row}, {column}]")
        for row, each in enumerate(code.parameters[decision] if code else ())
    )
    call = f"decide(seat.player_view{keywords})"
    answer = f"as_word({call})" if decision in DECISIONS else f"({call}, 0)[1]"
    starts = [
        f"start_{each}(seat.player_view)" for each in generators_of(code.draws if code else ())
    ]
    names |= {"start_numpy": start_numpy, "start_random": start_random, "as_word": _as_word}
    return from_source(f"def {name}(seat): {'; '.join([*starts, f'return {answer}'])}", names)


@register_jitable(forceinline=True)
def _as_word(answer: Any) -> int:
    return answer + 0  # which, unlike `int`, takes what might have been None


def compile_decision(code: Code, decision: str, **check: Any) -> tuple[int, Any]:
    """The address, and the dispatcher that keeps it alive. `check` is for `_CHECKED_CALL`."""
    function, decide = code.functions[decision], jitted(code).functions[decision]
    entry = adapter(f"{decision}_{code.label}", decide, decision, code)
    try:
        jitted(code).fix_signatures()
        if check:
            machine_code(entry, Seat)
            names = check | {"__name__": __name__, "tried": tried, "answer": entry}
            entry = from_source(f"def checked_{entry.__name__}(seat):{_CHECKED_CALL}", names)
        return address_of(_kept(entry, code) if code.built_in else entry, Seat), entry
    except Exception as error:
        used = Fingerprint(code.functions, by_name=not code.built_in).functions
        raise from_numba(error, function, used) from None
    finally:
        right = "a whole number" if decision == "discard" else "True or False"
        wrong = set(answers_of(decide)) - {right} if is_jitted(decide) else ()
        if wrong and decision in DECISIONS:
            raise at_function(function, *wrong_answer(decision, min(wrong)))
