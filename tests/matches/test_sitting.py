"""A match is played, hinted at, tried again, resumed and reviewed with no screen."""

import json
import shutil
from pathlib import Path

import pytest
from support.records import seen

import gin_sim
from gin_sim.matches import coach
from gin_sim.matches.match import Match
from gin_sim.matches.records import read_record_file
from gin_sim.matches.visit import Visit

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture
def no_coach(monkeypatch):
    monkeypatch.setattr(coach.Coach, "_work", lambda _: None)


def step(sitting):
    """Do the next thing, with `simple`'s moves for yours."""
    if sitting.state.decision:
        sitting.move(gin_sim.ask("simple", sitting.state.decision.view))
    elif sitting.state.scenes_to_come:
        sitting.skip_to_end()
    else:
        sitting.next_hand()


@pytest.mark.slow
def test_you_can_play_take_a_hint_try_again_and_resume(monkeypatch, wait_until):
    monkeypatch.setattr(coach, "ADVICE_SAMPLES", 200)
    with Visit("simple", seed=16, out="game") as visit:
        sitting = visit.begin()
        sitting.move(False)
        faced = sitting.state.decision
        wait_until(lambda: sitting.hint() or sitting.coach.raise_any_failure())
        hinted = sitting.hint().moves[0].figures["move"]
        melded = sitting.state.scene.holdings[sitting.match.you].melds[0][1]
        sitting.move(gin_sim.card(melded))
        wait_until(lambda: not sitting.coach.unjudged() or sitting.coach.raise_any_failure())
        mistake = dict(sitting.coach.mistakes())[faced]
        assert (mistake.move, mistake.better) == (f"discard {melded}", hinted)

        wait_until(lambda: len(json.loads(Path("game/game.json").read_bytes())["outlooks"]) == 2)
        saved = Path("game/game.json").read_bytes()
        assert sitting.try_again(faced, gin_sim.card(hinted.split()[1])).result(180) is None
        assert sitting.try_again(faced, gin_sim.card(melded)).result(180) == mistake
        assert Path("game/game.json").read_bytes() == saved
        left = sitting.state
    result = visit.result()

    with Visit("game") as visit:
        sitting = visit.begin()
        assert sitting.state.scene == left.scene
        assert seen(sitting.state.decision.view) == seen(left.decision.view)
        assert visit.result() == result
        while not sitting.state.is_end_of_game:
            step(sitting)
    assert visit.result()["over"]


def test_a_sitting_shows_each_hand_of_the_game_that_replay_tells(no_coach):
    options = {"rules": "club", "seed": 2}
    (told,) = gin_sim.replay(["simple", "eaai", "eaai"], seating="cut", **options)
    endings, turns_watched = [], 0
    with Visit("eaai", **options) as visit:
        sitting = visit.begin()
        while not sitting.state.is_end_of_game:
            if sitting.state.scenes_to_come:
                assert sitting.match.you not in sitting.state.scene.holdings
                sitting.watch_next_turn()
                turns_watched += 1
            else:
                step(sitting)
            if ending := sitting.state.scene.ending:
                endings.append((ending.winner, ending.points))
    assert endings == [(hand["winner"], hand["points"]) for hand in told["hands"]]
    assert turns_watched > 10


def test_what_cannot_be_done_is_refused_and_nothing_is_saved(no_coach):
    with Visit("simple", seed=16, out="game") as visit:
        sitting = visit.begin()
        saved = Path("game/game.json").read_bytes()
        with pytest.raises(gin_sim.BadInput, match="Play True or False"):
            sitting.move(gin_sim.card("Ks"))
        with pytest.raises(gin_sim.BadInput, match="not a legal move"):
            sitting.try_again(sitting.state.decision, gin_sim.card("Ks"))
        with pytest.raises(gin_sim.BadInput, match="no hand to deal"):
            sitting.next_hand()
        assert Path("game/game.json").read_bytes() == saved
        while sitting.state.decision:
            step(sitting)
        with pytest.raises(gin_sim.BadInput, match="not your move"):
            sitting.move(True)


def hands_unjudged(log):
    return [{decision.hand for decision in decisions} for decisions in log.unjudged]


def assert_same_decisions(folder):
    saved = Match.load(Path(folder)).log()
    (written,) = (game.log() for game in read_record_file(Path(folder, "game.gin")).games)
    for field in "rules", "names", "scores", "winner":
        assert getattr(saved, field) == getattr(written, field)
    assert hands_unjudged(saved) == hands_unjudged(written)
    for by_moves, by_text in zip(saved.decisions, written.decisions, strict=True):
        assert [(seen(at.view), at[1:], move) for at, move in by_moves] == [
            (seen(at.view), at[1:], move) for at, move in by_text
        ]
    return saved


@pytest.mark.parametrize(
    ("rules", "rule"),
    [("cutthroat", {}), ("oklahoma", {}), ("eaai", {"last_discard": True, "knock_limit": 0})],
)
@pytest.mark.slow
def test_a_saved_match_and_its_record_give_the_same_decisions(no_coach, rules, rule):
    with Visit("A, B=eaai", rules=rules, rule=rule | {"target": 40}, seed=3, out="game") as visit:
        sitting, steps = visit.begin(), 0
        while not sitting.state.is_end_of_game:
            if steps % 7 == 0:
                assert_same_decisions("game")
            step(sitting)
            steps += 1
    log = assert_same_decisions("game")
    assert log.winner is not None and len(log.decisions[0]) > 5


def test_the_opponents_decisions_in_the_hand_in_play_stay_secret():
    shutil.copytree(SAVED / "play-2", "game")
    log = assert_same_decisions("game")
    assert list(map(len, log.decisions)) == [21, 0, 0]
    assert hands_unjudged(log) == [set(), {1}, set()]
