"""Compiled play is the Python that the author wrote, or else that Python is played."""

import json
import random
import shutil
import signal

import numpy as np
import pytest
from support.playing import numbers, wins

from gin_sim.simulator.plugins import catalogue

RUN = "run mine.py simple simple --games 300 --seed 1 --no-report"
HALVING = "def knock(view):\n    return view.deadwood <= 40 * 2**-view.turn\n"
slow = pytest.mark.slow


@pytest.mark.falls_back
def test_a_difference_is_played_as_python_and_its_line_is_named(cli, write):
    write("mine.py", HALVING)
    result = cli(f"{RUN} --format json")
    assert "mine.py, line 2" in result.stderr and "made in Python" in result.stderr
    assert [row["wins"] for row in json.loads(result.stdout)["players"]] == [33, 146, 121]


def test_either_reading_can_be_asked_for(write):
    assert wins(write("mine.py", HALVING), 300, python=True) == [33, 146, 121]
    assert wins(write("mine.py", "COMPILE = False\n" + HALVING), 300) == [33, 146, 121]
    assert wins(write("mine.py", "COMPILE = True\n" + HALVING), 300) == [28, 150, 122]


UNSOUND = {
    "overflow": "def knock(view):\n    mixed = view.hand * view.hand\n    return mixed % 7 < 3",
    "remembered": "def draw(view):\n    view.float_memory[0] = 2**-view.turn\n    return False",
    "in a helper": "def f(n):\n    return 3**-n\ndef draw(view):\n    return f(view.turn) > 0.1",
}


@pytest.mark.parametrize("kind", UNSOUND)
@pytest.mark.falls_back
def test_other_differences(cli, write, kind):
    write("mine.py", UNSOUND[kind])
    assert "mine.py, line 2" in cli(RUN).stderr
    assert numbers("mine.py", 300) == numbers("mine.py", 300, python=True)


def test_what_fails_only_in_python_is_a_fault(cli, write):
    write("mine.py", "def knock(view):\n    return 1 << view.taken != 5")
    assert "negative shift count" in cli.failure(RUN, 1)


@pytest.mark.falls_back
def test_the_far_end_of_a_range_is_asked_too(cli, write):
    write("mine.py", "def knock(view, n=0):\n    return view.deadwood <= 16 * 2**-n")
    line = "sweep mine.py:n=0..1 --against simple --games 60 --seed 1 --no-save"
    assert cli.json(line)["points"] == cli.json(f"{line} --python")["points"]


SOUND = {
    "floats": """
        import math
        import numpy as np
        from gin_sim import bit, deadwood, each, rank_of
        WEIGHTS = np.linspace(0.1, 0.9, 13, dtype=np.float32)
        def discard(view):
            best, least = view.best_discard, math.inf
            for card in each(view.hand & ~bit(view.taken)):
                cost = math.sqrt(deadwood(view.hand ^ bit(card))) - WEIGHTS[rank_of(card)] / 7
                if cost < least:
                    best, least = card, cost
            view.float_memory[0] += least * 0.9**view.turn
            return best
        """,
    "numbers that only numba draws so": """
        import random
        import numpy as np
        def knock(view):
            return random.gauss(0, 1) + np.random.beta(2, 3) + np.random.permutation(3)[0] > 1
        """,
    "an njit helper that wraps round": """
        import numba
        @numba.njit
        def mixed(n):
            return (n << 40 ^ n) % 7
        def knock(view):
            return mixed(view.hand) < 5
        """,
    "an njit helper that draws": """
        import numba
        import numpy as np
        @numba.njit
        def mixed(n):
            return n * n % 7 + np.random.randint(3)
        def knock(view):
            return mixed(view.hand) + np.random.randint(3) < 6
        """,
}


@slow
@pytest.mark.falls_back
@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_strategy_is_not_stopped(write, no_false_alarms, kind):
    assert numbers(write("mine.py", SOUND[kind]), 30) == numbers("mine.py", 30, python=True)
    assert len(no_false_alarms) == (kind not in ("floats", "an njit helper that wraps round"))


@slow
@pytest.mark.parametrize("name", ["eaai", "marjj", "greedy", "expert", "search"])
def test_a_copy_of_a_built_in_is_not_stopped(write, name):
    shutil.copytree(catalogue.BUILT_INS, ".", dirs_exist_ok=True)
    assert numbers(f"{name}.py", 30) == numbers(name, 30)


def test_a_variable_that_is_unset_is_a_fault(cli, write):
    source = "def knock(view):\n    if view.turn < 6:\n        limit = 9\n    return 3 <= limit"
    write("mine.py", source)
    for line in (RUN, f"{RUN} --python"):
        message = cli.failure(line, 1)
        assert "line 4" in message and "UnboundLocalError" in message


def test_random_numbers_follow_the_seed(write):
    write("mine.py", "import numpy as np\ndef knock(view):\n    return np.random.random() < 0.8")
    random.seed(5), np.random.seed(5)
    played = numbers("mine.py", workers=1)
    assert played == numbers("mine.py", workers=3) == numbers("mine.py", python=True)
    assert played not in (numbers("simple:limit=0"), numbers("simple"))
    assert random.random() == random.Random(5).random()  # the caller's own are left alone
    assert np.random.random() == np.random.RandomState(5).random()


