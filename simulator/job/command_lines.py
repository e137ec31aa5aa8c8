"""The command lines that repeat a job, or one game of it."""

import textwrap
from collections.abc import Sequence

from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.job.manifest import Axis, Job, Player, Table, spec
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, RuleBook, nearest_preset
from gin_sim.simulator.notation import Value, printable, written
from gin_sim.simulator.notes import command_line


def _rule_flags(rules: RuleBook, axes: Sequence[Axis] = ()) -> list[str]:
    name, changes = nearest_preset(rules)
    flags = [] if name == DEFAULT_PRESET else ["--rules", name]
    ranges = {axis.key: _range(axis.values) for axis in axes if axis.player is None}
    for key, value in (changes | ranges).items():
        flags += ["--rule", f"{key}={written(value)}"]
    return flags


def _range(values: list[Value]) -> str:
    step = max(1, int(values[:2][-1] - values[0]))
    return f"{written(values[0])}..{written(values[-1])}" + (f"..{step}" if step > 1 else "")


def _play_flags(job: Job) -> list[str]:
    flags = ["--seating", "cut"] * (job.seating == "cut") + ["--python"] * job.python
    if start := job.start:
        flags += ["--scores", ",".join(map(str, start.scores)), "--dealer", str(start.dealer)]
        flags += ["--resting", str(SEAT_SUM - start.first - start.dealer)] * (job.seats == 3)
        flags += ["--boxes", ",".join(map(str, start.boxes))] * bool(start.boxes)
    if job.time_limit:
        flags += ["--time-limit", str(job.time_limit).removesuffix(".0")]
    return flags


def count_flags(job: Job, *settings: str) -> list[str]:
    """`--games`, and a flag for each of these settings, under its own name."""
    counts = {"games": job.games} | {key.replace("_", "-"): job.settings[key] for key in settings}
    return [word for key, count in counts.items() for word in (f"--{key}", str(count))]


def job_command(job: Job, own_flags: list[str]) -> str:
    """`own_flags` are those of its kind of job, such as `--games 1000`."""
    words = [job.kind, *(player.as_typed for player in job.entrants)]
    words += ["--versus", job.versus.as_typed] if job.versus else []
    for player in job.against:
        words += ["--against", player.as_typed]
    words += _rule_flags(job.rules, job.axes)
    words += [*own_flags, "--seed", str(job.seed)]
    words += ["--objective", job.objective] * (job.objective != "wins")
    words += ["--save-games"] * job.save_games + ["--until-clear"] * job.until_clear
    if job.precision:
        words += ["--precision", str(job.precision)]
    return command_line(*words, *_play_flags(job))


def origin_comment(job: Job, own_flags: list[str]) -> str:
    """For the top of a strategy file that the job writes."""
    origin = printable(f"Written by gin-sim {job.version}: {job_command(job, own_flags)}")
    lines = textwrap.wrap(origin, 98, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def replay_command(job: Job, seed: int, table: Table, game: int) -> str:
    """A command that needs no saved folder, and works from any directory. Functions have none."""

    def spec_of(player: Player) -> str:
        source = job.strategies[player.strategy]
        typed = spec(source.source, player.given)
        return f"{player.name}={typed}" if player.is_named and ":" not in player.name else typed

    if not all(job.strategies[player.strategy].source for player in table.players):
        return ""

    words = ["replay", *map(spec_of, table.players), "--seed", str(seed)]
    words += ["--game", str(game), *_rule_flags(job.rules | table.rules), *_play_flags(job)]
    return command_line(*words)
