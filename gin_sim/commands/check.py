"""`check`: does a strategy compile, keep the rules under every preset, and repeat itself?"""

from typing import Any, TypedDict, cast

from gin_sim.commands.run import RunSummary, run
from gin_sim.request.options import Options, read_seed
from gin_sim.request.specs import Spec, read_entry
from gin_sim.simulator.errors import JobFailed
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, PRESETS, preset
from gin_sim.simulator.plugins.catalogue import FALLBACK
from gin_sim.simulator.plugins.gate import admit

SECONDS_A_PRESET = 0.5  # of play, and as much again of asking both ways
MOST_GAMES = 30_000
_FIGURES = ("win_rate", "low", "high", "net_points", "net_points_low", "net_points_high")


class PresetRow(TypedDict):
    preset: str
    games: int
    par: float
    win_rate: float
    low: float
    high: float
    net_points: float
    net_points_low: float | None
    net_points_high: float | None


class CheckSummary(TypedDict):
    name: str
    seed: int
    against: str
    games_per_second: float
    positions_compared: int  # asked both compiled and in Python
    in_python: list[dict[str, str]]
    presets: list[PresetRow]


def check(
    spec: Spec,
    seed: int | str | None = None,
    *,
    python: bool = False,
    time_limit: float | str | None = None,
) -> CheckSummary:
    """Try a strategy under every preset, and give what `gin-sim check` prints as JSON.

    Args:
        spec: The strategy, in any form that `run` takes.
        seed: Chooses the deals. By default it is random.
        python: Run it uncompiled.
        time_limit: The most seconds that one decision may take.

    Raises:
        BadInput: If it does not load.
        JobFailed: If it fails in play, makes an illegal move, or does not repeat with the seed.

    Example:
        >>> gin_sim.check("simple", seed=1)["presets"][0]["preset"]
        'cutthroat'
    """
    fixed_seed = read_seed(seed)
    options: Options = {"seed": fixed_seed, "python": python, "time_limit": time_limit}
    tables = {name: [spec] + [FALLBACK] * (int(preset(name)["players"]) - 1) for name in PRESETS}

    def play(rules: str, games: int, workers: int = 1) -> RunSummary:
        return run(
            tables[rules], **options | {"rules": rules, "games": games, "workers": workers}
        ).summary

    def affordable(trial: RunSummary) -> int:
        return min(max(1, int(SECONDS_A_PRESET * trial["games"] / trial["seconds"])), MOST_GAMES)

    def row(rules: str, summary: Any) -> PresetRow:
        about = {"preset": rules, "games": summary["games"], "par": 1 / len(summary["players"])}
        return cast(PresetRow, about | {key: summary["players"][0][key] for key in _FIGURES})

    player, _, strategy = read_entry(spec)
    checks = [] if python else [it for code in strategy.authored if (it := admit(code).cross_check)]
    for each in checks:
        each.look_again(seconds=SECONDS_A_PRESET * len(PRESETS))
    asked = sum(each.asked for each in checks)
    games = affordable(play(DEFAULT_PRESET, affordable(play(DEFAULT_PRESET, 1))))
    runs = {name: play(name, games) for name in PRESETS}
    first, again = runs[DEFAULT_PRESET], play(DEFAULT_PRESET, games, workers=2)
    if (first["players"], first["hands"]) != (again["players"], again["hands"]):
        raise JobFailed(
            f"{player.name} is not repeatable: seed {fixed_seed} gave two different results. "
            "Take random numbers from random_below(view, n), and keep what changes in view.memory."
        )
    return {
        "name": player.name,
        "seed": fixed_seed,
        "against": FALLBACK,
        "games_per_second": first["games"] / first["seconds"],
        "positions_compared": sum(each.asked for each in checks) - asked,
        "in_python": again["in_python"],
        "presets": [row(rules, summary) for rules, summary in runs.items()],
    }
