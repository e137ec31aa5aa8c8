"""Whole games: under the referee's eye, against their run's tallies, and against known figures."""

import copy
from collections import Counter

import pandas as pd
import pytest
from support import referee

import gin_sim
from gin_sim.simulator.job.rulebook import PRESETS

HOUSE = "club --rule big_gin_bonus=31 --rule knocker_lays_off=true --rule target=300"
ODDITIES = (
    "oklahoma --rule tie=knocker --rule ace_upcard=one --rule last_discard=true "
    "--rule shutout_doubles=true --rule gin_boxes=2 --rule undercut_boxes=1"
)


@pytest.mark.parametrize("rules", [*PRESETS, HOUSE, ODDITIES])
def test_replayed_games_keep_the_rules_and_add_up_to_their_run(cli, rules):
    table = "simple:limit=3 eaai" + " simple:until=4" * (rules not in ("eaai", "standard"))
    run = cli.json(
        f"run {table} --rules {rules} --games 12 --seed 5 --out a --no-report --save-games"
    )
    games = cli.games("a --game 0..11")
    for game in games:
        referee.check_game(game, run["rules"])

    hands = [hand for game in games for hand in game["hands"]]
    assert Counter(run["hands"]) == Counter(hand["outcome"] for hand in hands) + Counter(
        total=len(hands),
        turns=sum(len(hand["turns"]) for hand in hands),
        points=sum(hand["points"] for hand in hands),
    )
    assert run["shutouts"] == sum(0 in game["scores"] for game in games)
    for player in run["players"]:
        seats = [(game, game["players"].index(player["name"])) for game in games]
        assert player["wins"] == sum(game["winner"] == seat for game, seat in seats)
        total = sum(game["final_scores"][seat] for game, seat in seats)
        assert player["mean_score"] == pytest.approx(total / len(games))

    rows = pd.read_csv("a/games.csv")
    assert rows["winner"].tolist() == [game["winner"] for game in games]
    assert rows["hands"].tolist() == [len(game["hands"]) for game in games]
    assert rows.filter(like="final").to_numpy().tolist() == [game["final_scores"] for game in games]


def test_the_referee_accepts_void_hands(cli):
    (game,) = cli.games("random random simple:limit=0 --seed 1")
    assert any(hand["outcome"] == "void" for hand in game["hands"])
    referee.check_game(game, cli.json("rules --rules cutthroat"))


DOCTORINGS = {
    "points": lambda game, hand: hand.update(points=hand["points"] + 1),
    "winner": lambda game, hand: hand.update(winner=1 - hand["winner"]),
    "dealer": lambda game, hand: hand.update(first=1, dealer=0),
    "discard": lambda game, hand: hand["turns"][0].update(discard=hand["dealer_cards"][0]),
    "draw": lambda game, hand: hand["turns"][0].update(drew=hand["dealer_cards"][0]),
    "early knock": lambda game, hand: hand.update(turns=hand["turns"][:-2]),
    "melds": lambda game, hand: hand["knocker_melds"].pop(),
    "bonus": lambda game, hand: game.update(final_scores=[each + 1 for each in game["scores"]]),
}


@pytest.mark.parametrize("doctoring", DOCTORINGS)
def test_the_referee_rejects_a_doctored_transcript(cli, doctoring):
    (game,), rules = cli.games("simple simple simple --seed 1"), cli.json("rules --rules cutthroat")
    referee.check_game(copy.deepcopy(game), rules)
    DOCTORINGS[doctoring](game, game["hands"][0])
    with pytest.raises(AssertionError):
        referee.check_game(game, rules)


def shares(hands):
    return [100 * hands[key] / hands["total"] for key in ("knock", "undercut", "gin", "void")]


@pytest.mark.slow
# From 4,000,000 games each of benchmarks/yardstick.c, which is a separate engine.
@pytest.mark.parametrize(
    ("first", "wins", "shutouts", "means", "outcomes"),
    [
        ("simple", [33.33] * 3, 10.60, [14.35, 13.55, 14.33], [93.65, 3.51, 2.67, 0.17]),
        (
            "simple:limit=5",
            [15.13, 42.44, 42.44],
            12.56,
            [14.86, 14.34, 13.50],
            [88.34, 7.41, 4.00, 0.25],
        ),
    ],
)
def test_a_million_games_agree_with_the_yardstick(first, wins, shutouts, means, outcomes):
    run = gin_sim.run([first, "simple", "simple"], games="1M", seed=1).summary
    games, hands = run["games"], run["hands"]
    assert [100 * each["win_rate"] for each in run["players"]] == pytest.approx(wins, abs=0.15)
    assert 100 * run["shutouts"] / games == pytest.approx(shutouts, abs=0.15)
    # Between melds that the rules find equal we table a set, and it a run. That changes what can
    # be laid off, and gives it 0.05 points more of undercuts.
    assert shares(hands)[:2] == pytest.approx(outcomes[:2], abs=0.1)
    assert shares(hands)[2:] == pytest.approx(outcomes[2:], abs=0.02)
    total = hands["total"]
    measured = [total / games, hands["turns"] / total, hands["points"] / total]
    assert measured == pytest.approx(means, rel=0.003)


def test_eaai_self_play_agrees_with_the_published_figures():
    run = gin_sim.run(["eaai", "eaai"], rules="eaai", games=50_000, seed=1).summary
    hands = run["hands"]
    assert shares(hands) == pytest.approx([93.4, 4.3, 2.15, 0.15], abs=0.2)
    assert shares(hands)[-1] == pytest.approx(0.15, abs=0.05)  # or no void hand at all would pass
    assert 16.1 < hands["points"] / hands["total"] < 16.3
    assert hands["total"] / run["games"] == pytest.approx(10.1, abs=0.2)
