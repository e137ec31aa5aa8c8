"""The judge's rehearsals, for jit/ahead.py."""

import numpy as np

from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.records import blank, blanks, layout
from gin_sim.simulator.methods.advice.hidden_hands import guess_hands
from gin_sim.simulator.methods.advice.opponent_model import CHAMPIONS_GUESSER
from gin_sim.simulator.methods.advice.play_outs import (
    ENDINGS_SHAPE,
    NETWORK,
    Deals,
    Valuer,
    play_lines,
)
from gin_sim.simulator.methods.advice.reasons.roads import knock_in_two, to_gin
from gin_sim.simulator.methods.advice.survey import WATCHER
from gin_sim.simulator.methods.advice.tales import Tale
from gin_sim.simulator.runner.rehearsals import seating_of


def play_no_lines() -> None:
    no_lines = np.zeros((0, 0), np.int64)
    one_hand = np.zeros(1, np.int64)
    deals = Deals(one_hand, shuffles=one_hand, unseen=0, burial_rates=np.zeros(1), last_turn=0)
    no_results = np.zeros((0, 0, 0, 0), np.int16)
    valuer = Valuer(NETWORK, no_results, key=0, endings=np.zeros(ENDINGS_SHAPE))
    no_tales = np.zeros((0, 0), layout(Tale))
    play_lines(no_lines, blank(View), deals, valuer, blank(GameState), no_tales)


def guess_no_hands() -> None:
    no_hands = np.zeros((0, 0), np.int64)
    no_features = np.zeros((0, 0, 0))
    guess_hands(blanks(View, 0), CHAMPIONS_GUESSER, 0.0, no_hands, no_features)


def find_no_roads() -> None:
    to_gin(held=0, unseen=0)
    knock_in_two(kept=0, unseen=0, limit=0)


# These are the slowest to compile of all that the judge needs after its own player.
JUDGES_REHEARSALS = (play_no_lines, guess_no_hands, find_no_roads, seating_of(WATCHER))
