"""Read a deal of eleven cards, after which the first player begins with a discard.

That is the same game as a deal of ten and a draw from the stock, which is how the engine plays it.
"""

from collections.abc import Sequence
from itertools import takewhile

from gin_sim.request.statements import Statement, Verb
from gin_sim.simulator.engine.cards import HAND_SIZE, Cards


def is_eleven(statement: Statement) -> bool:
    """Tell whether this statement deals a player eleven cards."""
    return statement.verb == Verb.HOLDS and statement.card_count == HAND_SIZE + 1


def as_ten_and_a_draw(statements: Sequence[Statement], first: int) -> list[Statement]:
    """Return a hand's statements, with any eleventh card of the player `first` as a draw."""
    deal = list(takewhile(lambda statement: statement.verb == Verb.HOLDS, statements))
    play = list(statements[len(deal) :])
    holding = next((statement for statement in deal if statement.player == first), None)
    opens_with_discard = bool(play) and (play[0].verb, play[0].player) == (Verb.DISCARDS, first)

    if holding is None and opens_with_discard:  # an opponent's eleven, which were not seen
        return [*deal, Statement(play[0].line, Verb.DRAWS, first), *play]
    if holding is None or not is_eleven(holding):
        return list(statements)

    drawn = _eleventh_card(holding, play[0].cards if opens_with_discard else 0)
    is_named = bool(drawn & holding.cards)
    forgotten = holding.forgotten if is_named else holding.forgotten - 1
    deal[deal.index(holding)] = holding._replace(cards=holding.cards & ~drawn, forgotten=forgotten)
    if opens_with_discard:
        play[0] = play[0]._replace(throws_drawn=False)  # "it" is no one card of the eleven
    return [*deal, Statement(holding.line, Verb.DRAWS, first, cards=drawn), *play]


def _eleventh_card(holding: Statement, thrown: Cards) -> Cards:
    """Choose the card to call drawn: the first discard if it can be. A forgotten one is 0."""
    if thrown & holding.cards or holding.forgotten:
        return thrown
    return 1 << (holding.cards.bit_length() - 1)
