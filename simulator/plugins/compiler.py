"""Compile an author's code, if we can vouch for all of it, into functions that the engine calls.

The code is first *translated*, into lines whose compiled meaning is Python's. *The list* is what
has a translation, and anything else is an *obstacle*. An *adapter* calls one decision as the engine
wants. `SecondAnswers` has Python make any decision in which the compiled code fails.
"""

import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from gin_sim.simulator.engine.state import Seat
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.jit.dispatchers import (
    TRANSLATION,
    address_of,
    as_part,
    compile_translation,
    machine_code,
)
from gin_sim.simulator.plugins.adapters import adapter
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.diagnosis import defined_at
from gin_sim.simulator.plugins.numbas_reading import has_only_functions, read_by_numba
from gin_sim.simulator.plugins.second_answers import SecondAnswers
from gin_sim.simulator.plugins.vouching.obstacles import Obstacle, quoted
from gin_sim.simulator.plugins.vouching.program import Program


class Uncompilable(Exception):
    """The code is to be played as Python, because of these obstacles."""

    def __init__(self, obstacles: list[Obstacle]) -> None:
        self.obstacles = obstacles


@dataclass
class Compiled:
    """The address of each decision, with all that must be kept for as long as it is called."""

    second_answers: SecondAnswers
    addresses: dict[str, int] = field(default_factory=dict)
    dispatchers: list[Any] = field(default_factory=list)


def obstacles_in(code: Code) -> list[Obstacle]:
    """Return all in the code that is not on the list, which takes no compiling to find."""
    try:
        _translated(code)
    except Uncompilable as error:
        return error.obstacles
    return []


def compile_code(code: Code) -> Compiled:
    """Compile every decision, or raise `Uncompilable`."""
    with warnings.catch_warnings(action="ignore"):
        if code.compile:
            adapters = read_by_numba(code, obstacles_in(code))
            compiled = Compiled(SecondAnswers(code, View.__annotations__, log=None))
        else:
            adapters, compiled = _compile_translation(code, _translated(code))
        for decision, compiled_adapter in adapters.items():
            entry = compiled.second_answers.wrapped(compiled_adapter, decision)
            compiled.addresses[decision] = address_of(entry, Seat)
            compiled.dispatchers.append(entry)
    return compiled


def _first_line(code: Code) -> SourceLine:
    return defined_at(next(iter(code.functions.values())))


def _line_named_in(
    error: Exception, lines: list[tuple[str, SourceLine | None]]
) -> SourceLine | None:
    """Return the author's line behind the first translated one that numba's error names."""
    for number in re.findall(rf'{TRANSLATION}(?:", line | \()(\d+)', str(error)):
        _, authors_line = lines[int(number) - 1]
        if authors_line:
            return authors_line
    return None


def _translated(code: Code) -> Program:
    """Return the code's translation, or raise `Uncompilable` with all its obstacles."""
    first_line = _first_line(code)
    if not has_only_functions(code):
        raise Uncompilable([Obstacle(first_line, "only plain functions are compiled")])
    try:
        program = Program(code.functions, code.parameters)
    except Exception as error:  # a fault of ours must never stop a file that Python can play
        raise Uncompilable([Obstacle(first_line, "gin-sim could not follow this code")]) from error
    if program.obstacles:
        raise Uncompilable(program.obstacles)
    return program


def _compile_translation(code: Code, program: Program) -> tuple[dict[str, Any], Compiled]:
    """Return each decision's adapter, compiled, and a `Compiled` that has no addresses yet."""
    lines = [line for translation in program.translations for line in translation.lines]
    names = program.shared.names
    adapters = {}
    try:
        log = compile_translation(lines, names, program.has_recursion)
        for decision, entry in program.entries.items():
            parameters = enumerate(code.parameters[decision])
            # A translated decision names its parameters p0, p1 and so on.
            keywords = {f"p{at}": parameter.kind for at, parameter in parameters}
            name = f"{decision}_{code.label}"
            adapted = adapter(name, names[entry.name], decision, keywords, code.draws)
            adapters[decision] = as_part(adapted)
            machine_code(adapters[decision], Seat)  # compile now, so that a failure is caught here
    except Exception as error:
        line = _line_named_in(error, lines) or _first_line(code)
        raise Uncompilable([Obstacle(line, f"`{quoted(line)}` could not be compiled")]) from error
    return adapters, Compiled(SecondAnswers(code, program.shared.written_fields, log))
