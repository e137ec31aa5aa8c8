"""The entries of the list mean what Python means, on generated programs and awkward values."""

import random
from collections import Counter

import pytest
from support import programs

from gin_sim.simulator.plugins.vouching import array_functions, functions, sequences
from gin_sim.simulator.plugins.vouching.calls import Calls

TEMPLATES = list(programs.roots())
BATCHES = 16


def differences(templates, seed, depth):
    chance, counts = random.Random(seed), Counter()
    found = list(programs.differences(programs.generated(templates, chance, depth), chance, counts))
    assert (
        counts["programs"] == len(templates) and counts["compared"] > 2 * counts["left to Python"]
    )
    return found


@pytest.mark.slow
def test_a_few_nested_programs():
    numbers = [template for template in TEMPLATES if template[0].startswith("r = [(<")]
    assert differences(random.Random(1).sample(numbers, 12), seed=1, depth=1) == []


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
def test_each_template(batch):
    assert differences(TEMPLATES[batch::BATCHES], seed=batch, depth=0) == []


@pytest.mark.slow
def test_every_entry_has_a_template(monkeypatch):
    used, of_entry, helper_call = [], Calls.of_entry, functions.helper_call
    monkeypatch.setattr(Calls, "of_entry", lambda *given: used.append(given[1]) or of_entry(*given))
    monkeypatch.setattr(
        functions, "helper_call", lambda *given: used.append(given[0]) or helper_call(*given)
    )
    programs.generated(TEMPLATES, random.Random(1), depth=0)
    methods = (
        array_functions.METHODS
        | sequences.LIST_METHODS
        | sequences.SEQUENCE_METHODS
        | sequences.SET_METHODS
    )
    entries = functions.LISTED | methods | {helper: helper for helper in functions._HELPERS}
    assert [
        name for name, entry in entries.items() if not any(entry is each for each in used)
    ] == []


def test_a_wrong_entry_would_be_found(monkeypatch):
    monkeypatch.setitem(functions.LISTED, round, functions.LISTED[int])
    program = [("r = [round(x)]", False)]
    assert len(list(programs.differences(program, random.Random(1), Counter()))) == 1


def test_a_reshaped_array_shares_its_items_just_as_numpys_does():
    sharing = [
        "a = np.zeros(6)\nb = a[::2].reshape(3, 1)\na[0] = 1\nr = [b[0, 0]]",
        "b = view.memory.reshape(-1, 1)\nview.memory[5] = 7\nr = [b[5, 0]]",
    ]
    counts = Counter()
    exact = [(program, False) for program in sharing]
    assert list(programs.differences(exact, random.Random(1), counts)) == []
    assert counts["compared"] > 0


# Each has another meaning in numba than in Python, or none.
OFF_THE_LIST = [
    "r = [(F64[k] > 0) + (F64[0] > 0)]",
    "t = each(view.hand)\nr = [sum(t), sum(t)]",
    "t = zip(LIST, LIST)\nr = [sum(a for a, b in t) for _ in range(2)]",
    "t = itertools.combinations(LIST, 2)\nr = [len(list(t)), len(list(t))]",
    "r = [v for v in {s, k, 8}]",
    "LIST.append(1)\nr = [1]",
    "t = LIST\nt += [1]\nr = [1]",
    "r = [grown(LIST, 1)]",
    "F64[0] = 1\nr = [1]",
    "DICT[2] += 1\nr = [1]",
    "SETTINGS.limit = s\nr = [1]",
    "r = [view.phase is Outcome.GIN]",
    "r = [LIST == (3, 1, 4, 1, 5)]",
    "r = [random.gauss(0, 1)]",
    "r = [sum(LIST, start=1, key=abs)]",
    "r = [cached(x)[0]]",
    "t = [lambda: v for v in LIST]\nr = [t[0]()]",
    "r = list(np.sqrt(U8))",
    "r = [F64[s > 0]]",
    "a = np.array(np.zeros((2, 3)).T)\nb = a.ravel()\na[0, 0] = 1\nr = [b[0]]",
    "a = np.zeros_like(GRID.T)\nb = a.ravel()\na[0, 0] = 1\nr = [b[0]]",
    "t = np.zeros(2) if s > 0 else None\nr = [1 if t == None else 2]",
    "r = [2, 1]\nr.sort(True)",
]


def test_what_differs_is_not_on_it():
    assert programs.listed([*OFF_THE_LIST, "r = [s]"]) == ["r = [s]"]


def test_what_depends_on_pythons_own_type_of_a_number():
    typed = ["r = [F32[1] * Outcome.GIN]", "z = 0 if s else 0.5\nr = list(np.ones(2) / -z)"]
    counts = Counter()
    found = programs.differences([(each, False) for each in typed], random.Random(1), counts)
    assert list(found) == [] and counts["compared"] > 24


@pytest.mark.slow
def test_whole_arrays_that_overflow_are_left_to_numpy():
    sums = ["I64 + I8", "I64 * I8", "-I64", "I64 // -1", "np.cumsum(I64 - 1 + I8)"]
    overflowing = [f"r = list({each})" for each in sums]
    overflowing += ["r = [np.sum(I64[3] + I64[:4] * 0)]", "r = [I64 @ I8]"]
    counts = Counter()
    exact = [(program, False) for program in overflowing]
    assert list(programs.differences(exact, random.Random(1), counts)) == []
    assert counts["programs"] == len(exact) and counts["compared"] == 0
