"""What each kind of job plays, and what it finds."""

import itertools
import pickle
import subprocess
import sys
import typing
from pathlib import Path

import msgspec
import numpy as np
import pytest
from numba.core import event

import gin_sim

TABLE = ["simple:limit=5", "simple", "eaai"]


def numbers(results):
    return {key: value for key, value in results.summary.items() if key != "seconds"}


def rates(results):
    return np.array([player["win_rate"] for player in results.summary["players"]])


def test_the_signature():
    """A speed-up changes none of this. If the games must change, raise engine.BEHAVIOUR."""
    run = gin_sim.run(["simple:limit=5", "eaai", "random"], games=3000, seed=2026).summary
    club = gin_sim.run(TABLE, games=3000, seed=2026, rules="oklahoma", seating="cut").summary
    signature = [(each["hands"]["turns"], each["hands"]["points"]) for each in (run, club)]
    assert signature == [(227739, 474202), (700940, 920508)]


@pytest.mark.parametrize("options", [{"games": 6000}, {"precision": 1.5}, {"seating": "cut"}])
def test_a_seed_gives_the_same_numbers_on_any_number_of_threads(options):
    def play(seed, workers):
        return numbers(
            gin_sim.run(TABLE, seed=seed, workers=workers, **{"games": 20_000} | options)
        )

    alone = play(1, 1)
    assert alone == play(1, 2) == play(1, 7)
    assert alone["hands"] != play(2, 1)["hands"]


@pytest.mark.parametrize(
    ("table", "games"),
    [(TABLE, 12), (["eaai", "simple", "simple:limit=10"], 9), (["simple"] * 3, 7)],
)
def test_games_round_up_to_whole_blocks_of_distinct_seatings(table, games):
    assert gin_sim.run(table, games=7).summary["games"] == games


def test_a_block_plays_the_same_cards_in_every_seating(cli):
    games = cli.games(f"{' '.join(TABLE)} --seed 1 --game 6..11")
    assert {tuple(game["players"]) for game in games} == set(itertools.permutations(TABLE))
    assert len({str(game["hands"][0]["first_cards"]) for game in games}) == 1


@pytest.mark.slow
def test_both_seatings_agree_and_blocks_are_worth_more():
    table = ["simple:limit=8", "simple", "simple"]
    paired, cut = (
        gin_sim.run(table, games=150_000, seed=1, seating=seating).summary["players"]
        for seating in ("all", "cut")
    )
    for player, again in zip(paired, cut, strict=True):
        assert player["low"] < again["high"] and again["low"] < player["high"]
    assert paired[1]["low"] < paired[2]["high"] and paired[2]["low"] < paired[1]["high"]
    binomial = 2 * 1.96 * np.sqrt(cut[0]["win_rate"] * (1 - cut[0]["win_rate"]) / 150_000)
    assert (binomial / (paired[0]["high"] - paired[0]["low"])) ** 2 > 2.5


def test_players_who_never_go_out_leave_games_unfinished():
    def draw(view):
        return True

    def discard(view):
        return view.drawn if view.taken < 0 else next_worst(view)

    def next_worst(view):
        loose = view.hand & ~gin_sim.bit(view.taken)
        melded = loose & gin_sim.melded(view.hand)
        return gin_sim.random_card(view, melded or loose)

    def knock(view):
        return False

    run = gin_sim.run([[draw, discard, knock]] * 3, games=2, seed=1).summary
    assert (run["unfinished"], run["hands"]["total"]) == (2, 20_000)
    assert [player["wins"] for player in run["players"]] == [0, 0, 0]


def test_precision_is_reached_or_said_not_to_be():
    enough = gin_sim.run(TABLE, precision=1, seed=1).summary
    assert enough["precision"]["reached"] and enough["games"] < 20_000
    assert all(each["high"] - each["low"] <= 0.02 for each in enough["players"])
    assert not gin_sim.run(TABLE, precision=1, games=600, seed=1).summary["precision"]["reached"]


@pytest.mark.parametrize("against", [(), "simple:limit=7"])
def test_the_order_of_entrants_changes_no_conclusion(against):
    def conclusions(entrants):
        found = gin_sim.compare(entrants, against, games=1200, seed=1).summary
        verdicts = {
            frozenset([pair["a"], pair["b"]]): pair.get(pair["verdict"]) for pair in found["pairs"]
        }
        return found["players"], verdicts

    entrants = [*TABLE, "simple:limit=8"]
    players, verdicts = conclusions(entrants)
    assert (players, verdicts) == conclusions(entrants[::-1])
    assert verdicts[frozenset(TABLE[:2])] == "simple"


