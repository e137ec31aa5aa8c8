"""What the pages say that a term means, against what the game counts."""

import gin_sim
from gin_sim.reports.terms import Terms
from gin_sim.simulator.engine.cards import DECK
from gin_sim.simulator.methods.advice.mistake_kinds import outs_for_gin


def test_the_outs_of_a_review_are_the_cards_that_meld():
    hand = gin_sim.cards("As 2s 3s 9h 9d 9c Jc Qc 5d Kh")
    assert gin_sim.outs_of(hand, DECK & ~hand) == gin_sim.cards("4s 9s Tc Kc")
    assert outs_for_gin(hand, DECK & ~hand) == 0
    assert "would go into a meld" in Terms()("It keeps four outs.")
    assert Terms()("It has 64 play-outs.") == ""


def test_deadwood_is_a_value_and_not_a_number_of_cards():
    assert gin_sim.deadwood(gin_sim.cards("As 2s 3s 9h 9d 9c Jc Qc Kc 7d")) == 7
    assert "total value" in Terms()("Deadwood")


def test_a_tie_is_an_undercut_only_under_some_rules():
    hands = "As 2s 3s 9h 9d 9c Jc Qc Kc 7d", "2h 3h 4h 5c 5d 5s Js Qs Ks 7c"
    outcomes = [
        gin_sim.score(*hands, rule={"tie": winner})["outcome"] for winner in ("defender", "knocker")
    ]
    assert outcomes == ["undercut", "knock"]
    assert "unless the rules give a tie to the knocker" in Terms()("Undercut")
