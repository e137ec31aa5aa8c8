"""What does `review` make of each built-in player? For docs/evidence.md, and the grades' limits.

Each plays the same decks against two of `expert`, and its records are reviewed with the defaults.
A grade's limit is the geometric mean of two neighbours' error rates.
"""

import os
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import gin_sim
from gin_sim.matches import verdict_cache
from gin_sim.simulator.methods.advice.reviews import Review


@click.command(help=__doc__)
@click.argument("players", nargs=-1)
@click.option("--games", default=30, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--rules", default="cutthroat", show_default=True)
@click.option("--objective", default="wins", show_default=True)
@click.option("--workers", type=int)
def main(
    players: tuple[str, ...], games: int, seed: int, rules: str, objective: str, workers: int | None
) -> None:
    os.environ[verdict_cache.SETTING] = "off"  # or the seconds would be those of the cache
    rates, scale = {}, 100 if objective == "wins" else 1
    for player in players or ("master", "expert", "greedy", "simple"):
        specs = [player, "expert", "expert"][: len(gin_sim.Game(rules).scores)]
        played = gin_sim.replay(specs, range(games), seed=seed, rules=rules, seating="cut")
        with TemporaryDirectory() as folder:
            (path := Path(folder, "games.gin")).write_text("".join(played.records()), "utf-8")
            start = time.perf_counter()
            found = gin_sim.review(path, objective=objective, workers=workers)
        rates[player], seconds = found["error_rate"], time.perf_counter() - start
        cost, high = scale * found["cost"], scale * (found["cost_high"] or 0)
        sizes = Counter(mistake["size"] for mistake in found["mistakes"])
        click.echo(
            f"{player}: {found['grade']}, error rate {rates[player]:.2%}, "
            f"cost {cost:.1f} ± {high - cost:.1f}, {dict(sizes)} of {found['decisions']} moves, "
            f"{seconds / found['games']:.0f} s a game\n"
            f"  games alone: {dict(Counter(game['grade'] for game in found['by_game']))}\n"
            f"  their rates: {' '.join(f'{game_rate:.2%}' for game_rate in _rates(found))}"
        )
    for (better, low), (worse, high) in pairwise(rates.items()):
        click.echo(f"The limit between {better} and {worse}: {(low * high) ** 0.5:.4f}")


def _rates(found: Review) -> list[float]:
    return [game["error_rate"] for game in found["by_game"]]


if __name__ == "__main__":
    main()
