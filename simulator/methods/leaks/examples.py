"""Real positions that show a leak, which is one kind of mistake at one decision.

A *suspect* is a position in which the player's move did badly when it was played out. That play-out
knew the hidden cards, so the move may only have been unlucky. The *judge* therefore prices it again
from what the player could see, and it becomes an example only if it is clearly a mistake.

An example also has its *past*, from which a record of it is written: this hand and the last as the
player saw them, since its view tells of both, and the game's earlier hands in brief.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from gin_sim.simulator.engine.cards import NO_CARD, Card
from gin_sim.simulator.engine.melds import melded, melds
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.state import Hand
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.history.briefs import brief_of
from gin_sim.simulator.history.transcripts import add_draw, hand_transcript, hide_cards
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.job.manifest import Player, Table
from gin_sim.simulator.job.sources import describe
from gin_sim.simulator.job.tally import Arrays, Structures, Tally
from gin_sim.simulator.methods.advice.judge import STRONG_PLAYER, Judge
from gin_sim.simulator.methods.advice.position import Position, position_of
from gin_sim.simulator.methods.advice.short_rankings import short_ranking
from gin_sim.simulator.methods.leaks.shares import place_of
from gin_sim.simulator.notation import card_name, card_names
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.runner.seated_table import SeatedTable
from gin_sim.simulator.stats.summaries import Row

LARGE_LEAKS = 4  # At most this many leaks get examples.
SAMPLES = 500  # deals that the judge imagines for a position
PRICED_WITHOUT_THE_KNOCK = "The discard is priced as if the player had played on."


def suspects_of(leaks: list[Row], games: Tally) -> list[tuple[Row, Structures]]:
    """Return each of the largest leaks that is surely a loss, with its suspects, worst first."""
    losses = [leak for leak in leaks[:LARGE_LEAKS] if leak["high"] < 0]
    return [(leak, games.extra["suspects"][place_of(leak)]) for leak in losses]


def examples_in(state: Arrays) -> list[Row]:
    """Return the examples in a stage's state."""
    return json.loads(state["examples"].tobytes())


def _as_state(examples: list[Row]) -> Arrays:
    """Return the examples as the bytes of their JSON, since a checkpoint holds only arrays."""
    return {"examples": np.frombuffer(json.dumps(examples).encode(), np.uint8)}


def _judge_against(seated: SeatedTable, opponent: int) -> Judge:
    """Return a judge for a hand against the player in this place at the table, from 1.

    It has a table of its own, with a strong player in place 0 and that opponent in place 1.
    """
    strong = catalogue.find(STRONG_PLAYER)
    sources = [*seated.job.strategies, describe(strong, STRONG_PLAYER)]
    job = replace(seated.job, strategies=sources, python=False)
    strong_player = Player(STRONG_PLAYER, STRONG_PLAYER, strategy=len(sources) - 1, given={})

    players = seated.table.players
    table = Table([strong_player, *players[opponent:], *players[1:opponent]])
    judges_table = SeatedTable(job, [*seated.job_strategies, strong], seated.seed, table)
    judges_table.is_replayable = False
    for_wins = job.objective == "wins"
    return Judge(judges_table, for_wins, SAMPLES, workers=1)


def _name_or_none(card: Card) -> str | None:
    return None if card == NO_CARD else card_name(int(card))


def _seen(view: View) -> Row:
    """Return what the player saw of the hand, beside its own cards and the top discard."""
    hand = int(view.hand)
    return {
        "melds": [card_names(meld) for meld in melds(hand)],
        "unmelded": card_names(hand & ~melded(hand)),
        "drawn": _name_or_none(view.drawn),
        "taken": _name_or_none(view.taken),
        "dead": card_names(view.dead),
        "stock": int(view.stock_size),
        "upcard": _name_or_none(view.upcard),
        "knock_limit": int(view.knock_limit),
        "multiplier": int(view.multiplier),
        "is_dealer": bool(view.dealer == view.seat),
        "opponent": int(view.who[view.opponent]),
        "opponent_holds": card_names(view.opponent_holds),
        "opponent_took": card_names(view.opponent_took),
        "opponent_refused": card_names(view.opponent_refused),
        "opponent_threw": card_names(view.opponent_threw),
        "own_took": card_names(view.own_took),
        "own_refused": card_names(view.own_refused),
        "own_threw": card_names(view.own_threw),
    }


