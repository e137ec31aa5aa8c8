"""A played game on disk. Its seed and its moves give back every card."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import msgspec

from gin_sim.simulator.engine import BEHAVIOUR
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.files import write_file
from gin_sim.simulator.job.manifest import ObjectiveName, Source
from gin_sim.simulator.job.rulebook import RuleBook, coherent, read_rules
from gin_sim.simulator.job.sources import places
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.store.folder import PLAYED_GAME, reading
from gin_sim.simulator.store.migrations import TooNew

FORMAT = 2
RECORD = "game.gin"


class Opponent(msgspec.Struct, frozen=True):
    name: str
    spec: str  # which finds it from any folder; empty for plain functions
    source: Source | None = None  # as it was when the game began; format 1 has none


class SavedGame(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    version: str = version("gin-sim")
    engine: int = BEHAVIOUR
    rules: RuleBook
    seed: Annotated[int, msgspec.Meta(ge=0)]
    objective: ObjectiveName
    opponents: list[Opponent]
    moves: list[Annotated[int, msgspec.Meta(ge=0, lt=64)]] = []  # everybody's, in order
    verdicts: dict[int, Mistake | None] = {}  # on the moves that have been reviewed, by place
    outlooks: dict[int, Outlook] = {}  # the same, but for any that format 1 has


def holds_a_game(folder: object) -> bool:
    return isinstance(folder, str | os.PathLike) and os.path.isfile(read_path(folder) / PLAYED_GAME)  # noqa: PTH113 (never raises)


def is_ours(folder: Path) -> bool:
    """Tell whether the folder has a game.json that `play` wrote, and not another program."""
    if not holds_a_game(folder):
        return False
    try:
        fields = json.loads((folder / PLAYED_GAME).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(fields, dict) and fields.keys() >= {"format", "engine", "opponents"}


def save(folder: Path, game: SavedGame) -> None:
    write_file(folder / PLAYED_GAME, msgspec.json.encode(game) + b"\n")


def load(folder: Path) -> SavedGame:
    with reading(folder / PLAYED_GAME):
        fields = json.loads((folder / PLAYED_GAME).read_bytes())
        if fields["format"] > FORMAT:
            raise TooNew(fields["format"])
        game = msgspec.convert(fields, SavedGame, str_keys=True)
        game.format, game.rules = FORMAT, coherent(read_rules(game.rules))
        if len(game.opponents) != int(game.rules["players"]) - 1:
            raise BadInput("Its opponents do not fill the seats.")
    if game.engine != BEHAVIOUR:
        raise BadInput(
            f"The engine's behaviour has changed since this game was played, so its cards would "
            f"differ. Open it with gin-sim {game.version}."
        )
    return game


def spec_of(opponent: Opponent, folder: Path) -> str:
    """With its file where that now is."""
    if not (opponent.source and opponent.spec):
        return opponent.spec
    settings = opponent.spec.removeprefix(opponent.source.source)
    return places(opponent.source, folder)[0] + settings
