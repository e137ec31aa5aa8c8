"""The engine's way in: play a range of one table's games, and tally them.

A *block* is one set of decks, played once in each of the table's seatings. A game depends on the
keys and its own number alone, so games can be played in any order, anywhere.

A *player* is a place in the table's list of strategies. A *seat* is a place in one game, where seat
0 moves first and seat 1 deals. A *key* starts a random stream, and `substream` branches off a new
key by number. Blocks are tallied in *groups*, whose spread gives the error bars.
"""

from typing import Annotated

from gin_sim.simulator.engine.chance import substream
from gin_sim.simulator.engine.decisions import show_new_game
from gin_sim.simulator.engine.hand import clear_result, deal
from gin_sim.simulator.engine.rules import MOST_PLAYERS, NOBODY, Rules
from gin_sim.simulator.engine.scoresheet import cut, is_over, next_shuffle
from gin_sim.simulator.engine.state import GameState, Hand, Policy, Sheet
from gin_sim.simulator.engine.step import next_hand, play_hand
from gin_sim.simulator.engine.sums import GROUPS, Details, Totals, tally_game, tally_hand
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import clear_structure, copy_start, copy_structure
from gin_sim.simulator.jit.records import Ints, Structure, layout

MOST_SEATINGS = 6
_POLICY_HEAD = layout(Policy).itemsize - layout(Policy)["parameters"].itemsize


class Setup(Structure):
    rules: Rules
    policies: Annotated[list[Policy], MOST_PLAYERS]
    games_per_block: int
    has_checksum: int  # by which a game can be told from any other, when it is played again
    stretch: int  # so many blocks in a row are in one group
    who: Annotated[Ints, MOST_PLAYERS]  # by player
    # The player in each seat: by who cut highest, who cut next, and the game's place in its block.
    seatings: Annotated[Ints, MOST_PLAYERS, MOST_PLAYERS, MOST_SEATINGS, MOST_PLAYERS]
    scores: Annotated[Ints, MOST_PLAYERS]  # by player, at the start
    boxes: Annotated[Ints, MOST_PLAYERS]
    # Unrelated keys, so that nothing about the decks can be learnt from a player's stream.
    deck_key: int
    player_key: int


@inlined
def begin_game(game: GameState, setup: Setup, number: int) -> None:
    """Seat the players for the game of this number, and deal its first hand."""
    block, place = divmod(number, setup.games_per_block)
    copy_structure(game.rules, setup.rules)
    game.has_checksum = setup.has_checksum
    game.decks = substream(setup.deck_key, block)
    game.first = 0
    game.dealer = 1
    game.being_told = 0  # no seat's `after_hand` is running
    for pair in range(MOST_PLAYERS * MOST_PLAYERS):  # no two seats have yet played a hand
        game.meetings[pair] = 0
    clear_result(game.hand)

    sheet = game.sheet
    clear_structure(sheet)
    sheet.number = number
    sheet.winner = NOBODY
    cut_key = substream(game.decks, 0)  # the hands' decks have the later numbers
    highest, second = cut(game.rules.players, cut_key)
    for at in range(game.rules.players):
        seat = game.seats[at]
        player = setup.seatings[highest, second, place, at]
        seat.number = at
        sheet.players[at], sheet.scores[at] = player, setup.scores[player]
        sheet.boxes[at] = setup.boxes[player]
        policy = setup.policies[player]
        # Copy the policy's fixed fields, and only as many of its parameters as are in use.
        bytes_to_copy = max(policy.used_bytes, _POLICY_HEAD)
        copy_start(seat.policy, policy, bytes_to_copy)
        block_key = substream(setup.player_key, block)
        show_new_game(seat, game.rules, substream(block_key, at))
        # Tell this player who sits in each seat.
        for other in range(MOST_PLAYERS):
            who = setup.who[setup.seatings[highest, second, place, other]]
            seat.player_view.who[other] = who if other < game.rules.players else NOBODY
    deal(game, next_shuffle(game))


@compiled
def play_games(
    setup: Setup,
    start: int,
    stop: int,
    game: GameState,
    totals: list[Totals],
    details: Details,
    sheets: list[Sheet],
    hands: list[Hand],
) -> None:
    """Play and tally the games from number `start` up to, but not including, `stop`.

    Each game is played in `game`, which therefore holds the position if a strategy fails.
    Each game's score sheet is copied to `sheets`, and each hand to `hands`, until that list is
    full. A game's hands overwrite those of the game before.
    """
    for number in range(start, stop):
        games_a_stretch = setup.games_per_block * setup.stretch
        group = (number // games_a_stretch) % GROUPS
        counts = details.groups[group]
        begin_game(game, setup, number)
        while not is_over(game.sheet):
            play_hand(game)
            tally_hand(game, details, counts)
            if game.sheet.hands < len(hands):
                copy_structure(hands[game.sheet.hands], game.hand)
            next_hand(game)
        tally_game(game, totals[group], details, counts)
        if number - start < len(sheets):
            copy_structure(sheets[number - start], game.sheet)