def _past(view: View, suspect: Any, briefs: Structures, seats: int) -> Row:
    """Return all that a record of the suspect needs, with no card that the player had not seen."""
    fields = ["last_hand", "hand"] if view.hand_number > 1 else ["hand"]
    # A suspect that was read from a checkpoint has numpy's plain type, with no attributes.
    played = np.array([suspect[field] for field in fields]).astype(layout(Hand))
    hands = list(map(hand_transcript, played))
    if view.phase == Phase.DISCARD:
        add_draw(hands[-1], view)
    for hand in hands:
        hide_cards(hand, viewer=view.seat)
    rows_of_game = briefs[briefs["game"] == suspect["game"]]
    return {
        "seating": view.who[:seats].tolist(),
        "earlier": list(map(brief_of, rows_of_game[: view.hand_number - len(hands)])),
        "hands": hands,
        "mover": int(view.seat),
    }


def _went_on_to_knock(view: View, suspect: Any, briefs: Structures | None) -> bool:
    """Say whether a suspect is a discard with which the player knocked, as far as that is known."""
    if briefs is None or view.phase != Phase.DISCARD:
        return False
    hand = briefs[briefs["game"] == suspect["game"]][view.hand_number - 1]
    was_last_turn = hand["turns"] == view.move_count + 1
    return bool(was_last_turn and hand["outcome"] in (Outcome.KNOCK, Outcome.UNDERCUT))


def _every_move(judge: Judge, position: Position) -> Row:
    """Rank all the moves, so that the page can answer whichever one the reader chooses."""
    ranking = short_ranking(position.view, judge.rank(position))
    moves = [asdict(move) for move in ranking.moves]
    for move in moves:
        move["move"] = move.pop("name")  # in the JSON, a move is always its name
    return {"ranking": moves, "doubts": ranking.doubts}


def _example(seated: SeatedTable, leak: Row, suspect: Any, briefs: Structures | None) -> Row | None:
    """Have the judge price a suspect, and return it as an example if it is clearly a mistake."""
    position = position_of(python_view(suspect["player_view"]), suspect["boxes"].tolist())
    view = position.view
    move = int(suspect["move"])
    better = int(suspect["better"])
    judge = _judge_against(seated, opponent=int(view.who[view.opponent]))
    ranking = judge.rank(position, among=(move, better))
    verdict = judge.price(position, ranking, move, better)
    is_clear_mistake = bool(verdict.kind)  # The judge gives a kind only to a clearly worse move.
    if not is_clear_mistake:
        return None

    played = verdict.move
    reasons = verdict.reasons
    if _went_on_to_knock(view, suspect, briefs):
        played += " and knock"
        priced_as = verdict.played_out[-1]["move"]
        if not priced_as.endswith(" and knock"):
            reasons = [PRICED_WITHOUT_THE_KNOCK, *reasons]

    places_by_seat = view.who[: seated.job.seats]
    # Sorting inverts the mapping. The player has place 0 at the table, so its seat comes first.
    seats_by_place = np.argsort(places_by_seat)
    return {
        "decision": leak["decision"],
        "kind": leak["kind"],
        "game": int(suspect["game"]),
        "hand": int(view.hand_number),
        "turn": int(view.turn),
        "cards": card_names(view.hand),
        "top_discard": _name_or_none(view.top_discard),
        "scores": view.scores[seats_by_place].tolist(),
        "move": played,
        "better": verdict.better,
        "price": verdict.price,
        "low": verdict.low,
        "high": verdict.high,
        "reasons": reasons,
        **_every_move(judge, position),
        **_seen(view),
        "past": None if briefs is None else _past(view, suspect, briefs, seated.job.seats),
    }


@dataclass(frozen=True)
class Examples:
    """The search for examples, as an `Extra` of runner/batch.py. Each block of work is one leak."""

    leaks: list[tuple[Row, Structures]]
    wanted: int  # how many examples to find for each leak
    briefs: Structures | None  # the hands of the suspects' games, which release 1.2.0 did not keep
    round_blocks = 0

    def start(self) -> Arrays:
        return _as_state([])

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> list[Row]:
        first_block = games.start // seated.setup.games_per_block
        stop_block = games.stop // seated.setup.games_per_block
        examples: list[Row] = []
        for leak, suspects in self.leaks[first_block:stop_block]:
            examples += islice(self._examples_of(seated, leak, suspects), self.wanted)
        return examples

    def _examples_of(self, seated: SeatedTable, leak: Row, suspects: Structures) -> Iterator[Row]:
        """Yield a leak's examples, pricing each suspect only when another is wanted."""
        for suspect in suspects[suspects["rank"] < 0]:  # an unused one has the rank 0
            example = _example(seated, leak, suspect, self.briefs)
            if example:
                yield example

    def add(self, state: Arrays, played: list[Row], blocks: range) -> None:
        state |= _as_state(examples_in(state) + played)
