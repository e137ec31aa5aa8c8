"""A view shows what a player can see, and nothing more."""

import numpy as np
import pytest
from support.scripts import play

import gin_sim
from gin_sim import Phase, card_name, cards

MINE = "As 2s 3s 9h 9d 9c Jc Qc 8c 2d"
THEIRS = "4d 5d 6d 3h 4h 5h Ts Js Kh Kd"


def test_a_view_worked_out_on_paper():
    script = "leave take Kh leave 8c take Kd leave Jc leave Qs take Qc"
    view = play(MINE, THEIRS, "Ah 9s Qs", script, "7d", preset="oklahoma").views[-3]
    assert (view.phase, view.turn, view.seat, view.opponent, view.dealer) == (
        Phase.DRAW,
        3,
        0,
        1,
        1,
    )
    assert (view.hand, view.deadwood) == (cards("As 2s 3s 9h 9d 9c 9s Qc 2d Ah"), 13)
    assert (card_name(view.top_discard), card_name(view.upcard), view.knock_limit) == (
        "Qs",
        "7d",
        7,
    )
    assert view.dead == cards("Kh Kd Jc")
    assert view.opponent_holds == view.opponent_took == cards("7d 8c")
    assert (view.opponent_threw, view.opponent_refused) == (cards("Kh Kd Qs"), cards("Jc"))
    assert (view.own_threw, view.own_refused) == (cards("8c Jc"), cards("7d Kh Kd"))
    assert (view.stock_size, gin_sim.count(view.unseen)) == (28, 28 + 8)
    moves = [
        (move.seat, card_name(move.taken), card_name(move.discard))
        for move in view.moves[: view.move_count]
    ]
    assert moves == [
        (1, "7d", "Kh"),
        (0, "none", "8c"),
        (1, "8c", "Kd"),
        (0, "none", "Jc"),
        (1, "none", "Qs"),
    ]


def test_hidden_cards_change_no_view():
    def seen(theirs, their_draw):
        hand = play(MINE, theirs, f"Ah {their_draw} 9s", "8c leave Kh leave Jc")
        return [view.tobytes() for view in hand.views if view.seat == 0]

    assert seen(THEIRS, "7s") == seen("Ac 3c 5c 7c 2h 6h 8h Ts Kh Qd", "Ks")


def test_a_players_random_stream_does_not_follow_the_deck(monkeypatch):
    from gin_sim.simulator.runner import seated_table

    def first_view():
        views = []

        def discard(view):
            views.append(view)
            return view.best_discard

        gin_sim.run([discard] * 3, games=1, seed=1, python=True)
        return views[0]

    before, derive = first_view(), seated_table.derived_seed
    monkeypatch.setattr(
        seated_table, "derived_seed", lambda s, use: derive(s + (use == "decks"), use)
    )
    after = first_view()
    assert before.hand != after.hand
    assert before.random_state == after.random_state


def test_writing_to_a_view_changes_nothing(write):
    vandal = write(
        "vandal.py",
        """
        COMPILE = True
        def knock(view):
            knocks = view.deadwood <= 5
            view.hand = view.deadwood = view.dead = view.turn = view.best_discard = 0
            view.knock_limit = view.stock_size = view.move_count = 99
            view.scores[view.seat] = 1000
            view.rules.target = view.seat = 1
            return knocks
        """,
    )
    vandals, honest = (
        gin_sim.run([first, "simple", "simple"], games=600, seed=1).summary["hands"]
        for first in (vandal, "simple:limit=5")
    )
    assert vandals == honest


def test_memory_is_private_to_a_seat_and_cleared_between_games():
    def discard(view):
        if view.memory[0] not in (0, view.seat + 1):
            raise ValueError("a twin has written here")
        if view.hand_number == view.turn == 1 and view.memory[0] + view.float_memory[0]:
            raise ValueError("this is left from another game")
        view.memory[0] = view.float_memory[0] = view.seat + 1
        return view.best_discard

    assert gin_sim.run([discard] * 3, games=300, seed=1).summary["games"] == 300


@pytest.mark.parametrize("rules", ["cutthroat", "oklahoma"])
def test_views_agree_with_the_transcript(cli, write, rules):
    write(
        "spy.py",
        """
        import json
        def discard(view):
            with open("seen", "a") as file:
                last = [view.last_winner, view.last_points, view.last_tabled.tolist()]
                print(json.dumps([view.hand_number, view.scores.tolist(), *last]), file=file)
            return view.best_discard
        """,
    )
    (game,) = cli.games(f"spy.py spy.py spy.py --seed 2 --python --rules {rules}")
    scores, last, expected = [0, 0, 0], [-1, 0, [0, 0, 0]], []
    for number, hand in enumerate(game["hands"], 1):
        expected += [str([number, scores, *last])] * len(hand["turns"])
        held = np.zeros(3, int)
        if hand["winner"] is not None:
            for who in ("first", "dealer"):
                held[hand[who]] = cards(" ".join(hand[f"{who}_cards"]))
            for turn in hand["turns"]:
                held[turn["seat"]] += cards(turn["drew"]) - cards(turn["discard"])
            scores[hand["winner"]] += hand["points"]
        last = [-1 if hand["winner"] is None else hand["winner"], hand["points"], held.tolist()]
    with open("seen") as file:  # noqa: PTH123
        assert file.read().splitlines() == expected
