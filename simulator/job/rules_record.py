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

_WORDS = {"upcard": LIMIT_FROM_UPCARD} | {
    word.name.lower(): word.value
    for word in (*Opening, *NextDealer, *Tie, *AceUpcard, *ShutoutPaidBy)
}


def rules_record(rules: RuleBook) -> Rules:
    settings = tuple(
        _WORDS.get(str(rules[name]), rules[name]) for name in layout(Rules).names or ()
    )
    record: Any = blanks(Rules, 1)  # whose padding is zeros
    record[0] = settings
    return record[0]
