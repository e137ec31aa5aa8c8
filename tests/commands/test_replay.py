"""`gin_sim.replay`, and its rows: against the job's sums, transcripts and players' own views."""

import io
from pathlib import Path

import pandas as pd
import pytest

import gin_sim
from gin_sim import BadInput, Phase, card_name, card_names
from gin_sim.matches.records import reenact
from gin_sim.simulator.job.rulebook import PRESETS

TABLE = ["simple:limit=5", "eaai", "simple"]
HOUSE = {"preset": "oklahoma", "big_gin_bonus": 31, "last_discard": True, "knock_limit": 0}


def test_the_rows_add_up_to_the_sums_of_the_job():
    results = gin_sim.run(TABLE, games=600, seed=1, workers=1)  # of more hands than one batch
    summary, games = results.summary, gin_sim.replay(results)
    hands, turns = games.hands, games.turns
    counts = {"total": len(hands), "turns": len(turns), "points": hands["points"].sum()}
    assert summary["hands"] == counts | hands["outcome"].value_counts().to_dict()
    wins = {player["name"]: player["wins"] for player in summary["players"]}
    assert hands.groupby("game")["game_winner_player"].first().value_counts().to_dict() == wins
    assert turns[turns["won_game"]].groupby("player")["game"].nunique().to_dict() == wins
    assert turns.groupby(["game", "hand_number"]).size().tolist() == hands["turns"].tolist()
    assert turns["went_out"].sum() == hands["winner"].count() == (hands["outcome"] != "void").sum()


def spelled(cards):
    return " ".join(card_names(cards))


def rows_seen(game, table):
    """A row for each turn that began with a question, from the views of a stepped game."""
    rows = {}
    while not game.over:
        view = game.view()
        move = gin_sim.ask(table[game.seating[game.seat]], view)
        row = rows.setdefault((view.hand_number, view.seat, view.turn), {})
        if view.phase in (Phase.OFFER, Phase.DRAW):
            sets = "hand", "dead", "opponent_holds", "opponent_threw", "opponent_refused"
            row |= {name: spelled(getattr(view, name)) for name in sets}
            row |= {name: getattr(view, name) for name in ("deadwood", "stock_size", "knock_limit")}
            row |= {"top_discard": card_name(view.top_discard), "took": move}
            row |= {"score": view.scores[view.seat], "opponent_score": view.scores[view.opponent]}
            row["is_dealer"] = view.dealer == view.seat
        elif view.phase == Phase.DISCARD:
            row |= {"drew": card_name(view.drawn), "discard": card_name(move), "may_knock": False}
            row["deadwood_left"] = gin_sim.deadwood(view.hand ^ gin_sim.bit(move))
        else:
            row |= {"may_knock": True, "went_out": move}
        game.play(move)
    return rows


@pytest.mark.parametrize("rules", [*PRESETS, HOUSE], ids=[*PRESETS, "house"])
def test_the_rows_hold_what_was_seen_and_told(rules):
    table = TABLE[: gin_sim.Game(rules).rules["players"]]
    for number in range(3):
        games = gin_sim.replay(table, number, rules=rules, seed=1, seating="cut")
        seen = rows_seen(gin_sim.Game(rules, seed=1, number=number), table)
        (told,), turns = games, iter(games.turns.to_dict("records"))
        for hand, row in zip(told["hands"], games.hands.to_dict("records"), strict=True):
            for key in "first", "dealer", "outcome", "points", "winner", "defender_deadwood":
                assert row[key] == hand.get(key)
            assert row["first_cards"].split() == hand["first_cards"]
            assert row["dealer_player"] == told["players"][hand["dealer"]]
            for turn, row in zip(hand["turns"], turns, strict=False):
                expected = seen[row["hand_number"], turn["seat"], row["turn"]]
                assert {key: row[key] for key in expected} == expected
                won = hand["winner"] == turn["seat"]
                assert (row["won_hand"], row["points"]) == (won, hand["points"] * (2 * won - 1))
        assert next(turns, None) is None


@pytest.mark.parametrize("rows", ["hands", "turns"])
def test_the_csv_is_the_frame(cli, rows):
    gin_sim.run(
        ["random", "simple:limit=3,until=9"], rules="eaai", games=90, seed=1, out="a", report=False
    )
    frame, plain = getattr(gin_sim.replay("a"), rows), {"index": False, "lineterminator": "\n"}
    assert "void" in set(frame["outcome"]) and frame["game"].nunique() == 90
    assert cli.text(f"replay a --rows {rows} --format csv") == frame.to_csv(**plain)
    part = frame[frame["game"].between(3, 5)]
    assert cli.text(f"replay a --rows {rows} --game 3..5") == part.to_csv(**plain)


def test_a_name_stays_text_in_the_csv():
    named = {"name": '=1+"é",', "knock": lambda view: True}
    games = gin_sim.replay([named, "simple"], rules="eaai", seed=1, python=True)
    assert '=1+"é",' in set(games.turns["player"])
    text = io.StringIO("".join(games.csv("turns")))
    assert set(pd.read_csv(text)["player"]) == {'\'=1+"é",', "simple"}


