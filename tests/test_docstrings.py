"""Every public function documents each argument, and its example runs."""

import doctest
import inspect
import re

import pytest

import gin_sim

FUNCTIONS = [name for name in gin_sim.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_argument_is_documented(name):
    function = getattr(gin_sim, name)
    for argument in inspect.signature(function).parameters.keys() - {"options"}:
        assert re.search(rf"(?m)^\s+(\w+, )*\**{argument}(, \w+)*: ", function.__doc__), argument


@pytest.mark.parametrize("name", [*FUNCTIONS, "Game", "Results"])
def test_the_example_runs(name):
    text = getattr(gin_sim, name).__doc__
    example = doctest.DocTestParser().get_doctest(text, {"gin_sim": gin_sim}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
