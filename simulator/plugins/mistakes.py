"""What went wrong in a strategy, in its author's terms: the file, the line and a likely fix."""

import dis
import inspect
import linecache
import re
import textwrap
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

from numba.core.errors import NumbaError

from gin_sim.simulator.engine.rules import Rules
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.errors import BadInput, Mistake, suggest
from gin_sim.simulator.jit.guards import FaultAtLine
from gin_sim.simulator.jit.records import layout
from gin_sim.simulator.plugins.helpers import SetForACard
from gin_sim.simulator.plugins.owners import home_of, is_strategys

TRY_PYTHON = (
    "Keep to numbers, tuples and numpy arrays, or run it uncompiled: with COMPILE = False in the "
    "file, or with --python."
)
NOT_CARDS = "A gin_sim helper was given a list, text or other thing that it cannot take."
CARDS_ARE_NUMBERS = "Cards and sets of cards are whole numbers: join them with bit(card) and |."
ANSWERS = {"draw": "True or False", "discard": "a card", "knock": "True or False"}


def place(file: str, line: int) -> str:
    text = linecache.getline(file, line).strip()
    return f"{file}, line {line}:" + (f"\n    {text[:160]}" if text else "")


def at_line(file: str, line: int, problem: str, fix: str) -> Mistake:
    return Mistake(f"{place(file, line)}\n{problem[0].upper()}{problem[1:]}\n{fix}")


def function_behind(decide: Any) -> Any:
    """The function of a method, a partial or a callable object."""
    while isinstance(decide, partial):
        decide = decide.func
    decide = inspect.unwrap(decide)
    return decide if hasattr(decide, "__code__") else type(decide).__call__


def defined_at(decide: Callable[..., Any]) -> tuple[str, int]:
    code = getattr(function_behind(decide), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (repr(decide)[:80], 1)


def at_function(function: Callable[..., Any], problem: str, fix: str) -> Mistake:
    return at_line(*defined_at(function), problem, fix)


def wrong_answer(decision: str, what: str) -> tuple[str, str]:
    """The problem and the fix."""
    example = "view.best_discard" if decision == "discard" else "a comparison, such as x > 0"
    return (
        f"your {decision}(view) must return {ANSWERS[decision]}, but returns {what}.",
        f"End every path with a return; for instance, of {example}.",
    )


def authors_frames(error: BaseException, file: str) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if is_strategys(frame.filename, home_of(file))]


def has_lines(error: BaseException, decide: Callable[..., Any]) -> bool:
    """Most errors from compiled code have none, until the decision is asked again in Python."""
    return isinstance(error, FaultAtLine) or bool(authors_frames(error, defined_at(decide)[0]))


def fault_lines(error: BaseException, decide: Callable[..., Any]) -> list[str]:
    """Where in the author's code a decision failed, and how."""
    file, line = defined_at(decide)
    places = [(frame.filename, frame.lineno or 1) for frame in authors_frames(error, file)]
    if isinstance(error, FaultAtLine):
        places.append(error.args[:2])
    last = list(dict.fromkeys(reversed(places)))[3::-1]  # a recursion repeats its lines
    return [*(place(*each) for each in last or [(file, line)]), described(error)]


def described(error: BaseException) -> str:
    if isinstance(error, NumbaError):
        return f"{NOT_CARDS} {CARDS_ARE_NUMBERS}"
    if isinstance(error, FaultAtLine | SetForACard | BadInput):
        return str(error.args[-1])
    text = traceback.format_exception_only(error)[-1]
    return textwrap.shorten(text, 300, placeholder=" ...")


