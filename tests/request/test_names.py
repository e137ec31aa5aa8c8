"""NAME=SPEC: a name is a label, and changes no number."""

import shlex
from pathlib import Path

import gin_sim

TWO_LINES = "def knock(view, limit=5):\n    return view.deadwood <= limit\n"


def test_names_are_shown_survive_resume_and_change_no_number(cli):
    plain = cli.json(
        "compare simple:limit=5 eaai simple --seating cut --games 90 --seed 1 --no-save"
    )
    named = "'Zoë & <b> = simple:limit=5' Dad=eaai Ann=simple"
    cli.json(f"compare {named} --seating cut --games 30 --seed 1 --out a --no-report")
    found = cli.json("resume a --games 90")
    labels = {"simple:limit=5": "Zoë & <b>", "eaai": "Dad", "simple": "Ann"}
    assert found["players"] == [row | {"name": labels[row["name"]]} for row in plain["players"]]
    assert set(cli.games("a")[0]["players"]) == set(labels.values())
    page = Path("a/report.html").read_text("utf-8")
    assert "Zoë &amp; &lt;b&gt;" in page and "Dad=eaai" in page


def test_the_printed_command_and_spec_of_a_named_player_work(cli):
    results = gin_sim.tune("Me=simple:limit=0..9", "Dad=eaai", generations=1, games=30, seed=1)
    assert results.summary["spec"].startswith("simple:limit=")
    assert (results.summary["after"]["name"], results.summary["against"]) == ("Me", ["Dad"])
    again = cli.json(shlex.join(shlex.split(results._study.command)[1:]) + " --no-save")
    assert again["after"] == results.summary["after"]


def test_a_named_opponents_range_still_makes_separate_contests():
    sweep = gin_sim.sweep("Me=simple:limit=8..9", "Dad=simple:limit=3..4", games=30)
    assert [row["against"][0] for row in sweep.summary["best"]] == ["Dad:limit=3", "Dad:limit=4"]
    assert "Me" in sweep.finding and "simple" not in sweep.finding


def test_a_file_with_an_equals_sign_is_that_file(write):
    file = write("limit=5.py", TWO_LINES)
    run = gin_sim.run([f"{file}:limit=3", f"Ann={file}", "Ann=" + file], games=6)
    assert list(run.players["name"]) == ["limit=5.py:limit=3", "Ann", "Ann"]
