"""The solver, on games whose answers are known or can be found by slow and obvious means."""

import numpy as np
import pytest
from scipy.optimize import linprog

from gin_sim.simulator.methods.equilibria import populations, solver

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], float)
THIRD = 1 / 3
# Somebody must volunteer, at a cost of a half. Staying out pays if both others' chance of staying
# out, squared, is under a half.
VOLUNTEERS = np.array([[[0.5, 0.5], [0.5, 0.5]], [[1, 1], [1, 0]]])

KNOWN = {
    "a dominant strategy": ([[3, 0], [5, 1]], {(0, 1): True}),
    "rock-paper-scissors": (ROCK_PAPER_SCISSORS, {(THIRD, THIRD, THIRD): False}),
    "the same, where a tie costs": (ROCK_PAPER_SCISSORS - np.eye(3) / 4, {(THIRD,) * 3: True}),
    "the same, where a tie pays": (ROCK_PAPER_SCISSORS + np.eye(3) / 4, {(THIRD,) * 3: False}),
    "coordination": ([[2, 0], [0, 1]], {(1, 0): True, (0, 1): True, (THIRD, 2 * THIRD): False}),
    "hawk and dove": ([[-1, 2], [0, 1]], {(0.5, 0.5): True}),
    "volunteers": (VOLUNTEERS, {(1 - 0.5**0.5, 0.5**0.5): True}),
    # The first one's lead at a share p is 3 - 16p + 16p², which is 0 at a quarter and at three.
    "two mixes of one pair": (
        [[[3, -5], [-5, 3]], [[0, 0], [0, 0]]],
        {(1, 0): True, (0.25, 0.75): True, (0.75, 0.25): False},
    ),
    "a copy": ([[3, 0, 0], [5, 1, 1], [5, 1, 1]], {(0, 1, 0): True}),
    "a tie that an outsider wins": ([[1, 0], [1, 1]], {(1, 0): False, (0, 1): True}),
    "nothing matters": (np.zeros((3, 3, 3)), {(1, 0, 0): True}),
}


def for_three(pairwise):
    """The game in which each seat plays the game for two against both of the others."""
    return pairwise[:, :, None] + pairwise[:, None, :]


@pytest.mark.parametrize("game", KNOWN)
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-4, THIRD), (300, -70)])
def test_it_finds_every_known_equilibrium_and_no_other(game, scale, shift):
    table, expected = KNOWN[game]
    table = np.array(table, float) * scale + shift
    for payoffs in [table, for_three(table)] if table.ndim == 2 else [table]:
        found, searched_up_to = solver.solve(payoffs)
        assert searched_up_to == len(payoffs)
        found = sorted((tuple(mix), stable) for mix, stable in found)
        assert [stable for _, stable in found] == [expected[mix] for mix in sorted(expected)]
        assert np.allclose([mix for mix, _ in found], sorted(expected), atol=1e-8)


def random_game(strategies, seed):
    payoffs = np.random.default_rng(seed).normal(size=(strategies,) * 3)
    return payoffs + payoffs.swapaxes(1, 2)


def earned(payoffs, mix):
    return np.einsum("ijk,j,k->i", payoffs, mix, mix)


def motion(payoffs, mix):
    """The replicator equation, from its definition."""
    return mix * (earned(payoffs, mix) - mix @ earned(payoffs, mix))


def derivative_of_motion(payoffs, mix):
    nudges = 1e-6 * (np.eye(len(mix))[:-1] - np.eye(len(mix))[-1])
    changes = [motion(payoffs, mix + nudge) - motion(payoffs, mix - nudge) for nudge in nudges]
    return np.array(changes)[:, :-1] / 2e-6


@pytest.mark.parametrize("strategies", [2, 3, 4, 5])
def test_no_equilibrium_of_a_random_game_is_missed(strategies):
    """Their indices add up to 1, by a theorem of Poincaré and Hopf, so a missing one would show."""
    counts = []
    for seed in range(30):
        payoffs = random_game(strategies, seed)
        indices = []
        for mix, stable in solver.solve(payoffs).equilibria:
            assert earned(payoffs, mix).max() - mix @ earned(payoffs, mix) < 1e-7
            derivative = derivative_of_motion(payoffs, mix)
            assert stable == (np.linalg.eigvals(derivative).real < 0).all()
            indices.append(np.sign(np.linalg.det(-derivative)))
        assert sum(indices) == 1
        counts.append(len(indices))
    assert max(counts) >= 3


def test_where_there_are_too_many_mixes_to_try_it_says_so_and_follows_populations(monkeypatch):
    monkeypatch.setattr(solver, "MOST_SUPPORTS", 100)
    half = np.random.default_rng(4).normal(size=(9, 9))
    payoffs = half - half.T  # what one wins the other loses, so a linear program has the answer
    answer = linprog(np.zeros(9), payoffs, np.zeros(9), np.ones((1, 9)), [1]).x
    assert np.count_nonzero(answer) > 2
    ((mix, stable),), searched_up_to = solver.solve(payoffs)
    assert (searched_up_to, stable) == (2, False)
    assert mix == pytest.approx(answer, abs=1e-6)


def test_populations_end_on_their_own_side_of_the_tipping_point():
    first, second = populations.endings(for_three(np.array([[3.0, 0], [0, 1]])))
    assert (first.survivors, second.survivors) == ((0,), (1,))
    assert first.share_of_starts == pytest.approx(0.75, abs=0.1)
    assert first.path[0, 0] > 0.25 > second.path[0, 0]


def test_a_population_settles_on_a_stable_mix_and_circles_an_unstable_one():
    (settled,) = populations.endings(VOLUNTEERS)
    assert settled.path[1, -1] == pytest.approx(0.5**0.5, abs=0.01)
    (circling,) = populations.endings(ROCK_PAPER_SCISSORS)
    assert circling.mix == pytest.approx([THIRD] * 3, abs=0.03)
    # The product of the shares is constant on each circuit of rock-paper-scissors.
    products = circling.path.prod(axis=0)
    assert products == pytest.approx(products[0], rel=0.1)
    assert np.ptp(circling.path[0, -100:]) > 0.1