def test_two_entrants_play_both_tables_for_three():
    found = gin_sim.compare(TABLE[:2], games=900, seed=1).summary
    a, b = TABLE[:2]
    first, second = (rates(gin_sim.run(t, games=900, seed=1)) for t in ([a, a, b], [a, b, b]))
    by_name = {player["name"]: player["win_rate"] for player in found["players"]}
    assert by_name[a] == pytest.approx((first[0] + first[1] + second[0]) / 3)
    assert by_name[a] + by_name[b] == pytest.approx(2 / 3)


def test_a_sweep_finds_nine_and_compiles_nothing():
    gin_sim.run(["simple"] * 3, games=1)
    with event.install_recorder("numba:compile") as compiles:
        sweep = gin_sim.sweep("simple:limit=0..9", "simple", games=6000, seed=1).summary
        gin_sim.run(["simple"] * 3, games=1, rules="oklahoma", rule={"big_gin_bonus": 31})
    assert not compiles.buffer
    (best,), nine = sweep["best"], sweep["points"][9]
    assert best["values"] == nine["values"] == {"limit": 9}
    assert [best["win_rate"], nine["win_rate"]] == pytest.approx([1 / 3] * 2)  # it plays as they do
    alone = gin_sim.run(["simple:limit=5", "simple", "simple"], games=6000, seed=1)
    assert sweep["points"][5]["win_rate"] == pytest.approx(rates(alone)[0])


def test_the_best_point_is_measured_again_on_other_deals():
    sweep = gin_sim.sweep("simple:limit=3..5", "eaai", games=3000, seed=1).summary
    assert sweep["best"][0]["values"] == sweep["points"][2]["values"]
    assert sweep["best"][0]["win_rate"] != sweep["points"][2]["win_rate"]


def test_ranges_in_the_opposition_and_in_a_rule():
    replies = gin_sim.sweep("simple:limit=3..9..3", "simple:limit=3..9..3", games=3000, seed=1)
    assert len(replies.summary["best"]) == 3
    assert [row["values"] for row in replies.summary["own_best_replies"]] == [{"limit": 9}]
    rule = {"undercut_bonus": range(0, 101, 100)}
    bonuses = gin_sim.sweep("simple:limit=3", "simple", rule=rule, games=3000, seed=1)
    none, large = bonuses.summary["points"]
    assert large["rules"] == {"undercut_bonus": 100}
    assert large["low"] > none["high"]


def test_tune_climbs_from_a_poor_start_and_prints_a_spec(write):
    write("mine.py", "def knock(view, limit=1):\n    return view.deadwood <= limit\n")
    found = gin_sim.tune("mine.py:limit=0..9", "simple", 10, games=300, seed=1).summary
    assert found["spec"] in ("mine.py:limit=8", "mine.py:limit=9")
    assert found["gain"]["verdict"] == "better" and found["gain"]["low"] > 0.1


@pytest.mark.slow
def test_odds_from_nothing_average_to_a_run():
    openings = itertools.permutations(range(3), 2)
    chances = [
        rates(
            gin_sim.odds(TABLE, [0, 0, 0], dealer, resting, games=50_000, seed=3 * dealer + resting)
        )
        for dealer, resting in openings
    ]
    run = rates(gin_sim.run(TABLE, games=300_000, seed=9))
    assert np.mean(chances, axis=0) == pytest.approx(run, abs=0.004)


@pytest.mark.slow
def test_odds_one_point_short_follow_from_single_hands(cli):
    games = cli.games("simple simple simple --seed 1 --game 0..999")
    hands = [hand for game in games for hand in game["hands"] if hand["winner"] is not None]
    # Any point wins. A tie wins nothing, but its winner deals to the player who was resting.
    scores, ties = np.zeros(2), np.zeros(2)  # for the first player, and for the dealer
    for hand in hands:
        (scores if hand["points"] else ties)[int(hand["winner"] == hand["dealer"])] += 1 / len(
            hands
        )
    # Rows and columns are roles: first, dealer, resting.
    after_a_tie = np.array([[0, ties[0], ties[1]], [0, ties[1], ties[0]], [ties.sum(), 0, 0]])
    expected = np.linalg.solve(np.eye(3) - after_a_tie, [*scores, 0])
    found = rates(gin_sim.odds(["simple"] * 3, [99] * 3, dealer=1, resting=2, seed=2))
    assert found[:2] == pytest.approx(expected[:2], abs=0.015)
    assert found[2] == pytest.approx(expected[2], abs=0.0015)


