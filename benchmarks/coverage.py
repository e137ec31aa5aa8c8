"""Do the error bars hold? Measures the table in docs/method.md."""

from collections.abc import Sequence
from typing import Any

import click

import gin_sim
from benchmarks import yardstick
from gin_sim import View, bit, random_below, random_card

TRUTH_GAMES = 5_000_000


def _first_player(spec: str, **options: Any) -> Any:
    return gin_sim.run([spec, "simple", "simple"], **options).summary["players"][0]


def covered(spec: str, truth: float, seeds: Sequence[int], **options: Any) -> float:
    """The share of seeds whose interval, against two `simple`s, holds the true win rate."""
    players = (_first_player(spec, seed=seed, workers=1, **options) for seed in seeds)
    return sum(player["low"] <= truth <= player["high"] for player in players) / len(seeds)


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


@click.command(help=__doc__)
@click.option("--seeds", default=2000, show_default=True)
def main(seeds: int) -> None:
    cases: dict[int, list[dict[str, float]]] = {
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


if __name__ == "__main__":
    main()
