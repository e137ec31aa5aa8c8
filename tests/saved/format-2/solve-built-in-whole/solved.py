"""Play the cards as another strategy does, and knock by the card that `gin-sim solve` found."""

# Written by gin-sim 1.1.0: gin-sim solve greedy --against simple --games 1200 --seed 27 --objective
# points

from gin_sim import best_discard, bit, decision_of, each

PLAYS_LIKE = "greedy"
discard_to_play_on = decision_of(PLAYS_LIKE, "discard")

UP, NEVER = 99, (0, 0)
# Knock if a line fits: (outs for gin), (deadwood), (own turn), each from and to.
CARD = (
    ((0, 3), (1, 9), (1, UP)),
    ((4, UP), (1, 9), NEVER),
)
# On these own turns, wait with the least deadwood, to undercut. On others, discard as usual.
KEEP_LOW = NEVER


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


def discard(view):
    if view.deadwood <= view.knock_limit:
        keeps_low = view.deadwood == 0 or KEEP_LOW[0] <= view.turn <= KEEP_LOW[1]
        if keeps_low or card_says_knock(view, view.hand ^ bit(view.best_discard)):
            return view.best_discard
    return discard_to_play_on(view)


def knock(view):
    return card_says_knock(view, view.hand)
