"""Read a class's fields from its source, each with the docstring that follows it."""

import ast
import inspect
import sys
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple, is_typeddict


class Field(NamedTuple):
    name: str
    meaning: str  # empty if it has no docstring
    holds: type | None  # the TypedDict that its annotation names, if any
    is_list: bool


@cache
def _statement_and_next(declared: type) -> tuple[ast.stmt, ast.stmt | None]:
    """Return the statement of its module that makes a class, and the one after it."""
    statements = ast.parse(inspect.getsource(sys.modules[declared.__module__])).body
    for statement, following in zip_longest(statements, statements[1:]):
        match statement:
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) if name == declared.__name__:
                return statement, following
    raise LookupError(f"{declared.__name__} is not made at the top of its module.")


def _typed_dicts_in(expression: ast.expr, beside: type) -> list[type]:
    """Return the TypedDicts that an expression names, in the module of the class `beside`."""
    names: dict[str, Any] = vars(sys.modules[beside.__module__])
    named = (names.get(node.id) for node in ast.walk(expression) if isinstance(node, ast.Name))
    return [value for value in named if value and is_typeddict(value)]


def _docstring(statement: ast.stmt | None) -> str:
    """Return a docstring on one line, or nothing if the statement is none."""
    if not isinstance(statement, ast.Expr):
        return ""
    return " ".join(ast.literal_eval(statement.value).split())


def bases(declared: type) -> list[type]:
    """Return the TypedDicts that this one extends, which Python 3.11 does not keep."""
    statement, _ = _statement_and_next(declared)
    written = statement.bases if isinstance(statement, ast.ClassDef) else []
    return [base for expression in written for base in _typed_dicts_in(expression, declared)]


def own_fields(declared: type) -> list[Field]:
    """Return the fields that a class does not inherit."""
    statement, following = _statement_and_next(declared)
    if not isinstance(statement, ast.ClassDef):  # a TypedDict of one key, which is a keyword
        (name,) = declared.__annotations__
        return [Field(name, _docstring(following), holds=None, is_list=False)]
    fields = []
    for line, next_line in zip_longest(statement.body, statement.body[1:]):
        if isinstance(line, ast.AnnAssign):
            holds = next(iter(_typed_dicts_in(line.annotation, declared)), None)
            is_list = "list[" in ast.unparse(line.annotation)
            fields.append(Field(ast.unparse(line.target), _docstring(next_line), holds, is_list))
    return fields
