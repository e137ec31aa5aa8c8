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
    settings = tuple(
        _WORDS[name][value.upper()] if isinstance(value := rules[name], str) else value
        for name in layout(Rules).names or ()
    )
    record: Any = blanks(Rules, 1)  # whose padding is zeros
    record[0] = settings
    return record[0]
