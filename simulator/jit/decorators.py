"""How our own functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.core.registry import CPUDispatcher

from gin_sim.simulator.jit.cache import keep_on_disk
from gin_sim.simulator.jit.linking import Callee

Function = TypeVar("Function", bound=Callable[..., Any])


class _Function(CPUDispatcher):
    """A function as Python calls it."""

    callee: Callee

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_

    def __reduce__(self) -> str:
        return self.py_func.__qualname__  # so a cluster's worker takes its own


def compiled(function: Function, inline: bool = False) -> Function:
    options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "forceinline": inline}
    outer = keep_on_disk(_Function(function, targetoptions=options))
    outer.callee = keep_on_disk(Callee(function, {}, options), suffix=".callee")
    return outer


def inlined(function: Function) -> Function:
    """`compiled`, and merged into its callers: for the steps of a turn."""
    return compiled(function, inline=True)
