"""The strategy file that plays a knock card."""

from gin_sim.simulator.methods.knock_cards.card import CardRule, KnockCard
from gin_sim.simulator.methods.knock_cards.forks import LAST_TURN, MOST_OUTS

_FILE = '''\
"""Play the cards as another strategy does, and knock by the card that `gin-sim solve` found."""

{comment}

from gin_sim import best_discard, bit, decision_of, each

PLAYS_LIKE = {base!r}
discard_to_play_on = decision_of(PLAYS_LIKE, "discard"{keywords})

UP, NEVER = 99, (0, 0)
# Knock if a line fits: (outs for gin), (deadwood), (own turn), each from and to.
CARD = (
{lines}
)
# On these own turns, wait with the least deadwood, to undercut. On others, discard as usual.
KEEP_LOW = {keeps_low}


def gin_outs(view, hand):
    """How many of the unseen cards would give gin."""
    outs = 0
    for card in each(view.unseen):
        outs += best_discard(hand | bit(card))[1] == 0
    return outs


def card_says_knock(view, hand):
    outs = gin_outs(view, hand)
    for (fewest, most), (low, high), (first, last) in CARD:
        if fewest <= outs <= most and low <= view.deadwood <= high and first <= view.turn <= last:
            return True
    return False


def discard(view, at_once=False):
    if view.deadwood <= view.knock_limit:
        keeps_low = view.deadwood == 0 or KEEP_LOW[0] <= view.turn <= KEEP_LOW[1]
        if at_once or keeps_low or card_says_knock(view, view.hand ^ bit(view.best_discard)):
            return view.best_discard
    return discard_to_play_on(view)


def knock(view, at_once=False):
    """With at_once, it leaves the card aside and knocks as soon as it may."""
    return at_once or card_says_knock(view, view.hand)
'''


def strategy_file(card: KnockCard, base: str, to_play_on: dict[str, int], comment: str) -> str:
    """`base` is a SPEC, and `to_play_on` the parameters with which it discards for no knock."""
    return _FILE.format(
        comment=comment,
        base=base,
        keywords="".join(f", {key}={value}" for key, value in to_play_on.items()),
        lines="\n".join(map(_line, card.lines)),
        keeps_low=_turns(*card.keeps_low),
    )


def _line(line: CardRule) -> str:
    most_outs = "UP" if line.most_outs == MOST_OUTS else line.most_outs
    return (
        f"    (({line.fewest_outs}, {most_outs}), ({line.least_deadwood}, {line.most_deadwood}), "
        f"{_turns(line.first_turn, line.last_turn)}),"
    )


def _turns(first: int, last: int) -> str:
    return f"({first}, {'UP' if last == LAST_TURN else last})" if last else "NEVER"
