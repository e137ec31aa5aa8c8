"""Is the judge quick, steady and honest? For docs/evidence.md. Most players are `master`."""

import itertools
import os
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import click
import numpy as np
from scipy.stats import binomtest

from benchmarks.decisions import EVERY_PHASE, decisions, everything_in, positions
from gin_sim import card
from gin_sim.request.defaults import ADVICE_SAMPLES
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.request.remembered_hand import remember
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.step import choose_move, make_move
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.judge import HORIZON, Judge
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.play_outs import STAKE, Figure
from gin_sim.simulator.methods.advice.position import Position, copy_of, position_of
from gin_sim.simulator.methods.advice.prices import price_line
from gin_sim.simulator.methods.advice.race import SURVEYS, Race
from gin_sim.simulator.methods.advice.short_rankings import short_ranking
from gin_sim.simulator.runner.seated_table import SeatedTable

DRAW = 'advise "As 2s 5s 9h 9d 9c Jc Qc 4d 7h" --top 8h --turn 4 --seed 1'
LINES = [
    "run simple simple simple --games 1M --no-save --seed 1",
    DRAW,
    f"{DRAW} --against expert",
]
GIN_SIM = [sys.executable, "-m", "gin_sim"]
RULES = preset("cutthroat")
STRIDE = 7  # only one decision in so many is judged, so that few come from one hand
CALIBRATION_STRIDE = 3
POSITIONS_A_JUDGE = 100  # in `calibration`, so that no one judge's noise runs through them all
BAND_EDGES = [0.1, 0.2, 0.35, 0.5, 0.7]
# For `overlap`: the player, its opponents, the rules and the objective.
TABLES: list[tuple[str, list[str], str, ObjectiveName]] = [
    ("expert", ["master", "master"], "cutthroat", "wins"),
    ("expert", ["greedy", "greedy"], "club", "points"),
]
Z_95 = 1.96  # standard errors in a 95% margin

Item = TypeVar("Item")


@click.group(help=__doc__)
def main() -> None:
    pass


def _seconds_of(line: str) -> float:
    start = time.perf_counter()
    subprocess.run([*GIN_SIM, *shlex.split(line)], check=True, capture_output=True)
    return time.perf_counter() - start


def _seconds_to_the_table() -> float:
    """Start `play` in a terminal of its own, and time it until the first hand is shown."""
    ours, theirs = os.openpty()
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        shown = b""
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
    """Say how many of these are true, with Wilson's 95% interval."""
    successes = int(np.sum(hits))
    low, high = binomtest(successes, len(hits)).proportion_ci(method="wilson")
    return f"{successes} of {len(hits)}, {np.mean(hits):.1%} ({low:.1%} to {high:.1%})"


def _sampled(items: Iterable[Item], how_many: int, stride: int = STRIDE) -> Iterator[Item]:
    return itertools.islice(items, 0, stride * how_many, stride)


def _discards_with_no_knock(seated: SeatedTable) -> Iterator[View]:
    return (view for view in decisions(seated, Phase.DISCARD) if view.deadwood > view.knock_limit)


def _command(how_many: int, seed: int) -> Callable[[Any], Any]:
    """Return a decorator that makes a command, with these defaults for --positions and --seed."""
    with_seed = click.option("--seed", default=seed, show_default=True)
    with_positions = click.option("--positions", "how_many", default=how_many, show_default=True)
    return lambda function: with_positions(with_seed(main.command()(function)))


