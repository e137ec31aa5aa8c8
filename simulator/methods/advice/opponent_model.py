"""Guess the opponent's hand, in a way that suits one opponent and one question.

The *asker* is the player whose decision is judged, and the *question* is the asker's position.
A *watcher* has played this opponent, and each of its *watched turns* holds the watcher's view and
the hand that the opponent really had. A general *guesser* makes up hands to fit any view. Here the
guesser is corrected by the watched turns that are most like the question, in two ways:

- A *pull* draws its hands towards the deadwood of the real ones.
- Its hands are then weighed by their features. The weights are those that best pick the real hand
  out of a *line-up* of guesses, which is noise-contrastive estimation.

Whatever the player did not tell is hidden from the watched turns too. `views` is always a numpy
`recarray`, so a line that reads or writes one of its fields does so for all of them. A set of
cards is a word with a bit for each card, and card number 16 * suit + rank has that bit.
"""

from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gin_sim.simulator.engine.cards import DECK, NO_CARD, bit, count
from gin_sim.simulator.engine.melds import deadwood
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.advice import hidden_hands
from gin_sim.simulator.methods.advice.hidden_hands import BURIAL_KINDS, DEADWOOD_FEATURE, FEATURES
from gin_sim.simulator.methods.advice.position import Position, has_waited
from gin_sim.simulator.network.clues import GUESSER
from gin_sim.simulator.network.weights import read_weights

CHAMPIONS_GUESSER = read_weights(str(files("gin_sim.strategies") / "champion.weights"), GUESSER)[0]
GUESSES_A_VIEW = 8  # for each copy of the question's view

# A watched turn is at a distance of 1 from the question if it differs by any one of these.
TURNS_APART = 1.0
TAKEN_CARDS_APART = 1.0
DEADWOOD_SHARE_APART = 0.4  # of the asker's deadwood,
LEAST_DEADWOOD_APART = 4.0  # or this many points, if that is more
# A turn is this much further off if just one of the watcher and the asker has passed up a knock.
WAITING_DISTANCE = 2.0
TIE_BREAK = 1e-6  # the most that is added at random to a distance

MOST_PULLS = 5  # steps in the search for the pull
NEAR_ENOUGH = 0.25  # standard deviations between the guesses' deadwood and the real hands'
LEAST_SPREAD = 0.1  # is added to that standard deviation, so that no step is huge

LINE_UP = 6  # hands: the real one first, and then guesses
NEWTON_STEPS = 5
LEAST_RIDGE = 1.0
MOST_RIDGE = 50.0
TINY = 1e-9  # is added to a divisor that may be 0

# Scores by which forgotten discards are put in order, where a higher one was thrown later.
RANK_SCORES = np.arange(64) % 16 / 20  # by card: from 0 for an ace to 0.6 for a king
NAMED_SCORE = 5  # more than any unseen card can get


class Guess(NamedTuple):
    """Hands that the opponent may hold, and the chance of each."""

    hands: Ints
    chances: Floats
    burial_rates: Floats  # by kind: how likely an unseen card outside the hand is to be in the pile
    alike: int  # the watched turns that were like the question


class _Recalled(NamedTuple):
    """The cards that a player can name in each place: one set, or one for each view."""

    threw: Any  # among the opponent's discards
    pile: Any
    took: Any  # among the cards that the opponent took


def guess(
    turns: Any, position: Position, turns_kept: int, hands: int, line_up: int, random: Generator
) -> Guess:
    """Guess about so many `hands`, and weigh them by the watched turns nearest to the position.

    `turns` are the watched turns, of which the nearest `turns_kept` are used. Each has the
    watcher's view as "seen", the opponent's real hand as "theirs", and "has_waited", which says
    whether the watcher had passed up a knock. Each line-up has `line_up` hands.
    """
    distances = _squared_distances(turns["seen"], position)
    differs_in_waiting = turns["has_waited"] != has_waited(position)
    for_waiting = np.where(differs_in_waiting, WAITING_DISTANCE, 0.0)
    tie_breaks = TIE_BREAK * random.random(len(turns))
    handicaps = for_waiting + tie_breaks
    nearest_first = np.argsort(distances + handicaps)
    nearest = turns[nearest_first[:turns_kept]]

    watched_views: Any = np.rec.array(nearest["seen"])
    copies = hands // GUESSES_A_VIEW
    one_view = np.array([position.view])
    asked_views = np.rec.array(np.repeat(one_view, copies))
    if position.view.phase == Phase.KNOCK:
        _make_best_discards(watched_views)
    if not position.knows_leader:
        _let_the_opponent_lead(asked_views[::2])
    if position.is_remembered:  # The asker told it from memory, and may have left cards out.
        _forget_as_the_asker_did(position, watched_views, asked_views, random)

    pull = _find_pull(watched_views, nearest["theirs"], random)
    line_ups = _line_ups(nearest["theirs"], line_up)
    line_up_features = _fill_with_guesses(watched_views, line_ups, pull, random)
    weights = _fit_weights(line_up_features)

    guesses = np.zeros((copies, GUESSES_A_VIEW), int)  # The next call fills these empty places.
    features = _fill_with_guesses(asked_views, guesses, pull, random)
    if not position.is_remembered:
        # A card that a record has forgotten is like any other card of the pile.
        watched_views.unseen |= watched_views.dead
    return Guess(
        hands=guesses.ravel(),
        chances=_chances(features.reshape(guesses.size, FEATURES), weights),
        burial_rates=_burial_rates(watched_views, nearest),
        alike=int((distances <= 1).sum()),
    )


def card_flags(sets: Ints) -> Ints:
    """Return a row for each set of cards, with 64 columns: 1 for each card in it, and else 0."""
    set_bytes = np.ascontiguousarray(sets, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(set_bytes, axis=1, bitorder="little").view(np.int8)


def _squared_distances(views: Any, position: Position) -> Floats:
    """Return each watched view's squared distance from the position. At most 1 counts as alike.

    Views are compared by the opponent's turns so far and by the viewer's own deadwood. If the asker
    knows what the opponent took and still holds, the number of those cards is compared too. If
    the asker does not know who led, the viewer's own turns stand for the opponent's.
    """
    asked = position.view
    if asked.phase == Phase.KNOCK:
        own_deadwood = asked.deadwood
        moves_before = asked.move_count - 1  # the asker's own turn is already counted
    else:
        own_deadwood = deadwood(hidden_hands.ten_kept(asked))
        moves_before = asked.move_count

    # The opponent made the last of the earlier moves, so its turns are half of them, rounded up.
    watched_opponent_turns = (views["move_count"] + 1) // 2
    asked_opponent_turns = (moves_before + 1) // 2
    more_turns = watched_opponent_turns - asked_opponent_turns
    if not position.knows_leader:
        more_turns = views["turn"] - asked.turn
    more_deadwood = views["deadwood"] - own_deadwood
    deadwood_apart = max(LEAST_DEADWOOD_APART, DEADWOOD_SHARE_APART * own_deadwood)
    distances = (more_turns / TURNS_APART) ** 2 + (more_deadwood / deadwood_apart) ** 2
    if position.knows_took:
        # The view may hold unseen cards in the place of forgotten ones. Those are not counted.
        known_taken = count(asked.opponent_holds & ~position.unseen)
        watched_taken = card_flags(views["opponent_holds"]).sum(axis=1)
        more_taken = watched_taken - known_taken
        distances += (more_taken / TAKEN_CARDS_APART) ** 2
    return distances


def _make_best_discards(views: Any) -> None:
    """Move each watched view on from its discard to the question of a knock."""
    views.hand ^= 1 << views.best_discard
    views.top_discard = views.best_discard
    views.moves.seat[range(len(views)), views.move_count] = views.seat
    views.move_count += 1
    views.phase = Phase.KNOCK


def _let_the_opponent_lead(views: Any) -> None:
    """Give the opponent one more turn, before all the others. Its discard is invented later."""
    views.moves = np.roll(views.moves, 1, axis=1)
    views.moves.seat[:, 0] = views.opponent
    views.move_count += 1


def _forget_as_the_asker_did(
    position: Position, watched_views: Any, asked_views: Any, random: Generator
) -> None:
    """Cut the asker's views down to the cards that were told.

    The watched views keep the same share of their own cards, which are picked at random.
    """
    shares = _shares_recalled(position)
    is_recalled = random.random((len(watched_views), 64, len(shares))) < shares
    card_bits = 1 << np.arange(64)
    random_sets = card_bits @ is_recalled  # by view, and then by the three places
    _forget(watched_views, _Recalled(*random_sets.T), position.knows_last, random)

    placed = ~position.unseen
    named = _Recalled(threw=position.threw, pile=placed, took=placed)
    _forget(asked_views, named, position.knows_last, random)


def _shares_recalled(position: Position) -> list[float]:
    """Return the share of the cards that the asker could name, for each place of `_Recalled`."""
    view = position.view
    last = int(position.knows_last)  # which is never forgotten, so it is no part of the share
    discards = count(view.opponent_threw) - last
    named_discards = count(view.opponent_threw & position.threw) - last
    of_discards = named_discards / max(discards, 1)

    rest_of_pile = (view.dead | bit(view.top_discard)) & ~position.threw
    named_in_pile = rest_of_pile & ~position.unseen
    of_pile = count(named_in_pile) / count(rest_of_pile) if rest_of_pile else 1
    return [of_discards, of_pile, float(position.knows_took)]


def _forget(views: Any, recalled: _Recalled, knows_last: bool, random: Generator) -> None:
    """Keep in the views only the recalled cards, and the opponent's last discard if it is known."""
    # Find the opponent's last move. At a knock, the viewer's own turn is already listed after it.
    own_moves_since = np.where(views.phase == Phase.KNOCK, 1, 0)
    last_move = views.move_count - 1 - own_moves_since
    every_view = range(len(views))
    last_card = views.moves.discard[every_view, last_move].astype(int)
    has_opponent_moved = last_move >= 0
    is_last_known = knows_last & has_opponent_moved
    last_discard = np.where(is_last_known, 1 << last_card, 0)  # a set of one card, or of none

    # Make the top discard a set too. NO_CARD is -1 and becomes bit 63, which is outside the DECK.
    top_discard = (1 << (views.top_discard & 63)) & DECK
    views.opponent_threw &= recalled.threw | last_discard
    whole_pile = views.dead | top_discard
    views.dead = whole_pile & (recalled.pile | views.opponent_threw)
    views.opponent_holds &= recalled.took
    # The rest of the pile is taken to be the viewer's discards, which the opponent left there.
    views.opponent_refused = views.dead & ~views.opponent_threw
    views.own_took = 0
    views.moves.taken = NO_CARD
    views.unseen = DECK & ~(views.hand | views.dead | views.opponent_holds)
    _invent_order_of_discards(views, last_move, last_discard, random)


def _invent_order_of_discards(
    views: Any, last_move: Ints, last_discard: Ints, random: Generator
) -> None:
    """Give every move a discard, since the guesser reads the order in which they were made.

    Going back in time, the opponent threw its last discard, then the other named ones from low to
    high, and before those, unseen cards that are picked at random with a lean to high ones.
    """
    # Each of these has a row for each view, and a column for each card.
    luck = random.random((len(views), 64))
    named_scores = card_flags(views.opponent_threw) * (NAMED_SCORE - RANK_SCORES)
    unseen_scores = card_flags(views.unseen) * (RANK_SCORES + luck)
    lateness = named_scores + card_flags(last_discard) + unseen_scores
    latest_first = np.argsort(-lateness)

    moves_ago = (last_move[:, None] - range(MOST_TURNS)).clip(min=0)  # by view and move
    turns_ago = moves_ago // 2
    views.moves.discard = np.take_along_axis(latest_first, turns_ago, axis=1)


def _line_ups(real_hands: Ints, size: int) -> Ints:
    """Return a row for each real hand: the hand itself, and then empty places for guesses."""
    line_ups = np.zeros((len(real_hands), size), np.int64)
    line_ups[:, 0] = real_hands
    return line_ups


def _fill_with_guesses(views: Any, hands: Ints, pull: float, random: Generator) -> Floats:
    """Put guesses in the empty places of `hands`, which has a row for each view.

    Return the features of all the hands, in the shape (views, places, FEATURES).
    """
    features = np.empty((*hands.shape, FEATURES))
    views.random_state = random.integers(2**63, size=len(views))
    hidden_hands.guess_hands(views, CHAMPIONS_GUESSER, pull, hands, features)
    return features


def _find_pull(views: Any, real_hands: Ints, random: Generator) -> float:
    """Return the pull under which guesses have about the deadwood of the real hands.

    The pull is taken off a hand's log-odds for each unit of the square root of its deadwood. One
    more unit of pull lowers the mean of that root by its variance, so each step is Newton's.
    """
    pull = 0.0
    for _ in range(MOST_PULLS):
        features = _fill_with_guesses(views, _line_ups(real_hands, 2), pull, random)
        real_roots, guessed_roots = np.sqrt(features[..., DEADWOOD_FEATURE].T)
        spread = guessed_roots.std() + LEAST_SPREAD
        gap = np.mean(guessed_roots - real_roots) / spread
        pull += gap / spread
        if abs(gap) < NEAR_ENOUGH:
            break
    return pull


def _chances(features: Floats, weights: Floats) -> Floats:
    """Return each hand's chance among the hands of its row, by the softmax of weighted features.

    `features` has the shape (..., hands, FEATURES), and the result (..., hands).
    """
    log_odds = features @ weights
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))  # shifted so as not to overflow
    return odds / odds.sum(axis=-1, keepdims=True)


