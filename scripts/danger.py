"""Fit the factors of `danger` to the discards that `master` takes, and write danger_factors.py.

`danger` keeps its released values, so run this only to see how they were made. The model is a
logistic regression with a weight for each level of each trait, fitted by Newton's method.
An *offer* is a discard that `master` was asked about.
"""

from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from scipy import sparse, special

from gin_sim.request.job_request import seat_table
from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, next_hand, show
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.rulebook import PRESETS, preset
from gin_sim.simulator.plugins.words import danger_factors
from gin_sim.simulator.plugins.words.danger import TRAITS, Clues, clues_in, levels_of, tells_in

SEED = 36_000  # of the first table. Each of the others has the next
# How many offers each thrower makes under each preset. `simple` needs few, as it throws many cards
# that the others dare not.
OFFERS = {"simple": 30_000, "expert": 100_000, "master": 250_000}
RIDGE = 1.0  # which holds the factor of a rare level near 1
NEWTON_STEPS = 9
# The columns of an offer, after its clues.
CARD = len(Clues._fields)
WAS_TAKEN = CARD + 1
HEADING = '''"""The factor for each level of each trait in danger.py. `scripts.danger` wrote them.

Strategies play by these, so they never change.
"""
'''


@compiled
def _watch(game: GameState, setup: Setup, offers: Ints) -> None:
    """Play games until each row of `offers` has a discard by player 0 that met an answer."""
    filled = 0
    number = 0
    begin_game(game, setup, number)
    while filled < len(offers):
        if is_over(game.sheet):
            number += 1
            begin_game(game, setup, number)
        phase = game.hand.phase
        if phase == Phase.OVER:
            next_hand(game)
            continue
        mover, rival = mover_and_rival(game)
        move = choose_move(game)
        if phase == Phase.DISCARD and game.sheet.players[mover.number] == 0:
            show(game)
            for column, clue in enumerate(clues_in(mover.player_view)):
                offers[filled, column] = clue
            offers[filled, CARD] = move
        elif phase == Phase.DRAW and game.sheet.players[rival.number] == 0:
            offers[filled, WAS_TAKEN] = move
            filled += 1
        make_move(game, move)


def offers_to_master(thrower: str, rules: str, how_many: int, seed: int) -> Ints:
    """Return a row for each offer: the thrower's clues, the card, and 1 if it was taken."""
    masters = ["master"] * (int(preset(rules)["players"]) - 1)
    seated = seat_table([thrower, *masters], {"rules": rules, "seed": seed})
    offers = np.zeros((how_many, WAS_TAKEN + 1), np.int64)
    _watch(seated.game, seated.setup, offers)
    return offers


@compiled
def _write_levels(offers: Ints, levels: Ints) -> None:
    """Fill in `levels`, which has a row for each offer and a column for each trait."""
    for row, offer in enumerate(offers):
        clues = Clues(offer[0], offer[1], offer[2], offer[3], offer[4], offer[5], offer[6])
        for trait, level in enumerate(levels_of(clues, tells_in(clues), offer[CARD])):
            levels[row, trait] = level


def _design(offers: Ints) -> Any:
    """Return a sparse matrix with a row for each offer, and a 1 in the column of each level."""
    levels = np.zeros((len(offers), len(TRAITS)), np.int64)
    _write_levels(offers, levels)
    blocks = [
        sparse.eye(size, format="csr")[column]
        for size, column in zip(TRAITS.values(), levels.T, strict=True)
    ]
    return sparse.hstack(blocks, format="csr")


def fitted(offers: Ints) -> dict[str, Floats]:
    """Return each trait's factors, by level."""
    design = _design(offers)
    weights = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = special.expit(design @ weights)
        slope = design.T @ (offers[:, WAS_TAKEN] - chances) - RIDGE * weights
        curvature = design.T @ sparse.diags(chances * (1 - chances)) @ design
        weights += np.linalg.solve(curvature.toarray() + RIDGE * np.eye(len(weights)), slope)
    ends = np.cumsum(list(TRAITS.values()))
    return dict(zip(TRAITS, np.split(np.exp(weights), ends[:-1]), strict=True))


def _source(factors: dict[str, Floats]) -> str:
    """Return the text of danger_factors.py."""
    lines = [HEADING, "# fmt: off", "FACTORS = {"]
    indent = " " * 8
    for trait, by_level in factors.items():
        numbers = " ".join(f"{factor:#.4g}," for factor in by_level)
        wrapped = fill(numbers, width=100, initial_indent=indent, subsequent_indent=indent)
        lines += [f'    "{trait}": (', wrapped, "    ),"]
    return "\n".join([*lines, "}", "# fmt: on", ""])


def main() -> None:
    tables = [(thrower, rules) for rules in PRESETS for thrower in OFFERS]
    offers = [
        offers_to_master(thrower, rules, OFFERS[thrower], seed)
        for seed, (thrower, rules) in enumerate(tables, SEED)
    ]
    Path(danger_factors.__file__).write_text(_source(fitted(np.concatenate(offers))), "utf-8")


if __name__ == "__main__":
    main()
