"""Views, checked against their own moves."""

from gin_sim.simulator.engine.cards import DECK, NO_CARD, each
from gin_sim.simulator.engine.view import Phase

ASKED = (Phase.OFFER, Phase.DRAW, Phase.DISCARD, Phase.KNOCK)


def check_by_replaying(view):
    """Go through `view.moves` card by card, and come to the rest of the view."""
    me, other = view.seat, view.opponent
    pile = [] if view.upcard == NO_CARD else [view.upcard]
    seen, stock = set(pile), 32 - len(pile)
    holds, took, threw = ({me: set(), other: set()} for _ in range(3))
    turns = [(move["seat"], move["taken"], move["discard"]) for move in view["moves"]]
    phase = int(view.phase)
    turns = turns[: view.move_count] + [(me, view.taken, None)] * (phase == Phase.DISCARD)
    for seat, taken, discard in turns:
        if taken == NO_CARD:
            stock -= 1
        else:
            assert taken == pile.pop() != discard
            holds[seat].add(taken)
            took[seat].add(taken)
        if discard is not None:
            assert discard in holds[seat] or discard not in seen
            holds[seat].discard(discard)
            threw[seat].add(discard)
            seen.add(discard)
            pile.append(discard)

    seats = [seat for seat, _, _ in turns] + [me] * (phase <= Phase.DRAW)
    assert seats[::-1] == [(me, other)[back % 2] for back in range(len(seats))]
    assert seats.count(me) == view.turn
    assert seats[0] != view.dealer or view.phase == Phase.OFFER or turns[0][1] == view.upcard >= 0
    assert view.top_discard == (NO_CARD if view.phase == Phase.DISCARD else pile.pop())
    hand = {*each(view.hand)}
    assert hand & seen == holds[me]
    assert view.phase <= Phase.DRAW or view.drawn in {*hand, view.top_discard}
    fields = "dead opponent_holds own_took opponent_took own_threw opponent_threw unseen"
    assert [{*each(view[name])} for name in fields.split()] == [
        *({*pile}, holds[other], took[me], took[other], threw[me], threw[other]),
        {*each(DECK)} - seen - hand,
    ]
    assert view.stock_size == stock
