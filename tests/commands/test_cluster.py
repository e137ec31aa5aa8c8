"""Jobs on a real Dask scheduler and worker processes, on loopback, in another folder."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gin_sim

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.slow

TABLE = ["simple:limit=5", "simple", "simple:limit=8"]


def numbers(summary):
    return {key: value for key, value in summary.items() if key != "seconds"}


class Lab:
    def __init__(self, spawn, wait_until, folder):
        folder.mkdir()
        self._spawn, self._wait_until, self._folder = spawn, wait_until, folder
        flags = "--host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0 --no-dashboard"
        self.scheduler = self._dask(f"scheduler {flags} --scheduler-file scheduler.json")
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _dask(self, line, **how):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self._spawn(line, "dask", cwd=self._folder, **quiet, **how)

    def worker(self, **how):
        flags = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --no-dashboard --no-nanny"
        return self._dask(f"worker {self.address} {flags} --nthreads 1", **how)

    def start_long_job(self):
        job = f"run {' '.join(TABLE)} --games 500000 --seed 1 --save-games --no-report --out a"
        process = self._spawn(f"{job} --cluster {self.address} --format json")
        games = Path("a/games.csv")
        self._wait_until(lambda: games.exists() and games.stat().st_size > 100_000)
        return process


@pytest.fixture
def lab(spawn, wait_until, tmp_path):
    return Lab(spawn, wait_until, tmp_path / "lab")


def test_every_kind_of_job_gives_the_local_numbers(lab, write):
    lab.worker()
    np.save("limit.npy", [5])
    write(
        "helper.py",
        "import numpy as np\nLIMIT = np.load('limit.npy')\ndef limit(): return LIMIT[0]",
    )
    write("mine.py", "import helper\ndef knock(view): return view.deadwood <= helper.limit()")

    def draw(view):
        return view.top_discard % 16 < 2

    jobs = [
        (gin_sim.run, ["mine.py", draw, "eaai"]),
        (gin_sim.compare, ["mine.py", "simple", "eaai"]),
        (gin_sim.sweep, "simple:limit=7..9", "mine.py"),
        (gin_sim.tune, "simple:limit=0..9", "mine.py", 2, 4),
        (gin_sim.odds, TABLE, [10, 20, 30], 0, 1),
    ]
    with distributed.Client(lab.address) as client:
        for job, *arguments in jobs:
            there = job(*arguments, games=300, seed=1, cluster=client).summary
            assert numbers(there) == numbers(job(*arguments, games=300, seed=1).summary)

        write("mine.py", "def knock(view): return view.memory[99] > 0")
        with pytest.raises(gin_sim.JobFailed, match="IndexError"):
            gin_sim.run(["mine.py", "simple", "simple"], games=300, cluster=client)


def test_a_worker_dies_and_another_joins(lab):
    first = lab.worker()
    job = lab.start_long_job()
    first.kill()
    assert job.poll() is None
    lab.worker()
    local = gin_sim.run(TABLE, games=500_000, seed=1, out="b", save_games=True, report=False)
    assert numbers(json.loads(job.communicate(timeout=180)[0])) == numbers(local.summary)
    assert Path("a/games.csv").read_bytes() == Path("b/games.csv").read_bytes()


def test_the_scheduler_dies_and_the_job_resumes(lab):
    lab.worker()
    job = lab.start_long_job()
    lab.scheduler.kill()
    notes = job.communicate(timeout=180)[1]
    assert job.returncode == 1 and "Traceback" not in notes, notes
    assert "gin-sim resume a" in notes
    local = gin_sim.run(TABLE, games=500_000, seed=1)
    assert numbers(gin_sim.resume("a", report=False).summary) == numbers(local.summary)


def test_a_connection_lost_while_fetching_a_result_is_no_hang(cli, lab, monkeypatch):
    async def hang_up(*_):
        raise distributed.comm.CommClosedError

    lab.worker()
    monkeypatch.setattr(distributed.Client, "_gather_remote", hang_up)
    assert "was lost" in cli.failure(f"run simple simple simple --cluster {lab.address}", 1)


def test_a_worker_of_another_version_is_refused(cli, lab, write, tmp_path):
    write("old/gin_sim-0.1.dist-info/METADATA", "Name: gin-sim\nVersion: 0.1\n")
    path = os.pathsep.join([str(tmp_path / "old"), os.environ["PYTHONPATH"]])
    lab.worker(env=os.environ | {"PYTHONPATH": path})
    assert "A worker has gin-sim 0.1" in cli.failure(f"run --cluster {lab.address} --no-save", 1)


def test_a_scheduler_that_does_not_answer(spawn):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        job = spawn(f"run --cluster {address}")
        assert job.communicate(timeout=180)[1].startswith("Error: No Dask scheduler answers")
    assert job.returncode == 1
    assert not Path("runs").exists()


def test_without_dask_the_flag_says_what_to_install(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "gin_sim.simulator.driver.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in cli.refusal("run --cluster anywhere")
