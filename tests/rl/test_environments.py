"""The two environments: by their libraries' own checks, and against jobs of the same games."""

import copy
import pickle
import sys

import numpy as np
import pytest

import gin_sim
from gin_sim import BadInput, Phase, rl
from gin_sim.simulator.engine.chance import fill

gymnasium = pytest.importorskip("gymnasium")
pettingzoo_tests = pytest.importorskip("pettingzoo.test")

two_and_three = pytest.mark.parametrize("rules", ["eaai", "cutthroat"])
pytestmark = pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")


def make(**how):
    return gymnasium.make("gin_sim.rl:GinRummy-v0", **how)


def choice(game, spec="eaai"):
    return rl.action(game.view(), gin_sim.ask(spec, game.view()))


def same(first, second):
    return all(np.array_equal(first[key], second[key]) for key in ("observation", "action_mask"))


@pytest.mark.slow
@two_and_three
def test_the_checks_of_pettingzoo(rules):
    pettingzoo_tests.api_test(gin_sim.env(rules), 300)
    pettingzoo_tests.seed_test(lambda: gin_sim.env(rules), 100)
    env = gin_sim.env(rules, rule={"target": 20})
    for space in env.action_spaces.values():  # random agents would never reach the end
        space.sample = lambda mask: choice(env.game)
    pettingzoo_tests.api_test(env, 1000)


@two_and_three
@pytest.mark.filterwarnings("error")
def test_the_checks_of_gymnasium(rules):
    from gymnasium.utils.env_checker import check_env

    check_env(make(rules=rules, against="eaai", render_mode="ansi").unwrapped)


@pytest.mark.parametrize("rules", ["eaai", "oklahoma"])
def test_a_table_of_agents_plays_the_games_of_a_job(rules):
    env = gin_sim.env(rules)
    seats = len(env.possible_agents)
    for told in gin_sim.replay(["eaai"] * seats, range(3), rules=rules, seed=4, seating="cut"):
        env.reset(seed=None if told["game"] else 4)
        rewards = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            assert seen in env.observation_space(agent) and not truncated
            rewards[agent] += reward
            if not terminated:
                assert agent == f"player_{env.game.seat}"
                assert same(seen, rl.observation(env.game.view()))
                legal = list(map(rl.move, np.flatnonzero(seen["action_mask"])))
                assert legal == env.game.legal_moves()
            env.step(None if terminated else choice(env.game))
        assert env.game.transcript()["hands"] == told["hands"]
        wanted = [1 if seat == told["winner"] else -1 / (seats - 1) for seat in range(seats)]
        assert list(rewards.values()) == wanted


@pytest.mark.parametrize("target", [100, 1])  # to 1, an agent that sits out is never asked
def test_an_agent_in_one_seat_plays_the_games_of_a_job(target):
    table, rule = ["eaai", "simple:limit=4", "expert"], {"target": target}
    env, unasked = make(against=table[1:], rule=rule), 0
    for told in gin_sim.replay(table, range(12), rule=rule, seed=4, seating="cut"):
        seen, _ = env.reset(seed=None if told["game"] else 4)
        game, total, ended = env.unwrapped.game, 0, False
        unasked += game.over
        while not ended:
            action = seen["action_mask"].argmax() if game.over else choice(game)
            assert seen["action_mask"][action]
            seen, reward, ended, _, _ = env.step(action)
            total += reward
        assert game.transcript()["hands"] == told["hands"]
        assert total == (1 if told["players"][told["winner"]] == "eaai" else -0.5)
    assert (unasked > 0) == (target == 1)


