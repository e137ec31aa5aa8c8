"""What happens when a player goes out: melds, layoffs and points.

A set of cards is a word with bit 16 * suit + rank for each card, so `cards ^ sets` is the cards
without those sets.
"""

from gin_sim.simulator.engine.cards import (
    DECK,
    HAND_SIZE,
    SPADES,
    Card,
    Cards,
    count,
    same_ranks,
    suit_of,
    value_of,
)
from gin_sim.simulator.engine.melds import (
    best_sets,
    deadwood,
    deadwood_after_runs,
    in_runs,
    in_sets,
    meldable,
    next_subset,
    total_value,
)
from gin_sim.simulator.engine.rules import LIMIT_FROM_UPCARD, AceUpcard, Outcome, Rules, Tie
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.records import Structure


class Spread(Structure):
    """One player's cards on the table."""

    sets: Cards
    runs: Cards
    laid_off: Cards
    deadwood: int


class Showdown(Structure):
    knocker: Spread
    defender: Spread
    outcome: Outcome
    points: int
    extra_boxes: int


@inlined
def knock_limit(rules: Rules, upcard: Card) -> int:
    if rules.knock_limit != LIMIT_FROM_UPCARD:
        return rules.knock_limit
    gin_only = value_of(upcard) == 1 and rules.ace_upcard == AceUpcard.GIN_ONLY
    return 0 if gin_only else value_of(upcard)


@inlined
def multiplier(rules: Rules, upcard: Card) -> int:
    return 2 if rules.spades_double and suit_of(upcard) == SPADES else 1


@inlined
def extra_boxes(rules: Rules, outcome: int) -> int:
    return (0, rules.undercut_boxes, rules.gin_boxes)[outcome]


@inlined
def extend(runs: Cards, cards: Cards) -> Cards:
    """Return the runs, with every one of `cards` that chains on to an end."""
    shorter = 0
    while runs != shorter:
        shorter, runs = runs, runs | (runs << 1 | runs >> 1) & cards
    return runs


@inlined
def fitting(cards: Cards, sets: Cards, runs: Cards) -> Cards:
    """Return those of `cards` that can be laid off on these melds."""
    return cards & (same_ranks(sets) | extend(runs, cards))


@inlined
def _cost_of_tabling(cards: Cards, sets: Cards) -> int:
    """Orders the knocker's arrangements: by deadwood, then by the cards that would fit them."""
    runs = in_runs(cards ^ sets)
    openings = (same_ranks(sets) | runs << 1 | runs >> 1) & DECK & ~cards
    return 64 * deadwood_after_runs(cards ^ sets) + count(openings)


@inlined
def knockers_sets(cards: Cards) -> Cards:
    """Return the sets that the knocker tables, by trying each way to give cards up to runs."""
    best = sets = in_sets(cards)
    to_runs = contested = sets & in_runs(cards)
    while to_runs:
        trial = in_sets(sets ^ to_runs)
        if _cost_of_tabling(cards, trial) < _cost_of_tabling(cards, best):
            best = trial
        to_runs = next_subset(to_runs, contested)
    return best


@compiled
def _best_layoffs(cards: Cards, sets: Cards, runs: Cards) -> Cards:
    """Return which of the defender's `cards` to lay off on the knocker's `sets` and `runs`.

    Every subset of the cards that fit is tried, and the one that leaves least deadwood is chosen.
    Subsets come in falling order as numbers, and the first wins a tie.
    """
    candidates = fitting(cards, sets, runs)
    best = candidates
    trial = candidates
    if not candidates & meldable(cards):  # no layoff can break up a meld of the defender's own
        return candidates
    least = deadwood(cards ^ best)
    while trial:
        trial = next_subset(trial, candidates)
        # A card cannot be laid off on a run without the cards that lie between it and the run.
        if fitting(trial, sets, runs) == trial:
            left = deadwood(cards ^ trial)
            if left < least:
                best = trial
                least = left
    return best


@compiled
def layoffs(knocker: Cards, defender: Cards) -> Cards:
    """The cards that the defender would lay off on the knocker's melds, were it not gin.

    Args:
        knocker: The knocker's cards.
        defender: The defender's cards.

    Example:
        >>> knocker, defender = gin_sim.cards("5h 6h 7h 2c"), gin_sim.cards("8h 9h Ks")
        >>> gin_sim.card_names(gin_sim.layoffs(knocker, defender))
        ['8h', '9h']
    """
    if max(count(knocker), count(defender)) > HAND_SIZE + 1:
        raise BadInput("layoffs needs two hands of cards")
    sets = knockers_sets(knocker)
    return _best_layoffs(defender, sets, in_runs(knocker ^ sets))


@inlined
def _table(spread: Spread, cards: Cards, sets: Cards) -> None:
    """Lay the cards out in `spread`: these sets, the runs among the rest, and the deadwood."""
    spread.sets = sets
    spread.runs = in_runs(cards ^ sets)
    spread.deadwood = deadwood_after_runs(cards ^ sets)


@compiled
def show_down(
    result: Showdown, knocker: Cards, defender: Cards, rules: Rules, upcard: Card
) -> None:
    """Score a hand into `result`. The knocker, "I" here, has ten cards, or eleven for a big gin."""
    mine = result.knocker
    theirs = result.defender
    _table(mine, knocker, knockers_sets(knocker))
    gin = mine.deadwood == 0

    theirs.laid_off = 0 if gin else _best_layoffs(defender, mine.sets, mine.runs)
    kept = defender ^ theirs.laid_off
    _table(theirs, kept, best_sets(kept))

    mine.laid_off = 0
    if rules.knocker_lays_off:
        # I may add to the defender's melds, and to my own runs as its layoffs have lengthened them.
        runs = extend(mine.runs, theirs.laid_off) | theirs.runs
        unmelded = knocker ^ mine.sets ^ mine.runs
        mine.laid_off = fitting(unmelded, theirs.sets, runs)
        mine.deadwood -= total_value(mine.laid_off)

    if gin:
        bonus = rules.big_gin_bonus if count(knocker) > HAND_SIZE else rules.gin_bonus
        result.outcome, result.points = Outcome.GIN, bonus + theirs.deadwood
    # Where a tie goes to the knocker, the comparison in brackets adds 1, so that equal counts win.
    elif mine.deadwood < theirs.deadwood + (rules.tie == Tie.KNOCKER):
        result.outcome, result.points = Outcome.KNOCK, theirs.deadwood - mine.deadwood
    else:
        result.outcome = Outcome.UNDERCUT
        result.points = rules.undercut_bonus + mine.deadwood - theirs.deadwood
    result.points *= multiplier(rules, upcard)
    result.extra_boxes = extra_boxes(rules, result.outcome)
