"""Two strategies are never taken for one, and one is not taken for two by its layout."""

import importlib
import sys
import textwrap

import pytest
from support.playing import wins

from gin_sim.simulator.plugins import catalogue

BODY = "def knock(view):\n    return view.deadwood <= {}\n"


def test_lambdas_on_one_line_are_told_apart():
    rules = [lambda v: v.deadwood <= 0, lambda v: v.deadwood <= 5, lambda v: v.deadwood <= 9]
    assert [wins({"knock": knock})[0] for knock in rules] == [293, 459, 1000]


@pytest.mark.falls_back
def test_a_reloaded_module_meets_its_old_self(write, monkeypatch):
    monkeypatch.syspath_prepend(".")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write("reloaded_bot.py", BODY.format(0))
    bot = importlib.import_module("reloaded_bot")
    old = bot.knock
    write("reloaded_bot.py", BODY.format("9  # bolder"))
    new = importlib.reload(bot).knock
    del sys.modules["reloaded_bot"]
    assert wins(old, others=[new, "simple"]) == [284, 1358, 1358]


@pytest.mark.falls_back
@pytest.mark.slow
def test_decorated_helpers_are_told_apart(write):
    source = """
        import numba

        @numba.vectorize
        def low_enough(deadwood):
            return deadwood <= {}

        def knock(view):
            return low_enough(view.deadwood)
        """
    timid, bold = (write(f"vector_{limit}.py", source.format(limit)) for limit in (0, 9))
    assert wins(timid, others=[bold, "simple"]) == [284, 1358, 1358]


def identity(write, source):
    strategy = catalogue.find(write("mine.py", source))
    return strategy.code_digest, strategy.data_digest, strategy.decisions["knock"].label


# Each hides a number, N, somewhere that `limit` leads to.
HIDDEN = {
    "constant": "limit = lambda: N",
    "default": "def limit(n=N): return n",
    "keyword default": "def limit(*, n=N): return n",
    "closure": "limit = (lambda n: lambda: n)(N)",
    "lambdas in a list": "limit = [lambda: 1, lambda: 2][N - 1]",
    "partial": "from functools import partial\nlimit = partial(lambda n: n, N)",
    "wrapped": """
        import functools
        def adding(n):
            def wrap(function):
                return functools.wraps(function)(lambda: function() + n)
            return wrap
        limit = adding(N)(lambda: 0)
        """,
    "exec": "exec('def limit(): return N')",
    "njit": "import numba\nlimit = numba.njit(lambda: N)",
    "njit's signature": "import numba\nlimit = numba.njit(['f4()', 'i8()'][N - 1])(lambda: 1.5)",
    "register_jitable": "import numba.extending as e\nlimit = e.register_jitable(lambda: N)",
    "overload": """
        from numba.extending import overload
        def limit(): pass
        overload(limit)(lambda: lambda: N)
        """,
    "large array": "import numpy as np\nA = np.zeros(9999)\nA[5000] = N\nlimit = lambda: A[5000]",
    "array's shape": "import numpy as np\nA = np.zeros((N, 2 // N))\nlimit = lambda: len(A)",
    "record": "import numpy as np\nA = np.array([(N,)], [('n', int)])\nlimit = lambda: A[0]['n']",
    "float's last bit": "X = 1 + N * 2.0**-52\nlimit = lambda: X",
    "int or float": "X = [1, 1.0][N - 1]\nlimit = lambda: X",
    "enum": "import enum\nclass E(enum.IntEnum): A = N\nlimit = lambda: E.A",
    "named tuple": """
        from typing import NamedTuple
        class W(NamedTuple):
            n: int = N
        limit = lambda: W().n
        """,
    "class": "class C: n = N\nlimit = lambda: C.n",
    "instance": "class C: pass\nc = C()\nc.n = N\nlimit = lambda: c.n",
    "dict": "D = {'a': [{'b': N}]}\nlimit = lambda: D['a'][0]['b']",
    "made module": "import types\nm = types.ModuleType('m')\nm.n = N\nlimit = lambda: m.n",
    "library function": "import math\nf = [math.floor, math.ceil][N - 1]\nlimit = lambda: f(1.5)",
    "our helper": "import gin_sim as g\nf = [g.rank_of, g.suit_of][N - 1]\nlimit = lambda: f(5)",
    "built-in": "import gin_sim\nlimit = gin_sim.decision_of('simple', 'knock', limit=N)",
    "generator": "import numpy as np\nR = np.random.default_rng(N)\nlimit = lambda: R.random()",
    "globals()": "X = N\nlimit = lambda: globals()['X']",
}
UNSEEN = {"register_jitable", "overload", "generator", "globals()"}


@pytest.mark.parametrize("place", HIDDEN)
def test_a_number_counts_wherever_it_hides(write, place):
    def hiding(number):
        source = textwrap.dedent(HIDDEN[place]).replace("NamedT", "@").replace("N", str(number))
        return identity(write, source.replace("@", "NamedT") + "\n" + BODY.format("limit()"))

    one, two, one_again = hiding(1), hiding(2), hiding(1)
    assert one[:2] != two[:2] and one[2] != two[2]
    assert (one == one_again) == (place not in UNSEEN)


def test_layout_and_remarks_are_no_change(write):
    plain = """
        LIMITS = (9, 5)
        def limit(turn): return LIMITS[0] if turn < 5 and turn > 1 else LIMITS[1]
        def knock(view):
            return view.deadwood <= limit(view.turn)
        """
    tidy = '''
        """Timid, later on."""

        from gin_sim import View

        LIMITS = (
            9,  # early
            5,
        )


        def knock(view: View) -> bool:
            """Knock."""
            return (
                view.deadwood
                <= limit(view.turn)
            )


        def limit(turn: int) -> int:
            """The most deadwood."""
            return (
                LIMITS[0]
                if turn < 5
                and turn > 1
                else LIMITS[1]
            )
        '''
    assert identity(write, plain)[:2] == identity(write, tidy)[:2]


def test_what_a_library_reads_as_it_is_imported_is_no_part_of_the_strategy(write, monkeypatch):
    write("settings.txt", "its own")
    write("site-packages/fussy.py", "open('settings.txt').close()")
    write("limit.txt", "5")
    write("_limit.py", "import pathlib\nN = int(pathlib.Path('limit.txt').read_text())")
    write("mine.py", "import fussy\nfrom _limit import N\n" + BODY.format("N"))
    monkeypatch.syspath_prepend("site-packages")
    read = [path.name for path in catalogue.find("mine.py").stamps]
    assert read == ["mine.py", "_limit.py", "limit.txt"]