def from_exception(error: BaseException, path: Path) -> Mistake:
    """A file failed while it was being run."""
    if isinstance(error, BadInput):  # ours, which says in one line what to do
        frames = authors_frames(error, str(path))[:1]
        return Mistake(f"{path}, line {frames[0].lineno if frames else 1}: {error}")
    if isinstance(error, SyntaxError):
        fix = "Check this line and the one before it for a missing colon, bracket or indent."
        if not error.lineno or "utf-8" in error.msg or "null bytes" in error.msg:
            fix = "Save the file as UTF-8 text."
        file = error.filename or str(path)
        return at_line(file, error.lineno or 1, f"syntax error: {error.msg}.", fix)
    fix = "This line runs when the file is loaded. Mend it, and try again."
    if isinstance(error, FileNotFoundError):
        fix = 'For a file beside the strategy, use Path(__file__).with_name("...").'
    elif isinstance(error, ImportError):
        fix = "Check the name. Your own modules go beside the strategy file."
    frames = authors_frames(error, str(path))
    file, line = (frames[-1].filename, frames[-1].lineno) if frames else (str(path), 1)
    return at_line(file, line or 1, described(error), fix)


def _at_step(function: FunctionType, step: dis.Instruction, problem: str, fix: str) -> Mistake:
    line = step.positions.lineno if step.positions else None
    return at_line(function.__code__.co_filename, line or 1, problem, fix)


def from_numba(error: Exception, decision: Any, used: Sequence[FunctionType]) -> Mistake:
    """numba's pages list the innermost place first, so take the first that is the author's."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if mistake := _unknown_name(error, text, used):
        return mistake
    files = {Path(each.__code__.co_filename).resolve(): each.__code__.co_filename for each in used}
    places = re.findall(r'File "(.+?)", line (\d+)', text) + re.findall(r"(\S+) \((\d+)\)", text)
    for file, line in places:
        if known := files.get(Path(file).resolve()):
            return at_line(known, int(line), *_diagnose(text))
    return at_function(decision, *_diagnose(text))


def _unknown_name(error: Exception, text: str, used: Sequence[FunctionType]) -> Mistake | None:
    """numba gives no place for a misspelt field or name, so find it in the bytecode."""
    if undefined := re.search(r"name '(\w+)' is not defined", text):
        name, problem = undefined[1], f"the name '{undefined[1]}' is not defined."
        fix = "Check its spelling, or import it: helpers come from gin_sim."
    elif isinstance(error, KeyError):
        name, problem = error.args[0], f"the view has no field {text}."
        fields = [field for part in (View, Rules, Move) for field in layout(part).names or ()]
        fix = suggest(name, fields)
        if name in fields:
            fix = "Rules are under view.rules, and a move's fields under view.moves[n]."
    else:
        return None
    for function in used:
        for step in dis.get_instructions(function):
            if step.opcode in dis.hasname and step.argval == name:
                return _at_step(function, step, problem, fix)
    return None


def _diagnose(text: str) -> tuple[str, str]:
    if re.search(r"NumPyRandomGenerator|RandomState|random\.Random|default_rng", text):
        fix = "Call np.random.random() or random_float(view): they follow the job's seed."
        return "compiled code cannot use a generator of its own.", fix
    if found := re.search(r"Untyped global name '(\w+)'.*<class '(.+?)'>", text):
        return f"'{found[1]}' is a {found[2]} that compiled code cannot use.", TRY_PYTHON
    if re.search(r"setitem\(readonly|Cannot modify readonly|STORE_GLOBAL", text):
        fix = "Keep what changes in view.memory or view.float_memory."
        return "compiled code cannot change a module's variables.", fix
    if re.search(r"simulator[/\\](engine[/\\]|plugins[/\\]helpers)", text):
        return NOT_CARDS, CARDS_ARE_NUMBERS
    as_a_list = r"(getiter|contains|len|getitem|list|set|sorted|sum|max|min)\(int64[,)](?!<)"
    if re.search(as_a_list + r"|attribute '\w+' of type int64", text):
        fix = "Use each(cards), has(cards, card) or count(cards), from gin_sim."
        return "a set of cards is one whole number, not a list.", fix

    text = re.sub(r"Record\(.*?;\d+;(True|False)\)(?!\[)", "view", text)
    text = re.sub(r"type\(\w+\(<function (\w+) at \w+>\)\)", r"\1", text)
    lines = [line.strip(" >") for line in text.splitlines()]
    noise = ("Failed in", "No implementation of")
    reason = next((line for line in lines if line and not line.startswith(noise)), "")
    return f"this does not compile: {textwrap.shorten(reason, 200, placeholder=' ...')}", TRY_PYTHON