def test_a_closed_pipe_costs_no_report(spawn):
    process = spawn("compare simple eaai --games 60 --out a")
    process.stdout.close()
    assert "Traceback" not in process.stderr.read()
    assert Path("a/report.html").exists()


def test_results_survive_pickling():
    results = gin_sim.run(TABLE, games=60)
    assert results.players.equals(pickle.loads(pickle.dumps(results)).players)


def test_help_and_import_load_nothing_heavy():
    code = "import sys, gin_sim.cli; print({'numba', 'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_command_has_an_example(cli):
    from gin_sim.cli import main

    for command in main.commands:
        assert f"  gin-sim {command}" in cli.text(f"{command} --help")


@pytest.mark.slow
@pytest.mark.parametrize("seed", [3, 10])
@pytest.mark.parametrize(
    ("parameter", "best"),
    [("eager: bool = False", "true"), ("eager: Annotated[int, (0, 1)] = 0", "1")],
)
def test_tune_tries_both_values_of_a_switch(write, seed, parameter, best):
    source = f"from typing import Annotated\ndef knock(view, {parameter}):\n    return eager > 0\n"
    found = gin_sim.tune(write("eager.py", source), "simple", games=60, seed=seed).summary
    assert found["spec"] == f"eager.py:eager={best}"
    assert found["before"]["values"] == {"eager": 0}


def test_a_comment_or_the_typed_order_changes_no_number_of_independent_games(write):
    def players(comment, *order):
        write("mine.py", f"def knock(view):\n    return view.deadwood <= 7  # {comment}\n")
        return gin_sim.compare(order, seating="cut", games=60, seed=1).summary["players"]

    first = players("", "mine.py", "simple", "eaai")
    assert all(players(comment, "eaai", "mine.py", "simple") == first for comment in "abcd")


def test_results_are_of_the_types_that_they_declare():
    small = {"games": 12, "seed": 1}
    for job, *arguments in (
        (gin_sim.run, TABLE),
        (gin_sim.odds, TABLE, [1, 2, 3], 0, 1),
        (gin_sim.compare, TABLE),
        (gin_sim.equilibrium, "simple:limit=8..9"),
        (gin_sim.sweep, "simple:limit=8..9", "simple:limit=8..9"),
        (gin_sim.tune, "simple:limit=0..9", "simple", 1),
    ):
        (declared,) = typing.get_args(job.__annotations__["return"])
        summary = job(*arguments, **small).summary
        assert msgspec.convert(summary, declared) == summary  # which drops an undeclared key


@pytest.mark.posix
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "line", ["rules", "--help", "run simple simple simple --games 3 --no-save"]
)
def test_a_full_disk_under_the_output_gets_one_line(spawn, line):
    with Path("/dev/full").open("w") as full:
        process = spawn(line, stdout=full)
    (message,) = (note for note in process.stderr if not note.startswith("Compiling"))
    assert "No space left" in message and process.wait() == 1


def test_tune_says_when_it_does_not_start_from_the_default():
    def finding(spec):
        return gin_sim.tune(spec, "simple", games=12, generations=1, seed=1).finding

    assert "simple:limit=3 stands for the old player." in finding("simple:limit=0..3")
    assert "stands for" not in finding("simple:limit=5..10")


def test_the_result_by_seat_is_in_the_json_and_is_printed_for_twins(cli):
    summary = cli.json("run simple simple simple --games 300 --seed 1 --out job --no-report")
    winners = [game["winner"] for game in cli.games("job --game 0..299")]
    everybody = [row["wins"] for row in summary["seats"] if row["player"] == "(everybody)"]
    assert everybody == [winners.count(seat) for seat in range(3)]
    assert "Win rates by seat" in cli.text("run simple simple simple --games 30 --no-save")
    assert "by seat" not in cli.text("run simple:limit=5 simple simple --games 30 --no-save")
    position = "--scores 80,45,10 --dealer 1 --resting 0"
    rows = cli.json(f"odds simple simple simple {position} --games 30 --no-save")["seats"]
    assert [row["games"] for row in rows[3:6]] == [0, 0, 30]
    assert rows[3]["win_rate"] is None
