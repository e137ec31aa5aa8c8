"""Wrap a compiled decision as the `int64(Seat)` function that the engine calls by its address."""

from collections.abc import Collection, Mapping
from types import FunctionType
from typing import Any

from gin_sim.simulator.engine.state import CALLS, DECISIONS
from gin_sim.simulator.jit.dispatchers import from_source
from gin_sim.simulator.jit.extending import register_jitable
from gin_sim.simulator.jit.intrinsics import as_float
from gin_sim.simulator.plugins.random_numbers import generators_of, start_numpy, start_random

# How a parameter of each type is read from its word in the policy.
_READ = {int: "{}", bool: "{} != 0", float: "as_float({})"}


@register_jitable(forceinline=True)
def _as_word(answer: Any) -> int:
    return answer + 0  # unlike `int`, addition compiles for an answer that might be None


def adapter(
    name: str,
    decide: Any,
    decision: str,
    keywords: Mapping[str, type] = {},
    draws: Collection[str] = (),
) -> FunctionType:
    """Return a function of the seat, which shows `decide` the seat's view alone.

    It gives the policy's parameters as `keywords`, and first starts the random numbers that the
    decision `draws`.
    """
    column = CALLS.index(decision)  # a policy has a column of parameters for each decision
    arguments = ["seat.player_view"]
    for row, (keyword, kind) in enumerate(keywords.items()):
        word = f"seat.policy.parameters[{row}, {column}]"
        arguments.append(f"{keyword}={_READ[kind].format(word)}")
    call = f"decide({', '.join(arguments)})"
    lines = [f"start_{generator}(seat.player_view)" for generator in generators_of(draws)]
    if decision in DECISIONS:
        lines.append(f"return as_word({call})")
    else:  # `after_hand` has no answer
        lines += [call, "return 0"]
    names = {"__name__": __name__, "as_float": as_float, "decide": decide, "as_word": _as_word}
    names |= {"start_numpy": start_numpy, "start_random": start_random}
    return from_source(f"def {name}(seat): {'; '.join(lines)}", names)
