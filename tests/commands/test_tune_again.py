"""The file that `tune` writes, and tuning again from its answer."""

import json
import shutil
from pathlib import Path

import pytest

import gin_sim

SMALL = "--against simple --games 30 --generations 2 --population 4 --seed 1 --no-report"
DECLARED = """
    from typing import Annotated
    def knock(view, most: Annotated[float, (0, 10)] = 3.0, always=False):
        return always or view.deadwood <= most
    """
UNDECLARED = "def knock(view, most=3.0): return view.deadwood <= most"


def ranges_of(folder):
    axes = json.loads(Path(folder, "manifest.json").read_text())["axes"]
    return {axis["key"]: axis["values"] for axis in axes}


@pytest.mark.parametrize(
    ("source", "spec"),
    [
        (DECLARED, "mine.py"),
        (UNDECLARED, "mine.py:most=1..8"),
        (UNDECLARED, "simple:limit=0..9,until=1..20"),
    ],
    ids=["declared", "undeclared", "built-in"],
)
def test_both_answers_tune_again_from_the_values_found(cli, write, source, spec):
    write("mine.py", source)
    first = cli.json(f"tune {spec} {SMALL} --out first")
    assert Path(first["strategy"]) == Path("first/tuned.py").resolve()

    for folder, answer in {"of_spec": first["spec"], "of_file": "first/tuned.py"}.items():
        again = cli.json(f"tune {answer} {SMALL} --out {folder}")
        assert again["before"]["values"] == first["after"]["values"]
        # The seed gives the same fresh deals, so the same player makes the same of them.
        assert again["before"]["net_points"] == first["after"]["net_points"]
        assert "outside its range" not in gin_sim.load(folder).finding
    assert ranges_of("of_file") == ranges_of("first")

    third = cli.json(f"tune {again['spec']} {SMALL} --out third")
    assert third["before"]["values"] == again["after"]["values"]
    assert ranges_of("third") == ranges_of("first")


@pytest.mark.parametrize(("value", "ends"), [("3", [1.5, 6]), ("-3", [-6, -1.5]), ("0", [0, 1])])
def test_a_value_with_no_range_is_searched_around_and_that_is_said(cli, write, value, ends):
    write("mine.py", UNDECLARED)
    notes = cli(f"tune mine.py:most={value} {SMALL} --out job").stderr
    assert ranges_of("job") == {"most": ends} and "most declares no range" in notes


def test_a_value_that_is_set_stays_so_while_another_is_left_to_tune(cli):
    tuned = cli.json(f"tune simple:limit=4 {SMALL} --out job")
    assert list(ranges_of("job")) == ["until"] and "limit=4" in Path(tuned["strategy"]).read_text()


def test_the_file_moves_with_its_base_and_replaces_nobodys_own(cli, write):
    write("here/mine.py", UNDECLARED)
    write("here/job/tuned.py", "# my own")
    tuned = cli.json(f"tune here/mine.py:most=1..8 {SMALL} --out here/job")
    assert Path(tuned["strategy"]).name == "tuned-2.py"
    assert Path("here/job/tuned.py").read_text() == "# my own"
    shutil.move("here", "there")
    moved = gin_sim.load("there/job").summary["strategy"]
    assert Path(moved) == Path("there/job/tuned-2.py").resolve()
    assert gin_sim.run([moved, "simple", "simple"], games=3).summary["games"] == 3


def test_no_file_is_written_without_a_folder_or_for_plain_functions():
    def knock(view, most=3):
        return view.deadwood <= most

    small = {"against": "simple", "generations": 1, "games": 6, "report": False}
    assert gin_sim.tune("simple", **small).summary["strategy"] is None
    assert not list(Path().iterdir())
    functions = {"knock": knock, "most": "0..9"}
    assert gin_sim.tune(functions, out="job", **small).summary["strategy"] is None


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ("{'limit': (0, 99)}", "limit must be from"),
        ("{'limit': (5, 2)}", "from low to high"),
        ("{'limit': (0.5, 2)}", "whole number"),
        ("{'limt': (0, 9)}", "no parameter 'limt'"),
        ("dict(limit=(0, 9))", "must be written out"),
    ],
)
def test_ranges_that_were_edited_badly_get_one_line(cli, write, ranges, words):
    write("tuned.py", f"PLAYS_LIKE = 'simple'\nTUNE_RANGES = {ranges}")
    refusal = cli.refusal("tune tuned.py --against simple")
    assert "TUNE_RANGES" in refusal and words in refusal


@pytest.mark.slow
def test_an_old_job_has_a_file_only_once_this_release_finishes_it():
    saved = Path(__file__).parents[1] / "saved"
    assert gin_sim.load(saved / "format-1/tune-built-in-whole").summary["strategy"] is None
    shutil.copytree(saved / "format-3/tune-built-in-killed", "old")
    summary = gin_sim.resume("old", report=False).summary
    assert summary["spec"] in Path(summary["strategy"]).read_text()
