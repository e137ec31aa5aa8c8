"""What the end of a hand is worth in the game. The network learns to value score sheets too.

There are two scales. A score sheet's *worth* to a player is WIN for a game won, and is the sum of
what the sheet has already *banked* and of what the network expects to come. Within a hand, moves
have *values*, where a usual win of the hand is ONE and a usual loss is -ONE. `Stakes` turns a worth
into a value. `add_feature(features, grid, *indices)` switches on one of the network's inputs.
"""

from typing import NamedTuple

from gin_sim.simulator.engine.lookahead import scratch_game
from gin_sim.simulator.engine.rules import NOBODY, SEAT_SUM
from gin_sim.simulator.engine.scoresheet import (
    add_closing_bonuses,
    is_over,
    net_points,
    settle_hand,
)
from gin_sim.simulator.engine.showdown import Showdown, multiplier
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import copy_structure
from gin_sim.simulator.network import rows
from gin_sim.simulator.network.layers import (
    ONE,
    Features,
    Head,
    Network,
    add_feature,
    first_sums,
    scratch_features,
    value,
)

WIN = 4 * ONE  # the worth of a game won
USUAL_POINTS = 25  # for a hand
MOST_VALUE = 5 * ONE  # of an ending, either way

# Pride is worth that is added to a hand won and taken from a hand lost, so that a hand matters even
# where the game is all but decided. This is the pride of a usual hand.
PRIDE = ONE // 20
PRIDE_POINTS = 7  # it is in proportion to the hand's points plus these

# Net points are scaled by a rough size for a winner's total: the target, the game bonus, a box for
# every so many points and one more, and some points to spare.
POINTS_A_BOX = 40
SPARE_POINTS = 50

# A player's place in the next hand.
LEADS = 0
DEALS = 1
RESTS = 2
# rows.SHEET_TO_GO has a line for each of two players, then three as I play, then three as I rest.
FIRST_LINE_OF_TWO = 0
FIRST_LINE_PLAYING = 2
FIRST_LINE_RESTING = 5


class Stakes(NamedTuple):
    """A player's scale for one hand."""

    seat: int
    for_points: bool  # the player wants net points, and not wins
    middle: int  # the worth that has the value 0
    unit: int  # the worth above that which has the value ONE


@inlined
def _describe_to_go(features: Features, line: int, points: int) -> None:
    """Add the points that a player needs, as SHARES features split between the two nearest knots.

    So the network's input moves in a straight line from one knot to the next.
    """
    points = max(0, min(points, rows.KNOTS[-1] - 1))
    knot = 0
    while rows.KNOTS[knot + 1] <= points:
        knot += 1
    past_knot = points - rows.KNOTS[knot]
    between_knots = rows.KNOTS[knot + 1] - rows.KNOTS[knot]
    upper_shares = rows.SHARES * past_knot // between_knots
    for share in range(rows.SHARES):
        its_knot = knot + 1 if share < upper_shares else knot
        add_feature(features, rows.SHEET_TO_GO, line, its_knot)


@compiled
def describe_sheet(features: Features, game: GameState, seat: int) -> None:
    """List the features of the game as it stands before a hand, for the player in this seat."""
    rules = game.rules
    scores = game.sheet.scores
    has_three = int(rules.players == 3)
    if seat == game.first:
        place = LEADS
    elif seat == game.dealer:
        place = DEALS
    else:
        place = RESTS
    first_line = FIRST_LINE_OF_TWO
    if has_three:
        first_line = FIRST_LINE_RESTING if place == RESTS else FIRST_LINE_PLAYING
    # Each player's points to go have a line of the grid, from `first_line` on, in this order of
    # seats. For a player who sits out, the rival is the one who moves first.
    rival = game.dealer if place == LEADS else game.first
    third_seat = SEAT_SUM - seat - rival  # unused with two players
    seats_from_mine = seat, rival, third_seat

    # The target is described as at most HORIZON points above the top score. In a game that has
    # further to go than that, the features show only the gaps between the scores.
    top_score = 0
    for other in range(rules.players):
        top_score = max(top_score, scores[other])
    target = min(rules.target, top_score + rows.HORIZON)

    features.count = 0
    scoreless = 0  # has a bit for each player who could still be shut out
    for number in range(rules.players):
        score = scores[seats_from_mine[number]]
        _describe_to_go(features, first_line + number, target - score)
        if score == 0:
            scoreless |= 1 << number
    add_feature(features, rows.SHEET_PLACE, has_three, place, int(rules.next_dealer))
    add_feature(features, rows.SHEET_SCORELESS, scoreless)
    switches = rules.knock_limit == 0, rules.spades_double, rules.undercut_bonus > 0
    for switch, is_on in enumerate(switches):
        if is_on:
            add_feature(features, rows.SHEET_RULES, switch)


