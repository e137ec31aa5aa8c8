"""`advise`: play each legal move out in the same imagined deals, with `search`'s look-ahead."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from gin_sim import catalogue
from gin_sim.recollection import Recollection, copy_of
from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.measures import Row, columns, verdicts
from gin_sim.simulator.engine.cards import NO_CARD, Card, bit, each
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.records import Floats, Ints
from gin_sim.simulator.engine.rules import Outcome
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.notation import card_name
from gin_sim.simulator.plugins.compiling import compiled_built_in

ROUNDS = 50  # each has its own guess at the forgotten discards, and is one group for the errors


class Choice(NamedTuple):
    move: str
    view: View  # the position in which it is the answer
    answer: int
    knocks: bool = False


def _after_taking(view: View) -> View:
    after, card = copy_of(view), view.top_discard
    after.hand |= bit(card)
    after.own_took |= bit(card)
    after.drawn = after.taken = card
    after.best_discard, after.deadwood = discard_and_deadwood(after.hand, card)
    after.top_discard, after.phase = NO_CARD, Phase.DISCARD
    return after


def _after_discarding(view: View, card: Card) -> View:
    after = copy_of(view)
    after.hand ^= bit(card)
    after.own_threw |= bit(card)
    after.deadwood, after.top_discard, after.phase = deadwood(after.hand), card, Phase.KNOCK
    after.move_count += 1
    return after


def _big_gin(view: View) -> Choice:
    """The engine claims a big gin on the draw, so give one card back and take it."""
    before = copy_of(view)
    before.hand ^= bit(view.best_discard)
    before.top_discard, before.phase = view.best_discard, Phase.DRAW
    return Choice("go big gin", before, True)


def _knocks(view: View, prefix: str = "") -> Iterator[Choice]:
    if view.deadwood == 0:
        yield Choice(f"{prefix}go gin", view, True)
    else:
        yield Choice(f"{prefix}knock", view, True, knocks=True)
        yield Choice(f"{prefix}play on", view, False)


def _discards(view: View) -> Iterator[Choice]:
    if view.rules.big_gin_bonus and deadwood(view.hand) == 0:
        yield _big_gin(view)
        return
    for card in each(view.hand & ~bit(view.taken)):
        after = _after_discarding(view, card)
        if after.deadwood <= view.knock_limit:
            yield from _knocks(after, f"discard {card_name(card)} and ")
        else:
            yield Choice(f"discard {card_name(card)}", view, card)


def _choices(view: View) -> dict[str, list[Choice]]:
    if view.phase == Phase.KNOCK:
        return {"knocks": list(_knocks(view))}
    if view.phase == Phase.DISCARD:
        return {"discards": list(_discards(view))}
    other = "pass" if view.phase == Phase.OFFER else "draw from the stock"
    draws = [Choice(f"take {card_name(view.top_discard)}", view, True), Choice(other, view, False)]
    return {"draws": draws, "discards": list(_discards(_after_taking(view)))}


@cache
def _from_search() -> tuple[Any, Any, Any]:
    search = catalogue.built_in_module("search")
    likely_hands = compiled_built_in(search["likely_hands"], 2)
    return likely_hands, compiled_built_in(search["look_ahead"], 3), search["game_chance"]


def advise(recollection: Recollection, samples: int, seed: int) -> Row:
    likely_hands, look_ahead, chance_in_game = _from_search()
    game_chance = cache(partial(chance_in_game, recollection.view))

    def play_out(choice: Choice, hands: Ints) -> list[float]:
        """Summed over the hands: the chance in the game, points, hands won and undercuts."""
        endings = look_ahead(copy_of(choice.view), np.array([choice.answer], np.int64), hands)
        outcomes, won, points = endings[:, 0].T
        chances = sum(map(game_chance, won.tolist(), abs(points).tolist()))
        return [chances, points.sum(), (won > 0).sum(), (outcomes == Outcome.UNDERCUT).sum()]

    random, each_round = np.random.default_rng(seed), -(-samples // ROUNDS)
    sums: dict[str, list[Any]] = {}
    for _ in range(ROUNDS):
        view = recollection.filled_in(random)
        hands = likely_hands(view, each_round)
        # Every copy of the view has the same random stream, and so shuffles the same stocks.
        questions = _choices(view)
        for question, choices in questions.items():
            sums.setdefault(question, []).append([play_out(choice, hands) for choice in choices])

    sizes = np.full(ROUNDS, each_round)
    return {
        "seed": seed,
        "samples": ROUNDS * each_round,
        "assumed": recollection.assumed,
        "draws": [],
        "discards": [],
        "knocks": [],
        **{
            question: _ranked(choices, np.transpose(sums[question]), sizes)
            for question, choices in questions.items()
        },
    }


def _ranked(choices: list[Choice], sums: Floats, sizes: Ints) -> list[Row]:
    """Best first for the game. `contender` marks the moves that cannot be told from the best."""
    games, points, wins, undercuts = sums
    means = statistics.mean(points, sizes)
    prospects, chances, risks = (statistics.rate(each, sizes) for each in (games, wins, undercuts))
    best, *others = np.lexsort((-means.value, -prospects.value))
    tests = verdicts(games[best] - games[others], sizes)
    close = [True, *(test["verdict"] == "unclear" for test in tests)]
    return [
        {"move": choices[at].move, "contender": contender}
        | columns(prospects, at, "game_chance", "game_chance_")
        | columns(means, at, "points")
        | columns(chances, at, "win_chance", "win_chance_")
        | {
            key: value if choices[at].knocks else None
            for key, value in columns(risks, at, "undercut_risk", "undercut_risk_").items()
        }
        for at, contender in zip([best, *others], close, strict=True)
    ]
