"""Translate a strategy's decisions, with every function that they call.

A function is translated once for each set of kinds that it is given. Its variables' kinds are
found by translating it again and again, until none of them widens any more.

A value's *kind* is what is known of its type, and NEVER is the kind of no value. An *obstacle* is a
construct that we do not compile, for which `Unlisted` is raised. A *plain* function has had its
comprehensions and closures rewritten. An *equivalent* is a built-in function written as a loop.
"""

import ast
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.notation import CardSet
from gin_sim.simulator.plugins.diagnosis import defined_at, wrong_answer
from gin_sim.simulator.plugins.owners import Owners
from gin_sim.simulator.plugins.parameters import Parameter
from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.rewriting.plain import equivalent_behind, plain, tree_of
from gin_sim.simulator.plugins.vouching.calls import Calls
from gin_sim.simulator.plugins.vouching.expressions import Expressions, NoValue
from gin_sim.simulator.plugins.vouching.functions import VIEW
from gin_sim.simulator.plugins.vouching.kinds import (
    NEVER,
    TRUTH_TYPES,
    WHOLE_TYPES,
    Kind,
    Known,
    Unlisted,
    is_only,
    may_be,
    number,
)
from gin_sim.simulator.plugins.vouching.obstacles import Obstacle
from gin_sim.simulator.plugins.vouching.statements import Statements
from gin_sim.simulator.plugins.vouching.translations import Translation, bound
from gin_sim.simulator.plugins.vouching.variables import Variables
from gin_sim.simulator.plugins.vouching.writer import Shared, Value, Writer

# These bound numba's time, which grows far faster than the branches of one function do.
MOST_BRANCHES = 400
MOST_FUNCTIONS = 300  # counting one again for each set of kinds that it is given
MOST_LINES = 20_000  # once translated
_BRANCHES = ast.If | ast.IfExp | ast.For | ast.While | ast.BoolOp
_CARD_TYPES = WHOLE_TYPES - TRUTH_TYPES - {CardSet}


