"""The one gate for strategies' code. Whatever seats a player, its code is admitted here."""

import threading
import warnings
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.jit.dispatchers import OverTheLimit, within_limits
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.compiler import compile_decision
from gin_sim.simulator.plugins.cross_check import CrossCheck, note_python
from gin_sim.simulator.plugins.diagnosis import Uncompilable, defined_at
from gin_sim.simulator.plugins.lint import refuse_unknown_names
from gin_sim.simulator.plugins.strategy import Strategy

_ADMITTING = threading.RLock()


@dataclass
class Admission:
    """How one author's code is played."""

    entries: dict[str, tuple[int, Any]] = field(default_factory=dict)  # see `compile_decision`
    cross_check: CrossCheck | None = None
    obstacle: str = ""

    @property
    def in_python(self) -> str:
        """Why it is played as Python, if it is."""
        return self.obstacle or str((self.cross_check and self.cross_check.difference) or "")


_ADMITTED: WeakKeyDictionary[Code, Admission] = WeakKeyDictionary()


def admit(code: Code) -> Admission:
    """Compile an author's code, with its checks. What cannot be compiled is left in Python."""
    with _ADMITTING:
        if code not in _ADMITTED:
            _ADMITTED[code] = _admission(code)
        return _ADMITTED[code]


def leave_in_python(code: Code, reason: str) -> None:
    """For code that has been to the gate in another process."""
    with _ADMITTING:
        admission = _ADMITTED.setdefault(code, Admission())
        admission.obstacle = admission.in_python or reason


def _admission(code: Code) -> Admission:
    if code.compile is False:
        return Admission(obstacle="It is an object, or has COMPILE = False.")
    try:
        return _compiled(code)
    except Uncompilable as error:
        refuse_unknown_names(code.reach().functions)
        if code.compile:
            fix = "Keep to numbers, tuples and numpy arrays, or take out COMPILE = True."
            raise LoadError(f"{error.obstacle}.", fix, error.line) from None
        note_python(str(error))
        return Admission(obstacle=str(error))


def _compiled(code: Code) -> Admission:
    first = next(iter(code.functions.values()))
    if code.player_class or not all(isinstance(it, FunctionType) for it in code.functions.values()):
        raise Uncompilable("only plain functions are compiled", defined_at(first))
    try:
        with within_limits():
            check = CrossCheck(code)
            entries = {
                name: compile_decision(code, name, **check.for_adapter(name))
                for name in code.functions
            }
    except OverTheLimit as limit:
        raise Uncompilable(str(limit), defined_at(first)) from None
    return Admission(entries, check)


@cache
def _built_in(code: Code, decision: str) -> tuple[int, Any]:
    with warnings.catch_warnings(action="ignore"):
        return compile_decision(code, decision)


def address_for(code: Code, decision: str) -> int | None:
    """That of the compiled decision, or None if it is played as Python."""
    if code.built_in:
        with _ADMITTING:
            return _built_in(code, decision)[0]
    admission = admit(code)
    if admission.in_python or not admission.cross_check:
        return None
    admission.cross_check.look_again()
    return admission.entries[decision][0]


def in_python(strategy: Strategy) -> str:
    """Why some of the strategy is played as Python, if any is."""
    return next(filter(None, [admit(code).in_python for code in strategy.authored]), "")
