"""`score`: one hand, or a showdown, worked out by the engine's own code.

A set of cards is a whole number with a bit for each card.
"""

from typing import cast

from gin_sim.request.options import RuleChanges, RulesSource, fixed_rules, read_upcard
from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, in_runs, split_melds
from gin_sim.simulator.engine.showdown import Showdown, knock_limit, knockers_sets, show_down
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.history.transcripts import Score, showdown_transcript
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.engine_rules import engine_rules
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.notation import (
    GivenCards,
    card_list,
    card_name,
    card_names,
    card_text,
    cards_text,
)

_SIZES = (HAND_SIZE, HAND_SIZE + 1)  # of a hand, before its draw and after


def score(
    *cards: GivenCards,
    rules: RulesSource | None = None,
    rule: RuleChanges | None = None,
    upcard: str | Card | None = None,
) -> Score:
    """Meld a hand, or score a showdown.

    Args:
        cards: Ten cards are a hand, and eleven get their best discard too. Two hands are a
            showdown, the knocker's first. Each is text, a list of cards, or a set like `view.hand`.
        rules: A preset's name, a TOML file, or a dict like such a file. The default is cutthroat.
        rule: Changes to those rules, such as `{"gin_bonus": 20}`.
        upcard: The hand's first upcard, where the rules make it matter.

    Returns:
        What `gin-sim score --format json` prints.

    Example:
        >>> import gin_sim
        >>> gin_sim.score("7s 7d 7h 5h 6h Kd Kc Ks 2c Ac")["deadwood"]
        14
        >>> knocker, defender = "As 2s 3s 9h 9d 9c Jc Qc Kc 8d", "5d 6d 7d 3h 4h 5h Ts Js Qs Kd"
        >>> gin_sim.score(knocker, defender)["points"]
        10
    """
    book = fixed_rules(rules, rule)
    texts = list(map(cards_text, cards))
    all_cards = card_list(" ".join(texts))
    if len(all_cards) in _SIZES:
        return _one_hand(_as_set(all_cards), book)
    knocker, defender = _two_hands(all_cards, texts)
    turned_up = read_upcard(None if upcard is None else card_text(upcard), book)
    return _showdown(knocker, defender, book, turned_up)


def _as_set(cards: list[Card]) -> Cards:
    return sum(1 << card for card in cards)


def _two_hands(all_cards: list[Card], texts: list[str]) -> tuple[Cards, Cards]:
    """Part the knocker's cards from the defender's: as given in two texts, or else the last ten."""
    if len(texts) == 2:
        knockers = len(card_list(texts[0]))
        given = f"{knockers} and {len(all_cards) - knockers}"
    else:
        knockers = len(all_cards) - HAND_SIZE
        given = str(len(all_cards))
    if knockers not in _SIZES or len(all_cards) - knockers != HAND_SIZE:
        raise BadInput(
            f"That is {given} cards. Give 10 or 11 for a hand, or the knocker's 10 and then the "
            "defender's 10."
        )
    return _as_set(all_cards[:knockers]), _as_set(all_cards[knockers:])


def _one_hand(cards: Cards, rules: RuleBook) -> Score:
    """Meld a hand. Of eleven cards the best discard goes first, unless they make a big gin."""
    if cards.bit_count() == HAND_SIZE:
        return _melded(cards)
    if rules["big_gin_bonus"] and deadwood(cards) == 0:
        return {"discard": None, **_melded(cards)}
    discard, _ = discard_and_deadwood(cards, NO_CARD)
    kept = cards & ~(1 << discard)
    return {"discard": card_name(discard), **_melded(kept)}


def _melded(cards: Cards) -> Score:
    """Lay the cards out as a knocker would."""
    in_sets = knockers_sets(cards)
    melds = split_melds(in_sets, in_runs(cards & ~in_sets))
    return {
        "deadwood": deadwood(cards),
        "melds": [card_names(meld) for meld in melds],
        "unmelded": card_names(cards & ~sum(melds)),
    }


def _showdown(knocker: Cards, defender: Cards, book: RuleBook, upcard: Card) -> Score:
    """Score a showdown, or refuse it if the knocker's hand is not allowed to go out."""
    rules = engine_rules(book)  # the same rules, in the form that compiled code reads
    knockers_deadwood = deadwood(knocker)
    has_eleven_cards = knocker.bit_count() > HAND_SIZE
    is_big_gin = rules.big_gin_bonus != 0 and knockers_deadwood == 0  # all eleven cards meld
    if has_eleven_cards and not is_big_gin:
        raise BadInput(
            "The knocker has 11 cards. Leave out the discard, unless all 11 meld and the rule "
            "big_gin_bonus is set."
        )
    limit = knock_limit(rules, upcard)
    if knockers_deadwood > limit:
        raise BadInput(
            f"The knocker has {knockers_deadwood} deadwood, and these rules allow a knock with at "
            f"most {limit}. Give the knocker's cards first, or change knock_limit."
        )
    showdown = blank(Showdown)  # an empty structure, which `show_down` fills in
    show_down(showdown, knocker, defender, rules, upcard)
    return cast(Score, showdown_transcript(showdown, knocker, defender))
