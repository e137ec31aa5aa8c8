"""One entry cannot harm another, or the job; and nothing that it starts outlives the job."""

import os
import signal
import sys
import warnings
from pathlib import Path

import psutil
import pytest
from support.playing import numbers

import gin_sim

KNOCK = "\ndef knock(view):\n    return view.deadwood <= {}\n"
# Each is sound alone, and plays as `simple` with this limit.
ENTRIES = {
    "a_strict": ("import warnings\nwarnings.simplefilter('error')" + KNOCK.format(6), 6),
    "b_smooth": (
        "import numpy as np\nCOMPILE = False" + KNOCK.format("4 + 1 / np.exp(900.0)"),
        4,
    ),
    "c_shallow": ("import sys\nsys.setrecursionlimit(150)" + KNOCK.format(3), 3),
    "d_deep": (
        "COMPILE = False\nf = lambda n: n and 1 + f(n - 1)" + KNOCK.format("f(300) - 298"),
        2,
    ),
    "statistics": (KNOCK.format(1), 1),
    "t_average": ("from statistics import mean\nN = mean((5, 7, 9))" + KNOCK.format("N"), 7),
    "u_late": ("def knock(view):\n    import _limits\n    return view.deadwood <= _limits.N", 5),
    "v_meddles": (
        "import contextlib, warnings\nCOMPILE = False\n"
        + KNOCK.format(
            "(contextlib.chdir('/').__enter__() or warnings.simplefilter('error') or 8)"
        ),
        8,
    ),
}


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("keep_going", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.falls_back
def test_each_entry_plays_as_it_would_alone(write, keep_going):
    write("class/_limits.py", "N = 5")
    entrants = [write(f"class/{name}.py", source) for name, (source, _) in ENTRIES.items()]
    before = Path.cwd(), sys.getrecursionlimit(), sys.path.copy(), warnings.filters.copy()
    options = {"against": "simple", "games": 60, "seed": 1, "report": False, "workers": 1}
    found = gin_sim.compare(entrants, out="a", keep_going=keep_going, **options).summary
    assert (Path.cwd(), sys.getrecursionlimit(), sys.path, warnings.filters) == before
    assert {row["name"]: round(60 * row["win_rate"]) for row in found["players"]} == {
        f"class/{name}.py": numbers(f"simple:limit={limit}", 60)[0][0]
        for name, (_, limit) in ENTRIES.items()
    }
    assert gin_sim.load("a").summary["games"] == found["games"]


def test_a_stuck_strategys_changes_are_undone_before_its_caller_goes_on(write):
    source = """
        import os, time
        COMPILE = False
        def knock(view):
            view.memory[0] += 1
            if view.memory[0] > 1:  # as the first call has more time
                os.chdir("..")
                time.sleep(1)
            return False
        """
    table = [write("mine.py", source), "simple", "simple"]
    folder = Path.cwd()
    with pytest.raises(gin_sim.JobFailed, match="time limit"):
        list(gin_sim.replay(table, seed=1, time_limit=0.2))
    assert Path.cwd() == folder


def test_paths_mean_what_they_meant_when_typed(cli, write):
    write("sub/cd.py", "import os\nos.chdir(os.path.dirname(__file__))" + KNOCK.format(7))
    write("sub/mine.py", KNOCK.format(0))
    write("mine.py", KNOCK.format(10))
    found = cli.json("compare sub/cd.py mine.py --games 300 --seed 1 --out a --no-report")
    assert found["players"][0]["name"] == "mine.py" and Path("a/manifest.json").exists()


@pytest.mark.slow
def test_a_first_call_has_the_time_of_loading(cli, write):
    source = """
        import functools, time
        COMPILE = False
        model = functools.cache(lambda: time.sleep(1.5) or 6)
        def knock(view):
            return view.deadwood <= model()
        """
    assert numbers(write("mine.py", source), 30, time_limit=0.5) == numbers("simple:limit=6", 30)


@pytest.mark.slow
def test_a_tournament_has_a_time_limit_which_ends_a_decision_that_is_stuck_in_c(
    cli, write, monkeypatch
):
    monkeypatch.setattr("gin_sim.commands.compare.TOURNAMENT_SECONDS", 0.5)
    write(
        "mine.py",
        "COMPILE = False" + KNOCK.format("(view.hand_number == 3 and sum(range(10**14)))"),
    )
    found = cli.json("compare mine.py simple eaai --keep-going --games 30 --seed 1 --no-save")
    assert found["dropped"][0]["reason"] == "It passed the time limit of 0.5 s."
    message = cli.failure("run mine.py simple simple --time-limit 0.5 --seed 1 --no-save", 1)
    assert "mine.py, in knock, passed the time limit" in message


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize("stop", ["SIGHUP", "SIGKILL"])
@pytest.mark.parametrize(
    "job", ["run mine.py simple simple", "compare mine.py simple --keep-going"]
)
def test_nothing_outlives_the_job(write, spawn, wait_until, job, stop):
    source = """
        import os, pathlib, subprocess
        COMPILE = False
        def knock(view):
            helper = subprocess.Popen(["sleep", "100"], start_new_session=True)
            pathlib.Path(f"{helper.pid}.{os.getpid()}.pids").touch()
            helper.wait()
        """
    write("mine.py", source)
    process = spawn(f"{job} --no-save")
    wait_until(lambda: list(Path().glob("*.pids")))
    started = [
        psutil.Process(int(pid)) for it in Path().glob("*.pids") for pid in it.stem.split(".")
    ]
    os.kill(process.pid, getattr(signal, stop))
    process.wait()
    _, left = psutil.wait_procs([each for each in started if each.pid != process.pid], timeout=10)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []
