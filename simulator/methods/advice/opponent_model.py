"""Weigh guessed hands to suit one opponent and one question, by the watched turns most like it.

The weights are those that best pick the real hand out of a line-up of guesses (noise-contrastive
estimation). Whatever the player did not tell is hidden from the watched turns too.
"""

from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.cards import DECK, NO_CARD, bit, count
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.advice import hidden_hands
from gin_sim.simulator.methods.advice.hidden_hands import BURIAL_KINDS, FEATURES
from gin_sim.simulator.methods.advice.position import Position
from gin_sim.simulator.network.clues import GUESSER
from gin_sim.simulator.network.weights import read_weights

ODDS = read_weights(str(files("gin_sim.strategies") / "champion.weights"), GUESSER)[0]
LINE_UP, STEPS, RIDGES = 6, 5, (1.0, 50.0)
PULLS, NEAR = 5, 0.25  # the most steps, and the standard deviations that are near enough
# How far a watched turn may be from the question, and still be like it.
A_TURN, A_CARD_TAKEN, A_SHARE_OF_DEADWOOD, LEAST_PIPS = 1.0, 1.0, 0.4, 4.0
# Most who ask have not passed up a knock, as the watcher often has. Such a turn is this far off.
WAITING = 2.0


class Guess(NamedTuple):
    hands: Ints
    chances: Floats
    burial_rates: Floats  # by kind: how likely an unseen card outside the hand is to be in the pile
    alike: int  # watched turns


def _forget(views: Any, knows_last: bool, named: Any, random: np.random.Generator) -> None:
    """Keep only the `named` of the opponent's discards, the pile and the cards taken.

    The guesser needs an order of discards: high ones at random, then the named ones, high first.
    """
    at = views.move_count - 1 - (views.phase == Phase.KNOCK)
    last = (knows_last & (at >= 0)) << views.moves.discard[range(len(at)), at].astype(int)
    threw = views.opponent_threw = views.opponent_threw & (named[0] | last)
    views.dead = (views.dead | 1 << (views.top_discard & 63) & DECK) & (named[1] | threw)
    views.opponent_holds &= named[2]
    views.opponent_refused, views.own_took, views.moves.taken = views.dead & ~threw, 0, NO_CARD
    views.unseen = DECK & ~(views.hand | views.dead | views.opponent_holds)
    ranks, luck = np.arange(64) % 16 / 20, random.random((len(views), 64))
    lateness = spread(threw) * (5 - ranks) + spread(last) + spread(views.unseen) * (ranks + luck)
    turns_ago = (at[:, None] - range(MOST_TURNS)).clip(0) // 2
    views.moves.discard = np.take_along_axis(np.argsort(-lateness), turns_ago, axis=1)


def _distances(views: Any, position: Position) -> Floats:
    """Squared, in units of what is still alike."""
    view, has_thrown = position.view, position.view.phase == Phase.KNOCK
    left = view.deadwood if has_thrown else deadwood(hidden_hands.ten_kept(view))
    later = (views["move_count"] + 1) // 2 - (view.move_count + 1 - has_thrown) // 2
    dearer = (views["deadwood"] - left) / max(LEAST_PIPS, A_SHARE_OF_DEADWOOD * left)
    holds = view.opponent_holds & ~position.unseen
    taken = spread(views["opponent_holds"]).sum(axis=1) - count(holds)
    return (later / A_TURN) ** 2 + dearer**2 + position.knows_took * (taken / A_CARD_TAKEN) ** 2


def spread(sets: Ints) -> Ints:
    """A row for each set of cards, with a column for each card."""
    bytes_ = np.ascontiguousarray(sets, "<i8").view(np.int8).reshape(-1, 8)
    return np.unpackbits(bytes_.view(np.uint8), axis=1, bitorder="little").view(np.int8)


def _guessed(views: Any, hands: Ints, pull: float, random: np.random.Generator) -> Floats:
    features = np.empty((*hands.shape, FEATURES))
    views.random_state = random.integers(2**63, size=len(views))
    hidden_hands.guess_hands(views, ODDS, pull, hands, features)
    return features


def _chances(features: Floats, weights: Floats) -> Floats:
    odds = np.exp((logs := features @ weights) - logs.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _fit(features: Floats) -> Floats:
    """Newton's method. The ridge is set by MacKay's rule, so noise leaves the weights near 0."""
    weights, ridge, eye = np.zeros(FEATURES), RIDGES[0], np.eye(FEATURES)
    for _ in range(STEPS):
        chances = _chances(features, weights)[..., None]
        gaps = features - (chances * features).sum(axis=1, keepdims=True)
        doubt = np.linalg.inv(((chances * gaps).swapaxes(1, 2) @ gaps).sum(axis=0) + ridge * eye)
        weights += doubt @ (gaps[:, 0].sum(axis=0) - ridge * weights)
        ridge = np.clip((eye - ridge * doubt).trace() / (weights @ weights + 1e-9), *RIDGES)
    return weights


def guess(turns: Any, position: Position, kept: int, hands: int, random: Any) -> Guess:
    """About so many `hands`, weighed by the `kept` turns that are nearest to the position."""
    view, told, distances = position.view, ~position.unseen, _distances(turns["seen"], position)
    handicaps = WAITING * turns["has_waited"] + 1e-6 * random.random(len(turns))
    nearest, pool = turns[np.argsort(distances + handicaps)[:kept]], np.zeros((hands // 8, 8), int)
    views: Any = np.rec.array(nearest["seen"])
    asked = np.rec.array(np.repeat(np.array([view]), len(pool)))
    if view.phase == Phase.KNOCK:  # so the watcher discards too
        views.hand, views.top_discard = views.hand ^ 1 << views.best_discard, views.best_discard
        views.moves.seat[range(len(views)), views.move_count] = views.seat
        views.phase, views.move_count = Phase.KNOCK, views.move_count + 1
    if position.is_remembered:
        threw, pile = view.opponent_threw, (view.dead | bit(view.top_discard)) & ~position.threw
        last = position.knows_last  # which is never forgotten, so it is no part of the share
        shares = [(count(threw & position.threw) - last) / max(count(threw) - last, 1)]
        shares += [count(pile & told) / count(pile) if pile else 1, position.knows_took]
        some = (1 << np.arange(64)) @ (random.random((len(views), 64, 3)) < shares)
        _forget(views, last, some.T, random)
        _forget(asked, last, (position.threw, told, told), random)

    line_ups, pull = nearest["theirs"][:, None] * (np.arange(LINE_UP) == 0), 0.0
    for _ in range(PULLS):  # until the guesses have about the deadwood of the real hands
        real, guessed = np.sqrt(_guessed(views, line_ups[:, :2].copy(), pull, random)[..., 0].T)
        gap = np.mean(guessed - real) / (guessed.std() + 0.1)
        pull += gap / (guessed.std() + 0.1)
        if abs(gap) < NEAR:
            break
    weights = _fit(_guessed(views, line_ups, pull, random))
    hidden_hands.count_burials(views, nearest, counts := np.zeros((2, BURIAL_KINDS), np.int64))
    rates = (counts[1] + (counts[1].sum() + 1) / (counts.sum() + 2)) / (counts.sum(axis=0) + 1)
    chances = _chances(_guessed(asked, pool, pull, random).reshape(pool.size, -1), weights)
    return Guess(pool.ravel(), chances, rates, int((distances <= 1).sum()))
