"""One move has one price in the hint, in advice and in a review, and what the guess rests on."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import gin_sim
from benchmarks.advice import overlaps
from benchmarks.decisions import EVERY_PHASE, positions
from benchmarks.possible_hands import possible_hands
from gin_sim.commands.position import read_position
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.request.remembered_hand import remember
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice import grades
from gin_sim.simulator.methods.advice.position import has_waited
from gin_sim.simulator.methods.advice.survey import Survey
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.tui.hints import hint_panel

RECORDS = Path(__file__).parents[2] / "data" / "advice"
NINE = "As 2s 3s 9h 9d 9c Jc Qc Kc"
RULES = preset("cutthroat")


def recorded(name):
    return read_position(None, {}, RECORDS / name, None, None)


@pytest.mark.slow
def test_the_hint_and_the_review_see_the_whole_of_a_gap_that_the_network_halves():
    """Played to the end in 6,000 deals, passing costs 37 points. The network makes it 18."""
    position, rules = recorded("upcard.gin")
    judge = new_judge(rules, ["greedy", "expert"], "points", samples=1500, seed=1)
    _, passing = judge.rank(position).moves
    judgement = judge.judgement(position, 0)
    mistake, reviewed = judgement.mistake, judgement.ranking
    assert 18 < passing.figures["behind_low"] < 37 < passing.figures["behind_high"]
    assert 18 < mistake.low < 37 < mistake.high
    assert 18 < reviewed.moves[1].low < 37 < reviewed.moves[1].high


@pytest.mark.slow
def test_the_intervals_of_the_hint_and_the_review_overlap():
    assert sum(overlaps(table=0, how_many=10, seed=1, samples=300)) >= 9


def test_a_discard_is_priced_by_playing_on_if_that_is_better_than_the_knock_listed_first():
    """Either discard leaves the same three cards to gin, so it is the knock that costs."""
    rules = preset("eaai") | {"gin_bonus": 100}
    position = remember("Ac Ad Ah 9d 9h 9s Kc Kd Ks 7c 5d", {"turn": 3}, rules)
    judge = new_judge(rules, samples=200, seed=1)
    ranking = judge.rank(position)
    by_name = {move.line.name: move for move in ranking.moves}
    names = "discard 7c and play on", "discard 5d and knock", "discard 5d and play on"
    ranking = ranking._replace(moves=[by_name[name] for name in names])
    _, knock = judge.closer_look(position, *(move.line for move in ranking.moves[:2]))
    priced = judge.price(position, ranking, gin_sim.card("5d"), better=gin_sim.card("7c"))
    assert priced.price < knock.figures["behind_low"]


def test_a_knock_is_listed_after_any_better_move_that_dropped_out():
    rules = preset("eaai") | {"gin_bonus": 100}
    position = remember("Ac Ad Ah 9d 9h 9s Kc Kd Ks 7c 2d", {"turn": 3}, rules)
    moves = [move.figures for move in new_judge(rules, samples=200, seed=3).rank(position).moves]
    place = next(at for at, move in enumerate(moves) if move["move"].endswith("knock"))
    assert any(move["dropped"] for move in moves[:place])
    assert moves[place]["behind"] == min(move["behind"] for move in moves[place:])


def test_a_review_spends_few_deals_on_a_move_that_is_plainly_right(monkeypatch):
    deals = []
    deal = Survey.deal
    monkeypatch.setattr(Survey, "deal", lambda self, many: deals.append(many) or deal(self, many))
    judge = new_judge(RULES, samples=1000)
    position = remember("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Kc", "turn": 4}, RULES)
    assert judge.judgement(position, 1).mistake is None
    assert sum(deals) <= 120
    assert judge.judgement(position, 0).mistake.better == "take Kc"


def test_the_hint_and_the_review_doubt_a_guess_that_rests_on_few_turns():
    position, rules = recorded("kings.gin")
    judge = new_judge(rules, samples=200)
    ranking = judge.rank(position)
    assert "may be off" in ranking.doubt
    assert judge.judgement(position, gin_sim.card("Kd")).ranking.doubts == [ranking.doubt]

    coach = SimpleNamespace(objective="wins", has_stand_in=False)
    _, lines = hint_panel(ranking, coach, height=30)
    shown = " ".join(" ".join(line.plain for line in lines).split())
    assert ranking.doubt in shown
    dropped = sum(move.figures["dropped"] for move in ranking.moves)
    assert f"and {dropped} other moves" in shown and "discard 5h" not in shown

    usual = remember("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Kd", "turn": 2}, rules)
    assert judge.rank(usual).doubt == ""


def test_a_knock_that_was_passed_up_is_read_from_real_views():
    seated = seat_table(["expert:limit=0", "expert", "expert"], {"seed": 1})
    could_knock = False  # in the player's last turn
    was_asked = False  # whether to knock, at the last decision
    answers = []
    for position in itertools.islice(positions(seated, *EVERY_PHASE), 400):
        view = position.view
        if view.phase <= gin_sim.Phase.DRAW or view.turn == 1:
            could_knock = view.turn > 1 and was_asked
        was_asked = view.phase == gin_sim.Phase.KNOCK
        assert has_waited(position) == could_knock
        answers.append(could_knock)
    assert 20 < sum(answers) < 380


@pytest.mark.parametrize(
    ("cards", "told", "has_passed_up", "is_assumed"),
    [
        (f"{NINE} 2d", {"top": "7h"}, True, False),
        (f"{NINE} 2d 4s", {"taken": "4s"}, True, False),
        ("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Kd"}, False, False),
        (f"{NINE} 2d 7h", {}, False, True),
        (f"{NINE} 2d", {}, False, True),
    ],
)
def test_no_knock_is_assumed_away_where_the_cards_tell(cards, told, has_passed_up, is_assumed):
    position = remember(cards, {"turn": 4} | told, RULES)
    assert has_waited(position) == has_passed_up
    assert any("passed up" in sentence for sentence in position.assumed) == is_assumed


def test_with_only_the_turn_either_player_may_have_led():
    judge = new_judge(RULES, samples=1000)

    def their_deadwood(**told):
        guesses = judge.guess(remember(f"{NINE} 8d", {"turn": 2} | told, RULES))
        return np.mean([it.chances @ list(map(gin_sim.deadwood, it.hands)) for it in guesses])

    after_two_turns, after_one = their_deadwood(dealer=0), their_deadwood(dealer=1)
    share = (their_deadwood() - after_two_turns) / (after_one - after_two_turns)
    assert 0.25 < share < 0.75


@pytest.mark.parametrize("stake", [0.25, 300.0])
def test_a_blunder_is_a_share_of_the_stake_in_any_unit(stake):
    def size(share):
        price = share * stake
        return grades.size_of(Mistake("a", "b", 0.5, price, price, price), Outlook(0.5, stake))

    assert (size(0.09), size(0.11)) == ("slip", "blunder")


@pytest.mark.slow
def test_possible_hands_are_as_good_as_the_real_ones_and_differ_from_them():
    seated = seat_table(["simple"] * 3, {"seed": 2})
    random = np.random.default_rng(2)
    extra_deadwood = []
    is_other_hand = []
    for position in itertools.islice(positions(seated, *EVERY_PHASE), 0, 3000, 10):
        real = seated.game["seats"][position.view.opponent]["cards"]
        last = possible_hands(seated.game, 20, random)[-1]
        assert last & ~position.unseen == position.view.opponent_holds
        extra_deadwood.append(gin_sim.deadwood(last) - gin_sim.deadwood(real))
        is_other_hand.append(last != real)
    assert abs(np.mean(extra_deadwood)) < 3 * np.std(extra_deadwood) / 300**0.5
    assert np.mean(is_other_hand) > 0.9
