"""Every command that we print works when it is pasted, and does what it says."""

import html
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

import gin_sim
from gin_sim.reports.figure import Chart
from gin_sim.simulator import notes

POSITION = "--scores 20,90,60 --dealer 1 --resting 2"
JOBS = [
    "run 'My Dad=simple:limit=5' eaai --rules standard --rule target=50 --save-games --seating cut",
    f"odds simple eaai simple {POSITION} --boxes 1,4,3 --rules club --time-limit 12.5",
    "compare simple eaai --against greedy --objective points --precision 500",
    "sweep greedy --against simple --rule gin_bonus=10..40..15",
    "sweep greedy --against simple --rules club --rule knocker_lays_off=false..true",
    f"sweep greedy:out_worth=0..1..0.5 --against Ann=simple:limit=4..5 {POSITION}",
    "tune greedy --against simple --generations 2 --population 4",
    "solve simple --against eaai --rules club --rule shutout_paid_by=all",
    "train --hands 250 --also club self",
]


def without_paths(summary):
    return {key: summary[key] for key in summary.keys() - {"seconds", "strategy", "recommended"}}


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[:40])
@pytest.mark.slow
def test_the_command_in_a_report_repeats_its_job(cli, monkeypatch, job):
    monkeypatch.setattr(Chart, "png", lambda chart: b"")
    first = cli.json(f"{job} --games 12 --out a")
    page = Path("a/report.html").read_text("utf-8")
    command = html.unescape(re.search("<pre>gin-sim (.*)</pre>", page)[1])
    assert without_paths(cli.json(f"{command} --out b --no-report")) == without_paths(first)
    assert Path("a/games.csv").exists() == Path("b/games.csv").exists()


@pytest.mark.parametrize(
    ("job", "has_one"),
    [
        ("sweep simple:limit=8..9 --against Ann=bad.py:n=2..3 --rules club", True),
        (f"compare simple eaai --against bad.py {POSITION}", True),
        ("tune greedy --against bad.py", True),
        ("solve simple --against bad.py", False),
        ("train --against bad.py --hands 250", False),
    ],
)
def test_a_command_to_see_a_fault_again_shows_that_fault(cli, write, job, has_one):
    write(
        "bad.py",
        "def knock(view, n=2):\n    return 1 // (view.deadwood + 16 * view.turn - 48 - n) < 5",
    )
    message = cli.failure(f"{job} --seed 1 --no-save", 1)
    commands = re.findall(r"(?m)^  gin-sim (.*)", message)
    assert len(commands) == has_one
    for command in commands:
        assert cli.failure(command, 1).splitlines()[1:-1] == message.splitlines()[1:-1]


def test_a_function_gets_no_command_that_could_not_work():
    with pytest.raises(gin_sim.JobFailed) as failed:
        gin_sim.run([{"knock": lambda view: 1 // (view.turn - 5) > 0}, "simple", "simple"])
    assert "gin-sim" not in str(failed.value)


def test_the_next_steps_after_new_work_for_an_awkward_name(cli):
    _, check, compare = cli.text("new -- '-my bot'").splitlines()
    assert shlex.split(check) == ["gin-sim", "check", "./-my bot.py"]
    assert cli.json(f"{compare.removeprefix('  gin-sim ')} --games 3 --no-save")["players"]


def test_in_a_clone_a_command_begins_as_the_user_began_it(cli, monkeypatch):
    monkeypatch.setenv("GIN_SIM_SCRIPT", "./gin-sim")
    monkeypatch.setenv("PATH", "")
    assert "  ./gin-sim check mine.py" in cli.text("new mine")


@pytest.mark.parametrize(
    ("word", "in_cmd", "in_powershell"),
    [
        (r"C:\bots\mine.py:limit=5", r"C:\bots\mine.py:limit=5", None),
        ("simple:limit=5,until=8", '"simple:limit=5,until=8"', None),
        ("Ann's bot & co.py", '"Ann\'s bot & co.py"', None),
        ('my "old" runs\\', '"my ""old"" runs\\\\"', None),
        ("it's $5.py", '"it\'s $5.py"', "'it''s $5.py'"),
    ],
)
def test_on_windows_a_word_is_quoted_for_its_shell(monkeypatch, word, in_cmd, in_powershell):
    monkeypatch.delenv("MSYSTEM", raising=False)
    monkeypatch.setattr(notes, "sys", SimpleNamespace(platform="win32"))
    for is_powershell, expected in enumerate((in_cmd, in_powershell or in_cmd)):
        monkeypatch.setattr(notes, "_is_in_powershell", lambda: is_powershell)  # noqa: B023
        assert notes.quoted(word) == expected