def _fit_weights(features: Floats) -> Floats:
    """Return the weights under which the first hand of each line-up is likeliest to be picked.

    `features` has the shape (line-ups, hands, FEATURES). This is Newton's method on the softmax's
    log-likelihood, with a ridge penalty. After each step the ridge is set by MacKay's rule: the
    effective number of weights that the data determine, divided by the sum of the squared weights.
    So where there is only noise, the weights stay near 0.
    """
    weights = np.zeros(FEATURES)
    ridge: Any = LEAST_RIDGE
    identity = np.eye(FEATURES)
    for _ in range(NEWTON_STEPS):
        chances = _chances(features, weights)[..., None]  # (line-ups, hands, 1)
        expected = (chances * features).sum(axis=1, keepdims=True)  # (line-ups, 1, FEATURES)
        deviations = features - expected
        of_real_hands = deviations[:, 0]
        slope = of_real_hands.sum(axis=0) - ridge * weights
        # A line-up's curvature is the covariance of its features, of shape (FEATURES, FEATURES).
        weighted_deviations = chances * deviations
        curvature_by_line_up = weighted_deviations.swapaxes(1, 2) @ deviations
        curvature = curvature_by_line_up.sum(axis=0)
        covariance = np.linalg.inv(curvature + ridge * identity)  # of the weights
        weights += covariance @ slope

        effective_weights = (identity - ridge * covariance).trace()
        sum_of_squares = weights @ weights + TINY
        ridge = np.clip(effective_weights / sum_of_squares, LEAST_RIDGE, MOST_RIDGE)
    return weights


def _burial_rates(views: Any, turns: Any) -> Floats:
    """Return, for each kind of card, how often an unseen one was in the pile and not the stock.

    Each kind is given one more card, buried at the overall rate, so that a rare kind has a rate.
    """
    counts = np.zeros((2, BURIAL_KINDS), np.int64)
    hidden_hands.count_burials(views, turns, counts)
    in_stock, in_pile = counts
    overall_rate = (in_pile.sum() + 1) / (counts.sum() + 2)  # Laplace's rule
    return (in_pile + overall_rate) / (in_stock + in_pile + 1)
