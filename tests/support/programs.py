"""Generated programs, which are run both translated and in Python, on awkward values.

A template's holes are filled with other templates of the hole's sort. `python -m support.programs
COUNT SEED`, from tests/, tries that many expressions and prints each that differs.
"""

import itertools
import math
import random
import re
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from gin_sim import Game, Phase
from gin_sim.simulator.engine.state import Policy, Seat
from gin_sim.simulator.jit.dispatchers import address_of, as_entry
from gin_sim.simulator.jit.records import blanks
from gin_sim.simulator.plugins import catalogue, compiler
from gin_sim.simulator.plugins.callbacks import python_answer
from gin_sim.simulator.plugins.parameters import Parameter
from gin_sim.simulator.plugins.policies import policy_answer
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.sandbox import leave
from gin_sim.simulator.plugins.vouching.program import Program

TOP = """
import functools, itertools, math, random
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple
import numba
import numpy as np
from gin_sim import (Outcome, best_discard, bit, card, cards, count, deadwood, each, has, layoffs,
    make_card, meldable, melded, melds, play_out, random_below, random_card, random_float, rank_of,
    same_ranks, sample_deal, suit_of, total_value, value_of, danger, options, outs_of)
from gin_sim.strategies import simple

I64 = np.array([0, -3, 7, 2**62, -(2**63)])
I32 = np.array([0, -3, 7, 2**31 - 1, 50_000], np.int32)
I8 = np.array([0, -3, 7, 127, -128], np.int8)
U8 = np.array([0, 3, 7, 255, 200], np.uint8)
F64 = np.array([0.0, -0.1, 2.5, 1e300, 3.0])
F32 = np.array([0.0, -0.1, 2.5, 1e30, 3.0], np.float32)
GRID = np.arange(15.0).reshape(3, 5) / 7
WHOLE_GRID = np.arange(15).reshape(3, 5) - 4
LIST, MIXED, LONG = [3, 1, 4, 1, 5], [1, 0.5, 2, -1.5, 0], list(range(0, 600, 3))
ROWS, PAIRS = [[1, 2], [3], [4, 5, 6]], [(1, 0.5), (2, 3), (0, -1.0)]
LONG_ROWS = [(n, n / 2) for n in range(150)]
SET, NAMES, GAPS = {8, 1, 16, 3}, ("low", "high", "low"), (None, 2, 0)
DICT, WORDS = {2: 7, 0: -1, -1: 0.5}, {"low": 1, "high": 9, "deep": 4}
NESTED = {"a": {"b": [5, 6]}}

class Mood(Enum):
    SHY = 1
    BOLD = 2

class Point(NamedTuple):
    x: int
    y: float = 0.5

@dataclass
class Settings:
    limit: int = 5
    _late: float = 0.25
    steps: tuple = (1, 2)

SETTINGS = Settings()

@functools.cache
def cached(n):
    return n * 2, n % 3

@numba.njit
def wrapped(n):
    return n * 3 ^ 5

def steps(n):
    return 0 if n <= 0 else 1 + steps(n - 2)

def scaled(x, by=2, *, plus=0):
    return x * by + plus

def applied(function, x):
    return function(x)

def field(settings):
    return settings._late

def grown(items, item):
    items.append(item)
    return len(items)
"""

