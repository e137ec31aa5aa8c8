"""Net points, and jobs that play for them."""

import numpy as np
import pandas as pd
import pytest

import gin_sim
from gin_sim.simulator.job.rulebook import PRESETS, read_rules

TABLE = ["simple:limit=5", "simple", "eaai"]
HASTY, PATIENT = "expert:judge=false", "expert:judge=false,until=4"


def settled(game, rules):
    """Each seat's net points in a row of games.csv, as the players would pay one another."""
    seats = range(rules["players"])
    finals = [game[f"seat_{seat}_final_score"] for seat in seats]
    shut_out = [seat for seat in seats if game[f"seat_{seat}_score"] == 0]
    net, winner, plain = [0 for _ in seats], game["winner"], list(finals)
    if shut_out and rules["shutout_paid_by"] == "shut_out":
        bonuses = len(shut_out) if rules["shutout_per_player"] else 1
        times = 2 if rules["shutout_doubles"] else 1
        plain[winner] = finals[winner] // times - bonuses * rules["shutout_bonus"]
        for seat in shut_out:
            penalty = (plain[winner] + rules["shutout_bonus"]) * times - plain[winner]
            net[seat], net[winner] = net[seat] - penalty, net[winner] + penalty
    return [net[seat] + sum(plain[seat] - other for other in plain) for seat in seats]


@pytest.mark.parametrize(
    "rules",
    [
        *({"preset": name} for name in PRESETS),
        {"preset": "club", "shutout_doubles": True, "gin_boxes": 2},
        {"preset": "club", "shutout_doubles": True, "shutout_paid_by": "all"},
        {"shutout_paid_by": "shut_out"},
    ],
    ids=str,
)
def test_net_points_are_what_the_saved_games_give(rules):
    table = TABLE[: read_rules(rules)["players"]]
    results = gin_sim.run(
        table, games=600, rules=rules, seed=1, out="a", save_games=True, report=False
    )
    games = pd.read_csv("a/games.csv")
    players = games.filter(like="player").to_numpy()
    net = np.array([settled(game, results.summary["rules"]) for game in games.to_dict("records")])
    found = results.players["net_points"]
    assert list(found) == pytest.approx([net[players == at].mean() for at in range(len(table))])
    assert found.sum() == pytest.approx(0, abs=1e-9)
    by_seat = results.tables["seats"].query("player == 'simple'")["net_points"]
    expected = [net[players[:, seat] == 1, seat].mean() for seat in range(len(table))]
    assert list(by_seat) == pytest.approx(expected)
    for look in results.tables["settling"].query("player == 'simple'").itertuples():
        assert look.net_points == pytest.approx(
            net[: look.games][players[: look.games] == 1].mean()
        )


def test_an_unfinished_game_settles_nothing():
    results = gin_sim.run(["random"] * 3, games=3, seed=1, rule={"target": 1000, "knock_limit": 0})
    assert results.summary["unfinished"] == 3 and results.players["mean_score"].sum() > 0
    assert list(results.players["net_points"]) == [0, 0, 0]


def test_the_two_objectives_rank_the_other_way_round_and_say_so():
    def compare(objective):
        options = {"rules": "club", "games": 9000, "seed": 1, "objective": objective}
        return gin_sim.compare([HASTY, PATIENT], "greedy", **options)

    wins, points = compare("wins"), compare("points")
    assert list(wins.players["name"]) == list(points.players["name"])[::-1] == [PATIENT, HASTY]
    assert f"Playing for points, {HASTY} is better" in wins.finding
    assert f"Playing for wins, {PATIENT} is better" in points.finding
    assert points.summary["objective"] == "points"
    gap = -np.diff(points.players["net_points"])[0]
    assert points.summary["pairs"][0]["difference"] == pytest.approx(gap)
    assert points.charts["ranking"].axes[0].get_xlabel() == "Net points a game"


def test_a_sweep_and_a_tune_choose_by_their_objective():
    options = {"against": "greedy", "rules": "club", "seed": 1, "objective": "points"}
    sweep = gin_sim.sweep(f"{HASTY},until=4..50..46", games=6000, **options)
    assert list(sweep.best["until"]) == [50] and "Playing for wins, until=4" in sweep.finding
    tune = gin_sim.tune("simple:limit=0..9", generations=2, games=150, **options).summary
    change = tune["after"]["net_points"] - tune["before"]["net_points"]
    assert tune["gain"]["difference"] == pytest.approx(change)


def test_precision_is_in_the_units_of_the_objective():
    found = gin_sim.compare(TABLE[:2], "eaai", objective="points", precision=8, seed=1).summary
    assert found["precision"]["reached"] and 5 < found["precision"]["widest"] <= 8
    assert all(pair["high"] - pair["low"] <= 16 for pair in found["pairs"])


def test_players_who_play_alike_are_not_told_apart_by_points():
    found = gin_sim.compare(
        ["simple:limit=9", "simple"], games=300, objective="points", seed=1
    ).summary
    (pair,) = found["pairs"]
    assert pair["verdict"] == "unclear" and pair["low"] < pair["difference"] == 0 < pair["high"]
