"""Seat a strategy, with values for its parameters, where the engine can ask it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import has
from gin_sim.simulator.engine.decisions import ask_policy
from gin_sim.simulator.engine.hand import IllegalDiscard, legal_discards
from gin_sim.simulator.engine.state import CALLS, MOST_PARAMETERS, PLAIN, Hand, Policy, Seat
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import clear_structure, copy_structure, scratch
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.callbacks import (
    Callback,
    answering,
    call_back_address,
    python_answer,
)
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.gate import address_for
from gin_sim.simulator.plugins.owners import BUILT_INS, module_name
from gin_sim.simulator.plugins.parameters import as_word
from gin_sim.simulator.plugins.strategy import Strategy

_ROW_BYTES = layout(Policy)["parameters"].itemsize // MOST_PARAMETERS
_scratch_seat, _scratch_hand = scratch(Seat), scratch(Hand)


def fill_policy(
    policy: Policy, strategy: Strategy, given: Mapping[str, Value], python: bool
) -> None:
    """Fill in the policy. It stays valid only while the caller keeps the strategy alive.

    `given` has values for the strategy's parameters. If `python` is true, every decision is made in
    Python, even one that could be compiled.
    """
    policy.after_hand = 0
    policy.on_new_game = 0
    policy.used_bytes = 0
    for name, code in strategy.decisions.items():
        arguments = strategy.arguments(name, given)
        if not python and _is_plain(code, name):
            # PLAIN is no real address: it tells the engine to make `simple`'s move itself.
            _set_call(policy, name, address=PLAIN, parameters=[])
            continue
        address = None if python else address_for(code, name)
        if address:
            words = [as_word(value) for value in arguments.values()]
            _set_call(policy, name, address, parameters=words)
        else:
            # All Python decisions share one address, and are told apart by a handle.
            address = call_back_address()
            handle = _callback(code, name, arguments).handle
            _set_call(policy, name, address, parameters=[handle])


def _callback(code: Code, name: str, arguments: dict[str, Value]) -> Callback:
    """Return the engine's way to a decision in Python, which the code keeps alive."""
    key = name, repr(arguments)
    if key not in code.callbacks:
        answer = python_answer(code, name, arguments)
        code.callbacks.setdefault(key, answering(answer, may_load=True))
    return code.callbacks[key]


def _is_plain(code: Code, name: str) -> bool:
    """Tell whether it is `simple`'s draw or discard, which the engine makes for itself."""
    is_simple = code.built_in and module_name(code.functions[name]) == f"{BUILT_INS}.simple"
    return is_simple and name != "knock"


def _set_call(policy: Policy, name: str, address: int, parameters: Sequence[int]) -> None:
    setattr(policy, name, address)
    policy.parameters[: len(parameters), CALLS.index(name)] = parameters
    unused_bytes = (MOST_PARAMETERS - len(parameters)) * _ROW_BYTES
    policy.used_bytes = max(policy.used_bytes, layout(Policy).itemsize - unused_bytes)


@compiled
def policy_answer(policy: NDArray[np.void], views: NDArray[np.void]) -> tuple[int, bool]:
    """Return the policy's move, and whether that is a card. A failure leaves the view alone.

    Each argument is an array of one item, because a call from Python is far quicker with an array
    than with a bare structure.
    """
    view = views[0]
    seat = _scratch_seat()
    hand = _scratch_hand()  # only so that the legal discards can be found
    clear_structure(seat)
    copy_structure(seat.policy, policy[0])
    copy_structure(seat.player_view, view)
    seat.number = view.seat
    seat.cards = view.hand
    hand.taken = view.taken
    move = ask_policy(view.phase, seat)
    is_card = view.phase == Phase.DISCARD
    # A set of cards is a 64-bit word, so only a move within the word can be looked up in it.
    if is_card and not (0 <= move < 64 and has(legal_discards(hand, seat), move)):
        raise IllegalDiscard(move)
    # The strategy may have changed its memory or its random state, which the caller's view keeps.
    copy_structure(view, seat.player_view)
    return move, is_card
