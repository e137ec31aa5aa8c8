"""What went wrong in a strategy, in its author's terms: the file, the line and a likely fix."""

import dis
import inspect
import re
import textwrap
import traceback
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.errors import CARDS_ARE_NUMBERS, BadInput, suggest
from gin_sim.simulator.faults import LoadError, SourceLine
from gin_sim.simulator.plugins.owners import home_of, is_strategys
from gin_sim.simulator.plugins.syntax import nested, steps

ANSWERS = {"draw": "True or False", "discard": "a card", "knock": "True or False"}


_AS_A_LIST = (
    r"(getiter|contains|len|getitem|list|set|sorted|sum)\(int64[,)](?!<)|(max|min)\(int64\)"
)


class Uncompilable(Exception):
    """Sound Python, for all that we know, which the compiler cannot take."""

    def __init__(self, obstacle: str, line: SourceLine) -> None:
        super().__init__(f"{Path(line[0]).name}, line {line[1]}: {obstacle.rstrip('.')}.")
        self.obstacle, self.line = obstacle, line


def function_behind(decide: Any) -> Any:
    """The function of a method, a partial or a callable object."""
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
    """The problem and the fix."""
    example = "view.best_discard" if decision == "discard" else "a comparison, such as x > 0"
    return (
        f"your {decision}(view) must return {ANSWERS[decision]}, but returns {what}.",
        f"End every path with a return; for instance, of {example}.",
    )


def no_such_field(name: str) -> tuple[str, str]:
    fields = [field for part in (View, Rules, Move) for field in part.__annotations__]
    misplaced = "Rules are under view.rules, and a move's fields under view.moves[n]."
    return f"the view has no field '{name}'.", misplaced if name in fields else suggest(
        name, fields
    )


def authors_lines(stack: Iterable[tuple[FrameType, int]], file: str) -> list[SourceLine]:
    """The last few, outermost first, of a strategy that is defined in `file`."""
    lines = [(frame.f_code.co_filename, line) for frame, line in stack]
    theirs = [line for line in reversed(lines) if is_strategys(line[0], home_of(file))]
    return list(dict.fromkeys(theirs))[3::-1]  # a recursion repeats its lines


def described(error: BaseException) -> str:
    if isinstance(error, BadInput):
        return str(error)
    text = traceback.format_exception_only(error)[-1]
    return textwrap.shorten(text, 300, placeholder=" ...")


def from_exception(error: BaseException, path: Path) -> LoadError:
    """A file failed while it was being run."""
    lines = authors_lines(traceback.walk_tb(error.__traceback__), str(path)) or [(str(path), 1)]
    if isinstance(error, BadInput):  # ours, which says in one line what to do
        return LoadError(f"{path}, line {lines[0][1]}: {error}")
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
    return LoadError(described(error), fix, lines[-1])


def from_numba(error: Exception, decision: Any, used: Sequence[FunctionType]) -> Exception:
    """A `LoadError`, if Python would fail there too. Otherwise the code is `Uncompilable`."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if isinstance(error, KeyError) and not hasattr(np.ndarray, field := str(error.args[0])):
        for function in used:  # numba gives no place for a misspelt field
            for step in (step for part in nested(function.__code__) for step in steps(part)):
                if step.opcode in dis.hasname and step.argval == field and step.positions:
                    line = function.__code__.co_filename, step.positions.lineno or 1
                    return LoadError(*no_such_field(field), line)
    # numba's pages list the innermost place first, so take the first that is the author's.
    files = {Path(each.__code__.co_filename).resolve(): each.__code__.co_filename for each in used}
    places = re.findall(r'File "(.+?)", line (\d+)', text) + re.findall(r"(\S+) \((\d+)\)", text)
    known = ((files.get(Path(file).resolve()), int(line)) for file, line in places)
    line = next(((file, line) for file, line in known if file), defined_at(decision))
    is_in_a_helper = re.search(r"simulator[/\\](engine[/\\]|plugins[/\\]helpers)", text)
    if is_in_a_helper and re.search(r"\((list\(|unicode_type|Literal\[str\])", text):
        return LoadError("a gin_sim helper was given a list or text.", CARDS_ARE_NUMBERS, line)
    attribute = re.search(r"attribute '(\w+)' of type int64", text)
    if re.search(_AS_A_LIST, text) or (
        attribute and not hasattr(np.int64, attribute[1]) and not hasattr(int, attribute[1])
    ):
        fix = "Use each(cards), has(cards, card) or count(cards), from gin_sim."
        return LoadError("a set of cards is one whole number, not a list.", fix, line)
    return Uncompilable(_obstacle(text), line)


def _obstacle(text: str) -> str:
    if found := re.search(r"Untyped global name '(\w+)'.*<class '(?:.*\.)?(.+?)'>", text):
        return f"compiled code cannot use {found[1]}, which is a {found[2]}"
    if re.search(r"setitem\((readonly|\w*Tuple)|Cannot modify readonly|STORE_GLOBAL", text):
        return "compiled code cannot change a module's variables"
    text = re.sub(r"(?:type )?Module\(<module '(.+?)'.*", r"\1", text)
    text = re.sub(r"Structure\(.*?;\d+;(True|False)\)(?!\[)", "view", text)
    text = re.sub(r"type\(\w+\(<function (\w+) at \w+>\)\)", r"\1", text)
    lines = [line.strip(" >") for line in text.splitlines()]
    noise = ("Failed in", "No implementation of")
    reason = next((line for line in lines if line and not line.startswith(noise)), "")
    return f"numba cannot compile this: {textwrap.shorten(reason, 80, placeholder=' ...')}"
