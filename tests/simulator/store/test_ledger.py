"""No job replaces a file that it did not write, or that the user has edited."""

import shutil
from pathlib import Path

import pytest

import gin_sim
from gin_sim.reports.figure import Chart

SOLVE = "solve simple --against simple --games 80 --seed 1 --no-report"
TRAIN = "train --against simple --hands 250 --games 3 --seed 1 --no-report"
RUN = "run simple eaai simple --games 30 --seed 1"


@pytest.fixture
def quick_charts(monkeypatch):
    monkeypatch.setattr(Chart, "png", lambda chart: chart.description.encode())


@pytest.mark.parametrize(
    ("job", "own", "written"),
    [
        (SOLVE, "solved.py", "solved-2.py"),
        (TRAIN, "learned.py", "learned-2.py"),
        (TRAIN, "learned.weights", "learned-2.py"),
    ],
)
def test_a_strategy_is_written_beside_the_users_own(cli, write, job, own, written):
    write(f"a/{own}", "# mine")
    result = cli(f"{job} --out a --format json")
    assert Path("a", own).read_text() == "# mine" and written in result.stderr
    assert Path(gin_sim.load("a").summary["strategy"]).name == written
    assert cli.json(f"run a/{written} simple simple --games 3 --no-save")["games"] == 3


def test_resume_leaves_a_solved_file_as_the_user_has_edited_it(cli):
    from gin_sim.simulator.store.folder import load_job, save_checkpoint

    whole = cli.json(f"{SOLVE} --out a")
    state = load_job(Path("a"))
    state.finished = False
    save_checkpoint(Path("a"), state)
    edited = Path("a/solved.py").read_text() + "# My own remark.\n"
    Path("a/solved.py").write_text(edited)
    assert cli.json("resume a --no-report")["after"] == whole["after"]
    assert Path("a/solved.py").read_text() == edited


@pytest.mark.parametrize("again", ["report a", "resume a --games 60"])
@pytest.mark.slow
def test_an_edited_report_is_kept_and_the_rest_is_made_again(cli, quick_charts, again):
    cli.text(f"{RUN} --out a")
    edited = ["report.html", "tables/players.csv", "charts/seats.png"]
    for name in edited:
        Path("a", name).write_text("mine")
    for _ in range(2):
        result = cli(again)
        assert "players-2.csv" in result.stderr and str(Path("a/report-2.html")) in result.stderr
    assert [Path("a", name).read_text() for name in edited] == ["mine"] * 3
    assert len(list(Path("a").rglob("*-[0-9].*"))) == 3
    assert Path("a/tables/outcomes.csv").read_text() == gin_sim.load("a").tables["outcomes"].to_csv(
        index=False, lineterminator="\n"
    )


def test_the_report_of_an_earlier_release_is_moved_aside(cli, write, quick_charts):
    shutil.copytree(Path(__file__).parents[2] / "saved/format-2/odds-built-in-whole", "a")
    write("a/report.html", "edited or not")
    assert "earlier-report" in cli("report a").stderr
    assert Path("a/earlier-report/report.html").read_text() == "edited or not"
    assert "gin-sim odds" in Path("a/report.html").read_text()


@pytest.mark.parametrize(
    "edit", [lambda text: text + "30,1,2\n", lambda text: text.replace("game,", "Game,")]
)
def test_an_edited_games_file_is_not_cut_or_added_to(cli, edit):
    cli.text(f"{RUN} --out a --no-report --save-games")
    Path("a/games.csv").write_text(edited := edit(Path("a/games.csv").read_text()))
    assert "games.csv has been edited" in cli.refusal("resume a --games 60")
    assert Path("a/games.csv").read_text() == edited


def test_a_player_that_is_made_from_python_is_saved_where_the_command_would():
    for results in (
        gin_sim.solve("simple", "simple", games=80),
        gin_sim.train(against="simple", hands=250, games=3),
    ):
        file = Path(results.summary["strategy"])
        assert file.exists() and file.parents[1] == Path("runs").resolve()
