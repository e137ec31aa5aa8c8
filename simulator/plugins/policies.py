"""Seat a strategy, with values for its parameters, where the engine can ask it."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from gin_sim.simulator.engine.decisions import ask_policy
from gin_sim.simulator.engine.state import CALLS, MOST_PARAMETERS, PLAIN, Policy, Seat
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_record, scratch
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.callbacks import Callback, as_move, call_back_address, handle_for
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.compiler import compiled_decision
from gin_sim.simulator.plugins.owners import BUILT_INS, module_name
from gin_sim.simulator.plugins.random_numbers import seeded
from gin_sim.simulator.plugins.strategy import Strategy

_ROW_BYTES = layout(Policy)["parameters"].itemsize // MOST_PARAMETERS
_scratch_seat = scratch(Seat)


def fill_policy(
    policy: Policy, strategy: Strategy, given: Mapping[str, Value], python: bool
) -> None:
    """The policy can be asked for as long as the strategy is kept."""
    policy.after_hand = policy.used_bytes = 0
    for name, code in strategy.decisions.items():
        arguments = strategy.arguments(name, given)
        if python or code.is_python:
            key = name, repr(arguments)
            if key not in code.answers:
                answer = python_answer(code, name, arguments)
                code.answers.setdefault(key, (answer, handle_for(answer)))
            set_call(policy, name, call_back_address(), [code.answers[key][1]])
        elif _is_plain(code, name):
            set_call(policy, name, PLAIN)
        else:
            words = [_as_word(value) for value in arguments.values()]
            set_call(policy, name, compiled_decision(code, name), words)


def _is_plain(code: Code, name: str) -> bool:
    function: Any = code.functions[name]
    return code.built_in and name != "knock" and module_name(function) == f"{BUILT_INS}.simple"


def set_call(policy: Policy, name: str, address: int, parameters: Sequence[int] = ()) -> None:
    setattr(policy, name, address)
    policy.parameters[: len(parameters), CALLS.index(name)] = parameters
    unused = (MOST_PARAMETERS - len(parameters)) * _ROW_BYTES
    policy.used_bytes = max(policy.used_bytes, layout(Policy).itemsize - unused)


def _as_word(value: Value) -> int:
    return struct.unpack("q", struct.pack("d", value))[0] if isinstance(value, float) else value


def python_answer(code: Code, name: str, arguments: Mapping[str, Value]) -> Callback:
    function: Any = code.functions[name]
    return seeded(lambda view: as_move(function(view, **arguments), name), code.draws)


@compiled
def policy_answer(policies: Any, views: Any) -> int:
    """The first policy's move in the first view, whose memory and stream it moves on."""
    seat = _scratch_seat()
    copy_record(seat.policy, policies[0])
    copy_record(seat.player_view, views[0])
    move = ask_policy(seat.player_view.phase, seat)
    copy_record(views[0], seat.player_view)
    return move
