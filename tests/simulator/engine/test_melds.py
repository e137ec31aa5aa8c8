"""Deadwood, discards and showdowns against the slow solver, and against worked cases."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare
from support import solver

import gin_sim
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.notation import card_list

DATA = Path(__file__).parents[2] / "data"
CASES = json.loads((DATA / "cases.json").read_text())
# Few ranks, or few suits, make melds that compete for cards.
PACKS = {
    "whole": sorted(solver.DECK),
    "few ranks": [card for card in sorted(solver.DECK) if card[0] in "A23456"],
    "high ranks": [card for card in sorted(solver.DECK) if card[0] in "789TJQK"],
    "few suits": [card for card in sorted(solver.DECK) if card[1] in "cs"],
}


def packed(cards):
    return gin_sim.cards(" ".join(cards))


@pytest.mark.parametrize("pack", PACKS)
def test_deadwood_and_melds(pack):
    chance = random.Random(1)
    for _ in range(1500):
        hand = chance.sample(PACKS[pack], chance.choice([10, 11]))
        melds = list(map(gin_sim.card_names, gin_sim.melds(packed(hand))))
        assert gin_sim.deadwood(packed(hand)) == solver.deadwood(hand), hand
        assert all(map(solver.is_meld, melds))
        assert solver.points(set(hand).difference(*melds)) == solver.deadwood(hand)
        assert gin_sim.melded(packed(hand)) == packed(card for meld in melds for card in meld)


@pytest.mark.parametrize("pack", PACKS)
def test_best_discard(pack):
    chance = random.Random(2)
    for _ in range(400):
        hand = chance.sample(PACKS[pack], 11)
        for barred in (None, solver.best_discard(hand)[0], hand[0]):
            number = card_list(barred)[0] if barred else gin_sim.NO_CARD
            card, left = gin_sim.best_discard(packed(hand), number)
            assert (gin_sim.card_name(card), left) == solver.best_discard(hand, barred), hand


@pytest.mark.slow
@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("rules", ["cutthroat", "eaai"])
def test_showdowns(pack, rules):
    chance, outcomes = random.Random(3), set()
    for _ in range(120):
        cards = chance.sample(PACKS[pack], 20)
        while gin_sim.deadwood(packed(cards[:10])) > 9:
            drawn = chance.choice([card for card in PACKS[pack] if card not in cards[:10]])
            thrown = gin_sim.card_name(gin_sim.best_discard(packed([*cards[:10], drawn]))[0])
            knocker = [card for card in [*cards[:10], drawn] if card != thrown]
            cards = knocker + chance.sample(sorted({*PACKS[pack]} - {*knocker}), 10)
            if chance.random() < 0.05:  # some hands can never get there
                chance.shuffle(cards)
        shown = gin_sim.score(cards[:10], cards[10:], rules=rules)
        solver.check_showdown(cards[:10], cards[10:], shown, preset(rules))
        outcomes.add(shown["outcome"])
    assert len(outcomes) > 1


@pytest.mark.parametrize("case", CASES["hands"], ids=lambda case: case["shows"])
def test_worked_hands(cli, case):
    assert cli.json(f"score {case['cards']}")["deadwood"] == case["deadwood"]


@pytest.mark.parametrize("case", CASES["showdowns"], ids=lambda case: case["shows"])
@pytest.mark.parametrize("rules", ["cutthroat", "eaai"])
def test_worked_showdowns(cli, case, rules):
    shown = cli.json(f"score '{case['knocker']}' '{case['defender']}' --rules {rules}")
    assert {"outcome": shown["outcome"], "points": shown["points"]} == case[rules]


def test_score_takes_cards_as_text_as_a_list_or_as_a_set(cli):
    knocker, defender = "As 2s 3s 9h 9d 9c Jc Qc Kc 5d", "6d 7d 8d 3h 4h 5h Ts Js Qs Kd"
    printed = cli.json(f"score '{knocker}' '{defender}' --rules oklahoma --upcard 7s")
    assert (printed["outcome"], printed["points"]) == ("knock", 2 * (10 - 5))
    for form in (str, str.split, card_list, gin_sim.cards):
        for upcard in ("7s", gin_sim.card("7s")):
            shown = gin_sim.score(form(knocker), form(defender), rules="oklahoma", upcard=upcard)
            assert shown == printed


@pytest.mark.parametrize("cards", [None, -1, 2**13, 3.5, [13], [None], "As", b"As"])
def test_score_refuses_what_is_no_hand(cards):
    with pytest.raises(gin_sim.BadInput):
        gin_sim.score(cards)


def test_eleven_melded_cards_need_no_discard_where_big_gin_is_played(cli):
    line = "score As 2s 3s 4s 9h 9d 9c 9s Jc Qc Kc"
    assert cli.json(line)["discard"] == "9s"
    assert cli.json(f"{line} --rule big_gin_bonus=31")["discard"] is None


@pytest.mark.slow
def test_dealt_hands_fit_the_count_of_all_hands(cli):
    with (DATA / "dealt-deadwood.csv").open() as file:
        exact = {int(row["deadwood"]): int(row["hands"]) for row in csv.DictReader(file)}
    dealt = [
        gin_sim.deadwood(packed(hand[who]))
        for game in cli.games("simple simple simple --seed 1 --game 0..599")
        for hand in game["hands"]
        for who in ("first_cards", "dealer_cards")
    ]
    edges = [0, *range(20, 88, 3), 101]
    seen = np.histogram(dealt, edges)[0]
    expected = np.histogram(list(exact), edges, weights=list(exact.values()))[0]
    assert chisquare(seen, expected / expected.sum() * len(dealt)).pvalue > 0.001
