"""Make sure that a saved job's strategies would still play the same games.

An edit shows in the digests of their files. What the digests cannot vouch for, such as a Python
player that might read the clock, shows when saved games are played again.

A *block* is a set of deals that is played in each seating. A job saves its sums by *group* of
blocks, in a `Tally` for each stage, and a `Recount` plays a group again. A tally with an `extra`
has counted something else too, such as imagined hands. *Twins* are players whom the job took for
the same. A *state* is what a player keeps from game to game. A strategy's `authored` code is that
which is not a built-in's.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import Job, Source, Table
from gin_sim.simulator.job.sources import (
    admitted,
    are_comparable,
    describe,
    find_again,
    has_same_files,
)
from gin_sim.simulator.job.tally import JobState, Tally
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.gate import is_vouched_for
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.replayer import ProvingReplayer, Recount, Replayer

# A sample has the games that took this long when the job played them, so no clock decides it.
SECONDS_OF_PLAY = 1.5
STRIDE = 7  # spreads a short sample over all of a sweep's values


class SavedStrategies:
    """A saved job's strategies, found again. Those `at_hand`, by number, are not looked for.

    It refuses any that has been edited. Where a file has moved, the job is brought up to date.
    """

    def __init__(self, state: JobState, at_hand: Mapping[int, Strategy] = {}) -> None:
        _refuse_another_engine(state.job)
        self._state = state
        # `_then` describes the strategies as the job saved them, and `_now` as they are today.
        self._then = state.job.strategies
        self.strategies = [
            at_hand.get(number) or find_again(saved, state.folder)
            for number, saved in enumerate(self._then)
        ]
        pairs = list(zip(self._then, self.strategies, strict=True))
        self._now = [describe(strategy, saved.typed) for saved, strategy in pairs]
        self._refuse_parted_twins()
        _check_parameters(state.job, self.strategies)
        moved = [
            replace(then, source=now.source)
            for then, now in zip(self._then, self._now, strict=True)
        ]
        state.job = replace(state.job, strategies=moved)

    def _refuse_parted_twins(self) -> None:
        for first, second in itertools.combinations(range(len(self._then)), 2):
            were_twins = self._then[first].twin_key == self._then[second].twin_key
            if were_twins and self._now[first].twin_key != self._now[second].twin_key:
                names = f"{self._then[first].typed} and {self._then[second].typed}"
                raise BadInput(
                    f"This job took {names} for one strategy, and they differ. Start a new job."
                )

    def _is_recognised(self, number: int) -> bool:
        """Tell whether the strategy's code and data are known to be just what they were."""
        then = self._then[number]
        now = self._now[number]
        return are_comparable(then, now) and then.data_digest == now.data_digest

    def _is_sure(self, number: int) -> bool:
        """Tell whether the strategy must play as it did, with no need to try it."""
        codes = self.strategies[number].authored
        return self._is_recognised(number) and all(map(is_vouched_for, codes))

    def _is_of_an_earlier_release(self, number: int) -> bool:
        """Tell whether it is a file that a release before 1.3.0 played, perhaps differently."""
        then = self._then[number]
        return bool(self.strategies[number].authored and then.source) and not then.files

    def _seated_at(self, table: Table) -> set[int]:
        """Return the strategies that bear on a table's games: through a state, all of them do."""
        if self._state.job.has_state:
            return set(range(len(self._then)))
        return {player.strategy for player in table.players}

    # Replaying.

    def replayer(self, shown: Job, tally: Tally, table: Table) -> Replayer:
        """Return one that gives only the games that were counted, played as `shown` asks."""
        self._compare_a_sample(
            {number for number in range(len(self._then)) if self._has_no_digests(number)}
        )
        unsure = {number for number in self._seated_at(table) if not self._is_sure(number)}
        if not any(self.strategies[number].authored for number in unsure):
            return Replayer(shown, self.strategies, tally, table, is_saved=True)
        if not _can_be_compared(tally):
            self._refuse_unless_played_alike(unsure)
        counted = replace(self._state.job, time_limit=shown.time_limit)
        recount = Recount(counted, self.strategies, tally, table)
        return ProvingReplayer(shown, self.strategies, tally, table, recount, self._refusal(unsure))

    def _refuse_unless_played_alike(self, unsure: set[int]) -> None:
        """Refuse a file that is edited or no longer compiled, where no saved sums could show it."""
        for number in filter(self._is_of_an_earlier_release, unsure):
            then = self._then[number]
            codes = self.strategies[number].authored
            is_read_alike = then.in_python or all(map(is_vouched_for, codes))
            if not (is_read_alike and has_same_files(then, self._now[number])):
                version = self._state.job.version
                raise BadInput(
                    f"{then.typed} may not play as it did under gin-sim {version}, and this job "
                    "has saved nothing to compare it with. Start a new job."
                )

    def _has_no_digests(self, number: int) -> bool:
        then = self._then[number]
        return bool(then.source) and not (then.files or self._is_recognised(number))

    # Going on.

    def prepare_to_go_on(self) -> None:
        """Refuse strategies that would mix other play into the saved sums, and admit the rest."""
        state = self._state
        numbers = range(len(self._then))
        old_strategies = set(filter(self._is_of_an_earlier_release, numbers))
        self._refuse_false_twins()
        self._compare_a_sample({number for number in numbers if not self._is_sure(number)})
        # A job with a state has its games played again in any case.
        if old_strategies and not state.job.has_state:
            self._compare_all(old_strategies)
        renewed = {number: self._renewed(number) for number in old_strategies}
        # Load the files afresh. They have just played, and may hold a state as yet unnoticed.
        self.strategies = [
            find_again(source, state.folder) if strategy.authored else strategy
            for source, strategy in zip(state.job.strategies, self.strategies, strict=True)
        ]
        state.job = admitted(state.job.with_sources(renewed), self.strategies)

    def _renewed(self, number: int) -> Source:
        """Describe a strategy as this release does, but for all that decides how it is seated."""
        saved = self._state.job.strategies[number]
        kept_fields = ("twin_key", "reads_who", "relative", "in_python", "state")
        return replace(self._now[number], **{name: getattr(saved, name) for name in kept_fields})

    def _refuse_false_twins(self) -> None:
        """Refuse an old job that took copies for equals, though they read `view.who`."""
        job = self._state.job
        corrected = {
            number: replace(job.strategies[number], reads_who=now.reads_who)
            for number, now in enumerate(self._now)
        }
        corrected_job = job.with_sources(corrected)
        for _, table in played_tables(self._state):
            if job.seated_alike(table) == corrected_job.seated_alike(table):
                continue
            names = [
                player.name for player in table.players if self._now[player.strategy].reads_who
            ]
            raise BadInput(
                f"gin-sim {job.version} took the copies of {min(names)} for equals, but they "
                "read view.who, and so can differ. Start a new job."
            )

    def _compare_all(self, old_strategies: set[int]) -> None:
        """Play all the saved games of these strategies again, since a difference may be rare.

        `old_strategies` has the numbers of the strategy files that a release before 1.3.0 played.
        That release may have made other moves from the same file than this one does.
        """
        state = self._state
        release = f"gin-sim {state.job.version}"
        # What an `extra` has counted is never recounted, and so cannot be compared. If an old
        # strategy had a part in it, all the saved sums are dropped.
        tallies_with_results = state.counted
        tallies_with_extra = [tally for tally in tallies_with_results if tally.extra]
        uncheckable_tables = [table for tally in tallies_with_extra for table in tally.stage.tables]
        if any(self._seated_at(table) & old_strategies for table in uncheckable_tables):
            note(f"{release} may have played a file otherwise, so the job starts again.")
            state.tallies = []
            return
        note(f"{release} saved this job, so its games are first played again, to compare.")
        for tally, table in played_tables(state):
            seated = self._seated_at(table) & old_strategies
            if seated:
                recount = Recount(state.job, self.strategies, tally, table)
                if not all(map(recount.agrees, _groups_of(tally))):
                    raise self._refusal(seated)

    def _compare_a_sample(self, unsure: set[int]) -> None:
        """Play a group again for each unsure strategy, and more up to `SECONDS_OF_PLAY`."""
        job = self._state.job
        untried = set(unsure)
        seconds = 0.0
        recounts: dict[int, Recount] = {}  # by the table's id
        for tally, table, group in self._groups_in_turn(unsure):
            seated = self._seated_at(table) & unsure
            tries_a_new_strategy = bool(seated & untried)
            is_out_of_time = seconds > SECONDS_OF_PLAY
            if is_out_of_time and not tries_a_new_strategy:
                # Group 0 of every table comes first. After those, no untried strategy can turn up.
                may_meet_an_untried = bool(untried) and group == 0
                if may_meet_an_untried:
                    continue
                return
            if id(table) not in recounts:
                recounts[id(table)] = Recount(job, self.strategies, tally, table)
            if not recounts[id(table)].agrees(group):
                raise self._refusal(seated)
            untried -= seated
            share_of_stage = tally.group_blocks[group] / tally.blocks
            # A stage's time is shared among its tables. But to recount a player with state, the
            # games at all the other tables are played too.
            tables_sharing = 1 if job.has_state else len(tally.stage.tables)
            seconds += tally.seconds * share_of_stage / tables_sharing

    def _groups_in_turn(self, unsure: set[int]) -> Iterator[tuple[Tally, Table, int]]:
        """Yield the first group of each table that has an unsure strategy, then the second."""
        tables = [
            (tally, table)
            for tally, table in played_tables(self._state)
            if self._seated_at(table) & unsure and _can_be_compared(tally)
        ]
        spread = [pair for first in range(STRIDE) for pair in tables[first::STRIDE]]
        for group in range(GROUPS):
            for tally, table in spread:
                if group in _groups_of(tally):
                    yield tally, table, group

    def _refusal(self, suspects: set[int]) -> BadInput:
        """Say why the games may have come out otherwise, when these strategies were seated."""
        files = sorted(number for number in suspects if self.strategies[number].authored)
        causes = [cause for number in files for cause in self._causes(number)]
        if not causes or self._state.job.version == "1.0.0":  # 1.0.0 kept no digest of a manifest
            causes.append("the manifest has changed")
        return BadInput(
            "Some of the saved games were played again, and came out otherwise. "
            f"So {', or '.join(causes)}. Start a new job."
        )

    def _causes(self, number: int) -> list[str]:
        """List what could have made this strategy play otherwise than it did."""
        then = self._then[number]
        version = self._state.job.version
        causes = []
        if then.source and not has_same_files(then, self._now[number]):
            causes.append(f"the strategy {then.typed} has changed")
        if not self._is_of_an_earlier_release(number):
            causes.append(
                f"{then.typed} depends on something besides its files and the seed, such as a clock"
            )
        elif then.in_python:
            causes.append(
                f"under gin-sim {version}, {then.typed} depended on the order of a set, on what a "
                "cache held or on a clock"
            )
        else:
            causes.append(
                f"gin-sim {version} compiled {then.typed} to other moves than Python makes"
            )
        return causes


