"""`position`: the view that it builds, against the views of real games."""

import itertools
import random

import pytest
from support.views import ASKED, check_by_replaying

import gin_sim
from benchmarks.decisions import decisions, everything_in
from gin_sim import BadInput, Phase, card, cards, position
from gin_sim.request.job_request import seat_table

HAND = "7h 8h 9h Qs Qd Qc 4c 5c 6c 2d"
TABLES = [
    ("cutthroat", [], "expert simple"),
    ("oklahoma", ["players=2", "last_discard=true"], "expert:limit=0 expert:limit=0"),
    ("eaai", ["last_discard=true"], "random random"),
]


def real_views(rules, rule, specs, how_many):
    me, other = specs.split()
    seats = [me, other, other][: 3 if rules == "cutthroat" else 2]
    seated = seat_table(seats, {"rules": rules, "rule": rule, "seed": 1})
    return itertools.islice(decisions(seated, *ASKED), 0, 3 * how_many, 3)


@pytest.mark.parametrize(("rules", "rule", "specs"), TABLES[:2])
def test_told_everything_it_gives_back_the_real_view(rules, rule, specs):
    same = "hand deadwood phase turn unseen stock_size opponent_holds upcard knock_limit multiplier"
    for real in real_views(rules, rule, specs, 150):
        check_by_replaying(real)
        view = position(real.hand, rules=rules, rule=rule, **everything_in(real))
        check_by_replaying(view)
        assert [view[name] for name in same.split()] == [real[name] for name in same.split()]
        assert view.opponent_threw & real.opponent_threw == real.opponent_threw


@pytest.mark.parametrize(("rules", "rule", "specs"), TABLES)
def test_whatever_is_forgotten_the_past_that_it_invents_could_have_happened(rules, rule, specs):
    chance = random.Random(1)
    for real in real_views(rules, rule, specs, 150):
        told = everything_in(real)
        forgettable = ["dead", "took", "threw", "turn", "stock", "dealer"]
        for key in chance.sample(forgettable + ["upcard"] * (rules == "eaai"), chance.randrange(7)):
            del told[key]
        if "took" not in told:  # or the upcard, and what the opponent threw, would pass for buried
            known = real.opponent_holds & (real.opponent_threw | gin_sim.bit(real.upcard))
            told["took"] = gin_sim.card_names(known)
        check_by_replaying(position(real.hand, rules=rules, rule=rule, **told))


def test_cards_may_be_text_lists_or_the_numbers_that_strategies_use():
    typed = position(HAND, top="Kd", dead="Kh 2s", turn="4", scores="10,20,30")
    listed = position(HAND.split(), top="K♦", dead=["Kh", card("2s")], turn=4, scores=[10, 20, 30])
    numbers = position(
        cards(HAND), top=card("Kd"), dead=cards("Kh 2s"), turn=4, scores=(10, 20, 30)
    )
    assert typed.tobytes() == listed.tobytes() == numbers.tobytes()
    assert (type(typed.deadwood), typed.scores[1]) == (int, 20)


@pytest.mark.parametrize("name", ["Ac", "5d"])
def test_a_card_is_not_taken_for_a_set(name):
    hand = "As 2s 3s 9h 9d 9c Jc Qc Kc 8d"
    with pytest.raises(BadInput, match=f"could be the card {name}"):
        position(hand, took=card(name))
    for took in [card(name)], cards(name):
        assert position(hand, took=took).opponent_holds == cards(name)


def test_the_discards_that_it_invents_leave_the_outs_alive():
    view = position(HAND, turn=12)
    assert gin_sim.count(view.dead) > 15
    assert not view.dead & cards("6h Th Qh 3c 7c")


def test_the_turn_that_it_assumes_leaves_the_opponent_time_for_its_discards():
    view = position(HAND, top="Kd", threw="Kh Ks Js")
    assert (view.turn, view.dealer, view.move_count) == (4, view.seat, 7)


def test_the_dealer_can_be_offered_the_upcard():
    view = position(HAND, rules="club", top="Kd", upcard="Kd", dealer=0, turn=1)
    assert (view.phase, view.opponent_refused) == (Phase.OFFER, cards("Kd"))


def test_a_draw_with_two_in_the_stock_needs_the_rule_and_a_card_that_goes_out():
    last = {"cards": "7h 8h 9h Qs Qd Qc 4c 5c Kd 2d", "stock": 2}
    assert position(**last, top="6c", rule="last_discard=true").stock_size == 2
    for top, rule in (("6c", "last_discard=false"), ("Js", "last_discard=true")):
        with pytest.raises(BadInput, match="No hand in play"):
            position(**last, top=top, rule=rule)


@pytest.mark.parametrize(
    ("told", "words"),
    [
        ({"trun": 3}, "Did you mean 'turn'"),
        ({"top": 14}, "'14' is not a card"),
        ({"dead": -1}, "'-1' is not a card"),
        ({"turn": 2.5}, "a whole number"),
        ({"turn": 2, "threw": "Kh Ks Js"}, "No hand in play"),
        ({"scores": [50, 0, 0], "boxes": [0, 1, 0]}, "nobody scores 50"),
        ({"rules": "oklahoma"}, "--upcard"),
    ],
)
def test_what_cannot_be_is_refused(told, words):
    with pytest.raises(BadInput, match=words):
        position(HAND, **told)
