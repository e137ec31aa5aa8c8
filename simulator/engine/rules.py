"""The rules as the engine is given them. They are data, so changing one compiles nothing."""

from enum import IntEnum

from gin_sim.simulator.jit.records import Structure

MOST_PLAYERS = 3
SEAT_SUM = 0 + 1 + 2  # less two seats, it leaves the third
MOST_DEADWOOD_TO_KNOCK = 10
STOCK_FLOOR = 2  # the last two cards are never drawn
MOST_TURNS = 100  # two players could pass discards back and forth for ever
MOST_HANDS = 10_000  # and could void every hand
MOST_BONUS = 200  # bounds a hand's points, and so the size of the tallies
LIMIT_FROM_UPCARD = -1
NOBODY = -1


class Opening(IntEnum):
    """How a hand begins."""

    STOCK = 0
    OFFER = 1


class NextDealer(IntEnum):
    """Who deals after a hand that was won."""

    WINNER = 0
    LOSER_SEAT = 1
    ALTERNATE = 2


class Tie(IntEnum):
    """Who wins a knock with equal deadwood."""

    DEFENDER = 0
    KNOCKER = 1


class AceUpcard(IntEnum):
    """What an ace allows, where the upcard sets the knock limit."""

    GIN_ONLY = 0
    ONE = 1


class ShutoutPaidBy(IntEnum):
    """Who pays for a shutout when the game is settled."""

    ALL = 0
    SHUT_OUT = 1


class Outcome(IntEnum):
    """How a hand ended."""

    KNOCK = 0
    UNDERCUT = 1
    GIN = 2
    VOID = 3


class Rules(Structure):
    """The options that `gin-sim rules` lists."""

    players: int
    knock_limit: int
    """-1 where the upcard sets it. `view.knock_limit` is the limit in force."""
    opening: Opening
    knocker_lays_off: bool
    gin_bonus: int
    big_gin_bonus: int
    undercut_bonus: int
    spades_double: bool
    next_dealer: NextDealer
    target: int
    game_bonus: int
    box_bonus: int
    shutout_bonus: int
    shutout_per_player: bool
    last_discard: bool
    shutout_doubles: bool
    tie: Tie
    ace_upcard: AceUpcard
    shutout_paid_by: ShutoutPaidBy
    gin_boxes: int
    undercut_boxes: int
