"""Does `explain` find the gap that `compare` does, and does `--until-clear` keep its promise?

python -m benchmarks.leaks [agreement] [coverage] [long_jobs] [slow] [until_clear]
"""

import statistics
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from unittest import mock

import gin_sim
from gin_sim.simulator.methods.leaks.shares import shares

# The player, whom it is set beside, the opposition, the rules and the objective.
CASES = [
    ("greedy", "master", "expert", "cutthroat", "wins"),
    ("expert:limit=6", "expert", "simple", "cutthroat", "wins"),
    ("simple", "expert", "expert", "club", "points"),
    ("expert", "greedy", "simple", "oklahoma", "wins"),
    ("eaai", "marjj", "eaai", "eaai", "wins"),
    ("greedy", "master", "simple", "standard", "points"),
    ("simple", "greedy", "greedy", "straight", "points"),
    ("simple:limit=3", "greedy", "greedy", "standard", "wins"),
]
SEED, SEEDS = 4100, 200
# The player, whom it is set beside, the rules, the objective and the games, against simple.
LONG_CASES = [
    ("simple:limit=5", "simple", "cutthroat", "wins", 6000),
    ("simple:limit=3", "greedy", "club", "points", 3000),
]
LONG_SEEDS = 100


def margin(row: Mapping[str, Any]) -> float:
    return (row["high"] - row["low"]) / 2


def shown(row: Mapping[str, Any], objective: str = "wins") -> str:
    scale = 100 if objective == "wins" else 1
    return f"{scale * row['difference']:+.2f} ± {scale * margin(row):.2f}"


def compared(spec: str, versus: str, against: str, **options: Any) -> Any:
    return gin_sim.compare([spec, versus], against, **options).summary["pairs"][0]


def explained(spec: str, versus: str, against: str, **options: Any) -> Any:
    return gin_sim.explain(spec, versus, against, examples=0, **options).summary["gap"]


def agreement() -> None:
    for seed, (*players, rules, objective) in enumerate(CASES, SEED):
        options: Any = {"rules": rules, "objective": objective}
        ours = explained(*players, games=18_000, seed=seed, **options)
        theirs = compared(*players, games=60_000, seed=seed + 100, **options)
        print(
            *players, rules, objective, shown(ours, objective), shown(theirs, objective), sep="\t"
        )


def coverage() -> None:
    players = "simple:limit=5", "simple", "simple"
    truth = compared(*players, games=6_000_000, seed=SEED)["difference"]
    gaps = [explained(*players, games=3000, seed=SEED + seed) for seed in range(1, SEEDS + 1)]
    covered = sum(gap["low"] <= truth <= gap["high"] for gap in gaps)
    mean = statistics.mean(gap["difference"] for gap in gaps)
    print(f"{covered} of {SEEDS} intervals cover {truth:.4f}, and their mean is {mean:.4f}")


def long_jobs() -> None:
    """A job of a million games has one hand to value the scores for two games. So do these."""
    for spec, versus, rules, objective, games in LONG_CASES:
        options: Any = {"rules": rules, "objective": objective}
        truth = compared(spec, versus, "simple", games=2_000_000, seed=SEED, **options)
        whole = games_alone = 0
        for seed in range(SEED + 1, SEED + 1 + LONG_SEEDS):
            with mock.patch("gin_sim.commands.explain.MOST_HANDS", games // 2):
                results = gin_sim.explain(
                    spec, versus, "simple", games=games, seed=seed, examples=0, **options
                )
            tally = results._state.counted[1]
            without_sections = replace(tally, extra={"sums": tally.extra["sums"]})
            narrow = shares(results._state.job, without_sections, play_outs=1)["gap"]
            gap: Any = results.summary["gap"]
            whole += gap["low"] <= truth["difference"] <= gap["high"]
            games_alone += narrow["low"] <= truth["difference"] <= narrow["high"]
        print(f"{spec}: {whole} of {LONG_SEEDS} cover, and {games_alone} by the games' error alone")


def slow() -> None:
    for spec in "greedy", "expert":
        ours = explained(spec, "master", "expert", games=600, play_outs=64, seed=SEED)
        theirs = compared(spec, "master", "expert", games=6000, seed=SEED)
        share = 600 * margin(ours) ** 2 / (6000 * margin(theirs) ** 2)
        print(f"{spec}: {shown(ours)} in 600 games, which is {share:.2f} of what compare needs")


def until_clear() -> None:
    def runs(specs: list[str], seeds: int) -> list[Any]:
        options: Any = {"against": "simple", "games": 30_000, "until_clear": True}
        return [gin_sim.compare(specs, seed=SEED + at, **options).summary for at in range(seeds)]

    def coin(view: Any, side: int = 0) -> bool:
        return gin_sim.random_below(view, 2) == side

    equals: Any = [{"name": f"side {side}", "knock": coin, "side": side} for side in (0, 1)]
    print(f"Equal players: a winner in {sum(it['clear'] for it in runs(equals, SEEDS))} of {SEEDS}")
    games = [it["tables"][0]["games"] for it in runs(["greedy", "simple"], 51)]
    print(
        f"greedy and simple: a median of {statistics.median(games)} games, and at most {max(games)}"
    )


if __name__ == "__main__":
    for part in agreement, coverage, long_jobs, slow, until_clear:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
