"""What the player is shown and told rests on what the player may know."""

import random

import numpy as np
import pytest

import gin_sim
from gin_sim.matches import coach
from gin_sim.matches.match import Match
from gin_sim.matches.saved_match import Opponent, SavedMatch
from gin_sim.player import LoadedPlayer
from gin_sim.request.judge_request import new_judge
from gin_sim.simulator.history.scenes import scenes_of
from gin_sim.simulator.job.rulebook import preset
from gin_sim.simulator.methods.advice.position import position_of

DECK = set(gin_sim.card_names(gin_sim.DECK))


def with_other_secrets(game, at, viewer, chance):
    """The hand before its ending, with the cards that the viewer has not seen shuffled."""
    hand = game["hands"][at]
    seen = {hand["upcard"], *(turn["discard"] for turn in hand["turns"])}
    seen |= {turn["drew"] for turn in hand["turns"] if turn["seat"] == viewer}
    for role in ("first", "dealer"):
        seen |= set(hand[f"{role}_cards"] * (hand[role] == viewer))
    secret = sorted(DECK - seen)
    swap = dict(zip(secret, chance.sample(secret, len(secret)), strict=True))
    other = hand | {"turns": [t | {"drew": swap.get(t["drew"], t["drew"])} for t in hand["turns"]]}
    for key in ("first_cards", "dealer_cards"):
        other[key] = [swap.get(card, card) for card in hand[key]]
    return game | {"hands": [*game["hands"][:at], other, *game["hands"][at + 1 :]]}


@pytest.mark.parametrize("rules", ["cutthroat", "club"])
def test_no_scene_changes_when_the_hidden_cards_do(rules):
    (game,) = gin_sim.replay(["simple"] * 3, seed=1, rules=rules)
    for at in range(len(game["hands"])):
        for viewer in range(3):  # one of whom rests
            both = game, with_other_secrets(game, at, viewer, random.Random(at))
            real, other = (list(scenes_of(each, at, preset(rules), viewer)) for each in both)
            assert real == other
        assert len({str(next(scenes_of(each, at, preset(rules), None))) for each in both}) == 2


def test_no_hint_or_verdict_changes_when_the_hidden_cards_do(tmp_path, monkeypatch, wait_until):
    monkeypatch.setattr(coach, "ADVICE_SAMPLES", 50)
    told, held = [], set()
    for swaps in (False, True):
        rivals = [Opponent("simple", "simple")] * 2
        saved = SavedMatch(rules=preset("cutthroat"), seed=5, objective="wins", opponents=rivals)
        match = Match(saved, tmp_path, [LoadedPlayer("simple")] * 2)
        match.let_others_play(0)
        if swaps:  # the opponent's ten for ten of the stock, and other decks to come
            seats, stock = match._game["seats"][0], match._hand["stock"]["cards"]
            theirs = list(gin_sim.each(seats["cards"][1 - match.you]))
            seats["cards"][1 - match.you] = sum(1 << card for card in stock[:10].tolist())
            stock[:10], match._game["decks"], saved.seed = theirs, 1, 6
        held.add(match._game["seats"]["cards"][0, 1 - match.you])
        decision = match.decision()
        teacher = coach.Coach(match, ["simple"] * 2, 1)
        wait_until(lambda: decision.advice or teacher.raise_any_failure())  # noqa: B023
        match.answer(True)
        teacher.wake()
        wait_until(lambda: saved.verdicts or teacher.raise_any_failure())  # noqa: B023
        teacher.close()
        told.append((decision.scene, decision.advice, saved.verdicts, saved.rankings))
    np.testing.assert_equal(*told)
    assert told[0][1] and len(held) == 2


@pytest.fixture(scope="module")
def verdict():
    judge = new_judge(preset("cutthroat"), ["simple"], samples=1000)

    def verdict(cards, move, **remembered):
        position = position_of(gin_sim.position(cards, turn=4, **remembered))
        move = gin_sim.card(move) if isinstance(move, str) else move
        return judge.verdict(position, judge.rank(position), move)

    return verdict


def test_passing_up_gin_is_a_mistake(verdict):
    nine = "As 2s 3s 9h 9d 9c Jc Qc Kc"
    assert verdict(f"{nine} 8d", False, top="4s").better == "take 4s"
    mistake = verdict(f"{nine} 4s 8d", "4s")
    assert (mistake.move, mistake.better) == ("discard 4s", "discard 8d and go gin")
    assert (mistake.kind, mistake.reasons[0]) == (
        "a missed gin",
        "Throwing 8d gives you gin, with a bonus of 25 and no layoffs.",
    )
    assert 0 < mistake.low < mistake.price < mistake.high
    assert verdict(f"{nine} 4s 8d", "8d") is None


def test_breaking_a_meld_is_a_mistake_and_a_toss_up_is_none(verdict):
    hand = "7h 8h 9h 2c 2d 5s 4d Ac 3h Kd Ks"
    assert verdict(hand, "8h", dead="Kh Kc").price > 0.02
    assert [verdict(hand, king, dead="Kh Kc") for king in ("Kd", "Ks")] == [None, None]


@pytest.mark.slow
def test_an_opponent_too_slow_to_imagine_gets_a_stand_in(tmp_path, monkeypatch, wait_until):
    monkeypatch.setattr(coach, "ADVICE_SAMPLES", 50)
    slow = tmp_path / "slow.py"
    slow.write_text("COMPILE = False\ndef discard(view): return view.best_discard")
    rivals = [Opponent("simple", "simple")]
    saved = SavedMatch(rules=preset("eaai"), seed=5, objective="points", opponents=rivals)
    match = Match(saved, tmp_path, [LoadedPlayer("simple")])
    match.let_others_play(0)
    decision, teacher = match.decision(), coach.Coach(match, [str(slow)], 1)
    wait_until(lambda: decision.advice or teacher.raise_any_failure())
    teacher.close()
    assert decision.advice and teacher.has_stand_in
