"""Look-ahead on top of `master`: our strongest player.

Where `master` finds some moves close, it guesses hands for the opponent, and keeps those in which
the network would have made much the same last discard. In each, the network plays both sides up to
its own next discard, and values what it has then. Where it may knock, the hands are played to the
end. All of this is in integers, so a seed gives the same games on any processor.

It guesses by a table that `python -m scripts.champion` fits, on `master`'s games against `expert`,
`marjj`, `simple` and itself.

Playing all moves in the same guessed deals, and dropping beaten ones on the way, are ideas from
jdh8's gin-rummy-engine.
"""

from pathlib import Path
from typing import Annotated

from gin_sim import View
from gin_sim.simulator.jit.vectors import lined_up
from gin_sim.simulator.network.clues import GUESSER
from gin_sim.simulator.network.race import winning_move
from gin_sim.simulator.network.weights import read_weights

from .simple import Limit, Until

Samples = Annotated[int, (1, 100_000), "The most hands that it guesses for one decision"]

SAMPLES = 224
NETWORK = read_weights(Path(__file__).with_name("master.weights"))
ODDS = read_weights(Path(__file__).with_suffix(".weights"), GUESSER)


def draw(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> bool:
    return winning_move(lined_up(NETWORK), ODDS[0], view, limit, until, samples) == 1


def discard(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> int:
    return winning_move(lined_up(NETWORK), ODDS[0], view, limit, until, samples)


def knock(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> bool:
    return winning_move(lined_up(NETWORK), ODDS[0], view, limit, until, samples) == 1
