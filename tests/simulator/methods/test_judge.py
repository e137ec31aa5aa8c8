"""The judge at real decisions: its imagined deals, its moves and its risks."""

import itertools
import random

import numpy as np
import pytest
from support import solver
from support.views import ASKED, check_by_replaying

import gin_sim
from benchmarks import undercuts
from benchmarks.decisions import decisions, everything_in
from gin_sim.request.job_request import seat_table
from gin_sim.request.judge_request import new_judge
from gin_sim.request.remembered_hand import remember
from gin_sim.simulator.engine.lookahead import imagine
from gin_sim.simulator.engine.rules import MOST_TURNS
from gin_sim.simulator.engine.state import GameState
from gin_sim.simulator.engine.step import make_move, play_hand
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice import play_outs
from gin_sim.simulator.methods.advice.hidden_hands import fill_in
from gin_sim.simulator.methods.advice.lines import Line
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind, kind_of_mistake
from gin_sim.simulator.methods.advice.position import copy_of, position_of
from gin_sim.simulator.methods.advice.sure_wins import is_sure_win

NINE = "As 2s 3s 9h 9d 9c Jc Qc Kc"


@pytest.mark.slow
@pytest.mark.parametrize("told", ["top taken turn", "top taken stock dealer threw took upcard"])
def test_every_imagined_deal_could_have_happened(told):
    rules = preset("club")
    seated = seat_table(["expert", "simple", "simple"], {"rules": rules, "seed": 1})
    judge = new_judge(rules, ["simple"], samples=50)
    for real in itertools.islice(decisions(seated, *ASKED), 0, 100, 9):
        everything = everything_in(real)
        position = remember(real.hand, {key: everything[key] for key in told.split()}, rules)
        guess = judge.surveys_for(position)[0].guess(position, 8, 0)
        for number, theirs in enumerate(guess.hands):
            view = copy_of(position.view)
            view.random_state = number
            fill_in(view, position.unseen, theirs, guess.burial_rates)
            check_by_replaying(view)
            assert (view.hand, gin_sim.count(theirs)) == (real.hand, 10)
            assert theirs & ~view.unseen == view.opponent_holds


def test_a_game_can_be_played_by_its_advice():
    game, judge = gin_sim.Game(rules="club", seed=3), new_judge(preset("club"), samples=50)
    while not (game.seat == 2 and game.view().deadwood < 20):
        game.play(gin_sim.ask("simple", game.view()))
    view = game.view()
    before = view.tobytes()
    for ranked in judge.rank(position_of(view)).questions.values():
        assert ranked[0].figures["behind"] == 0 <= ranked[-1].figures["behind"]
        for line, *_ in ranked:
            copy = game.copy()
            for move in line.moves:
                assert copy.seat == 2
                copy.play(move)
    assert view.tobytes() == before


def test_the_seats_of_a_view_do_not_matter():
    view = gin_sim.position(f"{NINE} 8c", rules="club", scores=(10, 90, 50))
    judge = new_judge(preset("club"), samples=1000)

    def chances(boxes):
        knocks = sorted(judge.rank(position_of(view, boxes)).moves)
        figures = [knock.figures for knock in knocks]
        return np.array([[f["game_chance"], f["net_points"] / 1000] for f in figures])

    first = chances([1, 9, 2])
    view.seat, view.opponent, view.dealer, view.scores, view.who = 2, 0, 0, (90, 50, 10), (1, 2, 0)
    view["moves"]["seat"] = 2 - 2 * view["moves"]["seat"]
    assert chances([9, 2, 1]) == pytest.approx(first, abs=0.03)


def plain_play_out(game, view, deal, move):
    imagine(game, view, deal)
    make_move(game, move)
    play_hand(game)
    return game.hand.showdown.points * (1 if game.hand.winner == view.seat else -1)


@pytest.mark.slow
def test_play_outs_end_as_the_engines_own_do_and_their_luck_averages_nothing():
    """Two `simple`s, against one known hand."""
    theirs = "4d 5d 7d 3h 4h Th Ts Js 8c 7h"
    position = position_of(gin_sim.position("As 2s 5s 9h 9d 9c Jc Qc 4c 6h Kd", took=theirs))
    judge = new_judge(preset("cutthroat"), ["simple"], samples=50)
    judge.seated.setup.policies[0] = judge.seated.setup.policies[1]
    judge.guess(position)
    king, hands = gin_sim.card("Kd"), np.full(20_000, gin_sim.cards(theirs))
    notes = judge.surveys[0].play(position, [Line("", "", (king,), 0)], hands, MOST_TURNS)[0]
    game = blank(GameState)
    play_outs.seat_players(game, position.view, judge.seated.setup)
    plain = [plain_play_out(game, position.view, (hands[0], n), king) for n in range(20_000)]
    points, luck = notes[:, play_outs.RESULT, play_outs.Figure.POINTS], notes[:, play_outs.LUCK]
    assert abs(points.mean() - np.mean(plain)) < 4 * np.std(plain) / 100
    assert (abs(luck.mean(axis=0)) < 4 * luck.std(axis=0) / 20_000**0.5).all()


