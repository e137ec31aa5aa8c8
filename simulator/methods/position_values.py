"""What a score position is worth: measure how single hands end, then finish games on paper.

Strong players change their play with the scores. So the hands are played in games from the table's
own start, and each is filed under who played it and roughly how many points everyone still needed.
"""

import itertools
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.blocks import Setup, begin_game
from gin_sim.simulator.engine.chance import below, substream
from gin_sim.simulator.engine.lookahead import scratch_game
from gin_sim.simulator.engine.rules import MOST_HANDS, MOST_PLAYERS, NOBODY, SEAT_SUM
from gin_sim.simulator.engine.scoresheet import (
    add_closing_bonuses,
    is_over,
    net_points,
    settle_hand,
)
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import next_hand, play_hand
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.intrinsics import copy_structure
from gin_sim.simulator.jit.records import Ints, blank
from gin_sim.simulator.job.manifest import derived_seed
from gin_sim.simulator.runner.seated_table import SeatedTable

HANDS = 48_000
QUANTILES = 512
# The error of the measured results shows in how they differ between *sections* of the hands. Each
# section has far fewer hands, so fewer quantiles describe it.
SECTIONS, SECTION_QUANTILES = 16, 64
NEEDS = (8, 18, 32, 50, 75)  # the points still needed, at which one band of scores meets the next
# A *situation* is the bands of the first player, the dealer and, more roughly, the one who rests.
BANDS, RESTING_BANDS = len(NEEDS) + 1, len(NEEDS) // 2 + 1
SITUATIONS = np.array(list(np.ndindex(BANDS, BANDS, RESTING_BANDS)))
DISTANCES = abs(SITUATIONS[:, None] - SITUATIONS).sum(axis=-1)

# By first player, dealer and situation: QUANTILES equally likely results, from the dealer's best to
# the first player's best. A result is 0 for a void hand, or the points plus one, with a minus if
# the dealer won. The order makes one random number mean the same luck in every situation.
HandResults = NDArray[np.int16]
EXTRA_BOX = 1024  # added to the points for each, and more than any hand scores


class Worth(NamedTuple):
    wins: float  # the chance of winning the game
    points: float  # the mean net points


@inlined
def _band(game: GameState, seat: int) -> int:
    band = 0
    for need in NEEDS:
        band += game.rules.target - game.sheet.scores[seat] > need
    return band


@inlined
def _situation(game: GameState) -> int:
    resting = _band(game, SEAT_SUM - game.first - game.dealer) // 2
    return RESTING_BANDS * (BANDS * _band(game, game.first) + _band(game, game.dealer)) + resting


@compiled
def log_hands(setup: Setup, game: GameState, log: Ints) -> None:
    """Fill each row of `log` with a hand's first player, dealer, situation and result."""
    games = 0
    for row in range(len(log)):
        if not games or is_over(game.sheet):
            begin_game(game, setup, games)
            games += 1
        play_hand(game)
        hand, players = game.hand, game.sheet.players
        sign = (hand.winner == hand.first) - (hand.winner == hand.dealer)
        log[row, 0], log[row, 1] = players[hand.first], players[hand.dealer]
        won = hand.showdown.points + EXTRA_BOX * hand.showdown.extra_boxes
        log[row, 2], log[row, 3] = _situation(game), sign * (won + 1)
        next_hand(game)


def starting_with(setup: Setup, first: int, dealer: int, seed: int) -> Setup:
    """A copy of `setup` whose games are independent, and all begin between these two players."""
    copy = blank(Setup)
    copy.base[0] = setup  # type: ignore[attr-defined]
    copy.games_per_block = 1
    copy.seatings[...] = first, dealer, SEAT_SUM - first - dealer
    copy.deck_key = derived_seed(seed, f"decks of {first} and {dealer}")
    copy.player_key = derived_seed(seed, f"players {first} and {dealer}")
    return copy


def measure_hands(
    seated: SeatedTable,
    hands: int = HANDS,
    seed: int | None = None,
    game: GameState | None = None,
    borrowing: int = 1,
) -> HandResults:
    """Play about `hands` hands at the table. They share no deals with the table's own games.

    `seed` is the table's by default. Threads that share a table must each bring their own `game`.
    Each situation stands on at least `borrowing` times the square root of its players' hands.
    """
    logs = _play_hands(seated, hands, seed, game)
    return _results_of(logs, seated, borrowing, QUANTILES)


def measure_hands_in_sections(seated: SeatedTable, hands: int) -> tuple[HandResults, HandResults]:
    """Return what `measure_hands` does, and the results of each section of the same hands.

    The second array has the section as an extra first axis.
    """
    logs = _play_hands(seated, hands, seed=None, game=None)
    whole = _results_of(logs, seated, 1, SECTION_QUANTILES)
    sections = []
    for part in np.array_split(logs, SECTIONS, axis=1):
        section = _results_of(part, seated, 1, SECTION_QUANTILES)
        # In a very small job, two players may not meet in a section.
        have_met = section.any(axis=(2, 3), keepdims=True)
        sections.append(np.where(have_met, section, whole))
    return _results_of(logs, seated, 1, QUANTILES), np.array(sections)


