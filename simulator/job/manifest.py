"""What a job is, as plain data. This is what is saved, and it holds no code."""

import hashlib
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from gin_sim.simulator.job.rulebook import RuleBook, Setting
from gin_sim.simulator.notation import Value, one_line, written

FORMAT = 3
MOST_GAMES = 10**11
MOST_TABLES = 10_000
MOST_SEED = 2**63 - 1

ObjectiveName = Literal["wins", "points"]
Seating = Literal["all", "cut"]


class Saved(Struct, frozen=True, forbid_unknown_fields=True):
    """A part of the manifest, where a misspelt key must not pass unnoticed."""


class Source(Saved, frozen=True):
    """A strategy, as it was when the job began."""

    source: str  # a name, an absolute path, or empty for plain functions
    typed: str  # what the user called it
    summary: str
    defaults: dict[str, Value]
    twin_key: str  # equal for strategies that this job seats as one
    code_digest: str
    data_digest: str
    digested_by: str  # digests compare only under one release and Python. Empty: never
    relative: str = ""  # the file's path from the job's folder


class Player(Saved, frozen=True):
    name: str  # what is shown: the SPEC, unless it was given as NAME=SPEC
    spec: str
    strategy: int  # in Job.strategies
    given: dict[str, Value]

    @property
    def is_named(self) -> bool:
        return self.name != self.spec

    @property
    def as_typed(self) -> str:
        return f"{self.name}={self.spec}" if self.is_named else self.spec


class Axis(Saved, frozen=True):
    """A range. In `tune`, its values are its two ends."""

    key: str
    values: list[Value]
    player: int | None  # in Job.entrants + Job.against; None for a rule


class Start(Saved, frozen=True):
    """A position in mid-game, by player."""

    scores: list[int]
    first: int
    dealer: int
    boxes: list[int] = []  # the hands that each has won, with any extra boxes; empty for none


class Table(Saved, frozen=True):
    players: list[Player]
    rules: dict[str, Setting] = {}


class Job(Saved, frozen=True, kw_only=True):
    """The request, which is saved as the manifest."""

    format: int = FORMAT
    version: str
    engine: int
    kind: str  # its module in gin_sim/jobs
    seed: int
    rules: RuleBook
    games: int
    objective: ObjectiveName = "wins"
    precision: float | None = None  # percentage points of wins, or net points
    seating: Seating = "all"
    python: bool = False
    time_limit: float | None = None  # seconds for one decision
    save_games: bool = False
    strategies: list[Source]
    entrants: list[Player]
    against: list[Player] = []
    axes: list[Axis] = []
    start: Start | None = None
    settings: dict[str, Any] = {}  # what only its kind of job takes

    @property
    def seats(self) -> int:
        return int(self.rules["players"])

    @property
    def labels(self) -> list[str]:
        """The entrants as typed, and numbered where two were typed alike."""
        names = [one_line(player.name) for player in self.entrants]
        return [
            f"{name} #{names[: at + 1].count(name)}" if names.count(name) > 1 else name
            for at, name in enumerate(names)
        ]

    def par(self, objective: ObjectiveName) -> float | None:
        """What equal players make. From a position in mid-game there is no such figure."""
        return None if self.start else 1 / self.seats if objective == "wins" else 0.0

    def parameters(self, player: Player) -> dict[str, Value]:
        return self.strategies[player.strategy].defaults | player.given

    def identity(self, player: Player) -> tuple[str, tuple[Value, ...]]:
        """Equal for twins, however they were typed."""
        return self.strategies[player.strategy].twin_key, tuple(self.parameters(player).values())

    def twins(self, table: Table) -> tuple[int, ...]:
        """For each player at the table, the first who is its twin: (0, 1, 1) for A, B, B."""
        if self.start:  # the seats are unequal, so nobody stands for another
            return tuple(range(len(table.players)))
        identities = [self.identity(player) for player in table.players]
        return tuple(map(identities.index, identities))

    def games_per_block(self, table: Table) -> int:
        if self.seating == "cut" or self.start:
            return 1
        twins = self.twins(table)
        repeats = math.prod(math.factorial(twins.count(first)) for first in set(twins))
        return math.factorial(len(twins)) // repeats

    def varied(self, player: Player, values: dict[str, Value]) -> Player:
        """The player with other values, and a SPEC that gives them."""
        given = player.given | values
        typed = spec(self.strategies[player.strategy].typed, given)
        name = player.name if player.is_named else typed
        return Player(name, typed, player.strategy, given)

    def facing(self, player: Player, against: list[Player] | None = None) -> list[Player]:
        """The player and the opposition. One opponent fills every other seat."""
        others = itertools.cycle(against or self.against)
        return [player, *itertools.islice(others, self.seats - 1)]


class Stage(Saved, frozen=True):
    """Tables that all play the same blocks. A job is one stage, or several in turn."""

    purpose: str  # "main", "fresh", or a word of the job's own
    seed: int
    tables: list[Table]
    detailed: bool = False  # whether its one table keeps `Details`
    hands_per_block: int = 0  # where a block is so many hands of an `Extra`, and no whole games


def spec(source: str, given: Mapping[str, Value | str]) -> str:
    settings = ",".join(f"{key}={written(value)}" for key, value in given.items())
    return f"{source}:{settings}" if settings else source


def derived_seed(seed: int, purpose: str) -> int:
    """A seed that is unrelated to `seed`, and to those derived for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8]) >> 1


def on_fresh_deals(job: Job, tables: list[Table]) -> Stage:
    """The best of many looks better than it is, so it is measured again."""
    return Stage("fresh", derived_seed(job.seed, "fresh"), tables)


def table_at(job: Job, values: Sequence[Value]) -> Table:
    """The player under test and the opposition, with a value for each of the job's ranges."""
    players = job.entrants + job.against
    changes: dict[int | None, dict[str, Any]] = defaultdict(dict)
    for axis, value in zip(job.axes, values, strict=True):
        changes[axis.player][axis.key] = value
    for at, player in enumerate(players):
        if changes[at]:
            players[at] = job.varied(player, changes[at])
            if at and player.is_named:  # or nothing would say which opposition a row is for
                players[at] = replace(players[at], name=spec(player.name, changes[at]))
    return Table(job.facing(players[0], players[1:]), changes[None])
