"""`compare` of a folder, and --keep-going: against plain comparisons of the sound entrants."""

import os
import signal
import textwrap
from pathlib import Path

import psutil
import pytest

import gin_sim
from gin_sim.simulator.runner import processes, watchdog

QUICKLY = {"seed": 1, "workers": 1, "report": False}
SOUND = ["simple:limit=3", "simple:limit=7", "simple", "eaai"]
# With seed 1 and these entrants, the first games do not have this position, and later ones do.
RARELY = "view.deadwood == 1 and view.turn == 1"


def python_player(body, top=""):
    body = textwrap.indent(body, "    ")
    return f"COMPILE = False\nimport ctypes, os, sys\n{top}\ndef knock(view):\n{body}\n"


BROKEN = {
    "syntax": ("def knock(view)\n    return True", "did not load at line 1: Syntax error"),
    "raises": (
        "def knock(view):\n    return 1 // (view.turn - 5) > 0",
        "failed in knock at line 2: ZeroDivisionError",
    ),
    "exits": (python_player("os._exit(0)"), "ended its process, with exit status 0"),
    "crashes": (python_player("ctypes.string_at(0)"), "crashed its process: Segmentation"),
    "cheats": ("def discard(view):\n    return view.top_discard", "failed in discard at line 1"),
    "hangs": (
        "def knock(view):\n    while view.turn > 0:\n        view.memory[0] += 1\n    return True",
        "passed the time limit of 2 s",
    ),
}
ALSO_BROKEN = {
    "quits_on_load": ("import sys\nsys.exit(0)", "did not load at line 2: SystemExit"),
    "aborts_on_load": ("import os\nos.abort()", "crashed its process: Abort"),
    "caf\udce9": ("PLAYS_LIKE = 'eaai'", "not UTF-8"),
    "asks_on_load": ("input('Name? ')", "EOFError"),
    "interrupts": (python_player("raise KeyboardInterrupt"), "KeyboardInterrupt"),
    "is_killed": (python_player("os.kill(os.getpid(), 9)"), "was killed"),
    "holds_the_lock": (python_player("return 10 ** 10 ** (10 + int(view.turn)) > 0"), "time limit"),
    "fails_afterwards": (
        "COMPILE = False\nimport os\ndef after_hand(view):\n    os._exit(3)",
        "exit status 3",
    ),
}


def ranking(results):
    summary = getattr(results, "summary", results)
    return {key: summary[key] for key in summary.keys() - {"seconds", "dropped"}}


def reasons(results):
    summary = getattr(results, "summary", results)
    return {Path(one["name"]).stem: one["reason"] for one in summary["dropped"]}


def enter(write, entries):
    for name, (source, _) in entries.items():
        write(f"class/{name}.py", source)


def check_reasons(results, entries):
    entries = {name.replace("\udce9", "?"): entry for name, entry in entries.items()}
    assert reasons(results).keys() == entries.keys()
    for name, reason in reasons(results).items():
        assert entries[name][1] in reason and "\n" not in reason


def test_a_folder_stands_for_its_strategy_files(cli, write):
    files = [
        write(str(Path("class", name)), f"PLAYS_LIKE = '{spec}'")
        for name, spec in zip(["Zoë's=1.PY", "b.py"], SOUND, strict=False)
    ]
    for other in "_helper.py", "._b.py", "notes.txt", "old/c.py":
        write(f"class/{other}", "not a strategy")
    write("simple/c.py", "nor is this")  # a strategy's name comes before a folder's
    wanted = gin_sim.compare([*files, "simple"], games=12, **QUICKLY)
    assert wanted.summary["dropped"] == []
    found = cli.json("compare class/ simple --games 12 --seed 1 --no-save")
    assert ranking(found) == ranking(wanted)
    assert len(gin_sim.compare(Path("class"), games=6).players) == 2


def test_what_cannot_be_a_tournament_is_refused_at_once(cli, write):
    for number in range(41):
        write(f"many/{number}.py", "raise SystemExit")
    write("empty/notes.txt", "")
    assert "--against" in cli.refusal("compare many --keep-going")
    assert "no strategy files" in cli.refusal("compare empty --keep-going")
    assert "no folder" in cli.refusal("compare missing/ --keep-going")
    assert "--cluster" in cli.refusal("compare simple eaai --keep-going --cluster scheduler.json")
    with pytest.raises(gin_sim.BadInput, match="in a file"):
        gin_sim.compare(["simple", {"knock": lambda view: True}], keep_going=True)