@slow
def test_the_usual_random_functions_give_the_same_numbers_both_ways(write):
    source = """
        import random
        import numpy as np
        def knock(view):
            total = random.random() + random.uniform(0, 2) + random.randint(0, 9)
            total += random.randrange(16) + random.getrandbits(3) + np.random.rand()
            total += np.random.uniform(0, 2) + np.random.randint(5) + np.random.randint(2, 18)
            total += np.random.normal(0, 1) + np.random.randn() + np.random.exponential(1.0)
            return total % 1 < 0.7
        """
    assert numbers(write("mine.py", source), 60) == numbers("mine.py", 60, python=True)


def test_moves_are_this_hands(write):
    source = """
        def knock(view):
            taken = 0
            for move in view.moves:
                if move.seat == view.opponent and move.taken >= 0:
                    taken += 1
            assert len(view.moves) == view.move_count
            assert view.moves[-1].discard == view.top_discard
            return taken < 2
        """
    assert wins(write("mine.py", source)) == [882, 1090, 1028]
    assert numbers("mine.py", 60) == numbers("mine.py", 60, python=True)


SETS_FOR_CARDS = {
    "has": 'ACE = cards("As")\ndef knock(view):\n    return has(view.hand, ACE)',
    "a low club": 'ACE = cards("Ac")\ndef knock(view):\n    return has(view.hand, ACE)',
    "the hand": "\ndef knock(view):\n    return rank_of(view.hand) > 3",
    "compared": '\ndef draw(view):\n    return view.top_discard == cards("As")',
    "in a loop": 'A = cards("As")\ndef draw(v):\n    return any([c == A for c in each(v.hand)])',
    "among": 'A = cards("As"), cards("Ah")\ndef draw(view):\n    return view.moves[0].taken in A',
}


@pytest.mark.parametrize("kind", SETS_FOR_CARDS)
@pytest.mark.falls_back
def test_a_set_for_a_card_is_a_fault(cli, write, kind):
    write("mine.py", "from gin_sim import cards, each, has, rank_of\n" + SETS_FOR_CARDS[kind])
    result = cli(RUN)
    assert result.exit_code in (1, 2)
    assert "line 4" in result.stderr and "set of cards was given where a card" in result.stderr


def test_card_reads_a_card_even_in_compiled_code(write):
    source = "from gin_sim import card, has\ndef knock(view):\n    return has(view.hand, {})"
    assert numbers(write("a.py", source.format('card("As")'))) == numbers(
        write("b.py", source.format(48))
    )


def test_a_whole_number_parameter_keeps_every_bit(write):
    source = """
        from gin_sim import cards, count
        def knock(view, keep=cards("Ac 2c 3c 4c Ks")):
            return view.deadwood <= count(keep)
        """
    assert numbers(write("mine.py", source)) == numbers("simple:limit=5")
    assert numbers(f"mine.py:keep={2**60 + 7}") == numbers("simple:limit=4")


def test_a_helper_may_be_called_from_the_top_of_the_file_alone(write):
    source = """
        def discard_table():
            return (5, 9)
        LIMITS = discard_table()
        def knock(view):
            return view.deadwood <= LIMITS[0]
        """
    assert numbers(write("mine.py", source)) == numbers("simple:limit=5")


STUCK = """
    from gin_sim import random_below
    def knock(view):
        pick = 7
        while pick == 7:
            pick = view.deadwood + random_below(view, 1)
        return True
    """


def test_runaway_recursion_names_its_line(cli, write):
    source = """
        def steps(n):
            return 0 if n == -1 else 1 + max(steps(n + 1), steps(n + 2))
        def knock(view):
            return steps(view.deadwood) > 0
        """
    write("mine.py", source)
    message = cli.failure(RUN, 1)
    assert "mine.py failed in knock" in message and "line 2" in message
    assert "RecursionError" in message


@slow
def test_a_stuck_decision_is_named_and_ends_by_ctrl_c_or_the_time_limit(write, spawn):
    write("mine.py", STUCK)
    job = spawn(f"{RUN} --out a --workers 1")
    notice = ""
    while "Still waiting" not in notice:
        notice += job.stderr.readline() or pytest.fail(notice)
    assert "mine.py, in knock, has not returned" in notice and "(deadwood 7)" in notice
    job.send_signal(signal.SIGINT)
    assert "gin-sim resume a" in job.communicate()[1]
    job = spawn("resume a --time-limit 0.5 --workers 1")
    assert "mine.py, in knock, passed the time limit of 0.5 s" in job.communicate()[1]
    assert job.returncode == 1


@pytest.mark.parametrize(
    "command",
    [
        "run mine.py simple simple --no-save",
        "compare mine.py simple --against simple --no-save",
        "replay mine.py simple simple --seed 1",
        "check mine.py",
    ],
)
@pytest.mark.slow
def test_the_time_limit_names_the_line_of_a_python_loop(cli, write, command):
    stuck = "def knock(view):\n    view.memory[0] += 1\n    while view.memory[0] > 1: pass"
    write("mine.py", f"COMPILE = False\n{stuck}\n    return False")  # not in its first call
    message = cli.failure(f"{command} --time-limit 0.2", 1)
    assert "passed the time limit" in message and "line 4" in message


def test_numbas_own_reading_takes_min_and_max_with_a_key_or_a_generator(write):
    source = (
        "from gin_sim import bit, each, rank_of\n"
        "def discard(view):\n"
        "    return max(each(view.hand & ~bit(view.taken)), key=rank_of)\n"
        "def draw(view):\n"
        "    return rank_of(view.top_discard) < min(rank_of(card) for card in each(view.hand))\n"
    )
    write("mine.py", "COMPILE = True\n" + source)
    assert numbers("mine.py", 6) == numbers("mine.py", 6, python=True)
