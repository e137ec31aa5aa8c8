"""A strategy that leaves its other decisions to any other, or calls a built-in's."""

import pytest
from support.playing import numbers

import gin_sim
from gin_sim.simulator.plugins import catalogue

RUN = "run mine.py simple simple --games 6 --no-save"


def test_one_line_plays_like_a_spec(write):
    write("mine.py", 'PLAYS_LIKE = "Greedy:out_worth=1,limit=6"')
    assert numbers("mine.py") == numbers("greedy:out_worth=1,limit=6")
    assert numbers("mine.py:limit=4") == numbers("greedy:out_worth=1,limit=4")


def test_its_own_parameter_overrides_the_inherited_one(write):
    source = """
        PLAYS_LIKE = "expert:judge=false,limit=8"
        def knock(view, limit=5):
            return view.deadwood <= limit
        """
    assert numbers(write("mine.py", source)) == numbers("expert:judge=false,limit=5")


def test_a_path_starts_beside_the_file(write):
    write("bots/base.py", 'PLAYS_LIKE = "greedy:limit=3"')
    assert numbers(write("bots/mine.py", 'PLAYS_LIKE = "base.py:until=6"')) == numbers(
        "greedy:limit=3,until=6"
    )


@pytest.mark.parametrize(
    ("like", "problem"),
    [
        ("'exprt'", "Did you mean 'expert'?"),
        ("'simple:limt=3'", "Did you mean 'limit'?"),
        ("'simple:limit=99'", "from 0 to 10"),
        ("'simple:limit=0..9'", "sweep the file"),
        ("'mine.py'", "circle"),
        ("'gone.py'", "Cannot read"),
        ("['expert']", "in quotes"),
    ],
)
def test_a_bad_base_is_refused(cli, write, like, problem):
    write("mine.py", f"PLAYS_LIKE = {like}")
    assert problem in cli.refusal(RUN)


def test_a_built_ins_decisions_can_be_imported_and_called(write):
    source = """
        from gin_sim import decision_of
        from gin_sim.strategies import greedy
        from gin_sim.strategies.greedy import draw

        timid = decision_of("simple:limit=6", "knock", until=7)

        def discard(view):
            return greedy.discard(view, out_worth=1.0)

        def knock(view):
            return timid(view)
        """
    assert numbers(write("mine.py", source)) == numbers("greedy:out_worth=1,limit=6,until=7")


def test_decision_of_takes_a_file_and_keeps_its_settings(write):
    write("base.py", "def knock(view, limit=9):\n    return view.deadwood <= limit")
    source = """
        import gin_sim
        theirs = gin_sim.decision_of("base.py", "knock", limit=4)
        def knock(view):
            return theirs(view)
        """
    assert numbers(write("mine.py", source)) == numbers("simple:limit=4")
    with pytest.raises(gin_sim.BadInput, match="'discard'"):
        gin_sim.decision_of("simple", "discrad")


def test_a_file_that_calls_a_python_players_decision_is_python_too(write):
    write("base.py", "COMPILE = False\ndef knock(v):\n    return f'{v.deadwood:02}' <= '04'")
    source = """
        import gin_sim
        theirs = gin_sim.decision_of("base.py", "knock")
        def knock(view):
            return theirs(view)
        """
    assert numbers(write("mine.py", source), 60) == numbers("simple:limit=4", 60)


@pytest.mark.parametrize("name", catalogue.built_in_names())
@pytest.mark.slow
def test_every_built_in_offers_all_three_decisions(write, name):
    write("mine.py", f"from gin_sim.strategies.{name} import discard, draw, knock")
    if name == "master":  # its functions are those of any learned player
        assert numbers("mine.py", 60) == numbers(name, 60)
    else:
        assert catalogue.find("mine.py").decisions == catalogue.find(name).decisions


def test_an_edit_of_the_base_stops_resume(cli, write):
    source = "def knock(view):\n    return view.deadwood <= 5\n"
    write("base.py", source), write("mine.py", 'PLAYS_LIKE = "base.py"')
    cli.text("run mine.py simple simple --games 6 --out a --no-report")
    write("base.py", source.replace("5", "7"))
    assert "has changed" in cli.refusal("resume a --games 12")


@pytest.mark.parametrize("word", ["plays_like", "PlaysLike"])
def test_a_misspelt_plays_like_is_not_passed_over(cli, write, word):
    write("mine.py", f"{word} = 'expert'\ndef knock(view):\n    return True")
    assert "Did you mean PLAYS_LIKE?" in cli.refusal("run mine.py simple simple")
