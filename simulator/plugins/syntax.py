"""What a code object says, without its layout, and which names it looks up."""

import ast
import dis
import inspect
import linecache
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from gin_sim.simulator.plugins.steady_sets import with_steady_sets

Definition = ast.FunctionDef | ast.Lambda
Chain = tuple[str, ...]  # ("np", "random", "rand")

_LOOK_UPS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF"}
_LAYOUT = {"kind", "type_comment", "returns", "annotation"}


def nested(code: CodeType) -> Iterator[CodeType]:
    """Yield the code, and that of every function, class and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


@lru_cache(maxsize=4096)
def steps(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


@lru_cache(maxsize=4096)
def chains(code: CodeType) -> list[Chain]:
    """List every name that the code takes from outside, with the attributes that follow it."""
    all_chains: list[list[str]] = []
    for part in nested(code):
        chain: list[str] = []
        for step in steps(part):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                chain.append(step.argval)
            elif step.opname in _LOOK_UPS:
                chain = [step.argval]
                all_chains.append(chain)  # the same list, so later attributes still reach it
            else:
                chain = []  # never listed, so attributes of other values are dropped
    return sorted(set(map(tuple, all_chains)))


def followed(value: Any, attributes: Sequence[str]) -> Any:
    """Follow the attributes of a chain through modules, and stop at any other holder."""
    for attribute in attributes:
        if not isinstance(value, ModuleType):
            break
        value = getattr(value, attribute, None)
    return value


def closure_of(function: FunctionType) -> dict[str, Any]:
    """Return the variables that the function takes from the one that it was defined in."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def words_in(code: CodeType) -> set[str]:
    """Return every name and attribute in the code, and every word of text that could be one."""
    words: set[str] = set()
    for part in nested(code):
        words.update(part.co_names)
        for text in part.co_consts:
            if isinstance(text, str):
                # This finds a lone name, or one in a path or a format field such as "{0.name}".
                words.update(re.findall(r"(?:^|[.\[])(\w+)(?=$|[.\[\]}:!])", text))
    return words


def named_by(code: CodeType, *operations: str) -> list[str]:
    """List the names that these bytecode operations take, anywhere in the code."""
    every_step = (step for part in nested(code) for step in steps(part))
    return [step.argval for step in every_step if step.opname in operations]


@lru_cache(maxsize=4096)
def imports(code: CodeType) -> list[str]:
    return named_by(code, "IMPORT_NAME")


def counters(codes: Sequence[CodeType]) -> set[str]:
    """Return the module variables that are changed only by lines such as `asked += 1`."""
    trees = filter(None, map(definition, codes))
    counted = Counter(
        node.target.id
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.AugAssign)
        and isinstance(node.target, ast.Name)
        and ast.unparse(node) == f"{node.target.id} += 1"
    )
    stored = Counter(name for code in codes for name in named_by(code, "STORE_GLOBAL"))
    return {name for name in stored if stored[name] == counted[name]}


def definition(code: CodeType) -> Definition | None:
    """Return its syntax tree, provided that the source still compiles to this very code."""
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    is_a_cell = not os.path.isfile(code.co_filename)  # noqa: PTH113 (which never raises)
    candidates = _definitions(source, is_a_cell).get(code, [])
    if len(candidates) > 1:  # lambdas on one line
        candidates = [node for node in candidates if _holds(node, code)]
    return candidates[-1] if candidates else None


def meaning(code: CodeType) -> str:
    """Return text that is the same only for code that does the same.

    Bytecode changes with a docstring or a line break, so it is only the second choice.
    """
    tree = definition(code)
    return f"{_arguments(code)} {_spelled(tree.body)}" if tree else _bytecode(code)


def meaning_of_file(source: bytes) -> str:
    """Return text that is the same only for files that do the same, or none for a broken one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _spelled(ast.parse(source).body)
    except (SyntaxError, ValueError, RecursionError):
        return ""


def compiled_file(source: bytes | str, file: str) -> CodeType:
    """Compile a strategy file, or a module beside one, with sets that keep one order."""
    return compile(with_steady_sets(ast.parse(source, file)), file, "exec", dont_inherit=True)


def _compilations(source: str, tree: ast.Module, is_a_cell: bool) -> Iterator[CodeType]:
    """Yield the source compiled in each way that it may have been."""
    yield compile(tree, "", "exec", dont_inherit=True)
    if is_a_cell:  # a notebook compiles each statement by itself
        for statement in tree.body:
            yield compile(ast.Module([statement], []), "", "exec", dont_inherit=True)
    elif "{" in source or ".keys" in source or ".items" in source:
        # The source may make a set, and then it compiles to other code as a strategy file.
        yield compiled_file(source, "")


@lru_cache(maxsize=256)
def _definitions(source: str, is_a_cell: bool) -> dict[CodeType, list[Definition]]:
    """Compile the source, and map each code object to the definitions that it may have come from.

    Those are the `def`s or lambdas with the same name and first line. Code objects compare by
    value, so a live function's code is a key only if the source still compiles to it.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            modules = _compilations(source, tree, is_a_cell)
            codes = [code for module in modules for code in nested(module)]
    except (SyntaxError, ValueError):
        return {}
    nodes: dict[tuple[str, int], list[Definition]] = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            nodes["<lambda>", node.lineno].append(node)
        elif isinstance(node, ast.FunctionDef):
            # A code object counts its first line from its first decorator.
            first_line = min(
                [node.lineno, *(decorator.lineno for decorator in node.decorator_list)]
            )
            nodes[node.name, first_line].append(node)
    return {code: nodes[code.co_name, code.co_firstlineno] for code in codes}


def _holds(node: Definition, code: CodeType) -> bool:
    """Tell whether all of the code's instructions come from within this definition's body."""
    body: Any = node.body if isinstance(node, ast.Lambda) else node
    start = body.lineno, body.col_offset
    end = body.end_lineno, body.end_col_offset
    places: list[Any] = [step.positions for step in steps(code) if step.opname != "RETURN_VALUE"]
    spans = [span for span in places if span and span.end_col_offset]
    return bool(spans) and all(
        start <= (span.lineno, span.col_offset) and (span.end_lineno, span.end_col_offset) <= end
        for span in spans
    )


def _arguments(code: CodeType) -> str:
    stars = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    count = code.co_argcount + code.co_kwonlyargcount + stars.bit_count()
    return repr((code.co_varnames[:count], code.co_posonlyargcount, code.co_argcount, stars))


def _spelled(node: Any) -> str:
    if isinstance(node, list):
        return f"[{' '.join(_spelled(item) for item in node if not _is_remark(item))}]"
    if isinstance(node, ast.AST):
        # An empty field is left out, since a later Python may have more fields.
        fields = [(name, value) for name, value in ast.iter_fields(node) if value not in (None, [])]
        parts = [f"{name}={_spelled(value)}" for name, value in fields if name not in _LAYOUT]
        return f"{type(node).__name__}({' '.join(parts)})"
    return repr(node)


def _is_remark(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bytecode(code: CodeType) -> str:
    def constant(value: Any) -> str:
        if isinstance(value, frozenset):
            return repr(sorted(map(repr, value)))
        return _bytecode(value) if isinstance(value, CodeType) else repr(value)

    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    constants = list(map(constant, code.co_consts))
    return repr((_arguments(code), code.co_code, code.co_exceptiontable, names, constants))
