"""The adviser at real decisions: its imagined deals, its moves, and its risks."""

import itertools

import numpy as np
import pytest
from support.views import ASKED, check_by_replaying

import gin_sim
from benchmarks import undercuts
from benchmarks.decisions import decisions, everything_in
from gin_sim.commands.advise import new_adviser
from gin_sim.request.job_request import seat_table
from gin_sim.request.remembered_hand import remember
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.position import position_of
from gin_sim.simulator.methods.advice.unnamed import guess_the_pile


@pytest.mark.slow
@pytest.mark.parametrize(
    "told", ["top taken turn", "top taken turn stock dealer threw took upcard"]
)
def test_every_imagined_deal_could_have_happened(told):
    rules = preset("club")
    seated = seat_table(["expert", "simple", "simple"], {"rules": rules, "seed": 1})
    adviser = new_adviser(rules, ["simple"], samples=50)
    for real in itertools.islice(decisions(seated, *ASKED), 0, 100, 9):
        everything = everything_in(real)
        position = remember(real.hand, {key: everything[key] for key in told.split()}, rules)
        views, hands, _ = adviser.batches(position)[0].deals(position, 10, 0)
        for view, theirs in zip(views, hands, strict=True):
            check_by_replaying(view)
            assert (view.hand, gin_sim.count(theirs)) == (real.hand, 10)
            assert theirs & ~view.unseen == view.opponent_holds


@pytest.mark.parametrize("told", ["top taken turn", "top taken stock threw took", "top taken dead"])
def test_with_no_opponent_named_every_card_is_in_one_place(told):
    rules, random = preset("club"), np.random.default_rng(1)
    seated = seat_table(["expert", "simple", "simple"], {"rules": rules, "seed": 1})
    for real in itertools.islice(decisions(seated, *ASKED), 300):
        everything = everything_in(real)
        position = remember(real.hand, {key: everything[key] for key in told.split()}, rules)
        view = guess_the_pile(position, random)
        top = gin_sim.bit(view.top_discard)
        places = view.hand, view.dead, view.opponent_holds, view.unseen, top
        assert sorted(itertools.chain(*map(gin_sim.each, places))) == [*gin_sim.each(gin_sim.DECK)]
        assert bool(top) == (view.phase != gin_sim.Phase.DISCARD)
        assert gin_sim.count(view.unseen | view.opponent_holds) == 10 + view.stock_size


def test_a_game_can_be_played_by_its_advice():
    game, adviser = gin_sim.Game(rules="club", seed=3), new_adviser(preset("club"), samples=50)
    while not (game.seat == 2 and game.view().deadwood < 20):
        game.play(gin_sim.ask("simple", game.view()))
    view = game.view()
    before = view.tobytes()
    for ranked in adviser.rank(position_of(view)).questions.values():
        assert ranked[0].figures["behind"] == 0 <= ranked[-1].figures["behind"]
        for moves, _ in ranked:
            copy = game.copy()
            for move in moves:
                assert copy.seat == 2
                copy.play(move)
    assert view.tobytes() == before


def test_the_seats_of_a_view_do_not_matter():
    view = gin_sim.position("As 2s 3s 9h 9d 9c Jc Qc Kc 8c", rules="club", scores=(10, 90, 50))
    adviser = new_adviser(preset("club"), samples=1000)

    def chances(boxes):
        knocks = adviser.rank(position_of(view, boxes)).questions["knocks"]
        return np.array([[f["game_chance"], f["net_points"] / 1000] for _, f in sorted(knocks)])

    first = chances([1, 9, 2])
    view.seat, view.opponent, view.dealer, view.scores = 2, 0, 0, (90, 50, 10)
    view["moves"]["seat"] = 2 - 2 * view["moves"]["seat"]
    assert chances([9, 2, 1]) == pytest.approx(first, abs=0.03)


@pytest.mark.slow
def test_it_foresees_the_undercuts_of_a_player_who_waits():
    knocks = undercuts.knocks("simple:limit=0", "club", 100, seed=7, samples=200)
    _, real, *foreseen = np.nanmean(knocks, axis=0)
    assert real > 0.1
    assert foreseen == pytest.approx([real, real], abs=0.06)
