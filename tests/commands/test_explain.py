"""`explain`, against `compare` and against faults that are planted."""

import re
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import gin_sim
from gin_sim.commands import explain as command
from gin_sim.reports.explain import tables
from gin_sim.reports.explain.meanings import MEANINGS
from gin_sim.simulator.engine import chance
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.leaks import disagreements, examples, shares
from gin_sim.simulator.runner import stages

slow = pytest.mark.slow


def explained(spec, versus="simple", against="simple", games=300, **options):
    options = {"seed": 1, "examples": 0} | options
    return gin_sim.explain(spec, versus, against, games=games, **options).summary


def found(summary):
    return {key: summary[key] for key in ("gap", "decisions", "leaks", "examples")}


@pytest.mark.parametrize(
    ("rules", "objective", "play_outs"), [("club", "points", 1), ("standard", "wins", 4)]
)
@pytest.mark.slow
def test_the_leaks_add_up_to_the_gap_that_compare_finds(rules, objective, play_outs):
    options = {"rules": rules, "objective": objective}
    summary = explained("eaai", "greedy", games=6000 // play_outs, play_outs=play_outs, **options)
    gap = summary["gap"]
    for parts in summary["leaks"], summary["decisions"]:
        for key in "difference", "per_game":
            assert sum(part[key] for part in parts) == pytest.approx(gap[key], rel=1e-12)
    compared = gin_sim.compare(["eaai", "greedy"], "simple", games=60_000, seed=2, **options)
    (pair,) = compared.summary["pairs"]
    assert gap["low"] < pair["difference"] < gap["high"] < pair["difference"] / 2


PLANTED = {
    "a missed knock": "def knock(view): return view.deadwood < 4",
    "taking a card on spec": """
        from gin_sim.strategies import greedy
        def draw(view):
            return greedy.draw(view) or view.turn == 2
        """,
    "breaking a meld": """
        from gin_sim import bit, each, melded
        from gin_sim.strategies import greedy
        def discard(view):
            for card in each(melded(view.hand) & ~bit(view.taken) if view.turn == 3 else 0):
                return card
            return greedy.discard(view)
        """,
}


@slow
@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_fault_is_the_largest_leak(write, kind):
    write("mine.py", PLANTED[kind])
    write("mine.py", f"PLAYS_LIKE = 'greedy'\n{Path('mine.py').read_text()}")
    largest = explained("mine.py", "expert", games=1500)["leaks"][0]
    assert (largest["kind"], largest["verdict"]) == (kind, "worse")


REMEMBERS = """
    def after_hand(view):
        view.memory[0] += view.last_winner == view.seat
    def knock(view):
        view.memory[1] += 1
        return view.deadwood < 4 + (view.memory[0] + view.memory[1]) % 7
    """


@pytest.mark.parametrize("spec", ["eaai", "random", "mine.py"])
def test_a_player_has_no_leak_against_itself_whatever_it_remembers(write, spec):
    write("mine.py", REMEMBERS)
    results = gin_sim.explain(spec, spec, "simple", games=60, seed=1)
    assert (results.summary["leaks"], results.summary["gap"]["difference"]) == ([], 0)
    assert "has no leak" in results.finding and results.charts["leaks"].png()


def test_it_shows_where_the_player_is_the_better_one():
    results = gin_sim.explain("greedy", "simple", "simple", games=1500, seed=1, examples=0)
    assert "greedy leads simple" in results.finding and "the better one" in repr(results)


def test_a_python_player_is_asked_only_in_its_real_games():
    asked = Counter()

    class Timid:
        def knock(self, view):
            asked[threading.get_ident(), view.hand, view.hand_number] += 1
            return view.deadwood <= 5

    summary = explained(Timid(), games=60, play_outs=4)
    in_explain, _ = sorted(key[1:] for key in asked.elements()), asked.clear()
    gin_sim.run([Timid(), "simple", "simple"], games=60, seed=1)
    assert in_explain == sorted(key[1:] for key in asked.elements())
    compiled = explained("simple:limit=5", games=60, play_outs=4, seating="cut")
    assert summary["gap"]["difference"] == pytest.approx(compiled["gap"]["difference"])


def test_only_a_slow_player_has_many_play_outs(write):
    write("mine.py", "COMPILE = False\ndef knock(view): return True")
    play_outs = [
        explained(spec, games=1)["play_outs"] for spec in ("expert", "search:samples=1", "mine.py")
    ]
    assert play_outs == [1, 64, 64]


@pytest.mark.parametrize("role", ["--versus", "--against"])
@pytest.mark.falls_back
def test_a_player_that_cannot_be_forked_is_refused_at_the_start(cli, write, monkeypatch, role):
    write("learns.py", "seen = []\ndef knock(view): return seen.append(view.hand) is None")
    write("sleeps.py", "import time\ndef knock(view): return time.sleep(0.002) is None")
    line = f"explain greedy --versus simple {role}"
    assert "learns.py keeps state" in cli.failure(f"{line} learns.py", 2)
    monkeypatch.setattr(command, "SLOW_GAME", 0.001)
    assert "Choose a quicker" in cli.failure(f"{line} sleeps.py --games 1M", 2)
    assert not Path("runs").exists()


def test_a_fault_is_put_down_to_the_player_who_made_it(cli, write):
    write("bad.py", "def knock(view): return 1 // (view.hand_number + view.turn - 30) > -9")
    mine = cli.failure("explain bad.py --versus simple --against simple --seed 1", 1)
    assert "ZeroDivision" in cli.failure(mine.splitlines()[-1].removeprefix("  gin-sim "), 1)
    write(
        "rare.py",
        "def knock(view):\n    view.memory[0] += 1\n    return 1 // (view.memory[0] - 40) > -9",
    )
    theirs = cli.failure("explain simple:limit=0 --versus rare.py --against simple --seed 1", 1)
    assert "The strategy rare.py failed" in theirs and "gin-sim replay" not in theirs


@slow
def test_examples_are_real_mistakes_whatever_the_workers_or_stops(cli, monkeypatch):
    line = "explain simple --versus greedy --against simple --games 900 --seed 1 --no-report"
    whole = cli.json(f"{line} --workers 1 --out whole")
    assert whole["examples"] and found(cli.json(f"{line} --workers 3")) == found(whole)
    for example in whole["examples"]:
        (game,) = cli.games(example["replay"].removeprefix("gin-sim replay "))
        assert [game] == cli.games(f"whole --game {example['game']} --hand {example['hand']}")
        (hand,), seat = game["hands"], game["seating"].index(0)
        turn = [each for each in hand["turns"] if each["seat"] == seat][example["turn"] - 1]
        if example["decision"] == "discard":
            has_knocked = turn is hand["turns"][-1] and hand["outcome"] in ("knock", "undercut")
            ending = " and knock" if has_knocked else ""
            assert example["move"] == f"discard {turn['discard']}{ending}"
        assert example["low"] > 0 and example["reasons"]

    def stop_once_begun(self, *_):
        if self._state.counted[1:]:
            raise stages.Interrupted(self._state)

    with monkeypatch.context() as patch:
        patch.setattr(stages.Stages, "_keep_up", stop_once_begun)
        assert cli(f"{line} --out halted").exit_code == 130
    assert gin_sim.load("halted").summary["games"] < 900
    assert found(cli.json("resume halted")) == found(whole)
    assert whole["examples"][0]["reasons"][0][:20] in Path("halted/report.html").read_text("utf-8")


@slow
def test_a_discard_that_knocked_is_called_a_knock():
    def discard(view):
        """Knock with as much deadwood as the rules allow, and otherwise play as `simple` does."""
        knocks = [each for each in gin_sim.options(view) if each.deadwood <= view.knock_limit]
        return max(knocks, key=lambda each: each.deadwood).card if knocks else view.best_discard

    results = gin_sim.explain(discard, "simple", "simple", games=60, seed=1, examples=1)
    moves = [example["move"] for example in results.summary["examples"]]
    assert moves and all(re.fullmatch(r"discard \w\w and knock", move) for move in moves)


def test_a_buried_card_is_at_any_depth_and_the_rest_keep_their_order():
    def order(key=None):
        stock = blank(chance.Stock)
        chance.fill(stock, gin_sim.cards("As 2s 3s 4s 5s"), 7)
        if key is not None:
            disagreements._bury_top(stock, key)
        return [chance.draw_card(stock) for _ in range(5)]

    (top, *rest), buried = order(), [order(key) for key in range(1000)]
    assert all([card for card in each if card != top] == rest for each in buried)
    assert np.bincount([each.index(top) for each in buried]) == pytest.approx([200] * 5, abs=45)


@slow
def test_it_plays_in_other_processes_too(write):
    write("mine.py", "COMPILE = False\ndef knock(view): return view.deadwood <= 5")
    options = {"games": 30, "play_outs": 2}
    there = explained("mine.py", time_limit=60, workers=1, **options)
    assert found(there) == found(explained("simple:limit=5", **options))


@pytest.mark.parametrize(
    ("turns", "stage"), [((1, 3), "early"), ((4, 6), "middle"), ((7, 99), "late")]
)
def test_a_fault_in_some_turns_is_in_their_stage_alone(write, turns, stage):
    write("mine.py", "def knock(view, first=0, last=0): return not first <= view.turn <= last")
    results = gin_sim.explain(
        "mine.py:first={},last={}".format(*turns), "simple", "simple", games=300, seed=1, examples=0
    )
    (leak,) = results.summary["leaks"]
    assert [part["stage"] for part in leak["stages"]] == ["early", "middle", "late"]
    (part,) = (part for part in leak["stages"] if part["per_game"])
    assert part.pop("stage") == stage
    assert part == pytest.approx({key: leak[key] for key in part})  # its interval too
    assert f"turns {turns[0]} " in tables.STAGE_TURNS[stage]


def test_the_stages_add_up_and_the_unclear_leaks_are_shown_as_one():
    results = gin_sim.explain("simple:limit=5", "greedy", "simple", games=900, seed=1, examples=0)
    leaks = results.summary["leaks"]
    for leak in leaks:
        total = sum(part["difference"] for part in leak["stages"])
        assert total == pytest.approx(leak["difference"], abs=1e-12)

    unclear = [leak for leak in leaks if leak["verdict"] == "unclear"]
    *clear, folded = tables.shown_leaks(results._study)
    assert len(unclear) > 1 and len(clear) + len(unclear) == len(leaks) == len(
        results.tables["leaks"]
    )
    assert folded["difference"] == pytest.approx(sum(leak["difference"] for leak in unclear))
    late = sum(leak["stages"][2]["difference"] for leak in unclear)
    assert folded["stages"][2]["difference"] == pytest.approx(late)
    text = " ".join(repr(results).split())
    assert (
        f"{len(unclear)} unclear leaks" in text and MEANINGS[clear[0]["kind"]].helpers[:12] in text
    )
    assert not any(f"{leak['decision']}: {leak['kind']}" in text for leak in unclear)

    # All of them together are the gap, whose error is not the sum of theirs.
    whole = shares.taken_together(results._state.job, results._state.counted[1], 1, leaks)
    assert whole["low"] == pytest.approx(results.summary["gap"]["low"])


def test_every_kind_of_leak_has_its_meaning():
    assert list(MEANINGS) == [kind.words for kind in MistakeKind]


def test_the_stages_that_an_old_job_did_not_record_are_null():
    results = gin_sim.load(Path(__file__).parents[1] / "saved/format-3/explain-built-in-whole")
    assert {leak["stages"] for leak in results.summary["leaks"]} == {None}
    assert list(results.charts) == ["leaks"] and "stage of the hand" not in repr(results)


@slow
def test_an_example_that_an_old_job_saved_has_null_for_what_it_lacks():
    results = gin_sim.explain("simple:limit=0", "simple", "simple", games=60, seed=1, examples=1)
    saved = results._state.tallies[-1].extra
    (example,) = examples.examples_in(saved)
    newer = [*command.Seen.__annotations__, "past"]
    saved |= examples._as_state([{key: example[key] for key in example if key not in newer}])

    old = gin_sim.Results(results._state, command.KIND)
    (shown,) = old.summary["examples"]
    assert (shown["record"], shown["stock"], shown["dead"]) == (None, None, None)
    assert "--hand" not in shown["replay"] and " ".join(example["cards"]) in repr(old)
    page = Path(old.write_report("old")).read_text("utf-8")
    assert shown["ranking"] is None and page.count('<article class="puzzle') == 1
    assert all(f'data-card="{card}"' in page for card in example["cards"])
