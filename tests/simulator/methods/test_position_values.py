"""Games finished on the score sheet, against sums on paper and against games played in full."""

import numpy as np
import pytest

import gin_sim
from gin_sim.request.job_request import seat_table
from gin_sim.simulator.engine.rules import NOBODY
from gin_sim.simulator.methods import position_values

SIMPLES = ["simple"] * 3


def always(*results):
    """Hands that end in one of these ways, whoever plays them."""
    row = np.repeat(results, position_values.QUANTILES // len(results)).astype(np.int16)
    return np.tile(row, (3, 3, len(position_values.SITUATIONS), 1))


def ending(rules, scores, boxes, winner, points):
    """A game in which seat 0 has just played the dealer, seat 1."""
    game = seat_table(SIMPLES, {"rules": rules}).game
    game.rules = seat_table(SIMPLES, {"rules": rules}).setup.rules
    game.sheet.players, game.sheet.scores, game.sheet.boxes = (0, 1, 2), scores, boxes
    game.sheet.winner, game.hand.dealer = NOBODY, 1
    game.hand.winner, game.hand.showdown.points = winner, points
    return game


def test_a_hand_that_ends_the_game_is_worth_the_final_sheet():
    game = ending("club", (90, 40, 0), (3, 1, 0), winner=0, points=12)
    before = game.tobytes()
    mine, theirs = 102 + 4 * 25 + 100 + 100, 40 + 25
    assert position_values.worth_of_ending(game, 0, always(0), 1, 5) == (1, 2 * mine - theirs - 100)
    assert position_values.worth_of_ending(game, 2, always(0), 1, 5) == (
        0,
        -mine - theirs,
    )  # who pays it
    assert game.tobytes() == before


def test_the_loser_sits_out_the_hand_that_settles_the_game():
    game, coin = ending("cutthroat", (90, 90, 90), (0, 0, 0), winner=1, points=1), always(-31, 31)
    chances = [
        position_values.worth_of_ending(game, seat, coin, 7, 100_000).wins for seat in range(3)
    ]
    assert chances == pytest.approx([0, 0.5, 0.5], abs=0.005)


def test_two_endings_with_one_key_get_the_same_luck():
    results = always(-41, -11, 11, 41)
    less, more = (ending("cutthroat", (0, 0, 0), (0, 0, 0), 0, points) for points in (20, 30))
    gains = [
        position_values.worth_of_ending(more, 0, results, key, 1).wins
        - position_values.worth_of_ending(less, 0, results, key, 1).wins
        for key in range(500)
    ]
    assert set(gains) == {0, 1}


def test_a_game_of_void_hands_is_worth_nothing():
    game = ending("club", (50, 0, 0), (1, 0, 0), winner=NOBODY, points=0)
    assert position_values.worth_of_ending(game, 0, always(0), 1, 1000) == (0, 0)


@pytest.mark.parametrize(
    ("specs", "rules", "start"),
    [
        (["expert", "simple", "simple"], "club", ([85, 45, 10], 1, 2)),
        pytest.param(["expert", "marjj"], "eaai", ([88, 70], 0), marks=pytest.mark.slow),
    ],
)
def test_it_agrees_with_odds(specs, rules, start):
    seated = seat_table(specs, {"rules": rules, "seed": 1}, *start)
    on_paper = position_values.worth_of_start(
        seated, position_values.measure_hands(seated, 120_000), 200_000
    )
    played = gin_sim.odds(specs, *start, rules=rules, seed=1, games=60_000, workers=1)
    rates = [player["win_rate"] for player in played.summary["players"]]
    # docs/evidence.md gives errors of up to 0.7 points, and these samples add about 0.3.
    assert [each.wins for each in on_paper] == pytest.approx(rates, abs=0.01)


def test_extra_boxes_count_in_games_that_are_finished_on_paper():
    game = ending("club", (90, 10, 10), (3, 1, 1), winner=0, points=5)
    game.hand.showdown.extra_boxes = 1
    gin_for_two_more = always(30 + 2 * position_values.EXTRA_BOX + 1)
    mine, theirs = 125 + (3 + 2 + 3) * 25 + 100, 10 + 25
    assert position_values.worth_of_ending(game, 0, gin_for_two_more, 1, 5) == (
        1,
        2 * (mine - theirs),
    )
