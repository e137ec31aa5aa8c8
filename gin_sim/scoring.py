"""`score`: one hand, or a showdown, worked out by the engine's own code."""

from collections.abc import Sequence

from gin_sim.simulator.driver.options import RuleBook
from gin_sim.simulator.driver.tables import rules_record
from gin_sim.simulator.driver.transcripts import Transcript, showdown_transcript
from gin_sim.simulator.engine.cards import HAND_SIZE, NO_CARD, Card, Cards
from gin_sim.simulator.engine.melds import deadwood, discard_and_deadwood, in_runs, split_melds
from gin_sim.simulator.engine.records import blank
from gin_sim.simulator.engine.showdown import Showdown, knock_limit, knockers_sets, show_down
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import card_list, card_name, card_names, one_card


def read_upcard(text: str | None, rules: RuleBook) -> Card:
    if text is None and (rules["knock_limit"] == "upcard" or rules["spades_double"]):
        raise BadInput("Under these rules the first upcard matters. Give it: --upcard 7h.")
    return NO_CARD if text is None else one_card(text, "--upcard")


def score(words: Sequence[str], rules: RuleBook, upcard: str | None) -> Transcript:
    """Ten or eleven cards are a hand. More are a showdown: the knocker's, then the defender's."""
    cards = card_list(" ".join(words))
    if len(cards) in (HAND_SIZE, HAND_SIZE + 1):
        return _one_hand(sum(1 << card for card in cards), rules)
    split = len(card_list(words[0])) if len(words) == 2 else len(cards) - HAND_SIZE
    if split not in (HAND_SIZE, HAND_SIZE + 1) or len(cards) - split != HAND_SIZE:
        given = f"{split} and {len(cards) - split}" if len(words) == 2 else len(cards)
        raise BadInput(
            f"That is {given} cards. Give 10 or 11 for a hand, or the knocker's 10 and then the "
            "defender's 10."
        )
    knocker, defender = (sum(1 << card for card in part) for part in (cards[:split], cards[split:]))
    return _showdown(knocker, defender, rules, read_upcard(upcard, rules))


def _one_hand(cards: Cards, rules: RuleBook) -> Transcript:
    discarding: Transcript = {}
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


def _showdown(knocker: Cards, defender: Cards, book: RuleBook, upcard: Card) -> Transcript:
    rules, left = rules_record(book), deadwood(knocker)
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
    return showdown_transcript(showdown, knocker, defender)
