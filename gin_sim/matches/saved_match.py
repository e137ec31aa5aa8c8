"""A match, which is a game of `play`, on disk. Its seed and its moves give back every card."""

import json
import os
from pathlib import Path
from typing import Annotated

import msgspec

from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import write_file
from gin_sim.simulator.job.manifest import RELEASE, ObjectiveName, Source
from gin_sim.simulator.job.rulebook import RuleBook, coherent, read_rules
from gin_sim.simulator.job.sources import places
from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake, Outlook, ShortRanking
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.store.folder import SAVED_MATCH, reading
from gin_sim.simulator.store.migrations import TooNew

FORMAT = 3
RECORD = "game.gin"  # the same game written down, for people to read


class Opponent(msgspec.Struct, frozen=True):
    name: str
    spec: str  # which finds it from any folder; empty for plain functions
    source: Source | None = None  # its files as they were when the game began; not in format 1


class SavedMatch(msgspec.Struct, kw_only=True):
    """All that game.json holds."""

    format: int = FORMAT
    version: str = RELEASE
    engine: int = BEHAVIOUR
    rules: RuleBook
    seed: Annotated[int, msgspec.Meta(ge=0)]
    objective: ObjectiveName
    opponents: list[Opponent]
    moves: list[Annotated[int, msgspec.Meta(ge=0, lt=64)]] = []  # everybody's, in order
    # For each of your moves that has been reviewed, by its place in `moves`.
    verdicts: dict[int, Mistake | None] = {}
    outlooks: dict[int, Outlook] = {}  # none for a move that was reviewed in format 1
    rankings: dict[int, ShortRanking] = {}  # none for a move that was reviewed before format 3

    def judgement(self, place: int) -> Judgement | None:
        """Return what the judge said of the move in this place, if it has been judged in full."""
        if place not in self.outlooks:
            return None
        return Judgement(self.outlooks[place], self.verdicts.get(place), self.rankings.get(place))

    def keep(self, place: int, judgement: Judgement) -> None:
        """Note what the judge said of the move in this place.

        The dicts are replaced and not changed, as another thread may be reading them. The outlook
        comes last, since it is the sign that the rest is there.
        """
        if judgement.ranking:
            self.rankings = self.rankings | {place: judgement.ranking}
        self.verdicts = self.verdicts | {place: judgement.mistake}
        self.outlooks = self.outlooks | {place: judgement.outlook}


def is_in(folder: object) -> bool:
    """Tell whether this is the path of a folder with a game.json."""
    if not isinstance(folder, str | os.PathLike):
        return False
    return os.path.isfile(read_path(folder) / SAVED_MATCH)  # noqa: PTH113 (never raises)


def is_ours(folder: Path) -> bool:
    """Tell whether the folder has a game.json that `play` wrote, and not another program."""
    if not is_in(folder):
        return False
    try:
        fields = json.loads((folder / SAVED_MATCH).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(fields, dict) and fields.keys() >= {"format", "engine", "opponents"}


def save(folder: Path, saved: SavedMatch) -> None:
    write_file(folder / SAVED_MATCH, msgspec.json.encode(saved) + b"\n")


def load(folder: Path) -> SavedMatch:
    """Read a match of this format or an earlier one, and refuse one that cannot be replayed."""
    with reading(folder / SAVED_MATCH):  # turns an error in the block into one that names the file
        fields = json.loads((folder / SAVED_MATCH).read_bytes())
        if fields["format"] > FORMAT:
            raise TooNew(fields["format"])
        # JSON has written the dicts' integer keys as text, and `str_keys` reads them back.
        saved = msgspec.convert(fields, SavedMatch, str_keys=True)
        saved.format = FORMAT  # an older match is in the current format when it is next saved
        rules = read_rules(saved.rules)
        saved.rules = coherent(rules)  # refuses rules that contradict each other
        other_seats = int(saved.rules["players"]) - 1
        if len(saved.opponents) != other_seats:
            raise BadInput("Its opponents do not fill the seats.")
    if saved.engine != BEHAVIOUR:  # BEHAVIOUR is the version of how the engine deals and plays
        raise BadInput(
            f"The engine's behaviour has changed since this game was played, so its cards would "
            f"differ. Open it with gin-sim {saved.version}."
        )
    return saved


def opponent_specs(saved: SavedMatch, folder: Path) -> list[str]:
    """Return each opponent's SPEC, with the path at which its file now is."""
    return [_spec_of(opponent, folder) for opponent in saved.opponents]


def _spec_of(opponent: Opponent, folder: Path) -> str:
    if not (opponent.source and opponent.spec):
        return opponent.spec
    likeliest_place = places(opponent.source, folder)[0]
    settings = opponent.spec.removeprefix(opponent.source.source)
    return likeliest_place + settings
