"""`simple` and `eaai` make the moves that their descriptions give, by the slow solver."""

from itertools import combinations

from support import solver


def turns(game):
    """Each turn, with the hand before it and the top discard."""
    for number, hand in enumerate(game["hands"]):
        held = {hand[who]: set(hand[f"{who}_cards"]) for who in ("first", "dealer")}
        top = None
        for turn in hand["turns"]:
            yield number, turn, set(held[turn["seat"]]), top
            held[turn["seat"]] = (held[turn["seat"]] | {turn["drew"]}) - {turn["discard"]}
            top = turn["discard"]


def test_simple(cli):
    (game,) = cli.games("simple simple simple --seed 1")
    for _, turn, cards, top in turns(game):
        melds = top and any(solver.is_meld({top, *pair}) for pair in combinations(cards, 2))
        assert turn["from"] == ("pile" if melds else "stock")
        barred = top if melds else None
        assert turn["discard"] == solver.best_discard(cards | {turn["drew"]}, barred)[0]


def test_eaai_throws_for_least_deadwood_and_repeats_no_pair(cli):
    used, ties_broken_otherwise = set(), 0
    for game in cli.games("eaai eaai eaai --seed 1 --game 0..2"):
        for hand, turn, cards, _ in turns(game):
            cards.add(turn["drew"])

            def pair(card, key=(game["game"], hand, turn["seat"]), drew=turn["drew"]):
                return key, frozenset([drew, card])

            legal = cards - {turn["drew"]} if turn["from"] == "pile" else cards
            left = {
                card: solver.deadwood(cards - {card}) for card in legal if pair(card) not in used
            }
            assert left[turn["discard"]] == min(left.values())
            ties_broken_otherwise += turn["discard"] != solver.best_discard(cards)[0]
            used.add(pair(turn["discard"]))
    assert ties_broken_otherwise > 50
