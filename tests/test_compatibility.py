"""What has been released keeps working. Add to these lists and folders; never take from them."""

import hashlib
import inspect
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gin_sim
from gin_sim import rl
from gin_sim.cli import main
from gin_sim.matches.saved_match import FORMAT
from gin_sim.reports.figure import Chart
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.runner import saved_strategies
from gin_sim.tui.play import Visit
from scripts.declarations import bases, own_fields
from scripts.json_keys import RESULTS

TESTS = Path(__file__).parent
RELEASED = json.loads((TESTS / "data" / "released.json").read_text())
SAVED = [path.parent for path in sorted(TESTS.glob("saved/*/*/printed.json"))]
DECLARED = {title.split("`")[1]: shape for shape, title in RESULTS.items()}  # by command


def keys(data, prefix=""):
    """Every path to a value, such as `players.win_rate`."""
    if isinstance(data, list):
        return {key for item in data for key in keys(item, prefix)} or {prefix}
    if isinstance(data, dict) and data:
        return {key for name in data for key in keys(data[name], f"{prefix}.{name}".lstrip("."))}
    return {prefix}


def declared_keys(shape):
    """Every path to a value that a result may have, by its declaration."""
    for base in bases(shape):
        yield from declared_keys(base)
    for field in own_fields(shape):
        inner = declared_keys(field.holds) if field.holds else []
        yield from [f"{field.name}.{key}" for key in inner] or [field.name]


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def short(folder):
    return f"{folder.parent.name}/{folder.name}"


def printed(folder):
    return json.loads(Path(folder, "printed.json").read_text())


def test_public_names():
    assert sorted(gin_sim.__all__) == sorted(RELEASED["gin_sim"].split())
    assert all(hasattr(gin_sim, name) for name in gin_sim.__all__)
    for name, owner in ("Results", gin_sim.Results), ("Game", gin_sim.Game), ("rl", rl):
        assert set(RELEASED[name].split()) <= set(dir(owner))
    replay = gin_sim.replay(["simple"] * 3, range(1), seed=1)
    for rows in "hands", "turns":
        assert set(RELEASED[rows].split()) <= set(getattr(replay, rows))
    assert set(RELEASED["View"].split()) <= set(layout(gin_sim.View).names)
    fields = tuple(RELEASED["Option"].split())
    assert gin_sim.Option._fields[: len(fields)] == fields


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command):
    offered = {flag for option in main.commands[command].params for flag in option.opts}
    assert set(RELEASED["flags"][command].split()) <= offered


@pytest.mark.parametrize("function", RELEASED["keywords"])
def test_keywords(function):
    taken = inspect.signature(getattr(gin_sim, function)).parameters
    assert set(RELEASED["keywords"][function].split()) <= set(taken)


@pytest.mark.parametrize("line", RELEASED["json"], ids=lambda line: line[:24])
def test_json_keys(cli, line):
    shutil.copytree(TESTS / "saved/play-2", "game")
    assert set(RELEASED["json"][line].split()) <= keys(cli.json(line))


def test_the_other_json_keys_are_still_declared():
    """Those of `play`, and those that the lines above do not bring out."""
    for command, released in RELEASED["declared"].items():
        assert set(released.split()) <= set(declared_keys(DECLARED[command]))


@pytest.mark.slow
@pytest.mark.parametrize("folder", SAVED, ids=short)
def test_saved_results_open_whole(cli, folder, monkeypatch):
    # Every chart is made, but turning one into pixels takes long and depends on no saved file.
    monkeypatch.setattr(Chart, "png", lambda chart: b"")
    shutil.copytree(folder, "old")
    assert holds(cli.json("report old"), printed("old"))
    assert Path("old/report.html").exists()


def test_a_played_game_of_format_2_keeps_its_verdicts_and_agrees_with_its_record():
    shutil.copytree(TESTS / "saved/play-2", "game")
    found = gin_sim.review("game")
    assert found["decisions"] == 21
    assert found["cost"] == pytest.approx(0.0070423 + 0.0031790 + 0.0020223, abs=1e-6)
    with Visit("game") as visit:
        match, _ = visit._sit_down()
        held = gin_sim.cards("8c 4d Ah 2h 4h 3c 7h 3s 5s 2c")
        assert match.view().hand == held == gin_sim.position(record="game/game.gin").hand


def test_a_played_game_of_format_3_keeps_its_verdicts_and_rankings():
    shutil.copytree(TESTS / "saved/play-3", "game")
    saved = json.loads(Path("game/game.json").read_bytes())
    with Visit("game") as visit:
        match, _ = visit._sit_down()
        match.save()
    assert holds(json.loads(Path("game/game.json").read_bytes()), saved | {"format": FORMAT})

    played, reviewed = visit.result(), gin_sim.review("game")
    assert (played["over"], played["unreviewed"], reviewed["decisions"]) == (True, 0, 17)
    assert played["cost"] == reviewed["cost"] == pytest.approx(0.1061950 + 0.0403277, abs=1e-6)
    assert holds(reviewed["mistakes"], played["mistakes"])
    # The judge saw only the discard. That the player knocked with it shows in the next move.
    knock = saved["verdicts"]["30"]
    assert knock["move"] == "discard 3d"
    assert holds(played["mistakes"][0], knock | {"move": "discard 3d and knock"})


