"""Python players that keep state, and those that do not."""

import os
import threading
from pathlib import Path

import pytest
from support.playing import numbers

import gin_sim
from gin_sim.simulator.runner import local_workers

SAVED = {"seed": 1, "report": False}
COUNTER = """
    COMPILE = False
    asked = 0
    def knock(view):
        global asked
        asked += 1
        return asked < 3000 or view.deadwood <= 2
    """
MEMORY = """
    seen, seats = set(), {}
    def discard(view):
        if view.turn == view.hand_number == 1:
            assert view.hand not in seen, "a deal came twice"
            seen.add(view.hand)
        return view.best_discard
    def knock(view, limit=9):
        return view.deadwood <= limit or len(seen) % 3 == 0
    """


def figures(results):
    return {key: value for key, value in results.summary.items() if key != "seconds"}


@pytest.mark.parametrize(("source", "wins"), [(COUNTER, 305), (MEMORY, None)])
@pytest.mark.slow
@pytest.mark.falls_back
def test_it_resumes_and_replays_to_the_numbers_of_one_whole_job(write, source, wins):
    table = [write("mine.py", source), "simple", "simple"]
    whole = gin_sim.run(table, games=1500, out="whole", save_games=True, **SAVED)
    gin_sim.run(table, games=1200, out="part", save_games=True, **SAVED)
    assert figures(gin_sim.resume("part", 1500, report=False)) == figures(whole)
    rows = Path("whole/games.csv").read_text()
    assert Path("part/games.csv").read_text() == rows
    assert wins in (None, whole.summary["players"][0]["wins"])
    for games in gin_sim.replay("part"), gin_sim.replay(table, range(1500), seed=1):
        for number in 1400, 700:
            scores = ",".join(map(str, games[number]["final_scores"]))
            assert f",{scores}," in rows.splitlines()[1 + number]


@pytest.mark.falls_back
def test_a_job_of_several_tables_deals_nothing_twice_and_replays(write):
    write("mine.py", MEMORY)
    results = gin_sim.compare(["mine.py", "eaai", "greedy", "simple"], games=80, out="a", **SAVED)
    assert "no deal was played twice" in " ".join(repr(results).split())
    for number, table in enumerate(results.summary["tables"]):
        games = gin_sim.replay("a", table=number)
        winners = [game["players"][game["winner"]] for game in games]
        for player in table["players"]:
            assert winners.count(player["name"]) == round(80 * player["win_rate"])


def test_a_live_object_meets_no_deal_twice_and_replays_as_it_began():
    class Remembering:
        def __init__(self):
            self.hands = []

        def discard(self, view):
            self.hands += [view.hand] * (view.turn == view.hand_number == 1)
            return view.best_discard

        def knock(self, view):
            return len(self.hands) % 2 == 0

    player = Remembering()
    results = gin_sim.run([player, "simple", "simple"], games=90, seed=1)
    assert 30 < len(player.hands) == len(set(player.hands)) <= 90
    won = sum(game["seating"][game["winner"]] == 0 for game in gin_sim.replay(results))
    assert won == results.summary["players"][0]["wins"]


@pytest.mark.falls_back
def test_two_seats_of_one_file_do_not_share_its_state(write):
    source = """
        places = set()
        def knock(view):
            places.add(view.who[view.seat])
            assert len(places) == 1
            return True
        """
    write("mine.py", source)
    assert sum(numbers("mine.py", 30, ["mine.py", "simple"])[0]) == 30
    assert gin_sim.compare(["eaai", "simple"], "mine.py", games=30).summary["games"] == 60


def test_its_interval_allows_for_a_player_that_changes(write):
    """It wins a third of its first 1,200 games or so, and then a tenth."""
    table = [write("mine.py", COUNTER), "simple", "simple"]
    changing = gin_sim.run(table, games=1500, seed=1).summary["players"][0]
    steady = gin_sim.run(["simple:limit=6", *table[1:]], games=1500, seed=1).summary["players"][0]
    assert changing["high"] - changing["low"] > 2.5 * (steady["high"] - steady["low"])


