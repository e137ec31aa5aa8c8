"""`Game` and `ask`: against replayed games, the referee, and careless use."""

import copy
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from support import referee

import gin_sim
from gin_sim import BadInput, Game, JobFailed, Phase, ask
from gin_sim.reports import narration
from gin_sim.simulator.job.rulebook import PRESETS
from gin_sim.simulator.runner import watchdog

ODDITIES = {
    "preset": "oklahoma",
    "tie": "knocker",
    "ace_upcard": "one",
    "last_discard": True,
    "shutout_doubles": True,
    "big_gin_bonus": 31,
    "knocker_lays_off": True,
}
every_rule_book = pytest.mark.parametrize("rules", [*PRESETS, ODDITIES], ids=[*PRESETS, "odd"])
# `eaai` and `expert` keep notes in their memory, and `eaai` and `random` draw random numbers.
TABLE = ["eaai", "expert", "random"]


def finish(game, table=TABLE):
    while not game.over:
        move = ask(table[game.seating[game.seat]], game.view())
        assert move in game.legal_moves()
        game.play(move)
    return game.transcript()


def reach(phase, rules="club", unless=lambda view: False):
    game = Game(rules, seed=1)
    while game.phase != phase or (not game.over and unless(game.view())):
        game.play(ask("eaai", game.view()))
    return game


@every_rule_book
def test_a_stepped_game_is_the_game_that_replay_tells(rules):
    table = TABLE[: Game(rules).rules["players"]]
    for told in gin_sim.replay(table, range(4), rules=rules, seed=7, seating="cut"):
        game = Game(rules, seed=7, number=told["game"])
        assert finish(game, table) | {"players": told["players"]} == told
        assert (game.winner, game.scores) == (told["winner"], told["scores"])
        assert (game.final_scores, game.seat, game.legal_moves()) == (
            told["final_scores"],
            None,
            [],
        )


@every_rule_book
def test_random_legal_moves_keep_the_rules(rules):
    chance, outcomes = random.Random(1), set()
    for number in range(4):
        game = Game(rules, rule={"target": 60}, seed=2, number=number)
        while not game.over:
            # Pure chance would void nearly every hand, and take all day over a game.
            at_random = game.phase == Phase.KNOCK or chance.random() < 0.25
            game.play(
                chance.choice(game.legal_moves()) if at_random else ask("simple", game.view())
            )
        referee.check_game(game.transcript(), game.rules)
        outcomes |= {hand["outcome"] for hand in game.transcript()["hands"]}
    assert len(outcomes) > 1


def test_moves_that_are_all_random_keep_the_rules():
    chance, game = random.Random(1), Game(ODDITIES, seed=1)
    for _ in range(5000):
        game.play(chance.choice(game.legal_moves()))
    *ended, last = game.transcript()["hands"]
    assert len(ended) > 20 and last["outcome"] == "unfinished"
    for hand in ended:
        referee.check_hand(hand, game.rules)


@pytest.mark.parametrize("phase", Phase, ids=lambda phase: phase.name)
def test_an_illegal_move_is_refused_and_changes_nothing(phase):
    game = reach(phase, unless=lambda view: phase == Phase.DISCARD and view.taken < 0)
    untouched, legal = game.copy(), game.legal_moves()
    moves = [None, "Ac", 1.0, [True], -1, 2**70, np.int8(-1), True, np.False_, *range(64)]
    for move in moves:
        is_flag = isinstance(move, bool | np.bool_)
        if phase == Phase.DISCARD and type(move) is int and move in legal:
            continue
        if phase not in (Phase.DISCARD, Phase.OVER) and is_flag:
            continue
        with pytest.raises(BadInput, match=r"^[^\n]*\.$"):
            game.play(move)
    assert (game.transcript(), game.legal_moves()) == (untouched.transcript(), legal)
    assert finish(game) == finish(untouched)


