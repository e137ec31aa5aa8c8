"""Make sure that a saved job's strategies would still play the same games."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job, Table
from gin_sim.simulator.job.sources import (
    admitted,
    are_comparable,
    describe,
    find_again,
    has_same_files,
)
from gin_sim.simulator.job.tally import JobState, Structures, Tally, new_details, new_totals
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.gate import admit
from gin_sim.simulator.plugins.random_numbers import generators_of
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.batch import Batch, play_batch
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.store.migrations import BEFORE_1_2

SECONDS_OF_PLAY = 1.5


def same_strategies(state: JobState, at_hand: Mapping[int, Strategy] = {}) -> list[Strategy]:
    """Where a file has moved, the job is brought up to date. Those `at_hand` are not looked for."""
    job = state.job
    if job.engine != BEHAVIOUR:
        raise BadInput(
            f"The engine's behaviour has changed since this job was played, so its games would "
            f"differ. Use gin-sim {job.version}, or start a new job."
        )
    strategies = [
        at_hand.get(at) or find_again(saved, state.folder)
        for at, saved in enumerate(job.strategies)
    ]
    now = [
        describe(each, saved.typed) for each, saved in zip(strategies, job.strategies, strict=True)
    ]
    pairs = list(zip(job.strategies, now, strict=True))
    for (first, first_now), (second, second_now) in itertools.combinations(pairs, 2):
        if first.twin_key == second.twin_key and first_now.twin_key != second_now.twin_key:
            raise BadInput(
                f"This job took {first.typed} and {second.typed} for one strategy, and they "
                "differ. Start a new job."
            )
    _check_parameters(job, strategies)
    job = replace(job, strategies=[replace(old, source=new.source) for old, new in pairs])
    state.job = job = admitted(job, strategies)
    for strategy in strategies if job.version in BEFORE_1_2 and not job.python else ():
        for code in strategy.authored:
            if check := admit(code).cross_check:
                check.spared_generators = generators_of(code.draws)
    unsure = {
        at: has_same_files(old, new)
        for at, (old, new) in enumerate(pairs)
        if not (are_comparable(old, new) and old.data_digest == new.data_digest)
    }
    if not job.has_state:  # or else its games are played again from the start
        _compare_play(state, strategies, unsure)
    return strategies


def _check_parameters(job: Job, strategies: Sequence[Strategy]) -> None:
    """A command line has its values checked against their ranges, and so has a manifest."""
    for at, player in enumerate(job.players):
        ranged = [
            (axis.key, each) for axis in job.axes if axis.player == at for each in axis.values
        ]
        for key, value in [*player.given.items(), *ranged]:
            strategies[player.strategy].parameters[key].check(value)


def played_tables(state: JobState) -> list[tuple[Tally, Table]]:
    """Those whose games are ordinary ones, which their seed alone plays again."""
    return [
        (each, table)
        for each in state.tallies
        if not each.extra or each.stage.purpose == "main"
        for table in each.stage.tables
    ]


def _compare_play(state: JobState, strategies: Sequence[Strategy], unsure: dict[int, bool]) -> None:
    """Play some groups of blocks again: one for each unsure strategy, and more while time lasts.

    `unsure` says of each whether its files are known to be as they were.
    """
    unseen, spent = set(unsure), 0.0
    for tally, number, group in _groups(state, set(unsure)):
        table = tally.stage.tables[number]
        seated = {player.strategy for player in table.players} & unsure.keys()
        if spent > SECONDS_OF_PLAY and not seated & unseen:
            if group > 0 or not unseen:
                return
            continue
        play = partial(_play_blocks, range(group, tally.blocks, GROUPS))
        played = play_batch(
            state.job, strategies, Batch(replace(tally.stage, tables=[table]), range(0), play)
        )
        if played.found:
            state.job = state.job.with_sources(played.found)
            return
        totals, details = played.extra
        spent, unseen = spent + sum(played.seconds), unseen - seated

        sums = [(totals[group], tally.totals[number, group])]
        if tally.stage.detailed:
            sums.append((details["groups"][0, group], tally.details["groups"][0, group]))
        if not all(_agree(again, saved, tally) for again, saved in sums):
            raise _plays_otherwise(
                {
                    state.job.strategies[at].typed: unsure[at]
                    for at in seated
                    if state.job.strategies[at].source not in catalogue.built_in_names()
                }
            )


def _play_blocks(blocks: range, seated: SeatedTable, _: range) -> tuple[Structures, Structures]:
    totals, details, games = new_totals(1)[0], new_details(), seated.setup.games_per_block
    for block in blocks:
        seated.play(range(block * games, (block + 1) * games), totals, details)
    return totals, details


def _groups(state: JobState, unsure: set[int]) -> Iterator[tuple[Tally, int, int]]:
    """The first group of every table, then the second, and so on."""
    tables = [
        (tally, number)
        for tally in state.counted
        for number, table in enumerate(tally.stage.tables)
        if not tally.extra and unsure & {player.strategy for player in table.players}
    ]
    # A stride spreads a short look over all of a sweep's values.
    tables = [each for first in range(7) for each in tables[first::7]]
    for group in range(GROUPS):
        yield from ((tally, number, group) for tally, number in tables if group < tally.blocks)


def _agree(again: Structures, saved: Structures, tally: Tally) -> bool:
    names = set(saved.dtype.names or ()) - tally.unrecorded.keys()
    return all(np.array_equal(again[name], saved[name]) for name in names)


def _plays_otherwise(has_same_files: dict[str, bool]) -> BadInput:
    edited = " or ".join(name for name, is_same in sorted(has_same_files.items()) if not is_same)
    why = (
        f"the strategy {edited} has changed, or the manifest has"
        if edited
        else "the manifest has changed"
    )
    if has_same_files and not edited:
        why = f"{' or '.join(has_same_files)} depends on something besides its files and the seed"
    return BadInput(
        f"Some of the saved games were played again, and came out otherwise. So {why}. "
        "Restore that, or start a new job."
    )
