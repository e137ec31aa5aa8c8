"""gin-sim: simulate Cutthroat Gin Rummy, and write strategies for it.

`__all__` is the public API. Names load when first used, so that importing this is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gin_sim.advice.api import advise
    from gin_sim.advice.positions import position
    from gin_sim.asking import ask
    from gin_sim.catalogue import decision_of
    from gin_sim.checking import check
    from gin_sim.game import Game
    from gin_sim.jobs.compare import compare
    from gin_sim.jobs.odds import odds
    from gin_sim.jobs.run import run
    from gin_sim.jobs.solve import solve
    from gin_sim.jobs.sweep import sweep
    from gin_sim.jobs.train import train
    from gin_sim.jobs.tune import tune
    from gin_sim.replaying import replay
    from gin_sim.rl import env
    from gin_sim.running.results import Results
    from gin_sim.running.saved import load, resume
    from gin_sim.scoring import score
    from gin_sim.simulator.engine.cards import DECK, NO_CARD, count, each, make_card, same_ranks
    from gin_sim.simulator.engine.lookahead import sample_deal
    from gin_sim.simulator.engine.melds import deadwood, meldable, melded, melds, total_value
    from gin_sim.simulator.engine.rules import AceUpcard, NextDealer, Opening, Outcome, Tie
    from gin_sim.simulator.engine.showdown import layoffs
    from gin_sim.simulator.engine.view import Phase, View, random_below, random_card, random_float
    from gin_sim.simulator.errors import BadInput, JobFailed
    from gin_sim.simulator.notation import card_names
    from gin_sim.simulator.plugins.helpers import (
        best_discard,
        bit,
        card,
        card_name,
        cards,
        has,
        rank_of,
        suit_of,
        value_of,
    )
    from gin_sim.simulator.plugins.play_out import play_out
    from gin_sim.strategies._learned import learned_player
    from gin_sim.tui.api import play

# fmt: off
__all__ = [  # noqa: RUF022 (by subject)
    "run", "compare", "sweep", "tune", "odds", "solve", "train", "resume", "load", "Results",
    "play", "advise", "score", "replay", "check", "Game", "ask", "position", "env",
    "decision_of", "learned_player", "BadInput", "JobFailed",
    "View", "Phase", "Outcome", "Opening", "NextDealer", "Tie", "AceUpcard",
    "DECK", "NO_CARD", "make_card", "rank_of", "suit_of", "value_of", "bit", "has", "count", "each",
    "same_ranks", "total_value", "card", "cards", "card_name", "card_names",
    "deadwood", "best_discard", "meldable", "melded", "melds", "layoffs",
    "random_below", "random_float", "random_card", "sample_deal", "play_out",
]
# fmt: on

# The module of each name. A strategy that imports a helper never pays for the API's imports.
_MODULES = {
    "jobs.run": "run",
    "jobs.odds": "odds",
    "jobs.compare": "compare",
    "jobs.sweep": "sweep",
    "jobs.tune": "tune",
    "jobs.solve": "solve",
    "jobs.train": "train",
    "running.saved": "resume load",
    "running.results": "Results",
    "advice.api": "advise",
    "advice.positions": "position",
    "tui.api": "play",
    "scoring": "score",
    "replaying": "replay",
    "checking": "check",
    "game": "Game ask",
    "rl": "env",
    "catalogue": "decision_of",
    "strategies._learned": "learned_player",
    "simulator.errors": "BadInput JobFailed",
    "simulator.notation": "card_names",
    "simulator.plugins.helpers": (
        "rank_of suit_of value_of bit has best_discard card cards card_name"
    ),
    "simulator.engine.cards": ("DECK NO_CARD make_card count each same_ranks"),
    "simulator.engine.melds": "total_value deadwood meldable melded melds",
    "simulator.engine.rules": "Outcome Opening NextDealer Tie AceUpcard",
    "simulator.engine.showdown": "layoffs",
    "simulator.engine.view": "View Phase random_below random_float random_card",
    "simulator.engine.lookahead": "sample_deal",
    "simulator.plugins.play_out": "play_out",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"gin_sim.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'gin_sim' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
