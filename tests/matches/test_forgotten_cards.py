"""Records from memory: simulated games with cards blanked at random, against the real games."""

import random
import re
from pathlib import Path

import pytest
from support.records import as_seen_by, blanked, record_of, seen

import gin_sim
from gin_sim import NO_CARD, Phase, bit, card_names
from gin_sim.matches.records import reenact

SPECS = ["Me=greedy", "Dad=simple:limit=0", "Ann=eaai"]
LONG_HANDS = {"last_discard": True, "big_gin_bonus": 31, "knock_limit": 0}
HISTORY = "dead", "opponent_holds", "opponent_took", "opponent_threw", "opponent_refused"
HISTORY += "own_took", "own_threw", "own_refused"
LAST_HAND = "last_tabled", "last_outcome"

START = """\
rules club
players Me, Dad, Ann
Dad deals to Me
Me holds 7c 7d 7s Kh Kd Qs 4h 5h 9c 2d
8d is turned up
Me draws 3c, discards Qs
"""


def read(text):
    (game,) = reenact(text, Path("a.gin")).games
    return game.log()


def decisions_of(text):
    return [(seen(at.view), move) for at, move in read(text).decisions[0]]


def by_moment(log):
    return {
        (at.view.hand_number, at.view.turn, at.view.phase): (at, move)
        for at, move in log.decisions[0]
    }


def check_against_the_truth(position, truth):
    """The view says nothing false, but what it owns to assuming, and has every card once."""
    view, real = position.view, truth.view
    assumed = gin_sim.cards(
        " ".join(re.findall(r"\b[2-9ATJQK][cdhs]\b", "".join(position.assumed)))
    )
    for name in HISTORY:
        assert not view[name] & ~real[name] & ~(assumed if name == "opponent_holds" else 0), name
    assert view.upcard in (real.upcard, NO_CARD)
    for told, played in zip(seen(view)["moves"], seen(real)["moves"], strict=True):
        assert all(part in (true, NO_CARD) for part, true in zip(told, played, strict=True))
    others = *HISTORY, *LAST_HAND, "moves", "upcard", "unseen"
    if view.phase == Phase.KNOCK:
        others += ("best_discard",)
    assert seen(view, others) | {"moves": 0} == seen(real, others) | {"moves": 0}
    places = view.hand, view.dead, view.opponent_holds, view.unseen, bit(view.top_discard)
    assert sum(places) == gin_sim.DECK and sum(map(gin_sim.count, places)) == 52
    assert position.unseen == view.unseen and not real.unseen & ~view.unseen


def check_blanked_game(rules, rule, seed):
    """Return how many decisions were judged, and how many were left out."""
    chance = random.Random(seed)
    specs = SPECS[: len(gin_sim.Game(rules).scores)]
    whole = record_of(specs, rules=rules, rule=rule, seed=seed)
    told = whole if seed % 3 == 0 else as_seen_by("Me", whole)
    own_share = chance.choice((0, 0.03, 0.15))
    text = blanked(told, chance, own_share, share=chance.choice((0.1, 0.4, 0.9)))
    real, log = read(whole), read(text)
    assert (log.scores, log.winner) == (real.scores, real.winner)
    truth, judged = by_moment(real), by_moment(log)
    for moment, (position, move) in judged.items():
        assert move == truth[moment][1]
        check_against_the_truth(position, truth[moment][0])
    left_out = {(hand, turn) for hand, turn, *_ in log.unjudged[0]}
    assert {moment[:2] for moment in truth.keys() - judged.keys()} <= left_out
    if not own_share and rules != "oklahoma":  # so nothing that a discard needs is forgotten
        assert all(moment in judged for moment in truth if moment[2] >= Phase.DISCARD)
    return len(judged), len(truth) - len(judged)


@pytest.mark.parametrize(
    ("rules", "rule"), [("cutthroat", {}), ("standard", {}), ("oklahoma", {}), ("club", LONG_HANDS)]
)
def test_a_blanked_game_gives_true_views_and_names_the_rest(rules, rule):
    counts = [check_blanked_game(rules, rule, seed) for seed in (3, 4, 19)]
    assert all(sum(column) > 10 for column in zip(*counts, strict=True))


def test_a_forgotten_discard_is_no_card_in_the_view():
    text = START + "Dad draws, discards ?\nMe draws 6h\n"
    view = gin_sim.position(record=text)
    assert card_names(view.dead) == ["8d", "Qs"] and view.opponent_threw == 0
    assert view.moves[1].discard == NO_CARD
    assert (view.stock_size, gin_sim.count(view.unseen)) == (28, 52 - 11 - 2)
    assert read(text).warnings_for(0) == [
        "In a.gin, hand 1, turn 2: the draw is not judged, because the card on the pile is "
        "forgotten."
    ]


def test_any_unseen_card_may_be_drawn_after_a_forgotten_discard():
    unseen = gin_sim.position(record=START + "Dad draws, discards Ah").unseen
    for card in card_names(unseen):
        view = gin_sim.position(record=f"{START}Dad draws, discards ?\nMe draws {card}")
        assert view.drawn == gin_sim.card(card) and gin_sim.count(view.dead) == 2


