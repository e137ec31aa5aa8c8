"""A rule book as the engine is given it."""

from typing import Any

from gin_sim.simulator.engine.rules import (
    LIMIT_FROM_UPCARD,
    AceUpcard,
    NextDealer,
    Opening,
    Rules,
    ShutoutPaidBy,
    Tie,
)
from gin_sim.simulator.jit.records import blanks, layout
from gin_sim.simulator.job.rulebook import RuleBook

_WORDS: dict[str, Any] = {
    "knock_limit": {"UPCARD": LIMIT_FROM_UPCARD},
    "opening": Opening,
    "next_dealer": NextDealer,
    "tie": Tie,
    "ace_upcard": AceUpcard,
    "shutout_paid_by": ShutoutPaidBy,
}


def engine_rules(rules: RuleBook) -> Rules:
    """Return the rules as the engine's structure, in which each word is a number."""
    settings = []
    for name in layout(Rules).names or ():
        setting = rules[name]
        if isinstance(setting, str):
            setting = _WORDS[name][setting.upper()]
        settings.append(setting)
    structures = blanks(Rules, 1)  # whose padding is zeros
    structures[0] = tuple(settings)
    return structures[0]
