"""One translated function, and how arguments meet its parameters.

A `Value` is translated code with its *kind*, which is what is known of its type. An *obstacle* is a
construct that we do not compile, for which `Unlisted` is raised.
"""

import inspect
from dataclasses import dataclass, field
from typing import Any

from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.plugins.vouching.constants import constant
from gin_sim.simulator.plugins.vouching.kinds import NEVER, Kind, Unlisted
from gin_sim.simulator.plugins.vouching.obstacles import Obstacle
from gin_sim.simulator.plugins.vouching.writer import Shared, Value

RESULT = "result"  # the key of a function's result, among the kinds of its variables


@dataclass(eq=False)
class Translation:
    """One function, for one set of kinds of its arguments."""

    name: str
    kinds: dict[Any, Kind] = field(default_factory=dict)  # of its variables, and its result
    lines: list[tuple[str, SourceLine | None]] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    callees: list["Translation"] = field(default_factory=list)
    makes_a_list: bool = False  # that nothing else refers to
    draws: bool = False  # whether it asks for random numbers itself

    @property
    def result(self) -> Kind:
        return self.kinds.get(RESULT, NEVER)

    def reached(self) -> list["Translation"]:
        """Return this one, and all that it calls at any depth."""
        reached = [self]
        for translation in reached:  # which grows as it is gone through
            for callee in translation.callees:
                if callee not in reached:
                    reached.append(callee)
        return reached


def bound(
    shared: Shared, function: Any, arguments: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    """Return a value for each of the function's parameters, in their order."""
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError:
        raise Unlisted("does not fit the function's parameters") from None
    values = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise Unlisted("calls a function that has starred parameters")
        values[name] = given.get(name) or constant(shared, parameter.default)
    return values
