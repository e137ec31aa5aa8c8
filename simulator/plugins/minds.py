"""Seat a strategy, with values for its parameters, where the engine can ask it."""

from collections.abc import Mapping
from functools import partial

from simulator.engine.position import DECISIONS, Mind
from simulator.notation import Value
from simulator.plugins.compiling import compiled_decision
from simulator.plugins.strategy import Strategy
from simulator.plugins.uncompiled import call_back_address, handle_for


def fill_mind(mind: Mind, strategy: Strategy, given: Mapping[str, Value], python: bool) -> None:
    arguments = {decision: strategy.arguments(decision, given) for decision in DECISIONS}
    if python:
        functions = tuple(strategy.decisions[name].functions[name] for name in DECISIONS)
        bound = [partial(functions[row], **arguments[name]) for row, name in enumerate(DECISIONS)]
        mind.draw = mind.discard = mind.knock = call_back_address()
        mind.parameters[0, 0] = handle_for((functions, repr(arguments)), bound)
        return
    for row, decision in enumerate(DECISIONS):
        setattr(mind, decision, compiled_decision(strategy.decisions[decision], decision))
        mind.parameters[row, : len(arguments[decision])] = list(arguments[decision].values())
