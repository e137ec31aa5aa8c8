"""What has been released keeps working. Add to these lists and folders; never take from them."""

import json
import shutil
from pathlib import Path

import pytest

import gin_sim
from gin_sim.cli import main
from gin_sim.simulator.engine.records import layout

TESTS = Path(__file__).parents[1]
RELEASED = json.loads((TESTS / "data" / "released.json").read_text())
SAVED = sorted(TESTS.glob("saved/*/*/"))


def keys(data, prefix=""):
    """Every path to a value, such as `players.win_rate`."""
    if isinstance(data, list):
        return {key for item in data for key in keys(item, prefix)} or {prefix}
    if isinstance(data, dict) and data:
        return {key for name in data for key in keys(data[name], f"{prefix}.{name}".lstrip("."))}
    return {prefix}


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def test_public_names():
    assert sorted(gin_sim.__all__) == sorted(RELEASED["gin_sim"].split())
    assert all(hasattr(gin_sim, name) for name in gin_sim.__all__)
    assert set(RELEASED["Results"].split()) <= set(dir(gin_sim.Results))
    assert set(RELEASED["View"].split()) <= set(layout(gin_sim.View).names)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command):
    offered = {flag for option in main.commands[command].params for flag in option.opts}
    assert set(RELEASED["flags"][command].split()) <= offered


@pytest.mark.parametrize("line", RELEASED["json"], ids=lambda line: line[:24])
def test_json_keys(cli, line):
    assert set(RELEASED["json"][line].split()) <= keys(cli.json(line))


@pytest.mark.parametrize("folder", SAVED, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_saved_results_open_whole(cli, folder):
    shutil.copytree(folder, "old")
    assert holds(cli.json("report old"), json.loads(Path("old/printed.json").read_text()))
    assert Path("old/report.html").exists()
