"""How our own functions are compiled."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
from llvmlite.binding import ffi
from numba.core.errors import NumbaError
from numba.core.registry import CPUDispatcher

from gin_sim.simulator.errors import CARDS_ARE_NUMBERS, BadInput
from gin_sim.simulator.jit.cache import keep_on_disk
from gin_sim.simulator.jit.linking import Callee

if numba.config.DISABLE_JIT:
    raise BadInput(
        "gin-sim needs numba's compiler. Unset NUMBA_DISABLE_JIT, and debug with --python."
    )

# For its own timers, numba announces every call of LLVM, and spells out each structure's type at
# every pass. Those two take a tenth of a first run, and change nothing that is compiled.
ffi.lib._lock._cblist.clear()
numba.types.Record.__repr__ = cache(numba.types.Record.__repr__)

Function = TypeVar("Function", bound=Callable[..., Any])


class _Function(CPUDispatcher):
    """A function as Python calls it."""

    callee: Callee

    def _compile_for_args(self, *arguments: Any, **keywords: Any) -> Any:
        """Compile for a call from Python with new types of argument, or refuse wrong ones."""
        try:
            return super()._compile_for_args(*arguments, **keywords)
        except (NumbaError, ValueError) as error:
            given = ", ".join(f"{argument!r:.30}" for argument in arguments)
            problem = f"{self.py_func.__name__} cannot take {given}."
            raise BadInput(f"{problem} {CARDS_ARE_NUMBERS}") from error

    @property
    def _numba_type_(self) -> Any:
        return self.callee._numba_type_

    def __reduce__(self) -> str:
        return self.py_func.__qualname__  # so a cluster's worker takes its own


def compiled(function: Function, inline: bool = False) -> Function:
    """Compile a function on first use, in one form for Python and one for compiled callers."""
    options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True, "forceinline": inline}
    # A step that is worth inlining takes less time than letting other threads run meanwhile.
    outer = keep_on_disk(_Function(function, targetoptions=options | {"nogil": not inline}))
    outer.callee = keep_on_disk(Callee(function, {}, options), suffix=".callee")
    return outer


def inlined(function: Function) -> Function:
    """Do as `compiled` does, and merge the function into its callers, as for a turn's steps."""
    return compiled(function, inline=True)
