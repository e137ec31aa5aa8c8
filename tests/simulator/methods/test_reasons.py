"""The reasons, read by a checker that shares no code with them."""

import itertools
import random
import re

import pytest
from support import fact_checker
from support.views import ASKED

import gin_sim
from benchmarks.decisions import positions
from benchmarks.reasons import PLAYERS, PRESETS, Case, check, explained, mistakes
from gin_sim.commands.position import read_position
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.lines import Line, lines_from
from gin_sim.simulator.methods.advice.prices import Ranked
from gin_sim.simulator.methods.advice.reasons import roads

NINE = "As 2s 3s 9h 9d 9c Jc Qc Kc"


def ranked(line, risk=0.0, taken=0.2, points=10):
    """A line with figures that are made up. The reasons must be true whichever move is better."""
    risk = risk if line.ending == "knock" else None
    figures = {"undercut_risk": risk, "taken_chance": taken, "points": points}
    return Ranked(line, figures | {"win_chance": 1 - taken, "gin_chance": points / 100}, False)


def case_of(cards, better, worse, risk=0.0, taken=(0.2, 0.2), **told):
    position, rules = read_position(cards, told, None, "standard", None)

    def line(name):
        thrown = gin_sim.card(name.split()[1]) if name.startswith("discard") else gin_sim.NO_CARD
        kept = position.view.hand & ~gin_sim.bit(thrown)
        return Line("discards", name, (), kept, thrown, "knock" if "knock" in name else "")

    moves = (ranked(line(name), risk, it) for name, it in zip((better, worse), taken, strict=True))
    return Case(rules, position, *moves)


@pytest.mark.slow
def test_real_mistakes_have_true_reasons_in_cards():
    in_cards = []
    for number, (player, rules) in enumerate(zip(PLAYERS, PRESETS, strict=True)):
        for case in itertools.islice(mistakes(player, preset(rules), number, samples=200), 3):
            faults, is_in_cards = check(case, explained(case))
            assert not faults
            in_cards.append(is_in_cards)
    assert sum(in_cards) >= 7


def any_pairs(rules, seed):
    """Yield cases of the likelier lines, from players who wait for gin and so use up the stock.

    Half of the pairs are really played out, though either line may be called the better.
    """
    chance = random.Random(seed)
    seated = seat_table(["simple:limit=0"] * rules["players"], {"rules": rules, "seed": seed})
    judge = new_judge(rules, ["simple"], samples=100, seed=seed, workers=1)
    for position in positions(seated, *ASKED):
        if position.view.stock_size > 4 and chance.random() < 0.8:
            continue
        lines = lines_from(position.view, seated.setup)
        lines.sort(key=lambda line: gin_sim.deadwood(line.kept) * (line.question != "draws"))
        if len(lines) > 1:
            pair = chance.sample(lines[:4], 2)
            figures = [(chance.random() ** 3, chance.random(), 40 * chance.random()) for _ in pair]
            moves = map(ranked, pair, *zip(*figures, strict=True))
            if chance.random() < 0.5:
                moves = judge.closer_look(position, *pair)
            yield Case(rules, position, *moves)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [preset("oklahoma"), preset("cutthroat") | {"last_discard": True}], ids=["ok", "last"]
)
def test_whatever_is_said_of_any_two_moves_is_true(rules):
    for case in itertools.islice(any_pairs(rules, seed=1), 24):
        assert check(case, explained(case))[0] == []


def kings():
    hand = "Ac As 7d 7s Kd Kh Js Qs 4h 5h 6h"
    return case_of(hand, "discard Kd", "discard Kh", dead="Kc Ks", took="9d Td Jd", turn=8)


def test_one_of_two_dead_kings_is_told_from_the_other():
    assert explained(kings()) == [
        "Kh can still grow into a meld in one way, and Kd in none, as Dad has Jd."
    ]


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("Throwing Kd leaves 46 deadwood, where throwing Kh leaves 46.", "true of both moves"),
        ("Throwing Kd leaves 45 deadwood, where throwing Kh leaves 46.", "false"),
        ("Throwing Kh breaks up Kc Kd Kh.", "false"),
        ("After throwing Kd, one card (Ts) would let you knock.", "false"),
        ("After throwing Kd, gin is three draws away.", "true of both moves"),
        ("After throwing Kd, gin is two draws away.", "false"),
        ("You need only 100 points.", "true of both moves"),
        ("Both other kings are dead.", "not understood"),
    ],
)
def test_the_checker_finds_a_fault(sentence, fault):
    assert check(kings(), [sentence]) == ([(fault, sentence)], False)


