"""Users' strategies: what they can do, and that what plays is what is on the disk now."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from support.playing import numbers

import gin_sim

TWO_LINES = "def knock(view):\n    return view.deadwood <= {}\n"


@pytest.mark.parametrize("python", [False, True])
def test_two_lines_play_exactly_as_the_built_in(write, python):
    mine = write("mine.py", TWO_LINES.format(5))
    assert numbers(mine, 60, python=python) == numbers("simple:limit=5", 60)


def test_plain_functions_are_a_strategy():
    def knock(view, limit=3):
        return view.deadwood <= limit

    assert numbers(knock) == numbers("simple:limit=3")
    assert numbers({"knock": knock, "limit": 5}) == numbers("simple:limit=5")


def test_a_file_saved_on_windows_plays_alike():
    text = '"""Knock at 5 ♠."""\n' + TWO_LINES.format(5)
    Path("Mine.PY").write_text(text, "utf-8-sig", newline="\r\n")
    assert numbers("Mine.PY") == numbers("simple:limit=5")


def test_parameters_helpers_memory_and_chance_are_the_same_uncompiled(write):
    write("counting.py", "def down(n):\n    return 0 if n <= 0 else 1 + down(n - 1)\n")
    mine = write(
        "mine.py",
        """
        from typing import Annotated
        import counting
        from gin_sim import View, random_float

        def knock(view: View, bold: Annotated[float, (0, 1), "help"] = 0.5, on=False, most=9):
            view.memory[3] += 1
            view.float_memory[0] += random_float(view)
            mean = view.float_memory[0] / view.memory[3]
            return on and mean < bold and counting.down(view.deadwood) <= most
        """,
    )
    spec = f"{mine}:bold=0.45,ON=yes,most=7"
    assert numbers(spec, 60) == numbers(spec, 60, python=True) != numbers(mine, 60)
    assert numbers(f"{mine}:bold=1,on=true,most=5") == numbers("simple:limit=5")


@pytest.mark.parametrize("edited", ["strategy", "module", "data"])
def test_an_edit_takes_effect_at_the_next_run(write, edited):
    def save(strategy=0, module=0, data=0):
        np.save("weights.npy", [5 + data])
        write("helper.py", f"def extra():\n    return {module}\n")
        write(
            "mine.py",
            f"""
            import numpy as np
            from helper import extra
            WEIGHTS = np.load("weights.npy")

            def knock(view):
                return view.deadwood <= WEIGHTS[0] + extra() + {strategy}
            """,
        )

    save()
    assert numbers("mine.py") == numbers("simple:limit=5")
    save(**{edited: 2})
    assert numbers("mine.py") == numbers("simple:limit=7")


def test_files_and_helpers_of_one_name_play_side_by_side(write):
    for folder, limit in (("old", 2), ("new", 6)):
        write(f"{folder}/helper.py", f"def limit():\n    return {limit}\n")
        write(f"{folder}/mine.py", "from helper import limit\n" + TWO_LINES.format("limit()"))
    files, built_in = (
        gin_sim.run([*pair, "simple"], games=600, seed=1).summary["hands"]
        for pair in (["old/mine.py", "new/mine.py"], ["simple:limit=2", "simple:limit=6"])
    )
    assert files == built_in


@pytest.mark.slow
def test_two_processes_share_an_empty_cache_and_a_third_compiles_nothing(spawn, tmp_path):
    environment = os.environ | {"GIN_SIM_CACHE": str(tmp_path / "cache")}

    def start(first):
        line = f"run {first} simple simple --games 600 --seed 1 --no-save --format json"
        return spawn(line, env=environment)

    racing = {first: start(first) for first in ("eaai", "random")}
    for first, process in racing.items():
        output, notes = process.communicate()
        assert "Compiling" in notes
        assert json.loads(output)["hands"] == numbers(first)[1]
    for first in racing:
        output, notes = start(first).communicate()
        assert (notes, json.loads(output)["hands"]) == ("", numbers(first)[1])


def test_an_installed_package_adds_a_strategy(cli, write, monkeypatch):
    write("site/timid-1.dist-info/METADATA", "Name: timid\nVersion: 1\n")
    write("site/timid-1.dist-info/entry_points.txt", "[gin_sim.strategies]\ntimid = timid_gin\n")
    write("site/timid_gin.py", '"""Waits for five."""\n' + TWO_LINES.format(5))
    monkeypatch.syspath_prepend("site")
    assert "timid\n  Waits for five." in cli.text("strategies")
    assert numbers("timid") == numbers("simple:limit=5")


@pytest.mark.slow
def test_a_new_strategy_passes_check_and_is_never_overwritten(cli):
    cli.text("new mine")
    assert len(cli.json("check mine.py --seed 1")["presets"]) == 6
    assert "Choose another name" in cli.refusal("new mine.py")


@pytest.mark.parametrize("line", ["run {} --games 1 --no-save", "replay {} --seed 1 --python"])
@pytest.mark.falls_back
def test_what_a_strategy_prints_stays_out_of_the_results(cli, write, line):
    write("mine.py", "print('loading')\ndef knock(view):\n    print('thinking')\n    return True\n")
    result = cli(line.format("mine.py simple simple") + " --format json")
    assert json.loads(result.stdout) and "loading\n" in result.stderr
    assert "thinking" in result.stderr


def test_an_uncompiled_view_prints_its_cards_by_name(cli, write):
    write("mine.py", "def knock(view):\n    print(view)\n    return True\n")
    notes = cli("replay mine.py simple simple --seed 1 --python").stderr
    assert re.search(r"(?m)^top_discard = \d+ \(\w[cdhs]\)$", notes)


def test_tune_leaves_inherited_parameters_alone(cli, write):
    write("mine.py", "def draw(view, below=3):\n    return view.top_discard % 16 < below\n")
    assert "below=0..9" in cli.refusal("tune mine.py --against simple")


def test_check_and_replay_find_a_strategy_that_does_not_repeat(cli, write):
    write(
        "mine.py", "import os\nCOMPILE = False\ndef knock(v):\n    return os.urandom(1)[0] < 99\n"
    )
    assert "not repeatable" in cli.failure("check mine.py", 1)
    cli.text("run mine.py mine.py mine.py --games 9 --out a --no-report")
    assert "such as a clock" in cli.refusal("replay a --game 0..8")


def test_opening_results_runs_no_strategy(write):
    write("mine.py", "open('ran', 'w').close()\n" + TWO_LINES.format(5))
    played = gin_sim.run(["mine.py", "simple", "simple"], games=6, out="a", report=False)
    Path("ran").unlink()
    assert gin_sim.load("a").summary == played.summary
    assert not Path("ran").exists()
