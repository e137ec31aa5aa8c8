"""Seat a table's players for the engine, and play games at it."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, play_games
from gin_sim.simulator.engine.rules import MOST_PLAYERS, SEAT_SUM
from gin_sim.simulator.engine.state import GameState, Hand, Policy, Sheet
from gin_sim.simulator.jit.records import Ints, blank, blanks, layout
from gin_sim.simulator.job.command_lines import replay_command
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.manifest import Job, Table, derived_seed
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.sources import find_again
from gin_sim.simulator.job.tally import Structures, new_details, new_totals
from gin_sim.simulator.plugins.gate import leave_in_python
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.strategy import Strategy
from gin_sim.simulator.runner.questions import Question, guarded, moment_of, seat_deciding
from gin_sim.simulator.runner.threads import Result, off_this_thread

Loaded = dict[tuple[str, str, int], Strategy]
NO_SHEETS, NO_HANDS = blanks(Sheet, 0), blanks(Hand, 0)


@cache
def distinct_seatings(twins: tuple[int, ...]) -> Ints:
    """After each cut, every seating that differs by more than a swap of twins.

    The cut's own comes first, so a block of one game is seated by the cut, and it is the cut that
    decides which twin goes by which name.
    """
    seatings = np.zeros(layout(Setup)["seatings"].shape, np.int64)
    for cut in itertools.permutations(range(len(twins))):
        distinct: dict[tuple[int, ...], tuple[int, ...]] = {}
        for seating in itertools.permutations(cut):
            distinct.setdefault(tuple(twins[player] for player in seating), seating)
        seatings[cut[0], cut[1], : len(distinct), : len(twins)] = list(distinct.values())
    return seatings


def keys_of(seed: int) -> tuple[int, int]:
    """Of the decks, and of the players' streams."""
    return derived_seed(seed, "decks"), derived_seed(seed, "players")


def new_setup(rules: RuleBook, seed: int, twins: tuple[int, ...]) -> Setup:
    """For independent games, with no players yet."""
    setup = blank(Setup)
    setup.rules, setup.games_per_block, setup.stretch = engine_rules(rules), 1, 1
    setup.deck_key, setup.player_key = keys_of(seed)
    setup.seatings[...], setup.who[:] = distinct_seatings(twins), range(MOST_PLAYERS)
    return setup


class SeatedTable:
    """A table's players compiled and seated. `game` is the position that play last reached.

    No two seats share a Python file's state. `loaded` keeps the copies that this takes, for the
    players' other tables. Without it there are none, as on a cluster.
    """

    def __init__(
        self,
        job: Job,
        strategies: Sequence[Strategy],
        seed: int,
        table: Table,
        loaded: Loaded | None = None,
    ) -> None:
        self.job, self.table, self.game = job, table, blank(GameState)
        self.seed = derived_seed(seed, f"table {table.deals}") if table.deals else seed
        self.setup = setup = new_setup(job.rules | table.rules, self.seed, job.seated_alike(table))
        setup.games_per_block, setup.who[: job.seats] = job.games_per_block(table), job.who(table)
        if job.start:
            resting = SEAT_SUM - job.start.first - job.start.dealer
            setup.seatings[...] = job.start.first, job.start.dealer, resting
            setup.scores[: job.seats] = job.start.scores
            setup.boxes[: len(job.start.boxes)] = job.start.boxes
        self.is_replayable = not job.has_state  # whether `replay` would show the game in play
        self.job_strategies = strategies
        self.strategies: list[Strategy] = []  # by place at the table
        self.stand_in = blank(Policy)
        self.policies = policies = [*setup.policies.view(np.recarray)[: job.seats], self.stand_in]  # type: ignore[attr-defined]
        for place, player in enumerate(table.cast):
            source, strategy = job.strategies[player.strategy], strategies[player.strategy]
            key = player.name, player.spec, table.cast[:place].count(player)
            is_seated = any(strategy is other for other in self.strategies)
            if (
                loaded is not None
                and source.source
                and source.in_python
                and (source.state or is_seated)
            ):
                strategy = loaded[key] = loaded.get(key) or find_again(source, None)
            for code in strategy.authored if source.in_python and not job.python else ():
                leave_in_python(code, source.in_python)
            self.strategies.append(strategy)
            fill_policy(policies[place], strategy, player.given, job.python)
        setup.has_checksum = any(strategy.authored for strategy in self.strategies)

    def play(
        self,
        games: range,
        totals: Structures | None = None,
        details: Structures | None = None,
        sheets: Any = NO_SHEETS,
        hands: Any = NO_HANDS,
    ) -> None:
        groups: Any = new_totals(1)[0] if totals is None else totals
        record = (new_details() if details is None else details)[0]
        play_games(self.setup, games.start, games.stop, self.game, groups, record, sheets, hands)

    def guarded(
        self, work: Callable[[], Result], notify: Callable[[str], None] | None = None
    ) -> Result:
        """Do work that plays in `game`. Compiled code cannot be interrupted, so it goes aside."""
        left_over = moment_of(self.game)  # from earlier work, and so no sign of a stall in this

        def moment() -> Hashable | None:
            now = moment_of(self.game)
            return None if now == left_over else now

        limit = self.job.time_limit
        return off_this_thread(partial(guarded, work, self._question, moment, limit, notify))

    def _question(self) -> Question:
        question, place = question_in(self.game, self.table)
        # The command numbers its players by their places.
        reads_who = any(self.job.strategies[each.strategy].reads_who for each in self.table.cast)
        has_other_numbers = reads_who and self.job.who(self.table) != list(range(self.job.seats))
        command = replay_command(self.job, self.seed, self.table, int(self.game.sheet.number))
        is_shown = self.is_replayable and not (has_other_numbers or self.game.has_stand_in)
        replay = command if is_shown else ""
        return question._replace(strategy=self.strategies[place], replay=replay)


def question_in(game: Any, table: Table) -> tuple[Question, int]:
    """The one that the game stands at, and the place of the player who is asked."""
    seat = seat_deciding(game)
    place, view = int(game.sheet.players[seat]), python_view(game["seats"][seat]["player_view"])
    place = len(table.players) if game.has_stand_in and place == 0 else place
    return Question(table.cast[place].name, None, view, int(game.sheet.number)), place
