"""What a job is, as plain data. This is what is saved, and it holds no code."""

import hashlib
import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from gin_sim.simulator.driver.options import RuleBook, Setting
from gin_sim.simulator.notation import Value, written

FORMAT = 1
MOST_GAMES = 10**11
MOST_TABLES = 10_000
MOST_SEED = 2**63 - 1

Kind = Literal["run", "compare", "sweep", "tune", "odds"]
ObjectiveName = Literal["wins", "points"]
Seating = Literal["all", "cut"]


class Source(Struct, frozen=True):
    """A strategy, as it was when the job began."""

    source: str  # a name, an absolute path, or empty for plain functions
    typed: str  # what the user called it
    summary: str
    code_digest: str
    data_digest: str
    defaults: dict[str, Value]


class Player(Struct, frozen=True):
    name: str
    strategy: int  # in Job.strategies
    given: dict[str, Value]


class Axis(Struct, frozen=True):
    """A range. In `tune`, its values are its two ends."""

    key: str
    values: list[Value]
    player: int | None  # in Job.entrants + Job.against; None for a rule


class Start(Struct, frozen=True):
    """A position in mid-game, by player."""

    scores: list[int]
    first: int
    dealer: int
    boxes: list[int] = []  # the hands that each has won; empty for none


class Tuning(Struct, frozen=True):
    generations: int
    population: int


class Table(Struct, frozen=True):
    players: list[Player]
    rules: dict[str, Setting] = {}


class Job(Struct, frozen=True, kw_only=True):
    """The request, which is saved as the manifest."""

    format: int = FORMAT
    version: str
    engine: int
    kind: Kind
    seed: int
    rules: RuleBook
    games: int
    precision: float | None = None  # percentage points
    seating: Seating = "all"
    python: bool = False
    time_limit: float | None = None  # seconds for one decision
    save_games: bool = False
    strategies: list[Source]
    entrants: list[Player]
    against: list[Player] = []
    axes: list[Axis] = []
    start: Start | None = None
    tuning: Tuning | None = None

    @property
    def seats(self) -> int:
        return int(self.rules["players"])

    def parameters(self, player: Player) -> dict[str, Value]:
        return self.strategies[player.strategy].defaults | player.given

    def identity(self, player: Player) -> tuple[str, str, tuple[Value, ...]]:
        """Equal for twins, however they were typed."""
        source = self.strategies[player.strategy]
        return source.code_digest, source.data_digest, tuple(self.parameters(player).values())

    def twins(self, table: Table) -> tuple[int, ...]:
        """For each player at the table, the first who is its twin: (0, 1, 1) for A, B, B."""
        identities = [self.identity(player) for player in table.players]
        return tuple(map(identities.index, identities))

    def games_per_block(self, table: Table) -> int:
        if self.seating == "cut" or self.start:
            return 1
        twins = self.twins(table)
        repeats = math.prod(math.factorial(twins.count(first)) for first in set(twins))
        return math.factorial(len(twins)) // repeats

    def varied(self, player: Player, values: dict[str, Value]) -> Player:
        """The player with other values, named as one would type it."""
        given = player.given | values
        return replace(
            player, name=spec(self.strategies[player.strategy].typed, given), given=given
        )


class Stage(Struct, frozen=True):
    """Tables that all play the same blocks. A job is one stage, or several in turn."""

    purpose: Literal["main", "generation", "fresh"]
    seed: int
    tables: list[Table]


def spec(source: str, given: Mapping[str, Value | str]) -> str:
    settings = ",".join(f"{key}={written(value)}" for key, value in given.items())
    return f"{source}:{settings}" if settings else source


def derived_seed(seed: int, purpose: str) -> int:
    """A seed that is unrelated to `seed`, and to those derived for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8]) >> 1
