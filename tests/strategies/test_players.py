"""`greedy`, `marjj`, `expert` and `search`: the moves that they describe, and their strength."""

import random

import numpy as np
import pytest

import gin_sim
from gin_sim import card_name, cards, position
from gin_sim.simulator.job.rulebook import PRESETS, preset
from gin_sim.simulator.notation import one_card
from gin_sim.simulator.plugins import catalogue
from gin_sim.strategies._expert.outs import needed_by, outs

greedy, marjj, expert, search = map(
    catalogue.built_in_module, ("greedy", "marjj", "expert", "search")
)

# Three melds and a six. Six cards give gin.
NEAR_GIN = "3c 4c 5c 8d 9d Td 9h Th Jh 6s"
# Three sets and a six. Every card that would give gin is in the pile.
NO_HOPE = {"cards": "3c 3d 3h 8d 8h 8s Jc Jd Jh 6s", "dead": "3s 8c Js"}


def discard(player, hand, **told):
    return card_name(player["discard"](position(hand, **told)))


def first_player(specs, games, rules="cutthroat"):
    return gin_sim.run(specs, games=games, rules=rules, seed=1, workers=1).summary["players"][0]


@pytest.mark.parametrize("player", [greedy, marjj, expert], ids=["greedy", "marjj", "expert"])
def test_it_takes_a_card_that_melds_but_not_one_that_only_robs_a_meld(player):
    assert player["draw"](position("9c Tc Jc Jd Qs Qh 2d 4h 6s 8d", top="Qd"))
    assert not player["draw"](position("9c Tc Jc 9d As Ah 2d 4h 6s 3c", top="9h"))


def test_greedy_keeps_a_dear_pair_only_while_it_can_meld():
    hand = "Kc Kd 9h 2c 3c 4c 5d 5h 5s As 7d"
    assert discard(greedy, hand) == "9h"
    assert discard(greedy, hand, dead="Kh Ks") == "Kd"


@pytest.mark.parametrize(
    ("card", "dead", "held", "danger"),
    [
        ("7h", "", "", 0),
        ("7h", "6h", "", -5),
        ("7h", "5h 9h", "", -6),
        ("7h", "6h 9h", "", -10),
        ("7h", "7c", "", -4),
        ("7h", "7c 7d", "", -10),
        ("7h", "", "8h 5h", 20),
        ("7h", "", "9h 7s", 7),
        ("7h", "8h", "7c 7s", 15),
        ("Ks", "", "", -8),
        ("Ac", "3c", "", -10),
        ("2d", "", "", -3),
    ],
)
def test_marjjs_danger(card, dead, held, danger):
    assert marjj["danger"](one_card(card, "card"), cards(dead), cards(held)) == danger


def test_marjj_considers_only_its_dearer_loose_cards():
    hand = cards("Kc Qc Jc Td 8h 5s 4d 2h As Ad 7c")
    assert marjj["candidates"](hand, gin_sim.NO_CARD) == cards("Td 8h 7c 5s")


def test_marjj_knocks_only_in_its_first_three_turns():
    knocks = [marjj["knock"](position(NEAR_GIN, rules="eaai", turn=turn)) for turn in (3, 4)]
    assert knocks == [True, False]


def test_expert_does_not_feed_the_cards_that_the_opponent_took():
    hand = "Kc Qd 2c 3c 4c 5d 5h 5s 7s 7h 7d"
    assert discard(expert, hand, turn=4, took="Kh Ks") == "Qd"
    assert discard(expert, hand, turn=4, took="Qh Qs") == "Kc"


@pytest.mark.parametrize("player", [expert, search], ids=["expert", "search"])
def test_it_plays_on_for_a_likely_gin_but_not_for_a_hopeless_one(player):
    assert not player["knock"](position(NEAR_GIN, rules="eaai", turn=5))
    assert player["knock"](position(**NO_HOPE, turn=5))


@pytest.mark.parametrize("player", [expert, search], ids=["expert", "search"])
def test_it_knocks_when_that_would_win_the_game(player):
    assert not player["knock"](position(NEAR_GIN, turn=4))
    assert player["knock"](position(NEAR_GIN, turn=4, scores="95,0,0"))


