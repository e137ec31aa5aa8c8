"""Does `explain` find the gap that `compare` does, and does `--until-clear` keep its promise?

python -m benchmarks.leaks [agreement] [coverage] [slow] [until_clear]
"""

import statistics
import sys
from collections.abc import Mapping
from typing import Any

import gin_sim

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
    for part in agreement, coverage, slow, until_clear:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
