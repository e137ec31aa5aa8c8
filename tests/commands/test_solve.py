"""`solve`: its card, the file that plays it, and what they gain."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import gin_sim
from gin_sim.simulator.job.manifest import derived_seed
from gin_sim.simulator.methods.knock_cards import card, rounds

SEEDED = {"seed": 1, "report": False}


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    out = tmp_path_factory.mktemp("solved") / "job"
    return gin_sim.solve("Me=greedy", "simple", rules="club", games=8000, out=out, **SEEDED)


@pytest.mark.slow
def test_the_file_knocks_as_the_card_says(solved):
    knocks = {(c["turn"], c["deadwood"], c["gin_outs"]): c["knock"] for c in solved.summary["card"]}
    answers = []
    for number in range(6):
        game = gin_sim.Game("club", seed=2, number=number)
        while not game.over:
            view = game.view()
            move = gin_sim.ask(solved.summary["strategy"], view)
            if view.phase == gin_sim.Phase.KNOCK:
                elevens = (view.hand | gin_sim.bit(out) for out in gin_sim.each(view.unseen))
                outs = sum(gin_sim.best_discard(eleven)[1] == 0 for eleven in elevens)
                assert move == knocks[min(view.turn, 12), view.deadwood, min(outs, 5)]
                answers.append(move)
            game.play(move)
    assert 3 < sum(answers) < len(answers) - 3
    assert len(Path(solved.summary["strategy"]).read_text().splitlines()) < 70


def test_the_gain_is_real_and_beats_every_threshold(solved):
    found = solved.summary
    assert found["gain"]["verdict"] == "better" and "Me better" in solved.finding
    # A limit of 0 never knocks, whatever its `until`.
    plain = [f"greedy:limit={limit},until={until}" for limit in (5, 10) for until in (2, 5, 8)]
    entrants = [f"Card={found['strategy']}", "greedy:limit=0", *plain]
    pairs = gin_sim.compare(entrants, "simple", rules="club", games=24_000, seed=2).pairs
    leads = pairs.query("a == 'Card'")["low"]
    assert len(leads) == 7 and leads.min() > 0


def test_the_file_plays_as_it_was_measured(solved):
    after, deals = solved.summary["after"], derived_seed(solved.seed, "fresh")
    table = [solved.summary["strategy"], "simple", "simple"]
    again = gin_sim.run(table, rules="club", games=after["games"], seed=deals).summary["players"][0]
    for figure in ("win_rate", "net_points"):
        assert again[figure] == pytest.approx(after[figure])


@pytest.mark.slow
def test_opposite_opponents_get_a_card_each_and_the_file_plays_the_right_one():
    against = ["Rash=simple", "Patient=expert:limit=0"]
    solved = gin_sim.solve("greedy", against, rules="club", games=4000, **SEEDED)
    cards = solved.summary["cards"]
    assert [each["against"] for each in cards] == ["Rash", "Patient"]
    assert "The knock card against Patient" in repr(solved)
    knocks = [
        {(c["turn"], c["deadwood"], c["gin_outs"]): c["knock"] for c in each["card"]}
        for each in cards
    ]
    differing = 0
    for turn, loose, who in itertools.product(range(2, 13), ["Ad", "4h", "6h", "8h"], (1, 2)):
        view = gin_sim.position(f"As 2s 3s 9h 9d 9c Jc Qc Kc {loose}", rules="club", turn=turn)
        view.who = 0, who, 3 - who
        elevens = (view.hand | gin_sim.bit(out) for out in gin_sim.each(view.unseen))
        cell = turn, view.deadwood, min(5, sum(gin_sim.best_discard(it)[1] == 0 for it in elevens))
        assert gin_sim.ask(solved.summary["strategy"], view) == knocks[who - 1][cell]
        differing += knocks[0][cell] != knocks[1][cell]
    assert differing
    assert solved.summary["gain"]["verdict"] == "better"


def test_cells_that_were_hardly_met_get_no_verdict(solved):
    cells = solved.summary["card"]
    assert {cell["call"] for cell in cells} == {"clear", "close", "thin"}
    for cell in cells:
        assert (cell["call"] == "thin") == (cell["chances"] < 30) == (cell["low"] is None)
        if cell["call"] == "clear":
            assert cell["low"] > 0 if cell["knock"] else cell["high"] < 0


@pytest.mark.slow
def test_it_finds_answers_that_are_plain_without_it():
    def share_of_knocks(**options):
        cells = gin_sim.solve("simple", "simple", games=3000, **options, **SEEDED).summary["card"]
        return np.average([c["knock"] for c in cells], weights=[c["chances"] for c in cells])

    # Any hand that is won wins the game, and an undercut is rare.
    assert share_of_knocks(scores=[99, 99, 99], dealer=1, resting=2) > 0.9
    # A knock gives a few points in a long game, and gin or an undercut gives 200.
    rich = {"gin_bonus": 200, "undercut_bonus": 200, "target": 400}
    assert share_of_knocks(rule=rich, objective="points") < 0.2


def test_a_card_is_fitted_to_the_gains_and_not_to_their_noise():
    truth = [
        card.CardRule(0, 1, 1, 9, 1, 12),
        card.CardRule(2, 5, 1, 3, 0, 0),
        card.CardRule(2, 5, 4, 9, 1, 4),
    ]
    sums = np.random.default_rng(1).normal(0, 4, (*rounds.CELLS, 3, rounds.CELL_GROUPS))
    sums[..., rounds.KNOCKING, :] += np.where(card.knocks_of(truth), 1, -1)[..., None]
    sums[..., rounds.KEEPING_LOW, :] += np.where(np.arange(1, 13) >= 7, 1, -1)[:, None]
    assert card.fit(sums, limit=9) == (truth, (7, 12))


@pytest.mark.slow
def test_the_numbers_are_the_same_for_any_workers():
    one, three = (
        gin_sim.solve("simple", "eaai", games=600, rule="players=2", workers=n, **SEEDED).summary
        for n in (1, 3)
    )
    for key in ("card", "lines", "before", "after", "gain"):
        assert one[key] == three[key]


@pytest.mark.slow
def test_a_card_for_a_file_can_be_moved_with_it(write):
    write("here/mine.py", "PLAYS_LIKE = 'greedy'")
    gin_sim.solve("here/mine.py", "simple", games=80, seed=1, out="here/job", report=False)
    assert "is a guess" in repr(gin_sim.load("here/job"))
    Path("here").rename("there")
    assert len(gin_sim.replay("there/job", range(1), table=1)[0]["hands"]) > 0


def test_the_terminal_shows_the_card_and_the_file(cli, solved):
    shown = repr(solved)
    assert "The knock card" in shown and solved.summary["strategy"] in shown
    assert max(len(line) for line in shown.splitlines() if "To use it" not in line) <= 80
    assert "solved.py" in cli.text(f"replay {solved.folder} --table 1")


def test_the_page_defines_outs_only_as_the_card_counts_them(solved):
    page = solved.write_report().read_text("utf-8")
    meanings = set(re.findall(r"Outs are [^.]*", page))
    assert meanings == {"Outs are the unseen cards that would give gin"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "needs an opposition"),
        ("--against simple --rules straight", "only gin"),
        ("simple:limit=0..9 --against simple", "range"),
        ("--against simple --scores 100,0,0 --dealer 0 --resting 1", "100"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cause in cli.refusal(f"solve {line}")
    assert not Path("runs").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "floor"), [("club", 0.615), ("cutthroat", 0.535)])
def test_experts_card_against_beginners(rules, floor):
    solved = gin_sim.solve(against="simple", rules=rules, games=16_000, **SEEDED)
    # Its own check has a margin of a point, and the floors are closer than that.
    table = [solved.summary["strategy"], "simple", "simple"]
    run = gin_sim.run(table, rules=rules, games=120_000, seed=2)
    assert run.summary["players"][0]["low"] > floor
