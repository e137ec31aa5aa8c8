"""A job's results with the names and phrases that every part of its report shares."""

from collections.abc import Mapping, Sequence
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
    meaning: str = ""  # as its author put it, if at all
    bounds: Sequence[float] = ()  # the least and the most that it allows, if it says


class Study:
    """`summary` is the job's JSON, and `command` the line that plays it again."""

    def __init__(
        self, state: JobState, summary: Mapping[str, Any], figures: Figures, command: str
    ) -> None:
        self._state = state
        self._figures = figures
        self._known: dict[str, Any] = {}  # the figures that have been worked out
        self.summary = summary
        self.command = command
        self.job = state.job
        self.labels = self.job.labels
        self.tallies = state.counted  # the sums of each stage that has results
        self.tally = self.tallies[0]
        self.objective = OBJECTIVES[self.job.objective]

    def par(self, objective: Objective) -> float | None:
        """Return what equal players make, as it is shown, or None from a position in mid-game."""
        share = self.job.par(objective.name)
        return None if share is None else objective.scale * share

    def par_in_words(self, objective: Objective) -> str:
        par = self.par(objective)
        if par is None:
            return ""
        decimals = 1 if par else 0
        return f"{par:.{decimals}f}{objective.unit}"

    def figure(self, name: str) -> Any:
        """Return a figure that is not in the job's JSON. It is worked out when first wanted."""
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
        to_two_digits = f"{blocks * self.games_per_block:.2g}"
        return int(float(to_two_digits))

    @cached_property
    def opposition(self) -> str:
        names = [one_line(player.name) for player in self.job.against]
        if len(names) < self.job.seats - 1:
            return f"{names[0]} in both other seats"
        return listed(names)

    @property
    def swept(self) -> str:
        """The player under test."""
        return self._short_name(self.job.entrants[0])

    def _short_name(self, player: Player) -> str:
        typed = self.job.strategies[player.strategy].typed
        return one_line(player.name if player.is_named else typed)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        """A sweep's ranges, each with a column that no other key of a point has."""
        taken = set(self.summary["points"][0])
        dimensions = []
        declarations = iter(self.job.settings.get("declared", ()))  # 1.2.0 kept none
        for dimension in map(self._dimension, self.job.axes):
            if declared := next(declarations, None):
                dimension = dimension._replace(
                    meaning=declared["meaning"], bounds=declared["bounds"]
                )
            while dimension.column in taken:  # a parameter may be named `low`, or like a rule
                dimension = dimension._replace(column=f"{dimension.column}_")
            taken.add(dimension.column)
            dimensions.append(dimension)
        return dimensions

    def _dimension(self, axis: Axis) -> Dimension:
        """Name a range, which is of a rule, of the player under test or of an opponent."""
        column = label = axis.key
        # `axis.player` is None for a rule, 0 for the player under test, and from 1 for opponents.
        if axis.player is None:
            owner = "a rule"
        elif axis.player == 0:
            owner = f"a parameter of {self.swept}"
        else:
            opponent = self.job.against[axis.player - 1]
            owner = f"a parameter of {self._short_name(opponent)}"
            if len(self.job.against) == 1:
                column = f"against_{axis.key}"
                label = f"opposing {axis.key}"
            else:
                column = f"against_{axis.player}_{axis.key}"
                label = f"opponent {axis.player}'s {axis.key}"
        return Dimension(column, label, owner, axis.values, own=axis.player == 0)

    @property
    def rules_in_brief(self) -> str:
        """The nearest preset, and the rules that differ from it but for any that are swept."""
        preset, changes = nearest_preset(self.job.rules)
        swept = [axis.key for axis in self.job.axes if axis.player is None]
        settings = [f"{key}={written(changes[key])}" for key in changes if key not in swept]
        return f"{preset} rules with {listed(settings)}" if settings else f"{preset} rules"

    @cached_property
    def setting(self) -> str:
        """What was played, in one line: the games, the rules and the seed."""
        first_stage = self.tally.stage
        played = several(self.summary["games"], "game")
        # Of the jobs that have a "main" stage, those at a single table keep detailed counts.
        is_comparison_or_sweep = first_stage.purpose == "main" and not first_stage.detailed
        if is_comparison_or_sweep:
            played += f" at {several(len(first_stage.tables), 'table')}"
        # Some jobs begin with a stage of single hands. For whole games, `hands_per_block` is 0.
        single_hands = self.tally.blocks * first_stage.hands_per_block
        if single_hands:
            played = f"{several(single_hands, 'hand')}, then {played}"
        if self.job.start:  # the games start from a position in mid-game
            scores = [str(score) for score in self.job.start.scores]
            played += f" from scores of {listed(scores)}"
        if self.summary["partial"]:
            played += " (partial)"
        return f"{played}; {self.rules_in_brief}; seed {self.job.seed}"
