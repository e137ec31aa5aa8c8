"""The states of numba's and numpy's Mersenne Twisters, which we fill by hand.

Neither library promises its layout. So each is tried when it is first used, by reading alone.
"""

import ctypes
from functools import cache
from importlib import import_module
from typing import Any, NoReturn

import numba
import numpy as np
from numba.cpython.randomimpl import get_state_ptr, rnd_state_t
from numba.extending import intrinsic
from numpy.typing import NDArray

from gin_sim.simulator.errors import JobFailed
from gin_sim.simulator.jit.records import structure_at

WORDS = 624
_STATE = np.dtype([("index", "i4"), ("words", "u4", WORDS), ("has_gauss", "i4")], align=True)
_helperlib: Any = import_module("numba._helperlib")  # which has no types
_ADDRESSES = {"random": _helperlib.rnd_get_py_state_ptr, "numpy": _helperlib.rnd_get_np_state_ptr}


def _state_getter(name: str) -> Any:
    kind = numba.from_dtype(_STATE)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(get_state_ptr(context, builder, name), context.get_value_type(kind))

    return intrinsic(lambda typer: (kind(), emit))


numbas_random = _state_getter("py")
numbas_numpy = _state_getter("np")


def _refuse(library: Any) -> NoReturn:
    raise JobFailed(
        f"gin-sim does not know how {library.__name__} {library.__version__} keeps its random "
        "numbers. Upgrade gin-sim, or install an earlier one of that."
    )


@cache
def verify_numbas_state() -> None:
    """Refuse a numba whose generators are not laid out as `_STATE` is."""
    declared = [str(part) for part in rnd_state_t.elements[:3]]
    if declared != ["i32", f"[{WORDS} x i32]", "i32"]:
        _refuse(numba)
    for address in (find() for find in _ADDRESSES.values()):
        (ours,) = structure_at(address, _STATE)
        if (ours["index"], ours["words"].tolist()) != _helperlib.rnd_get_state(address):
            _refuse(numba)


@cache
def numpys_twister() -> tuple[Any, NDArray[np.uint32]]:
    """Return a generator, and its very state: the words, and then the index."""
    twister: Any = np.random.MT19937(0)
    state = (ctypes.c_uint32 * (WORDS + 1)).from_address(twister.ctypes.state_address)
    reported = twister.state["state"]
    if list(state) != [*reported["key"], reported["pos"]]:
        _refuse(np)
    return twister, np.ctypeslib.as_array(state)
