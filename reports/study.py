"""A job's results with the names and phrases that every part of its report shares."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from gin_sim.reports.objectives import OBJECTIVES, Objective
from gin_sim.reports.wording import listed, several
from gin_sim.simulator.job.manifest import Axis, Player
from gin_sim.simulator.job.rulebook import nearest_preset
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.notation import Value, one_line, written
from gin_sim.simulator.stats.summaries import Figures

# With fewer, an interval is cut short by 0 and 100%, and four times the games would not halve it.
FEWEST_BLOCKS_TO_ADVISE = 30


class Dimension(NamedTuple):
    """One of a sweep's ranges."""

    column: str  # in the table of points
    label: str
    owner: str
    values: list[Value]
    own: bool  # the swept player's to choose, unlike an opponent's parameter or a rule


class Study:
    """`summary` is the job's JSON, and `command` the line that plays it again."""

    def __init__(
        self, state: JobState, summary: Mapping[str, Any], figures: Figures, command: str
    ) -> None:
        self._state, self._figures, self._known = state, figures, dict[str, Any]()
        self.summary, self.command = summary, command
        self.job, self.tallies = state.job, state.counted
        self.tally, self.labels = self.tallies[0], self.job.labels
        self.objective = OBJECTIVES[self.job.objective]

    def par(self, objective: Objective) -> float | None:
        """What equal players make, as it is shown. There is none from a position in mid-game."""
        share = self.job.par(objective.name)
        return None if share is None else objective.scale * share

    def par_in_words(self, objective: Objective) -> str:
        share = self.par(objective)
        return "" if share is None else f"{share:.{1 if share else 0}f}{objective.unit}"

    def figure(self, name: str) -> Any:
        """One of the job's figures that are not in its JSON. It is worked out when first wanted."""
        if name not in self._known:
            self._known[name] = self._figures[name](self._state)
        return self._known[name]

    @cached_property
    def games_per_block(self) -> int:
        return max(map(self.job.games_per_block, self.tally.stage.tables))

    @property
    def games_to_halve(self) -> int:
        """About how many games a table would halve the intervals: four times as many."""
        blocks = max(4 * self.tally.blocks, FEWEST_BLOCKS_TO_ADVISE)
        return int(float(f"{blocks * self.games_per_block:.2g}"))

    @cached_property
    def opposition(self) -> str:
        names = [one_line(player.name) for player in self.job.against]
        return (
            f"{names[0]} in both other seats" if len(names) < self.job.seats - 1 else listed(names)
        )

    @property
    def swept(self) -> str:
        """The player under test."""
        return self._short_name(self.job.entrants[0])

    def _short_name(self, player: Player) -> str:
        typed = self.job.strategies[player.strategy].typed
        return one_line(player.name if player.is_named else typed)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        taken = set(self.summary["points"][0])
        dimensions = []
        for dimension in map(self._dimension, self.job.axes):
            while dimension.column in taken:  # a parameter may be named `low`, or like a rule
                dimension = dimension._replace(column=f"{dimension.column}_")
            taken.add(dimension.column)
            dimensions.append(dimension)
        return dimensions

    def _dimension(self, axis: Axis) -> Dimension:
        key = axis.key
        if axis.player is None:
            return Dimension(key, key, "a rule", axis.values, False)
        if axis.player == 0:
            return Dimension(key, key, f"a parameter of {self.swept}", axis.values, True)
        owner = f"a parameter of {self._short_name(self.job.against[axis.player - 1])}"
        if len(self.job.against) == 1:
            return Dimension(f"against_{key}", f"opposing {key}", owner, axis.values, False)
        column, label = f"against_{axis.player}_{key}", f"opponent {axis.player}'s {key}"
        return Dimension(column, label, owner, axis.values, False)

    @property
    def rules_in_brief(self) -> str:
        name, changes = nearest_preset(self.job.rules)
        swept = [axis.key for axis in self.job.axes if axis.player is None]
        settings = [f"{key}={written(changes[key])}" for key in changes if key not in swept]
        return f"{name} rules" + (f" with {listed(settings)}" if settings else "")

    @cached_property
    def setting(self) -> str:
        """What was played, in one line."""
        games = several(self.summary["games"], "game")
        if self.tally.stage.purpose == "main" and not self.tally.stage.detailed:
            games += f" at {several(len(self.tally.stage.tables), 'table')}"
        if hands := self.tally.blocks * self.tally.stage.hands_per_block:
            games = f"{several(hands, 'hand')}, then {games}"
        if self.job.start:
            games += f" from scores of {listed(list(map(str, self.job.start.scores)))}"
        partial = " (partial)" * self.summary["partial"]
        return f"{games}{partial}; {self.rules_in_brief}; seed {self.job.seed}"
