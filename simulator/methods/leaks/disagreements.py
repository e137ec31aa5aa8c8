"""Play a player's own games, and fork them wherever a stand-in would have moved otherwise.

The *stand-in* is the player that it is set beside. It waits on the *bench*, and takes the player's
seat to be asked. At a *fork* it plays the hand out after each of the two moves, and both endings
are valued by finishing the game on paper. Summed over a game, their differences have the mean of
the player's result less the stand-in's. So they can be filed by decision and by kind of mistake,
and these *leaks* add up to the whole gap. Each leak is also split by the *stage of the hand*:
early, middle or late, by the player's own turn.

Error bars come from sums by *group* of deals, and from the same differences as each *section* of
the measured hands would value them, which are kept for two *halves* of the deals.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import require_fields

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.chance import Stock, below, choose_top, draw_card, substream
from gin_sim.simulator.engine.lookahead import scratch_game
from gin_sim.simulator.engine.rules import MOST_HANDS, MOST_PLAYERS, MOST_TURNS
from gin_sim.simulator.engine.scoresheet import is_over, scratch_stock
from gin_sim.simulator.engine.state import DECISIONS, GameState, Hand, Policy, Seat
from gin_sim.simulator.engine.step import (
    choose_move,
    legal_moves,
    make_move,
    next_hand,
    play_hand,
    show,
)
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.history.briefs import BriefRow, note_brief
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.intrinsics import copy_structure, field_copier, scratch
from gin_sim.simulator.jit.records import Ints, Structure, layout
from gin_sim.simulator.job.tally import Arrays
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.forks import (
    HALVES,
    Valuation,
    add_worths_by_section,
    luck_of_sheets,
    seat_under_test,
    worth_of_fork,
)
from gin_sim.simulator.runner.seated_table import SeatedTable

LEAKS = (len(DECISIONS), len(MistakeKind))  # the first two axes of every array here
HAND_STAGES = ("early", "middle", "late")
TURNS_A_STAGE = 3  # These are the player's own turns. The last stage has all that are left.
COUNT, WORTH = _KINDS_OF_SUM = range(2)
SUSPECTS = 6  # This many are kept for each leak.
SUSPECT_GAMES = 300  # examples come from the first games, which are the quickest to replay
_TURNS_IN_ALL = 2**40  # more than those games can have

_scratch_seat = scratch(Seat)
_scratch_hand = scratch(Hand)
_copy_private = field_copier(View, ("memory", "float_memory", "random_state"))


class Method(NamedTuple):
    valuation: Valuation
    play_outs: int  # of each move


class Suspect(Structure):
    """A fork in which the player's move did badly, which may have been mere bad luck."""

    rank: int  # below 0, by its cost and then by its place in the games; 0 for none
    game: int
    move: int
    better: int  # the stand-in's move
    boxes: Annotated[Ints, MOST_PLAYERS]
    player_view: View
    # These have their hidden cards. A job that release 1.2.0 began has neither.
    hand: Hand
    last_hand: Hand  # which means nothing in a game's first hand


@compiled
def _change_places(game: GameState, seat: Seat, bench: Seat) -> None:
    """Swap the player and its stand-in, each with its own memory. The cards stay in the seat."""
    spare = _scratch_seat()
    for target, source in ((spare, seat), (seat, bench), (bench, spare)):
        copy_structure(target.policy, source.policy)
        _copy_private(target.player_view, source.player_view)
    game.has_stand_in = 1 - game.has_stand_in


@compiled
def _bury_top(stock: Stock, key: int) -> None:
    """Put the top card at a random depth, and keep the order of the rest.

    A stock is not stored in order: its `shuffle` picks a place in `cards` at each draw. So a stock
    of the place numbers, with the same shuffle, tells from which place each draw will come.
    """
    size = stock.left
    places = scratch_stock()
    for place in range(size):
        places.cards[place] = place
    choose_top(places, size, stock.shuffle)

    old_order = scratch_stock()
    copy_structure(old_order, stock)
    top = draw_card(old_order)
    new_depth = below(key, size)
    for depth in range(size):
        card = top if depth == new_depth else draw_card(old_order)
        stock.cards[draw_card(places)] = card
    choose_top(stock, size, stock.shuffle)


@compiled
def _worth_of_move(
    game: GameState, move: int, method: Method, key: int, sign: int, by_section: Ints
) -> int:
    """Return the mover's worth after a move, summed over the play-outs, and leave `game` as it was.

    It also adds `sign` times the worth by each section to `by_section`. The play-outs are in `game`
    itself, where a strategy's fault is looked for. The first keeps the real stock, so that its luck
    cancels with that of the hand's other forks.
    """
    seat = game.hand.mover
    stock = game.hand.stock
    takes_discard = game.hand.phase == Phase.DRAW and move != 0
    before = scratch_game()
    copy_structure(before, game)

    worth = 0
    for play_out in range(method.play_outs):
        luck = substream(key, play_out)
        if play_out > 0:
            choose_top(stock, stock.left, ~luck)  # a new shuffle, with a key of its own
            if takes_discard:  # the other move draws the top card. Now their later draws match
                _bury_top(stock, luck)
        make_move(game, move)
        play_hand(game)
        worth += worth_of_fork(game, seat, method.valuation, luck)
        add_worths_by_section(game, seat, method.valuation, luck, sign, by_section)
        copy_structure(game, before)
    return worth