@pytest.mark.parametrize(
    ("clean", "forgotten"),
    [
        ("Dad draws, discards 6h\nMe takes 6h, discards 9c", "6h\n"),
        ("Dad takes Qs, discards 6h\nMe takes 6h, discards 9c", "Qs,"),
        ("Dad draws, discards Ah\nMe draws Jc, discards Jc", "Jc,"),
        ("Dad draws, discards Ah\nMe draws Jc, discards 9c\nDad takes 9c", "9c\n"),
        (
            "Dad draws, throws Ah\nI draw 3h, throw 9c\nDad draws, throws Ad\nI draw Ac, throw 3h",
            "3h,",
        ),
        ("Dad draws, discards Ah\nMe draws Jc, discards 2d", "2d\n"),
    ],
)
def test_a_later_line_reveals_a_forgotten_card(clean, forgotten):
    text = START + clean
    from_memory = text.replace(forgotten, "?" + forgotten[2:], 1)
    assert "?" in from_memory and decisions_of(from_memory) == decisions_of(text)


def test_a_card_that_the_opponent_took_is_assumed_kept_unless_the_showdown_tells():
    turns = "Dad takes Qs, discards Ah\nMe draws 6h, discards 9c\nDad draws, discards ?\n"
    turns += "Me draws 3h, discards Kh\n"
    ending = "Dad draws, discards 8s and knocks\nDad shows Tc Td Th 2c 2h 2s Ac Js Ts "
    assumption = (
        "In a.gin, hand 1: Dad took Qs, and is assumed not to have thrown it as a forgotten"
    )
    assert read(START + turns).warnings_for(0)[1].startswith(assumption)

    kept = read(START + turns + ending + "Qs")
    assert card_names(kept.decisions[0][-1].position.view.opponent_holds) == ["Qs"]
    assert len(kept.warnings_for(0)) == 1
    thrown = START + turns + ending + "9s"
    assert decisions_of(thrown) == decisions_of(thrown.replace("?", "Qs"))


def test_your_hand_stays_known_if_you_throw_the_card_that_you_drew():
    text = START + "Dad draws, discards Ah\nI draw ? and throw it\nDad draws, discards Ad\n"
    assert gin_sim.position(record=text).hand == gin_sim.cards("7c 7d 7s Kh Kd 3c 4h 5h 9c 2d")
    with pytest.raises(gin_sim.BadInput, match="not all known"):
        gin_sim.position(record=text.replace("throw it", "throw ?"))


def test_no_draw_is_advised_without_the_card_on_the_pile():
    with pytest.raises(gin_sim.BadInput, match=r"line 7: .* pile is forgotten. Name that card"):
        gin_sim.position(record=START + "Dad draws, discards ?")


def test_a_forgotten_upcard_that_sets_the_limit_leaves_the_hand_unjudged():
    log = read(START.replace("8d is", "? is").replace("club", "oklahoma"))
    (warning,) = log.warnings_for(0)
    assert (
        not log.decisions[0] and "turn 1: the moves are not judged, because the upcard" in warning
    )


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        ("Dad draws, discards ?\nMe takes Kh", r"line 7: Kh is already in Me's hand.* from line 8"),
        (
            "Dad takes Qs, throws ?\nI draw 3h, throw 3h\nDad draws, throws ?\nI draw Qs",
            "line 10: Qs is already in Dad's hand or the pile",
        ),
        ("Dad draws, discards K?", r"line 7: 'k\?' is not a card"),
        ("Dad draws, discards 7h ?", r"line 7: 'discards' goes with one card"),
        ("Dad draws, discards", r"line 7: Name the card that is discarded, or write \?"),
        ("Dad takes Qs, discards it", "line 7: Dad has just taken Qs"),
        ("Dad draws, discards ? and knocks\nDad shows ? ? 2c", "line 8: That is 3 cards"),
        ("Dad scores ?", "line 7: Later hands are judged by the score"),
    ],
)
def test_what_cannot_be_forgotten_so_is_refused(lines, refusal):
    with pytest.raises(gin_sim.BadInput, match=refusal):
        read(START + lines)


def test_advice_counts_a_forgotten_card_as_unseen_and_says_so():
    advice = gin_sim.advise(record=START + "Dad draws, discards ?\nMe draws 6h", samples=50, seed=1)
    assert len(advice["opponent_cards"]) == 52 - 11 - 2
    assert sum(advice["opponent_cards"].values()) == pytest.approx(10)
    assert any("forgotten card in the pile" in sentence for sentence in advice["assumed"])


def test_a_review_judges_around_a_forgotten_card_and_names_what_it_left_out(write):
    write("a.gin", START + "Dad draws, discards ?\nMe draws 6h, discards 7d")
    review = gin_sim.review("a.gin", samples=50, workers=1)
    assert review["decisions"] == 3 and "hand 1, turn 2: the draw is not" in review["warnings"][0]
    worst = review["mistakes"][0]
    assert (worst["move"], worst["dead"]) == ("discard 7d", ["8d", "Qs"])
