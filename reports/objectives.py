"""How each objective is put into words and figures."""

from typing import NamedTuple

from gin_sim.reports.wording import Reading, reading
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.stats.summaries import Row


class Objective(NamedTuple):
    name: ObjectiveName
    key: str  # in a row
    scale: float
    unit: str
    sign: str
    noun: str
    axis: str
    verb: str
    past: str
    doing: str
    of_what: str  # follows a figure
    gap_unit: str

    def of(self, row: Row, key: str = "") -> Reading:
        """Return a row's result under this objective."""
        return reading(row, key or self.key, self.scale, self.unit, self.sign)

    def lead(self, row: Row) -> Reading:
        """Return a row's difference, in `gap_unit`."""
        return reading(row, "difference", self.scale)

    def makes(self, row: Row) -> str:
        """Write a result, such as: wins 40% (95% interval 38 to 42%) of its games."""
        return f"{self.verb} {self.of(row).in_full} {self.of_what}"

    def by(self, row: Row) -> str:
        """Write a difference, such as: 1.5 percentage points (1.3 to 1.8)."""
        return f"{self.lead(row).figure} {self.gap_unit} ({self.lead(row).interval})"

    @property
    def other(self) -> "Objective":
        return POINTS if self is WINS else WINS


WINS = Objective(
    name="wins",
    key="win_rate",
    scale=100,
    unit="%",
    sign="",
    noun="win rate",
    axis="Games won (%)",
    verb="wins",
    past="won",
    doing="winning",
    of_what="of its games",
    gap_unit="percentage points",
)
POINTS = Objective(
    name="points",
    key="net_points",
    scale=1,
    unit="",
    sign="+",
    noun="net points",
    axis="Net points a game",
    verb="nets",
    past="netted",
    doing="netting",
    of_what="points a game",
    gap_unit="net points a game",
)
OBJECTIVES = {objective.name: objective for objective in (WINS, POINTS)}
