"""Play hands by the network, and turn them into lessons: a position, and what it proved worth.

The method is that of TD-Gammon (Tesauro): the position that each chosen move leaves is taught a
blend of the best value at the player's next decision and of what followed from there.

A *learner* is a player for whom the network moves. A *candidate* is a whole way to end its turn: a
BLIND draw, or a discard and then a KNOCK or a WAIT. If there is a knock it is listed first, and a
blind draw last. Values are integers, where a usual win of the hand is ONE, and a player's `Stakes`
put the hand's ending on that scale. A lesson's target is a float, where a usual win is 1.

To *explore* is to choose another candidate than the best, at random. The network has a *head* for
each kind of position that it values, and the SHEET head values the score sheet between hands.
`scratch_notes` and the like give room for a structure, whose fields are not yet set.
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
TRACE = 0.3  # the share of a target that comes from beyond the next decision
EXPLORE_ONE_IN = 25  # decisions
MOST_A_HAND = 4 * MOST_TURNS  # lessons, or decisions
ROOM_A_HAND = 40  # lessons that are allowed for at first. The room doubles if it runs short
NO_LESSON = -1

LESSON = np.dtype(
    [
        ("target", np.float32),
        ("head", np.int16),  # of the network
        ("count", np.int16),  # of the position's features
        ("rows", np.uint16, (MOST_FEATURES,)),  # those features
    ]
)
Lessons = Any  # an array of them


class Decision(Structure):
    """A decision of a learner's."""

    seat: int
    best: int  # the value of its best candidate
    explored: bool  # it chose another
    lesson: int  # the number of the lesson that awaits its target, or NO_LESSON


class Notes(Structure):
    """What is kept while a block is played."""

    lesson_count: int
    random_state: int
    decision_count: int
    decisions: Annotated[list[Decision], MOST_A_HAND]  # of the hand in play


class PracticeTable(Structure):
    """One of the tables that the learner practises at."""

    setup: Setup
    learners: Annotated[Ints, MOST_PLAYERS]  # by player: 1 if the network plays for it


scratch_notes = scratch(Notes)
scratch_showdown = scratch(Showdown)


@inlined
def _random_below(notes: Notes, bound: int) -> int:
    notes.random_state = advance(notes.random_state)
    return below(notes.random_state, bound)


@inlined
def _add_lesson(lessons: Lessons, notes: Notes, head: int, features: Features, value: int) -> int:
    """Add the lesson that a position with these features has this value. Return its number."""
    number = notes.lesson_count
    notes.lesson_count += 1
    lesson = lessons[number]
    lesson.head = head
    lesson.target = value / ONE
    lesson.count = features.count
    for place in range(features.count):
        lesson.rows[place] = features.rows[place]
    return number


@compiled
def _teach(lessons: Lessons, notes: Notes, view: View, candidate: Candidate, value: int) -> int:
    """Add the lesson that a candidate has this value, and return its number."""
    tells = read_opponent(view)
    features = scratch_features()
    features.count = 0
    describe_setting(features, view, tells)
    describe_candidate(features, view, tells, candidate.kind, candidate.kept, candidate.thrown)
    return _add_lesson(lessons, notes, head_for(candidate), features, value)


@inlined
def _value_of_knock(network: Network, game: GameState, stakes: Stakes, knock: Candidate) -> int:
    """Return what a knock would really bring, against the cards that the opponent holds."""
    knocker, rival = mover_and_rival(game)
    result = scratch_showdown()
    show_down(result, knock.kept, rival.cards, game.rules, game.hand.upcard)
    winner = rival.number if result.outcome == Outcome.UNDERCUT else knocker.number
    return ending_value(network, game, stakes, winner, result)


@inlined
def _explore(candidates: Candidates, best: int, is_draw: bool, notes: Notes) -> int:
    """Return the place of another candidate than the best.

    For a draw, it gives the other answer. For a discard, it is the better of two random ones.
    """
    last = candidates.count - 1
    if is_draw and candidates.listed[last].kind == Kind.BLIND:
        return last if best != last else 0
    # Each pick is among one fewer than there are, and then steps over the best.
    one = _random_below(notes, last)
    if one >= best:
        one += 1
    other = _random_below(notes, last)
    if other >= best:
        other += 1
    return one if candidates.listed[one].value > candidates.listed[other].value else other


