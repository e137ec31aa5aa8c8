import gc
import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

pytest.register_assert_rewrite("support")

# Both spare the other workers' cores: numpy's idle threads spin, and numba's objects are many.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000, 20, 20)
# A review that read the user's cache would judge nothing, and so could not fail.
os.environ["GIN_SIM_VERDICTS"] = "off"

ROOT = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the slow tests too.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_sessionfinish():
    """Collect the garbage once, where pytest and Python would do it many times over."""
    gc.collect()
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("It needs a POSIX system.")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)


@pytest.fixture(autouse=True)
def no_false_alarms(request, monkeypatch):
    """A strategy that is left to Python gives Python's numbers, and so passes almost any test."""
    from gin_sim.simulator.notes import note
    from gin_sim.simulator.plugins import gate, second_answers

    notes = []
    for module in gate, second_answers:
        monkeypatch.setattr(module, "note", lambda text: notes.append(text) or note(text))
    yield notes
    assert not notes or request.node.get_closest_marker("falls_back")


class Commands:
    """The commands, in this process. A command is a line as one would type it."""

    def __call__(self, line):
        from gin_sim.cli import main

        line = line.replace(os.sep, os.sep * 2) if os.name == "nt" else line  # it is split as by sh
        return CliRunner().invoke(main, line, catch_exceptions=False)

    def text(self, line):
        result = self(line)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line):
        return json.loads(self.text(f"{line} --format json"))

    def games(self, line):
        return list(map(json.loads, self.text(f"replay {line} --format json").splitlines()))

    def failure(self, line, status):
        result = self(line)
        assert result.exit_code == status, result.output
        return result.stderr[result.stderr.index("Error: ") :].strip()

    def refusal(self, line):
        """The one line with which bad input is turned away."""
        message = self.failure(line, 2)
        assert "\n" not in message
        return message


@pytest.fixture
def cli():
    return Commands()


@pytest.fixture
def write():
    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip(), "utf-8")
        return name

    return write


@pytest.fixture
def spawn():
    """Starts `python -m ...`, and kills whatever is left at the end of the test."""
    started = []

    def spawn(line, module="gin_sim", **how):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", module, *line.split()]
        started.append(subprocess.Popen(command, **pipes | how))
        return started[-1]

    yield spawn
    for process in started:
        process.kill()
        process.__exit__(None, None, None)


@pytest.fixture
def wait_until():
    def wait_until(condition):
        deadline = time.monotonic() + 180  # only so that a hang fails the test
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait_until


@pytest.fixture
def no_time_to_load(monkeypatch):
    """For a strategy that is stuck in its first call, which has that time too."""
    from gin_sim.simulator.runner import watchdog

    monkeypatch.setattr(watchdog, "LOAD_SECONDS", 3)
