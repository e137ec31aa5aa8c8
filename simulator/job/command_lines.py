"""The command lines that repeat a job, or one game of it."""

import textwrap
from collections.abc import Sequence

from gin_sim.simulator.engine.rules import SEAT_SUM
from gin_sim.simulator.job.manifest import Axis, Job, Player, Start, Table, spec
from gin_sim.simulator.job.rulebook import DEFAULT_PRESET, RuleBook, nearest_preset
from gin_sim.simulator.notation import Value, printable, written
from gin_sim.simulator.notes import command_line


def _rule_flags(rules: RuleBook, axes: Sequence[Axis] = ()) -> list[str]:
    """Return the flags for these rules: the nearest preset, its changes, and any swept rules."""
    name, changes = nearest_preset(rules)
    flags = [] if name == DEFAULT_PRESET else ["--rules", name]
    ranges = {axis.key: _range(axis.values) for axis in axes if axis.player is None}
    for key, value in (changes | ranges).items():
        flags += ["--rule", f"{key}={written(value)}"]
    return flags


def _range(values: list[Value]) -> str:
    """Write evenly spaced values as they are typed: `0..9`, or `0..9..3` with a step."""
    ends = f"{written(values[0])}..{written(values[-1])}"
    step = int(values[1] - values[0]) if len(values) > 1 else 1
    return f"{ends}..{step}" if step > 1 else ends


def _play_flags(job: Job) -> list[str]:
    """Return the flags that say how each game is seated, begun and timed."""
    flags = []
    if job.seating == "cut":
        flags += ["--seating", "cut"]
    if job.python:
        flags.append("--python")
    if job.start:
        flags += _start_flags(job.start, job.seats)
    if job.time_limit:
        flags += ["--time-limit", str(job.time_limit).removesuffix(".0")]
    return flags


def _start_flags(start: Start, seats: int) -> list[str]:
    flags = ["--scores", ",".join(map(str, start.scores)), "--dealer", str(start.dealer)]
    if seats == 3:
        resting = SEAT_SUM - start.first - start.dealer
        flags += ["--resting", str(resting)]
    if start.boxes:
        flags += ["--boxes", ",".join(map(str, start.boxes))]
    return flags


def count_flags(job: Job, *settings: str) -> list[str]:
    """Return `--games`, and a flag for each of these settings, under its own name."""
    flags = ["--games", str(job.games)]
    for key in settings:
        flags += ["--" + key.replace("_", "-"), str(job.settings[key])]
    return flags


def job_command(job: Job, own_flags: list[str]) -> str:
    """Return the command line that repeats a job.

    `job.kind` is the command's name, and `own_flags` are the flags that depend on which command it
    is, such as `--games 1000`.
    """
    words = [job.kind, *(player.as_typed for player in job.entrants)]
    if job.versus:
        words += ["--versus", job.versus.as_typed]
    for player in job.against:
        words += ["--against", player.as_typed]
    words += _rule_flags(job.rules, job.axes)
    words += [*own_flags, "--seed", str(job.seed)]
    if job.objective != "wins":
        words += ["--objective", job.objective]
    if job.save_games:
        words.append("--save-games")
    if job.until_clear:
        words.append("--until-clear")
    if job.precision:
        words += ["--precision", str(job.precision)]
    return command_line(*words, *_play_flags(job))


def origin_comment(job: Job, own_flags: list[str]) -> str:
    """Return the comment that heads a strategy file which the job writes."""
    origin = printable(f"Written by gin-sim {job.version}: {job_command(job, own_flags)}")
    lines = textwrap.wrap(origin, 98, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def replay_command(job: Job, seed: int, table: Table, game: int) -> str:
    """Return a command that replays one game from any directory, with no saved folder.

    It is empty if a player was given as plain functions, which no command can name.
    """

    def spec_of(player: Player) -> str:
        source = job.strategies[player.strategy]
        typed = spec(source.source, player.given)
        return f"{player.name}={typed}" if player.is_named and ":" not in player.name else typed

    if not all(job.strategies[player.strategy].source for player in table.players):
        return ""

    words = ["replay", *map(spec_of, table.players), "--seed", str(seed)]
    words += ["--game", str(game), *_rule_flags(job.rules | table.rules), *_play_flags(job)]
    return command_line(*words)