@pytest.fixture
def old_job(request):
    """A copy of a folder that a release saved, far from where it was, with its strategy files."""
    shutil.copytree(request.param, "moved/job")
    for file in request.param.parent.glob("*.py"):
        shutil.copy(file, "moved")
    return json.loads(Path("moved/job/expected.json").read_text())


def old_jobs(pattern):
    folders = [path.parent for path in sorted(TESTS.glob(f"saved/{pattern}/expected.json"))]
    return pytest.mark.parametrize("old_job", folders, ids=short, indirect=True)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@old_jobs("*/*")
@pytest.mark.slow
def test_a_saved_job_replays_and_resumes_as_its_own_release_would(cli, old_job, monkeypatch):
    monkeypatch.setattr(saved_strategies, "SECONDS_OF_PLAY", 0.02)
    assert holds(gin_sim.load("moved/job").summary, printed("moved/job"))
    if old_job["replay"]:  # `solve` has no whole games until its last stage
        replayed = cli.text(f"replay moved/job {old_job['replay']}")
        assert sha256(replayed.encode()) == old_job["replayed_sha256"]
    resumed = cli.json(f"resume moved/job {old_job['resume']} --no-report")
    # An unfinished `explain` has yet to judge its examples, and today's judge then does that.
    for example in old_job["resumed"].get("examples", []):
        if not printed("moved/job")["examples"]:
            assert example.pop("price") == pytest.approx(resumed["examples"][0]["price"], rel=0.25)
            del example["low"], example["high"], example["reasons"]
    assert holds(resumed, old_job["resumed"])
    assert holds(gin_sim.load("moved/job").summary, old_job["resumed"])
    if old_job["games_sha256"]:
        assert sha256(Path("moved/job/games.csv").read_bytes()) == old_job["games_sha256"]


@old_jobs("*/*-file-killed")
def test_an_edited_strategy_is_told_by_its_play(cli, old_job):
    file = Path("moved/mine.py")
    file.write_text(file.read_text().replace("<= limit", "< limit"))
    before = Path("moved/job/tallies.npz").read_bytes()
    for command in ("resume", "replay"):
        assert "mine.py has changed" in cli.refusal(f"{command} moved/job")
    assert Path("moved/job/tallies.npz").read_bytes() == before


@old_jobs("format-1/run-built-in-killed")
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"gin_bonus": 25', '"gin_bonus": 30', "came out otherwise"),
        ('"gin_bonus": 25', '"gin_bonus": 30000', "0 to 200"),
        ('"players": 3', '"players": 2', "edited"),
        ('"seed": 12', '"seed": 13', "edited"),
        ('"given": {}', '"given": {"limit": 4}', "edited"),
        ('"given": {}', '"given": {"limt": 4}', "takes no limt"),
        ('"strategy": 2', '"strategy": 7', "none of the job's"),
        ('"kind": "run"', '"kind": "os"', "no kind of job"),
    ],
)
def test_an_edited_manifest_of_format_1_is_refused(cli, old_job, old, new, cause):
    manifest = Path("moved/job/manifest.json")
    manifest.write_text(manifest.read_text().replace(old, new, 1))
    assert cause in cli.refusal("resume moved/job")


@old_jobs("format-1/run-built-in-killed")
def test_an_old_job_has_net_points_only_where_its_sums_give_them(old_job):
    results = gin_sim.resume("moved/job", report=False)
    games = pd.read_csv("moved/job/games.csv")
    finals, players = games.filter(like="final").to_numpy(), games.filter(like="player").to_numpy()
    net = 3 * finals - finals.sum(axis=1, keepdims=True)
    expected = [net[players == player].mean() for player in range(3)]
    assert list(results.players["net_points"]) == pytest.approx(expected)
    assert results.tables["seats"]["net_points"].isna().all()

    # Had a game been unfinished, its scores could not be taken out of the sums.
    shutil.copytree(TESTS / "saved/format-1/sweep-built-in-whole", "sweep")
    arrays = dict(np.load("sweep/tallies.npz"))
    arrays["totals_0"]["unfinished"][1, 0] = 1
    np.savez("sweep/tallies.npz", **arrays)
    results = gin_sim.load("sweep")
    assert list(results.points["net_points"].isna()) == [False, True, False, False]
    assert "not recorded" in repr(results)
    assert results.write_report().exists()
