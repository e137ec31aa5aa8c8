"""Jobs that are stopped, killed, starved of disk or extended lose nothing."""

import errno
import itertools
import json
import os
import random
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from msgspec.structs import replace

import gin_sim
from gin_sim.simulator.job.tally import add_to
from gin_sim.simulator.runner import stages
from gin_sim.simulator.runner.local_workers import ThreadWorkers
from gin_sim.simulator.store.folder import load_job, save_checkpoint, save_job

TABLE = "simple:limit=5 simple simple:until=7"
JOBS = {
    "run": f"run {TABLE} --games 6000 --save-games",
    "precise run": f"run {TABLE} --precision 1.2",
    "odds": f"odds {TABLE} --scores 10,20,30 --dealer 0 --resting 1 --games 6000",
    "compare": f"compare {TABLE} simple:limit=8 --games 1800",
    "sweep": "sweep simple:limit=5..8 --against eaai --games 1500",
    "tune": "tune simple:limit=0..9 --against eaai --games 150 --generations 3",
    "solve": "solve simple --against eaai --games 1200",
    "train": "train --against simple --hands 6000 --games 60",
}
MINE = """
import numpy as np
LIMIT = np.load("limit.npy")
def knock(view):
    return view.deadwood <= LIMIT[0]
"""


def numbers(summary):
    return {key: value for key, value in summary.items() if key not in ("seconds", "strategy")}


def rows(folder):
    return [path.read_bytes() for path in Path(folder).glob("games.csv")]


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_a_job_interrupted_again_and_again_ends_as_an_unbroken_one(cli, monkeypatch, job):
    unbroken = cli.json(f"{JOBS[job]} --seed 1 --out whole --no-report")
    collect, chance = ThreadWorkers.collect, random.Random(1)

    def collect_and_interrupt(self, future):
        if chance.random() < 0.4 / (1 + stops):  # ever more seldom, to reach the last stages
            signal.raise_signal(chance.choice([signal.SIGINT, signal.SIGTERM]))
        return collect(self, future)

    monkeypatch.setattr(ThreadWorkers, "collect", collect_and_interrupt)
    monkeypatch.setattr(ThreadWorkers, "batch_seconds", 0.002)
    line, stops = f"{JOBS[job]} --seed 1 --out broken", 0
    while (result := cli(f"{line} --no-report --format json")).exit_code:
        assert result.exit_code == 130 and "gin-sim resume broken" in result.stderr
        assert not result.stdout or json.loads(result.stdout)["partial"]
        line, stops = "resume broken", stops + 1
    assert stops > 0
    assert numbers(json.loads(result.stdout)) == numbers(unbroken)
    assert rows("broken") == rows("whole")


@pytest.mark.slow
def test_a_job_killed_again_and_again_ends_as_an_unbroken_one(cli, spawn, write, wait_until):
    job = f"run {TABLE} --games 160000 --seed 1 --save-games --no-report"
    unbroken = cli.json(f"{job} --out whole")
    # Saving all the time, it is often killed halfway through a checkpoint.
    write(
        "hasty.py",
        """
        from gin_sim import cli
        from gin_sim.simulator.runner import stages
        stages.CHECKPOINT_SECONDS, stages.CHECKPOINT_SHARE = 0, 1
        cli.start()
        """,
    )
    games, chance = Path("broken/games.csv"), random.Random(1)
    for kill in range(1, 6):
        process = spawn("resume broken --no-report" if kill > 1 else f"{job} --out broken", "hasty")
        wait_until(lambda: games.exists() and games.stat().st_size > kill * 200_000)  # noqa: B023
        time.sleep(chance.random() / 20)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert numbers(cli.json("resume broken --no-report")) == numbers(unbroken)
    assert rows("broken") == rows("whole")


@pytest.mark.posix
def test_ctrl_c_stops_a_strategy_that_is_stuck(spawn, write, wait_until):
    write(
        "stuck.py",
        "def knock(view):\n    while view.turn:\n        view.memory[0] += 1\n    return True",
    )
    process = spawn("run stuck.py simple simple --out a")
    wait_until(Path("a/manifest.json").exists)
    process.send_signal(signal.SIGINT)
    assert "gin-sim resume a" in process.communicate(timeout=120)[1]
    assert process.returncode == 130


@pytest.mark.slow
@pytest.mark.parametrize("job", ["run", "compare", "sweep"])
def test_an_extended_job_equals_one_that_was_long_from_the_start(cli, job):
    cli.json(f"{JOBS[job]} --seed 1 --out short --no-report")
    whole = cli.json(f"{JOBS[job]} --seed 1 --out long --no-report --games 9000")
    assert numbers(cli.json("resume short --games 9000 --no-report")) == numbers(whole)
    assert rows("short") == rows("long")
    assert "already past" in cli.refusal("resume short --games 100")


