"""The statements on the list, and the translation of one function's body.

*The list* is what we compile. `Unlisted` is raised for anything else, and `expressions.at` notes it
as an *obstacle* and goes on. A `Value` is translated code with its *kind*, which is what is known
of its type. NEVER is the kind of no value, and a `Table` is a list from the top of the file. A
*guard* leaves the decision to Python if its condition is true, and a *dead end* always does.
"""

import ast
import operator
from dataclasses import replace

from gin_sim.simulator.plugins.vouching import arrays, sequences, views
from gin_sim.simulator.plugins.vouching.arithmetic import OPERATORS, Operation
from gin_sim.simulator.plugins.vouching.expressions import Expressions, NoValue
from gin_sim.simulator.plugins.vouching.kinds import (
    INT,
    NEVER,
    Array,
    Kind,
    List,
    Set,
    Table,
    Tuple,
    Unlisted,
)
from gin_sim.simulator.plugins.vouching.sequences import Slice
from gin_sim.simulator.plugins.vouching.translations import RESULT
from gin_sim.simulator.plugins.vouching.writer import NO_VALUE, NONE, Value


class Statements:
    """Translates those of one function."""

    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._writer = expressions.writer

    def function(self, tree: ast.FunctionDef, arguments: dict[str, Value]) -> None:
        """Translate the whole body, for these values of its parameters."""
        expressions = self._expressions
        # A variable that may be read before it is set gets a flag, which each reading checks.
        for name in sorted(expressions.variables.in_doubt):
            kind = expressions.kinds.get(name, NEVER)
            self._writer.write(f"{name}_is_set = False")
            self._writer.write(f"{name} = {self._first_value(kind)}")
        with expressions.at(tree):
            for parameter in ast.walk(tree.args):
                if isinstance(parameter, ast.arg):
                    expressions.store(parameter, arguments[parameter.arg])
        self._block(tree.body)
        if _may_go_on(tree.body):  # A function that runs off its end returns None.
            with expressions.at(tree):
                self._return(NONE)

    def _first_value(self, kind: Kind) -> str:
        """Return code for a value that is never read. numba wants each variable to have one."""
        try:
            return self._writer.filler(kind)
        except Unlisted:
            return "None"

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            with self._expressions.at(statement):
                self._statement(statement)
            if not _may_go_on([statement]):
                break

    def _statement(self, node: ast.stmt) -> None:
        """Translate a statement by its form, or raise `Unlisted`."""
        expressions = self._expressions
        writer = self._writer
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.Global():
                pass  # An assignment to a global is refused where it is made.
            case ast.Expr(value):  # The expression's lines are written, and its value is dropped.
                expressions.value(value)
            case ast.Assign(targets, value):
                self._assignment(targets, value)
            case ast.AugAssign(target, sign, value):
                self._augmented(target, OPERATORS[type(sign)], value)
            case ast.If():
                self._if(node)
            case ast.For():
                self._for(node)
            case ast.While(test, body, orelse=[]):
                self._while(test, body)
            case ast.Break() | ast.Continue():
                writer.write(ast.unparse(node))
            case ast.Return(value):
                if value:
                    (returned,) = expressions.operands(value)
                else:
                    returned = NONE
                self._return(returned)
            case ast.Assert(test):
                writer.guard(f"not {expressions.test(test)}")
            case ast.Raise():  # Python raises the author's own error, with its message
                writer.dead_end()
            case _:
                self._look_inside(node)
                raise Unlisted("is not compiled")

    def _look_inside(self, node: ast.AST) -> None:
        """Note any further obstacles inside a statement that is itself one, such as a `try`."""
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.stmt):
                self._block([part])
            elif not isinstance(part, ast.expr):
                self._look_inside(part)

    def _return(self, value: Value) -> None:
        kind = self._expressions.widen(RESULT, value.kind)
        self._writer.write(f"return {self._writer.converted(value, kind)}")

    # Branches and loops.

    def _if(self, node: ast.If) -> None:
        test = self._expressions.test(node.test)
        if test in ("True", "False"):  # so what is under `if DEBUG:` need not be on the list
            self._block(node.body if test == "True" else node.orelse)
            return
        with self._writer.block(f"if {test}"):
            self._block(node.body)
        with self._writer.block("else"):
            self._block(node.orelse)

    def _while(self, test: ast.expr, body: list[ast.stmt]) -> None:
        with self._writer.block("while True"):
            goes_on = self._expressions.test(test)
            with self._writer.block(f"if not {goes_on}"):
                self._writer.write("break")
            self._block(body)

    def _for(self, node: ast.For) -> None:
        writer = self._writer
        items, item = self._gone_through(node.iter)
        name = writer.new_name()
        # With no items the body never runs, but it is still searched for obstacles.
        header = "if False" if item == NEVER else f"for {name} in {items.code}"
        with writer.block(header):
            with self._expressions.at(node.target):
                self._assign(node.target, sequences.loaded_item(writer, name, item))
            self._block(node.body)
        with writer.block("else"):
            self._block(node.orelse)

    def _gone_through(self, node: ast.expr) -> tuple[Value, Kind]:
        """Translate what a loop goes through, and return that with the kind of its items."""
        with self._expressions.at(node):
            self._expressions.refuse_looping_over_cards(node)
            (items,) = self._expressions.operands(node)
            items = sequences.uniform(self._writer, self._writer.without_none(items))
            return items, sequences.item_kind(items.kind)
        return NO_VALUE, NEVER

    # Assignments.

    def _assignment(self, targets: list[ast.expr], node: ast.expr) -> None:
        value = self._expressions.value(node)
        if len(targets) > 1 and value.kind != NEVER:
            value = self._expressions.shared_value(value)
        for target in targets:
            self._assign(target, value)

    def _assign(self, target: ast.expr, value: Value) -> None:
        """Translate an assignment to one target: a name, several names, an item or a field."""
        expressions = self._expressions
        match target:
            case ast.Name():
                expressions.store(target, value)
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, self._unpacked(value, len(parts)), strict=True):
                    self._assign(part, item)
            case ast.Subscript(holder):
                self._put(holder, *expressions.subscript(target), value)
            case ast.Attribute(holder, name):
                (fields,) = expressions.operands(holder)
                views.set_field(self._writer, fields, name, _with_a_value(value))
            case _:
                raise Unlisted("is not compiled")

    def _unpacked(self, value: Value, count: int) -> list[Value]:
        """Return the items of a value that is assigned to so many targets."""
        writer = self._writer
        value = writer.without_none(value)
        match value.kind:
            case _ if value.kind == NEVER:
                return [NO_VALUE] * count
            case Tuple(items, is_a_dataclass=False) if len(items) == count:
                return list(writer.items_of(value))
            case List() | Table(has_places=True) | Array():
                writer.guard(f"{sequences.length(writer, value).code} != {count}")
                places = [Value(str(place), INT) for place in range(count)]
                return [self._expressions.item_at(value, [place]) for place in places]
        raise Unlisted(f"takes {value.kind} apart")

    def _put(self, node: ast.expr, holder: Value, index: arrays.Index, new: Value) -> None:
        new = _with_a_value(new)
        if isinstance(holder.kind, Array):
            arrays.put(self._writer, holder, index, new)
            return
        item = sequences.kind_of_items(new.kind) if isinstance(index[0], Slice) else new.kind
        sequences.put(self._writer, self._expressions.make_room(node, holder, item), index[0], new)

    def _augmented(self, target: ast.expr, operation: Operation, node: ast.expr) -> None:
        """Translate `target += node` or the like, which works out its target only once."""
        expressions = self._expressions
        match target:
            case ast.Name():
                old = expressions.value(target)
                new = self._changed(target, old, operation, node)
                expressions.store(target, new)
            case ast.Subscript(holder):
                items, index = expressions.subscript(target)
                old = expressions.item_at(items, index)
                new = self._changed(target, old, operation, node)
                self._put(holder, items, index, new)
            case ast.Attribute(holder, name):
                (fields,) = expressions.operands(holder)
                views.refuse_unless_a_view(fields)
                old = expressions.attribute(fields, name)
                new = self._changed(target, old, operation, node)
                views.set_field(self._writer, fields, name, new)

    def _changed(self, target: ast.expr, old: Value, operation: Operation, node: ast.expr) -> Value:
        """Return the target's value after `target += node` or the like, given its `old` value.

        A list or an array is changed in place.
        """
        (other,) = self._expressions.operands(node)
        old = self._writer.without_none(_with_a_value(old))
        if isinstance(old.kind, Array) and operation is not operator.matmul:
            arrays.changed_in_place(self._writer, operation, old, other)
            return old
        # `+=` extends a list, unless the other operand is an array, which numpy may add instead.
        extends = operation is operator.add and not isinstance(other.kind, Array)
        if isinstance(old.kind, List) and extends:
            # The list's kind is first widened to cover the new items.
            added_kind = sequences.kind_of_items(other.kind)
            old = self._expressions.make_room(target, old, added_kind)
            sequences.extend(self._writer, old, other)
            return replace(old, is_fresh=False)  # The target has this list, so no copy will do.
        if isinstance(old.kind, Array | List | Set | Table):
            raise Unlisted(f"changes {old.kind}")
        return self._expressions.operation(operation, old, other)


def _with_a_value(value: Value) -> Value:
    if value.kind == NEVER:
        raise NoValue
    return value


def _may_go_on(statements: list[ast.stmt]) -> bool:
    """Tell whether anything after these statements can be reached, as far as their form shows."""
    for statement in statements:
        if isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue):
            return False
        if isinstance(statement, ast.If):
            branches = statement.body, statement.orelse
            if not any(map(_may_go_on, branches)):
                return False
    return True
