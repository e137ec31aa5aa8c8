"""A run's tables, against the same figures counted from its saved and replayed games."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.chances import most_misses

import gin_sim

GAMES = 120
JOBS = {
    "three": (["simple", "simple:limit=4", "simple:until=6"], {}),
    "twins": (["simple", "simple", "simple:limit=4"], {"rules": "oklahoma", "seating": "cut"}),
    "two": (["simple", "simple:limit=4"], {"rules": "eaai"}),
}


class Played:
    """The tables as their CSV files have them, and a row for each seat of a game and each hand."""

    def __init__(self, folder, specs, options):
        gin_sim.run(
            specs,
            games=GAMES,
            seed=5,
            workers=1,
            out=folder,
            save_games=True,
            report=False,
            **options,
        ).write_tables()
        self.tables = {path.stem: pd.read_csv(path) for path in (folder / "tables").iterdir()}
        self.labels = list(self.tables["shutouts"]["player"])
        self.games = pd.read_csv(folder / "games.csv")
        self.seats = pd.DataFrame(self._seats())
        games = gin_sim.replay(Path(folder), range(GAMES))
        self.hands = pd.DataFrame(
            self._hand(game, hand) for game in games for hand in game["hands"]
        )
        self.decided = self.hands[self.hands["outcome"] != "void"]

    def _seats(self):
        for game in self.games.to_dict("records"):
            scores = [game[f"seat_{seat}_score"] for seat in range(len(self.labels))]
            for seat, score in enumerate(scores):
                yield {
                    "game": game["game"],
                    "player": self.labels[game[f"seat_{seat}_player"]],
                    "seat": seat,
                    "won": game["winner"] == seat,
                    "final": game[f"seat_{seat}_final_score"],
                    "margin": score - sorted(scores)[-2],
                    "shut_out": score == 0,
                    "shutout_win": game["winner"] == seat and 0 in scores,
                }

    def _hand(self, game, hand):
        who = [self.labels[player] for player in game["seating"]]
        row = {key: hand[key] for key in ("outcome", "points")}
        row |= {
            "turns": len(hand["turns"]),
            "first": who[hand["first"]],
            "dealer": who[hand["dealer"]],
        }
        if hand["outcome"] == "void":
            return row
        knocker = hand["turns"][-1]["seat"]
        loose = " ".join(hand["knocker_unmelded"] + hand["knocker_layoffs"])
        return row | {
            "winner": who[hand["winner"]],
            "loser": who[hand["first"] + hand["dealer"] - hand["winner"]],
            "player": who[knocker],
            "deadwood": sum(min("A23456789TJQK".index(card[0]) + 1, 10) for card in loose.split()),
            "turn": sum(turn["seat"] == knocker for turn in hand["turns"]),
            "undercut": hand["outcome"] == "undercut",
            "gain": hand["points"] if hand["winner"] == knocker else -hand["points"],
        }

    def column(self, table, keys, column):
        return self.tables[table].set_index(keys)[column].to_dict()


@pytest.fixture(scope="module", params=JOBS)
def played(request, tmp_path_factory):
    return Played(tmp_path_factory.mktemp("run"), *JOBS[request.param])


def same(found, counted):
    return found == pytest.approx(counted.to_dict())


def quantiles(values):
    return list(np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95], method="inverted_cdf"))


def test_wins_by_player_and_by_seat(played):
    by_player = played.seats.groupby("player")[["won", "final"]].mean().loc[played.labels]
    assert list(played.tables["players"]["win_rate"]) == pytest.approx(list(by_player["won"]))
    assert list(played.tables["players"]["mean_score"]) == pytest.approx(list(by_player["final"]))
    pooled = pd.concat([played.seats, played.seats.assign(player="(everybody)")])
    won = pooled.groupby(["player", "seat"])["won"]
    assert same(played.column("seats", ["player", "seat"], "win_rate"), won.mean())
    assert same(played.column("seats", ["player", "seat"], "games"), won.size())


def test_the_estimate_after_so_many_games(played):
    looks = played.tables["settling"]
    assert looks["games"].nunique() > 10 and looks["games"].max() == GAMES
    for look in looks.itertuples():
        so_far = played.seats[played.seats["game"] < look.games]
        assert look.win_rate == pytest.approx(so_far[so_far["player"] == look.player]["won"].mean())


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("knock_deadwood", ["deadwood"]),
        ("knock_turns", ["turn"]),
        ("knock_grid", ["deadwood", "turn"]),
    ],
)
def test_knocks(played, table, keys):
    knocks = played.decided if "deadwood" in keys else played.decided.query("outcome != 'gin'")
    index = ["player", *keys]
    cells = knocks.groupby(index)
    assert same(played.column(table, index, "hands"), cells.size())
    assert same(
        played.column(table, index, "share"), cells.size() / knocks.groupby("player").size()
    )
    assert same(played.column(table, index, "undercut_rate"), cells["undercut"].mean())
    assert same(played.column(table, index, "mean_points"), cells["gain"].mean())


def test_points_a_hand(played):
    counted = played.decided.groupby(["winner", "outcome", "points"]).size()
    assert same(played.column("hand_points", ["player", "outcome", "points"], "hands"), counted)
    table = played.tables["hand_quantiles"].set_index(["player", "outcome"])
    for key, hands in played.decided.groupby(["winner", "outcome"]):
        assert list(table.loc[key]) == [len(hands), *quantiles(hands["points"])]


def test_scores_and_margins(played):
    table = played.tables["score_quantiles"].set_index(["measure", "player"])
    for name, measure, seats, column in (
        ("final_scores", "final score", played.seats, "final"),
        ("margins", "winning margin", played.seats.query("won"), "margin"),
    ):
        counted = seats.groupby(["player", column]).size()
        assert same(played.column(name, ["player", "points"], "games"), counted)
        for player, own in seats.groupby("player"):
            assert list(table.loc[measure, player]) == [len(own), *quantiles(own[column])]


def test_where_points_come_from_and_go_to(played):
    points = Counter(
        played.decided.groupby(["winner", "loser", "outcome"])["points"].sum().to_dict()
    )
    flow = played.tables["point_flow"]
    assert flow["won"].sum() * GAMES == pytest.approx(points.total())
    for row in flow.itertuples():
        assert row.won * GAMES == pytest.approx(points[row.player, row.opponent, row.outcome])
        assert row.conceded * GAMES == pytest.approx(points[row.opponent, row.player, row.outcome])


def test_shutouts(played):
    players = played.seats.groupby("player")
    assert same(played.column("shutouts", "player", "shut_out_rate"), players["shut_out"].mean())
    assert same(played.column("shutouts", "player", "shutout_wins"), players["shutout_win"].sum())


def test_the_course_of_play(played):
    hands = played.hands
    for row in played.tables["outcomes"].query("hands > 0").itertuples():
        ended_so = hands["outcome"] == row.outcome
        assert (row.hands, row.share) == pytest.approx((ended_so.sum(), ended_so.mean()))
        assert row.mean_points == pytest.approx(hands["points"][ended_so].mean())
    for row in played.tables["hands_played"].itertuples():
        dealt_in = (hands["first"] == row.player) | (hands["dealer"] == row.player)
        assert row.sat_out_share == pytest.approx(1 - dealt_in.mean())
        assert row.won_share == pytest.approx((hands["winner"][dealt_in] == row.player).mean())
    assert same(played.column("hand_turns", "turns", "hands"), hands["turns"].value_counts())
    assert same(played.column("game_hands", "hands", "games"), played.games["hands"].value_counts())
    lengths = played.tables["lengths"].set_index("measure").drop(columns=["low", "high", "count"])
    for measure, values in (
        ("turns a hand", hands["turns"]),
        ("hands a game", played.games["hands"]),
    ):
        assert list(lengths.loc[measure]) == pytest.approx([values.mean(), *quantiles(values)])


@pytest.mark.slow
def test_the_intervals_of_the_details_cover_a_long_runs_figures():
    def tables(games, seed):
        return gin_sim.run(JOBS["three"][0], games=games, seed=seed, workers=1).tables

    truth, samples = tables(150_000, 0), [tables(600, seed) for seed in range(1, 301)]
    for name, keys, column, ends in (
        ("seats", ["player", "seat"], "win_rate", ""),
        ("outcomes", ["outcome"], "share", ""),
        ("lengths", ["measure"], "mean", ""),
        ("hands_played", ["player"], "sat_out_share", "sat_out_share_"),
        ("knock_deadwood", ["player", "deadwood"], "undercut_rate", "undercut_rate_"),
        ("knock_deadwood", ["player", "deadwood"], "mean_points", "mean_points_"),
    ):
        true = truth[name].set_index(keys)[column].rename("true")
        rows = pd.concat(sample[name] for sample in samples).join(true, on=keys)
        missed = ~rows["true"].between(rows[f"{ends}low"], rows[f"{ends}high"])
        # The rows of one job may miss together, so a job counts as one trial.
        assert missed.mean() * len(samples) <= most_misses(len(samples)), (name, column)
