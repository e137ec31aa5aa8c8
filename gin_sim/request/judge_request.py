"""Make a judge, which ranks the moves of a position by playing them out in imagined deals."""

from collections.abc import Sequence

from gin_sim.request.defaults import ADVICE_SAMPLES, OPPONENT
from gin_sim.request.job_request import seat_table
from gin_sim.request.specs import Spec
from gin_sim.simulator.jit.ahead import compile_ahead
from gin_sim.simulator.job.manifest import ObjectiveName, fill_seats
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.judge import STRONG_PLAYER, Judge
from gin_sim.simulator.methods.advice.rehearsals import JUDGES_REHEARSALS
from gin_sim.simulator.notation import read_count
from gin_sim.simulator.runner.threads import cores_for

MOST_SAMPLES = 1_000_000


def read_samples(given: int | str) -> int:
    """Read how many deals to imagine for a decision."""
    return read_count(str(given), "--samples", MOST_SAMPLES)


def new_judge(
    rules: RuleBook,
    against: Sequence[Spec] = (),
    objective: ObjectiveName = "wins",
    samples: int = ADVICE_SAMPLES,
    seed: int = 0,
    workers: int | None = None,
) -> Judge:
    """Return a judge for play against the opponent, and then the resting player if that differs."""
    rivals = fill_seats(against or [OPPONENT], rules)
    cores = cores_for(workers)
    compile_ahead(JUDGES_REHEARSALS, cores)
    seated = seat_table([STRONG_PLAYER, *rivals], {"rules": rules, "seed": seed})
    return Judge(seated, objective == "wins", samples, cores)
