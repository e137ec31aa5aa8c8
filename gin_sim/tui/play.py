"""`play`: sit at the table."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from typing import Any, TypedDict

import msgspec
from msgspec.structs import replace

from gin_sim.commands.launch import free_folder
from gin_sim.match import Match
from gin_sim.matches import played_game
from gin_sim.matches.played_game import Opponent, SavedGame
from gin_sim.player import LoadedPlayer
from gin_sim.request.defaults import OPPONENT
from gin_sim.request.options import (
    RuleChanges,
    RulesSource,
    fixed_rules,
    read_objective,
    read_seed,
    read_workers,
)
from gin_sim.request.specs import Spec, listed, read_entry
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import Transcript
from gin_sim.simulator.job.manifest import ObjectiveName, fill_seats, spec
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.sources import find_again, seen_from
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.store.folder import claimed, refuse_unsaveable, sole_use
from gin_sim.tui.app import need_terminal, show
from gin_sim.tui.coach import Coach
from gin_sim.tui.play_screen import Play

_PATH = re.compile(r"(?is)(?!.*\.py)[^=]*[/\\].*")  # of no strategy's file


class PlayedGame(TypedDict):
    """What `gin-sim play --format json` prints when you leave the table."""

    folder: str
    seed: int
    rules: RuleBook
    objective: ObjectiveName
    seat: int
    over: bool
    game: Transcript  # the hands that have ended
    mistakes: list[dict[str, Any]]  # the costliest first
    unreviewed: int
    cost: float
    grade: str | None
    payments: list[dict[str, int]]  # by seat: `payer` pays `payee` so many `points`


def play(
    against: Spec | Sequence[Spec] = (),
    *,
    objective: str | None = None,
    seed: int | str | None = None,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    workers: int | str | None = None,
    out: str | PathLike[str] | None = None,
) -> PlayedGame | None:
    """Play a game in the terminal, with hints and a review. It is saved after every move.

    Args:
        against: A strategy for each other seat, or one for both; `master` by default. Or else the
            folder of a saved game, to go on with it or to review it.
        objective: What hints and the review judge by: "wins" (the default), or net "points".
        seed: Gives the same decks again. The default is random.
        rules: A preset's name, a TOML file or a dict. The default is "cutthroat".
        rule: Changes to the rules, such as {"target": 150} or ["target=150"].
        workers: Threads for hints and the review. By default, one for each usable core.
        out: The folder to save in. The default is a new one under runs/.

    Returns:
        The hands that have ended and your mistakes, or None if you left before the deal.

    Example:
        >>> import gin_sim
        >>> gin_sim.play(["Dad=simple:limit=5", "expert"], rules="club")  # doctest: +SKIP
    """
    with Visit(against, objective, seed, rules, rule, workers, out) as visit:
        need_terminal("step through a game from Python with gin_sim.Game")
        show(visit.screen)
    return visit.result()


class Visit(ExitStack):
    """A game from the request to the result. While it lasts, nobody else can use its folder."""

    def __init__(
        self,
        against: Spec | Sequence[Spec],
        objective: str | None = None,
        seed: int | str | None = None,
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        workers: int | str | None = None,
        out: str | PathLike[str] | None = None,
    ) -> None:
        super().__init__()
        given = list(listed(against))
        self._workers = read_workers(workers)
        self._seated: tuple[Match, Coach] | None = None
        self._is_new = not (len(given) == 1 and _is_folder(given[0]))
        if self._is_new:
            book = fixed_rules(rules, rule)
            self._specs = fill_seats(given or [OPPONENT], book)
            self._folder = free_folder(out)
            self._record = SavedGame(
                rules=book,
                seed=read_seed(seed),
                objective=read_objective(objective),
                opponents=list(map(_opponent, self._specs)),
            )
            refuse_unsaveable(self._record)
        else:
            if rule or any(each is not None for each in (objective, seed, rules, out)):
                raise BadInput("A saved game has its own seed, rules and folder. Leave those out.")
            self._folder = read_path(given[0])
            self._record = played_game.load(self._folder)
            self._specs = [
                played_game.spec_of(each, self._folder) for each in self._record.opponents
            ]
        self.screen = Play(self._record.rules, self._sit_down)

    def _sit_down(self) -> tuple[Match, Coach]:
        """The slow part, which the screen runs on a thread."""
        folder, record = self._folder, self._record
        if folder and not self._is_new:
            self.enter_context(sole_use(folder))
            match = Match(record, folder)
            if not match.over:
                match = Match(record, folder, self._players())
        else:
            players, folder = self._players(), self.enter_context(claimed(folder, "play"))
            record.opponents = [
                replace(each, source=each.source and seen_from(folder, each.source))
                for each in record.opponents
            ]
            match = Match(record, folder, players)
        self._seated = match, Coach(match, self._specs, self._workers)
        self.callback(self._seated[1].close)
        return self._seated

    def _players(self) -> list[LoadedPlayer]:
        if "" in self._specs:
            raise BadInput(
                "An opponent was given as plain functions, which are not saved, so this game "
                "cannot go on. Put it in a file, and start a new game."
            )
        for each in [] if self._is_new else self._record.opponents:
            if each.source:
                find_again(each.source, self._folder, "game")
        return list(map(LoadedPlayer, self._specs))

    def result(self) -> PlayedGame | None:
        if not self._seated:
            return None
        match, coach = self._seated
        cost, grade = coach.grade()
        return {
            "folder": str(match.folder),
            "seed": match.seed,
            "rules": match.rules,
            "objective": match.record.objective,
            "seat": match.you,
            "over": match.over,
            "game": match.ended_hands(),
            "mistakes": [
                {"hand": decision.scene.hand + 1, "turn": decision.view.turn}
                | msgspec.structs.asdict(mistake)
                for decision, mistake in coach.mistakes()
            ],
            "unreviewed": len(coach.unjudged()),
            "cost": cost,
            "grade": grade,
            "payments": [
                {"payer": payer, "payee": payee, "points": points}
                for payer, payee, points in match.payments()
            ],
        }


def _is_folder(given: object) -> bool:
    """A folder may have a strategy's name. It is meant only if it holds a game, or is a path."""
    if played_game.holds_a_game(given):
        return True
    if isinstance(given, str | PathLike) and _PATH.fullmatch(str(given)):
        raise BadInput(f"{given} holds no saved game. Give the folder that `gin-sim play` named.")
    return False


def _opponent(given: Spec) -> Opponent:
    player, source, _ = read_entry(given)
    return Opponent(player.name, source.source and spec(source.source, player.given), source)
