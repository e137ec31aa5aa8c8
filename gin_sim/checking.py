"""`check`: does a strategy compile, keep the rules under every preset, and repeat itself?"""

from typing import Any

from gin_sim import api
from gin_sim.catalogue import FALLBACK
from gin_sim.requests import read_seed
from gin_sim.simulator.driver.options import PRESETS, preset
from gin_sim.simulator.errors import JobFailed

SECONDS_A_PRESET = 0.5
MOST_GAMES = 30_000


def check(spec: str, seed: str | None, python: bool) -> dict[str, Any]:
    fixed_seed = read_seed(seed)

    def play(rules: str, games: int, workers: int = 1) -> dict[str, Any]:
        table = [spec] + [FALLBACK] * (int(preset(rules)["players"]) - 1)
        return api.run(
            table, rules=rules, games=games, seed=fixed_seed, workers=workers, python=python
        ).summary

    def affordable(trial: dict[str, Any]) -> int:
        return min(max(1, int(SECONDS_A_PRESET * trial["games"] / trial["seconds"])), MOST_GAMES)

    games = affordable(play(PRESETS[0], affordable(play(PRESETS[0], 1))))
    runs = {name: play(name, games) for name in PRESETS}
    first, again = runs[PRESETS[0]], play(PRESETS[0], games, workers=2)
    if (first["players"], first["hands"]) != (again["players"], again["hands"]):
        raise JobFailed(
            f"{spec} is not repeatable: seed {fixed_seed} gave two different results. Take random "
            "numbers from random_below(view, n), and keep what changes in view.memory."
        )
    return {
        "name": spec,
        "seed": fixed_seed,
        "against": FALLBACK,
        "games_per_second": first["games"] / first["seconds"],
        "presets": [
            {"preset": name, "games": run["games"], "par": 1 / len(run["players"])}
            | {key: run["players"][0][key] for key in ("win_rate", "low", "high")}
            for name, run in runs.items()
        ],
    }
