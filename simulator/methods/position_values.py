"""What a score position is worth: measure how single hands end, then finish games on paper.

To finish a game *on paper* is to play no card: each hand's result is drawn from those that were
measured, and written on the score sheet.

Strong players change their play with the scores. So the hands are played in games from the table's
own start, and each is filed under who played it and its *situation*, which is roughly how many
points everyone still needed. A *player* is a strategy's number at the table, and a *seat* is its
place in one game. *Twins* are players with the same strategy and parameters.
"""

import itertools
from math import isqrt
from typing import NamedTuple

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
SECTIONS = 16
SECTION_QUANTILES = 64

NEEDS = (8, 18, 32, 50, 75)  # the points still needed, at which one band of scores meets the next
BANDS = len(NEEDS) + 1
RESTING_BANDS = BANDS // 2  # for the player who sits out, two bands count as one
# A row for each situation, with the bands of the first player, the dealer and the one who sits out.
SITUATIONS = np.array(list(np.ndindex(BANDS, BANDS, RESTING_BANDS)))
# By situation and situation: how many steps of one band they are apart.
DISTANCES = abs(SITUATIONS[:, None] - SITUATIONS).sum(axis=-1)
NEAREST_FIRST = DISTANCES.argsort(axis=1)  # by situation: all the situations, in that order

# By first player, dealer and situation: equally likely results, from the dealer's best to the first
# player's best. A *result* is 0 for a void hand, or the points plus one, with a minus if the dealer
# won. The order makes one random number mean the same luck in every situation.
HandResults = NDArray[np.int16]
# A result's points have this much added for each extra box. It is more than any hand scores, so
# `divmod` separates the boxes from the points again.
EXTRA_BOX = 1024
_FIRST, _DEALER, _SITUATION, _RESULT = _LOG_COLUMNS = range(4)


class Worth(NamedTuple):
    wins: float  # the chance of winning the game
    points: float  # the mean net points


@inlined
def _band(game: GameState, seat: int) -> int:
    """Return the band of the seat's score, from 0 for one that has nearly won."""
    still_needed = game.rules.target - game.sheet.scores[seat]
    band = 0
    for need in NEEDS:
        band += still_needed > need
    return band


@inlined
def _situation(game: GameState) -> int:
    """Return the row of SITUATIONS that the game stands in."""
    first_band = _band(game, game.first)
    dealer_band = _band(game, game.dealer)
    resting_band = _band(game, SEAT_SUM - game.first - game.dealer) // 2
    return RESTING_BANDS * (BANDS * first_band + dealer_band) + resting_band


@compiled
def log_hands(setup: Setup, game: GameState, log: Ints) -> None:
    """Play a hand for each row of `log`, and write its first player, dealer, situation and result.

    When a game ends, the next begins. The comment on `HandResults` says how a result is encoded.
    """
    hand = game.hand
    games = 0
    for row in range(len(log)):
        if games == 0 or is_over(game.sheet):
            begin_game(game, setup, games)
            games += 1
        play_hand(game)

        winnings = hand.showdown.points + EXTRA_BOX * hand.showdown.extra_boxes
        size_of_result = winnings + 1  # The 1 tells a win of no points from a void hand.
        if hand.winner == NOBODY:
            log[row, _RESULT] = 0
        elif hand.winner == hand.first:
            log[row, _RESULT] = size_of_result
        else:
            log[row, _RESULT] = -size_of_result
        log[row, _FIRST] = game.sheet.players[hand.first]
        log[row, _DEALER] = game.sheet.players[hand.dealer]
        # The scores are still those from before the hand, until `next_hand` adds its points.
        log[row, _SITUATION] = _situation(game)
        next_hand(game)


def starting_with(setup: Setup, first: int, dealer: int, seed: int) -> Setup:
    """Return a copy of `setup` whose games are independent, and all begin between these players."""
    copy = blank(Setup)
    copy.base[0] = setup  # type: ignore[attr-defined]  # `base` is the array that holds the copy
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
    """Play about `hands` hands at the table, and return their results.

    They share no deals with the table's own games. `seed` is the table's by default. Threads that
    share a table must each bring their own `game`. Each situation stands on at least `borrowing`
    times the square root of the number of hands that its two players played.
    """
    seed = seated.seed if seed is None else seed
    game = seated.game if game is None else game
    logs = _play_hands(seated, hands, seed, game)
    return _results_of(logs, seated, QUANTILES, borrowing)


