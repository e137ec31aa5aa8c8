"""The compile cache: damage, edits, and the folders that old versions leave."""

import os
import shutil
import time
from pathlib import Path

import pytest

from gin_sim.simulator.engine import jit
from gin_sim.simulator.plugins.owners import is_authors

DAMAGE = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "first byte flipped": lambda data: bytes([data[0] ^ 1]) + data[1:],
    "machine code flipped": lambda data: data[:900] + bytes(~b & 255 for b in data[900:]),
    "lengthened": lambda data: data + b"\0",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "CACHE", tmp_path / "cache")
    return jit.CACHE


def triple(number):
    return 3 * number


def comes_from_the_cache(argument=14):
    function = jit.compiled(triple)
    assert function(argument) == 3 * argument
    return bool(function.stats.cache_hits)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_compiled_again_and_mended(folder, damage):
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, True]
    (entry,) = folder.glob("*/*")
    entry.write_bytes(DAMAGE[damage](entry.read_bytes()))
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, True]


def test_an_entry_under_the_name_of_another_is_not_used(folder):
    assert not comes_from_the_cache(14) and not comes_from_the_cache(0.5)
    first, second = folder.glob("*/*")
    second.write_bytes(first.read_bytes())
    assert comes_from_the_cache(14) != comes_from_the_cache(0.5)


def test_a_cache_that_cannot_be_written_only_costs_a_compile(folder):
    folder.write_text("a file in the way")
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, False]


def test_old_folders_are_deleted_and_nothing_else_is(folder):
    names = [f"{age:016x}-0.68.1" for age in range(2, 40)]
    for days, name in enumerate([*names, "photographs"], 2):
        (folder / name).mkdir(parents=True)
        (folder / name / "file").touch()
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)
    (folder / jit._folder_name(__file__)).mkdir()
    comes_from_the_cache()
    assert comes_from_the_cache()
    kept = {*names[: jit.FOLDERS_KEPT - 1], "photographs", jit._folder_name(__file__)}
    assert {each.name for each in folder.iterdir()} == kept


def test_an_edit_at_any_depth_renames_the_folders_of_its_layer_and_those_above():
    package = Path("gin_sim").resolve()
    shutil.copytree(jit._PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
    layers = ["simulator/engine/a/b/new.py", "simulator/plugins/a/new.py", "strategies/a/b/new.py"]

    def folders(root=package):
        source = root / "simulator/engine/jit.py"
        names = {"__file__": str(source), "__name__": "copy"}
        exec(source.read_text(), names)
        return [names["_folder_name"](str(root / layer)) for layer in layers]

    assert folders() == folders(jit._PACKAGE), "an install shares a clone's cache"
    for depth, layer in enumerate(layers):
        before = folders()
        (package / layer).parent.mkdir(parents=True)
        (package / layer).write_text("EDIT = 1")
        changed = [old != new for old, new in zip(before, folders(), strict=True)]
        assert changed == [at >= depth for at in range(len(layers))]


def test_a_fault_in_code_that_another_clone_compiled_is_not_put_down_to_its_file():
    assert not is_authors("/elsewhere/gin_sim/simulator/plugins/helpers.py", None)
    assert is_authors("/elsewhere/simulator/mine.py", None)
