"""Play hands by the network, and turn them into lessons: a position, and what it proved worth.

The method is that of TD-Gammon (Tesauro): each option chosen is taught a blend of the best value
at the player's next decision and of what followed from there.
"""

from typing import Annotated, Any

import numpy as np

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.chance import advance, below, substream
from gin_sim.simulator.engine.rules import MOST_PLAYERS, MOST_TURNS, Outcome
from gin_sim.simulator.engine.scoresheet import is_over
from gin_sim.simulator.engine.showdown import Showdown, show_down
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import choose_move, make_move, mover_and_rival, next_hand, show
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Ints, Structure
from gin_sim.simulator.network.candidates import (
    Candidate,
    Candidates,
    head_for,
    list_candidates,
    play_candidate,
    scratch_candidates,
    weigh,
)
from gin_sim.simulator.network.features import Kind, describe_candidate
from gin_sim.simulator.network.layers import (
    MOST_FEATURES,
    ONE,
    Features,
    Head,
    Network,
    Weights,
    scratch_features,
)
from gin_sim.simulator.network.setting import describe_setting
from gin_sim.simulator.network.stakes import (
    Stakes,
    banked,
    describe_sheet,
    ending_value,
    stakes_for,
    worth_after,
)
from gin_sim.simulator.network.tells import read_opponent

BLOCK_HANDS = 250
TRACE = 0.3  # the share of a lesson that comes from beyond the next decision
EXPLORE_ONE_IN = 25
MOST_A_HAND = 4 * MOST_TURNS  # lessons

LESSON = np.dtype(
    [
        ("target", np.float32),
        ("head", np.int16),
        ("count", np.int16),
        ("rows", np.uint16, (MOST_FEATURES,)),
    ]
)
Lessons = Any  # an array of them


class Step(Structure):
    """A decision of the learner's."""

    seat: int
    best: int  # the value of its best option
    explored: bool  # it chose another
    lesson: int  # which awaits a target; -1 for none


class Notes(Structure):
    """What is kept while a block is played."""

    lessons: int
    chance: int  # the state of the random stream
    steps: int
    each: Annotated[list[Step], MOST_A_HAND]


class PracticeTable(Structure):
    """One of the tables that the learner practises at."""

    setup: Setup
    learners: Annotated[Ints, MOST_PLAYERS]  # by player: 1 if the network plays for it


scratch_notes, scratch_showdown = scratch(Notes), scratch(Showdown)


@inlined
def _random_below(notes: Notes, bound: int) -> int:
    notes.chance = advance(notes.chance)
    return below(notes.chance, bound)


@inlined
def _add_lesson(lessons: Lessons, notes: Notes, head: int, features: Features, target: int) -> int:
    lesson = lessons[notes.lessons]
    lesson.head, lesson.count, lesson.target = head, features.count, target / ONE
    for at in range(features.count):
        lesson.rows[at] = features.rows[at]
    notes.lessons += 1
    return notes.lessons - 1


@compiled
def _teach(lessons: Lessons, notes: Notes, view: View, option: Candidate, target: int) -> int:
    features, reading = scratch_features(), read_opponent(view)
    features.count = 0
    describe_setting(features, view, reading)
    describe_candidate(features, view, reading, option.kind, option.kept, option.thrown)
    return _add_lesson(lessons, notes, head_for(option), features, target)


@inlined
def _value_of_knock(network: Network, game: GameState, stakes: Stakes, option: Candidate) -> int:
    me, rival = mover_and_rival(game)
    result = scratch_showdown()
    show_down(result, option.kept, rival.cards, game.rules, game.hand.upcard)
    winner = rival.number if result.outcome == Outcome.UNDERCUT else me.number
    return ending_value(network, game, stakes, winner, result)


@inlined
def _another_option(options: Candidates, best: int, is_draw: bool, notes: Notes) -> int:
    """For a draw, the other answer. For a discard, the better of two picked at random."""
    last = options.count - 1
    if is_draw and options.listed[last].kind == Kind.BLIND:
        return last if best != last else 0
    one, other = _random_below(notes, last), _random_below(notes, last)
    one, other = one + (one >= best), other + (other >= best)
    return one if options.listed[one].value > options.listed[other].value else other


