"""Is the judge quick, steady and honest? For docs/advice.md. The players are all `master`."""

import itertools
import os
import pty
import shlex
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from scipy.stats import binomtest

from benchmarks.decisions import decisions, everything_in, positions
from gin_sim import card
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.request.remembered_hand import remember
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.step import choose_move, make_move
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.judge import HORIZON, Judge
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.play_outs import STAKE
from gin_sim.simulator.methods.advice.position import Position, copy_of, position_of
from gin_sim.simulator.methods.advice.prices import price_line
from gin_sim.simulator.methods.advice.race import BATCHES, Race

DRAW = 'advise "As 2s 5s 9h 9d 9c Jc Qc 4d 7h" --top 8h --turn 4 --seed 1'
LINES = [
    "run simple simple simple --games 1M --no-save --seed 1",
    DRAW,
    f"{DRAW} --against expert",
]
GIN_SIM = [sys.executable, "-m", "gin_sim"]
RULES, STRIDE = preset("cutthroat"), 7  # so that few positions come from one hand


@click.group(help=__doc__)
def main() -> None:
    pass


def _seconds_of(line: str) -> float:
    start = time.perf_counter()
    subprocess.run([*GIN_SIM, *shlex.split(line)], check=True, capture_output=True)
    return time.perf_counter() - start


def _seconds_to_the_table() -> float:
    ours, theirs = pty.openpty()
    with TemporaryDirectory() as folder:
        start, shown = time.perf_counter(), b""
        command = [*GIN_SIM, "play", "--seed", "5", "--out", folder]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
            os.close(theirs)
            while b"deadwood" not in shown:
                shown += os.read(ours, 65536)
            process.kill()
            return time.perf_counter() - start


@main.command()
def seconds() -> None:
    """From the command to its answer. Each is the better of two, as the first may compile."""
    for line in LINES:
        click.echo(f"{min(_seconds_of(line) for _ in range(2)):5.1f} s  {line}")
    click.echo(f"{min(_seconds_to_the_table() for _ in range(2)):5.1f} s  play, to the first deal")


def _share(hits: Any) -> str:
    low, high = binomtest(int(np.sum(hits)), len(hits)).proportion_ci(method="wilson")
    return f"{np.sum(hits)} of {len(hits)}, {np.mean(hits):.1%} ({low:.1%} to {high:.1%})"


def _asked(count: int, seed: int) -> Any:
    return lambda command: click.option(
        "--positions", "how_many", default=count, show_default=True
    )(click.option("--seed", default=seed, show_default=True)(main.command()(command)))


@_asked(300, seed=501)
def agreement(how_many: int, seed: int) -> None:
    """How often do two seeds name the same best discard, in real positions at all scores?"""
    seated, found = seat_table(["master"] * 3, {"seed": seed}), []
    judges = [new_judge(RULES, seed=seed + more, workers=1) for more in (1, 2)]
    for position in itertools.islice(
        positions(seated, Phase.DISCARD), 0, STRIDE * how_many, STRIDE
    ):
        one, other = (judge.rank(position).moves for judge in judges)
        is_masters = one[0].line.moves[0] == choose_move(seated.game)
        ties = sum(move.figures["contender"] for move in one[1:])
        found.append((one[0].line.thrown == other[0].line.thrown, is_masters, ties))
    same, masters, ties = np.transpose(found)
    click.echo(f"The same discard: {_share(same)}\nIt is master's: {_share(masters)}")
    click.echo(f"Other moves that are too close to call: {ties.mean():.1f}")


def _deep(judge: Judge, position: Position, lines: list[Line], horizon: int) -> Race:
    """These lines alone, in all of the judge's samples."""
    judge.guess(position)
    race, deals = Race(position, lines, True), judge.samples // BATCHES
    notes = [each.play(position, lines, each.deal(deals), horizon) for each in judge.surveys]
    race.add(np.array(notes))
    return race