def test_a_full_disk_leaves_the_last_checkpoint_whole(cli, monkeypatch):
    whole = cli.json(f"{JOBS['run']} --seed 1 --out whole --no-report")
    save, saves = np.savez_compressed, []

    def fill_up(file, **arrays):
        saves.append(file)
        if len(saves) == 3:
            file.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(file, **arrays)

    monkeypatch.setattr(np, "savez_compressed", fill_up)
    monkeypatch.setattr(stages, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(stages, "CHECKPOINT_SHARE", 1e9)
    assert "No space left" in cli.failure(f"{JOBS['run']} --seed 1 --out a --no-report", 1)
    assert gin_sim.load("a").summary["partial"]
    assert numbers(cli.json("resume a --no-report")) == numbers(whole)
    assert rows("a") == rows("whole")


def test_a_second_process_is_refused(cli):
    cli.json(f"run {TABLE} --games 6 --out a --no-report")
    with FileLock("a/.lock"):
        assert "Another gin-sim" in cli.refusal("resume a --games 60")


@pytest.mark.parametrize("command", ["resume a --games 60", "replay a"])
@pytest.mark.parametrize("what", ["code", "data", "behaviour"])
def test_a_change_since_is_named(cli, write, monkeypatch, command, what):
    np.save("limit.npy", [5])
    cli.json(f"run {write('mine.py', MINE)} simple simple --games 6 --out a --no-report")
    if what == "code":
        write("mine.py", MINE.replace("<=", "<"))
    elif what == "data":
        np.save("limit.npy", [6])
    else:
        monkeypatch.setattr("gin_sim.simulator.runner.saved_strategies.BEHAVIOUR", -1)
    message = cli.refusal(command)
    assert what in message and "has changed" in message


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("tallies.npz", lambda data: data[: len(data) // 2], "damaged"),
        ("manifest.json", lambda data: b"[]", "damaged"),
        ("manifest.json", lambda data: data.replace(b'"format": 4', b'"format": 99'), "newer"),
        ("games.csv", lambda data: data[:-9], "lost rows"),
    ],
)
def test_a_damaged_folder_is_refused(cli, file, damage, cause):
    cli.json(f"run {TABLE} --games 6 --out a --no-report --save-games")
    Path("a", file).write_bytes(damage(Path("a", file).read_bytes()))
    assert cause in cli.refusal("resume a --games 60")


def test_nothing_overflows_at_ten_billion_games(cli):
    bonuses = " ".join(f"--rule {name}_bonus=200" for name in ("gin", "undercut", "game", "box"))
    line = f"run {TABLE} --rules oklahoma {bonuses} --rule target=1000 --games 1536 --no-report"
    small = cli.json(f"{line} --out a")
    state = load_job(Path("a"))
    (tally,) = state.tallies
    for _ in range(23):
        add_to(tally.totals, tally.totals.copy())
        add_to(tally.details, tally.details.copy())
        tally.blocks *= 2
    save_checkpoint(Path("a"), state)
    large = gin_sim.load("a").summary
    assert large["games"] == 1536 * 2**23 > 10**10
    assert large["hands"] == {key: count * 2**23 for key, count in small["hands"].items()}
    for before, after in zip(small["players"], large["players"], strict=True):
        assert after["mean_score"] == pytest.approx(before["mean_score"])
    assert tally.details["knocks"]["squared_points"].min() >= 0
    assert tally.details["knocks"]["squared_points"].max() < 2**63 / 100


EDITS = {
    "rule": lambda job: job["rules"].update(undercut_bonus=10),
    "rule out of range": lambda job: job["rules"].update(gin_bonus=10**6),
    "rule as text": lambda job: job["rules"].update(target="100"),
    "no rule": lambda job: job["rules"].pop("target"),
    "players": lambda job: job["rules"].update(players=2),
    "parameter": lambda job: job["entrants"][0]["given"].update(limit=6),
    "parameter out of range": lambda job: job["entrants"][0]["given"].update(limit=99),
    "parameter's type": lambda job: job["entrants"][0]["given"].update(limit=5.5),
    "no entrants": lambda job: job.update(entrants=[]),
    "seed": lambda job: job.update(seed=job["seed"] + 1),
    "games": lambda job: job.update(games=-1),
    "start": lambda job: job.update(start={"scores": [0, 0, 5000], "first": 0, "dealer": 1}),
    "dealer": lambda job: job.update(start={"scores": [0, 0, 0], "first": 0, "dealer": 9}),
    "misspelt key": lambda job: job.update(seting="cut"),
    "format": lambda job: job.update(format=0),
}
SOUND_EDITS = ("rule", "parameter", "seed")


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_manifest_is_refused(cli, edit):
    gin_sim.run(TABLE.split(), games=6, out="a", report=False)
    job = json.loads(Path("a/manifest.json").read_text())
    EDITS[edit](job)
    Path("a/manifest.json").write_text(json.dumps(job))
    for command in ("report a", "replay a", "resume a --games 60"):
        assert "manifest.json" in cli.refusal(command)
    if edit not in SOUND_EDITS:  # with no games to contradict it, the manifest is checked alone
        Path("a/tallies.npz").unlink()
        assert cli.refusal("resume a")


def test_a_manifest_may_be_saved_again_by_an_editor(cli):
    gin_sim.run(TABLE.split(), games=6, out="a", report=False)
    job = json.loads(Path("a/manifest.json").read_text())
    text = json.dumps(job, sort_keys=True, indent=4)
    Path("a/manifest.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert cli.json("resume a --games 60 --no-report")["games"] == 60


def test_a_kill_between_the_checkpoint_and_the_manifest_of_an_extension_loses_nothing(cli):
    gin_sim.run(TABLE.split(), games=6, out="a", report=False)
    state, manifest = load_job(Path("a")), Path("a/manifest.json").read_bytes()
    state.job, state.finished = replace(state.job, games=60), False
    save_job(Path("a"), state)
    Path("a/manifest.json").write_bytes(manifest)
    assert cli.json("resume a --no-report")["games"] == 6


def test_a_job_moves_with_its_files_and_a_comment_is_no_change(cli, write):
    source = "def knock(view):\n    return view.deadwood <= 5\n"
    line = f"run {write('here/bots/mine.py', source)} simple simple --seed 1 --no-report"
    whole = cli.json(f"{line} --games 60 --no-save")
    cli.json(f"{line} --games 6 --out here/runs/a")
    Path("here").rename("there")
    write("there/bots/mine.py", '"""Timid."""\n\n# Five is few.\n' + source.replace(" <= ", "<="))
    write("here/bots/mine.py", source.replace("5", "7"))  # another file has taken its place
    assert numbers(cli.json("resume there/runs/a --games 60 --no-report")) == numbers(whole)


@pytest.mark.parametrize("edit", ["code", "data", "a swap of data"])
def test_under_another_release_any_edit_but_one_of_layout_is_noticed(cli, write, monkeypatch, edit):
    source = """
        from pathlib import Path
        RARE, RARER = (int(Path(__file__).with_name(name).read_text()) for name in "ab")
        def knock(view):
            return view.deadwood <= 5 or view.turn > RARE + 2 * RARER
        """
    write("a", "60"), write("b", "70")
    cli.json(f"run {write('mine.py', source)} simple simple --games 60 --out job --no-report")
    monkeypatch.setattr("gin_sim.simulator.job.sources.RELEASE", "99.0")
    write("mine.py", source.replace(" <= 5", "<=5").replace("(view):", "(view):  # timid"))
    assert cli.json("resume job --games 90 --no-report")["games"] == 90

    # None of these changes a single game.
    if edit == "code":
        write("mine.py", source.replace("2 *", "3 *"))
    else:
        write("a", "70"), write("b", "60" if "swap" in edit else "70")
    for command in "resume job --games 120", "replay job":
        assert "mine.py has changed" in cli.refusal(command)


def test_a_full_disk_before_the_first_save_offers_no_resume(cli, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    message = cli.failure(f"{JOBS['run']} --out a --no-report", 1)
    assert "Nothing was saved" in message and "resume" not in message


def test_a_file_that_is_held_for_a_moment_ends_no_job(cli, monkeypatch):
    """As a virus scanner does on Windows, it refuses every other rename, and every other append."""
    whole = cli.json(f"{JOBS['run']} --seed 1 --out whole --no-report")
    refusals = itertools.cycle([True, False])

    def reluctant(method):
        def call(path, *arguments, **keywords):
            if (method.__name__ == "replace" or arguments == ("ab",)) and next(refusals):
                raise PermissionError(errno.EACCES, "Access is denied")
            return method(path, *arguments, **keywords)

        return call

    for name in "replace", "open":
        monkeypatch.setattr(Path, name, reluctant(getattr(Path, name)))
    assert numbers(cli.json(f"{JOBS['run']} --seed 1 --out a --no-report")) == numbers(whole)
    assert rows("a") == rows("whole")
