"""One game: the cut, who plays each hand, the scores and the closing bonuses.

Two seats play each hand: `game.first`, which moves first, and `game.dealer`. Any third player sits
out. A *box* is a mark for a hand won, and earns a bonus at the end. A loser who has scored nothing
is *shut out*.
"""

from gin_sim.simulator.engine.cards import rank_of, suit_of
from gin_sim.simulator.engine.chance import Stock, draw_card, substream
from gin_sim.simulator.engine.hand import open_deck
from gin_sim.simulator.engine.rules import (
    MOST_HANDS,
    MOST_PLAYERS,
    NOBODY,
    SEAT_SUM,
    NextDealer,
    Rules,
    ShutoutPaidBy,
)
from gin_sim.simulator.engine.state import GameState, Sheet
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import scratch

scratch_stock = scratch(Stock)


@compiled
def cut(players: int, shuffle: int) -> tuple[int, int]:
    """Return who draws the highest card and who the next: the first to move, and the dealer."""
    deck = scratch_stock()
    open_deck(deck, shuffle)
    first = dealer = NOBODY
    highest = second = -1
    for player in range(players):
        card = draw_card(deck)
        height = 4 * rank_of(card) + suit_of(card)  # by rank, with the four suits breaking ties
        if height > highest:
            dealer = first
            second = highest
            first = player
            highest = height
        elif height > second:
            dealer = player
            second = height
    return first, dealer


@inlined
def next_shuffle(game: GameState) -> int:
    """Return the next deck's key, which goes by the two seats and the count of their meetings.

    So the luck stays with the same seats when a block's games take different courses.
    """
    pair = MOST_PLAYERS * game.first + game.dealer
    game.meetings[pair] += 1
    return substream(game.decks, MOST_PLAYERS * MOST_PLAYERS * game.meetings[pair] + pair)


@inlined
def is_over(sheet: Sheet) -> bool:
    return sheet.winner != NOBODY or sheet.hands == MOST_HANDS


@inlined
def settle_hand(game: GameState) -> None:
    """Write the finished hand on the sheet, and seat the players for the next."""
    sheet = game.sheet
    rules = game.rules
    winner = game.hand.winner
    sheet.hands += 1
    if winner == NOBODY:
        return  # the same dealer deals to the same opponent
    sheet.scores[winner] += game.hand.showdown.points
    sheet.boxes[winner] += 1 + game.hand.showdown.extra_boxes
    if sheet.scores[winner] >= rules.target:
        sheet.winner = winner

    loser = game.first + game.dealer - winner  # whichever of the two did not win
    # The winner's next opponent is the player who sat out, or with two players the loser again.
    # SEAT_SUM is the sum of the three seats' numbers, so taking two away leaves the third.
    incoming = SEAT_SUM - winner - loser if rules.players == 3 else loser
    if rules.next_dealer == NextDealer.WINNER:
        game.first, game.dealer = incoming, winner
    elif rules.next_dealer == NextDealer.LOSER_SEAT:  # the loser deals, or whoever replaces it
        game.first, game.dealer = winner, incoming
    else:  # the deal alternates
        game.first, game.dealer = game.dealer, game.first


@inlined
def is_shut_out(sheet: Sheet, seat: int) -> bool:
    return sheet.winner != NOBODY and sheet.scores[seat] == 0


@compiled
def add_closing_bonuses(sheet: Sheet, rules: Rules) -> None:
    """Work out the final scores. A game that nobody won has no bonuses."""
    decided = sheet.winner != NOBODY
    shutouts = 0
    for seat in range(rules.players):
        boxes = sheet.boxes[seat] if decided else 0
        sheet.final_scores[seat] = sheet.scores[seat] + rules.box_bonus * boxes
        shutouts += is_shut_out(sheet, seat)
    if decided:
        shutouts_paid = shutouts if rules.shutout_per_player else min(shutouts, 1)
        sheet.final_scores[sheet.winner] += rules.game_bonus + rules.shutout_bonus * shutouts_paid
        if shutouts and rules.shutout_doubles:
            sheet.final_scores[sheet.winner] *= 2


@inlined
def _total_against(sheet: Sheet, rules: Rules, seat: int, other: int) -> int:
    """Return the seat's total as `other` settles with it, perhaps without a third's shutout."""
    if seat != sheet.winner or rules.shutout_paid_by == ShutoutPaidBy.ALL:
        return sheet.final_scores[seat]
    total = sheet.scores[seat] + rules.box_bonus * sheet.boxes[seat] + rules.game_bonus
    if is_shut_out(sheet, other):
        return (total + rules.shutout_bonus) * (2 if rules.shutout_doubles else 1)
    return total


@inlined
def owed(sheet: Sheet, rules: Rules, seat: int, other: int) -> int:
    """Return what `other` pays the seat at settlement: the difference of their totals."""
    return _total_against(sheet, rules, seat, other) - _total_against(sheet, rules, other, seat)


@inlined
def net_points(sheet: Sheet, rules: Rules, seat: int) -> int:
    net = 0
    for other in range(rules.players):
        net += owed(sheet, rules, seat, other)
    return 0 if sheet.winner == NOBODY else net
