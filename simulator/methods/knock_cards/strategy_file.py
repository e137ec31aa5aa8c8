"""The strategy file that plays a knock card."""

from gin_sim.simulator.methods.knock_cards.card import CardRule, KnockCard
from gin_sim.simulator.methods.knock_cards.rounds import LAST_TURN, MOST_OUTS

_FILE = '''\
"""Play the cards as another strategy does, and knock by the card that `gin-sim solve` found."""

{comment}

from gin_sim import best_discard, bit, decision_of, each

PLAYS_LIKE = {base!r}
discard_to_play_on = decision_of(PLAYS_LIKE, "discard"{keywords})

UP, NEVER = 99, (0, 0)
# Knock if a line fits: (opponent), (outs for gin), (deadwood), (own turn), each from and to.
# An opponent's number is its place in the command that seats it, from 0.
CARD = (
{lines}
)
# Wait with the least deadwood, to undercut, if a line fits: (opponent), (own turn).
KEEP_LOW = ({keeps_low},)


def fits(span, number):
    return span[0] <= number <= span[1]


def gin_outs(view, hand):
    """How many of the unseen cards would give gin."""
    outs = 0
    for card in each(view.unseen):
        outs += best_discard(hand | bit(card))[1] == 0
    return outs


def card_says_knock(view, hand):
    who, outs = view.who[view.opponent], gin_outs(view, hand)
    for against, with_outs, deadwood, turns in CARD:
        if fits(against, who) and fits(with_outs, outs):
            if fits(deadwood, view.deadwood) and fits(turns, view.turn):
                return True
    return False


def discard(view, at_once=False):
    if view.deadwood <= view.knock_limit:
        keeps_low = view.deadwood == 0
        for against, turns in KEEP_LOW:
            keeps_low |= fits(against, view.who[view.opponent]) and fits(turns, view.turn)
        if at_once or keeps_low or card_says_knock(view, view.hand ^ bit(view.best_discard)):
            return view.best_discard
    return discard_to_play_on(view)


def knock(view, at_once=False):
    """With at_once, it leaves the card aside and knocks as soon as it may."""
    return at_once or card_says_knock(view, view.hand)
'''


def strategy_file(
    cards: list[tuple[str, KnockCard]], base: str, to_play_on: dict[str, int], comment: str
) -> str:
    """Each card has its opponent's name. The SPEC `base` waits with the parameters `to_play_on`."""
    lines, keeps_low = [], []
    places = ["(0, UP)"] if len(cards) == 1 else ["(0, 1)", "(2, 2)"]
    for place, (name, card) in zip(places, cards, strict=True):
        lines += [f"    # against {name!r}", *(_line(place, line) for line in card.lines)]
        keeps_low.append(f"({place}, {_turns(*card.keeps_low)})")
    return _FILE.format(
        comment=comment,
        base=base,
        keywords="".join(f", {key}={value}" for key, value in to_play_on.items()),
        lines="\n".join(lines),
        keeps_low=", ".join(keeps_low),
    )


def _line(place: str, line: CardRule) -> str:
    outs = f"({line.fewest_outs}, {'UP' if line.most_outs == MOST_OUTS else line.most_outs})"
    deadwood, turns = (line.least_deadwood, line.most_deadwood), (line.first_turn, line.last_turn)
    return f"    ({place}, {outs}, {deadwood}, {_turns(*turns)}),"


def _turns(first: int, last: int) -> str:
    return f"({first}, {'UP' if last == LAST_TURN else last})" if last else "NEVER"