@pytest.mark.parametrize(("risk", "words"), [(0.05, "5%"), (0.054, "5%"), (0.14, "14%")])
def test_a_risk_is_said_as_it_is_and_a_knock_is_called_one(risk, words):
    case = case_of(f"{NINE} 8d 5h", "discard 8d and knock", "discard 5h and play on", risk, turn=9)
    knock = f"Throwing 8d to knock with 5 deadwood is undercut only {words} of"
    assert any(reason.startswith(knock) for reason in explained(case))


@pytest.mark.parametrize(("stock", "words"), [(2, "voids the hand"), (3, "no draw to hope for")])
def test_no_out_is_promised_where_no_draw_is_left(stock, words):
    case = case_of(f"{NINE} 5h", "knock", "play on", risk=0.3, stock=stock)
    assert words in explained(case)[0]
    turned_round = case._replace(better=case.worse, worse=case.better)
    assert not any("gin" in reason for reason in explained(case) + explained(turned_round))


def test_it_says_so_where_the_cards_explain_nothing():
    case = case_of("As 2s 3s 9h 9d 9c 4c 5c 6c Kd Kh", "discard Kd", "discard Kh", turn=1)
    assert explained(case) == [fact_checker.UNEXPLAINED]


@pytest.mark.parametrize(
    ("hand", "dead", "expected"),
    [
        (f"{NINE} 5h", "", ["4s", "9s", "Tc"]),
        ("As 2s 3s 4s 5s Tc Jc Qc Kc 5h", "6s 5c 5d", ["9c"]),  # two melds of five
        ("As 2s 3s 9h 9d 9c Kc Kd 5h 7c", "Ks 9s", ["4s Kh"]),
    ],
)
def test_the_roads_to_gin_are_counted_exactly(hand, dead, expected):
    held = gin_sim.cards(hand)
    found = roads.to_gin(held, gin_sim.DECK & ~held & ~gin_sim.cards(dead))
    assert found.sets == set(map(gin_sim.cards, expected))


def judged(cards, better, worse, **told):
    position, rules = read_position(cards, told, None, "standard", None)
    judge = new_judge(rules, samples=400, seed=1, workers=1)
    lines = {line.name: line for line in lines_from(position.view, judge.seated.setup)}
    return Case(rules, position, *judge.closer_look(position, lines[better], lines[worse]))


@pytest.mark.slow
def test_a_figure_of_the_play_outs_is_checked_against_them():
    case = judged("2c 3c 4c 8c Tc Jd Ah 6h Qh 5s Qs", "discard Ah", "discard Qs", turn=1)
    (said,) = (words for words in explained(case) if words.startswith("Played out, Qs ends in"))
    assert check(case, [said])[0] == []
    altered = re.sub(r"\d+%", lambda share: f"{int(share[0][:-1]) + 1}%", said, count=1)
    assert check(case, [altered])[0] == [("false", altered)]


def test_a_meld_that_takes_over_is_shown_first():
    case = case_of("8c 8h 8s 2c 5c Jc 2d Td 5s 7s 9s", "discard 8h", "discard Td", turn=2)
    assert explained(case)[0] == (
        "Throwing 8h swaps 8c 8h 8s for 7s 8s 9s, and leaves 2c 2d 5c 5s 8c Td Jc loose."
    )


def test_what_the_table_shows_for_the_worse_move_is_admitted():
    case = case_of(f"{NINE} Td Kd", "discard Td", "discard Kd", taken=(0.3, 0.25))
    assert explained(case)[-1].startswith("Throwing Kd does win more hands")


@pytest.mark.parametrize(("card", "can_spare"), [("Jc", True), ("Tc", False)])
def test_a_run_can_spare_only_a_card_at_its_end(card, can_spare):
    hand = f"7d 8d 9d Td Jd Ad 3s 2h 5c 6h {card}"
    case = case_of(hand, "discard 6h", f"discard {card}", turn=2)
    assert ("can spare" in explained(case)[0]) == can_spare
    assert check(case, explained(case))[0] == []
