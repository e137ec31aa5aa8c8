"""What the end of a hand is worth in the game. The network learns to value score sheets too."""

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
from gin_sim.simulator.network.network import (
    ONE,
    Features,
    Head,
    Network,
    add_feature,
    first_sums,
    scratch_features,
    value,
)

WIN = 4 * ONE  # a game won
USUAL_POINTS = 25
PRIDE = ONE // 20  # so that a hand is worth winning even where the game is all but decided
MOST_WORTH = 5 * ONE


class Stakes(NamedTuple):
    """A player's scale for one hand, on which a usual win is 1 and a usual loss is -1."""

    seat: int
    for_points: bool
    middle: int
    unit: int


@inlined
def _note_to_go(features: Features, whose: int, points: int) -> None:
    points, knot = max(0, min(points, rows.KNOTS[-1] - 1)), 0
    while rows.KNOTS[knot + 1] <= points:
        knot += 1
    upper = rows.SHARES * (points - rows.KNOTS[knot]) // (rows.KNOTS[knot + 1] - rows.KNOTS[knot])
    for share in range(rows.SHARES):
        add_feature(features, rows.SHEET_TO_GO + whose * len(rows.KNOTS) + knot + (share < upper))


@compiled
def describe_sheet(features: Features, game: GameState, seat: int) -> None:
    """The game as it stands before a hand, for the player in this seat."""
    rules, three = game.rules, int(game.rules.players == 3)
    place = 0 if seat == game.first else 1 if seat == game.dealer else 2
    rival = game.dealer if seat == game.first else game.first
    features.count = scoreless = lead = 0
    for at in range(rules.players):
        lead = max(lead, game.sheet.scores[at])
    target = min(rules.target, lead + rows.HORIZON)
    for at in range(rules.players):
        score = game.sheet.scores[(seat, rival, SEAT_SUM - seat - rival)[at]]
        _note_to_go(features, at + three * (5 if place == 2 else 2), target - score)
        scoreless += (score == 0) << at
    add_feature(features, rows.SHEET_PLACE + 9 * three + 3 * place + rules.next_dealer)
    add_feature(features, rows.SHEET_SCORELESS + scoreless)
    facts = rules.knock_limit == 0, rules.spades_double, rules.undercut_bonus > 0
    for fact, holds in enumerate(facts):
        if holds:
            add_feature(features, rows.SHEET_RULES + fact)


@compiled
def banked(game: GameState, seat: int, for_points: bool) -> int:
    """What the sheet already gives a player: the game, or net points."""
    sheet, rules = game.sheet, game.rules
    if not for_points:
        return WIN * (sheet.winner == seat)
    net = net_points(sheet, rules, seat)
    for other in range(0 if is_over(sheet) else rules.players):
        net += sheet.scores[seat] - sheet.scores[other]
        net += rules.box_bonus * (sheet.boxes[seat] - sheet.boxes[other])
    usual = rules.target + rules.game_bonus + rules.box_bonus * (1 + rules.target // 40) + 50
    return WIN * net // (usual * rules.players)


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
    """What the game would be worth to a player, if the hand in play ended so."""
    after, features = scratch_game(), scratch_features()
    copy_structure(after.rules, game.rules)
    copy_structure(after.sheet, game.sheet)
    after.first, after.dealer = game.first, game.dealer
    after.hand.winner, after.hand.showdown.points = winner, points
    after.hand.showdown.extra_boxes = extra_boxes
    settle_hand(after)
    if is_over(after.sheet):
        add_closing_bonuses(after.sheet, after.rules)
        return banked(after, seat, for_points)
    describe_sheet(features, after, seat)
    to_come = value(network, Head.SHEET.value, first_sums(network, features))
    return banked(after, seat, for_points) + to_come


@compiled
def stakes_for(network: Network, game: GameState, seat: int, for_points: bool) -> Stakes:
    points = USUAL_POINTS * multiplier(game.rules, game.hand.upcard)
    won = worth_after(network, game, seat, for_points, seat, points, 0)
    lost = worth_after(network, game, seat, for_points, game.first + game.dealer - seat, points, 0)
    return Stakes(seat, for_points, (won + lost) // 2, max(won - lost, 0) // 2 + PRIDE)


@compiled
def ending_value(
    network: Network, game: GameState, stakes: Stakes, winner: int, result: Showdown
) -> int:
    """The value of an ending, on the scale of the values of options."""
    points, boxes = result.points, result.extra_boxes
    worth = worth_after(network, game, stakes.seat, stakes.for_points, winner, points, boxes)
    sign = 0 if winner == NOBODY else 1 if winner == stakes.seat else -1
    plain = 7 + points // multiplier(game.rules, game.hand.upcard)
    gain = worth - stakes.middle + sign * PRIDE * plain // (7 + USUAL_POINTS)
    return max(-MOST_WORTH, min(ONE * gain // stakes.unit, MOST_WORTH))
