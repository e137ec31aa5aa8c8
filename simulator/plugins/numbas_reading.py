"""Compile a file that has `COMPILE = True`: all that numba takes, as numba reads it.

Such a file is not held to *the list* of what we vouch for, so an *obstacle*, which is a construct
that is off the list, only helps to word a refusal. An *adapter* calls one decision as the engine
wants. An *equivalent* is a built-in function of Python's, written again as a loop.
"""

import ast
import re
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.state import DECISIONS, Seat
from gin_sim.simulator.faults import LoadError, SourceLine
from gin_sim.simulator.jit.dispatchers import (
    answers_of,
    as_part,
    machine_code,
    takes_and_gives_only_numbers,
)
from gin_sim.simulator.plugins.adapters import adapter
from gin_sim.simulator.plugins.built_ins import Jitted, linked
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.diagnosis import at_function, defined_at, wrong_answer
from gin_sim.simulator.plugins.helpers import CHECKED
from gin_sim.simulator.plugins.owners import Owner
from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.rewriting.frozen import frozen
from gin_sim.simulator.plugins.rewriting.plain import plain, tree_of
from gin_sim.simulator.plugins.state import is_a_cache
from gin_sim.simulator.plugins.vouching.obstacles import Obstacle, quoted
from gin_sim.simulator.plugins.vouching.program import MOST_BRANCHES, branches_in

_WAY_OUT = "Keep to numbers, tuples and numpy arrays, or take out COMPILE = True."


class _RewrittenCopies(Jitted):
    """Copies of the author's functions, each rewritten and ready for numba to compile."""

    def __init__(self, code: Code) -> None:
        # Each function whose `functools` cache was dropped, as its dispatcher and its original.
        self.cached: list[tuple[Any, FunctionType]] = []
        super().__init__(code)

    def is_copied(self, function: FunctionType) -> bool:
        return super().is_copied(function) or function.__code__.co_filename == equivalents.__file__

    def enters(self, module: ModuleType) -> bool:
        owner = self.owners.of(module)
        return module.__name__ == "gin_sim" or owner in (self.owner, Owner.BUILT_IN)

    def prepared(self, function: FunctionType) -> FunctionType:
        rewritten = plain(function)
        if branches_in(tree_of(rewritten) or ast.Pass()) > MOST_BRANCHES:
            raise at_function(function, f"it has over {MOST_BRANCHES} branches.", _WAY_OUT)
        return rewritten

    def replace(self, value: Any) -> Any:
        """Return what numba is given in place of a cache, another owner's function, or data."""
        if is_a_cache(value):
            dispatcher = self.copy_of(value.__wrapped__)
            self.cached.append((dispatcher, value.__wrapped__))
            return dispatcher
        if isinstance(value, FunctionType) and self.owners.of(value) is Owner.BUILT_IN:
            return linked(value)
        if isinstance(value, FunctionType):
            return CHECKED.get(value, value)
        # numba only points to a large array, which may change later, so give it a copy.
        if type(value) is np.ndarray:
            return value.copy(order="K")
        return frozen(value)


def has_only_functions(code: Code) -> bool:
    """Tell whether every decision is a plain function, and not a method or another callable."""
    decisions = code.functions.values()
    return not code.player_class and all(isinstance(decide, FunctionType) for decide in decisions)


def read_by_numba(code: Code, obstacles: list[Obstacle]) -> dict[str, Any]:
    """Return each decision's adapter, compiled. The list's `obstacles` help to word a refusal."""
    if not has_only_functions(code):
        first = next(iter(code.functions.values()))
        raise at_function(first, "only plain functions are compiled.", _WAY_OUT)
    copies = _RewrittenCopies(code)
    uses_random_numbers = bool(code.draws)
    adapters = {}
    for decision, decide in copies.functions.items():
        parameters = code.parameters[decision]
        parameter_types = {parameter.name: parameter.kind for parameter in parameters}
        name = f"{decision}_{code.label}"
        adapters[decision] = as_part(adapter(name, decide, decision, parameter_types, code.draws))
        try:
            # Hold each `@njit` helper to the signatures that its author declared. Only the first
            # call does anything. It is inside the `try` because it compiles them, which may fail.
            copies.fix_signatures()
            machine_code(adapters[decision], Seat)
        except Exception as error:
            raise _refusal(_failing_line(error, code, decision), obstacles) from None
        finally:  # an answer of the wrong type is reported in place of any failure to compile
            _refuse_wrong_answers(code.functions[decision], decide, decision)
    for dispatcher, function in copies.cached:
        if uses_random_numbers or not takes_and_gives_only_numbers(dispatcher):
            problem = "compiled code has no cache, and this one may change what the function gives."
            raise at_function(function, problem, "Take out the cache, or COMPILE = True.")
    return adapters


def _refuse_wrong_answers(function: FunctionType, dispatcher: Any, decision: str) -> None:
    right = "a whole number" if decision == "discard" else "True or False"
    wrong = set(answers_of(dispatcher)) - {right}
    if wrong and decision in DECISIONS:
        raise at_function(function, *wrong_answer(decision, min(wrong)))


def _failing_line(error: Exception, code: Code, decision: str) -> SourceLine:
    """Return the innermost of the author's lines that numba names, which it lists first."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))  # without its colours
    files = {function.__code__.co_filename for function in code.reach().functions}
    by_path = {Path(file).resolve(): file for file in files}
    places = re.findall(r'File "(.+?)", line (\d+)', text) + re.findall(r"(\S+) \((\d+)\)", text)
    for file, line in places:
        if Path(file).resolve() in by_path:
            return by_path[Path(file).resolve()], int(line)
    return defined_at(code.functions[decision])


def _refusal(line: SourceLine, obstacles: list[Obstacle]) -> LoadError:
    """Word it by an obstacle at that line, or else by one that Python would fail on too."""
    likeliest = [obstacle for obstacle in obstacles if obstacle.line == line]
    likeliest += [obstacle for obstacle in obstacles if obstacle.fix]
    obstacle = next(iter(likeliest), Obstacle(line, f"`{quoted(line)}` is not compiled"))
    return LoadError(obstacle.problem.rstrip(".") + ".", obstacle.fix or _WAY_OUT, obstacle.line)