def test_a_file_that_differs_at_each_loading_is_not_said_to_have_changed(cli, write):
    source = "import time\nBEGAN = time.time()\ndef knock(view):\n    return BEGAN > 0"
    cli.text(f"run {write('mine.py', source)} simple simple --games 30 --out a --no-report")
    assert cli.json("resume a --games 60 --no-report")["games"] == 60


@pytest.mark.slow
def test_a_player_with_no_state_uses_every_core_with_the_numbers_of_one(write, monkeypatch, capfd):
    monkeypatch.setattr(local_workers, "SHORT_JOB_SECONDS", 0)
    source = """
        import os, time
        COMPILE, PROCESS = False, os.getpid()
        def knock(view):
            time.sleep(0.001)
            print(f"<{PROCESS}>", end="", flush=True)
            return view.deadwood <= 5
        """
    assert numbers(write("mine.py", source), 900, workers=2) == numbers("simple:limit=5", 900)
    assert set(capfd.readouterr().err.split(">")) - {f"<{os.getpid()}", ""}


class Learner:
    everybody = []  # noqa: RUF012

    def __init__(self):
        self.asked = 0

    def knock(self, view):
        self.asked += 1
        self.everybody.append(1)
        NOTED.append(1)
        return view.deadwood <= 5


NOTED = []


@pytest.mark.slow
def test_imagined_hands_never_touch_a_live_player():
    def advice(opponent):
        hand = "As 2s 3s 9h 9d 9c Jc Qc Kc 8d"
        knocks = gin_sim.advise(hand, turn=6, against=opponent, samples=50, seed=1)["knocks"]
        return {row["move"]: row["points"] for row in knocks}

    player = Learner()
    assert advice(player) == advice("simple:limit=5")
    assert (player.asked, Learner.everybody, NOTED) == (0, [], [])
    player.lock = threading.Lock()
    with pytest.raises(gin_sim.BadInput, match="cannot be copied"):
        advice(player)


class Uncopyable:
    """As is a network that PyTorch has just trained."""

    def __deepcopy__(self, memo):
        raise RuntimeError("Only leaves")


@pytest.mark.falls_back
def test_a_live_player_that_refuses_to_be_copied_still_plays():
    held = Uncopyable()

    def knock(view):
        return held is not None and view.deadwood <= 5

    found = gin_sim.run([knock, "simple", "simple"], games=30, seed=1)
    assert found.summary["games"] == 30
    assert "may keep state" in str(found)


HELD = {
    "a library's object": ("import pandas\nHELD = pandas.Series(range(99))", "HELD[5]", False),
    "a long table": ("HELD = {str(n): n for n in range(50_000)}", "HELD['5']", False),
    "a generator": ("import random\nHELD = random.Random(1)", "HELD.randint(5, 5)", True),
    "a table that grows": ("HELD = [0] * 50_000", "(HELD.append(view.hand) or 5)", True),
}


@pytest.mark.parametrize("kind", HELD)
def test_only_what_changes_is_a_state(write, kind):
    top, limit, changes = HELD[kind]
    write("mine.py", f"COMPILE = False\n{top}\ndef knock(view): return view.deadwood <= {limit}")
    seating = "cut" if changes else "all"
    assert numbers("mine.py", 60) == numbers("simple:limit=5", 60, seating=seating)


def test_what_a_player_logs_is_written_out_though_it_never_closes_its_file(write, spawn):
    write(
        "logs.py",
        """
        LOG = open("log.txt", "w")

        def knock(view):
            LOG.write("asked\\n")
            return True
        """,
    )
    command = spawn("run logs.py simple simple --games 6 --seed 1 --no-save")
    command.communicate()
    assert Path("log.txt").read_text().startswith("asked\n")
