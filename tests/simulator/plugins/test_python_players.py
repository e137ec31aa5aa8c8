"""Players left as Python, beside compiled ones, and `after_hand` for both."""

import copy
import gc
import json
import pickle
import threading
import time
import weakref

import numpy as np
import pytest
from support.playing import numbers

import gin_sim
from gin_sim import Outcome, Phase
from gin_sim.simulator.plugins import helpers
from gin_sim.simulator.runner import watchdog


class Counter:
    def __init__(self, limit=5):
        self.limit, self.asked, self.threads, self.endings = limit, 0, set(), []

    def knock(self, view):
        self.asked += 1
        self.threads.add(threading.get_ident())
        return view.deadwood <= self.limit

    def after_hand(self, view):
        self.endings.append(view)


def test_a_python_knock_against_experts_gives_the_compiled_numbers(write):
    source = """
        import json
        COMPILE = False
        def knock(view, limit=5):
            return json.loads(json.dumps(view.deadwood <= limit))
        """
    others = ["expert"] * 2
    assert numbers(write("mine.py", source), 300, others) == numbers("simple:limit=5", 300, others)
    assert numbers("mine.py:limit=2", 60) == numbers("simple:limit=2", 60)


def test_the_very_object_is_called_from_one_thread():
    player = Counter()
    assert numbers(player, 300, workers=3) == numbers("simple:limit=5", 300, seating="cut")
    assert player.asked > 300 and len(player.threads) == 1


def test_two_objects_are_two_players():
    timid, bold = Counter(0), Counter(9)
    table = gin_sim.run([timid, bold, "simple"], games=3000, seed=1).players
    compiled = ["simple:limit=0", "simple:limit=9", "simple"]
    assert table.wins.equals(gin_sim.run(compiled, games=3000, seed=1, seating="cut").players.wins)


def test_a_player_with_state_repeats_from_the_same_state():
    class Tiring:
        left = 500

        def knock(self, view):
            self.left -= 1
            return self.left % 3 > 0

    def compared(workers):
        entrants = [Tiring(), "greedy"]
        return gin_sim.compare(entrants, "simple", games=300, seed=1, workers=workers)

    assert compared(1).players.equals(compared(3).players)


def test_an_object_is_not_kept_after_its_job():
    class Slow(Counter):
        """It takes long enough for the watchdog to look at it."""

        def after_hand(self, view):
            time.sleep(watchdog.POLL_SECONDS / 10)

    player = Slow()
    numbers(player, 6)
    left = weakref.ref(player)
    del player
    numbers("simple", 6), gc.collect()
    assert left() is None


def test_an_objects_own_fields_are_not_taken_for_the_views():
    class Phased:
        phase = "early"

        def knock(self, view):
            return self.phase == "early" and view.deadwood <= 5

    assert numbers(Phased(), 60) == numbers("simple:limit=5", 60)


def test_a_python_file_resumes_unless_it_is_edited(cli, write):
    source = "COMPILE = False\nseen = []\ndef knock(view):\n    seen.append(1)\n    return {}"
    line = "run mine.py simple simple --games 30 --seed 1 --no-report --out"
    write("mine.py", source.format("view.deadwood < 6"))
    cli.text(f"{line} a")
    played = cli.json("resume a --games 60 --no-report")
    assert played["hands"] == numbers("simple:limit=5", 60, seating="cut")[1]
    write("mine.py", source.format("len(seen) % 3 > 0"))
    assert "code of the strategy mine.py has changed" in cli.refusal("resume a --games 90")


def test_after_hand_tells_of_each_hand_that_it_sat_in():
    player = Counter()
    (game,) = gin_sim.replay([player, "simple", "simple"], seed=3)
    seat = game["seating"].index(0)
    hands = [hand for hand in game["hands"] if seat in (hand["first"], hand["dealer"])]
    assert 1 < len(hands) < len(game["hands"])
    for view, hand in zip(player.endings, hands, strict=True):
        assert (view.phase, view.last_points) == (Phase.OVER, hand["points"])
        assert Outcome(view.last_outcome).name.lower() == hand["outcome"]
        assert view.last_winner == (-1 if hand["winner"] is None else hand["winner"])
        assert len(view.moves) == len(hand["turns"])
        assert view.last_tabled[seat] in (view.hand, 0)
        assert view.deadwood == gin_sim.deadwood(view.hand)