@_command(300, seed=501)
def agreement(how_many: int, seed: int) -> None:
    """How often do two seeds name the same best discard, in real positions at all scores?"""
    seated = seat_table(["master"] * 3, {"seed": seed})
    one_judge = new_judge(RULES, seed=seed + 1, workers=1)
    other_judge = new_judge(RULES, seed=seed + 2, workers=1)
    is_same = []
    is_masters = []
    ties = []
    for position in _sampled(positions(seated, Phase.DISCARD), how_many):
        best, *rest = one_judge.rank(position).moves
        others_best = other_judge.rank(position).moves[0]
        is_same.append(best.line.thrown == others_best.line.thrown)
        is_masters.append(best.line.moves[0] == choose_move(seated.game))
        ties.append(sum(move.figures["contender"] for move in rest))
    click.echo(f"The same discard: {_share(is_same)}\nIt is master's: {_share(is_masters)}")
    click.echo(f"Other moves that are too close to call: {np.mean(ties):.1f}")


def overlaps(table: int, how_many: int, seed: int, samples: int = ADVICE_SAMPLES) -> list[bool]:
    """Say, for one move at each decision, whether the hint's interval meets the review's.

    The move is never the hint's best, which would be too easy. It is the next best or any, in turn.
    The two judges have different seeds.
    """
    player, rivals, rules, objective = TABLES[table]
    seated = seat_table([player, *rivals], {"rules": rules, "seed": seed})
    hinter, reviewer = (
        new_judge(preset(rules), rivals, objective, samples, seed + number, workers=1)
        for number in (1, 2)
    )
    random = np.random.default_rng(seed)
    do_meet = []
    for number, position in enumerate(_sampled(positions(seated, *EVERY_PHASE), how_many, 3)):
        _, *others = short_ranking(position.view, hinter.rank(position)).moves
        if not others:  # a big gin
            continue
        hinted = others[random.integers(len(others))] if number % 2 else others[0]
        judgement = reviewer.judgement(position, hinted.move)
        assert judgement.ranking
        (ranked,) = (move for move in judgement.ranking.moves if move.move == hinted.move)
        reviewed = judgement.mistake or ranked
        do_meet.append(max(hinted.low, reviewed.low) <= min(hinted.high, reviewed.high))
    return do_meet