def test_expert_without_judgement_knocks_whenever_its_limits_allow():
    view = position(NEAR_GIN, rules="eaai", turn=5)
    assert expert["knock"](view, judge=False)
    assert not expert["knock"](view, limit=5, judge=False)
    assert not expert["knock"](view, until=4, judge=False)


@pytest.mark.parametrize("scores", ["0,0,0", "60,20,90", "99,99,99"])
def test_a_hand_won_for_no_points_is_worth_the_seat(scores):
    game_chance, view = search["game_chance"], position(NEAR_GIN, scores=scores)
    assert game_chance(view, -1, 0.0) < game_chance(view, 1, 0.0)
    assert (game_chance(view, 1, 100.0), game_chance(view, -1, 100.0)) == (1, 0)


def test_guessed_hands_fit_the_view_and_the_opponents_moves():
    view = position(NEAR_GIN, turn=7, took="Qs", threw="7h Kd", dead="2s")
    hands = search["likely_hands"](view, 300)
    assert len(set(hands)) > 200
    for hand in hands:
        assert (gin_sim.count(hand), hand & ~view.unseen) == (10, cards("Qs"))

    def held(names):
        return np.mean([gin_sim.count(hand & cards(names) & view.unseen) for hand in hands])

    assert held("Qc Qd Qh") > 2 * held("Kc Kh 7c")
    uniform = [gin_sim.sample_deal(view)[0] for _ in hands]
    guessed, blind = (np.mean([gin_sim.deadwood(hand) for hand in of]) for of in (hands, uniform))
    assert guessed < blind - 15


def test_marjj_beats_eaai_as_published():
    found = first_player(["marjj", "eaai"], 8000, "eaai")
    assert found["low"] > 0.72 and found["high"] < 0.79


@pytest.mark.parametrize(("name", "share"), [("greedy", 0.4), ("expert", 0.5)])
def test_its_share_against_two_simples(name, share):
    assert first_player([name, "simple", "simple"], 6000)["low"] > share


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("rival", ["greedy", "marjj"])
def test_expert_is_the_best_heuristic_under_every_preset(rules, rival):
    players = preset(rules)["players"]
    assert first_player(["expert"] + [rival] * (players - 1), 600, rules)["low"] > 1 / players


@pytest.mark.slow
def test_search_beats_marjj_with_little_effort():
    assert first_player(["search:samples=32", "marjj"], 300, "eaai")["low"] > 0.5


@pytest.mark.parametrize(
    "spec", ["greedy", "marjj", "expert", "search:samples=2", "master", "champion:samples=2"]
)
def test_it_plays_alike_uncompiled(cli, spec):
    line = f"run {spec} simple simple --games 3 --seed 1 --no-save --rule target=30"
    compiled, python = cli.json(line), cli.json(f"{line} --python")
    assert (compiled["players"], compiled["hands"]) == (python["players"], python["hands"])


def test_marjjs_lucky_draws_are_the_seven_best():
    deck, chance = list(gin_sim.each(gin_sim.DECK)), random.Random(1)
    for _ in range(300):
        dealt = [gin_sim.bit(card) for card in chance.sample(deck, chance.randint(11, 45))]
        hand, unseen = sum(dealt[:10]), dealt[10:]
        best = sorted(gin_sim.best_discard(hand | card)[1] for card in unseen)[:7]
        found = catalogue.built_in_module("marjj")["lucky_deadwood"](hand, sum(unseen))
        assert found == sum(best) / len(best)


def test_an_out_needs_the_cards_without_which_it_would_not_meld():
    deck, chance = list(gin_sim.each(gin_sim.DECK)), random.Random(1)
    for _ in range(300):
        held = [gin_sim.bit(card) for card in chance.sample(deck, 11)]
        hand = sum(held)
        for out in gin_sim.each(outs(hand)):
            drawn = gin_sim.bit(out)
            needed = [card for card in held if not drawn & gin_sim.meldable(hand ^ card | drawn)]
            assert needed_by(out, hand) == sum(needed)
