"""The compile cache: damage, edits, and the folders that old versions leave."""

import os
import runpy
import shutil
import time
from pathlib import Path

import numba
import pytest

from gin_sim.simulator.jit import cache, decorators, sources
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
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")
    return cache.CACHE


def triple(number):
    return 3 * number


def comes_from_the_cache(argument=14):
    function = decorators.compiled(triple)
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
    names = [f"{age:016x}-0.68.1" for age in range(2, 140)]
    for days, name in enumerate([*names, "photographs"], 2):
        (folder / name).mkdir(parents=True)
        (folder / name / "file").touch()
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)
    comes_from_the_cache()
    assert comes_from_the_cache()
    kept = {
        *names[: cache.FOLDERS_KEPT - 1],
        "photographs",
        f"{sources.digest_of()}-{numba.__version__}",
    }
    assert {each.name for each in folder.iterdir()} == kept


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("simulator/jit/records.py", [True, True, True]),
        ("simulator/engine/showdown.py", [False, True, True]),
        ("simulator/plugins/play_out.py", [False, False, True]),  # by `from gin_sim import`
        ("strategies/_expert/reads.py", [False, False, True]),  # by a relative import
        ("cli/jobs.py", [False, False, False]),
    ],
)
def test_an_edit_renames_the_folders_of_just_the_modules_that_import_it(
    edited, changed, monkeypatch
):
    package = Path("gin_sim").resolve()
    for module, folder in sources.FOLDERS.items():
        left_out = shutil.ignore_patterns("__pycache__", "reports", "simulator", "strategies")
        shutil.copytree(folder, module.replace(".", "/"), ignore=left_out)
    modules = ["simulator.engine.cards", "simulator.engine.step", "strategies.search"]

    def digests():
        digest_of = runpy.run_path(sources.__file__)["digest_of"]
        return [digest_of(f"gin_sim.{module}") for module in modules]

    before = digests()
    monkeypatch.setattr("gin_sim.__path__", [str(package)])
    assert before == digests(), "an install shares a clone's cache"
    with (package / edited).open("a") as file:
        file.write("EDIT = 1")
    assert [old != new for old, new in zip(before, digests(), strict=True)] == changed


def test_a_fault_in_code_that_another_clone_compiled_is_not_put_down_to_its_file():
    assert not is_authors("/elsewhere/gin_sim/simulator/plugins/helpers.py", None)
    assert is_authors("/elsewhere/simulator/mine.py", None)