@_command(200, seed=507)
def overlap(how_many: int, seed: int) -> None:
    """How often do the hint and the review give one move intervals that overlap?"""
    for number, (_, rivals, rules, objective) in enumerate(TABLES):
        do_meet = overlaps(number, how_many // len(TABLES), seed)
        click.echo(f"Against {rivals[0]}, {rules}, {objective}: {_share(do_meet)}")


def _play_in_full(judge: Judge, position: Position, lines: list[Line], horizon: int) -> Race:
    """Play just these lines, in all of the judge's samples, for `horizon` of the player's turns."""
    judge.guess(position)
    deals = judge.samples // SURVEYS
    notes = [survey.play(position, lines, survey.deal(deals), horizon) for survey in judge.surveys]
    race = Race(position, lines, for_wins=True)
    race.add(np.array(notes))
    return race


@_command(80, seed=21)
def network(how_many: int, seed: int) -> None:
    """The network's error in the gap between the best discard and the next, which sets DOUBT."""
    seated = seat_table(["master"] * 3, {"seed": seed})
    quick = new_judge(RULES, samples=1000, seed=seed + 1000, workers=1)
    deep = new_judge(RULES, samples=12_000, seed=seed + 12_000, workers=1)
    squared_errors = []
    squared_stakes = []
    for view in _sampled(_discards_with_no_knock(seated), how_many):
        position = position_of(view)
        best_two = [move.line for move in quick.rank(position).moves[:2]]
        by_network = _play_in_full(deep, position, best_two, HORIZON)
        to_the_end = _play_in_full(deep, position, best_two, MOST_TURNS)
        best_errors, next_errors = by_network.values - to_the_end.values  # by survey
        gap_errors = next_errors - best_errors
        noise = gap_errors.var(ddof=1) / SURVEYS  # which the square of their mean includes
        squared_errors.append(gap_errors.mean() ** 2 - noise)
        play_outs = len(best_two) * deep.samples
        stake = by_network.sums[:, :, STAKE, Figure.GAMES].sum() / play_outs
        squared_stakes.append(stake**2)
    error = np.mean(squared_errors) ** 0.5
    usual_stake = np.mean(squared_stakes) ** 0.5
    click.echo(f"{100 * error:.2f} points (rms). DOUBT = {Z_95 * error / usual_stake:.3f}")


@_command(100, seed=502)
def intervals(how_many: int, seed: int) -> None:
    """How often does an interval hold what 20,000 deals give, when all are played to the end?

    Each decision gives its best move and one other, which is the next best or any, in turn.
    """
    seated = seat_table(["master"] * 3, {"seed": seed})
    random = np.random.default_rng(seed)
    deep = new_judge(RULES, samples=20_000, seed=seed + 1, workers=1)
    holds_truth = defaultdict(list)  # by figure
    views = decisions(seated, Phase.DRAW, Phase.DISCARD, Phase.KNOCK)
    for number, view in enumerate(_sampled(views, how_many)):
        position = position_of(view)
        judge = new_judge(RULES, seed=seed + 2 + number, workers=1)
        best, *others = judge.rank(position).moves
        other = others[random.integers(len(others))] if number % 2 else others[0]
        race = _play_in_full(deep, position, [best.line, other.line], MOST_TURNS)
        said = dict[str, Any](other.figures)
        truth = dict(price_line(race, 1, against=0).figures)
        for figure in ("behind", "game_chance", "net_points", "points", "win_chance"):
            prefix = "" if figure == "points" else f"{figure}_"
            is_inside = said[f"{prefix}low"] <= truth[figure] <= said[f"{prefix}high"]
            holds_truth[figure].append(is_inside)
    for figure, hits in holds_truth.items():
        click.echo(f"{figure}: {_share(hits)}")


@_command(1500, seed=503)
@click.option("--against", default="master", show_default=True)
def calibration(how_many: int, seed: int, against: str) -> None:
    """The chances that the opponent holds a card, and takes a discard, against what it did."""
    seated = seat_table(["master", against, against], {"seed": seed})
    game: Any = seated.game  # which stands at each view in its turn
    forecasts = defaultdict(list)  # by subject: a chance, and whether the thing happened
    views = _sampled(_discards_with_no_knock(seated), how_many, CALIBRATION_STRIDE)
    for number, view in enumerate(views):
        if number % POSITIONS_A_JUDGE == 0:
            judge = new_judge(RULES, [against], samples=600, seed=seed + number, workers=1)
        if number % 2:
            source = "as told to advise"
            position = remember(view.hand, everything_in(view), RULES)
        else:
            source = "in play"
            position = position_of(view)
        ranking = judge.rank(position)
        their_hand = game["seats"][view.opponent]["cards"]
        for name, chance in ranking.opponent_cards.items():
            forecasts[f"holds, {source}"].append((chance, their_hand >> card(name) & 1))
        for move in ranking.moves:
            chance = move.figures["taken_chance"] or 0
            forecasts[f"takes, {source}"].append((chance, _is_taken(game, move.line.thrown)))
    for subject, pairs in forecasts.items():
        click.echo(f"{subject}: {_by_band(pairs)}")


def _is_taken(game: Any, discard: int) -> bool:
    """Say whether the opponent would take this discard, in a copy of the real game."""
    fork = copy_of(game)
    make_move(fork, discard)
    return fork.hand.phase == Phase.DRAW and choose_move(fork) == 1


def _by_band(forecasts: list[tuple[float, Any]]) -> str:
    """Sort forecasts into bands of chance, and set each band's mean against what happened."""
    chances, happened = np.transpose(forecasts)
    bands = np.digitize(chances, BAND_EDGES)
    cells = []
    for band in np.unique(bands):
        inside = bands == band
        mean_chance = chances[inside].mean()
        cells.append(f"{mean_chance:.1%} was {happened[inside].mean():.1%} of {inside.sum()}")
    return "; ".join(cells)


if __name__ == "__main__":
    main()
