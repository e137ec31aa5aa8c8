"""The command lines that repeat a job, or one game of it."""

import shlex
import textwrap

from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.job.manifest import Job, Player, Table, spec
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, RuleBook, nearest_preset
from gin_sim.simulator.notation import printable, written


def _rule_flags(rules: RuleBook) -> list[str]:
    name, changes = nearest_preset(rules)
    flags = [] if name == DEFAULT_PRESET else ["--rules", name]
    for key, value in changes.items():
        flags += ["--rule", f"{key}={written(value)}"]
    return flags


def _play_flags(job: Job) -> list[str]:
    flags = ["--seating", "cut"] * (job.seating == "cut") + ["--python"] * job.python
    if start := job.start:
        flags += ["--scores", ",".join(map(str, start.scores)), "--dealer", str(start.dealer)]
        flags += ["--resting", str(SEAT_SUM - start.first - start.dealer)] * (job.seats == 3)
        flags += ["--boxes", ",".join(map(str, start.boxes))] * bool(start.boxes)
    if job.time_limit:
        flags += ["--time-limit", f"{job.time_limit:g}"]
    return flags


def job_command(job: Job, own_flags: list[str]) -> str:
    """`own_flags` are those of its kind of job, such as `--games 1000`."""
    words = ["gin-sim", job.kind, *(player.as_typed for player in job.entrants)]
    for player in job.against:
        words += ["--against", player.as_typed]
    swept = [axis for axis in job.axes if axis.player is None]
    words += _rule_flags(job.rules)
    for axis in swept:
        first, last = axis.values[0], axis.values[-1]
        step = max(1, int(axis.values[:2][-1] - first))
        values = f"{written(first)}..{written(last)}" + (f"..{step}" if step > 1 else "")
        words += ["--rule", f"{axis.key}={values}"]
    words += [*own_flags, "--seed", str(job.seed)]
    words += ["--objective", job.objective] * (job.objective != "wins")
    if job.precision:
        words += ["--precision", str(job.precision)]
    return shlex.join(words + _play_flags(job))


def origin_comment(job: Job, own_flags: list[str]) -> str:
    """For the top of a strategy file that the job writes."""
    origin = printable(f"Written by gin-sim {job.version}: {job_command(job, own_flags)}")
    lines = textwrap.wrap(origin, 98, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def replay_command(job: Job, seed: int, table: Table, game: int) -> str:
    """A command that needs no saved folder, and works from any directory."""

    def spec_of(player: Player) -> str:
        source = job.strategies[player.strategy]
        typed = spec(source.source or f"FILE-OF-{source.typed}.py", player.given)
        return f"{player.name.partition(':')[0]}={typed}" if player.is_named else typed

    words = ["gin-sim", "replay", *map(spec_of, table.players), "--seed", str(seed)]
    words += ["--game", str(game), *_rule_flags(job.rules | table.rules), *_play_flags(job)]
    return shlex.join(words)