@compiled
def banked(game: GameState, seat: int, for_points: bool) -> int:
    """Return the worth that the score sheet already gives the player in this seat.

    A player who wants wins has WIN once it has won the game, and else nothing. With `for_points`,
    the worth is in proportion to its *net points*: what the others pay it, less what it pays them.
    """
    sheet = game.sheet
    rules = game.rules
    if not for_points:
        return WIN if sheet.winner == seat else 0
    net = net_points(sheet, rules, seat)
    if not is_over(sheet):
        # `net_points` is 0 until the game is won, so count the leads in score and boxes instead.
        for other in range(rules.players):
            net += sheet.scores[seat] - sheet.scores[other]
            net += rules.box_bonus * (sheet.boxes[seat] - sheet.boxes[other])
    usual_boxes = 1 + rules.target // POINTS_A_BOX
    usual_total = rules.target + rules.game_bonus + rules.box_bonus * usual_boxes + SPARE_POINTS
    # The winner gains about a total from each of the others, and a loser pays about one. So winning
    # and losing are `players` totals apart, which is scaled to WIN, as for a player who wants wins.
    return WIN * net // (usual_total * rules.players)


@compiled
def worth_after(
    network: Network,
    game: GameState,
    seat: int,
    for_points: bool,
    winner: int,
    points: int,
    extra_boxes: int,
) -> int:
    """Return the game's worth to `seat`, if `winner` won the hand with these points and boxes."""
    # The ending is scored in a spare game, which is given only the parts that scoring reads.
    after = scratch_game()
    copy_structure(after.rules, game.rules)
    copy_structure(after.sheet, game.sheet)
    after.first = game.first
    after.dealer = game.dealer
    after.hand.winner = winner
    after.hand.showdown.points = points
    after.hand.showdown.extra_boxes = extra_boxes
    settle_hand(after)
    if is_over(after.sheet):
        add_closing_bonuses(after.sheet, after.rules)
        return banked(after, seat, for_points)
    features = scratch_features()
    describe_sheet(features, after, seat)
    first_layer = first_sums(network, features)
    to_come = value(network, Head.SHEET.value, first_layer)  # the network's output for score sheets
    return banked(after, seat, for_points) + to_come


@compiled
def stakes_for(network: Network, game: GameState, seat: int, for_points: bool) -> Stakes:
    """Return a player's scale for the hand in play, from the worths of a usual win and loss."""
    points = USUAL_POINTS * multiplier(game.rules, game.hand.upcard)
    rival = game.first + game.dealer - seat  # whichever of those two is not `seat`
    won = worth_after(network, game, seat, for_points, seat, points, 0)
    lost = worth_after(network, game, seat, for_points, rival, points, 0)
    middle = (won + lost) // 2
    unit = max(won - lost, 0) // 2 + PRIDE
    return Stakes(seat, for_points, middle, unit)


@compiled
def ending_value(
    network: Network, game: GameState, stakes: Stakes, winner: int, result: Showdown
) -> int:
    """Return the value of an ending to the player of `stakes`."""
    worth = worth_after(
        network, game, stakes.seat, stakes.for_points, winner, result.points, result.extra_boxes
    )
    if winner == NOBODY:
        sign = 0
    elif winner == stakes.seat:
        sign = 1
    else:
        sign = -1
    undoubled_points = result.points // multiplier(game.rules, game.hand.upcard)
    pride = sign * PRIDE * (PRIDE_POINTS + undoubled_points) // (PRIDE_POINTS + USUAL_POINTS)
    gain = worth - stakes.middle + pride
    return max(-MOST_VALUE, min(ONE * gain // stakes.unit, MOST_VALUE))