def test_the_card_just_taken_is_refused_by_name():
    game = reach(Phase.DISCARD, unless=lambda view: view.taken < 0)
    with pytest.raises(BadInput, match=f"just taken {gin_sim.card_name(game.view().taken)}"):
        game.play(game.view().taken)
    game.play(np.int8(game.view().best_discard))


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
def test_a_copy_plays_on_by_itself(duplicate):
    game, table = Game("club", seed=3), ["eaai"] * 3
    for _ in range(150):
        game.play(ask("eaai", game.view()))
    game.view().float_memory[5] = 0.5  # not yet handed back
    before, twin, other = game.transcript(), duplicate(game), duplicate(game)
    assert twin.view().tobytes() == game.view().tobytes() and twin.view() is not game.view()
    ending = finish(twin, table)
    assert finish(other, ["simple:limit=2"] * 3) != ending
    assert game.transcript() == before
    assert finish(game, table) == ending == finish(Game("club", seed=3), table)


def test_a_pickle_of_another_format_is_refused(monkeypatch):
    saved = pickle.dumps(Game(seed=1))
    monkeypatch.setattr("gin_sim.game.PICKLE_FORMAT", 0)
    with pytest.raises(BadInput, match="another release"):
        pickle.loads(saved)


def test_a_view_can_be_kept_and_is_never_read_back():
    game, plain = Game(seed=1), Game(seed=1)
    view = game.view()
    kept = view.tobytes()
    move = view.best_discard
    game.play(move)
    plain.play(move)
    game.view().hand = 0
    for each in game, plain:
        each.play(False)
    assert view.tobytes() == kept
    assert finish(game) == finish(plain)


@pytest.mark.parametrize(
    "how", [{"number": -1}, {"number": 0.5}, {"seed": "x"}, {"rules": "poker"}, {"rule": {"a": 1}}]
)
def test_a_game_that_cannot_be_is_refused(how):
    with pytest.raises(BadInput):
        Game(**how)


def test_ask_refuses_what_is_no_view_or_no_one_strategy():
    game = Game(seed=1)
    for spec, view in ("simple", game), ("simple:limit=0..9", game.view()), ("nobody", game.view()):
        with pytest.raises(BadInput):
            ask(spec, view)


def test_ask_loads_a_file_once_and_again_after_any_edit(write, capsys):
    view = reach(Phase.KNOCK).view()
    source = """
        import numpy as np, helper
        print("loading")
        DATA = int(np.load("data.npy"))
        def knock(view): return (0 + helper.PART + DATA) % 2 == 1
    """
    write("mine.py", source)
    write("helper.py", "PART = 0")
    np.save("data.npy", 0)
    edits = [
        lambda: None,
        lambda: write("mine.py", source.replace("0 +", "1 +")),
        lambda: write("helper.py", "PART = 1"),
        lambda: np.save("data.npy", 1),
    ]
    for count, edit in enumerate(edits):
        edit()
        for spec in "mine.py", "mine.py", Path("mine.py"):
            assert ask(spec, view, python=True) is (count % 2 == 1)
        assert capsys.readouterr().out == "loading\n"


def test_a_fault_in_ask_has_its_line_and_leaves_the_view_alone(write):
    source = """
        def knock(view):
            view.memory[0] = 1
            return view.memory[99] > 0

        def discard(view):
            return view.taken
    """
    view = reach(Phase.KNOCK).view()
    before = view.tobytes()
    with pytest.raises(JobFailed, match=r"(?s)failed in knock.*line 3:.*\[99\].*IndexError"):
        ask(write("mine.py", source), view)
    assert view.tobytes() == before
    with pytest.raises(JobFailed, match=r"(?s)line 5:.*just taken"):
        ask("mine.py", reach(Phase.DISCARD, unless=lambda view: view.taken < 0).view())


def test_the_last_discard_is_told(cli):
    line = (
        "replay random simple:limit=0 --rules eaai --rule last_discard=true --seed 1 --game 0..40"
    )
    assert " (the last discard), discards " in cli.text(line)
    assert "last discard" not in cli.text(line.replace("=true", "=false"))


