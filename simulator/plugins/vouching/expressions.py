"""The expressions on the list. Each is written as statements, in the order that Python has.

An expression that is not on the list is noted as an obstacle, and comes to no value. Whatever is
made of no value is passed over, so that one obstacle does not show up as many.

*The list* is what we compile. A `Value` is translated code with its *kind*, which is what is known
of its type. The kind NEVER means no value, and a `Known` is a particular object, such as a
function. A `Table` is a list from the top of the file, and a `Stream` is an iterator. A *guard*
leaves one decision to Python if its condition is true, and a *dead end* always does.
`writer.without_none` guards that a value is not None. The *equivalents* are Python's built-in
functions, written again as loops, which are translated like the author's own code.
`writer.shared` holds what all of a strategy's translated functions have in common, such as the
constants that they use.
"""

import ast
import builtins
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FunctionType
from typing import Any, NoReturn, Protocol

from gin_sim.simulator.plugins.rewriting import equivalents
from gin_sim.simulator.plugins.vouching import arithmetic, array_functions, arrays, sequences, views
from gin_sim.simulator.plugins.vouching.arithmetic import OPERATORS, Operation
from gin_sim.simulator.plugins.vouching.constants import constant
from gin_sim.simulator.plugins.vouching.kinds import (
    BOOL,
    DEEPEST,
    NEVER,
    NOTHING,
    PYTHONS_TYPES,
    Array,
    Fields,
    Kind,
    Known,
    List,
    Moves,
    Number,
    Set,
    Stream,
    Table,
    Tuple,
    Unlisted,
    depth_of,
    joined,
)
from gin_sim.simulator.plugins.vouching.obstacles import Faulty, Obstacle, obstacle_at
from gin_sim.simulator.plugins.vouching.sequences import Slice
from gin_sim.simulator.plugins.vouching.variables import Variables
from gin_sim.simulator.plugins.vouching.writer import NO_VALUE, Value, Writer

_A_GENERATOR: Any = (item for item in range(0))
_UNARY: dict[type, Operation] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
# The argument that each method puts in its list or set.
_NEW_ITEM = {"append": 0, "add": 0, "insert": 1}


class NoValue(Exception):
    """An operand has no value, so neither has what is made of it."""