@compiled
def _decide(
    network: Network, game: GameState, stakes: Stakes, lessons: Lessons, notes: Notes
) -> None:
    """Make a learner's draw, or its discard and any knock. Note the decision and its lessons."""
    show(game)  # This brings the learner's view up to date.
    view = game.seats[stakes.seat].player_view
    is_draw = game.hand.phase != Phase.DISCARD
    candidates = scratch_candidates()
    list_candidates(candidates, view, view.knock_limit)
    best = weigh(candidates, network, view)  # This values them all, and gives the best one's place.
    explores = candidates.count > 1 and _random_below(notes, EXPLORE_ONE_IN) == 0
    place = _explore(candidates, best, is_draw, notes) if explores else best
    chosen = candidates.listed[place]

    # The opponent's cards show what a knock would bring, even if the learner does not knock. So the
    # lesson of a knock gets its target at once.
    first = candidates.listed[0]
    can_knock_now = not is_draw and first.kind == Kind.KNOCK
    if can_knock_now:
        knock_value = _value_of_knock(network, game, stakes, first)
        _teach(lessons, notes, view, first, knock_value)

    # A move that lets the hand go on gets a lesson too. A take of the top discard is the exception,
    # because the learner will weigh the same candidates again when it discards.
    is_take = is_draw and chosen.kind != Kind.BLIND
    lesson = NO_LESSON
    if not is_take and chosen.kind != Kind.KNOCK:
        value_for_now = 0  # `_set_targets` sets the real target when the hand ends.
        lesson = _teach(lessons, notes, view, chosen, value_for_now)

    # A take is not noted either, as its discard will be. But `_set_targets` must know of every move
    # that explores, so a take that explores is noted.
    if explores or not is_take:
        decision = notes.decisions[notes.decision_count]
        decision.seat = stakes.seat
        decision.best = candidates.listed[best].value
        decision.explored = explores
        decision.lesson = lesson
        notes.decision_count += 1
    play_candidate(game, chosen)


@inlined
def _set_targets(lessons: Lessons, notes: Notes, seat: int, ending: int) -> None:
    """Give one seat's lessons their targets, going back from the value of the hand's ending.

    This is TD(lambda), with TRACE as lambda. What followed an exploring move says nothing of the
    best move, so at such a decision the target starts again from the best candidate's value.
    """
    target = ending / ONE
    for number in range(notes.decision_count - 1, -1, -1):
        decision = notes.decisions[number]
        if decision.seat != seat:
            continue
        if decision.lesson != NO_LESSON:
            lessons[decision.lesson].target = target
        best = decision.best / ONE
        target = best if decision.explored else best + TRACE * (target - best)


@compiled
def _practise_hand(
    network: Network,
    game: GameState,
    table: PracticeTable,
    for_points: bool,
    lessons: Lessons,
    notes: Notes,
) -> None:
    """Play the hand that has been dealt, and add the lessons of its moves and its score sheet."""
    hand = game.hand
    players = game.sheet.players  # by seat
    # The two seats in the hand are `game.first`, who is the dealer's opponent, and `game.dealer`.
    firsts_stakes = stakes_for(network, game, game.first, for_points)
    dealers_stakes = stakes_for(network, game, game.dealer, for_points)
    notes.decision_count = 0
    while hand.phase != Phase.OVER:
        is_learner_to_move = table.learners[players[hand.mover]]
        if is_learner_to_move:
            movers_stakes = firsts_stakes if hand.mover == game.first else dealers_stakes
            _decide(network, game, movers_stakes, lessons, notes)
        else:
            make_move(game, choose_move(game))

    result = hand.showdown
    for stakes in (firsts_stakes, dealers_stakes):
        ending = ending_value(network, game, stakes, hand.winner, result)
        _set_targets(lessons, notes, stakes.seat, ending)

    # Add a lesson about the score sheet, which does not have this hand's points yet. The target is
    # the game's worth after the hand, less the *banked* worth that the sheet's scores already give.
    # The network has to foresee only that difference.
    features = scratch_features()
    for seat in range(game.rules.players):
        if table.learners[players[seat]]:
            worth = worth_after(
                network, game, seat, for_points, hand.winner, result.points, result.extra_boxes
            )
            to_come = worth - banked(game, seat, for_points)
            describe_sheet(features, game, seat)
            _add_lesson(lessons, notes, Head.SHEET.value, features, to_come)


@compiled
def practise(
    held: Weights, tables: list[PracticeTable], block: int, for_points: bool, game: GameState
) -> Lessons:
    """Return the lessons of a block: games, each at a random table, cut off after BLOCK_HANDS.

    `held` is an array that holds the one network to play by. The block's number decides its deals
    and its random moves.
    """
    network = held[0]
    lessons = np.empty(ROOM_A_HAND * BLOCK_HANDS, LESSON)
    notes = scratch_notes()
    notes.lesson_count = 0
    # The players' random streams come from `player_key`. Flipping its bits gives a separate stream.
    practice_key = ~tables[0].setup.player_key
    notes.random_state = substream(practice_key, block)
    table = tables[0]  # The first pass of the loop replaces this with a random table.
    for hands_played in range(BLOCK_HANDS):
        if hands_played == 0 or is_over(game.sheet):
            table = tables[_random_below(notes, len(tables))]
            # A game is numbered by its first hand, so no two blocks share a game's number.
            game_number = block * BLOCK_HANDS + hands_played
            begin_game(game, table.setup, game_number)
        if notes.lesson_count + MOST_A_HAND > len(lessons):
            # Double the room. New lessons will overwrite the second copy.
            lessons = np.concatenate((lessons, lessons))
        _practise_hand(network, game, table, for_points, lessons, notes)
        next_hand(game)
    return lessons[: notes.lesson_count]