@pytest.mark.slow
def test_it_foresees_the_undercuts_of_a_player_who_waits():
    knocks = undercuts.knocks("simple:limit=0", "club", 150, seed=7, samples=1000)
    _, real, *foreseen = np.nanmean(knocks, axis=0)
    assert real > 0.1
    assert foreseen == pytest.approx([real] * 3, abs=0.06)


@pytest.mark.parametrize(
    ("cards", "told", "move", "better", "kind"),
    [
        (f"{NINE} 8d", {"top": "4s"}, False, True, "a missed gin"),
        (f"{NINE} 4s 8d", {}, "4s", "8d", "a missed gin"),
        (f"{NINE} 8d", {}, False, True, "a missed knock"),
        (f"{NINE} 8d Th", {}, "8d", "Th", "a missed knock"),
        (f"{NINE} 8d", {"dead": "4s 9s"}, True, False, "a risky knock"),
        (f"{NINE} 8d", {"turn": 2}, True, False, "knocking with gin in reach"),
        ("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Kc"}, False, True, "leaving a card that melds"),
        ("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Ah"}, False, True, "leaving a useful card"),
        ("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "Jd"}, True, False, "taking a card on spec"),
        ("As 2s 5s 9h 9d 9c Jc Qc 4d 7h", {"top": "9s"}, True, False, "taking a needless meld"),
        ("7h 8h 9h 2c 2d 5s 4d Ac 3h Kd Qs", {}, "8h", "Kd", "breaking a meld"),
        ("As 2s 3s 4d 5d 2c 6c 9h Td Qs Kc", {"took": "7h 8h"}, "9h", "Td", "feeding the opponent"),
        (
            "7h 8h 9h 2c 2d 5s 4d Ac Js Kd Kh",
            {"dead": "Kc Ks"},
            "Js",
            "Kd",
            "waiting for dead cards",
        ),
        ("7h 8h 9h 2c 2d 5s 4d Ac Js Qs Kd", {}, "Qs", "Kd", "throwing away outs"),
        ("7h 8h 9h 2c 2d 6s 4d Ac Js Qs Kd", {}, "6s", "Kd", "holding high cards too long"),
        ("7h 8h 9h 2c 2d 6s 4d Ac 3h Tc Kd", {"threw": "Kc Ks"}, "Kd", "Tc", "playing too safe"),
        ("7h 8h 9h 2c 2d 6s 4d Ac 3h Jc Qd", {"turn": 1}, "Jc", "Qd", "keeping the weaker card"),
    ],
)
def test_kinds_of_mistake(cards, told, move, better, kind):
    view = position_of(gin_sim.position(cards, **{"turn": 4} | told)).view
    moves = (gin_sim.card(it) if isinstance(it, str) else int(it) for it in (move, better))
    assert MistakeKind(kind_of_mistake(view, *moves)).words == kind


@pytest.mark.slow
def test_a_win_is_sure_just_when_every_hidden_hand_loses():
    """Seven of the opponent's cards are known, so every hand can be tried."""
    chance, rules = random.Random(1), preset("eaai")
    for mine in [f"{NINE} 2d", f"{NINE} 4s"] * 3:
        unseen = sorted(solver.DECK - {*mine.split()})
        chance.shuffle(unseen)
        took, dead, hidden = unseen[:7], unseen[7:30], unseen[30:]
        hands = ([*took, *rest] for rest in itertools.combinations(hidden, 3))
        shown = [gin_sim.score(mine, hand, rules="eaai") for hand in hands]
        least = min(it["points"] for it in shown)
        assert all(it["outcome"] != "undercut" for it in shown)
        line = Line("", "", (), gin_sim.cards(mine), ending=shown[0]["outcome"])
        for needed, is_sure in ((least, True), (least + 1, False)):
            told = {"took": took, "dead": dead, "scores": (max(0, 100 - needed), 0)}
            assert is_sure_win(remember(mine, told, rules), line) == is_sure
