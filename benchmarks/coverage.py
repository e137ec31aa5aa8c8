"""Do the error bars hold? Measures the tables in docs/evidence.md."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

import gin_sim
from benchmarks import yardstick
from gin_sim import View, bit, random_below, random_card

TRUTH_GAMES = 5_000_000
NET_TRUTH_GAMES, NET_TRUTH_SEED = 1_500_000, 10**9


def _first_player(spec: str, **options: Any) -> Any:
    return gin_sim.run([spec, "simple", "simple"], **options).summary["players"][0]


def covered(spec: str, truth: float, seeds: Sequence[int], of: str = "", **options: Any) -> float:
    """The share of seeds whose interval, against two `simple`s, holds the true figure."""
    players = (_first_player(spec, seed=seed, workers=1, **options) for seed in seeds)
    return sum(each[f"{of}low"] <= truth <= each[f"{of}high"] for each in players) / len(seeds)


def draw(view: View, shift: int = 0) -> bool:
    """As `random`. The parameter only moves the random stream on."""
    for _ in range(shift):
        random_below(view, 2)
    return random_below(view, 2) == 1


def discard(view: View) -> int:
    return random_card(view, view.hand & ~bit(view.taken))


def false_verdicts(seeds: Sequence[int], games: int) -> float:
    """The share of comparisons among four equal entrants that name any winner."""
    entrants = [{"draw": draw, "discard": discard, "shift": shift} for shift in range(4)]
    # Random players seldom go out, so a game to 100 takes them over a thousand hands.
    jobs = (gin_sim.compare(entrants, games=games, seed=seed, rule="target=1") for seed in seeds)
    wrong = [any(pair["verdict"] != "unclear" for pair in job.summary["pairs"]) for job in jobs]
    return sum(wrong) / len(seeds)


def worth_of_a_game(spec: str, games: int) -> float:
    """How many independent games give the same error as one game in a block."""
    paired, cut = (_first_player(spec, games=games, seed=1, seating=how) for how in ("all", "cut"))
    for how, player in (("in blocks", paired), ("independent", cut)):
        click.echo(f"{spec} {how}: {player['low']:.2%} to {player['high']:.2%}")
    rate = paired["win_rate"]
    return rate * (1 - rate) / games * (2 * 1.96 / (paired["high"] - paired["low"])) ** 2


def net_points(seeds: int) -> None:
    """The C engine keeps no final scores, so the truth is a long run of ours on another seed."""
    spec = "simple:limit=5"
    for rules in ("cutthroat", "club"):
        long_run = _first_player(spec, rules=rules, games=NET_TRUTH_GAMES, seed=NET_TRUTH_SEED)
        truth = long_run["net_points"]
        for games in (300, 3000):
            share = covered(spec, truth, range(seeds // 2), "net_points_", rules=rules, games=games)
            click.echo(f"{spec}, {rules} (truth {truth:+.1f}), {games} games: {share:.1%} cover it")


def win_rates(seeds: int) -> None:
    cases: dict[int, list[dict[str, Any]]] = {
        5: [{"games": 1500}, {"games": 300}, {"precision": 1}],
        8: [{"games": 1500}, {"games": 300}, {"precision": 1}],
        0: [{"games": 300}, {"games": 30}],
    }
    for limit, efforts in cases.items():
        spec = f"simple:limit={limit}"
        truth = yardstick.play(TRUTH_GAMES, limit)["win_rates"][0]
        for effort in efforts:
            share = covered(spec, truth, range(seeds), **effort)
            click.echo(f"{spec} (truth {truth:.2%}), {effort}: {share:.1%} of intervals cover it")
    wrong = false_verdicts(range(seeds // 2), games=120)
    click.echo(f"Four equal entrants: {wrong:.1%} of {seeds // 2} jobs name a winner")
    click.echo(f"A game in a block is worth {worth_of_a_game('simple:limit=8', 3_000_000):.1f}")


def ratings(seeds: int) -> None:
    """Count the ratings' intervals that hold the rating from a long round robin on another seed."""
    entrants = [f"simple:limit={limit}" for limit in (2, 5, 7, 9)]
    long_run = gin_sim.compare(entrants, games=600_000, seed=NET_TRUTH_SEED).summary["players"]
    truth = {player["name"]: player["rating"] for player in long_run}
    for games in (300, 1500):
        jobs = (gin_sim.compare(entrants, games=games, seed=seed) for seed in range(seeds // 10))
        players: list[Any] = [player for job in jobs for player in job.summary["players"]]
        held = [row["rating_low"] <= truth[row["name"]] <= row["rating_high"] for row in players]
        click.echo(f"Ratings, {games} games: {np.mean(held):.1%} of {len(held)} intervals cover")


def _true_regret(payoffs: Sequence[Any], mix: dict[str, float]) -> float:
    """Work a mix's regret out from the rows of a long job's payoffs."""
    earnings = defaultdict[str, float](float)
    for row in payoffs:
        orders = len(set(itertools.permutations(row["against"])))
        chance = orders * math.prod(mix.get(name, 0) for name in row["against"])
        earnings[row["player"]] += chance * row["win_rate"]
    return max(earnings.values()) - sum(share * earnings[name] for name, share in mix.items())


def regrets(seeds: int) -> None:
    """Count the bounds on regret that are below the truth, among entrants that are hard to part."""
    entrants = "simple:limit=0..3"
    truth = gin_sim.equilibrium(entrants, games=240_000, seed=NET_TRUTH_SEED).summary["payoffs"]
    jobs = (gin_sim.equilibrium(entrants, games=300, seed=seed) for seed in range(seeds // 10))
    found = [row for job in jobs for row in job.summary["equilibria"]]
    true_regrets = np.array([_true_regret(truth, row["mix"]) for row in found])
    misses = np.array([row["regret_high"] for row in found]) < true_regrets - 1e-12
    click.echo(
        f"Of {len(found)} equilibria, {(true_regrets > 1e-12).sum()} have a true regret above 0, "
        f"and regret_high is below it for {misses.sum()}"
    )


PARTS = {"wins": win_rates, "points": net_points, "ratings": ratings, "regrets": regrets}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seeds", default=2000, show_default=True)
def main(parts: tuple[str, ...], seeds: int) -> None:
    for part in parts or PARTS:
        PARTS[part](seeds)


if __name__ == "__main__":
    main()
