"""`odds`: a `run` from a position in mid-game."""

import dataclasses
from collections.abc import Sequence
from typing import Unpack

from msgspec.structs import replace

from gin_sim.commands import run
from gin_sim.commands.launch import launch
from gin_sim.reports.odds import LAYOUT
from gin_sim.request.defaults import DEFAULT_GAMES
from gin_sim.request.job_request import check_one_table, new_request
from gin_sim.request.options import Numbers, Options, read_start, takes_options
from gin_sim.request.specs import Spec, listed
from gin_sim.results import Results
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job


@takes_options
def odds(
    specs: Sequence[Spec],
    scores: Numbers,
    dealer: int | str,
    resting: int | str | None = None,
    boxes: Numbers | None = None,
    **options: Unpack[Options],
) -> Results[run.RunSummary]:
    """Find each player's chance of winning from mid-game.

    Args:
        specs: A strategy for each player. The next four follow this order, from 0.
        scores: The scores so far.
        dealer: Who deals the next hand.
        resting: Who sits it out, if three play.
        boxes: The hands that each has won so far, for the closing bonuses.

    Example:
        >>> results = gin_sim.odds(["simple"] * 3, [95, 10, 10], dealer=0, resting=2, games=900)
        >>> results.summary["players"][0]["win_rate"] > 0.8
        True
    """
    job, strategies = new_request(
        "odds", listed(specs), against=(), options=options, default_games=DEFAULT_GAMES["odds"]
    )
    check_one_table(job)  # first, as the wrong number of players makes any position wrong
    start = read_start(job.rules, scores, dealer, resting, boxes)
    return launch(KIND, (replace(job, start=start), strategies), options)


def _check(job: Job) -> None:
    check_one_table(job)
    if not job.start:
        raise BadInput("odds needs a position. Give --scores, --dealer and --resting.")


KIND = dataclasses.replace(run.KIND, name="odds", check=_check, layout=LAYOUT)
