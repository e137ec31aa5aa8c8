"""The rehearsals of jit/ahead.py that any job needs: the engine, and the built-in players."""

from functools import partial

from gin_sim.simulator.engine.blocks import Setup, play_games
from gin_sim.simulator.engine.state import GameState, Policy
from gin_sim.simulator.jit.ahead import Rehearsal
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.tally import new_details, new_totals
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.runner.seated_table import NO_HANDS, NO_SHEETS


def play_no_games() -> None:
    (totals,) = new_totals(1)
    (details,) = new_details()
    play_games(blank(Setup), 0, 0, blank(GameState), totals, details, NO_SHEETS, NO_HANDS)


def seating_of(built_in: str) -> Rehearsal:
    return partial(_seat, built_in)


def _seat(built_in: str) -> None:
    fill_policy(blank(Policy), catalogue.find(built_in), given={}, python=False)
