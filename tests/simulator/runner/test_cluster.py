"""Jobs on a real Dask scheduler and worker processes, on loopback, in another folder."""

import asyncio
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import gin_sim

distributed = pytest.importorskip("distributed")

pytestmark = pytest.mark.slow

TABLE = ["simple:limit=5", "simple", "simple:limit=8"]


def numbers(summary):
    return {key: value for key, value in summary.items() if key not in ("seconds", "strategy")}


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
        job = f"run {' '.join(TABLE)} --games 100000 --seed 1 --save-games --no-report --out a"
        process = self._spawn(f"{job} --cluster {self.address} --format json")
        games = Path("a/games.csv")
        self._wait_until(lambda: games.exists() and games.stat().st_size > 100_000)
        return process


@pytest.fixture
def lab(spawn, wait_until, tmp_path):
    return Lab(spawn, wait_until, tmp_path / "lab")


def test_every_kind_of_job_gives_the_local_numbers_and_messages(cli, lab, write):
    lab.worker()
    np.save("limit.npy", [5])
    write(
        "helper.py",
        "import numpy as np\nLIMIT = np.load('limit.npy')\ndef limit(): return LIMIT[0]",
    )
    write(
        "mine.py",
        """
        import random, helper
        def after_hand(view): view.memory[63] += 1
        def knock(view):
            return view.deadwood <= helper.limit() + view.memory[63] % 2 + random.randint(0, 1)
        """,
    )

    def draw(view):
        return view.top_discard % 16 < 2

    jobs = [
        (gin_sim.run, ["mine.py", draw, "eaai"]),
        (gin_sim.compare, ["mine.py", "simple", "eaai"]),
        (gin_sim.equilibrium, ["mine.py", "simple"]),
        (gin_sim.sweep, "simple:limit=7..9", "mine.py"),
        (gin_sim.tune, "simple:limit=0..9", "mine.py", 2, 4),
        (gin_sim.odds, TABLE, [10, 20, 30], 0, 1),
        (gin_sim.solve, "simple", "mine.py"),
    ]
    with distributed.Client(lab.address) as client:
        for job, *arguments in jobs:
            there = job(*arguments, games=300, seed=1, cluster=client).summary
            assert numbers(there) == numbers(job(*arguments, games=300, seed=1).summary)

        write("mine.py", "def knock(view): return view.memory[99] > 0")
        with pytest.raises(gin_sim.JobFailed, match=r"(?s)mine\.py, line 1.*IndexError"):
            gin_sim.run(["mine.py", "simple", "simple"], games=300, cluster=client)

    # Its first call would have longer.
    source = "import time\ndef knock(view):\n    view.memory[0] += 1000\n"
    write("slow.py", f"{source}    return time.sleep(view.memory[0] - 1000.0) is None")
    result = cli(f"run slow.py simple simple --python --time-limit 6 --cluster {lab.address}")
    assert result.exit_code == 1 and "passed the time limit of 6 s" in result.stderr
    assert "slow.py, in knock, has not returned" in result.stderr


def test_a_worker_dies_and_another_joins(lab):
    first = lab.worker()
    job = lab.start_long_job()
    first.kill()
    assert job.poll() is None
    lab.worker()
    local = gin_sim.run(TABLE, games=100_000, seed=1, out="b", save_games=True, report=False)
    assert numbers(json.loads(job.communicate(timeout=180)[0])) == numbers(local.summary)
    assert Path("a/games.csv").read_bytes() == Path("b/games.csv").read_bytes()


def test_the_scheduler_dies_and_the_job_resumes(lab):
    lab.worker()
    job = lab.start_long_job()
    lab.scheduler.kill()
    notes = job.communicate(timeout=180)[1]
    assert job.returncode == 1 and "Traceback" not in notes, notes
    assert "gin-sim resume a" in notes
    local = gin_sim.run(TABLE, games=100_000, seed=1)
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


@pytest.mark.parametrize(
    ("pretence", "told"),
    [
        ("platform.python_version_tuple = lambda: ('3', '7', '1')", "under Python 3.7, and"),
        ("sys.modules['gin_sim'] = None", "has no gin-sim"),
    ],
)
def test_a_worker_with_another_python_or_no_gin_sim_is_refused(cli, lab, write, pretence, told):
    lab.worker()
    with distributed.Client(lab.address) as client:
        client.wait_for_workers(1)
        client.run(exec, f"import platform, sys; {pretence}", {})
    assert told in cli.failure(f"run --cluster {lab.address} --no-save", 1)


@pytest.fixture
def local():
    """A cluster whose workers are threads of this process."""
    how = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **how) as one:
        yield one


def test_a_cluster_or_its_scheduler_file_will_do_and_the_logs_are_left_alone(local, write):
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    before = [(log.level, list(log.filters)) for log in logs]
    wanted = numbers(gin_sim.run(TABLE, games=60, seed=1).summary)
    for name in "scheduler.json", "scheduler":
        write(name, json.dumps({"address": local.scheduler_address}))
    for cluster in local, "scheduler.json", "scheduler", Path("scheduler.json"), local:
        assert numbers(gin_sim.run(TABLE, games=60, seed=1, cluster=cluster).summary) == wanted
    assert [(log.level, log.filters) for log in logs] == before


def test_ctrl_c_leaves_no_task_on_the_client_of_the_user(local, wait_until):
    def interrupt():
        wait_until(lambda: len(local.scheduler.tasks) > 3)
        os.kill(os.getpid(), signal.SIGINT)

    with distributed.Client(local) as client:
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt) as held:
            gin_sim.run(TABLE, games="1B", cluster=client)
        wait_until(lambda: not (local.scheduler.tasks or client.futures))
        assert held.traceback and client.submit(abs, -1).result() == 1


def test_an_adaptive_cluster_grows(local, wait_until):
    def interrupt():
        wait_until(lambda: len(local.workers) > 1)
        os.kill(os.getpid(), signal.SIGINT)

    local.adapt(minimum=1, maximum=2, interval="200ms")
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        gin_sim.run(TABLE, games="5M", cluster=local)


def test_what_cannot_be_a_cluster_gets_one_line(cli, local, write):
    def refusal(cluster):
        with pytest.raises(gin_sim.BadInput, match=r"^[^\n]*$") as caught:
            gin_sim.run(TABLE, games=6, cluster=cluster)
        return str(caught.value)

    async def asynchronously():
        async with distributed.Client(local.scheduler_address, asynchronous=True) as client:
            return refusal(client)

    assert "asynchronous" in asyncio.run(asynchronously())
    with distributed.Client(local) as client:
        pass
    assert "closed" in refusal(client)
    assert "not 8786" in refusal(8786)
    assert "Cannot read missing.json" in cli.refusal("run --cluster missing.json")
    assert "holds no address" in refusal(write("empty.json", "[]"))


def test_tls_without_certificates_gets_one_line(spawn):
    with socket.create_server(("127.0.0.1", 0)) as server:
        job = spawn(f"run --cluster tls://127.0.0.1:{server.getsockname()[1]}")
        (line,) = job.communicate(timeout=180)[1].splitlines()
    assert job.returncode == 2 and "needs TLS certificates" in line


def test_a_scheduler_that_does_not_answer(spawn):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        job = spawn(f"run --cluster {address}")
        assert job.communicate(timeout=180)[1].startswith("Error: No Dask scheduler answers")
    assert job.returncode == 1
    assert not Path("runs").exists()


def test_without_dask_the_flag_says_what_to_install(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "gin_sim.simulator.runner.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in cli.refusal("run --cluster anywhere")
