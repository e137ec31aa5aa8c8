"""What do a review's move filters save, and what do they miss? For docs/evidence.md. It needs git.

The same games are reviewed, in turn, by this checkout and by a release that gave every decision its
full effort. Each player meets two of `expert`. The review has its defaults, but is told to take
them for `master`s, so that it discounts no price.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

import gin_sim
from benchmarks.releases import LAST_RELEASE, ROOT, Checkout, check_out
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.stats import intervals

# Each line that it reads names a record and a figure. It reviews a record when it first meets it.
REVIEWER = """
import functools, json, os, sys, time
os.environ["GIN_SIM_VERDICTS"] = "off"
import gin_sim

@functools.cache
def reviewed(path):
    started = time.process_time()
    cost = gin_sim.review(path, against="master", workers=1)["cost"]
    return {"seconds": time.process_time() - started, "cost": cost}

for line in sys.stdin:
    path, figure = json.loads(line)
    print(reviewed(path)[figure], flush=True)
"""
# A hand with a mistake in it, whose review loads all of the machine code.
WARM_UP = """players Me, Dad
Dad deals to Me
Me holds As 2s 3s 9h 9d 9c Jc Qc 4h 8d
Me draws Kd, discards 9h
Dad draws, discards Kc
Me takes Kc, discards Kd
"""


def _measure(checkouts: list[Checkout], record: str, path: Path) -> list[float]:
    """Return each checkout's seconds and cost for one game."""
    path.write_text(record, "utf-8")
    figures = "seconds", "cost"
    return [tree.ask(REVIEWER, str(path), figure) for tree in checkouts for figure in figures]


def _summary(games: Floats) -> str:
    new_seconds, new_costs, old_seconds, old_costs = games.T
    group_sizes = np.ones(len(games), int)
    speed = intervals.ratio(old_seconds, new_seconds, group_sizes)
    found = intervals.ratio(new_costs, old_costs, group_sizes)
    return (
        f"{new_seconds.mean():.1f} s a game, from {old_seconds.mean():.1f}: "
        f"{speed.value:.2f} ± {speed.margin:.2f} times as fast, and it finds "
        f"{found.value:.0%} ± {100 * found.margin:.0f} of the cost"
    )


@click.command(help=__doc__)
@click.argument("players", nargs=-1)
@click.option("--games", default=6, show_default=True, help="For each player.")
@click.option("--seed", default=701, show_default=True)
@click.option("--commit", default=LAST_RELEASE, show_default=True)
def main(players: tuple[str, ...], games: int, seed: int, commit: str) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        checkouts = [Checkout(ROOT, folder), Checkout(check_out(commit, folder), folder)]
        _measure(checkouts, WARM_UP, folder / "warm-up.gin")
        every_game = []
        for place, player in enumerate(players or ("master", "expert", "simple")):
            specs = [player, "expert", "expert"]
            played = gin_sim.replay(specs, range(games), seed=seed + place, seating="cut")
            measured = [
                _measure(checkouts, record, folder / f"{place}-{number}.gin")
                for number, record in enumerate(played.records())
            ]
            click.echo(f"{player}: {_summary(np.array(measured))}")
            every_game += measured
        click.echo(f"All: {_summary(np.array(every_game))}")


if __name__ == "__main__":
    main()