@compiled
def _keep(
    suspects: list[Suspect], gain: int, game: GameState, last_hand: Hand, move: int, better: int
) -> None:
    """Put this fork in place of the mildest of a leak's suspects, if it gained less than that."""
    hand_in_all = game.sheet.number * MOST_HANDS + game.sheet.hands
    turn_in_all = hand_in_all * (MOST_TURNS + 1) + game.hand.turn_count
    rank = gain * _TURNS_IN_ALL + turn_in_all

    mildest = suspects[0]
    for suspect in suspects:
        if suspect.rank > mildest.rank:
            mildest = suspect
    if rank >= mildest.rank:
        return
    mildest.rank = rank
    mildest.game = game.sheet.number
    mildest.move = move
    mildest.better = better
    for seat in range(MOST_PLAYERS):
        mildest.boxes[seat] = game.sheet.boxes[seat]
    copy_structure(mildest.player_view, game.seats[game.hand.mover].player_view)
    copy_structure(mildest.hand, game.hand)
    copy_structure(mildest.last_hand, last_hand)


@compiled
def _tell_stand_in(game: GameState, seat: Seat, bench: Seat) -> None:
    """Call the stand-in's `after_hand`, and keep nothing of that but its memory, on the bench."""
    before = scratch_game()
    copy_structure(before, game)
    _change_places(game, seat, bench)
    next_hand(game)
    _change_places(game, seat, bench)
    copy_structure(game, before)