@_asked(80, seed=21)
def network(how_many: int, seed: int) -> None:
    """The network's error in the gap between the best discard and the next, which sets DOUBT."""
    seated, found = seat_table(["master"] * 3, {"seed": seed}), []
    quick, deep = (new_judge(RULES, samples=n, seed=seed + n, workers=1) for n in (1000, 12_000))
    views = (view for view in decisions(seated, Phase.DISCARD) if view.deadwood > view.knock_limit)
    for position in map(position_of, itertools.islice(views, 0, STRIDE * how_many, STRIDE)):
        lines = [move.line for move in quick.rank(position).moves[:2]]
        short, whole = (_deep(deep, position, lines, turns) for turns in (HORIZON, MOST_TURNS))
        errors = np.diff(short.values - whole.values, axis=0)[0]
        stake = short.sums[:, :, STAKE, 0].sum() / (2 * deep.samples)
        found.append((errors.mean() ** 2 - errors.var(ddof=1) / BATCHES, stake**2))
    error, stake = np.mean(found, axis=0) ** 0.5
    click.echo(f"{100 * error:.2f} points (rms). DOUBT = {1.96 * error / stake:.3f}")


@_asked(100, seed=502)
def intervals(how_many: int, seed: int) -> None:
    """How often does an interval hold what 20,000 deals give, when all are played to the end?

    Each decision gives its best move and one other, which is the next best or any, in turn.
    """
    seated, random = seat_table(["master"] * 3, {"seed": seed}), np.random.default_rng(seed)
    deep, held = new_judge(RULES, samples=20_000, seed=seed + 1, workers=1), dict[str, Any]()
    views = itertools.islice(
        decisions(seated, Phase.DRAW, Phase.DISCARD, Phase.KNOCK), 0, STRIDE * how_many, STRIDE
    )
    for number, position in enumerate(map(position_of, views)):
        best, *others = new_judge(RULES, seed=seed + 2 + number, workers=1).rank(position).moves
        other = others[random.integers(len(others)) if number % 2 else 0]
        race = _deep(deep, position, [best.line, other.line], MOST_TURNS)
        said = dict[str, Any](other.figures)
        truth = dict(price_line(race, 1, against=0).figures)
        for key in ("behind", "game_chance", "net_points", "points", "win_chance"):
            ends = "" if key == "points" else f"{key}_"
            held.setdefault(key, []).append(said[f"{ends}low"] <= truth[key] <= said[f"{ends}high"])
    for key, hits in held.items():
        click.echo(f"{key}: {_share(hits)}")


@_asked(1500, seed=503)
@click.option("--against", default="master", show_default=True)
def calibration(how_many: int, seed: int, against: str) -> None:
    """The chances that the opponent holds a card, and takes a discard, against what it did."""
    seated = seat_table(["master", against, against], {"seed": seed})
    game: Any = seated.game
    found: dict[str, list[tuple[float, bool]]] = {}
    views = (view for view in decisions(seated, Phase.DISCARD) if view.deadwood > view.knock_limit)
    for number, view in enumerate(itertools.islice(views, 0, 3 * how_many, 3)):
        if number % 100 == 0:
            judge = new_judge(RULES, [against], samples=600, seed=seed + number, workers=1)
        is_told, theirs = number % 2, game["seats"][view.opponent]["cards"]
        position = remember(view.hand, everything_in(view), RULES) if is_told else position_of(view)
        ranking, source = judge.rank(position), "as told to advise" if is_told else "in play"
        for name, chance in ranking.opponent_cards.items():
            found.setdefault(f"holds, {source}", []).append((chance, theirs >> card(name) & 1))
        for line, figures, _ in ranking.moves:
            fork = copy_of(game)
            make_move(fork, line.thrown)
            takes = fork.hand.phase == Phase.DRAW and choose_move(fork) == 1
            found.setdefault(f"takes, {source}", []).append((figures["taken_chance"] or 0, takes))
    for what, pairs in found.items():
        said, real = np.transpose(pairs)
        bands = np.digitize(said, [0.1, 0.2, 0.35, 0.5, 0.7])
        cells = (bands == band for band in np.unique(bands))
        shown = (f"{said[at].mean():.1%} was {real[at].mean():.1%} of {at.sum()}" for at in cells)
        click.echo(f"{what}: {'; '.join(shown)}")


if __name__ == "__main__":
    main()