@compiled
def _decide(
    network: Network, game: GameState, stakes: Stakes, lessons: Lessons, notes: Notes
) -> None:
    show(game)
    view, is_draw = game.seats[stakes.seat].player_view, game.hand.phase != Phase.DISCARD
    options = scratch_candidates()
    list_candidates(options, view, view.knock_limit)
    chosen = best = weigh(options, network, view)
    if options.count > 1 and _random_below(notes, EXPLORE_ONE_IN) == 0:
        chosen = _another_option(options, best, is_draw, notes)
    option, step = options.listed[chosen], notes.each[notes.steps]
    step.seat, step.best, step.explored = stakes.seat, options.listed[best].value, chosen != best
    step.lesson = -1

    if not is_draw and options.listed[0].kind == Kind.KNOCK:  # made or not, its result is known
        result = _value_of_knock(network, game, stakes, options.listed[0])
        _teach(lessons, notes, view, options.listed[0], result)
    if option.kind == (Kind.BLIND if is_draw else Kind.WAIT):
        step.lesson = _teach(lessons, notes, view, option, 0)
    # A card taken leads to the same options again, as a discard.
    notes.steps += not is_draw or option.kind == Kind.BLIND or step.explored
    play_candidate(game, option)


@inlined
def _set_targets(lessons: Lessons, notes: Notes, seat: int, ending: int) -> None:
    target = ending / ONE
    for at in range(notes.steps - 1, -1, -1):
        step = notes.each[at]
        if step.seat == seat:
            if step.lesson >= 0:
                lessons[step.lesson].target = target
            best = step.best / ONE
            target = best if step.explored else best + TRACE * (target - best)


@compiled
def _practise_hand(
    network: Network,
    game: GameState,
    match: PracticeTable,
    for_points: bool,
    lessons: Lessons,
    notes: Notes,
) -> None:
    hand, players, features = game.hand, game.sheet.players, scratch_features()
    first = stakes_for(network, game, game.first, for_points)
    dealer = stakes_for(network, game, game.dealer, for_points)
    notes.steps = 0
    while hand.phase != Phase.OVER:
        if match.learners[players[hand.mover]]:
            _decide(network, game, first if hand.mover == game.first else dealer, lessons, notes)
        else:
            make_move(game, choose_move(game))

    winner, points, boxes = hand.winner, hand.showdown.points, hand.showdown.extra_boxes
    for stakes in (first, dealer):
        ending = ending_value(network, game, stakes, winner, hand.showdown)
        _set_targets(lessons, notes, stakes.seat, ending)
    for seat in range(game.rules.players):
        if match.learners[players[seat]]:
            worth = worth_after(network, game, seat, for_points, winner, points, boxes)
            describe_sheet(features, game, seat)
            to_come = worth - banked(game, seat, for_points)
            _add_lesson(lessons, notes, Head.SHEET.value, features, to_come)


@compiled
def practise(
    held: Weights, matches: list[PracticeTable], block: int, for_points: bool, game: GameState
) -> Lessons:
    """The lessons of a block: games, each at one of the tables, cut off after BLOCK_HANDS."""
    lessons, notes = np.empty(40 * BLOCK_HANDS, LESSON), scratch_notes()
    notes.lessons, notes.chance = 0, substream(~matches[0].setup.player_key, block)
    match = matches[0]
    for hands in range(BLOCK_HANDS):
        if hands == 0 or is_over(game.sheet):
            match = matches[_random_below(notes, len(matches))]
            begin_game(game, match.setup, block * BLOCK_HANDS + hands)
        if notes.lessons + MOST_A_HAND > len(lessons):
            lessons = np.concatenate((lessons, lessons))
        _practise_hand(held[0], game, match, for_points, lessons, notes)
        next_hand(game)
    return lessons[: notes.lessons]
