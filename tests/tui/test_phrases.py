"""What is said of a hand is true of it."""

import re

import pytest

import gin_sim
from gin_sim.simulator.history.scenes import scenes_of
from gin_sim.tui.hints import sentences
from gin_sim.tui.phrases import Company, story


def test_the_sum_of_every_showdown_adds_up():
    rule = {"knocker_lays_off": True, "big_gin_bonus": 31}
    games = gin_sim.replay(["simple"] * 3, range(25), seed=1, rules="oklahoma", rule=rule)
    outcomes = set()
    for game in games:
        for at, hand in enumerate(game["hands"]):
            *_, scene = scenes_of(game, at, games.rules, 0)
            words = " ".join(line.plain for line in story(scene, Company("ABC")))
            if hand["winner"] is not None:
                terms, points = words.split(" scores ")[1].split(".")[0].split(" = ")
                terms = terms.replace("−", "-").replace("×", "*").replace(" bonus", "")
                assert eval(terms) == int(points) == hand["points"]
                bonus = {"knock": "", "gin": "+ 25 bonus", "undercut": "+ 25 bonus"}[
                    hand["outcome"]
                ]
                assert re.search(r"[ABC] (knocks|goes gin)\.", words)
                assert bonus in words or "+ 31 bonus" in words
                assert ("bonus" in words) == (hand["outcome"] != "knock")
                outcomes.add((hand["outcome"], scene.multiplier))
        assert scene.scores == game["scores"]
    assert len(outcomes) == 6


@pytest.mark.parametrize(
    ("room", "ending"), [(0, ""), (1, "of the time."), (2, "which Dad took."), (3, "is safe.")]
)
def test_a_sentence_that_does_not_fit_is_cut_after_a_whole_clause(room, ending):
    reason = (
        "9h is taken 65% of the time, as it makes a meld with 7h 8h, which Dad took; "
        "Qc is a card that the whole of the table can see is safe."
    )
    lines = [line.plain for line in sentences([reason, "No more fits."], room)]
    assert len(lines) == room and " ".join(lines).endswith(ending)
