"""Compile the built-in players, whose machine code is kept on disk."""

import itertools
import warnings
from functools import cache
from types import FunctionType
from typing import Any

from gin_sim.simulator.engine.state import DECISIONS, Seat
from gin_sim.simulator.jit.cache import keep_on_disk
from gin_sim.simulator.jit.dispatchers import address_of, as_entry, new_dispatcher, numba_options
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.adapters import adapter
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code, code_of
from gin_sim.simulator.plugins.helpers import UNCHECKED
from gin_sim.simulator.plugins.owners import Owner, module_name


class Jitted(Capture):
    """A copy in which every function is ready for numba to compile just as it stands."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._numbers = itertools.count()
        self._typed: list[tuple[Any, list[Any]]] = []
        super().__init__(code.functions)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        # numba finds cached and linked code by name, so names carry what the code is made of.
        copy.__qualname__ = f"{copy.__name__}_{self._code.label}_{next(self._numbers)}"
        copy.__module__ = copy.__globals__["__name__"] = __name__  # which its cache must import
        dispatcher = new_dispatcher(copy, original, self._code.built_in)
        if signatures := numba_options(original).get("signatures"):
            self._typed.append((dispatcher, signatures))
        return dispatcher

    def fix_signatures(self) -> None:
        """Cast the arguments of each `@njit` helper to any signatures that its author gave it."""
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


@cache
def _dispatchers(code: Code) -> dict[str, Any]:
    return _BuiltIn(code).functions


def _kept(dispatcher: Any, code: Code) -> Any:
    modules = {module_name(function) for function in code.functions.values()}
    return keep_on_disk(dispatcher, *sorted(modules))


@cache
def compiled_decision(code: Code, decision: str) -> tuple[int, Any]:
    """Return the decision's address, and the dispatcher that keeps it alive."""
    keywords = {parameter.name: parameter.kind for parameter in code.parameters[decision]}
    name = f"{decision}_{code.label}"
    entry = as_entry(adapter(name, _dispatchers(code)[decision], decision, keywords))
    with warnings.catch_warnings(action="ignore"):
        return address_of(_kept(entry, code), Seat), entry


def linked(function: FunctionType) -> Any:
    """Return a built-in's function as a dispatcher, for an author's code to call."""
    return _linked(code_of({"helper": function}, built_in=True))


@cache
def _linked(code: Code) -> Any:
    function = code.functions["helper"]
    dispatcher = _dispatchers(code)["helper"]
    is_public = function.__name__ in DECISIONS and not function.__closure__
    return _kept(dispatcher, code) if is_public else dispatcher
