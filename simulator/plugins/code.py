"""One author's functions, with what identifies them and how they are to be run."""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from gin_sim.simulator.engine.state import CALLS
from gin_sim.simulator.jit.guards import guard
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.diagnosis import defined_at, from_exception
from gin_sim.simulator.plugins.fingerprint import Fingerprint
from gin_sim.simulator.plugins.lint import refuse_false_comparisons
from gin_sim.simulator.plugins.parameters import Parameter, parameters_of
from gin_sim.simulator.plugins.sandbox import Sandbox, inside
from gin_sim.simulator.plugins.state import StateWatch


@dataclass(frozen=True)
class Code:
    """The decisions that one file or one built-in defines. Two with one label are compiled once."""

    label: str  # follows all the code that is compiled, where the digests name a built-in
    built_in: bool  # only ours may go in the disk cache
    compile: bool | None  # the file's COMPILE
    code_digest: str = field(compare=False)
    data_digest: str = field(compare=False)
    is_opaque: bool = field(compare=False)
    draws: frozenset[str] = field(compare=False)  # see `Fingerprint.draws`
    functions: dict[str, Any] = field(compare=False)
    parameters: dict[str, list[Parameter]] = field(compare=False)
    sandbox: Sandbox | None = field(compare=False)
    # If the functions are a class's methods: that, and its objects by their parameters.
    player_class: type | None = field(compare=False)
    objects: dict[str, Any] = field(compare=False, init=False, default_factory=dict)
    # Those that the engine calls in Python, by decision and arguments.
    callbacks: dict[Any, Any] = field(compare=False, init=False, default_factory=dict)

    def bound(self, name: str, arguments: Mapping[str, Value]) -> Callable[[Any], Any]:
        """Return one of the functions, as a function of the view alone."""
        if not self.player_class:
            return partial(self.functions[name], **arguments)
        key = repr(arguments)
        if key not in self.objects:
            try:
                with inside(self.sandbox):
                    self.objects[key] = self.player_class(**arguments)
            except (Exception, SystemExit) as error:
                file, _ = defined_at(self.functions[name])
                raise from_exception(error, Path(file)) from None
        return getattr(self.objects[key], name)

    def reach(self) -> Fingerprint:
        """Follow all that the code can reach as it now stands."""
        return Fingerprint(_with_class(self.functions, self.player_class), by_name=True)

    def watch(self) -> StateWatch:
        """Begin to watch the code for a state, from how it now stands."""
        return StateWatch(self.functions, holdings=[self.player_class, self.objects])


def short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _with_class(functions: dict[str, Any], player_class: type | None) -> dict[str, Any]:
    return functions | {"class": player_class} if player_class else functions


def code_of(
    functions: dict[str, Any],
    built_in: bool,
    compile: bool | None = None,
    sandbox: Sandbox | None = None,
    player_class: type | None = None,
) -> Code:
    """Read the functions' parameters, take their fingerprint, and refuse any slip that shows."""
    is_python = compile is False or bool(player_class)
    decisions = [name for name in CALLS if name in functions]
    parameters = {name: parameters_of(functions[name], name, player_class) for name in decisions}

    # A saved job knows a built-in by its name, but compiled code must follow what is in it.
    reached = _with_class(functions, player_class)
    # `named` digests only the names of any built-ins, and `whole` digests their code too.
    named = Fingerprint(reached, by_name=True, is_python=is_python)
    whole = named
    if named.names_a_built_in and not is_python:
        whole = Fingerprint(reached, by_name=False)
    if not built_in:
        refuse_false_comparisons(named.functions, functions.values())
    for helper in named.jitted:
        guard(helper)  # adds checks of indexes and recursion to the author's `@njit` function

    # Code is opaque if it holds a value that cannot be digested. A random mark then makes its
    # digests unlike all others. Code that plays as Python always gets a label of its own.
    mark = secrets.token_hex() if named.is_opaque else ""
    label_mark = secrets.token_hex() if whole.is_opaque or is_python else mark
    types = [] if built_in else _parameter_types(parameters)
    lines = [] if built_in else _line_numbers(named)
    contents = whole.code.digest(), whole.data.digest()
    return Code(
        label=short_digest(*contents, types, lines, built_in, compile, label_mark),
        built_in=built_in,
        compile=compile,
        code_digest=short_digest(named.code.digest(), types, is_python, mark),
        data_digest=short_digest(named.data.digest(), mark),
        is_opaque=named.is_opaque,
        draws=frozenset(whole.draws),
        functions=functions,
        parameters=parameters,
        sandbox=sandbox,
        player_class=player_class,
    )


def _parameter_types(parameters: dict[str, list[Parameter]]) -> list[str]:
    return [parameter.kind.__name__ for listed in parameters.values() for parameter in listed]


def _line_numbers(fingerprint: Fingerprint) -> list[object]:
    """Return where the functions are. A message names a line, so moved code is compiled again."""
    codes = [function.__code__ for function in fingerprint.functions]
    return [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
