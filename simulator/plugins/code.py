"""One author's functions, with what identifies them and how they are to be run."""

import hashlib
import secrets
from collections.abc import Callable, Container, Mapping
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
from gin_sim.simulator.plugins.syntax import counters


@dataclass(frozen=True)
class Code:
    """Two with the same label are compiled once."""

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
        """One of the functions, as a function of the view alone."""
        if not self.player_class:
            return partial(self.functions[name], **arguments)
        if (key := repr(arguments)) not in self.objects:
            try:
                with inside(self.sandbox):
                    self.objects[key] = self.player_class(**arguments)
            except (Exception, SystemExit) as error:
                raise from_exception(error, Path(defined_at(self.functions[name])[0])) from None
        return getattr(self.objects[key], name)

    def reach(self, but: Container[str] = ()) -> Fingerprint:
        """All that it can reach as Python, and so all in which it could keep a state."""
        held = {"class": self.player_class, "objects": self.objects}
        return Fingerprint(
            self.functions | held, by_name=True, is_python=True, but=but, snapshot=True
        )

    def snapshots(self) -> tuple[object, object]:
        """Of all that it holds, and of all but the variables that only count."""
        whole = self.reach()
        counted = counters([function.__code__ for function in whole.functions])
        rest = self.reach(but=counted) if counted else whole
        return (whole.data.digest(), whole.is_opaque), (rest.data.digest(), rest.is_opaque)


def short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def code_of(
    functions: dict[str, Any],
    built_in: bool,
    compile: bool | None = None,
    sandbox: Sandbox | None = None,
    player_class: type | None = None,
) -> Code:
    is_python = compile is False or bool(player_class)
    parameters = {
        name: parameters_of(functions[name], name, player_class)
        for name in CALLS
        if name in functions
    }
    reached = functions | ({"class": player_class} if player_class else {})
    named = Fingerprint(reached, by_name=True, is_python=is_python)
    whole = (
        Fingerprint(reached, by_name=False) if named.names_a_built_in and not is_python else named
    )
    if not built_in:
        refuse_false_comparisons(named.functions)
    for helper in named.jitted:
        guard(helper)
    unique = secrets.token_hex() if named.is_opaque else ""
    kinds = [] if built_in else [p.kind.__name__ for listed in parameters.values() for p in listed]
    # A message names a line, so code that has only moved is compiled again.
    codes = [] if built_in else [function.__code__ for function in named.functions]
    lines = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
    label = short_digest(
        *(whole.code.digest(), whole.data.digest(), kinds, lines, built_in, compile),
        secrets.token_hex() if whole.is_opaque or is_python else unique,
    )
    return Code(
        label,
        built_in,
        compile,
        code_digest=short_digest(named.code.digest(), kinds, is_python, unique),
        data_digest=short_digest(named.data.digest(), unique),
        is_opaque=named.is_opaque,
        draws=frozenset(whole.draws),
        functions=functions,
        parameters=parameters,
        sandbox=sandbox,
        player_class=player_class,
    )
