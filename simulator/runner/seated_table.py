"""Seat a table's players for the engine, and play games at it."""

import itertools
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, play_games
from gin_sim.simulator.engine.rules import (
    LIMIT_FROM_UPCARD,
    SEAT_SUM,
    AceUpcard,
    NextDealer,
    Opening,
    Rules,
    ShutoutPaidBy,
    Tie,
)
from gin_sim.simulator.engine.state import GameState, Hand, Sheet
from gin_sim.simulator.jit.records import Ints, blank, blanks, layout
from gin_sim.simulator.job.manifest import Job, Table, derived_seed
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.job.tally import Records, new_details, new_totals
from gin_sim.simulator.plugins.policies import fill_policy
from gin_sim.simulator.plugins.strategy import Strategy

_WORDS = {"upcard": LIMIT_FROM_UPCARD} | {
    word.name.lower(): word.value
    for word in (*Opening, *NextDealer, *Tie, *AceUpcard, *ShutoutPaidBy)
}
NO_SHEETS, NO_HANDS = blanks(Sheet, 0), blanks(Hand, 0)


def rules_record(rules: RuleBook) -> Rules:
    settings = tuple(
        _WORDS.get(str(rules[name]), rules[name]) for name in layout(Rules).names or ()
    )
    return np.array([settings], layout(Rules)).view(np.recarray)[0]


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


class SeatedTable:
    """A table's players compiled and seated. `game` is the position that play last reached."""

    is_replayable = True  # whether the game in play is one that `replay` would show

    def __init__(self, job: Job, strategies: Sequence[Strategy], seed: int, table: Table) -> None:
        self.job, self.strategies, self.seed, self.table = job, strategies, seed, table
        self.game = blank(GameState)
        self.setup = setup = blank(Setup)
        setup.rules = rules_record(job.rules | table.rules)
        setup.games_per_block = job.games_per_block(table)
        setup.deck_key, setup.player_key = (
            derived_seed(seed, "decks"),
            derived_seed(seed, "players"),
        )
        if job.start:
            resting = SEAT_SUM - job.start.first - job.start.dealer
            setup.seatings[...] = job.start.first, job.start.dealer, resting
            setup.scores[: job.seats] = job.start.scores
            setup.boxes[: len(job.start.boxes)] = job.start.boxes
        else:
            setup.seatings[...] = distinct_seatings(job.twins(table))
        for player in range(job.seats):
            self.seat(player, job.python)

    def seat(self, player: int, python: bool) -> None:
        who, policy = self.table.players[player], self.setup.policies.view(np.recarray)[player]  # type: ignore[attr-defined]
        fill_policy(policy, self.strategies[who.strategy], who.given, python)

    def play(
        self,
        games: range,
        totals: Records | None = None,
        details: Records | None = None,
        sheets: Any = NO_SHEETS,
        hands: Any = NO_HANDS,
    ) -> None:
        groups: Any = new_totals(1)[0] if totals is None else totals
        record = (new_details() if details is None else details)[0]
        play_games(self.setup, games.start, games.stop, self.game, groups, record, sheets, hands)