class Program:
    """The translation of one author's code.

    `entries` has a function for each decision. It takes the view and then the parameters, and
    gives the move as a whole number. They may be compiled only if there are no `obstacles`.
    """

    def __init__(
        self, decisions: Mapping[str, Any], parameters: Mapping[str, list[Parameter]]
    ) -> None:
        self.shared = Shared()
        self.owners = Owners(decisions.values())
        self.has_recursion = False
        self._plain: dict[FunctionType, FunctionType] = {}
        self._translations: dict[tuple[Any, ...], Translation] = {}
        self._under_way: list[Translation] = []
        self._done: set[Translation] = set()
        self.entries = self._settled_entries(decisions, parameters)
        self.translations = self._all_reached()
        self.obstacles = self._obstacles(next(iter(decisions.values())))

    def _settled_entries(
        self, decisions: Mapping[str, Any], parameters: Mapping[str, list[Parameter]]
    ) -> dict[str, Translation]:
        """Translate each decision, and again while any recursive function's result widens."""
        while True:
            results_before = self._results()
            self._done.clear()
            entries = {
                name: self._entry(function, name, parameters[name])
                for name, function in decisions.items()
            }
            if not self.has_recursion or self._results() == results_before:
                return entries

    def _all_reached(self) -> list[Translation]:
        """List the entries and all that they call, each once."""
        reached = [callee for entry in self.entries.values() for callee in entry.reached()]
        return list(dict.fromkeys(reached))

    def _results(self) -> list[Kind]:
        return [translation.result for translation in self._translations.values()]

    def _obstacles(self, first_decision: Any) -> list[Obstacle]:
        obstacles = {
            obstacle for translation in self.translations for obstacle in translation.obstacles
        }
        if sum(len(translation.lines) for translation in self.translations) > MOST_LINES:
            obstacles.add(Obstacle(defined_at(first_decision), "there is too much code to compile"))
        if self.shared.reshaped_at and self.shared.has_columns_first:
            problem = "an array is reshaped, and another is transposed, which may be the same"
            obstacles.add(Obstacle(self.shared.reshaped_at, problem))
        return sorted(obstacles)

    def _translation_for(self, key: tuple[Any, ...]) -> Translation:
        """Return the translation that has this key, which is empty if it is new."""
        if key not in self._translations:
            if len(self._translations) >= MOST_FUNCTIONS:
                raise Unlisted(f"makes over {MOST_FUNCTIONS} functions to compile")
            self._translations[key] = Translation(f"f{len(self._translations)}")
        return self._translations[key]

    # The author's functions, and the equivalents.

    def translation(
        self, function: FunctionType, arguments: list[Value], keywords: dict[str, Value]
    ) -> tuple[Translation, list[Value]]:
        """Return the translation for these arguments, and a value for each parameter."""
        if function not in self._plain:
            self._plain[function] = plain(function)
        function = self._plain[function]
        given = bound(self.shared, function, arguments, keywords)
        kinds = {name: value.kind for name, value in given.items()}
        translation = self._translation_for(key=(function, *kinds.values()))
        if translation in self._under_way:  # The function is being called from within itself.
            self.has_recursion = True
        elif translation not in self._done:
            self._under_way.append(translation)
            self._translate(translation, function, kinds)
            finished = self._under_way.pop()
            self._done.add(finished)
        is_an_equivalent = function.__code__.co_filename == equivalents.__file__
        if translation.obstacles and is_an_equivalent:
            raise Unlisted  # The obstacle is then reported at the author's call of the equivalent.
        return translation, list(given.values())

    def _translate(
        self, translation: Translation, function: FunctionType, kinds: dict[str, Kind]
    ) -> None:
        """Write a function's lines for arguments of these kinds, until its variables settle."""
        tree = tree_of(function)
        if tree is None:
            _refuse_whole(translation, function, "has no source that can be read")
            return
        if branches_in(tree) > MOST_BRANCHES:
            _refuse_whole(translation, function, f"has over {MOST_BRANCHES} branches")
            return
        # Some equivalents return a new list, which the caller may copy to widen its items.
        translation.makes_a_list = equivalent_behind(function) in equivalents.MAKE_A_LIST
        variables = Variables(tree)
        # In translated code, the parameters are named p0, p1 and so on.
        arguments = {name: Value(f"p{at}", kinds[name]) for at, name in enumerate(kinds)}
        # Each pass writes the lines afresh, and may widen the variables' `translation.kinds`.
        kinds_before = None
        while kinds_before != translation.kinds:
            kinds_before = dict(translation.kinds)
            writer, calls = self._begin(translation, list(arguments.values()))
            expressions = Expressions(function, variables, translation.kinds, writer, calls)
            Statements(expressions).function(tree, arguments)
            translation.obstacles = expressions.obstacles

    def _begin(self, translation: Translation, arguments: list[Value]) -> tuple[Writer, Calls]:
        """Start writing a translation afresh."""
        writer = Writer(self.shared)
        header = f"def {translation.name}({', '.join(value.code for value in arguments)}):"
        writer.lines.append((header, None))
        translation.lines = writer.lines
        translation.callees = []
        translation.obstacles = []
        return writer, Calls(self, translation, writer)

    # The functions that the engine calls.

    def imagined(self, function: Any, decision: str) -> Translation:
        """Return a function that makes a decision in an imagined hand."""
        return self._entry(function, decision, [])

    def _entry(self, function: Any, decision: str, parameters: list[Parameter]) -> Translation:
        """Write the function that the engine calls, which gives a decision as a whole number."""
        by_identity = Known(id(function), function)  # This can be hashed, whatever the function is.
        entry = self._translation_for(key=(decision, by_identity, len(parameters)))
        view = Value("view", VIEW)
        keywords = {
            parameter.name: Value(f"p{at}", number(parameter.kind))
            for at, parameter in enumerate(parameters)
        }
        writer, calls = self._begin(entry, [view, *keywords.values()])
        writer.place = defined_at(function)
        try:
            answer = calls.translate(function, [view], keywords)
        except (Unlisted, NoValue):
            entry.obstacles.append(Obstacle(writer.place, f"`{decision}` is not a plain function"))
            return entry
        if decision not in DECISIONS:  # such as `after_hand`, whose answer is not used
            writer.write("return 0")
            return entry
        answer = writer.without_none(
            answer
        )  # If the answer is None, the decision is left to Python.
        writer.write(f"return np.int64({answer.code})")
        # Code with an obstacle gives no value, so the answer's kind may then lack some types.
        is_kind_complete = not any(translation.obstacles for translation in entry.reached())
        if answer.kind != NEVER and is_kind_complete:
            entry.obstacles = _wrong_answers(function, decision, answer.kind)
        return entry


def _refuse_whole(translation: Translation, function: FunctionType, why: str) -> None:
    translation.obstacles = [Obstacle(defined_at(function), f"`{function.__name__}` {why}")]


def branches_in(tree: ast.AST) -> int:
    return sum(isinstance(node, _BRANCHES) for node in ast.walk(tree))


def _wrong_answers(function: Any, decision: str, kind: Kind) -> list[Obstacle]:
    """Describe an answer that may be of the wrong type. It is a sure fault if it always is."""
    right_types = _CARD_TYPES if decision == "discard" else TRUTH_TYPES
    if is_only(kind, right_types):
        return []
    if any(may_be(kind, right_type) for right_type in right_types):
        return [Obstacle(defined_at(function), f"`{decision}` can return {kind}")]
    return [Obstacle(defined_at(function), *wrong_answer(decision, str(kind)))]
