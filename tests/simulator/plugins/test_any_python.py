"""Any Python plays, with Python's numbers: compiled where it can be, and otherwise as it is."""

import textwrap

import pytest
from support.playing import numbers, wins

import gin_sim
from gin_sim.simulator.plugins.vouching import program

TOP = "from itertools import combinations\nimport numpy as np\nfrom gin_sim import *\n"


def played(file, games=300, **options):
    summary = gin_sim.run([file, "simple", "simple"], games=games, seed=1, **options).summary
    return [player["wins"] for player in summary["players"]], summary["in_python"]


# Each is a top level, and what `knock` returns.
IDIOMS = {
    "list": ("L = [9, 9, 7, 5, 3]", "view.deadwood <= L[min(view.turn, 4)]"),
    "long list": ("L = [n % 9 for n in range(500)]", "view.deadwood <= L[view.hand % 499]"),
    "rows": ("L = [[9, 4], [3, 8]]", "view.deadwood <= L[view.turn % 2][view.seat % 2]"),
    "walrus": (
        "",
        "late(view.turn)\ndef late(n):\n    if (n := n - 3) > 2: return True\n    return n < 0",
    ),
    "sort": (
        "def low(x):\n    x.sort(key=lambda c: -value_of(c))\n    return x[0]",
        "low(list(each(view.hand))) < 30",
    ),
    "choice": ("import random", "random.choice([3, 5, 9]) >= view.deadwood"),
    "set of": ("", "len({rank_of(c) for c in each(view.hand)}) < 6"),
    "dataclass": (
        "import dataclasses as d\n@d.dataclass\nclass S:\n    n: int\nA = S(6)",
        "view.deadwood < A.n",
    ),
    "dict": ("D = {1: 9, 2: 7}", "view.deadwood <= (D[view.turn] if view.turn in D else 4)"),
    "get": ("D = {3: 2, 4: 9}", "view.deadwood + len(D) <= D.get(view.turn, 8)"),
    "items": ("D = {3: 2, 6: 9}", "any(view.turn > t and view.deadwood < n for t, n in D.items())"),
    "set": ("S = {1, 2, 5}", "view.deadwood in S or view.turn in {3, 4}"),
    "sum": ("", "sum(1 for c in each(view.hand) if value_of(c) == 10) < 5"),
    "all": ("", "all(value_of(c) < 6 for c in each(view.hand & ~melded(view.hand)))"),
    "max": ("", "max(rank_of(c) for c in each(view.hand)) > 10"),
    "ties in min": ("", "suit_of(min(each(view.hand), key=value_of)) < 2"),
    "ties in sorted": (
        "",
        "suit_of(sorted(each(view.hand), key=lambda c: value_of(c) // 4, reverse=True)[3]) < 2",
    ),
    "pairs": ("", "sum(a + 1 == b for a, b in combinations(each(view.hand), 2)) < 5"),
    "threes": (
        "",
        "len([1 for a, _, c in combinations(list(each(view.hand)), 3) if a + 2 == c]) < 3",
    ),
    "bit_count": ("", "view.dead.bit_count() + bin(view.own_took).count('1') < 12"),
    "array": ("", "np.array([rank_of(c) for c in each(view.hand)], dtype=float).mean() < 6"),
    "cache": (
        "import functools\nf = functools.cache(lambda n: 12 - n)",
        "view.deadwood < f(view.turn)",
    ),
    "flat": ("A = np.array([[9, 7], [5, 3]])", "view.deadwood <= A.flat[view.turn % 4]"),
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_a_common_idiom_compiles(write, idiom):
    top, answer = IDIOMS[idiom]
    write("mine.py", f"{TOP}{top}\ndef knock(view):\n    return {answer}")
    compiled, in_python = played("mine.py", 60)
    assert in_python == []
    assert compiled == played("mine.py", 60, python=True)[0] != wins("simple", 60)


@pytest.mark.slow
@pytest.mark.parametrize("idiom", IDIOMS)
def test_numbas_own_reading_has_the_same_idioms(write, idiom):
    top, answer = IDIOMS[idiom]
    write("mine.py", f"COMPILE = True\n{TOP}{top}\ndef knock(view):\n    return {answer}")
    assert wins("mine.py", 60) == wins("mine.py", 60, python=True)


# Each plays as `simple:limit=4`, and has the line that keeps it from compiling.
PYTHON = {
    "class": ("class A:\n    def knock(self, view):\n        return view.deadwood <= 4", 2),
    "library": ("import json\ndef knock(view):\n    return view.deadwood <= json.loads('4')", 3),
    "dataclass": (
        """
        from dataclasses import dataclass
        @dataclass
        class Rule:
            limit: int = 4
        def knock(view):
            return view.deadwood <= Rule().limit
        """,
        6,
    ),
    "late import": ("def knock(view):\n    import _four\n    return view.deadwood <= _four.N", 2),
    "partial": (
        "import functools\nknock = functools.partial(lambda n, view: view.deadwood <= n, 4)",
        2,
    ),
    "branches": (
        "def knock(view):\n"
        + "".join(f"    if view.deadwood == {n}: return {n <= 4}\n" for n in range(1500))
        + "    return False",
        1,
    ),
}


@pytest.mark.parametrize("kind", PYTHON)
@pytest.mark.falls_back
def test_what_does_not_compile_plays_as_python_and_says_so(write, capsys, kind):
    write("_four.py", "N = 4")
    source, line = PYTHON[kind]
    found, (note,) = played(write("mine.py", source))
    assert found == [40, 148, 112]
    assert note["name"] == "mine.py" and f"line {line}:" in note["reason"]
    (told,) = (each for each in capsys.readouterr().err.splitlines() if "Compiling" not in each)
    assert note["reason"] in told and "slow" in told


def test_compile_true_insists(cli, write):
    write("mine.py", f"COMPILE = True\n{PYTHON['library'][0]}")
    assert "line 4" in cli.failure("run mine.py simple simple", 2)


@pytest.mark.falls_back
def test_a_file_that_is_too_long_to_compile_plays_as_python(write, monkeypatch):
    monkeypatch.setattr(program, "MOST_LINES", 3)
    found, (note,) = played(write("mine.py", "def knock(view):\n    return view.deadwood < 5"))
    assert found == [40, 148, 112] and "too much code" in note["reason"]


@pytest.mark.parametrize(
    ("rare", "fix"),
    [("view.deadwod < 3", "'deadwood'"), ("view.rules.targt", "'target'"), ("limt", "spelling")],
)
def test_python_hides_no_mistake_in_a_branch_that_is_never_taken(cli, write, rare, fix):
    source = "import json\ndef knock(view):\n    json.loads('1')\n    return view.turn < 99 or "
    message = cli.failure(f"run {write('mine.py', source + rare)} simple simple", 2)
    assert "line 4" in message and fix in message


@pytest.mark.falls_back
def test_a_class_has_its_constructors_defaults_as_parameters(cli, write):
    source = """
        class Base:
            def knock(self, view):
                return view.deadwood <= self.limit

        class Mine(Base):
            PLAYS_LIKE = "greedy"

            def __init__(self, limit=4, name="me"):
                self.limit = limit
        """
    assert numbers(write("mine.py", source), 60) == numbers("greedy:limit=4", 60)
    points = cli.json("sweep mine.py:limit=2..8..6 --against simple --games 60 --seed 1 --no-save")
    assert [round(60 * each["win_rate"]) for each in points["points"]] == [
        wins(f"greedy:limit={limit}", 60)[0] for limit in (2, 8)
    ]


def test_two_classes_in_a_file_are_refused(cli, write):
    write(
        "mine.py", "".join(f"class {name}:\n    def knock(self, v): return True\n" for name in "AB")
    )
    assert "A and B" in cli.refusal("run mine.py simple simple")


RARELY = """
    from gin_sim import Outcome
    import numpy as np
    A = np.array([[9, 9], [9, 9]])
    def after_hand(s):
        s.memory[0] += s.last_outcome == Outcome.UNDERCUT and s.last_winner != s.seat
    def knock(view):
        n = view.memory[0]
        return {}
    """
LONG_GAMES = {"others": ["greedy:limit=0"] * 2, "rule": {"target": 500}, "games": 300}


@pytest.mark.parametrize(
    "answer",
    [
        "n < 8 or view.deadwood <= 9 * 2 ** (7 - n)",  # in a rare branch
        "view.deadwood <= 9 * 2 ** min(0, 7 - n)",  # in no branch of its own
        "view.deadwood * 256**n > 0",
        "view.deadwood << min(8 * n, 63) > 0",
    ],
)
@pytest.mark.falls_back
def test_a_rare_difference_ends_in_pythons_numbers(write, answer):
    source = textwrap.dedent(RARELY.format(answer))
    python = numbers(write("python.py", f"COMPILE = False{source}"), **LONG_GAMES)
    assert numbers(write("mine.py", source), **LONG_GAMES) == python
    assert python != numbers(write("unchecked.py", f"COMPILE = True{source}"), **LONG_GAMES)


@pytest.mark.parametrize("compile", ["# as it comes", "COMPILE = True"])
@pytest.mark.parametrize(
    "spelling",
    [
        "A.flat[n]",
        "A.ravel()[n]",
        "A[n, 0]",
        pytest.param("np.take(A, n)", marks=pytest.mark.falls_back),
        "A[np.array([n])].sum()",
        "[1, 2][n]",
    ],
)
def test_an_index_out_of_range_is_an_error(write, spelling, compile):
    write("mine.py", compile + textwrap.dedent(RARELY.format(f"n < 8 or {spelling} > 0")))
    with pytest.raises(gin_sim.JobFailed, match=r"(?s)line 9.*IndexError"):
        numbers("mine.py", **LONG_GAMES)


@pytest.mark.falls_back
def test_every_way_of_seating_a_player_gives_pythons_answer(cli, write):
    source = "def knock(view):\n    return view.deadwood <= 40 * 2**-view.turn"
    view = gin_sim.position("7h 8h 9h Qs Qd Qc 4c 5c 6c 2d", turn=3)
    assert gin_sim.ask(write("asked.py", source), view)
    write("python.py", f"{source}\nCOMPILE = False")
    replayed, python = (
        [game["hands"] for game in cli.games(f"{file} simple simple --seed 1 --game 0..5")]
        for file in (write("replayed.py", source), "python.py")
    )
    assert replayed == python


def test_after_hand_is_the_hook_whatever_its_argument_is_called(cli, write):
    source = """
        def _note(v):
            v.memory[0] += 1
        def {}(state):
            _note(state)
        def knock(view):
            return view.memory[0] == 0
        """
    assert wins(write("mine.py", source.format("after_hand")), 300) == [33, 147, 120]
    write("mine.py", source.format("afterhand"))
    assert "Did you mean 'after_hand'?" in cli.failure("run mine.py simple simple", 2)


def test_who_is_the_same_number_for_one_opponent_in_every_game(write):
    def watcher(name, met):
        def after_hand(view):
            met.add((name, int(view.who[view.seat]), int(view.who[view.opponent])))

        return {"name": name, "after_hand": after_hand, "COMPILE": False}

    met = set()
    gin_sim.compare([watcher(name, met) for name in "abcd"], games=12, seed=1)
    assert met == {("abcd"[me], me, other) for me in range(4) for other in range(4) if me != other}
