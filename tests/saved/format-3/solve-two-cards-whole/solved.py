"""Play the cards as another strategy does, and knock by the card that `gin-sim solve` found."""

# Written by gin-sim 1.2.0: gin-sim solve greedy --against simple --against greedy --games 600
# --seed 38

from gin_sim import best_discard, bit, decision_of, each

PLAYS_LIKE = 'greedy'
discard_to_play_on = decision_of(PLAYS_LIKE, "discard")

UP, NEVER = 99, (0, 0)
# Knock if a line fits: (opponent), (outs for gin), (deadwood), (own turn), each from and to.
# An opponent's number is its place in the command that seats it, from 0.
CARD = (
    # against 'simple'
    ((0, 1), (0, 3), (1, 9), (1, UP)),
    ((0, 1), (4, UP), (1, 9), (7, UP)),
    # against 'greedy'
    ((2, 2), (0, UP), (1, 9), (1, UP)),
)
# Wait with the least deadwood, to undercut, if a line fits: (opponent), (own turn).
KEEP_LOW = (((0, 1), NEVER), ((2, 2), NEVER),)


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
