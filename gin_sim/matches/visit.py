"""One visit to the table, from what `play` was asked for to the result that it returns.

A visit begins a *match*, which is a game between you and strategies, or goes on with a saved one.
It holds the match's folder, and the *coach* that judges your moves, until you leave.
"""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import TypedDict, cast

from msgspec.structs import asdict, replace

from gin_sim.matches import saved_match
from gin_sim.matches.coach import Coach
from gin_sim.matches.match import Match
from gin_sim.matches.saved_match import Opponent, SavedMatch
from gin_sim.matches.sitting import Sitting
from gin_sim.player import LoadedPlayer
from gin_sim.request.defaults import OPPONENT
from gin_sim.request.options import (
    RuleChanges,
    RulesSource,
    fixed_rules,
    free_folder,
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
from gin_sim.simulator.methods.advice.reviews import PricedMistake
from gin_sim.simulator.notation import read_path
from gin_sim.simulator.store.folder import claimed, refuse_unsaveable, sole_use

# Text with a slash, but with no ".py" and no "NAME=" before the slash, names no strategy.
_FOLDER_PATH = re.compile(r"(?is)(?!.*\.py)[^=]*[/\\].*")


class PaymentRow(TypedDict):
    payer: int
    """The seat that pays."""
    payee: int
    """The seat that is paid."""
    points: int
    """How much."""


class PlayResult(TypedDict):
    """What `gin-sim play --format json` prints when you leave the table."""

    folder: str
    """Where the game is saved."""
    seed: int
    """The seed."""
    rules: RuleBook
    """Every rule's value, by name."""
    objective: ObjectiveName
    """`wins` or `points`."""
    seat: int
    """Your seat."""
    over: bool
    """Whether the game has ended."""
    game: Transcript
    """The game, with the hands that have ended."""
    mistakes: list[PricedMistake]
    """Your mistakes, the costliest first."""
    unreviewed: int
    """How many of your moves await a verdict. Opening the game again goes on with them."""
    cost: float
    """The sum of the mistakes' prices."""
    grade: str | None
    """Your grade. It leaves out the moves that release 1.1.0 judged, and is null if there are no
    others."""
    payments: list[PaymentRow]
    """Who pays whom, once the game has ended."""


class Visit(ExitStack):
    """Use it in a `with` block. From `begin` to the block's end, nobody else can use the folder."""

    def __init__(
        self,
        against: Spec | Sequence[Spec],
        *,
        objective: str | None = None,
        seed: int | str | None = None,
        rules: RulesSource | None = None,
        rule: RuleChanges | None = None,
        workers: int | str | None = None,
        out: str | PathLike[str] | None = None,
    ) -> None:
        """Check the arguments, which are those of `gin_sim.play`. Nothing is written yet."""
        super().__init__()
        self._workers = read_workers(workers)
        self._seated: tuple[Match, Coach] | None = None  # set by `begin`
        self._saved_in: Path | None = None  # the folder of a saved match; None for a new match
        self._specs: Sequence[Spec]  # each opponent's strategy and settings

        given = list(listed(against))  # either the opponents, or the folder of one saved match
        if len(given) == 1 and _is_saved_match(given[0]):
            new_match_options = (objective, seed, rules, out)
            has_new_match_option = any(option is not None for option in new_match_options)
            if rule or has_new_match_option:
                raise BadInput("A saved game has its own seed, rules and folder. Leave those out.")
            self._saved_in = read_path(given[0])
            self._saved = saved_match.load(self._saved_in)
            self._specs = saved_match.opponent_specs(self._saved, self._saved_in)
        else:
            book = fixed_rules(rules, rule)
            chosen_or_default = given or [OPPONENT]
            self._specs = fill_seats(chosen_or_default, book)
            self._out = free_folder(out)
            self._saved = SavedMatch(
                rules=book,
                seed=read_seed(seed),
                objective=read_objective(objective),
                opponents=list(map(_described, self._specs)),
            )
            refuse_unsaveable(self._saved)

    @property
    def rules(self) -> RuleBook:
        return self._saved.rules

    def begin(self) -> Sitting:
        """Take the folder, load the opponents, and play up to your first decision. It is slow."""
        match, coach = self._sit_down()
        return Sitting(match, coach)

    def _sit_down(self) -> tuple[Match, Coach]:
        """Open the match, and set its coach to work."""
        match = self._resumed_match(self._saved_in) if self._saved_in else self._new_match()
        coach = Coach(match, self._specs, self._workers)
        self.callback(coach.close)
        self._seated = match, coach
        return match, coach

    def _new_match(self) -> Match:
        opponents = list(
            map(LoadedPlayer, self._specs)
        )  # first, so that a failure leaves no folder
        folder = self.enter_context(claimed(self._out, "play"))
        self._saved.opponents = [_seen_from(folder, saved) for saved in self._saved.opponents]
        return Match(self._saved, folder, opponents)

    def _resumed_match(self, folder: Path) -> Match:
        """Open a saved match. Its opponents are loaded only if they have moves left to make."""
        self.enter_context(sole_use(folder))
        match = Match(self._saved, folder)
        if match.over:
            return match
        if "" in self._specs:
            raise BadInput(
                "An opponent was given as plain functions, which are not saved, so this game "
                "cannot go on. Put it in a file, and start a new game."
            )
        for opponent in self._saved.opponents:
            if opponent.source:
                find_again(opponent.source, folder, "game")
        return Match(self._saved, folder, list(map(LoadedPlayer, self._specs)))

    def result(self) -> PlayResult | None:
        """Return how the match stands, or None if you left before the deal."""
        if not self._seated:
            return None
        match, coach = self._seated
        mistakes = [
            {"hand": decision.scene.hand + 1, "turn": decision.view.turn}
            | asdict(coach.as_played(decision) or mistake)
            for decision, mistake in coach.mistakes()
        ]
        return {
            "folder": str(match.folder),
            "seed": match.seed,
            "rules": match.rules,
            "objective": match.saved.objective,
            "seat": match.you,
            "over": match.over,
            "game": match.ended_hands(),
            "mistakes": cast(list[PricedMistake], mistakes),
            "unreviewed": len(coach.unjudged()),
            "cost": coach.cost(),
            "grade": coach.grade(),
            "payments": [cast(PaymentRow, payment._asdict()) for payment in match.payments()],
        }


def _is_saved_match(given: object) -> bool:
    """Tell a saved match's folder from a strategy, which may have the name of some other folder."""
    if saved_match.is_in(given):
        return True
    if isinstance(given, str | PathLike) and _FOLDER_PATH.fullmatch(str(given)):
        raise BadInput(f"{given} holds no saved game. Give the folder that `gin-sim play` named.")
    return False


def _described(given: Spec) -> Opponent:
    """Describe a strategy as a saved match keeps it. Plain functions get an empty SPEC."""
    player, source, _ = read_entry(given)
    full_spec = spec(source.source, player.given) if source.source else ""
    return Opponent(player.name, full_spec, source)


def _seen_from(folder: Path, opponent: Opponent) -> Opponent:
    """Add where the opponent's file lies from this folder, so that both can be moved together."""
    if not opponent.source:
        return opponent
    return replace(opponent, source=seen_from(folder, opponent.source))
