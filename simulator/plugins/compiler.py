"""Compile a strategy's decisions into functions that the engine can call by address."""

import itertools
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.registry import CPUDispatcher
from numba.extending import is_jitted

from gin_sim.simulator.engine.state import CALLS, DECISIONS, SEAT_TYPE
from gin_sim.simulator.jit.cache import keep_on_disk
from gin_sim.simulator.jit.guards import Checked, Guarded
from gin_sim.simulator.jit.linking import Callee
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code, code_of
from gin_sim.simulator.plugins.fingerprint import Fingerprint, numba_options
from gin_sim.simulator.plugins.helpers import CHECKED, UNCHECKED
from gin_sim.simulator.plugins.mistakes import at_function, from_numba, wrong_answer
from gin_sim.simulator.plugins.owners import Owner, module_name
from gin_sim.simulator.plugins.parameters import Parameter
from gin_sim.simulator.plugins.random_numbers import generators_of, start_numpy, start_random

_COMPILING = threading.RLock()
_READ = {int: "{}", bool: "{} != 0", float: "np.int64({}).view(np.float64)"}


class _Jitted(Capture):
    """A copy in which every function is ready to compile."""

    def __init__(self, code: Code) -> None:
        self._code, self._numbers = code, itertools.count()
        self._typed: list[tuple[Any, list[Any]]] = []
        super().__init__(code.functions)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        # numba finds cached and linked code by name, so names carry what the code is made of.
        copy.__qualname__ = f"{copy.__name__}_{self._code.label}_{next(self._numbers)}"
        copy.__module__ = copy.__globals__["__name__"] = __name__  # which its cache must import
        options = dict(numba_options(original))
        signatures = options.pop("signatures", [])
        is_checked = not (self._code.built_in or self._code.compile)
        options |= {
            "nopython": True,
            "boundscheck": True,  # helpers do not inherit it, and would write beyond an array
            "no_cfunc_wrapper": True,
            "no_cpython_wrapper": not is_jitted(original),  # Python calls only the author's `@njit`
            "forceinline": self._code.built_in,  # not an author's, which is compiled in every run
        }
        dispatcher = (Callee if self._code.built_in else CPUDispatcher)(
            copy,
            options.pop("locals", {}),
            options,
            pipeline_class=Checked if is_checked else Guarded,
        )
        self._typed += [(dispatcher, signatures)] * bool(signatures)
        return dispatcher

    def fix_signatures(self) -> None:
        """Where the author gave `@njit` some, arguments are cast to them."""
        while self._typed:
            dispatcher, signatures = self._typed.pop()
            for signature in signatures:
                dispatcher.compile(signature)
            dispatcher.disable_compile()


