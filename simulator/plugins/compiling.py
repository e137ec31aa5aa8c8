"""Compile a strategy's decisions into functions that the engine can call by address."""

import itertools
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba import types

from gin_sim.simulator.engine.jit import keep_on_disk
from gin_sim.simulator.engine.position import DECISIONS, SEAT_TYPE
from gin_sim.simulator.plugins.mistakes import at_function, from_numba, wrong_answer
from gin_sim.simulator.plugins.strategy import Code, Parameter, capture, code_of

_COMPILING = threading.RLock()


def label(code: Code) -> str:
    """numba finds cached and linked code by name, so names carry what the code is made of."""
    return f"{code.code_digest}{code.data_digest}"


@cache
def dispatchers(code: Code) -> dict[str, Any]:
    """The code's functions, and all the author's helpers behind them, ready to compile."""
    numbers = itertools.count()

    def jit(function: FunctionType) -> Any:
        function.__qualname__ = f"{function.__name__}_{label(code)}_{next(numbers)}"
        # Helpers do not inherit the check, and would write over whatever lies beyond an array.
        return numba.njit(function, boundscheck=True, no_cfunc_wrapper=True, forceinline=False)

    return capture(code.functions, finish=jit)[1]


def forward(name: str, arguments: str, call: str, function: Any) -> Any:
    """A compiled `def name(arguments): return call`, in which `function` is called."""
    space = {"__name__": __name__, "function": function}
    exec(compile(f"def {name}({arguments}): return {call}", __file__, "exec"), space)
    return numba.njit(space[name], nogil=True, no_cfunc_wrapper=True, forceinline=False)


def adapter(name: str, decide: Any, decision: str, parameters: Sequence[Parameter]) -> Any:
    """Shows `decide` the seat's view alone, and spreads the parameters into its keywords."""
    row = DECISIONS.index(decision)
    keywords = "".join(
        f", {each.name}={each.kind.__name__}(seat.policy.parameters[{row}, {column}])"
        for column, each in enumerate(parameters)
    )
    return forward(name, "seat", f"int(function(seat.player_view{keywords}))", decide)


def machine_code(dispatcher: Any) -> Any:
    dispatcher.compile(types.int64(SEAT_TYPE))
    return dispatcher.overloads[SEAT_TYPE,]


def address_of(dispatcher: Any) -> int:
    code = machine_code(dispatcher)
    return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)


def compiled_built_in(function: FunctionType, arguments: int) -> Any:
    """A helper of one of our strategies, compiled for calls from Python."""
    code, names = code_of({"helper": function}, True), ", ".join(f"a{n}" for n in range(arguments))
    helper = dispatchers(code)["helper"]
    return keep_on_disk(forward(f"helper_{label(code)}", names, f"function({names})", helper))


def compiled_decision(code: Code, decision: str) -> int:
    with _COMPILING:
        return _compile(code, decision)[0]


@cache
def _compile(code: Code, decision: str) -> tuple[int, Any]:
    """The address, and the dispatcher that keeps it alive."""
    decide = dispatchers(code)[decision]
    entry = adapter(f"{decision}_{label(code)}", decide, decision, code.parameters[decision])
    if code.built_in:
        keep_on_disk(entry)
    try:
        with warnings.catch_warnings(action="ignore"):
            address = address_of(entry)
    except Exception as error:
        _check_answer(code, decision)
        used = capture(code.functions)[0].functions
        raise from_numba(error, code.functions[decision], used) from None
    _check_answer(code, decision)
    return address, entry


def _check_answer(code: Code, decision: str) -> None:
    wanted = types.Integer if decision == "discard" else types.Boolean
    for signature in dispatchers(code)[decision].nopython_signatures:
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
