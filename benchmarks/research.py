"""The environments beside RLCard's (`pip install rlcard`), and the export of a million turns.

All are timed by the processor's clock, in one run.
"""

import math
import random
import resource
import statistics
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import click
import gymnasium

import gin_sim
from gin_sim import rl

Step = Callable[[], object]


def _pick(seen: Any, chance: random.Random) -> Any:
    return chance.choice(seen["action_mask"].nonzero()[0])


def whole_table() -> Step:
    env, chance = rl.env("eaai"), random.Random(1)
    env.reset(seed=1)

    def step() -> None:
        if env.game.over:
            env.reset()
        env.step(_pick(env.last()[0], chance))

    return step


def one_seat(against: str) -> Step:
    env = gymnasium.make("gin_sim.rl:GinRummy-v0", rules="eaai", against=against)
    seen, chance = env.reset(seed=1)[0], random.Random(1)

    def step() -> None:
        nonlocal seen
        seen, _, terminated, truncated, _ = env.step(_pick(seen, chance))
        if terminated or truncated:
            seen = env.reset()[0]

    return step


def theirs() -> Step:
    import rlcard

    env, chance = rlcard.make("gin-rummy", config={"seed": 1}), random.Random(1)
    state = env.reset()[0]

    def step() -> None:
        nonlocal state
        state = env.step(chance.choice(list(state["legal_actions"])))[0]
        if env.is_over():
            state = env.reset()[0]

    return step


def steps_a_second(step: Step, seconds: float = 0.5) -> float:
    count, started = 0, time.process_time()
    while time.process_time() < started + seconds:
        for _ in range(200):
            step()
        count += 200
    return count / (time.process_time() - started)


def environments(rounds: int) -> None:
    """Each step is a random legal action and the next observation, with two players."""
    steps = {"RLCard": theirs()} if find_spec("rlcard") else {}
    steps["PettingZoo, whole table"] = whole_table()
    steps |= {f"Gymnasium, against {name}": one_seat(name) for name in ("simple", "expert")}
    rates = [{name: steps_a_second(step) for name, step in steps.items()} for _ in range(rounds)]
    for name in steps:
        rate = statistics.median(each[name] for each in rates)
        ratio = statistics.median(each[name] / each.get("RLCard", math.nan) for each in rates)
        click.echo(f"{name:28}{rate:9,.0f} steps/s {ratio:6.1f} times RLCard")


def exports() -> None:
    def report(label: str, turns: int, started: float) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
        seconds = time.process_time() - started
        click.echo(f"{label:28}{turns:11,} turns {seconds:6.1f} s {peak:6.0f} MB at most, so far")

    for name, games in ("simple", 5200), ("expert", 10_500), ("simple", 52_000):
        replay = gin_sim.replay([name] * 3, range(games), seed=1, seating="cut")
        list(replay[:1].csv("turns"))  # compiles
        started = time.process_time()
        lines = sum(text.count("\n") for text in replay.csv("turns"))
        report(f"CSV of {name}", lines - 1, started)
    started = time.process_time()
    report("DataFrame of simple", len(replay[:5200].turns), started)


@click.command(help=__doc__)
@click.option("--rounds", default=9, show_default=True)
def main(rounds: int) -> None:
    exports()
    environments(rounds)


if __name__ == "__main__":
    main()