def _play_hands(seated: SeatedTable, hands: int, seed: int | None, game: GameState | None) -> Ints:
    """Return a log of hands for each pair of players that may begin a game."""
    seed = derived_seed(seated.seed if seed is None else seed, "worth")
    pairs = list(itertools.permutations(range(seated.job.seats), 2))
    logs = np.zeros((len(pairs), max(1, hands // len(pairs)), 4), np.int64)
    for (first, dealer), part in zip(pairs, logs, strict=True):
        setup = starting_with(seated.setup, first, dealer, seed)
        log_hands(setup, seated.game if game is None else game, part)
    return logs


def _results_of(logs: Ints, seated: SeatedTable, borrowing: int, quantiles: int) -> HandResults:
    pairs = itertools.permutations(range(seated.job.seats), 2)
    firsts, dealers, situations, ends = logs.reshape(-1, 4).T
    twins = np.array(seated.job.twins(seated.table))
    results = np.zeros((MOST_PLAYERS, MOST_PLAYERS, len(SITUATIONS), quantiles), np.int16)
    for first, dealer in {(twins[first], twins[dealer]) for first, dealer in pairs}:
        theirs = (twins[firsts] == first) & (twins[dealers] == dealer)
        alike = np.ix_(np.flatnonzero(twins == first), np.flatnonzero(twins == dealer))
        if theirs.any():
            results[alike] = _quantiles(situations[theirs], ends[theirs], borrowing, quantiles)
    return results


def _quantiles(situations: Ints, ends: Ints, borrowing: int, quantiles: int) -> Any:
    """Each situation's results. One that was seldom met borrows from those nearest to it."""
    values, places = np.unique(ends, return_inverse=True)
    counts = np.zeros((len(SITUATIONS), len(values)), int)  # floats would wake BLAS's threads
    np.add.at(counts, (situations, places), 1)

    within = np.zeros((len(SITUATIONS), DISTANCES.max() + 1))
    np.add.at(within, (np.arange(len(SITUATIONS))[:, None], DISTANCES), counts.sum(axis=1))
    enough = min(borrowing * isqrt(len(ends)), len(ends))
    radii = np.argmax(within.cumsum(axis=1) >= enough, axis=1)
    so_far = ((radii[:, None] >= DISTANCES) @ counts).cumsum(axis=1)

    repeats = np.diff(np.rint(quantiles * so_far / so_far[:, -1:]).astype(int), prepend=0)
    return np.repeat(np.tile(values, len(SITUATIONS)), repeats.ravel()).reshape(-1, quantiles)


@inlined
def _finish(paper: GameState, results: HandResults, key: int) -> None:
    sheet, hand, hands_before = paper.sheet, paper.hand, paper.sheet.hands
    while not is_over(sheet):
        first, dealer = sheet.players[paper.first], sheet.players[paper.dealer]
        situation = _situation(paper)
        luck = below(substream(key, sheet.hands - hands_before), results.shape[3])
        if paper.first > paper.dealer:  # so that the luck stays with a seat, whoever deals
            luck = results.shape[3] - 1 - luck
        result = results[first, dealer, situation, luck]
        hand.winner = NOBODY if result == 0 else paper.first if result > 0 else paper.dealer
        hand.showdown.extra_boxes, hand.showdown.points = divmod(abs(result) - 1, EXTRA_BOX)
        if results[first, dealer, situation, 0] == results[first, dealer, situation, -1] == 0:
            sheet.hands = MOST_HANDS - 1  # these two void every hand
        settle_hand(paper)
    add_closing_bonuses(sheet, paper.rules)


@compiled
def worth_of_ending(
    game: GameState, seat: int, results: HandResults, key: int, times: int
) -> Worth:
    """What the seat can expect, once the hand that has just ended is written on the sheet.

    It finishes the game `times` times, and leaves `game` as it was. Give two endings the same
    `key`, and they get the same luck. It reads only `rules`, `sheet`, and the hand's `first`,
    `dealer`, `winner` and `showdown`; a void hand gives the worth of the scores as they are.
    """
    paper = scratch_game()
    copy_structure(paper.rules, game.rules)
    wins = points = 0
    for number in range(times):
        copy_structure(paper.sheet, game.sheet)
        paper.first, paper.dealer = game.hand.first, game.hand.dealer
        paper.hand.winner = game.hand.winner
        copy_structure(paper.hand.showdown, game.hand.showdown)
        settle_hand(paper)
        _finish(paper, results, substream(key, number))
        wins += paper.sheet.winner == seat
        points += net_points(paper.sheet, paper.rules, seat)
    return Worth(wins / times, points / times)


def worth_of_start(seated: SeatedTable, results: HandResults, times: int) -> list[Worth]:
    """By player, for a table that starts in mid-game: what `odds` finds by playing every card."""
    start, game = seated.job.start, blank(GameState)
    assert start
    game.rules, game.sheet.players = seated.setup.rules, np.arange(MOST_PLAYERS)
    game.sheet.scores, game.sheet.boxes = seated.setup.scores, seated.setup.boxes
    game.hand.first, game.hand.dealer = start.first, start.dealer
    game.hand.winner = game.sheet.winner = NOBODY
    key = derived_seed(seated.seed, "sheets")
    return [worth_of_ending(game, seat, results, key, times) for seat in range(seated.job.seats)]
