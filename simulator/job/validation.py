"""Whether a job can be played. A command line and a saved manifest pass the same checks.

An *axis* is a range of values that a job tries, for a rule or for one player's parameter.
"""

import itertools
import math

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import (
    MOST_GAMES,
    MOST_SEED,
    MOST_TABLES,
    Axis,
    Job,
    Player,
    fill_seats,
)
from gin_sim.simulator.job.rulebook import OPTIONS, RuleBook, amended, coherent
from gin_sim.simulator.job.start import check_start
from gin_sim.simulator.notation import Value, written

MOST_PRECISION = {"wins": (50, "percentage points"), "points": (1_000, "net points")}


def check_job(job: Job) -> None:
    """Refuse a job that cannot be played, with a line that says why."""
    _check_rules(job.rules)
    _check_numbers(job)
    if job.against:
        fill_seats(job.against, job.rules)  # called only to refuse too many opponents
    players = job.players
    for player in players:
        check_player(job, player)
    _check_names(job, players)
    for axis in job.axes:
        _check_axis(job, axis, players)
    _check_ends_of_ranges(job)


def _check_numbers(job: Job) -> None:
    """Refuse a seed, a count of games, a precision or a time limit that is out of range."""
    if not 0 <= job.seed <= MOST_SEED:
        raise BadInput(f"The seed must be a whole number from 0 to 2**63 - 1, not {job.seed}.")
    if not 1 <= job.games <= MOST_GAMES:
        raise BadInput(f"--games must be from 1 to {MOST_GAMES:,}, not {job.games}.")
    most, unit = MOST_PRECISION[job.objective]
    if job.precision is not None and not 0 < job.precision <= most:
        raise BadInput(
            f"--precision is in {unit}, above 0 and up to {most}; not {job.precision:g}."
        )
    if job.precision and job.until_clear:
        raise BadInput("--precision and --until-clear each say when to stop. Give one of them.")
    if job.time_limit is not None and not job.time_limit > 0:  # unlike `<= 0`, this refuses NaN
        raise BadInput(f"--time-limit is in seconds, and must be above 0; not {job.time_limit:g}.")


def _check_ends_of_ranges(job: Job) -> None:
    """Check the rules, and any starting position, at each mix of the ends of the rules' ranges.

    If no rule has a range, the one mix is the job's own rules.
    """
    swept = [axis for axis in job.axes if axis.player is None]
    ends_by_axis = [{axis.values[0], axis.values[-1]} for axis in swept]
    for ends in itertools.product(*ends_by_axis):
        changes = {axis.key: end for axis, end in zip(swept, ends, strict=True)}
        rules = coherent(amended(job.rules, changes))
        if job.start:
            check_start(job.start, rules)


def _check_rules(rules: RuleBook) -> None:
    """Refuse rules that the engine could not trust: too large a bonus would index past a tally."""
    missing = OPTIONS.keys() - rules.keys()
    if missing:
        raise BadInput(f"The rule {min(missing)} is missing.")
    read_again = amended(rules, rules)
    for key, setting in read_again.items():
        if key not in OPTIONS or repr(setting) != repr(rules[key]):  # `==` takes True for 1
            raise BadInput(f"The rule {key} is not written as gin-sim writes it.")
    coherent(rules)


def check_player(job: Job, player: Player) -> None:
    if not 0 <= player.strategy < len(job.strategies):
        raise BadInput(f"{player.name} plays none of the job's strategies.")
    for key, value in player.given.items():
        _check_parameter(job, player, key, value)


def _check_parameter(job: Job, player: Player, key: str, value: Value) -> None:
    default = job.strategies[player.strategy].defaults.get(key)
    if type(value) is not type(default) or not math.isfinite(value):
        raise BadInput(f"{player.name} takes no {key}={written(value)}.")


def _check_names(job: Job, players: list[Player]) -> None:
    """Refuse one given name for two players who differ, or whom a range will make differ."""
    ranged = {axis.player for axis in job.axes}
    for (i, first), (j, second) in itertools.combinations(enumerate(players), 2):
        share_a_name = first.name == second.name and (first.is_named or second.is_named)
        if share_a_name and (job.identity(first) != job.identity(second) or ranged & {i, j}):
            raise BadInput(f"Two different players are named {first.name}. Rename one.")


def _check_axis(job: Job, axis: Axis, players: list[Player]) -> None:
    if not axis.values or axis.player not in (None, *range(len(players))):
        raise BadInput(f"The range of {axis.key} has no values, or is no player's.")
    for value in axis.values:
        if axis.player is None:
            amended(job.rules, {axis.key: value})
        else:
            _check_parameter(job, players[axis.player], axis.key, value)


def refuse_too_many(tables: int) -> None:
    if tables > MOST_TABLES:
        raise BadInput(
            f"That makes {tables:,} tables, and the limit is {MOST_TABLES:,}. Try fewer."
        )