def test_a_last_discard_that_is_left_is_told():
    game = Game("eaai", rule={"last_discard": True}, seed=1)
    while game.phase != Phase.DRAW or game.view().stock_size > 2:
        game.play(game.phase != Phase.KNOCK and ask("simple", game.view()))
    seat, card = game.seat, gin_sim.card_name(game.view().top_discard)
    game.play(False)
    told = "\n".join(narration.game(finish(game)))
    assert f"  Seat {seat} leaves {card} (the last discard)\n  Void: nobody scores" in told


# What it was told decides its knocks, and so do Python's and numpy's random numbers.
LEARNER = """
import random
import numpy as np

def after_hand(view):
    view.memory[63] += 1 + view.deadwood

def knock(view):
    return (view.memory[63] + random.randint(0, 1) + np.random.randint(2) * view.turn) % 4 > 0
"""


class Listener:
    def __init__(self):
        self.heard = []

    def after_hand(self, view):
        self.heard.append(view.tobytes())
        view.memory[63] += 1

    def knock(self, view):
        return view.memory[63] % 3 != 1


@pytest.mark.parametrize("top", ["", "COMPILE = False"])
def test_a_stepped_game_honours_after_hand_and_the_seed(write, top):
    table = [write("learner.py", top + LEARNER)] * 3
    for told in gin_sim.replay(table, range(3), seed=7, seating="cut"):
        game = Game(seed=7, number=told["game"])
        for _ in range(90):
            game.play(ask("learner.py", game.view()))
        copies = [] if top else [game.copy(), pickle.loads(pickle.dumps(game))]
        for each in game, *copies:
            assert finish(each, table)["hands"] == told["hands"]


def test_an_object_hears_of_the_hands_that_it_does_in_a_job():
    """Even of one that ends before its first decision, as in the first of these games."""
    starts = (Game(seed=7, number=number) for number in range(10_000))
    number = next(
        game.number
        for game in starts
        if game.seating[1] == 0
        and game.play(ask("simple", game.view())) is None
        and game.phase == Phase.KNOCK
    )
    in_a_job, stepped = Listener(), Listener()
    games = range(number, number + 2)
    for told in gin_sim.replay([in_a_job, "simple", "simple"], games, seed=7, seating="cut"):
        game = Game(seed=7, number=told["game"])
        assert finish(game, [stepped, "simple", "simple"])["hands"] == told["hands"]
    assert len(stepped.heard) > 4 and stepped.heard == in_a_job.heard[-len(stepped.heard) :]


def test_an_object_hears_nothing_of_a_copy_that_others_play():
    listener, game = Listener(), Game(seed=1)
    game.play(ask(listener, game.view()))
    finish(game.copy(), ["simple"] * 3)
    assert not listener.heard
    finish(game, ["simple"] * 3)
    assert listener.heard


@pytest.mark.parametrize("other", [copy.copy, copy.deepcopy, None], ids=["copy", "deep", "old"])
def test_only_the_view_of_the_present_decision_leads_to_its_game(other):
    listener, game = Listener(), Game(seed=1)
    view = other(game.view()) if other else game.view()
    if not other:
        game.play(view.best_discard)
    ask(listener, view)
    finish(game, ["simple"] * 3)
    assert not listener.heard


def test_a_fault_in_after_hand_has_its_line_and_the_game_goes_on(write):
    game = Game(seed=1)
    ask(write("mine.py", "COMPILE = False\ndef after_hand(view):\n    1 / 0"), game.view())
    with pytest.raises(JobFailed, match=r"(?s)failed in after_hand.*line 3.*ZeroDivision"):
        finish(game, ["simple"] * 3)
    assert finish(game, ["simple"] * 3) == finish(Game(seed=1), ["simple"] * 3)


def test_a_decision_that_does_not_return_is_named(monkeypatch, wait_until):
    notices = []
    monkeypatch.setattr(watchdog, "NOTICE_SECONDS", 0.2)
    monkeypatch.setattr("gin_sim.simulator.runner.questions.note", notices.append)

    class Slow:
        def discard(self, view):
            wait_until(lambda: notices)
            return view.best_discard

    view = Game(seed=1).view()
    ask(Slow(), view)
    assert "Slow, in discard, has not returned" in notices[0]
    assert gin_sim.card_name(view.best_discard) in notices[0]
