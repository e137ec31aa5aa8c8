"""`equilibrium`, on real games, and on results that are drawn from a known table."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import gin_sim
from gin_sim.commands.equilibrium import KIND
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.job.tally import JobState, Tally

SEEDED = {"seed": 5, "workers": 1}
LIMITS = [f"simple:limit={limit}" for limit in (3, 6, 9)]


@pytest.mark.parametrize("rules", ["cutthroat", "standard"])
def test_each_payoff_is_that_of_a_run_of_its_table(rules):
    summary = gin_sim.equilibrium("simple:limit=3..9..3", games=360, rules=rules, **SEEDED).summary
    seats = summary["rules"]["players"]
    blocks = 360 // (6 if seats == 3 else 2)
    expected = {}
    for line_up in itertools.combinations_with_replacement(LIMITS, seats):
        games = blocks * len(set(itertools.permutations(line_up)))
        players = gin_sim.run(line_up, games=games, rules=rules, **SEEDED).players
        for name, results in players.groupby("name")[["win_rate", "net_points"]]:
            against = list(line_up)
            against.remove(name)
            expected[name, *against] = pytest.approx(tuple(results.mean()))
    payoffs = summary["payoffs"]
    assert {(p["player"], *p["against"]): (p["win_rate"], p["net_points"]) for p in payoffs} == (
        expected
    )
    for player in summary["players"]:
        own = [row["win_rate"] for row in payoffs if row["player"] == player["name"]]
        assert player["worst"]["win_rate"] == min(own)
    for reply in summary["best_replies"]:
        rows = [row for row in payoffs if row["against"] == reply["against"]]
        assert reply["player"] == max(rows, key=lambda row: row["win_rate"])["player"]


def test_it_is_saved_extended_and_replayed(cli):
    line = "equilibrium Me=simple:limit=3..9..6 --seed 5 --no-report"
    cli.text(f"{line} --games 90 --out job")
    extended = cli.json("resume job --games 600 --no-report")
    whole = cli.json(f"{line} --games 600 --no-save")
    assert extended | {"seconds": 0} == whole | {"seconds": 0}
    assert [row["mix"] for row in whole["equilibria"]] == [{"Me 9": 1}]
    assert "settles on Me 9." in " ".join(cli.text("report job").split())
    assert "Who beats which field" in Path("job/report.html").read_text("utf-8")
    assert sorted(cli.games("job --table 1 --game 0")[0]["players"]) == ["Me 3", "Me 3", "Me 9"]
    again = gin_sim.load("job")._study.command.partition(" ")[2]
    assert cli.json(f"{again} --no-save")["payoffs"] == whole["payoffs"]


def test_entrants_that_play_alike_are_reported_once():
    results = gin_sim.equilibrium(["simple:limit=2", "simple:until=48..50"], games=300, **SEEDED)
    (found,) = results.summary["equilibria"]
    assert (found["mix"], found["stable"]) == ({"simple:until=48": 1}, True)
    assert found["contenders"] == ["simple:until=49", "simple:until=50"]
    assert "seems to settle on simple:until=48, but" in results.finding
    before_the_tables = " ".join(repr(results).partition("Equilibria")[0].split())
    assert before_the_tables.count("simple:until=50") == 1
    assert "would halve the uncertainty" in before_the_tables
    assert re.search(r"simple:until=48 +unclear", repr(results))  # whether it is stable


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simple", "two strategies or more"),
        ("", "two strategies or more"),
        ("simple:until=1..31", "31 entrants make 5,456 line-ups"),
        ("simple:until=1..50 greedy:until=1..50 --rules standard", "at most 99"),
        ("simple:limit=0..2,until=1..3", "a SPEC may hold one"),
        ("simple:limit=0..9 simple:limit=5", "the same entrant"),
        ("simple greedy --rule target=50..60", "target is given a range"),
    ],
)
def test_refusals(cli, words, cause):
    assert cause in cli.refusal(f"equilibrium {words}")
    assert not Path("runs").exists()


class Drawn:
    """Stands in for the runner, and draws each table's winners by known chances."""

    def __init__(self, job, chances, seed):
        self.state = JobState(job, finished=True)
        self._chances = iter(chances)
        self._random = np.random.default_rng(seed)

    def play(self, stage, games):
        job, chances = self.state.job, next(self._chances)
        tally = Tally.empty(stage)
        tally.blocks = games // GROUPS * GROUPS
        for table, totals in zip(stage.tables, tally.totals, strict=True):
            line_up = [job.entrants.index(player) for player in table.players]
            in_a_group = games // GROUPS * job.games_per_block(table)
            totals["wins"][:, : job.seats] = self._random.multinomial(
                in_a_group, chances(*line_up), GROUPS
            )
        self.state.tallies.append(tally)
        return tally


def drawn(entrants, chances, games=2_000_000, seed=0, fresh=None, rules="cutthroat"):
    specs = [f"{name}=simple:limit={at}" for at, name in enumerate(entrants)]
    job = gin_sim.equilibrium(specs, games=1, rules=rules, **SEEDED)._state.job
    stages = Drawn(replace(job, games=games), [chances, fresh or chances], seed)
    KIND.plan(stages.state.job, stages)
    return gin_sim.Results(stages.state, KIND)