@compiled
def _fork(
    game: GameState,
    last_hand: Hand,
    move: int,
    method: Method,
    key: int,
    sums: Ints,
    section_sums: Ints,
    suspects: Any,
) -> None:
    """Ask the stand-in, who has the seat. If its move is not the player's, add to that leak.

    The first two axes of `sums`, `section_sums` and `suspects` are the decision and the kind of
    mistake. The third axis of both arrays of sums is the stage of the hand. The caller passes only
    the `sums` of this game's group of deals, and the `section_sums` of its half of the deals.
    """
    better = choose_move(game)
    if better == move:
        return
    show(game)  # This updates the mover's view, which `choose_move` skips for `simple`'s moves.
    view = game.seats[game.hand.mover].player_view
    kind = kind_of_mistake(view, move, better).value
    # The phases run OFFER, DRAW, DISCARD, KNOCK, and the last three are the DECISIONS in order.
    # The offer of the upcard would come to -1, and is counted as a draw.
    decision = max(game.hand.phase - Phase.DRAW.value, 0)
    stage = min((view.turn - 1) // TURNS_A_STAGE, len(HAND_STAGES) - 1)

    by_section = section_sums[decision, kind, stage]
    # The signs 1 and -1 make these calls add to `by_section` the first worth less the second.
    worth_of_own = _worth_of_move(game, move, method, key, 1, by_section)
    worth_of_better = _worth_of_move(game, better, method, key, -1, by_section)
    gain = worth_of_own - worth_of_better
    sums[decision, kind, stage, COUNT] += 1
    sums[decision, kind, stage, WORTH] += gain
    if game.sheet.number < SUSPECT_GAMES:
        _keep(suspects[decision, kind], gain // method.play_outs, game, last_hand, move, better)


@compiled
def _play_and_fork(
    setup: Setup,
    game: GameState,
    stand_in: Policy,
    start: int,
    stop: int,
    method: Method,
    key: int,
    stage_sums: Ints,
    stage_section_sums: Ints,
    suspects: Any,
    briefs: list[BriefRow],
    checksums: Ints,
) -> int:
    """Play games `start` to `stop`, and fork them. Return how many of `briefs` it has filled.

    A brief is noted for each hand of the first SUSPECT_GAMES games. `stage_sums`,
    `stage_section_sums`, `suspects` and `checksums` are the arrays of those names in `_new_arrays`.
    """
    brief_count = 0
    hand = game.hand
    last_hand = _scratch_hand()
    bench = _scratch_seat()
    copy_structure(bench.policy, stand_in)
    for number in range(start, stop):
        block = number // setup.games_per_block  # a set of deals, which is played in each seating
        # The groups take turns, and each gets `stretch` blocks in a row.
        group = block // setup.stretch % GROUPS
        group_sums = stage_sums[..., group]
        # The axes are the decision, the kind of mistake, the stage, the half and the section.
        section_sums_of_half = stage_section_sums[:, :, :, block % HALVES]

        begin_game(game, setup, number)
        # A suspect saves the hand before its own. A game's first hand has none, so overwrite what
        # is left from the previous game.
        copy_structure(last_hand, hand)
        seat = game.seats[seat_under_test(game)]
        # The stand-in begins with the same blank memory and random state as the player.
        _copy_private(bench.player_view, seat.player_view)
        while not is_over(game.sheet):
            luck_of_hand = substream(substream(key, number), game.sheet.hands)
            while hand.phase != Phase.OVER:
                move = choose_move(game)
                # `legal_moves` is a 64-bit word, in which bit N is set if move N is legal.
                # An illegal move is left to `make_move`, so that the player gets the blame.
                is_legal = 0 <= move < 64 and (legal_moves(game) >> move) & 1 == 1
                if hand.mover == seat.number and is_legal:
                    _change_places(game, seat, bench)
                    _fork(
                        game,
                        last_hand,
                        move,
                        method,
                        luck_of_hand,
                        group_sums,
                        section_sums_of_half,
                        suspects,
                    )
                    _change_places(game, seat, bench)
                make_move(game, move)
            if number < SUSPECT_GAMES:
                note_brief(game, briefs[brief_count])
                brief_count += 1
                copy_structure(last_hand, hand)
            if stand_in.after_hand:
                _tell_stand_in(game, seat, bench)
            next_hand(game)
        checksums[group] += game.sheet.checksum
    return brief_count


def _new_arrays(method: Method, suspects: int) -> Arrays:
    """Return empty sums for every leak, with room for so many suspects of each."""
    sections = len(method.valuation.sections)
    stages = len(HAND_STAGES)
    return {
        "sums": np.zeros((*LEAKS, len(_KINDS_OF_SUM), GROUPS), np.int64),
        "section_sums": np.zeros((*LEAKS, HALVES, sections), np.int64),
        "stage_sums": np.zeros((*LEAKS, stages, len(_KINDS_OF_SUM), GROUPS), np.int64),
        "stage_section_sums": np.zeros((*LEAKS, stages, HALVES, sections), np.int64),
        "checksums": np.zeros(GROUPS, np.int64),  # by which `replay` knows these games again
        "briefs": np.zeros(0, layout(BriefRow)),  # of the games that have suspects
        "suspects": np.zeros((*LEAKS, suspects), layout(Suspect)),
    }


@dataclass(frozen=True)
class Disagreements:
    """The games of a table that has a stand-in, as an `Extra` of runner/batch.py."""

    method: Method
    round_blocks = 0

    def start(self) -> Arrays:
        return _new_arrays(self.method, SUSPECTS)

    def player(self, state: Arrays) -> Any:
        return self._play

    def _play(self, seated: SeatedTable, games: range) -> Arrays:
        seated.is_replayable = not seated.job.has_state  # between forks, these are ordinary games
        arrays = _new_arrays(self.method, SUSPECTS if games.start < SUSPECT_GAMES else 0)
        suspect_games = range(games.start, min(games.stop, SUSPECT_GAMES))
        # Memory that is never written to costs nothing.
        briefs: Any = np.zeros(len(suspect_games) * MOST_HANDS, layout(BriefRow))
        brief_count = _play_and_fork(
            seated.setup,
            seated.game,
            seated.stand_in,
            games.start,
            games.stop,
            self.method,
            luck_of_sheets(seated),
            arrays["stage_sums"],
            arrays["stage_section_sums"],
            arrays["suspects"],
            briefs,
            arrays["checksums"],
        )
        arrays["sums"] = arrays["stage_sums"].sum(axis=len(LEAKS))
        arrays["section_sums"] = arrays["stage_section_sums"].sum(axis=len(LEAKS))
        arrays["briefs"] = briefs[:brief_count].copy()
        return arrays

    def add(self, state: Arrays, played: Arrays, blocks: range) -> None:
        """Add a batch's arrays. A job begun by an earlier release skips those that it lacks."""
        for name in "sums", "section_sums", "stage_sums", "stage_section_sums", "checksums":
            if name in state:
                state[name] += played[name]
        if not played["suspects"].size:
            return

        fields = state["suspects"].dtype  # with their padding, which numpy would otherwise drop
        new_suspects = require_fields(played["suspects"], fields)
        candidates = np.concatenate([state["suspects"], new_suspects], axis=-1, dtype=fields)
        worst = np.argsort(candidates["rank"], kind="stable")[..., :SUSPECTS]
        state["suspects"] = np.take_along_axis(candidates, worst, axis=-1)
        if "briefs" in state:
            briefs = np.concatenate([state["briefs"], played["briefs"]])
            state["briefs"] = briefs[np.isin(briefs["game"], state["suspects"]["game"])]
