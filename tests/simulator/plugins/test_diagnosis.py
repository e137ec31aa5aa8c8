"""What an author is told when a strategy does not compile, or fails in play."""

from pathlib import Path

import pytest

RUN = "run mine.py simple simple --games 600 --seed 1"

MISTAKES = {
    "syntax": ("def knock(view)\n    return True", 1, "missing colon"),
    "field": ("def knock(view):\n    return view.deadwod < 5", 2, "Did you mean 'deadwood'?"),
    "rule": ("def knock(view):\n    return view.rules.targt > 5", 2, "Did you mean 'target'?"),
    "bare rule": ("def knock(view):\n    return view.target > 5", 2, "under view.rules"),
    "move": ("def knock(view):\n    return view.moves[0].set > 0", 2, "Did you mean 'seat'?"),
    "store": ("def knock(view):\n    view.memry = 1\n    return True", 2, "'memory'"),
    "decision": ("def knok(view):\n    return True", 1, "Did you mean 'knock'?"),
    "name": ("def knock(view):\n    return count(view.hand) > 3", 2, "helpers come from gin_sim"),
    "no return": ("def knock(view):\n    view.deadwood < 5", 1, "must return True or False"),
    "text": ("def discard(view):\n    return 'As'", 1, "must return a card"),
    "number": ("def knock(view):\n    return view.deadwood", 1, "must return True or False"),
    "list": ("def knock(view):\n    return len(view.hand) > 3", 2, "count(cards)"),
    "list()": ("def knock(view):\n    return len(list(view.hand)) > 3", 2, "each(cards)"),
    "method": ("def knock(view):\n    return view.hand.count() > 3", 2, "count(cards)"),
    "list for cards": (
        "from gin_sim import best_discard\ndef discard(view):\n    return best_discard([1, 2])[0]",
        3,
        "bit(card)",
    ),
    "text for cards": ("import gin_sim as g\ndef knock(v):\n    return g.has('As', 1)", 3, "bit("),
    "text for a card": ("def draw(view):\n    return view.top_discard == 'As'", 2, "never equals"),
    "helper": (
        "def f(v):\n    return v.trn\ndef knock(view):\n    return f(view) > 2",
        2,
        "'turn'",
    ),
    "import": ("import no_such_module", 1, "beside the strategy"),
    "no view": ("def knock():\n    return True", 1, "def knock(view)"),
    "no default": ("def knock(view, limit):\n    return True", 1, "needs a default"),
    "two defaults": (
        "def draw(view, n=1):\n    return True\ndef knock(view, n=2):\n    return True",
        3,
        "another default",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_comes_with_its_line_and_a_fix(cli, write, mistake):
    source, line, fix = MISTAKES[mistake]
    write("mine.py", source)
    message = cli.failure(RUN, 2)
    assert f"mine.py, line {line}:" in message
    assert fix in message
    assert len(message.splitlines()) < 8
    assert not Path("runs").exists()


PYTHON_ALONE = {
    "library": ("import json\ndef knock(view):\n    return json.loads('true')", 3, "json.loads("),
    "class": ("class A: pass\ndef knock(view):\n    return A() is None", 3, "`A()`"),
    "global": ("n = 0\ndef knock(v):\n    global n\n    n += 1\n    return True", 4, "a variable"),
}


@pytest.mark.parametrize("kind", PYTHON_ALONE)
@pytest.mark.falls_back
def test_what_does_not_compile_is_a_mistake_only_if_the_file_insists(cli, write, kind):
    source, line, reason = PYTHON_ALONE[kind]
    write("mine.py", source)
    played = cli(f"{RUN} --no-save")
    write("mine.py", f"{source}\nCOMPILE = True")
    assert played.exit_code == 0 and played.stderr.count("plays as Python") == 1
    for message in played.stderr, cli.failure(RUN, 2):
        assert f"mine.py, line {line}:" in message and reason in message


FAULTS = {
    "raise": ("knock", "if view.turn == 9: raise ValueError('boom')", "line 2", "ValueError: boom"),
    "index": ("knock", "view.memory[8 * view.turn] = 1", "line 2", "IndexError"),
    "helper's index": ("knock", "note(view.memory, 8 * view.turn)", "line 5", "IndexError"),
    "division": ("knock", "view.memory[0] = 1 // (view.turn - 9)", "line 2", "ZeroDivisionError"),
    "by a score": ("knock", "view.memory[0] = 1 / view.scores[2]", "line 2", "ZeroDivisionError"),
    "taken": ("discard", "if view.taken >= 0: return view.taken", "line 1", "just taken"),
    "not held": ("discard", "if view.turn == 9: return 0", "line 1", "does not hold"),
    "no card": ("discard", "if view.turn == 9: return 99", "line 1", "no card"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_job_and_can_be_played_again(cli, write, monkeypatch, tmp_path, fault):
    decision, statement, line, problem = FAULTS[fault]
    answer = "view.best_discard" if decision == "discard" else "True"
    write(
        "mine.py",
        f"""
        def {decision}(view):
            {statement}
            return {answer}
        def note(memory, at):
            memory[at] = 1
        """,
    )
    message = cli.failure(f"{RUN} --rules club --rule target=120 --no-save", 1)
    for part in (f"mine.py failed in {decision}", line, problem, "top discard"):
        assert part in message
    monkeypatch.chdir(tmp_path.parent)
    again = cli.failure(message.splitlines()[-1].strip().removeprefix("gin-sim "), 1)
    assert again.splitlines()[1:] == message.splitlines()[1:]


def test_an_uncompiled_answer_of_the_wrong_type_is_a_fault(cli, write):
    write("mine.py", "def knock(view):\n    return 'yes'")
    assert "must return True or False" in cli.failure(f"{RUN} --python --no-save", 1)


def test_a_missing_return_is_a_fault_only_where_it_is_reached(cli, write):
    source = "def draw(view):\n    if view.turn > {}:\n        return False"
    assert cli.json(f"{RUN.replace('mine.py', write('sound.py', source.format(0)))} --no-save")
    write("mine.py", source.format(2))
    assert "must return True or False, but returns None" in cli.failure(RUN, 1)