class Calls(Protocol):
    def translate(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Translate a call of any function."""

    def of_entry(self, entry: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Translate a call by its entry on the list."""


class Expressions:
    """Translates one function's expressions. `kinds` has each variable's kind, and only widens."""

    def __init__(
        self,
        function: FunctionType,
        variables: Variables,
        kinds: dict[Any, Kind],
        writer: Writer,
        calls: Calls,
    ) -> None:
        self.function = function
        self.variables = variables
        self.kinds = kinds
        self.writer = writer
        self.obstacles: list[Obstacle] = []
        self._calls = calls
        self._operands: list[Value] = []  # of the operation in hand, to say what it was given

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """Attribute the code that the `with` block writes to the node's line in the author's file.

        If the block raises `Unlisted`, the node is noted as an obstacle. If it raises `NoValue`, a
        dead end is written. In both cases the translation goes on after the block.
        """
        file = self.function.__code__.co_filename
        outer_place = self.writer.place
        outer_operands = self._operands
        self._operands = []  # The block fills this list as it translates the node's operands.
        # The author did not write the equivalents, so their lines are never given as a place.
        if file != equivalents.__file__:
            self.writer.place = file, node.lineno
        try:
            yield
        except Unlisted as unlisted:
            operand_kinds = [str(operand.kind) for operand in self._operands]
            distinct_kinds = dict.fromkeys(operand_kinds)
            kinds = " and ".join(distinct_kinds)
            given = f" for {kinds}" if kinds else ""
            self.obstacles.append(obstacle_at(file, node, unlisted, given))
        except NoValue:
            self.writer.dead_end()
        finally:
            self.writer.place = outer_place
            self._operands = outer_operands

    def value(self, node: ast.expr) -> Value:
        """Translate any expression."""
        with self.at(node):
            return self._translated(node)
        return NO_VALUE  # `at` has noted an obstacle

    def operands(self, *nodes: ast.expr) -> list[Value]:
        """Translate the operands of one operation, all of which must have a value."""
        values = [self.value(node) for node in nodes]
        self._operands = values
        if any(value.kind == NEVER for value in values):
            raise NoValue
        return values

    def _translated(self, node: ast.expr) -> Value:
        """Translate an expression by its form, or raise `Unlisted`."""
        writer = self.writer
        match node:
            case ast.Constant(value):
                return constant(writer.shared, value)
            case ast.Name():
                return self._name(node)
            case ast.NamedExpr(target, value):
                return self._named_expression(target, value)
            case ast.BinOp(left, sign, right):
                operation = OPERATORS[type(sign)]
                return self.operation(operation, *self.operands(left, right))
            case ast.UnaryOp(ast.Not()):
                # `test` takes the whole `not`: it tests the operand, and negates the answer.
                return writer.value(self.test(node), BOOL)
            case ast.UnaryOp(sign, operand):
                return self._unary(_UNARY[type(sign)], *self.operands(operand))
            case ast.BoolOp():
                return self._and_or(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Compare():
                return self._comparisons(node)
            case ast.Tuple(items):
                return sequences.new_tuple(writer, self.operands(*items))
            case ast.List(items):
                return sequences.new_list(writer, self.operands(*items))
            case ast.Set(items):
                members = sequences.new_list(writer, self.operands(*items))
                return sequences.new_set(writer, members)
            case ast.Attribute(holder_node, name):
                (holder,) = self.operands(holder_node)
                return self.attribute(holder, name)
            case ast.Subscript():
                return self.item_at(*self.subscript(node))
            case ast.Call():
                return self._call(node)
            case ast.GeneratorExp():
                # No operation on the list takes a generator. A stand-in is returned, so that the
                # obstacle is reported at the operation which is given the generator.
                return constant(writer.shared, _A_GENERATOR)
        self._look_inside(node)
        raise Unlisted

    def _look_inside(self, node: ast.expr) -> None:
        """Note any further obstacles inside an expression that is itself an obstacle."""
        if isinstance(node, ast.Dict | ast.Starred):
            for part in ast.iter_child_nodes(node):
                if isinstance(part, ast.expr):
                    self.value(part)

    # Variables.

    def _name(self, node: ast.Name) -> Value:
        """Translate the reading of a name."""
        if node.id not in self.variables.local_names:
            return self._outer_name(node.id)
        name = self.variables.name_of(node)  # This is the variable's name in translated code.
        kind = self.kinds.get(name, NEVER)
        if isinstance(kind, Stream) and not self.variables.is_read_once(node):
            raise Unlisted("is an iterator, which Python goes through only once. Put it in list()")
        if self.variables.may_be_unset(node):
            self.writer.guard(f"not {name}_is_set")  # `store` sets this flag at each assignment.
        if kind == NEVER:
            return self.writer.dead_end()
        if self.variables.has_named_expression:
            # A `:=` may change the variable before this value is used, so the value is copied.
            return self.writer.value(name, kind)
        return Value(name, kind)

    def _outer_name(self, name: str) -> Value:
        """Translate a name from the top of the file, or a built-in one, as a constant."""
        for names in (self.function.__globals__, vars(builtins)):
            if name in names:
                return constant(self.writer.shared, names[name])
        raise Unlisted("is not defined")

    def widen(self, key: Any, kind: Kind) -> Kind:
        """Let a variable cover this kind too, and return all that it now covers."""
        wider = joined(self.kinds.get(key, NEVER), kind)
        if depth_of(wider) > DEEPEST:
            raise Unlisted("is put inside itself")
        self.kinds[key] = wider
        return wider

    def store(self, target: ast.Name | ast.arg, value: Value) -> None:
        """Translate an assignment to a variable."""
        if isinstance(target, ast.Name) and target.id not in self.variables.local_names:
            raise Unlisted("changes a variable at the top of the file")
        name = self.variables.name_of(target)
        self._store_in(name, name, value)
        if name in self.variables.in_doubt:
            self.writer.write(f"{name}_is_set = True")

    def _store_in(self, name: str, key: Any, value: Value) -> None:
        """Write `name = value`, and widen `self.kinds[key]` to cover the value.

        The key is a variable's name, or the node of an expression that has several branches.
        """
        if value.kind != NEVER:
            kind = self.widen(key, value.kind)
            self.writer.write(f"{name} = {self.writer.converted(value, kind)}")

    def make_room(self, holder: ast.expr, items: Value, item: Kind) -> Value:
        """Widen a variable's list or set, before an item of this kind is put in it."""
        if not isinstance(holder, ast.Name) or holder.id not in self.variables.local_names:
            return items
        if not isinstance(items.kind, List | Set):
            return items
        needed = List(item) if isinstance(items.kind, List) else Set(item)
        kind = self.widen(self.variables.name_of(holder), needed)
        return replace(items, kind=kind) if isinstance(kind, List | Set) else items

    def _named_expression(self, target: ast.Name, node: ast.expr) -> Value:
        value = self.shared_value(*self.operands(node))
        self.store(target, value)
        return value

    def shared_value(self, value: Value) -> Value:
        """Return the value as one that is about to be used in two places."""
        if isinstance(value.kind, Stream):
            raise Unlisted("keeps an iterator, which Python can go through only once")
        return self.writer.value(value.code, value.kind)

    # Conditions.

    def test(self, node: ast.expr) -> str:
        """Return code for whether the expression is true, which needs no value of it."""
        with self.at(node):
            match node:
                case ast.UnaryOp(ast.Not(), operand):
                    inner = self.test(operand)
                    # A constant stays a constant, so that a branch which never runs is left out.
                    return {"True": "False", "False": "True"}.get(inner, f"(not {inner})")
                case ast.BoolOp(sign, [first, *rest]):
                    return self._all_or_any(isinstance(sign, ast.And), first, rest)
            (value,) = self.operands(node)
            if type(value.constant) in PYTHONS_TYPES:
                return str(bool(value.constant))
            return self.writer.value(sequences.truth(self.writer, value), BOOL).code
        return self.writer.named("False")  # `at` has noted an obstacle

    def _all_or_any(self, needs_all: bool, first: ast.expr, rest: list[ast.expr]) -> str:
        """Return code for whether an `and` or an `or` is true, which stops where Python does."""
        opening = self.test(first)
        settling_constant = "False" if needs_all else "True"
        if opening == settling_constant:  # as in `if DEBUG and ...`
            return opening
        result = self.writer.named(opening)
        for node in rest:
            with self.writer.block(f"if {result}" if needs_all else f"if not {result}"):
                self.writer.write(f"{result} = {self.test(node)}")
        return result

    def _and_or(self, node: ast.BoolOp) -> Value:
        """Translate `and` or `or`, whose value is that of the operand which settles it."""
        result = self.writer.new_name()
        goes_on = self.writer.named("True")
        # An `and` goes on to its next operand after a true one, and an `or` after a false one.
        goes_on_if = isinstance(node.op, ast.And)
        for operand in node.values:
            with self.writer.block(f"if {goes_on}"):
                value = self.value(operand)
                if value.kind == NEVER:
                    continue
                self._store_in(result, node, value)
                if operand is not node.values[-1]:
                    is_true = sequences.truth(self.writer, value)
                    self.writer.write(f"{goes_on} = {is_true} == {goes_on_if}")
        return self.writer.value(result, self.kinds.get(node, NEVER))

    def _conditional(self, node: ast.IfExp) -> Value:
        test = self.test(node.test)
        if test in ("True", "False"):
            return self.value(node.body if test == "True" else node.orelse)
        result = self.writer.new_name()
        with self.writer.block(f"if {test}"):
            self._store_in(result, node, self.value(node.body))
        with self.writer.block("else"):
            self._store_in(result, node, self.value(node.orelse))
        return self.writer.value(result, self.kinds.get(node, NEVER))

    def _comparisons(self, node: ast.Compare) -> Value:
        """Translate a chain such as `low <= rank < high`, which stops at its first false link."""
        left, right = self.operands(node.left, node.comparators[0])
        link = self._comparison(node.ops[0], left, right)
        if len(node.ops) == 1:
            return link
        result = self.writer.new_name()
        self._store_in(result, node, link)
        later_links = zip(node.ops[1:], node.comparators[1:], strict=True)
        for sign, comparator in later_links:
            holds_so_far = sequences.truth(self.writer, Value(result, link.kind))
            with self.writer.block(f"if {holds_so_far}"):
                left = right
                (right,) = self.operands(comparator)
                next_link = self._comparison(sign, left, right)
                self._store_in(result, node, next_link)
        return self.writer.value(result, self.kinds[node])

    def _comparison(self, sign: ast.cmpop, left: Value, right: Value) -> Value:
        """Translate one link of a comparison: `in`, `is`, or an operator such as `<`."""
        writer = self.writer
        if isinstance(sign, ast.In | ast.NotIn):
            is_in = sequences.contains(writer, items=right, wanted=left)
            if isinstance(sign, ast.In):
                return is_in
            return writer.value(f"not {is_in.code}", is_in.kind)
        if isinstance(sign, ast.Is | ast.IsNot):
            is_test_for_none = right.kind == NOTHING
            if not is_test_for_none or isinstance(left.kind, Known):
                raise Unlisted("is compiled only with None, so write ==")
            wants_none = isinstance(sign, ast.Is)
            return writer.value(f"{sequences.is_none(left)} == {wants_none}", BOOL)
        if isinstance(left.kind, Array) or isinstance(right.kind, Array):
            return arrays.elementwise(OPERATORS[type(sign)], writer, left, right)
        return sequences.compared(writer, OPERATORS[type(sign)], left, right)

    # Operators.

    def operation(self, operation: Operation, left: Value, right: Value) -> Value:
        """Translate an arithmetic operator between any two values."""
        left = self.writer.without_none(left)
        right = self.writer.without_none(right)
        has_an_array = isinstance(left.kind, Array) or isinstance(right.kind, Array)
        if has_an_array and operation is operator.matmul:
            return arrays.product(operation, self.writer, left, right)
        if has_an_array:
            return arrays.elementwise(operation, self.writer, left, right)
        if isinstance(left.kind, Number) and isinstance(right.kind, Number):
            return arithmetic.binary(self.writer, operation, left, right)
        return sequences.combined(self.writer, operation, left, right)

    def _unary(self, operation: Operation, operand: Value) -> Value:
        operand = self.writer.without_none(operand)
        if isinstance(operand.kind, Array) and operation is not operator.pos:
            return arrays.elementwise(operation, self.writer, operand)
        if not isinstance(operand.kind, Number):
            raise Unlisted
        return arithmetic.unary(self.writer, operation, operand)

    # Attributes and items.

    def attribute(self, holder: Value, name: str) -> Value:
        holder = self.writer.without_none(holder)
        match holder.kind:
            case Fields() | Moves():
                return views.field(self.writer, holder, name)
            case Tuple(_, names) if name in names:
                return self.writer.items_of(holder)[names.index(name)]
            case Array():
                return arrays.attribute(self.writer, holder, name)
        raise Unlisted

    def subscript(self, node: ast.Subscript) -> tuple[Value, arrays.Index]:
        """Translate the `holder` and the `index` of `holder[index]` or `holder.flat[index]`."""
        holder_node = _without_flat(node.value)
        is_flat = holder_node is not node.value
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        # The operands are the holder, then each place or end of a slice, in Python's order.
        operand_nodes = [holder_node]
        for part in parts:
            operand_nodes += [end for end in _ends_of(part) if end]
        operands = self.operands(*operand_nodes)
        values = dict(zip(operand_nodes, operands, strict=True))

        index = [_index_part(part, values) for part in parts]
        holder = self.writer.without_none(values[holder_node])
        needs_an_array = is_flat or isinstance(node.slice, ast.Tuple)
        if needs_an_array and not isinstance(holder.kind, Array):
            raise Unlisted
        if is_flat:
            holder = arrays.flat(self.writer, holder)
        return holder, index

    def item_at(self, holder: Value, index: arrays.Index) -> Value:
        if isinstance(holder.kind, Array):
            return arrays.item_at(self.writer, holder, index)
        return sequences.item_at(self.writer, holder, index[0])

    # Calls.

    def _call(self, node: ast.Call) -> Value:
        """Translate a call of a function or a method."""
        # Python first works out the function, or the object whose method is called.
        target_node = node.func.value if isinstance(node.func, ast.Attribute) else node.func
        target = self.value(target_node)
        arguments = [self.value(argument) for argument in node.args]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        self._operands = [*arguments, *keywords.values()]  # `at` names these in any obstacle.
        has_double_star = any(keyword.arg is None for keyword in node.keywords)
        if has_double_star:
            raise Unlisted
        if target.kind == NEVER:
            raise NoValue
        if isinstance(node.func, ast.Attribute):
            holder = self.writer.without_none(target)
            return self._method_call(node.func, holder, arguments, keywords)
        if not isinstance(target.kind, Known):
            raise Unlisted
        function = target.kind.value
        try:
            return self._calls.translate(function, arguments, keywords)
        except Unlisted:
            # For a slip such as `len(view.hand)`, this call raises a more helpful error instead.
            self._refuse_cards_for_a_list(function, node.args)
            raise

    def _method_call(
        self,
        method: ast.Attribute,
        holder: Value,
        arguments: list[Value],
        keywords: dict[str, Value],
    ) -> Value:
        """Translate a call of a method. A list or a set is first widened for what it is given."""
        entry = _methods_of(holder.kind).get(method.attr)
        if entry is None:
            self._refuse_method(method, holder)
        new_item = _kind_put_in(method.attr, arguments)
        if new_item is not None:
            holder = self.make_room(method.value, holder, new_item)
        return self._calls.of_entry(entry, [holder, *arguments], keywords)

    def _refuse_method(self, method: ast.Attribute, holder: Value) -> NoReturn:
        """Refuse a method that is not on the list, with the most helpful reason."""
        if isinstance(holder.kind, Number) and not hasattr(int, method.attr):
            self.refuse_looping_over_cards(method.value)  # as in `view.hand.append(card)`
        self._operands = [holder]
        if isinstance(holder.kind, Table) and method.attr in sequences.LIST_METHODS:
            raise Unlisted("changes what is at the top of the file")
        raise Unlisted

    def _refuse_cards_for_a_list(self, function: Any, arguments: list[ast.expr]) -> None:
        """Refuse a set of cards that is passed where a list is wanted, as in `len(view.hand)`."""
        takes_a_list = any(function is taker for taker in (len, list, set, sorted, sum, min, max))
        if takes_a_list and len(arguments) == 1:
            self.refuse_looping_over_cards(arguments[0])

    def refuse_looping_over_cards(self, node: ast.expr) -> None:
        """Refuse a view's set of cards, such as `view.hand`, where a list is wanted."""
        match node:
            case ast.Attribute(ast.Name(name) as holder, field) if (
                name in self.variables.local_names
            ):
                kind = self.kinds.get(self.variables.name_of(holder))
                if isinstance(kind, Fields) and field in views.SETS_OF_CARDS:
                    fix = "Use each(cards), has(cards, card) or count(cards), from gin_sim."
                    raise Faulty("a set of cards is one whole number, not a list.", fix)


def _without_flat(node: ast.expr) -> ast.expr:
    """Return the `items` of `items.flat`, and any other expression as it is."""
    return node.value if isinstance(node, ast.Attribute) and node.attr == "flat" else node


def _index_part(part: ast.expr, values: dict[ast.expr, Value]) -> Value | Slice:
    """Put one part of an index together, from the values of its expressions."""
    if isinstance(part, ast.Slice):
        return Slice(tuple(values[end] if end else None for end in _ends_of(part)))
    return values[part]


def _ends_of(part: ast.expr) -> list[ast.expr | None]:
    """Return a slice's start, stop and step, or else the one expression."""
    return [part.lower, part.upper, part.step] if isinstance(part, ast.Slice) else [part]


def _kind_put_in(method: str, arguments: list[Value]) -> Kind | None:
    """Return the kind of the items that this call adds to a list or a set, if it adds any."""
    if method in _NEW_ITEM and len(arguments) > _NEW_ITEM[method]:
        return arguments[_NEW_ITEM[method]].kind
    if method == "extend" and arguments and arguments[0].kind != NEVER:
        return sequences.kind_of_items(arguments[0].kind)
    return None


def _methods_of(kind: Kind) -> dict[str, Callable[..., Any]]:
    match kind:
        case Array():
            return array_functions.METHODS
        case List():
            return sequences.LIST_METHODS | sequences.SEQUENCE_METHODS
        case Tuple(names=(), is_a_dataclass=False) | Table(has_places=True):
            return sequences.SEQUENCE_METHODS
        case Set():
            return sequences.SET_METHODS
    return {}
