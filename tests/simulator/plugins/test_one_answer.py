"""One seed gives one answer, and that is Python's, whatever is in the file."""

import json
import os
import shutil
from pathlib import Path

import psutil
import pytest
from support.playing import numbers, wins

import gin_sim
from gin_sim.simulator.plugins import catalogue, compiler
from gin_sim.simulator.plugins.rewriting import plain

FILES = Path(__file__).parents[2] / "data" / "strategies"
RUN = "run mine.py simple simple --games 60 --seed 1 --no-save"
pytestmark = pytest.mark.falls_back

# The wins in 3,000 games, or the turns, as Python gives them; and whether the file compiles.
RIGHT = {
    "weights": ([998, 1037, 965], False),
    "exact_mean": (581_775, False),
    "narrow": (592_941, True),
    "items": (831, True),
    "underscore": ([459, 1284, 1257], True),
    "memo": ([434, 1303, 1263], False),
    "walrus": ([998, 1036, 966], True),
    "star": ([752, 1167, 1081], False),
    "own_view": ([459, 1284, 1257], False),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_file_gives_pythons_numbers(name):
    right, compiles = RIGHT[name]
    found = gin_sim.run([FILES / f"{name}.py", "simple", "simple"], games=3000, seed=1).summary
    won = [player["wins"] for player in found["players"]]
    assert right in (won, won[0], found["hands"]["turns"])
    assert (found["in_python"] == []) == compiles


def test_check_lists_every_obstacle_in_the_authors_words(cli, write):
    source = """
        from collections import Counter
        def spread(cards):
            return Counter(card % 16 for card in cards)
        def knock(view):
            spread([view.top_discard])
            try:
                name = f"{view.turn}"
            finally:
                return view.deadwood < 5
        """
    found = cli.json(f"check {write('mine.py', source)} --seed 1")
    assert [obstacle["reason"] for obstacle in found["obstacles"]] == [
        "mine.py, line 3: `Counter(card % 16 for card in cards)` is not compiled.",
        "mine.py, line 6: `try` is not compiled.",
        """mine.py, line 7: `f"{view.turn}"` is not compiled.""",
    ]


@pytest.mark.parametrize("rewriting_fails", [False, True])
def test_a_match_on_an_enum_is_named_as_the_obstacle(write, monkeypatch, rewriting_fails):
    if rewriting_fails:
        monkeypatch.setattr(plain, "_rewritten", lambda function: 1 / 0)
    source = """
        from gin_sim import Phase
        def knock(view):
            match view.phase:
                case Phase.KNOCK:
                    return True
            return False
        """
    (code,) = catalogue.find(write("mine.py", source)).authored
    obstacles = list(map(str, compiler.obstacles_in(code)))
    assert obstacles == ["mine.py, line 3: `match view.phase` is not compiled."]


@pytest.mark.parametrize("part", ["Program", "compile_translation"])
def test_a_failure_of_ours_leaves_the_file_in_python(write, monkeypatch, no_false_alarms, part):
    monkeypatch.setattr(compiler, part, lambda *_: 1 / 0)
    write("mine.py", "def knock(view):\n    return view.deadwood <= 5")
    assert numbers("mine.py", 60) == numbers("simple:limit=5", 60)
    assert "mine.py, line 1" in no_false_alarms[0] and "Division" not in no_false_alarms[0]


SOUND = {
    "a newer field": "def knock(v): return v.outs if hasattr(v, 'outs') else v.deadwood <= 5",
    "a caught name": "def knock(v):\n try: return n\n except NameError: return v.deadwood <= 5",
    "dead code": "D = False\ndef knock(v):\n if D: show(v.hnad)\n return str(v.deadwood) <= '5'",
    "a list or cards": (
        "def size(x): return len(x) if isinstance(x, list) else 0\n"
        "def knock(view): return view.deadwood <= size([1] * 5) + size(view.hand)"
    ),
}


@pytest.mark.parametrize("kind", SOUND)
def test_sound_python_is_never_refused(write, kind):
    assert numbers(write("mine.py", SOUND[kind]), 60) == numbers("simple:limit=5", 60)


def test_a_decision_that_is_left_to_python_starts_from_the_same_view(write):
    source = """
        from gin_sim import random_below
        def knock(view):
            view.memory[0] += 1 + random_below(view, 3)
            return (view.hand * view.memory[0]) % 7 < 4
        """
    assert numbers(write("mine.py", source), 60) == numbers("mine.py", 60, python=True)


@pytest.mark.slow
def test_a_decision_that_is_left_to_python_leaks_no_memory(write):
    source = """
        import numpy as np
        def knock(view):
            table = np.ones(20_000)
            return view.hand * view.hand > table[view.turn]
        """
    wins(write("mine.py", source), 30)
    before = psutil.Process().memory_info().rss
    wins("mine.py", 600)  # some 2,000 decisions, each with 160 kB
    assert psutil.Process().memory_info().rss - before < 100_000_000


def test_a_decision_is_not_compiled_apart_from_the_state_that_it_reads(write):
    base = """
        LIMIT = [9]
        def knock(view):
            return view.deadwood <= LIMIT[0]
        def after_hand(view):
            LIMIT[0] = view.last_points % 10
        """
    source = """
        from gin_sim import decision_of
        PLAYS_LIKE = "base.py"
        theirs = decision_of("base.py", "knock")
        def knock(view):
            return theirs(view)
        """
    assert numbers(write("base.py", base), 60) == numbers(write("mine.py", source), 60)


# State.


@pytest.mark.slow
def test_what_a_cache_holds_is_a_state(write):
    source = (FILES / "cached_state.py").read_text().replace("last_points > 7", "last_points > 3")
    plain = source.replace("@cache\n", 'BRAIN = {"limit": 9}\n').replace(
        'return {"limit": 9}', "return BRAIN"
    )
    right = numbers(write("plain.py", plain), 3000)
    assert right != numbers("simple", 3000)
    write("mine.py", source)
    assert numbers("mine.py", 3000, workers=1) == numbers("mine.py", 3000, workers=2) == right
    gin_sim.run(["mine.py", "simple", "simple"], games=1500, seed=1, out="a", report=False)
    assert gin_sim.resume("a", 3000, report=False).summary["hands"] == right[1]


CACHE = "import functools, os, random, sys\nCOMPILE = False\n"
STATES = {
    "a cached number": ("f = functools.cache(lambda n: (5, str(n)))", "f(view.turn)[0]", False),
    "a bounded cache": ("f = functools.lru_cache(2)(lambda n: 5)", "f(view.turn)", False),
    "a cached list": ("f = functools.lru_cache(2)(lambda: [5])", "f()[0]", True),
    "a cached dict": ("f = functools.lru_cache(2)(lambda: {1: 5})", "f()[1]", True),
    "a list cached as it loads": ("f = functools.cache(lambda: [5])\nf()", "f()[0]", True),
    "a cached draw": ("f = functools.cache(lambda: random.randint(5, 5))", "f()", True),
    "the environment": ("", "int(os.environ.get('NO_SUCH_NAME', 5))", True),
    "a library's module": ("", "getattr(sys, 'limit', 5)", True),
    "one that comes back": ("ODD = [0]\ndef f(): ODD[0] ^= 1", "(f() or 5)", True),
    "one that hides from pickle": (
        "class A:\n n = 0\n def __getstate__(s): return {}\n def f(s): s.n += 2\na = A()",
        "(a.f() or 5)",
        True,
    ),
}


@pytest.mark.parametrize("kind", STATES)
def test_a_state_is_assumed_unless_none_can_be_seen(write, kind):
    top, limit, has_state = STATES[kind]
    write("mine.py", f"{CACHE}{top}\ndef knock(view): return view.deadwood <= {limit}")
    seating = "cut" if has_state else "all"
    assert numbers("mine.py", 60) == numbers("simple:limit=5", 60, seating=seating)


def test_compile_true_takes_no_cache_that_holds_a_state(cli, write):
    source = """
        import functools, numpy as np
        COMPILE = True
        @functools.cache
        def seen():
            return np.zeros(1)
        def knock(view):
            seen()[0] += 1
            return seen()[0] < 9
        """
    write("mine.py", source)
    assert "Take out the cache" in cli.failure(RUN, 2)


# Copies.


def test_copies_that_read_who_are_not_equals(cli):
    shutil.copy(FILES / "first_named.py", "mine.py")
    found = cli.json("compare mine.py simple --against mine.py --games 600 --seed 1 --no-save")
    assert found["pairs"][0]["difference"] == 0
    assert all(0.5 < player["low"] < player["high"] for player in found["players"])


def test_copies_that_another_player_tells_apart_are_not_equals(cli, write):
    write("mine.py", "def knock(view):\n    return view.who[view.opponent] == 1")
    found = cli.json(
        "compare simple eaai --against simple --against mine.py --games 600 --seed 1 --no-save"
    )
    own = wins("simple", 600, ["simple", "mine.py"])
    assert own[0] != own[1]
    rates = {player["name"]: player["win_rate"] for player in found["players"]}
    assert rates["simple"] != pytest.approx((own[0] + own[1]) / 1200, abs=0.005)
    assert "twins" not in cli.text(RUN)


# Sets.

ORDERS = """
    from dataclasses import dataclass
    from enum import Enum
    from gin_sim import card_names
    import _orders
    Suit = Enum("Suit", "c d h s")
    RANKS = frozenset("A23456789")
    @dataclass(frozen=True)
    class Named:
        name: str
    class Plain:
        def __init__(self, name):
            self.name = name
    def knock(view):
        names = card_names(view.hand)
        worths = dict.fromkeys(names)
        keys = worths.keys()
        firsts = [
            set(names).pop(), next(iter({*names} - {"As"})), [*(keys & names[2:])][0], [*RANKS][0],
            [*{Named(name) for name in names}][0].name, [*set(map(Plain, names))][0].name,
            [*{(name, None) for name in names}][0][0], [*{Suit[name[1]] for name in names}][0].name,
            _orders.first(names), str(hash(names[0])), str(set(names)),
        ]
        assert isinstance({1}, set) and isinstance(set(names), set) and list({8, 1, 0}) == [8, 1, 0]
        return sum("".join(firsts).encode()) % 3 > 0
    """


@pytest.mark.slow
def test_sets_of_text_give_the_same_games_in_every_process(write, spawn):
    write("mine.py", ORDERS)
    write("_orders.py", "def first(names):\n    return max({name for name in names}, key=len)")
    shutil.copy(FILES / "set_order.py", "other.py")
    line = "run mine.py other.py simple --games 60 --seed 1 --no-save --format json"
    others = [spawn(line, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    here = numbers("mine.py", 60, ["other.py", "simple"])[1]
    assert [json.loads(other.communicate()[0])["hands"] for other in others] == [here, here]


# What does not repeat.

OF_THE_MOMENT = {
    "as it plays": "import os\ndef knock(v): return v.deadwood <= int(os.environ['LIMIT'])",
    "as it loads": "import os\nN = int(os.environ['LIMIT'])\ndef knock(v): return v.deadwood <= N",
}


@pytest.mark.parametrize("when", OF_THE_MOMENT)
def test_a_file_that_plays_otherwise_another_day_is_noticed(cli, write, monkeypatch, when):
    write("mine.py", OF_THE_MOMENT[when])
    monkeypatch.setenv("LIMIT", "9")
    checked = cli.text("check mine.py --seed 1")
    assert "repeatable" not in checked and "uses the module os" in checked
    cli.text("run mine.py simple simple --games 90 --seed 1 --out a --no-report")
    assert len(cli.games("a --game 40..44")) == 5
    saved = Path("a/tallies.npz").read_bytes()
    monkeypatch.setenv("LIMIT", "3")
    for command in "replay a --game 40", "resume a --games 120":
        assert "besides its files and the seed" in cli.refusal(command)
    assert Path("a/tallies.npz").read_bytes() == saved


def test_replay_notices_a_game_that_only_its_moves_tell_apart(cli, write, monkeypatch):
    """Two kings are thrown in either order, which changes no score and no count of turns."""
    source = """
        import os
        from gin_sim import bit, each, melded, rank_of
        ORDER = int(os.environ["ORDER"])
        def draw(view):
            return False
        def discard(view):
            loose = view.hand & ~melded(view.hand)
            kings = [card for card in each(loose) if rank_of(card) == 12]
            return kings[ORDER] if len(kings) == 2 else view.best_discard
        """
    write("mine.py", source)
    monkeypatch.setenv("ORDER", "0")
    cli.text("run mine.py mine.py --rules eaai --games 40 --seed 1 --out a --no-report")
    counted = cli.games("a --game 0..39")
    monkeypatch.setenv("ORDER", "1")
    now = cli.games("mine.py mine.py --rules eaai --seed 1 --game 0..39")
    alike = [at for at in range(40) if counted[at]["scores"] == now[at]["scores"]]
    assert any(counted[at] != now[at] for at in alike)
    for at in alike:
        assert cli(f"replay a --game {at}").exit_code == (0 if counted[at] == now[at] else 2)


@pytest.mark.slow
def test_the_games_of_explain_are_known_again_too(cli, write, monkeypatch):
    write("mine.py", "COMPILE = False\n" + OF_THE_MOMENT["as it loads"])
    monkeypatch.setenv("LIMIT", "9")
    options = "--against simple --versus greedy --games 30 --play-outs 1 --examples 0 --seed 1"
    cli.text(f"explain mine.py {options} --out a --no-report")
    assert len(cli.games("a --game 0..29")) == 30
    monkeypatch.setenv("LIMIT", "2")
    assert "besides its files and the seed" in cli.refusal("replay a --game 5")
