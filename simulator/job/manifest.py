"""What a job is, as plain data. This is what is saved, and it holds no code.

A *SPEC* is a strategy and its parameters as they are typed, such as `simple:limit=5`. The
*entrants* are the players under test, and `against` is their opposition. A *block* is one set of
decks, played once in each distinct seating. *Twins* have the same code and parameters.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.rulebook import RuleBook, Setting
from gin_sim.simulator.notation import Value, one_line, written
from gin_sim.simulator.plugins.state import State

RELEASE = version("gin-sim")
FORMAT = 4
MOST_GAMES = 10**11
MOST_TABLES = 10_000
MOST_SEED = 2**63 - 1

ObjectiveName = Literal["wins", "points"]
AnyPlayer = TypeVar("AnyPlayer")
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
    files_digest: str = ""  # of the very bytes that were read as it was loaded
    in_python: str = ""  # why it is not compiled, if it is not
    state: State = ""
    # Digests of each of those files: of its bytes, and of its meaning. Format 3 has none.
    files: list[tuple[str, str]] = []
    reads_who: bool = False  # whether it may tell copies of one player apart

    @property
    def is_live(self) -> bool:
        """Whether it is the user's own Python object, which cannot be loaded afresh."""
        return bool(self.in_python) and not self.source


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
    player: int | None  # in Job.players; None for a rule


class Start(Saved, frozen=True):
    """A position in mid-game, by player."""

    scores: list[int]
    first: int
    dealer: int
    boxes: list[int] = []  # the hands that each has won, with any extra boxes; empty for none


class Table(Saved, frozen=True):
    players: list[Player]
    rules: dict[str, Setting] = {}
    deals: int = 0  # a table with other deals than the stage's has a number for them
    stand_in: Player | None = None  # who takes the first player's seat in forks

    @property
    def cast(self) -> list[Player]:
        return [*self.players, *filter(None, [self.stand_in])]


class Job(Saved, frozen=True, kw_only=True):
    """The request, which is saved as the manifest."""

    format: int = FORMAT
    version: str
    engine: int
    kind: str  # its module in gin_sim/commands
    seed: int
    rules: RuleBook
    games: int
    objective: ObjectiveName = "wins"
    precision: float | None = None  # percentage points of wins, or net points
    until_clear: bool = False  # it stops once the best is known, and its intervals allow for that
    seating: Seating = "all"
    python: bool = False
    time_limit: float | None = None  # seconds for one decision
    save_games: bool = False
    strategies: list[Source]
    entrants: list[Player]
    against: list[Player] = []
    versus: Player | None = None  # whom the entrant is set beside, in its own seat
    axes: list[Axis] = []
    start: Start | None = None
    has_own_deals: bool = False  # no deal is played twice, as a player might remember it
    settings: dict[str, Any] = {}  # what only its kind of job takes

    @property
    def seats(self) -> int:
        return int(self.rules["players"])

    @property
    def players(self) -> list[Player]:
        return [*self.entrants, *self.against, *filter(None, [self.versus])]

    @property
    def may_stop_early(self) -> bool:
        return bool(self.precision) or self.until_clear

    @property
    def labels(self) -> list[str]:
        """The entrants as typed, and numbered where two were typed alike."""
        names = [one_line(player.name) for player in self.entrants]
        return [
            f"{name} #{names[: at + 1].count(name)}" if names.count(name) > 1 else name
            for at, name in enumerate(names)
        ]

    @property
    def has_state(self) -> bool:
        """Whether a player keeps state, so that the games must be played in one order."""
        return any(source.state for source in self.strategies)

    @property
    def remembers_cards(self) -> bool:
        return any(source.state == "anything" for source in self.strategies)

    @property
    def keeps_going(self) -> bool:
        """Whether an entrant that fails is dropped."""
        return bool(self.settings.get("keep_going"))

    def with_sources(self, changed: Mapping[int, Source]) -> "Job":
        sources = [changed.get(at, source) for at, source in enumerate(self.strategies)]
        return replace(self, strategies=sources)

    def who(self, table: Table) -> list[int]:
        """Return each player's number, which is the same at every table of the job."""
        if self.against or table.players == self.entrants:
            return list(range(len(table.players)))
        return list(map(self.entrants.index, table.players))

    def par(self, objective: ObjectiveName) -> float | None:
        """Return what equal players make. From a position in mid-game there is no such figure."""
        if self.start:
            return None
        return 1 / self.seats if objective == "wins" else 0.0

    def parameters(self, player: Player) -> dict[str, Value]:
        return self.strategies[player.strategy].defaults | player.given

    def identity(self, player: Player) -> tuple[str, tuple[Value, ...]]:
        """Return a key that is equal for twins, however they were typed."""
        return self.strategies[player.strategy].twin_key, tuple(self.parameters(player).values())

    def twins(self, table: Table) -> tuple[int, ...]:
        """Return, for each player at the table, the first who is its equal: (0, 1, 1) for A, B, B.

        Copies of one player are equals only if nobody at the table can tell them apart.
        """
        is_watched = any(self.strategies[player.strategy].reads_who for player in table.players)
        return self._first_alike(table, [is_watched] * len(table.players))

    def seated_alike(self, table: Table) -> tuple[int, ...]:
        """Do as `twins` does, for copies that play alike, so that the cut alone may seat them."""
        reads_who = [self.strategies[player.strategy].reads_who for player in table.players]
        return self._first_alike(table, reads_who)

    def _first_alike(self, table: Table, number_counts: list[bool]) -> tuple[int, ...]:
        """Find the first player like each. For some, their number in `view.who` must match too."""
        if self.start:  # the seats are unequal, so nobody stands for another
            return tuple(range(len(table.players)))
        numbers = self.who(table) if any(number_counts) else range(len(table.players))
        marks = [
            (self.identity(player), number if counts else None)
            for player, number, counts in zip(table.players, numbers, number_counts, strict=True)
        ]
        return tuple(map(marks.index, marks))

    def games_per_block(self, table: Table) -> int:
        """Count the seatings that differ by more than a swap of copies."""
        if self.seating == "cut" or self.start or self.has_own_deals:
            return 1
        alike = self.seated_alike(table)
        swaps = math.prod(math.factorial(alike.count(first)) for first in set(alike))
        return math.factorial(len(alike)) // swaps

    def varied(self, player: Player, values: dict[str, Value]) -> Player:
        """Return the player with other values, and a SPEC that gives them."""
        given = player.given | values
        typed = spec(self.strategies[player.strategy].typed, given)
        name = player.name if player.is_named else typed
        return Player(name, typed, player.strategy, given)

    def facing(self, player: Player, against: list[Player] | None = None) -> list[Player]:
        """Return the player and the opposition. One opponent fills every other seat."""
        return [player, *fill_seats(against or self.against, self.rules)]


