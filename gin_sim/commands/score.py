"""`score`: one hand, or a showdown, worked out by the engine's own code."""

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
    book, words = fixed_rules(rules, rule), list(map(cards_text, cards))
    listed = card_list(" ".join(words))
    if len(listed) in (HAND_SIZE, HAND_SIZE + 1):
        return _one_hand(sum(1 << card for card in listed), book)
    split = len(card_list(words[0])) if len(words) == 2 else len(listed) - HAND_SIZE
    if split not in (HAND_SIZE, HAND_SIZE + 1) or len(listed) - split != HAND_SIZE:
        given = f"{split} and {len(listed) - split}" if len(words) == 2 else len(listed)
        raise BadInput(
            f"That is {given} cards. Give 10 or 11 for a hand, or the knocker's 10 and then the "
            "defender's 10."
        )
    knocker, defender = (
        sum(1 << card for card in part) for part in (listed[:split], listed[split:])
    )
    turned_up = read_upcard(None if upcard is None else card_text(upcard), book)
    return _showdown(knocker, defender, book, turned_up)


def _one_hand(cards: Cards, rules: RuleBook) -> Score:
    discarding: Score = {}
    if cards.bit_count() > HAND_SIZE and rules["big_gin_bonus"] and not deadwood(cards):
        discarding = {"discard": None}
    elif cards.bit_count() > HAND_SIZE:
        card, _ = discard_and_deadwood(cards, NO_CARD)
        discarding, cards = {"discard": card_name(card)}, cards ^ 1 << card
    sets = knockers_sets(cards)
    melds = split_melds(sets, in_runs(cards ^ sets))
    return discarding | {
        "deadwood": deadwood(cards),
        "melds": [card_names(meld) for meld in melds],
        "unmelded": card_names(cards - sum(melds)),
    }


def _showdown(knocker: Cards, defender: Cards, book: RuleBook, upcard: Card) -> Score:
    rules, left = engine_rules(book), deadwood(knocker)
    if knocker.bit_count() > HAND_SIZE and (left or not rules.big_gin_bonus):
        raise BadInput(
            "The knocker has 11 cards. Leave out the discard, unless all 11 meld and the rule "
            "big_gin_bonus is set."
        )
    if left > (limit := knock_limit(rules, upcard)):
        raise BadInput(
            f"The knocker has {left} deadwood, and these rules allow a knock with at most {limit}. "
            "Give the knocker's cards first, or change knock_limit."
        )
    showdown = blank(Showdown)
    show_down(showdown, knocker, defender, rules, upcard)
    return cast(Score, showdown_transcript(showdown, knocker, defender))