# The sorts: N any number, W a whole number, K a place from 0 to 4, S a small whole number,
# B a condition, C a set of cards, D a card, L a list, T a tuple, I anything to loop over, A a vector.
ATOMS = {
    "W": "i|j|s|2|-1|0|True|I64[k]|I32[k]|I8[k]|U8[k]|view.turn|Outcome.GIN|(s > 0)|view.moves[0].discard",
    "N": "i|s|x|y|3|0.1|-2.5|F64[k]|F32[k]|I64[k]|U8[k]|(s if y > 0 else x)|(F32[k] if s else y)"
    "|(F32[k] if s else 0)|(F64[k] > 1)|(x > 0)|MIXED[k]",
    "K": "k|(4 - k)",
    "S": "s|k|1|-2|3",
    "B": "s > 0|x < y|F64[k] > 1|k|x",
    "C": "view.hand|view.dead|view.opponent_threw",
    "D": "view.best_discard|view.taken|view.moves[-1].discard|(s + 16)",
    "L": "[s, k, 1]|[x, y, 2]|LIST[:k]|list(range(s))|[F32[k], F32[2]]|[1, 1.0, True]",
    "T": "(s, k)|(x, s)|(1, y, k)|PAIRS[k % 3]",
    "I": "LIST|MIXED|SET|DICT|range(k)|(s, x)|each(view.dead)|I8|F32|view.scores",
    "A": "F64|F32|I64|I32|I8|GRID[1]|WHOLE_GRID[k % 3]|(F64 > s)|view.memory[:5]|view.float_memory[:5]",
}
ATOMS = {sort: atoms.split("|") for sort, atoms in ATOMS.items()}
SIGNS, COMPARISONS = ["+", "-", "*", "/", "//", "%"], ["<", "<=", "==", "!=", ">", ">="]
ONE_FLOAT = (
    "sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
    "erf erfc fabs degrees radians"
)
TEMPLATES = {
    "W": [
        *(f"(<W> {sign} <W>)" for sign in ["+", "-", "*", "//", "%", "&", "|", "^", ">>", "<<"]),
        *"""
        (<W> ** <S>); (<W> << <S>); (-<W>); (~<W>); (+<W>); abs(<W>); int(<N>); round(<N>); pow(<W>, <K>)
        math.floor(<N>); math.ceil(<N>); math.trunc(<N>); math.gcd(<W>, <W>); divmod(<W>, <W>)[<K> % 2]
        <W>.bit_count(); bin(<W>).count('1'); len(<L>); len(<T>); len(<A>); len(set(<I>)); len(DICT)
        len({c % 3 for c in each(<C>)}); len({s, k, 1}); len(range(<S>, <S>, <S>)); len(set(c // 2 for c in LIST))
        <L>.index(<N>); <L>.count(<N>); <T>.count(<N>); LIST.index(<S>); LONG[<W>]; ROWS[<S>][<S>]
        count(<C>); deadwood(<C>); total_value(<C>); rank_of(<D>); suit_of(<D>); value_of(<D>); rank_of(<W>)
        best_discard(<C>)[1]; best_discard(<C>, barred=<D>)[0]; random_below(view, <S>); card('Qh')
        random.randint(<S>, <W>); random.randrange(<W>); random.randrange(<S>, 9); random.getrandbits(<S>)
        np.random.randint(<W>); np.random.randint(<S>, <W>); random.choice(LIST); random.randint(0, <K>)
        np.argmax(<A>); <A>.argmin(); np.count_nonzero(<A>); <A>.size; GRID.T.shape[0]; np.int64(<N>)
        np.int8(<W>); np.int16(<W>); np.int32(<N>); np.uint8(<W>); np.uint16(<W>); np.uint32(<W>)
        WORDS[NAMES[<S>]]; NESTED['a']['b'][<S>]; SETTINGS.steps[<S>]; cached(s)[<K> % 2]; wrapped(<W>)
        steps(<S>); Outcome.GIN; Mood.BOLD.value; (GAPS[<S>] or 7); view.rules.target; view.who[<S>]
        view.moves[<S>].taken; view.moves.discard[<S>]; len(view.moves[<S>:]); simple.discard(view)
        sum(m.seat for m in view.moves); sum(a * b for a, b in itertools.combinations(LIST[:k], 2))
        len([1 for a, b, c in itertools.combinations(<I>, 3) if a < c]); grown([1], <S>)
        (WHOLE_GRID @ np.arange(5))[<S>]; np.dot(I32, np.arange(5)); WHOLE_GRID.flat[<W>]
        play_out(view, sample_deal(view), False, simple.draw, lambda v: v.best_discard, simple.knock).points
        """.replace("\n", ";").split(";"),
    ],
    "N": [
        *(f"(<N> {sign} <N>)" for sign in SIGNS),
        *(f"math.{name}(<N>)" for name in ONE_FLOAT.split()),
        *"""
        <W>; <W>; <W>; (-<N>); abs(<N>); float(<N>); round(x, 1); round(float(<N>), 2); float('inf')
        (<N> if <B> else <N>); (<N> and <N>); (<N> or <N> or <N>); min(<N>, <N>); max(<N>, <N>, <N>)
        min(<I>); max(<I>); sum(<I>); sum(<I>, <N>); min(<I>, key=abs); max(<L>, key=lambda v: -v // 2)
        min(<I>, default=<N>); max(<L>, key=abs, default=<N>); max((v for v in <I> if v > <N>), default=<N>)
        min((v for v in <I> if v > <N>), default=random_below(view, 9), key=lambda v: v * random_float(view))
        (min(range(<S>), default=None) or 7); max([v for v in <I> if v < <N>], default=<N>)
        max(v + s for v in <I>); sum(v * 2 for v in <I> if v > <N>); min(DICT, key=DICT.get)
        <L>[<S>]; <T>[<S>]; <T>[-1]; <A>[<S>]; GRID[<S>, <S>]; LONG_ROWS[<S>][<S>]; DICT[<N>]
        DICT.get(<N>, <N>); sum(DICT.values()); sum(a * b for a, b in DICT.items()); sum(DICT.keys())
        divmod(<N>, <N>)[1]; math.atan2(<N>, <N>); math.copysign(<N>, <N>); math.log(<N>, <N>)
        Point(<S>).y; Point(y=<N>, x=1)[1]; SETTINGS._late; field(SETTINGS); scaled(<N>, plus=<N>)
        applied(abs, <N>); applied(scaled, <N>); (lambda v: v - s)(<N>); ((z := <N>) + z)
        random.random(); random.uniform(s, y); np.random.random(); np.random.rand(); np.random.randn()
        np.random.uniform(s, y); np.random.normal(x, y); np.random.exponential(y); random_float(view)
        random.choice(<L>); np.float32(<N>); np.float64(<N>); np.min(<A>); <A>.max(); np.max(<L>)
        np.abs(<N>); np.maximum(<N>, <N>); np.sqrt(<N>); np.floor(<N>); np.clip(<N>, -1, <N>)
        danger(view, <D>); danger(view, <W>); len(options(view))
        sum(a * b for a, b in zip(<I>, <I>)); sum(n * v for n, v in enumerate(<I>, <S>))
        """.replace("\n", ";").split(";"),
    ],
    "B": [
        *(f"(<N> {sign} <N>)" for sign in COMPARISONS),
        *(f"(<T> {sign} <T>)" for sign in COMPARISONS),
        *"""
        (<N> < <N> <= <N>); (not <B>); (<B> and <B>); (<B> or <B>); ((<N> > 0) & (<N> > 0)); bool(<N>)
        bool(<L>); (not <T>); (<N> in <I>); (<N> not in <L>); (<N> in {1, 2.5}); (<T> in PAIRS); (s in LONG)
        any(v > <N> for v in <I>); all(v < <N> for v in <I>); any(<L>); all(<I>); has(<C>, <D>)
        any(random_below(view, 3) == 0 for _ in range(5)); math.isnan(<N>); math.isinf(<N>)
        math.isfinite(<N>); (GAPS[<S>] is None); (GAPS[<S>] is not None); (GAPS[<S>] == None)
        (NAMES[<S>] == 'low'); (NAMES[<S>] in WORDS); ((Mood.SHY if s else Mood.BOLD) != Mood.SHY)
        np.any(<A>); <A>.all(); np.bool_(<N>); (~(F64[k] > 1)); simple.knock(view, limit=s)
        """.replace("\n", ";").split(";"),
    ],
    "C": """
        (<C> | bit(<D>)); (<C> & ~<C>); melded(<C>); meldable(<C>); same_ranks(<C>); cards('As 2s 3s')
        outs_of(<C>, view.unseen); layoffs(view.hand, <C>); bit(random_card(view, <C>)); sample_deal(view)[0]
        """.replace("\n", ";").split(";"),
    "D": ["make_card(<K>, <K> % 4)", "min(each(<C>), key=value_of)"],
    "L": """
        list(<I>); sorted(<I>); sorted(<I>, reverse=bool(<B>)); sorted(<I>, key=lambda v: v // 2, reverse=True)
        [v + <N> for v in <I>]; [v for v in <I> if v > <N> if v != 1]; [a * b for a in <I> for b in range(k)]
        (<L> + <L>); (<L> * <S>); (2 * <L>); (LIST + [s]); <L>[<S>:]; <L>[<S>:<S>]; <L>[::<S>]; <L>[<S>:<S>:-1]
        <L>.copy(); [<N>, <N>]; melds(<C>); sorted(set(LIST[:k])); [w for v in <I> if (w := v - s) > 0]
        """.replace("\n", ";").split(";"),
    "T": [
        "(<N>, <N>)",
        "(<T> + <T>)",
        "<T>[1:]",
        "<T>[::-1]",
        "min(<T>, <T>)",
        "sorted(PAIRS)[<S>]",
    ],
    "I": ["<L>", "<L>", "<A>", "<T>", "range(<S>, <S>)", "range(<S>, <S>, <S>)", "each(<C>)"],
    "A": [
        *(f"(<A> {sign} <{sort}>)" for sign in [*SIGNS, "&", "|", "^", "<", "=="] for sort in "AN"),
        *"""
        (<N> - <A>); (-<A>); (~<A>); abs(<A>); np.abs(<A>); np.maximum(<A>, <N>); np.minimum(<A>, <A>)
        np.sqrt(<A>); np.floor(<A>); np.ceil(<A>); np.clip(<A>, <N>, <N>); <A>.clip(0, 2); np.where(<A>, <A>, <N>)
        np.array(<L>); np.array(<T>); np.array([<N>, <N>]); np.array(<I>, dtype=float); np.array(<A>, np.float32)
        np.zeros(<S>); np.ones(<K>, int); np.full(<K>, <N>); np.zeros_like(<A>); np.arange(<S>, <S>)
        np.empty(0); <A>.astype(np.int64); <A>.astype(bool); <A>.astype(np.int8); <A>.copy(); np.sort(<A>)
        <A>[<S>:]; <A>[<S>:<S>:<S>]; <A>[<A> > 0]; <A>[np.array([s, 0])]; GRID[:, <S>]; GRID.T[<S>]
        GRID.ravel(); GRID.T.flatten(); WHOLE_GRID.reshape(5, 3)[<S>]; WHOLE_GRID.sum(axis=0); np.cumsum(<A>)
        np.concatenate((<A>, <A>)); np.argsort(GRID[1] * <N> + np.arange(5) / 1e3); I32.astype(int).argsort()
        I64.cumsum(); np.sum(WHOLE_GRID, axis=-1)
        """.replace("\n", ";").split(";"),
    ],
}
TEMPLATES = {
    sort: [each.strip() for each in some if each.strip()] for sort, some in TEMPLATES.items()
}
# The platform decides their last bits, so they stand only at the top of an expression.
ROUNDED = {
    "N": """
        (<N> ** <N>); math.pow(<N>, <N>); math.hypot(<N>, <N>); math.gamma(<N>); math.lgamma(<N>); np.sum(<A>)
        <A>.sum(); <A>.mean(); np.mean(<L>); np.std(<A>); <A>.std(); (<A> @ <A>); <A>.dot(<A>); np.exp(<N>)
        """,
    "A": """
        np.exp(<A>); np.log(<A>); np.log1p(<A>); np.log2(<A>); np.log10(<A>); np.tanh(<A>); np.sin(<A>)
        np.cos(<A>); (<A> ** 2); (GRID @ <A>); np.matmul(GRID, GRID.T)[1]; GRID.sum(axis=1)
        """,
}
ROUNDED = {
    sort: [each.strip() for each in re.split("[;\n]", text) if each.strip()]
    for sort, text in ROUNDED.items()
}
# Each leaves its result in `r`, which is a list of numbers.
STATEMENTS = [
    "r = <L>\nr.append(<N>)\nr.insert(<S>, <N>)\nr.reverse()",
    "r = <L>\nr.extend(<I>)\nr += r\nr.pop(<S>)\nr.pop()",
    "r = <L>\nr.remove(<N>)\nr.sort(reverse=True)",
    "r = <L>\nr.sort(key=lambda v: -abs(v))\nr[<S>] = <N>\nr[<S>] += <N>",
    "r = [0] * 3\nq = r\nq[<S>] -= <S>\nr[:] = q[::-1]",
    "r = []\nfor v in <I>:\n    if v > <N>:\n        continue\n    r.append(v)\n    if len(r) > 2:\n        break\nelse:\n    r.append(-1)",
    "r = <L>\nfor n, v in enumerate(r):\n    if n < 3:\n        r.append(v)",
    "t = 0\nfor v in <I>:\n    t += v\n    t *= 2\nr = [t, t / 3]",
    "t = 1\nwhile t < 1e40 and (t := t * 1_000) != s:\n    t += <N> * 0 + 1\nr = [t % 7]",
    "best = None\nfor v in <I>:\n    if best is None or v > best:\n        best = v\nr = [best + 1]",
    "if <B>:\n    t = <N>\nr = [t]",
    "a, b = <N>, <N>\na, b = b, a\n(c, d), e = <T>[:2], a\nr = [a, b, c, d, e]",
    "a, b = <S>, <N>\na, b = Point(b, a)\nr = [a, b]",
    "a, b = <L>\nassert a <= b, 'no'\nr = [a]",
    "a = b = <L>\na.append(1)\nr = b",
    "t = <C>\nt = list(each(t))\nr = t",
    "q = set()\nfor v in each(<C>):\n    q.add(rank_of(v))\nr = sorted(q.copy())",
    "q = [[s], [k, 1]]\nq[<S>].append(2)\nq.append(q[0])\nq[0][0] = 9\nr = [v for p in q for v in p]",
    "def inner(v, by=2):\n    return v * by + t\nt = 1\nr = [inner(<N>)]\nt = 5\nr.append(inner(by=3, v=<N>))",
    "v = 3\nr = [v for v in range(v)] + [v]",
    "if <B>:\n    raise ValueError(f'{x}')\nr = [1]",
    "a = <A>.copy()\na[<S>] = <N>\na[<S>] += <N>\nr = list(a)",
    "a = <A>.copy()\nb = a[1:]\nb += a[:-1]\na *= <N>\nr = list(a)",
    "a = <A>.copy()\na[1:] = a[:-1]\na[a > 1] = <N>\nr = list(a)",
    "a = np.zeros((2, 3))\na[<S>] = <N>\na[:, <S>] += 1\nr = [v for row in a for v in row]",
    "view.phase = <K>\nr = [v for o in options(view)[<S>:] for v in (o.card, o.promise, o[8])]",
    "view.phase = 1\no = min(options(view), key=lambda o: o.danger)\nr = [o.kept, o.breaks_meld + True, o.outs]",
    "view.memory[7] = <N>\nview.float_memory[7] += <N>\nview.deadwood = s\nr = [view.memory[7], view.deadwood]",
]