def test_after_hand_is_compiled_too(write):
    source = """
        def after_hand(view):
            view.memory[0] += view.last_winner == view.seat
        def knock(view):
            return view.memory[0] == 0 or view.deadwood <= 3
        """
    played = numbers(write("mine.py", source), 60)
    assert played == numbers("mine.py", 60, python=True) != numbers("simple", 60)


def test_a_fault_in_after_hand_is_laid_there(cli, write):
    write("mine.py", "COMPILE = False\ndef after_hand(view):\n    json.loads('')")
    message = cli.failure("run simple mine.py simple --no-save", 1)
    assert "mine.py failed in after_hand" in message and "line 3" in message


@pytest.mark.parametrize(
    ("given", "problem"), [(Counter, "is a class"), (json, "not this module"), (5, "not this int")]
)
def test_what_is_no_player_is_refused(given, problem):
    with pytest.raises(gin_sim.BadInput, match=problem):
        numbers(given)


def test_a_helper_gives_in_python_what_its_compiled_form_gives():
    hands = [0, gin_sim.DECK, gin_sim.cards("Ac 5h 6h 7h Ks"), -1, np.int64(0x1F_0000)]
    for card in range(-64, 128):
        for helper in gin_sim.bit, gin_sim.rank_of, gin_sim.suit_of, gin_sim.value_of:
            assert helper(card) == helper(np.int8(card)) == helpers.CHECKED[helper](card)
        for hand in hands:
            assert gin_sim.has(hand, card) is helpers.CHECKED[gin_sim.has](hand, card)
    for hand in hands:
        held = [card for card in range(64) if int(hand) >> card & 1 and card % 16 < 13]
        assert list(gin_sim.each(hand)) == held
        assert gin_sim.card_names(hand) == list(map(gin_sim.card_name, held))
    for hand in 0, gin_sim.cards("Ac 5h 6h 7h Ks"), np.int64(0x1F_0000), 0x20_0020_0171:
        for helper in gin_sim.count, gin_sim.meldable, gin_sim.melded, gin_sim.deadwood:
            # The first call of each loads its machine code, and later ones go straight to that.
            assert helper(hand) == helper(hand) == helpers.CHECKED[helper](hand)


@pytest.mark.parametrize("given", [gin_sim.cards("Ac"), 128, -65, 1 << 40])
def test_a_set_for_a_card_is_refused_in_python(given):
    for helper in gin_sim.bit, gin_sim.rank_of, gin_sim.suit_of, gin_sim.value_of:
        with pytest.raises(gin_sim.BadInput, match="set of cards"):
            helper(given)
    for helper in gin_sim.has, gin_sim.best_discard:
        with pytest.raises(gin_sim.BadInput, match="set of cards"):
            helper(gin_sim.cards("2c 3c"), given)


def test_an_njit_helper_may_call_ours_and_take_the_view(write):
    source = """
        import numba
        from gin_sim import best_discard, has, random_below, value_of
        @numba.njit
        def limit(view):
            card, _ = best_discard(view.hand)
            return value_of(card) * has(view.hand, card) + random_below(view, 2) - 2
        def knock(view):
            return view.deadwood <= limit(view)
        """
    played = numbers(write("mine.py", source), 60)
    assert played == numbers("mine.py", 60, python=True) != numbers("simple", 60)


def test_a_view_can_be_copied_and_pickled_and_keeps_its_moves():
    game = gin_sim.Game(seed=1)
    for _ in range(9):
        game.play(gin_sim.ask("simple", game.view()))
    view = game.view()
    turns = game.transcript()["hands"][0]["turns"][: view.move_count]
    for twin in copy.copy(view), copy.deepcopy(view), pickle.loads(pickle.dumps(view)):
        assert twin == view
        thrown = [gin_sim.card_name(move.discard) for move in twin.moves]
        assert thrown == [turn["discard"] for turn in turns] != []
        assert twin.moves[-1].discard == twin.moves.discard[-1] == twin.moves[1:][-1].discard
        twin.memory[0] = 5
        assert twin != view and view.memory[0] == 0
