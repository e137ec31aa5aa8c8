"""A first run: the helpers that compile beside it, and the code that its parts share."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import psutil
import pytest

import gin_sim
from gin_sim.simulator.engine.blocks import play_games
from gin_sim.simulator.jit import ahead
from gin_sim.simulator.methods.advice.hidden_hands import guess_hands
from gin_sim.simulator.methods.advice.play_outs import play_lines
from gin_sim.simulator.methods.advice.rehearsals import JUDGES_REHEARSALS
from gin_sim.simulator.runner.rehearsals import play_no_games

RUN = "run simple:limit=5 simple simple --games 60 --seed 1 --workers 2 --no-save --format json"


def helpers_of(command):
    children = psutil.Process(command.pid).children()
    return [child for child in children if ahead.__name__ in " ".join(child.cmdline())]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_rehearsals_compile_just_what_real_work_calls():
    gin_sim.run(["simple"] * 3, games=6)
    gin_sim.advise("As 2s 3s 9h 9d 9c Jc Qc 5d 8d Kh", samples=10)
    for rehearsal in (play_no_games, *JUDGES_REHEARSALS):
        rehearsal()
    assert [len(each.signatures) for each in (play_games, guess_hands, play_lines)] == [1, 1, 1]


def test_a_helper_runs_its_rehearsals_in_order(tmp_path):
    outer, inner = tmp_path / "outer", tmp_path / "outer" / "inner"
    share = [pickle.dumps(partial(os.mkdir, folder)) for folder in (outer, inner)]
    ahead._run_helper(share, str(tmp_path))
    assert inner.is_dir()


def test_a_helper_loads_numpy_while_it_watches_its_parent(tmp_path, wait_until):
    saved = tmp_path / "saved.npy"
    share = [pickle.dumps(partial(np.save, saved, [1]))]
    threading.Thread(target=ahead._run_helper, args=(share, str(tmp_path)), daemon=True).start()
    wait_until(saved.exists)


@pytest.mark.parametrize(
    ("cores", "shares"), [(1, []), (2, ["abcd"]), (3, ["ac", "bd"]), (64, ["ad", "b", "c"])]
)
def test_the_rehearsals_are_dealt_to_the_spare_cores_once(cores, shares, monkeypatch):
    monkeypatch.setattr(ahead, "_announced", set())
    monkeypatch.setattr(ahead, "_shares", [])
    for letters in ("abcda", "ab"):
        ahead.compile_ahead([partial(str, letter) for letter in letters], cores)
    assert ["".join(pickle.loads(each)() for each in share) for share in ahead._shares] == shares


@pytest.mark.slow
@pytest.mark.posix
def test_a_killed_compile_and_then_two_at_once_leave_a_good_cache_and_no_process(
    spawn, wait_until, cli, tmp_path
):
    folder = tmp_path / "cache"
    environment = os.environ | {"GIN_SIM_CACHE": str(folder)}
    killed = spawn(RUN, env=environment)
    wait_until(lambda: len(list(folder.glob("*/*.nbc"))) > 50)
    (helper,) = helpers_of(killed)
    killed.send_signal(signal.SIGKILL)
    killed.wait()
    wait_until(lambda: has_ended(helper))
    assert not list(folder.glob("*/*play_games*")), "the helper went on to the end"

    at_once = [spawn(RUN, env=environment) for _ in range(2)]
    outputs = [command.communicate() for command in at_once]
    outputs.append(spawn(RUN, env=environment).communicate())
    assert ["Compiling" in notes for _, notes in outputs] == [True, True, False]
    for results, _ in outputs:
        assert json.loads(results)["players"] == cli.json(RUN)["players"]
    left = [each.info["environ"] or {} for each in psutil.process_iter(["environ"])]
    assert not any(names.get("GIN_SIM_CACHE") == str(folder) for names in left)


PARTS = """
import sys
from gin_sim.simulator.jit.decorators import compiled

@compiled
def inner(number):
    if number < 0:
        raise ValueError(number)
    return 3 * number

@compiled
def middle(number):
    return inner(number) + 1

@compiled
def first(number):
    return middle(number) + 10

@compiled
def second(number):
    return middle(number) + 20

function = globals()[sys.argv[1]]
try:
    function(-1)
except ValueError as error:
    print(function(2), error, len(inner.callee.signatures))
"""


@pytest.mark.slow
def test_a_cached_function_brings_the_machine_code_of_all_that_it_calls(write, tmp_path):
    write("parts.py", PARTS)
    environment = os.environ | {"GIN_SIM_CACHE": str(tmp_path / "cache")}

    def call(function):
        command = [sys.executable, "parts.py", function]
        return subprocess.check_output(command, env=environment, text=True).strip()

    # Only the first process looks at `inner`. The second compiles `second`, and the third loads it.
    expected = ["17 -1 1", "27 -1 0", "27 -1 0"]
    assert list(map(call, ["first", "second", "second"])) == expected