def alone(lead_of_first, lead_of_second):
    """Two styles at a table for three. Each has this lead over par when it is the odd one out."""

    def chances(*line_up):
        leads = {(0, 1, 1): lead_of_first, (0, 0, 1): lead_of_second}
        lead = leads.get(line_up, 0)
        return [1 / 3 + (lead if line_up.count(one) == 1 else -lead / 2) for one in line_up]

    return chances


def test_two_styles_that_defend_themselves():
    results = drawn("AB", alone(-0.03, -0.01))
    *pure, mixed = results.summary["equilibria"]
    assert sorted((*row["mix"], row["stable"], row["regret_high"]) for row in pure) == [
        ("A", True, 0),
        ("B", True, 0),
    ]
    # A's lead over B at a share p is 0.01 p - 0.03 (1 - p).
    assert mixed["mix"]["A"] == pytest.approx(0.75, abs=0.02)
    assert not mixed["stable"]
    least, most = results._study.figure("tipping_points")["A", "B"]
    assert 0.7 < least <= 0.75 <= most < 0.8
    assert "depends on the table's habit" in results.finding
    assert "play A if more than 7" in results.finding


def test_a_mix_settles_where_each_style_does_best_alone():
    results = drawn("AB", alone(0.03, 0.01))
    (found,) = results.summary["equilibria"]
    assert (found["mix"]["A"], found["stable"]) == (pytest.approx(0.75, abs=0.02), True)
    assert 0 < found["regret_high"] < 0.002
    assert "settles on a mix of 7" in results.finding


def test_no_habit_lasts_where_each_beats_the_next():
    def chances(first, second):
        lead = 0.05 * ((second - first + 1) % 3 - 1)
        return [0.5 + lead, 0.5 - lead]

    results = drawn("ABC", chances, rules="standard")
    (found,) = results.summary["equilibria"]
    assert list(found["mix"].values()) == pytest.approx([1 / 3] * 3, abs=0.02)
    assert not found["stable"]
    assert "No habit lasts" in results.finding


def test_noise_does_not_multiply_the_equilibria_of_equal_players():
    counts = [
        len(drawn("ABCD", lambda *_: [1 / 3] * 3, 512, seed).summary["equilibria"])
        for seed in range(10)
    ]
    assert counts.count(1) >= 8


def test_noise_is_not_called_a_circle_or_a_mix():
    jobs = [drawn("ABC", lambda *_: [0.5, 0.5], 512, seed, rules="standard") for seed in range(12)]
    mixed = [results for results in jobs if len(results.summary["equilibria"][0]["mix"]) > 1]
    assert mixed
    assert not any("No habit lasts" in results.finding for results in jobs)
    assert all("may be due to chance" in repr(results) for results in mixed)


@pytest.mark.parametrize("entrants", ["AB", "ABC"])
def test_play_is_not_said_to_settle_among_equals(entrants):
    findings = [drawn(entrants, lambda *_: [1 / 3] * 3, 512, seed).finding for seed in range(10)]
    assert not any("settles on" in finding for finding in findings)
    assert sum("do not show where play settles" in finding for finding in findings) >= 7


def test_one_that_noise_made_is_beaten_on_fresh_deals():
    results = drawn("AB", alone(0.02, -0.02), fresh=alone(-0.02, 0.02))
    (found,) = results.summary["equilibria"]
    assert (found["mix"], found["stable"], found["beaten_by"]) == ({"A": 1}, False, "B")
    assert found["regret"] == pytest.approx(0.02, abs=0.002)
    assert "do not show where play settles" in results.finding


def test_one_that_noise_hides_is_still_reported():
    """B has a lead against A that these games cannot show, so A may well defend itself."""
    found = [drawn("AB", alone(-0.05, 0.0002), 5000, seed).summary for seed in range(10)]
    has_a = [any(row["mix"].get("A", 0) > 0.8 for row in each["equilibria"]) for each in found]
    assert sum(has_a) >= 8


def test_without_its_fresh_deals_it_gives_no_regret():
    state = drawn("AB", alone(0.02, -0.02))._state
    partial = gin_sim.Results(JobState(state.job, state.tallies[:1]), KIND)
    assert partial.summary["equilibria"][0]["regret_high"] is None
    assert partial.finding == "Partial results. When everybody adapts, play settles on A."
    assert "A" in repr(partial)


@pytest.mark.slow
def test_the_bound_on_regret_holds():
    """With these leads, A gains 0.004 (1 - p) - 0.002 p over B, where its share is p."""
    misses = []
    for seed in range(100):
        for row in drawn("AB", alone(0.004, 0.002), 5000, seed).summary["equilibria"]:
            share = row["mix"].get("A", 0)
            lead = 0.004 * (1 - share) - 0.002 * share
            misses.append(row["regret_high"] < max(lead * (1 - share), -lead * share))
    assert len(misses) >= 100
    assert np.mean(misses) <= 0.07
