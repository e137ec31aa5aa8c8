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
    """List, for each cut, every seating that differs by more than a swap of twins.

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
    """Return the key of the decks, and that of the players' streams."""
    return derived_seed(seed, "decks"), derived_seed(seed, "players")


def new_setup(rules: RuleBook, seed: int, twins: tuple[int, ...]) -> Setup:
    """Return a setup for independent games, with no players yet."""
    setup = blank(Setup)
    setup.rules = engine_rules(rules)
    setup.games_per_block = 1
    setup.stretch = 1
    setup.deck_key, setup.player_key = keys_of(seed)
    setup.seatings[...] = distinct_seatings(twins)
    setup.who[:] = range(MOST_PLAYERS)
    return setup


def _setup_for(job: Job, table: Table, seed: int) -> Setup:
    """Return a setup for one of a job's tables, with no players yet."""
    setup = new_setup(job.rules | table.rules, seed, job.seated_alike(table))
    setup.games_per_block = job.games_per_block(table)
    setup.who[: job.seats] = job.who(table)
    if job.start:
        resting = SEAT_SUM - job.start.first - job.start.dealer
        setup.seatings[...] = job.start.first, job.start.dealer, resting
        setup.scores[: job.seats] = job.start.scores
        setup.boxes[: len(job.start.boxes)] = job.start.boxes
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
        self.job = job
        self.table = table
        self.game = blank(GameState)
        # Tables share the stage's deals, unless `table.deals` numbers another series of deals.
        self.seed = derived_seed(seed, f"table {table.deals}") if table.deals else seed
        self.setup = _setup_for(job, table, self.seed)
        self.is_replayable = not job.has_state  # whether `replay` would show the game in play
        self.job_strategies = strategies
        self.stand_in = blank(Policy)
        seats = self.setup.policies[: job.seats]
        self.policies = [*seats, self.stand_in]  # by place at the table
        self.strategies: list[Strategy] = []  # also by place at the table
        for place, player in enumerate(table.cast):  # the seated players, and then any stand-in
            strategy = self._load_for(place, loaded)
            self.strategies.append(strategy)
            fill_policy(self.policies[place], strategy, player.given, job.python)
        # Games get a checksum only if some player has code that is not a built-in's.
        self.setup.has_checksum = any(strategy.authored for strategy in self.strategies)

    def _load_for(self, place: int, loaded: Loaded | None) -> Strategy:
        """Return the strategy of this place: the job's own load, or one for this seat alone."""
        player = self.table.cast[place]
        source = self.job.strategies[player.strategy]
        strategy = self.job_strategies[player.strategy]
        is_a_python_file = source.source and source.in_python
        is_seated_already = any(strategy is other for other in self.strategies)
        needs_its_own_load = is_a_python_file and (source.state or is_seated_already)
        if loaded is not None and needs_its_own_load:
            copies_before = self.table.cast[:place].count(player)
            key = player.name, player.spec, copies_before
            if key not in loaded:
                loaded[key] = find_again(source, folder=None)
            strategy = loaded[key]
        # `in_python` is the reason that the strategy could not be compiled, so do not try again.
        if source.in_python and not self.job.python:
            for code in strategy.authored:
                leave_in_python(code, source.in_python)
        return strategy

    def play(
        self,
        games: range,
        totals: Structures | None = None,
        details: Structures | None = None,
        sheets: Any = NO_SHEETS,
        hands: Any = NO_HANDS,
    ) -> None:
        """Play these games, and add them to any sums that are given."""
        groups: Any = new_totals(1)[0] if totals is None else totals
        (counts,) = new_details() if details is None else details
        play_games(self.setup, games.start, games.stop, self.game, groups, counts, sheets, hands)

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
        """Return the question in hand, with a command that shows it again if there is one."""
        question, place = question_in(self.game, self.table)
        # The command numbers its players by their places.
        reads_who = any(self.job.strategies[each.strategy].reads_who for each in self.table.cast)
        has_other_numbers = reads_who and self.job.who(self.table) != list(range(self.job.seats))
        command = replay_command(self.job, self.seed, self.table, int(self.game.sheet.number))
        is_shown = self.is_replayable and not (has_other_numbers or self.game.has_stand_in)
        replay = command if is_shown else ""
        return question._replace(strategy=self.strategies[place], replay=replay)


def question_in(game: Any, table: Table) -> tuple[Question, int]:
    """Return the question that the game stands at, and the place of the player who is asked."""
    seat = seat_deciding(game)
    place = int(game.sheet.players[seat])
    if game.has_stand_in and place == 0:
        place = len(table.players)  # the stand-in comes after them
    view = python_view(game["seats"][seat]["player_view"])
    return Question(table.cast[place].name, None, view, int(game.sheet.number)), place