class Stage(Saved, frozen=True):
    """Tables that all play the same blocks. A job is one stage, or several in turn."""

    purpose: str  # "main", "fresh", or a word of the job's own
    seed: int
    tables: list[Table]
    detailed: bool = False  # whether its one table keeps `Details`
    hands_per_block: int = 0  # where a block is so many hands of an `Extra`, and no whole games
    stretch: int = 1  # so many blocks in a row are in one group


def spec(source: str, given: Mapping[str, Value | str]) -> str:
    settings = ",".join(f"{key}={written(value)}" for key, value in given.items())
    return f"{source}:{settings}" if settings else source


def derived_seed(seed: int, purpose: str) -> int:
    """Return a seed that is unrelated to `seed`, and to those derived for other purposes."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8]) >> 1


def on_fresh_deals(job: Job, tables: list[Table]) -> Stage:
    """Return a stage that measures again, since the best of many looks better than it is."""
    return Stage("fresh", derived_seed(job.seed, "fresh"), tables)


def table_at(job: Job, values: Sequence[Value]) -> Table:
    """Seat the player under test and the opposition, with a value for each of the job's ranges.

    A job that has ranges has one entrant, so that player is at place 0 and the opponents follow.
    """
    rule_changes: dict[str, Any] = {}
    changes_by_player: dict[int, dict[str, Value]] = defaultdict(dict)
    for axis, value in zip(job.axes, values, strict=True):
        if axis.player is None:
            rule_changes[axis.key] = value
        else:
            changes_by_player[axis.player][axis.key] = value

    players = job.entrants + job.against
    for place, player in enumerate(players):
        changes = changes_by_player[place]
        if not changes:
            continue
        varied = job.varied(player, changes)
        is_an_opponent = place > 0
        if is_an_opponent and player.is_named:
            # A given name hides the values, so they are added to tell the rows of results apart.
            varied = replace(varied, name=spec(player.name, changes))
        players[place] = varied
    under_test, *opponents = players
    return Table(job.facing(under_test, opponents), rule_changes)


def fill_seats(opponents: Sequence[AnyPlayer], rules: RuleBook) -> list[AnyPlayer]:
    """Return an opponent for each seat but the first. One alone fills them all."""
    others = int(rules["players"]) - 1
    if not 1 <= len(opponents) <= others:
        raise BadInput(
            f"These rules have room for {others} more. Give one opponent, or one a seat."
        )
    return (list(opponents) * others)[:others]
