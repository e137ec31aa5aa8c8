"""What went wrong in a strategy, in its author's terms: the file, the line and a likely fix."""

import inspect
import textwrap
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.errors import BadInput, suggest
from gin_sim.simulator.faults import LoadError, SourceLine
from gin_sim.simulator.plugins.owners import home_of, is_strategys

MOST_LINES = 4  # of a stack, in a message
ANSWERS = {"draw": "True or False", "discard": "a card", "knock": "True or False"}


FIELDS = [field for part in (View, Rules, Move) for field in part.__annotations__]


def function_behind(decide: Any) -> Any:
    """Return the function of a method, a partial or a callable object."""
    while isinstance(decide, partial):
        decide = decide.func
    decide = inspect.unwrap(decide)
    return decide if hasattr(decide, "__code__") else type(decide).__call__


def defined_at(decide: Callable[..., Any]) -> SourceLine:
    code = getattr(function_behind(decide), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (repr(decide)[:80], 1)


def at_function(function: Callable[..., Any], problem: str, fix: str) -> LoadError:
    return LoadError(problem, fix, defined_at(function))


def wrong_answer(decision: str, what: str) -> tuple[str, str]:
    """Return the problem and the fix for a decision that returns the wrong thing."""
    example = "view.best_discard" if decision == "discard" else "a comparison, such as x > 0"
    return (
        f"your {decision}(view) must return {ANSWERS[decision]}, but returns {what}.",
        f"End every path with a return; for instance, of {example}.",
    )


def no_such_field(name: str) -> tuple[str, str]:
    """Return the problem and the fix for an attribute that a view lacks."""
    problem = f"the view has no field '{name}'."
    if name in FIELDS:
        return problem, "Rules are under view.rules, and a move's fields under view.moves[n]."
    return problem, suggest(name, FIELDS)


def authors_lines(stack: Iterable[tuple[FrameType, int]], file: str) -> list[SourceLine]:
    """Return the last few of a stack's lines that are a strategy's own, the outermost first."""
    lines = [(frame.f_code.co_filename, number) for frame, number in stack]
    innermost_first = [line for line in reversed(lines) if is_strategys(line[0], home_of(file))]
    distinct = list(dict.fromkeys(innermost_first))  # a recursion repeats its lines
    return distinct[:MOST_LINES][::-1]


def described(error: BaseException) -> str:
    if isinstance(error, BadInput):
        return str(error)
    text = traceback.format_exception_only(error)[-1]
    return textwrap.shorten(text, 300, placeholder=" ...")


def from_exception(error: BaseException, path: Path) -> LoadError:
    """Describe an error that a file raised as it was being loaded."""
    lines = authors_lines(traceback.walk_tb(error.__traceback__), str(path)) or [(str(path), 1)]
    if isinstance(error, BadInput):  # gin-sim's own error, whose message says what to do
        _, outermost_line_number = lines[0]
        return LoadError(f"{path}, line {outermost_line_number}: {error}")
    if isinstance(error, SyntaxError):
        fix = "Check this line and the one before it for a missing colon, bracket or indent."
        if not error.lineno or "utf-8" in error.msg or "null bytes" in error.msg:
            fix = "Save the file as UTF-8 text."
        line = error.filename or str(path), error.lineno or 1
        return LoadError(f"syntax error: {error.msg}.", fix, line)
    fix = "This line runs when the file is loaded. Mend it, and try again."
    if isinstance(error, FileNotFoundError):
        fix = 'For a file beside the strategy, use Path(__file__).with_name("...").'
    elif isinstance(error, ImportError):
        fix = "Check the name. Your own modules go beside the strategy file."
    innermost_line = lines[-1]
    return LoadError(described(error), fix, innermost_line)
