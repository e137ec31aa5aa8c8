"""The opponent when none is named: one who holds the hands that `search` would guess."""

from functools import cache
from typing import Any

import numpy as np

from gin_sim.simulator.engine.cards import NO_CARD, Card, Cards, bit, count, each, rank_of
from gin_sim.simulator.engine.view import Phase, View, random_below
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import Ints
from gin_sim.simulator.methods.advice.lines import Deals
from gin_sim.simulator.methods.advice.position import Position, copy_of
from gin_sim.simulator.methods.advice.story import OPPONENT
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.compiler import compiled_built_in
from gin_sim.simulator.plugins.strategy import Strategy, make_strategy

ACE_WEIGHT = 3  # how often an ace is discarded, where each rank above it is one more


@cache
def quick_expert() -> Strategy:
    """The player of `search`'s imagined hands."""
    search = catalogue.built_in_module("search")
    decisions = {
        "draw": search["expert"].draw,
        "discard": search["quick_discard"],
        "knock": search["quick_knock"],
    }
    return make_strategy(decisions, "", None, built_in=True)


@cache
def _likely_hands() -> Any:
    return compiled_built_in(catalogue.built_in_module("search")["likely_hands"], 2)


@compiled
def _shuffle(view: View, shuffles: Ints) -> None:
    for deal in range(len(shuffles)):
        shuffles[deal] = random_below(view, 2**32)


def deals_from(view: View, how_many: int) -> Deals:
    """From a view that `guess_the_pile` gave."""
    hands, shuffles = _likely_hands()(view, how_many), np.empty(how_many, np.int64)
    _shuffle(view, shuffles)
    return Deals(np.repeat(np.array([view]), how_many).view(np.recarray), hands, shuffles)


def guess_the_pile(position: Position, random: np.random.Generator) -> View:
    """The view with a guess at the discards and who threw them, and its own random stream.

    Left blank, they would make the opponent's hand seem far worse than it is.
    """
    view: Any = copy_of(position.told)
    view.random_state = int(random.integers(2**63))
    if not position.is_remembered:
        return view
    forgotten = count(view.unseen & (position.view.dead | bit(position.view.top_discard)))
    view.dead |= _likely_discards(view.unseen, forgotten, random)
    view.unseen &= ~view.dead
    moves = view.move_count - (view.phase == Phase.KNOCK)  # up to the opponent's last
    if moves:
        unnamed = (moves + 1) // 2 - count(view.opponent_threw)
        for card in _shuffled(view.dead & ~view.opponent_threw, random)[: max(0, unnamed)]:
            view.opponent_threw |= bit(card)
        view.opponent_refused = view.dead & ~view.opponent_threw
        for card in _shuffled(bit(position.last_thrown) or view.opponent_threw, random)[:1]:
            view.moves[moves - 1] = OPPONENT, NO_CARD, card
    if view.phase == Phase.KNOCK:  # one of them is your own discard, which is on offer next
        view.top_discard = _shuffled(view.dead & ~view.opponent_threw or view.dead, random)[0]
        view.dead ^= bit(view.top_discard)
        view.opponent_refused &= view.dead
    return view


def _shuffled(these: Cards, random: np.random.Generator) -> list[Card]:
    return random.permutation(list(each(these))).tolist()


def _likely_discards(unseen: Cards, how_many: int, random: np.random.Generator) -> Cards:
    options = list(each(unseen))
    weights = np.array([rank_of(card) + ACE_WEIGHT for card in options])
    return sum(map(bit, random.choice(options, how_many, False, weights / weights.sum()).tolist()))
