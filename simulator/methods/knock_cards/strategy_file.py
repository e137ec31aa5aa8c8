"""The text of the strategy file that plays a knock card, which says when to knock."""

from gin_sim.simulator.methods.knock_cards.card import NEVER, CardRule, KnockCard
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
    """Return the file's text.

    Args:
        cards: One for both opponents or one for each, with the name of whom it is for.
        base: The SPEC of the strategy whose draws and discards the file keeps.
        to_play_on: The parameters with which that strategy discards when the card says to wait.
        comment: Lines that say where the file came from.
    """
    # The opponents of each card, as a range of `view.who`.
    opponents = ["(0, UP)"] if len(cards) == 1 else ["(0, 1)", "(2, 2)"]
    lines = []
    keeps_low = []
    for opponent, (name, card) in zip(opponents, cards, strict=True):
        lines.append(f"    # against {name!r}")
        lines += [_line(opponent, line) for line in card.lines]
        keeps_low.append(f"({opponent}, {_turns(*card.keeps_low)})")
    return _FILE.format(
        comment=comment,
        base=base,
        keywords="".join(f", {key}={value}" for key, value in to_play_on.items()),
        lines="\n".join(lines),
        keeps_low=", ".join(keeps_low),
    )


def _line(opponent: str, line: CardRule) -> str:
    """Return one entry of the file's CARD."""
    outs = _range(line.fewest_outs, line.most_outs, open_end=MOST_OUTS)
    deadwood = _range(line.least_deadwood, line.most_deadwood)
    turns = _turns(line.first_turn, line.last_turn)
    return f"    ({opponent}, {outs}, {deadwood}, {turns}),"


def _turns(first: int, last: int) -> str:
    return "NEVER" if (first, last) == NEVER else _range(first, last, open_end=LAST_TURN)


def _range(low: int, high: int, open_end: int | None = None) -> str:
    """Return a range as the file writes it. `open_end` stands for itself and all that is higher."""
    return f"({low}, UP)" if high == open_end else f"({low}, {high})"
