"""Fit the guess to one opponent and one question, from the recorded turns that are most like it.

The weights move until guessed hands have the mean features of the real ones. Whatever the player
did not tell is hidden from the recorded turns too, and is filled in only after the hand is guessed.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.cards import DECK, NO_CARD, Cards, bit, count, each
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood
from gin_sim.simulator.engine.rules import MOST_DEADWOOD_TO_KNOCK
from gin_sim.simulator.engine.view import Phase, View
from gin_sim.simulator.jit.records import Floats, Ints, blanks
from gin_sim.simulator.methods.advice.hidden_hands import (
    FEATURES,
    KnownCards,
    find_features,
    find_outs,
    guess_hands,
)
from gin_sim.simulator.methods.advice.lines import Deals
from gin_sim.simulator.methods.advice.position import Position

STEPS, STEPS_AVERAGED, STEP_SIZE, RIDGE = 10, 3, 0.7, 0.01
# How far a recorded turn may be from the question, and still be like it.
A_TURN, A_CARD_TAKEN, A_SHARE_OF_DEADWOOD, LEAST_PIPS = 1.0, 1.0, 0.4, 4.0
# Most who ask have not passed up a knock, as the watcher often has. Such a turn is this far off.
WAITING = 2.0

PLACES = np.arange(64)
KINDS = 5 * 2 * 2  # of card: by rank, and whether it would meld for each player
CARD_FIELDS = ("top_discard", "drawn", "taken", "upcard")
SET_FIELDS = (
    *("dead", "own_took", "own_refused", "own_threw"),
    *("opponent_holds", "opponent_took", "opponent_refused", "opponent_threw"),
)


class Recollection(NamedTuple):
    """All that a fit depends on. None is for what the player did not tell."""

    turn: int  # the opponent's next if the dealer is known, and otherwise the player's own
    knows_dealer: bool
    holds: int | None
    deadwood: float  # the middle of a band
    threw_share: float  # of the opponent's discards that are named
    pile_share: float  # of the rest of the pile
    knows_last: bool
    has_discarded: bool


class Fit(NamedTuple):
    weights: Floats
    burial_rates: Floats  # by kind: how likely an unseen card outside the hand is to be in the pile
    alike: int  # recorded turns


def _ten_kept(view: View) -> Cards:
    if view.phase == Phase.KNOCK:
        return view.hand
    eleven = view.hand | bit(view.top_discard)
    barred = view.taken if view.phase == Phase.DISCARD else NO_CARD
    return eleven ^ bit(discard_and_deadwood(eleven, barred)[0])


def _known_pile(told: View) -> Cards:
    """An upcard that the player has not placed is taken to be there."""
    return told.dead | bit(told.upcard) & told.unseen | bit(told.top_discard)


def recollection_in(position: Position) -> Recollection:
    told, view, last = position.told, position.view, bit(position.last_thrown)
    has_discarded, left = view.phase == Phase.KNOCK, deadwood(_ten_kept(view))
    goes_second = (view.move_count - has_discarded) % 2
    band = 2 if left <= MOST_DEADWOOD_TO_KNOCK else 10
    others = (view.dead | bit(view.top_discard)) & ~told.opponent_threw

    def share(named: Cards, whole: Cards) -> float:
        return round(count(named & whole) / count(whole), 1) if whole else 1.0

    return Recollection(
        int(view.turn + goes_second * position.knows_dealer),
        position.knows_dealer,
        count(told.opponent_holds) if position.knows_took else None,
        band * -(-left // band) - (band - 1) / 2,
        share(told.opponent_threw, view.opponent_threw & ~last),
        share(_known_pile(told), others),
        bool(last),
        bool(has_discarded),
    )


def _distances(turns: Any, question: Recollection) -> Floats:
    """Squared, in units of what is still alike."""
    later = turns["turn"] + turns["goes_second"] * question.knows_dealer - question.turn
    pips = max(LEAST_PIPS, A_SHARE_OF_DEADWOOD * question.deadwood)
    distances = (later / A_TURN) ** 2 + ((turns["deadwood"] - question.deadwood) / pips) ** 2
    if question.holds is not None:
        distances += ((_spread(turns["holds"]).sum(axis=1) - question.holds) / A_CARD_TAKEN) ** 2
    return distances


def _spread(sets: Ints) -> NDArray[np.bool_]:
    """A row for each set of cards, with a column for each card."""
    bytes_ = np.ascontiguousarray(sets, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(bytes_, axis=1, bitorder="little").view(bool)


def _as_remembered(
    turns: Any, question: Recollection, random: np.random.Generator
) -> tuple[Any, Ints]:
    """The clues that a player with this memory would have, and the discards forgotten."""

    def some(sets: Ints, share: float) -> Ints:
        return sets & (random.random((len(sets), 64)) < share) @ (1 << PLACES)

    clues, discard = blanks(KnownCards, len(turns)), 1 << turns["discard"]
    clues.last_thrown = turns["last_thrown"] if question.knows_last else NO_CARD
    clues.threw = some(turns["threw"], question.threw_share) | 1 << (clues.last_thrown & 63) & DECK
    pile = turns["dead"] | discard * question.has_discarded
    clues.pile = pile & clues.threw | some(pile, question.pile_share)
    clues.mine, clues.holds = turns["mine"], 0 if question.holds is None else turns["holds"]
    seen = clues.mine | clues.pile | clues.holds | discard * (not question.has_discarded)
    clues.unseen = DECK & ~seen
    return clues, pile & ~clues.pile


def _kinds(mine: Ints, theirs: Ints) -> Ints:
    """For each pair of hands, the kind of every card."""
    hands = np.concatenate([mine, theirs])
    find_outs(hands, outs := np.empty_like(hands))
    own, opponents = np.split(_spread(outs), 2)
    return 4 * np.minimum(PLACES % 16 // 3, 4) + 2 * own + opponents


def fit(turns: Any, question: Recollection, view: View, kept: int, seed: int) -> Fit:
    random, distances = np.random.default_rng(seed), _distances(turns, question)
    handicaps = WAITING * turns["has_waited"] + 1e-6 * random.random(len(turns))
    nearest = turns[np.argsort(distances + handicaps)[:kept]]
    clues, forgotten = _as_remembered(nearest, question, random)
    clues.knock_limit, theirs = view.knock_limit, nearest["theirs"].copy()

    real, guessed = np.zeros((2, len(clues), FEATURES))
    find_features(clues, view.rules, theirs, real)
    path = [np.zeros(FEATURES)]
    for _ in range(STEPS):
        hands = guess_hands(clues, view.rules, path[-1], int(random.integers(2**63)))
        find_features(clues, view.rules, hands, guessed)
        curvature = (np.cov(real.T) + np.cov(guessed.T)) / 2 + RIDGE * np.eye(FEATURES)
        gap = real.mean(axis=0) - guessed.mean(axis=0)
        path.append(path[-1] + STEP_SIZE * np.linalg.solve(curvature, gap))

    kinds = _kinds(clues.mine, theirs)
    buried, candidates = (
        np.bincount(kinds[_spread(sets)], minlength=KINDS)
        for sets in (forgotten, clues.unseen & ~theirs)
    )
    rates = (buried + (buried.sum() + 1) / (candidates.sum() + 2)) / (candidates + 1)
    return Fit(np.mean(path[-STEPS_AVERAGED:], axis=0), rates, int((distances <= 1).sum()))


def deals_from(
    position: Position, fitted: Fit, how_many: int, random: np.random.Generator
) -> Deals:
    told, view, clues = position.told, position.view, blanks(KnownCards, how_many)
    pile, unseen = _known_pile(told), told.unseen & ~bit(told.upcard)
    clues[:] = (
        _ten_kept(view),
        unseen,
        pile & ~_ten_kept(view),
        told.opponent_holds,
        told.opponent_threw,
        position.last_thrown,
        view.knock_limit,
    )
    hands = guess_hands(clues, view.rules, fitted.weights, int(random.integers(2**63)))

    # Each deal has its own cards in place of the stand-ins. The first to finish a race are buried.
    speeds = -np.log1p(-fitted.burial_rates)[_kinds(clues.mine, hands)]
    finishes = random.exponential(size=(how_many, 64)) / speeds
    renamed = np.tile(np.append(PLACES, NO_CARD), (how_many, 1))
    for stand_ins, sets in (
        (unseen & ~view.unseen & ~view.opponent_holds, unseen & ~hands),
        (unseen & view.opponent_holds, unseen & hands),
    ):
        order = np.argsort(np.where(_spread(sets), finishes, np.inf))
        renamed[:, list(each(stand_ins))] = order[:, : count(stand_ins)]
    return Deals(_with_cards(view, renamed), hands, random.integers(2**63, size=how_many))


def _with_cards(view: Any, renamed: Ints) -> Any:
    """A copy of the view for each row, in which card C has become `row[C]`."""
    views = np.repeat(np.array([view]), len(renamed))
    for name in CARD_FIELDS:
        views[name] = renamed[:, view[name]]
    for name in ("taken", "discard"):
        past = view["moves"][name][: view.move_count]
        views["moves"][name][:, : view.move_count] = renamed[:, past]
    for name in SET_FIELDS:
        views[name] = (1 << renamed[:, list(each(view[name]))]).sum(axis=1)
    top = 1 << (views["top_discard"] & 63)
    views["unseen"] = DECK & ~(views["hand"] | views["dead"] | views["opponent_holds"] | top)
    return views.view(np.recarray)