def measure_hands_in_sections(seated: SeatedTable, hands: int) -> tuple[HandResults, HandResults]:
    """Return what `measure_hands` does, and the results of each section of the same hands.

    The second array has the section as an extra first axis.
    """
    logs = _play_hands(seated, hands, seated.seed, seated.game)
    of_all_hands = _results_of(logs, seated, SECTION_QUANTILES)
    sections = []
    for part in np.array_split(logs, SECTIONS, axis=1):
        section = _results_of(part, seated, SECTION_QUANTILES)
        # In a very small job, two players may not meet in a section.
        have_met = section.any(axis=(2, 3), keepdims=True)
        sections.append(np.where(have_met, section, of_all_hands))
    return _results_of(logs, seated, QUANTILES), np.array(sections)


def _pairs(seated: SeatedTable) -> list[tuple[int, int]]:
    """Return each first player with each dealer."""
    return list(itertools.permutations(range(seated.job.seats), 2))


def _play_hands(seated: SeatedTable, hands: int, seed: int, game: GameState) -> Ints:
    """Return logs of the shape (pairs, hands each, 4). Each pair begins the games of its log."""
    own_seed = derived_seed(seed, "worth")
    pairs = _pairs(seated)
    hands_each = max(1, hands // len(pairs))
    logs = np.zeros((len(pairs), hands_each, len(_LOG_COLUMNS)), np.int64)
    for (first, dealer), log in zip(pairs, logs, strict=True):
        log_hands(starting_with(seated.setup, first, dealer, own_seed), game, log)
    return logs


def _results_of(logs: Ints, seated: SeatedTable, quantiles: int, borrowing: int = 1) -> HandResults:
    """Return the `HandResults` of the logged hands. Twins pool their hands, and share the results.

    `borrowing` is as for `measure_hands`.
    """
    row_by_hand = logs.reshape(-1, len(_LOG_COLUMNS))
    firsts, dealers, situations, hand_results = row_by_hand.T
    # By player, this is a number that twins share: the lowest of their own numbers.
    strategy_of = np.array(seated.job.twins(seated.table))
    meetings = {(strategy_of[first], strategy_of[dealer]) for first, dealer in _pairs(seated)}

    results = np.zeros((MOST_PLAYERS, MOST_PLAYERS, len(SITUATIONS), quantiles), np.int16)
    for first_strategy, dealer_strategy in meetings:
        has_this_first = strategy_of[firsts] == first_strategy  # by hand
        has_this_dealer = strategy_of[dealers] == dealer_strategy
        is_theirs = has_this_first & has_this_dealer
        if not is_theirs.any():
            continue
        pooled = _quantiles(situations[is_theirs], hand_results[is_theirs], quantiles, borrowing)
        twins_of_first = np.flatnonzero(strategy_of == first_strategy)
        twins_of_dealer = np.flatnonzero(strategy_of == dealer_strategy)
        every_pairing = np.ix_(twins_of_first, twins_of_dealer)
        results[every_pairing] = pooled
    return results


def _quantiles(situations: Ints, hand_results: Ints, quantiles: int, borrowing: int) -> Ints:
    """Return equally likely results in order, of the shape (situations, quantiles).

    The first two arguments have an entry for each hand. This is a nearest-neighbour estimate: a
    situation that was seldom met borrows the hands of those nearest to it.
    """
    values, value_numbers = np.unique(hand_results, return_inverse=True)
    counts = np.zeros((len(SITUATIONS), len(values)), np.int32)
    np.add.at(counts, (situations, value_numbers), 1)

    enough = min(borrowing * isqrt(len(hand_results)), len(hand_results))
    neighbours = _neighbours(counts.sum(axis=1), enough).astype(np.int32)
    # `@` is slow for integers, and for floats it would wake BLAS's threads.
    pooled_counts = np.einsum("sn,nv->sv", neighbours, counts)

    # Each value is repeated in proportion to its count. Running totals are rounded, and not the
    # counts themselves, so that every situation comes to exactly `quantiles`.
    running = pooled_counts.cumsum(axis=1)
    running_quantiles = np.rint(quantiles * running / running[:, -1:]).astype(int)
    repeats = np.diff(running_quantiles, prepend=0)
    values_by_situation = np.tile(values, len(SITUATIONS))
    return np.repeat(values_by_situation, repeats.ravel()).reshape(len(SITUATIONS), quantiles)


def _neighbours(hands_by_situation: Ints, enough: int) -> NDArray[np.bool_]:
    """Mark, in each situation's row, those within the least distance that has `enough` hands."""
    hands_so_far = hands_by_situation[NEAREST_FIRST].cumsum(axis=1)
    last_needed = np.argmax(hands_so_far >= enough, axis=1)  # its place among the nearest
    rows = np.arange(len(SITUATIONS))
    radii = DISTANCES[rows, NEAREST_FIRST[rows, last_needed]]
    return radii[:, None] >= DISTANCES


@inlined
def _finish(paper: GameState, results: HandResults, key: int) -> None:
    """Finish the game on paper. `key` is the seed of the luck of each hand from here on."""
    sheet = paper.sheet
    hand = paper.hand
    hands_before = sheet.hands
    quantiles = results.shape[-1]
    while not is_over(sheet):
        first = sheet.players[paper.first]
        dealer = sheet.players[paper.dealer]
        situation = _situation(paper)
        hands_on_paper = sheet.hands - hands_before
        random_state = substream(key, hands_on_paper)
        luck = below(random_state, quantiles)  # a random quantile
        # A high quantile favours the first player. Mirror it where need be, so that a high random
        # number always favours the lower of the two seats, whoever deals.
        if paper.first > paper.dealer:
            luck = quantiles - 1 - luck

        result = results[first, dealer, situation, luck]
        winner_unless_void = paper.first if result > 0 else paper.dealer
        hand.winner = NOBODY if result == 0 else winner_unless_void
        winnings = abs(result) - 1  # For a void hand this means nothing, and is never scored.
        hand.showdown.extra_boxes, hand.showdown.points = divmod(winnings, EXTRA_BOX)

        dealers_best = results[first, dealer, situation, 0]
        first_players_best = results[first, dealer, situation, -1]
        if dealers_best == 0 and first_players_best == 0:
            # Every result here is void, so the scores can never change. Skip to the last hand that
            # a game may have.
            sheet.hands = MOST_HANDS - 1
        settle_hand(paper)
    add_closing_bonuses(sheet, paper.rules)


@compiled
def worth_of_ending(
    game: GameState, seat: int, results: HandResults, key: int, times: int
) -> Worth:
    """Return what the seat can expect, once the hand that has just ended is written on the sheet.

    The game is finished on paper `times` times, in a copy. `key` is the seed of those games, so two
    endings with the same key get the same luck. A void hand gives the worth of the present scores.

    Of `game`, only these are read: `rules`, `sheet`, and the hand's `first`, `dealer`, `winner` and
    `showdown`.
    """
    paper = scratch_game()
    copy_structure(paper.rules, game.rules)
    wins = points = 0
    for number in range(times):
        copy_structure(paper.sheet, game.sheet)
        paper.first = game.hand.first
        paper.dealer = game.hand.dealer
        paper.hand.winner = game.hand.winner
        copy_structure(paper.hand.showdown, game.hand.showdown)
        settle_hand(paper)  # This writes the hand that has just ended on the sheet.

        key_of_game = substream(key, number)
        _finish(paper, results, key_of_game)
        if paper.sheet.winner == seat:
            wins += 1
        points += net_points(paper.sheet, paper.rules, seat)
    return Worth(wins / times, points / times)


def worth_of_start(seated: SeatedTable, results: HandResults, times: int) -> list[Worth]:
    """Return each player's worth at a table that starts in mid-game.

    This estimates on paper what the `odds` command measures in real games. `worth_of_ending` needs
    a hand that has ended, so it is given a void hand, which changes neither scores nor dealer.
    """
    start = seated.job.start
    assert start
    game = blank(GameState)
    game.rules = seated.setup.rules
    game.sheet.players = np.arange(MOST_PLAYERS)  # Player N sits in seat N.
    game.sheet.scores = seated.setup.scores
    game.sheet.boxes = seated.setup.boxes
    game.sheet.winner = NOBODY
    game.hand.first = start.first
    game.hand.dealer = start.dealer
    game.hand.winner = NOBODY
    key = derived_seed(seated.seed, "sheets")
    return [worth_of_ending(game, seat, results, key, times) for seat in range(seated.job.seats)]