WHOLES = [0, 1, -1, 2, 3, 7, -8, 63, 64, 255, 10**9, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [
    0.0,
    -0.0,
    0.1,
    0.5,
    1.0,
    2.5,
    -1.5,
    3.0,
    2.675,
    1e-320,
    2.0**53,
    1e308,
    math.inf,
    math.nan,
]
INPUTS = "    i, j, s, k = view.memory[:4]\n    x, y = view.float_memory[0], view.float_memory[1]\n"
# Each result is written out as numbers: its whole part exactly, and then itself as a float.
RESULTS = """
def write_one(view, result):
    size = view.float_memory[9] = float(result)
    view.memory[9] = int(result) if -9e18 < size < 9e18 else 0

def write(view, results):
    view.memory[8] = len(results)
    for at in range(min(len(results), 20)):
        view.float_memory[9 + at] = float(results[at])
        view.memory[9 + at] = int(results[at]) if -9e18 < float(results[at]) < 9e18 else 0
"""
CHOSEN = 63  # the place in the memory that says which program is to run


def filled(template, chance, depth):
    def hole(found):
        sort = found[1]
        if depth and sort in TEMPLATES and chance.random() < 0.45:
            return f"({filled(chance.choice(TEMPLATES[sort]), chance, depth - 1)})"
        return f"({chance.choice(ATOMS[sort])})"

    return re.sub("<([A-Z])>", hole, template)


def roots():
    """Every template, as statements that leave a result in `r`, and whether that may be rounded."""
    forms = {"L": "r = {}", "T": "r = list({})", "I": "r = list({})", "A": "r = list({})"}
    for group in TEMPLATES, ROUNDED:
        for sort, templates in group.items():
            for template in dict.fromkeys(templates):
                yield forms.get(sort, "r = [{}]  # one").format(template), group is ROUNDED
    yield from ((statement, False) for statement in STATEMENTS)


def _function(name, program):
    if one := re.fullmatch(r"r = (.*)  # one", program):  # which compiles sooner than a list
        return f"def {name}(view, i, j, s, k, x, y):\n    write_one(view, {one[1][1:-1]})\n"
    body = "".join(f"    {line}\n" for line in program.splitlines())
    return f"def {name}(view, i, j, s, k, x, y):\n{body}    write(view, r)\n"


def _loaded(source):
    with tempfile.NamedTemporaryFile("w", suffix=".py", dir=".", delete=False) as file:
        file.write(TOP + RESULTS + source)
    with warnings.catch_warnings(action="ignore"):
        return catalogue.find(file.name).authored[0]


def listed(programs):
    """Those of the programs that are on the list."""
    source = "".join(_function(f"_{at}", program) for at, program in enumerate(programs))
    names = _loaded(source + "def after_hand(view): pass").functions["after_hand"].__globals__
    functions = ({"after_hand": names[f"_{at}"]} for at in range(len(programs)))
    inputs = [Parameter(name, 0.0 if name in "xy" else 0) for name in "ijskxy"]
    are_listed = [not Program(each, {"after_hand": inputs}).obstacles for each in functions]
    return list(itertools.compress(programs, are_listed))


def generated(templates, chance, depth, tries=60):
    """For each template, a program that is on the list, if one of a few tries is."""
    found = {}
    for attempt in range(tries):
        waiting = [at for at in range(len(templates)) if at not in found]
        made = {at: filled(templates[at][0], chance, depth if attempt < 4 else 0) for at in waiting}
        kept = listed(list(made.values()))
        found |= {at: made[at] for at in waiting if made[at] in kept}
    return [(found[at], templates[at][1]) for at in sorted(found)]


def _views(chance, count):
    game = Game(seed=chance.randrange(10**6))
    while game.phase != Phase.DISCARD or game.view().move_count < 4:
        game.play(game.view().best_discard if game.phase == Phase.DISCARD else False)
    for number in range(count):
        view, is_mild = python_view(game.view()), number % 2
        view.memory[:2] = [chance.choice(WHOLES[: 7 if is_mild else None]) for _ in "ij"]
        view.memory[2:5] = chance.randint(-3, 4), chance.randrange(3 if is_mild else 5), 1
        view.float_memory[:5] = [chance.choice(FLOATS[: 9 if is_mild else None]) for _ in range(5)]
        view.phase, view.top_discard = Phase.KNOCK, view.best_discard
        view.hand ^= 1 << view.best_discard
        view.random_state, view.hand_number = chance.getrandbits(62), number
        yield view


def _outcome(run, view):
    try:
        with warnings.catch_warnings(action="ignore"):
            run(view)
    except Exception as error:
        return type(error).__name__
    finally:
        leave()
    return view.memory.tolist(), view.float_memory.tolist(), view.random_state


def _agree(ours, pythons, is_rounded):
    if isinstance(pythons, str):
        return False
    floats = ours[1], pythons[1]
    if is_rounded:
        return ours[0][8] == pythons[0][8] and np.allclose(*floats, 1e-4, 1e-6, equal_nan=True)
    return ours[::2] == pythons[::2] and np.array_equal(*floats, equal_nan=True)


def differences(programs, chance, counts, views=24):
    """Yield each program that gives a result which is not Python's. A guard may fail instead."""
    source = "".join(_function(f"_{at}", program) for at, (program, _) in enumerate(programs))
    calls = (
        f"    if view.memory[{CHOSEN}] == {at}: _{at}(view, i, j, s, k, x, y)\n"
        for at in range(len(programs))
    )
    code = _loaded(f"{source}def after_hand(view):\n{INPUTS}{''.join(calls)}")
    try:
        with warnings.catch_warnings(action="ignore"):
            adapters, kept_alive = compiler._compile_translation(code, compiler._translated(code))
    except compiler.Uncompilable as error:
        if len(programs) == 1:
            counts["refused by numba"] += 1
            yield programs[0][0], f"numba refuses it: {str(error.__cause__)[:600]}"
            return
        for half in programs[::2], programs[1::2]:
            yield from differences(half, chance, counts, views)
        return
    policy = blanks(Policy, 1)
    entry = as_entry(adapters["after_hand"].py_func)  # with no second answer from Python
    policy[0].knock = address_of(entry, Seat)
    in_python = python_answer(code, "after_hand", {})

    def compiled(view):
        policy_answer(policy, view.as_array())

    asked = list(_views(chance, views))
    for at, (program, is_rounded) in enumerate(programs):
        counts["programs"] += 1
        for view in asked:
            view.memory[CHOSEN] = at
            ours = _outcome(compiled, python_view(view))
            pythons = _outcome(in_python, python_view(view))
            counts["left to Python" if isinstance(ours, str) else "compared"] += 1
            if not isinstance(ours, str) and not _agree(ours, pythons, is_rounded):
                inputs = view.memory[:4].tolist(), view.float_memory[:5].tolist()
                shown = [
                    each if isinstance(each, str) else (each[0][8:14], each[1][9:14])
                    for each in (ours, pythons)
                ]
                yield program, f"{inputs}: {shown[0]}, where Python has {shown[1]}"
                break
    del kept_alive


def main(count, seed, batch=25):
    chance, counts, templates = random.Random(seed), Counter(), list(roots())
    order = itertools.cycle(chance.sample(templates, len(templates)))
    while counts["programs"] < count:
        programs = generated(
            list(itertools.islice(order, batch)), chance, chance.choice([0, 1, 1, 2])
        )
        for program, difference in differences(programs, chance, counts):
            print(f"{program}\n    {difference}", flush=True)
        print(dict(counts), file=sys.stderr, flush=True)


if __name__ == "__main__":
    import contextlib

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(Path(folder)):
        main(*map(int, sys.argv[1:]))