def test_an_observation_is_laid_out_as_the_manual_says():
    game = gin_sim.Game("oklahoma", seed=2)
    while not (all(game.scores) and game.phase == Phase.DISCARD and game.view().turn > 5):
        game.play(gin_sim.ask("simple", game.view()))
    view = game.view()
    numbers = rl.observation(view)["observation"]
    fields = "hand top_discard drawn dead unseen opponent_holds opponent_took opponent_refused "
    fields += "opponent_threw own_took own_refused own_threw"
    deck = [rank + suit for suit in "cdhs" for rank in "A23456789TJQK"]
    for name, plane in zip(fields.split(), numbers[:624].reshape(12, 52), strict=True):
        cards = getattr(view, name)
        cards = gin_sim.bit(cards) if name in ("top_discard", "drawn") else cards
        assert [deck[at] for at in np.flatnonzero(plane)] == gin_sim.card_names(cards)
    figures = [view.deadwood / 100, view.knock_limit / 10, view.turn / 50, view.stock_size / 32]
    seats = view.seat, view.opponent, 3 - view.seat - view.opponent
    rest = [view.dealer == view.seat, view.multiplier == 2, *(game.scores[s] / 150 for s in seats)]
    assert numbers[624:].tolist() == pytest.approx([0, 0, 1, 0, *figures, *map(float, rest)])
    assert [gin_sim.card_name(rl.move(action)) for action in range(52)] == deck
    assert [rl.move(action) for action in range(52, 56)] == [False, True, False, True]


@two_and_three
def test_an_observation_does_not_change_when_the_hidden_cards_do(rules):
    env, chance = gin_sim.env(rules), np.random.default_rng(1)
    env.reset(seed=1)
    while not env.game.over:
        for seat, agent in enumerate(env.agents):
            other = copy.deepcopy(env)
            record = other.game._game[0]
            hand, cards = record.hand, record["seats"]["cards"]
            rivals = {hand.first, hand.dealer} - {seat}
            secret = {rival: int(cards[rival] & ~hand.seen) for rival in rivals}
            hidden = [card for held in secret.values() for card in gin_sim.each(held)]
            hidden = chance.permutation([*hidden, *hand.stock.cards[: hand.stock.left]]).tolist()
            for rival, held in secret.items():
                dealt = [hidden.pop() for _ in range(held.bit_count())]
                cards[rival] ^= held ^ sum(1 << card for card in dealt)
                record["seats"]["deadwood"][rival] = gin_sim.deadwood(cards[rival])
                if rival == hand.mover and hand.drawn not in (hand.taken, gin_sim.NO_CARD):
                    hand.drawn, hand.best_discard = dealt[:2]
            fill(hand.stock, sum(1 << card for card in hidden), 5)
            assert other.game._state != env.game._state
            assert same(other.observe(agent), env.observe(agent))
        env.step(choice(env.game))


def test_an_illegal_action_is_refused_at_the_table_and_forfeits_a_seat():
    table = gin_sim.env("club")
    with pytest.raises(BadInput, match="reset"):
        table.step(52)
    table.reset(seed=1)
    before = table.observe("player_0")
    for action in 0, 54, 55, 56, -1, True, 52.0, None:
        with pytest.raises(BadInput):
            table.step(action)
    assert same(table.observe("player_0"), before)

    seat = make()
    seen, _ = seat.reset(seed=1)
    action = int(seen["action_mask"].argmin())
    assert seat.step(action)[1:] == (-1, True, False, {"illegal_action": action})
    with pytest.raises(BadInput, match="reset"):
        seat.step(52)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_plays_on_alike(duplicate):
    env = make(against="eaai").unwrapped
    env.reset(seed=1)
    for _ in range(20):
        env.step(choice(env.game))
    endings = []
    for each in duplicate(env), env:
        while not each.step(choice(each.game))[2]:
            pass
        endings.append(each.game.transcript())
    assert endings[0] == endings[1]


def test_the_fault_of_an_opponent_has_its_line(write):
    env = make(against=write("mine.py", "def discard(view):\n    return 13"), rules="eaai")
    with pytest.raises(gin_sim.JobFailed, match=r"(?s)mine.py failed in discard.*line 1"):
        env.reset(seed=1)
        while True:
            env.step(choice(env.unwrapped.game))


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "gin_sim.rl.whole_table", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(BadInput, match=r'pip install "\.\[rl\]"'):
        gin_sim.env()


