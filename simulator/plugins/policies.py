"""Seat a strategy, with values for its parameters, where the engine can ask it."""

from collections.abc import Mapping
from functools import partial

from gin_sim.simulator.engine.position import DECISIONS, Policy
from gin_sim.simulator.notation import Value
from gin_sim.simulator.plugins.compiling import compiled_decision
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.plugins.uncompiled import call_back_address, handle_for


def fill_policy(
    policy: Policy, strategy: Strategy, given: Mapping[str, Value], python: bool
) -> None:
    arguments = {decision: strategy.arguments(decision, given) for decision in DECISIONS}
    if python:
        functions = tuple(strategy.decisions[name].functions[name] for name in DECISIONS)
        bound = [partial(functions[row], **arguments[name]) for row, name in enumerate(DECISIONS)]
        policy.draw = policy.discard = policy.knock = call_back_address()
        policy.parameters[0, 0] = handle_for((functions, repr(arguments)), bound)
        return
    for row, decision in enumerate(DECISIONS):
        setattr(policy, decision, compiled_decision(strategy.decisions[decision], decision))
        policy.parameters[row, : len(arguments[decision])] = list(arguments[decision].values())
