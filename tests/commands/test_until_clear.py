"""`compare --until-clear` stops once the best is known, and seldom for a best that is none."""

import numpy as np
import pytest

import gin_sim
from gin_sim.simulator.job.tally import is_look
from gin_sim.simulator.stats import measures

LINE = "compare greedy simple --against simple --until-clear --seed 1 --no-report"


def test_it_stops_early_with_the_same_numbers_for_any_workers(cli):
    one, many = (cli.json(f"{LINE} --workers {count}") for count in (1, 3))
    assert one["clear"] and one["players"][0]["name"] == "greedy"
    assert one["tables"] == many["tables"] and one["tables"][0]["games"] <= 1500
    assert "as the best was known" in " ".join(cli.text(LINE).split())


def test_its_intervals_allow_for_the_stop(cli):
    stopped = cli.json(LINE)
    games = stopped["tables"][0]["games"]
    fixed = cli.json(LINE.replace("--until-clear", f"--games {games}"))
    (ours,), (plain,) = stopped["pairs"], fixed["pairs"]
    assert "clear" not in fixed and ours["difference"] == plain["difference"]
    assert 0 < ours["low"] < plain["low"] and ours["p"] > plain["p"]


def test_it_says_when_the_cap_brings_no_answer_and_can_be_extended(cli):
    line = "compare simple:limit=8 simple --against simple --until-clear --seed 1 --no-report"
    assert "without an answer" in " ".join(cli.text(f"{line} --games 30 --out a").split())
    assert cli.json("resume a --games 100k --no-report")["tables"] == cli.json(line)["tables"]
    assert "Give one of them" in cli.refusal(f"{line} --precision 1")


def test_the_best_must_be_clear_of_every_rival():
    entrants = ["greedy", "greedy:out_worth=1.0001", "simple:limit=0"]
    found = gin_sim.compare(entrants, "simple", games=900, seed=1, until_clear=True)
    assert not found.summary["clear"]


@pytest.mark.parametrize(("any_time", "least", "most"), [(True, 0, 0.05), (False, 0.2, 1)])
@pytest.mark.slow
def test_equal_players_are_seldom_told_apart_however_often_it_looks(any_time, least, most):
    random, wrong = np.random.default_rng(1), np.zeros(400, bool)
    sums, before = np.zeros((len(wrong), 256)), np.zeros(256, int)
    for blocks in filter(is_look, range(100, 30_000)):
        sizes = (blocks - np.arange(256) + 255) // 256
        sums += random.binomial(2 * (sizes - before), 0.5, sums.shape) - (sizes - before)
        before = sizes
        for at in np.flatnonzero(~wrong):
            (test,) = measures.verdicts(sums[[at]], sizes, any_time=any_time)
            wrong[at] = test["verdict"] != "unclear"
    assert least <= wrong.mean() <= most
