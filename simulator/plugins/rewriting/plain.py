"""Make a plain function of an author's: one with no idiom, no inner function and no closure.

An *idiom* is a form that numba lacks, such as a comprehension or `key=`. Each becomes an inner
function, which is a copy of an *equivalent*: a built-in function written again as a loop. Inner
functions are then *lifted* out, to stand alone.
"""

import ast
import copy
from types import CodeType, FunctionType
from typing import Any

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.rewriting.idioms import Idioms
from gin_sim.simulator.plugins.rewriting.lifting import as_def, lifted
from gin_sim.simulator.plugins.rewriting.outer_names import OuterNames
from gin_sim.simulator.plugins.rewriting.scopes import (
    bound_in,
    give_unique_names,
    without_annotations,
)
from gin_sim.simulator.plugins.syntax import definition

# These are attributes of a plain function.
_TREE = "plain_tree"
_EQUIVALENT = "equivalent"


def plain(function: FunctionType) -> FunctionType:
    """Return a function that does the same, with all the rewritings that match.

    One whose source cannot be read comes back as it is.
    """
    if tree_of(function) or not definition(function.__code__):
        return function
    try:
        return _rewritten(function)
    except Exception:  # `LeftAlone`, or a fault of ours. The author's own lines then speak for it.
        return _made_from(_own_tree(function), function, OuterNames(function))


def tree_of(function: FunctionType) -> ast.FunctionDef | None:
    """Return the syntax tree of a function that `plain` has made."""
    return vars(function).get(_TREE)


def equivalent_behind(function: FunctionType) -> Any:
    """Return the equivalent that a plain function is a copy of, if it is one."""
    return vars(function).get(_EQUIVALENT)


def _rewritten(function: FunctionType) -> FunctionType:
    """Rewrite a function's idioms, and make each inner function one of its globals."""
    tree = _own_tree(function)
    names = OuterNames(function)
    give_unique_names(tree)
    # `names` must know the renamed local variables, so as not to look them up among the globals.
    names.variables.update(bound_in(tree))
    idioms = Idioms(tree, names)
    idioms.generic_visit(tree)  # This rewrites everything under the `def`, in place.
    equivalent_of = idioms.inner_functions  # This maps each new inner function to its equivalent.
    made_from_idioms = list(equivalent_of)
    # Lifting also takes the author's own lambdas and `def`s out of `tree`. They have no equivalent.
    inner_functions = lifted(tree, made_from_idioms, names)
    # Every function that is made here has this one dict as its globals, and so can call the others.
    shared_globals = names.values
    for inner in inner_functions:
        standalone = _function_of(inner, function, names)
        standalone.__defaults__ = tuple(map(ast.literal_eval, inner.args.defaults))
        vars(standalone)[_EQUIVALENT] = equivalent_of.get(inner)
        shared_globals[inner.name] = standalone
    return _made_from(tree, function, names)


def _own_tree(function: FunctionType) -> ast.FunctionDef:
    """Copy the function's tree, without what Python has worked out already as it defined it."""
    tree: Any = copy.deepcopy(definition(function.__code__))
    if isinstance(tree, ast.Lambda):
        tree = as_def(tree, "rule")
    tree.decorator_list = []
    tree.args.defaults = []
    tree.args.kw_defaults = [None for _ in tree.args.kwonlyargs]
    return without_annotations(tree)


def _made_from(tree: ast.FunctionDef, original: FunctionType, names: OuterNames) -> FunctionType:
    """Return the function that the tree defines, with the original's defaults."""
    function = _function_of(tree, original, names)
    function.__defaults__ = original.__defaults__
    function.__kwdefaults__ = original.__kwdefaults__
    if original.__globals__ is vars(equivalents):
        vars(function)[_EQUIVALENT] = original
    return function


def _function_of(tree: ast.FunctionDef, original: FunctionType, names: OuterNames) -> FunctionType:
    """Compile the tree as if it were in the original's file, and keep it with the function."""
    module = ast.fix_missing_locations(ast.Module([tree], []))
    whole = compile(module, original.__code__.co_filename, "exec", dont_inherit=True)
    code = next(constant for constant in whole.co_consts if isinstance(constant, CodeType))
    function = FunctionType(code, names.values)
    vars(function)[_TREE] = tree
    return function
