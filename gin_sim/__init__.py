"""gin-sim: simulate Cutthroat Gin Rummy, and write strategies for it.

`__all__` is the public API. Names load when first used, so that importing this is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gin_sim.api import compare, load, odds, resume, run, sweep, tune
    from gin_sim.reports.results import Results
    from gin_sim.simulator.engine.cards import (
        DECK,
        NO_CARD,
        bit,
        count,
        each,
        has,
        make_card,
        rank_of,
        same_ranks,
        suit_of,
        value_of,
    )
    from gin_sim.simulator.engine.lookahead import sample_deal
    from gin_sim.simulator.engine.melds import (
        best_discard,
        deadwood,
        meldable,
        melded,
        melds,
        total_value,
    )
    from gin_sim.simulator.engine.rules import AceUpcard, NextDealer, Opening, Outcome, Tie
    from gin_sim.simulator.engine.showdown import layoffs
    from gin_sim.simulator.engine.view import Phase, View, random_below, random_card, random_float
    from gin_sim.simulator.errors import BadInput, JobFailed
    from gin_sim.simulator.notation import card_name, card_names, cards
    from gin_sim.simulator.plugins.play_out import play_out

# Where the names are looked for, lightest first: a strategy never pays for the API's imports.
_MODULES = (
    "gin_sim.simulator.errors",
    "gin_sim.simulator.notation",
    "gin_sim.simulator.engine.cards",
    "gin_sim.simulator.engine.melds",
    "gin_sim.simulator.engine.rules",
    "gin_sim.simulator.engine.showdown",
    "gin_sim.simulator.engine.view",
    "gin_sim.simulator.engine.lookahead",
    "gin_sim.simulator.plugins.play_out",
    "gin_sim.api",
)

# fmt: off
__all__ = [  # noqa: RUF022 (by subject)
    "run", "compare", "sweep", "tune", "odds", "resume", "load", "Results", "BadInput", "JobFailed",
    "View", "Phase", "Outcome", "Opening", "NextDealer", "Tie", "AceUpcard",
    "DECK", "NO_CARD", "make_card", "rank_of", "suit_of", "value_of",
    "bit", "has", "count", "each", "same_ranks", "total_value", "cards", "card_name", "card_names",
    "deadwood", "best_discard", "meldable", "melded", "melds", "layoffs",
    "random_below", "random_float", "random_card", "sample_deal", "play_out",
]
# fmt: on

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in map(import_module, _MODULES if name in __all__ else ()):
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module 'gin_sim' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
