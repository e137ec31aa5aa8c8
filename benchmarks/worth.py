"""Are games finished on the score sheet worth what `odds` says? For docs/evidence.md."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

import gin_sim
from gin_sim.request.job_request import seat_table
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.methods.position_values import HANDS, measure_hands, worth_of_start

TABLES = [
    (("expert", "expert", "expert"), "cutthroat"),
    (("expert", "greedy", "simple"), "club"),
    (("expert", "marjj"), "eaai"),
]


def errors(specs: Sequence[str], rules: str, seed: int, games: int, hands: int = HANDS) -> Floats:
    """At one random position, the sheet less `odds` for each player: [win chance, net points]."""
    random = np.random.default_rng(seed)
    _, dealer, *resting = random.permutation(len(specs)).tolist()
    start: dict[str, Any] = {
        "scores": random.integers(0, 100, len(specs)).tolist(),
        "dealer": dealer,
        "resting": resting[0] if resting else None,
    }
    seated = seat_table(specs, {"rules": rules, "seed": seed}, *start.values())
    on_paper = worth_of_start(seated, measure_hands(seated, hands), 100_000)
    played = gin_sim.odds(specs, **start, rules=rules, seed=seed, games=games, workers=1)
    truth = [(row["win_rate"], row["net_points"]) for row in played.summary["players"]]
    return np.array(on_paper) - np.array(truth)


@click.command(help=__doc__)
@click.option("--positions", default=20, show_default=True)
@click.option("--games", default=20_000, show_default=True, help="Played by `odds`, a position.")
def main(positions: int, games: int) -> None:
    for specs, rules in TABLES:
        found = np.concatenate([errors(specs, rules, seed, games) for seed in range(positions)])
        wins, points = np.sqrt((found**2).mean(axis=0))
        click.echo(
            f"{' '.join(specs)}, {rules}: {100 * wins:.2f} points of win chance (rms; at most "
            f"{100 * abs(found[:, 0]).max():.2f}), and {points:.1f} net points"
        )


if __name__ == "__main__":
    main()