@pytest.mark.parametrize("top", ["", "COMPILE = False"])
def test_an_opponent_is_told_of_its_hands_and_its_random_numbers_follow_the_seed(write, top):
    source = f"""
        import random
        {top}
        def after_hand(view): view.memory[63] += view.deadwood
        def knock(view): return (view.memory[63] + random.randint(0, 1)) % 4 > 0
    """
    table = ["eaai", write("mine.py", source), "mine.py"]
    env = make(against="mine.py").unwrapped
    for told in gin_sim.replay(table, range(3), seed=4, seating="cut"):
        env.reset(seed=None if told["game"] else 4)
        while not env.game.over:
            env.step(choice(env.game))
        assert env.game.transcript()["hands"] == told["hands"]


@pytest.mark.falls_back
def test_an_opponent_that_compiles_to_other_play_plays_as_python(write):
    def hands(against):
        env = make(against=against).unwrapped
        env.reset(seed=4)
        while not env.game.over:
            env.step(choice(env.game))
        return env.game.transcript()["hands"]

    assert hands(write("mine.py", "def knock(view): return 2 ** -view.turn > 0")) == hands("simple")


@pytest.mark.parametrize("reward", ["points", "hands"])
def test_rewards_add_up_to_the_points_of_the_game(reward):
    (told,) = gin_sim.replay(["eaai"] * 3, seed=4, seating="cut")
    expected = 3 * np.array(told["final_scores"]) - sum(told["final_scores"])
    if reward == "hands":
        expected = np.array(told["scores"])
        for hand in filter(lambda hand: hand["points"], told["hands"]):
            expected[hand["first"] + hand["dealer"] - hand["winner"]] -= hand["points"]
    table, totals = gin_sim.env(reward=reward), np.zeros(3)
    table.reset(seed=4)
    for agent in table.agent_iter():
        totals[int(agent[-1])] += table.last()[1]
        table.step(None if table.game.over else choice(table.game))
    env, total = make(against="eaai", reward=reward).unwrapped, 0
    env.reset(seed=4)
    while not env.game.over:
        total += env.step(choice(env.game))[1]
    assert list(totals) == list(expected) and total == expected[env.seat]


def test_an_unseeded_environment_takes_its_cards_from_np_random():
    def first_deals(env, generator=None):
        if generator is not None:
            env.np_random = np.random.default_rng(generator)
        env.reset()
        return env.game.seed

    for env in make().unwrapped, gin_sim.env():
        assert first_deals(pickle.loads(pickle.dumps(env))) != first_deals(copy.deepcopy(env))
    env = make().unwrapped
    assert first_deals(env, 1) == first_deals(env, 1) != first_deals(env, 2)


def test_a_seat_whose_reset_has_failed_takes_no_step(write):
    source = "def discard(view):\n    return view.best_discard if view.hand % 3 else 99"
    env = make(against=write("mine.py", source), rules="eaai").unwrapped
    has_begun = False
    for seed in range(100):
        try:
            env.reset(seed=seed)
            has_begun = True
        except gin_sim.JobFailed:
            if has_begun:
                break
    with pytest.raises(BadInput, match="reset"):
        env.step(52)


def test_a_single_environment_shares_no_array_with_its_caller():
    seat, table = make().unwrapped, gin_sim.env()
    table.reset(seed=1)
    given = [*seat.reset(seed=1)[0].values(), seat.action_masks(), *table.last()[0].values()]
    wanted = copy.deepcopy(given)
    for array in given:
        array[:] = 0
    again = [*seat.game.observe(seat.seat).values(), seat.action_masks(), *table.last()[0].values()]
    np.testing.assert_equal(again, wanted)