def test_a_replay_is_a_sequence_of_what_the_command_prints(cli):
    position = "--scores 20,90,60 --dealer 1 --resting 2 --boxes 1,4,2 --time-limit 60"
    printed = cli.games(f"{' '.join(TABLE)} --rules club --seed 1 --game 2..6 {position}")
    start = {"scores": [20, 90, 60], "dealer": 1, "resting": 2, "boxes": [1, 4, 2]}
    games = gin_sim.replay(TABLE, range(2, 7), rules="club", seed=1, **start)
    assert (list(games), len(games), games[-1]) == (printed, 5, printed[-1])
    assert list(games[::-2]) == printed[::-2]
    assert games[::-2].hands["game"].unique().tolist() == [6, 4, 2]
    assert list(games[:0].turns) == list(games.turns) and games[:0].turns.empty
    for game in games:  # the box bonus is 25
        seat = game["seating"].index(1)
        boxes = 4 + sum(hand["winner"] == seat for hand in game["hands"])
        assert game["final_scores"][seat] - game["scores"][seat] == 25 * boxes + 100 * (
            game["winner"] == seat
        )


def test_what_cannot_be_replayed_is_refused(cli):
    results = gin_sim.run(TABLE, games=6, seed=1, out="a", report=False)
    for how in {"games": range(7)}, {"games": -1}, {"games": [1]}, {"table": 1}, {"seed": 0}:
        with pytest.raises(BadInput):
            gin_sim.replay(results, **how)
    with pytest.raises(BadInput, match="fewer games"):
        _ = gin_sim.replay(TABLE, range(10**9), seed=1).turns
    assert "--rows" in cli.refusal("replay a --rows turns --format json")


class Counting:
    def __init__(self, step):
        self.asked, self.step = 0, step

    def knock(self, view):
        self.asked += self.step
        return view.deadwood <= (10 if self.asked < 20 else 4)


@pytest.mark.parametrize("step", [0, 1])
def test_results_replay_their_functions_and_objects_as_they_were(step):
    table = [Counting(step), {"knock": lambda view: view.deadwood < 6}, "simple"]
    results = gin_sim.run(table, games=30, seed=1)
    assert len(gin_sim.replay(results).turns) == results.summary["hands"]["turns"]


def test_one_hand_is_that_hand_of_the_whole_game_in_every_format(cli):
    table = "simple:limit=5 eaai simple --seed 1 --rules club --rule gin_boxes=2 --game 3"
    table += " --scores 20,0,45 --boxes 1,0,2 --dealer 1 --resting 2"
    (whole,) = cli.games(table)
    told = cli.text(f"replay {table}")
    turns = pd.read_csv(io.StringIO(cli.text(f"replay {table} --rows turns")))
    (reenacted,) = reenact(cli.text(f"replay {table} --format record"), Path("whole")).games
    assert len(whole["hands"]) > 3 and "gin" in [hand["outcome"] for hand in whole["hands"][:-1]]

    for number, hand in enumerate(whole["hands"], 1):
        line = f"{table} --hand {number}"
        is_last = number == len(whole["hands"])
        (game,) = cli.games(line)
        assert (game["hand"], game["hands"], game["winner"]) == (number, [hand], whole["winner"])

        _, from_its_number = cli.text(f"replay {line}").split(f"\nHand {number}:")
        assert f"Hand {number}:{from_its_number}" in told
        assert ("With bonuses" in from_its_number) == is_last

        rows = pd.read_csv(io.StringIO(cli.text(f"replay {line} --rows turns")))
        expected = turns[turns["hand_number"] == number]
        assert rows["discard"].tolist() == expected["discard"].tolist()
        assert cli.text(f"replay {line} --format csv").count("\n") == 2

        (alone,) = reenact(cli.text(f"replay {line} --format record"), Path("hand")).games
        assert (alone.log().winner is not None) == is_last
    # The last hand alone gives the final scores, so it began with the right scores and boxes.
    assert alone.log().scores == reenacted.log().scores


def test_one_hand_of_a_job_is_of_its_first_game_unless_another_is_given():
    results = gin_sim.run(TABLE, games=12, seed=1)
    one_hand = gin_sim.replay(results, hand=2)
    assert [game["hands"] for game in one_hand[:]] == [[gin_sim.replay(results)[0]["hands"][1]]]
    assert one_hand.hands[["game", "hand_number"]].to_numpy().tolist() == [[0, 2]]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--hand 0", "There is no hand 0 in game 0. Its hands count from 1 to"),
        ("--hand 999 --format csv", "There is no hand 999 in game 0"),
        ("--hand last", "--hand"),
        ("--hand 1 --game 0..3", "one game"),
    ],
)
def test_a_hand_that_is_not_there_gets_one_line(cli, flags, words):
    assert words in cli.refusal(f"replay simple simple simple --seed 1 {flags}")