@pytest.mark.slow
def test_thirty_entries_with_six_broken_give_the_ranking_of_the_other_24(cli, write):
    for number in range(24):
        like = f"PLAYS_LIKE = 'simple:limit={number % 8 + 2},until={number // 8 + 6}'"
        own = f"def knock(view):\n    return view.deadwood <= {number // 8 + 4}"
        write(f"class/{'aclrsz'[number % 6]}{number}.py", like if number % 8 else own)
    job = "compare class --rules eaai --games 20 --seed 1 --workers 1 --no-save"
    wanted = cli.json(job)
    enter(write, BROKEN)
    found = cli.json(f"{job} --keep-going --time-limit 2")
    assert ranking(found) == ranking(wanted) and len(found["tables"]) == 276
    check_reasons(found, BROKEN)


@pytest.mark.slow
def test_other_ways_to_fail_and_a_player_that_remembers(write, no_time_to_load, capfd, monkeypatch):
    monkeypatch.setattr(processes, "FINISHING_SECONDS", 1)
    counting = "global asked\nasked += 1\nreturn asked % 3 > 0"
    write("class/counts.py", python_player(counting, "asked = 0\nprint('hello')"))
    entrants = ["class", *SOUND[:3]]
    wanted = gin_sim.compare(entrants, games=18, **QUICKLY)
    write("class/a_wanderer.py", "import os\nos.chdir('..')")
    capfd.readouterr()
    enter(write, ALSO_BROKEN)
    found = gin_sim.compare(entrants, games=18, keep_going=True, time_limit=2, **QUICKLY)
    assert ranking(found) == ranking(wanted)
    check_reasons(found, ALSO_BROKEN | {"a_wanderer": ("", "makes no decision")})
    printed = capfd.readouterr()
    assert "hello" in printed.err and not printed.out


@pytest.mark.slow
def test_too_few_are_left_or_the_opposition_fails(cli, write, monkeypatch):
    monkeypatch.setattr(watchdog, "LOAD_SECONDS", 2)
    write("sleeps.py", "import time\ntime.sleep(1000)")
    job = "compare simple --keep-going --workers 1 --no-save --time-limit 1"
    assert "sleeps.py: It was still loading after 2 s." in cli.failure(f"{job} sleeps.py", 2)
    write("bad.py", python_player("return 1 / 0"))
    assert "cannot be dropped" in cli.failure(f"{job} eaai --against bad.py", 1)


@pytest.mark.posix
@pytest.mark.slow
def test_a_tournament_is_saved_resumed_reported_and_replayed(cli, write):
    write("<b>late.py", python_player(f"assert not ({RARELY}), '<i>'\nreturn True"))
    job = "--keep-going --games 12 --seed 1 --workers 1 --out a --no-report"
    first = cli.json(f"compare '<b>late.py' missing.py {' '.join(SOUND)} {job}")
    assert list(reasons(first)) == ["missing"] and len(first["players"]) == 5

    shown = " ".join(cli.text("resume a --games 900 --workers 1").split())
    assert "<b>late.py and missing.py (2 of 6 entrants)" in shown and "AssertionError" in shown
    page = Path("a/report.html").read_text("utf-8")
    assert "AssertionError: &lt;i&gt;" in page and "<b>late" not in page
    wanted = gin_sim.compare(SOUND, games=900, **QUICKLY)
    assert ranking(gin_sim.load("a")) == ranking(wanted)
    assert cli.games("a --table 3 --game 899") == list(gin_sim.replay(wanted, 899, table=3))
    again = gin_sim.load("a").summary["dropped"][0]["details"].splitlines()[-1]
    assert "AssertionError" in cli.failure(again.strip().removeprefix("gin-sim "), 1)


@pytest.mark.slow
def test_ctrl_c_saves_and_leaves_no_process(cli, spawn, write, wait_until):
    for name in "ann", "bob":
        write(f"class/{name}.py", "PLAYS_LIKE = 'simple:limit=5'")
    job = spawn("compare class simple --keep-going --games 1B --seed 1 --workers 2 --out a")
    wait_until(lambda: Path("a/manifest.json").exists() and gin_sim.load("a")._state.counted)
    helpers = psutil.Process(job.pid).children()
    os.kill(job.pid, signal.SIGINT)
    shown, notes = job.communicate(timeout=180)
    assert job.returncode == 130 and "gin-sim resume a" in notes
    assert helpers and not psutil.wait_procs(helpers, timeout=60)[1]
    assert "class/ann.py and class/bob.py are the same strategy" in " ".join(shown.split())
    rates = {row["name"]: row["win_rate"] for row in gin_sim.load("a").summary["players"]}
    assert rates["class/ann.py"] == rates["class/bob.py"] < rates["simple"]
