"""The MOVE of `advise --why-not`, as people type it."""

import pytest

import gin_sim
from gin_sim.request.named_move import read_move

NINE = "As 2s 3s 9h 9d 9c Jc Qc Kc"
TO_DRAW = {"cards": f"{NINE} 8d", "top": "2h"}
TO_DISCARD = {"cards": f"{NINE} Td 2h", "taken": "2h"}
TO_KNOCK = {"cards": f"{NINE} 2h"}


@pytest.mark.parametrize(
    ("told", "typed", "takes", "thrown", "goes_out"),
    [
        (TO_DRAW, "Draw from the stock", False, "none", None),
        (TO_DRAW, "pass", False, "none", None),
        (TO_DRAW, "leave 2h", False, "none", None),
        (TO_DRAW, "2H", True, "none", None),
        (TO_DRAW, "pick it up", True, "none", None),
        (TO_DRAW, "take 2h, discard 9c", True, "9c", None),
        (TO_DRAW, "knock", True, "none", True),
        (TO_DISCARD, "knock", None, "none", True),
        (TO_DISCARD, "discard 10♦ and play on", None, "Td", False),
        (TO_DISCARD, "the 10 of diamonds?", None, "Td", None),
        (TO_DISCARD, "Queen of clubs", None, "Qc", None),
        (TO_DISCARD, gin_sim.card("Qc"), None, "Qc", None),
        (TO_KNOCK, "wait", None, "none", False),
        (TO_KNOCK, "wait for gin", None, "none", False),
        (TO_KNOCK, "don’t knock", None, "none", False),
        (TO_KNOCK, "play_on", None, "none", False),
    ],
)
def test_it_reads_a_move_as_people_name_it(told, typed, takes, thrown, goes_out):
    move = read_move(typed, gin_sim.position(**told, turn=4))
    assert (move.takes, gin_sim.card_name(move.thrown), move.goes_out) == (takes, thrown, goes_out)


@pytest.mark.parametrize(
    ("told", "typed", "words"),
    [
        (TO_DRAW, "fold", "Give a card, or take, draw, knock or wait"),
        (TO_DRAW, "", "Give a card"),
        (TO_DRAW, True, "Give a card"),
        (TO_DRAW, "5h", "You do not hold 5h"),
        (TO_DRAW, "draw 8d", "more than one move"),
        (TO_DRAW, "take 8d", "The top discard is 2h"),
        (TO_DRAW, "discard 2h", "just taken"),
        (TO_DISCARD, "take", "drawn already"),
        (TO_DISCARD, "2h", "just taken"),
        (TO_DISCARD, "Qc Kc", "more than one move"),
        (TO_KNOCK, "2h", "Give knock or wait"),
    ],
)
def test_it_refuses_what_is_no_move_here(told, typed, words):
    with pytest.raises(gin_sim.BadInput, match=words):
        read_move(typed, gin_sim.position(**told, turn=4))