def strategies_to_go_on(state: JobState) -> list[Strategy]:
    """Return a saved job's strategies, once it is known that they can add to its games."""
    saved = SavedStrategies(state)
    saved.prepare_to_go_on()
    return saved.strategies


def job_to_go_on(state: JobState) -> Job:
    """Do as `strategies_to_go_on` does, in a process from which only the job can come back."""
    strategies_to_go_on(state)
    return state.job


def played_tables(state: JobState) -> list[tuple[Tally, Table]]:
    """Return the tables whose games are ordinary ones, which their seed alone plays again."""
    ordinary = [
        tally for tally in state.tallies if not tally.extra or tally.stage.purpose == "main"
    ]
    return [(tally, table) for tally in ordinary for table in tally.stage.tables]


def _can_be_compared(tally: Tally) -> bool:
    """Tell whether a stage has saved anything of its games, as an old `explain` has not."""
    return not tally.extra or "checksums" in tally.extra


def _groups_of(tally: Tally) -> range:
    """Return the groups that have any games."""
    return range(min(GROUPS, math.ceil(tally.blocks / tally.stage.stretch)))


def _refuse_another_engine(job: Job) -> None:
    if job.engine != BEHAVIOUR:
        raise BadInput(
            f"The engine's behaviour has changed since this job was played, so its games would "
            f"differ. Use gin-sim {job.version}, or start a new job."
        )


def _check_parameters(job: Job, strategies: Sequence[Strategy]) -> None:
    """Check a manifest's values against their ranges, as those of a command line are."""
    for place, player in enumerate(job.players):
        axes = [axis for axis in job.axes if axis.player == place]
        ranged = [(axis.key, value) for axis in axes for value in axis.values]
        for key, value in [*player.given.items(), *ranged]:
            strategies[player.strategy].parameters[key].check(value)
