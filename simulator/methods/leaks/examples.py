"""Positions that show a leak. A fork knows the hidden cards, so the judge prices each again."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import replace

from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.job.manifest import Player, Table
from gin_sim.simulator.job.sources import describe
from gin_sim.simulator.job.tally import Arrays, Structures, Tally
from gin_sim.simulator.methods.advice.judge import STRONG_PLAYER, Judge
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.advice.position import position_of
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.stats.summaries import Row

LARGE_LEAKS, SAMPLES = 4, 500


def suspects_of(leaks: list[Row], games: Tally) -> list[tuple[Row, Structures]]:
    """For each of the largest leaks."""
    kinds = [kind.words for kind in MistakeKind]
    return [
        (
            leak,
            games.extra["suspects"][DECISIONS.index(leak["decision"]), kinds.index(leak["kind"])],
        )
        for leak in leaks[:LARGE_LEAKS]
        if leak["high"] < 0
    ]


def examples_in(state: Arrays) -> list[Row]:
    return json.loads(state["examples"].tobytes())


def _saved(examples: list[Row]) -> Arrays:
    return {"examples": np.frombuffer(json.dumps(examples).encode(), np.uint8)}


def _judge_against(seated: SeatedTable, place: int) -> Judge:
    """For a hand against the player in this place."""
    job, strong, (_, *others) = seated.job, catalogue.find(STRONG_PLAYER), seated.table.players
    asker = Player(STRONG_PLAYER, STRONG_PLAYER, len(job.strategies), {})
    job = replace(job, strategies=[*job.strategies, describe(strong, STRONG_PLAYER)], python=False)
    table = Table([asker, *others[place - 1 :], *others[: place - 1]])
    judged = SeatedTable(job, [*seated.job_strategies, strong], seated.seed, table)
    judged.is_replayable = False
    return Judge(judged, job.objective == "wins", SAMPLES, workers=1)


def _mistakes(seated: SeatedTable, leak: Row, suspects: Structures) -> Iterator[Row]:
    for suspect in suspects[suspects["rank"] < 0]:
        position = position_of(python_view(suspect["player_view"]), suspect["boxes"].tolist())
        view, moves = position.view, (int(suspect["move"]), int(suspect["better"]))
        judge = _judge_against(seated, int(view.who[view.opponent]))
        found = judge.price(position, judge.rank(position, among=moves), *moves)
        if found.kind:
            yield {
                "decision": leak["decision"],
                "kind": leak["kind"],
                "game": int(suspect["game"]),
                "hand": int(view.hand_number),
                "turn": int(view.turn),
                "cards": card_names(view.hand),
                "top_discard": card_name(view.top_discard) if view.top_discard >= 0 else None,
                "scores": view.scores[np.argsort(view.who[: seated.job.seats])].tolist(),
            } | {
                key: getattr(found, key)
                for key in ("move", "better", "price", "low", "high", "reasons")
            }


@dataclass(frozen=True)
class Examples:
    """A block is one leak."""

    leaks: list[tuple[Row, Structures]]
    wanted: int  # of each
    round_blocks = 0

    def start(self) -> Arrays:
        return _saved([])

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> list[Row]:
        per_block = seated.setup.games_per_block
        leaks = self.leaks[games.start // per_block : games.stop // per_block]
        return [row for each in leaks for row in islice(_mistakes(seated, *each), self.wanted)]

    def add(self, state: Arrays, played: list[Row], blocks: range) -> None:
        state |= _saved(examples_in(state) + played)