class _BuiltIn(_Jitted):
    owner = Owner.BUILT_IN

    def replace(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return UNCHECKED.get(value, value)
        return int(value) if isinstance(value, CardSet) else value


class _Authors(_Jitted):
    def enters(self, module: ModuleType) -> bool:
        return module.__name__ == "gin_sim" or self.owners.of(module) in (
            self.owner,
            Owner.BUILT_IN,
        )

    def replace(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and self.owners.of(value) is Owner.BUILT_IN:
            return _linked(code_of({"helper": value}, True))
        if isinstance(value, FunctionType):
            return CHECKED.get(value, value)
        if type(value) is np.ndarray:  # numba only points to a large one, which may change later
            return value.copy("K")
        return int(value) if isinstance(value, CardSet) else value


@cache
def _jitted(code: Code) -> _Jitted:
    return _BuiltIn(code) if code.built_in else _Authors(code)


def _modules(code: Code) -> list[str]:
    return sorted({module_name(each) for each in code.functions.values()})  # type: ignore[arg-type]


@cache
def _linked(code: Code) -> Any:
    """A built-in's function, for an author's code to call."""
    function: Any = code.functions["helper"]
    dispatcher = _jitted(code).functions["helper"]
    is_public = function.__name__ in DECISIONS and not function.__closure__
    return keep_on_disk(dispatcher, *_modules(code)) if is_public else dispatcher


class _Uncompiled(Capture):
    """A copy in Python, whose `@njit` helpers are those that have been compiled already."""

    def __init__(self, code: Code) -> None:
        self._jitted = _jitted(code)
        super().__init__(code.functions)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        return self._jitted.copies.get(id(original), original) if is_jitted(original) else copy


def with_compiled_helpers(code: Code) -> Code:
    """For asking in Python without a second wait for numba."""
    return replace(code, functions=_Uncompiled(code).functions) if code.has_jitted_helpers else code


def forward(name: str, arguments: str, body: str, function: Any) -> Any:
    """A compiled `def name(arguments): body`, in which `function` is called."""
    space = {"__name__": __name__, "function": function, "np": np}
    space |= {"start_numpy": start_numpy, "start_random": start_random}
    exec(compile(f"def {name}({arguments}): {body}", __file__, "exec"), space)
    return numba.njit(
        space[name], nogil=True, no_cfunc_wrapper=True, forceinline=False, pipeline_class=Guarded
    )


def adapter(
    name: str,
    decide: Any,
    decision: str,
    parameters: Sequence[Parameter] = (),
    generators: Sequence[str] = (),
) -> Any:
    """Shows `decide` the seat's view alone, and spreads the parameters into its keywords."""
    column = CALLS.index(decision)
    keywords = "".join(
        f", {each.name}=" + _READ[each.kind].format(f"seat.policy.parameters[{row}, {column}]")
        for row, each in enumerate(parameters)
    )
    call = f"function(seat.player_view{keywords})"
    starts = "".join(f"start_{generator}(seat.player_view); " for generator in generators)
    ending = f"return int({call})" if decision in DECISIONS else f"{call}; return 0"
    return forward(name, "seat", starts + ending, decide)


def machine_code(dispatcher: Any) -> Any:
    dispatcher.compile(types.int64(SEAT_TYPE))
    return dispatcher.overloads[SEAT_TYPE,]


def address_of(dispatcher: Any) -> int:
    code = machine_code(dispatcher)
    return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


def compiled_built_in(function: FunctionType, arguments: int) -> Any:
    """A helper of one of our strategies, compiled for calls from Python."""
    code, names = code_of({"helper": function}, True), ", ".join(f"a{n}" for n in range(arguments))
    helper = _jitted(code).functions["helper"]
    return keep_on_disk(
        forward(f"helper_{code.label}", names, f"return function({names})", helper), *_modules(code)
    )


def compiled_decision(code: Code, decision: str) -> int:
    with _COMPILING:
        return _compile(code, decision)[0]


@cache
def _compile(code: Code, decision: str) -> tuple[int, Any]:
    """The address, and the dispatcher that keeps it alive."""
    jitted, name = _jitted(code), f"{decision}_{code.label}"
    decide, generators = jitted.functions[decision], generators_of(code.draws)
    entry = adapter(name, decide, decision, code.parameters[decision], generators)
    if code.built_in:
        keep_on_disk(entry, *_modules(code))
    try:
        with warnings.catch_warnings(action="ignore"):
            jitted.fix_signatures()
            address = address_of(entry)
    except Exception as error:
        _check_answer(code, decision)
        used = Fingerprint(code.functions, by_name=not code.built_in).functions
        raise from_numba(error, code.functions[decision], used) from None
    _check_answer(code, decision)
    return address, entry


def _check_answer(code: Code, decision: str) -> None:
    if decision not in DECISIONS:
        return
    wanted = types.Integer if decision == "discard" else types.Boolean
    for signature in getattr(_jitted(code).functions[decision], "nopython_signatures", ()):
        given = signature.return_type
        if not isinstance(given, wanted):
            words = {
                types.NoneType: "nothing",
                types.Optional: "nothing on some path",
                types.Boolean: "True or False",
                types.Integer: "a whole number",
                types.Float: "a float",
                types.BaseTuple: "a tuple",
                types.UnicodeType | types.StringLiteral: "text",
            }
            what = next((word for kind, word in words.items() if isinstance(given, kind)), given)
            raise at_function(code.functions[decision], *wrong_answer(decision, str(what)))
