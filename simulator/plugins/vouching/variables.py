"""Find which uses of a name are one variable, so that a name can be used again for another kind.

In `cards = list(each(cards))`, the name is first a number and then a list. Assignments are one
variable only if some reading of the name could come from either of them. Compilers call such a
group a *web*, and find it from the definitions that reach each use.
"""

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

Assignment = ast.Name | ast.arg | None  # None stands for not having been set
Reaching = dict[str, frozenset[Assignment]]
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_BINDS_ITS_NAME = _DEFINITIONS | ast.ExceptHandler | ast.MatchAs | ast.MatchStar


@dataclass
class _Loop:
    """What reaches the `break` and `continue` statements of a loop."""

    node: ast.AST
    breaks: list[Reaching] = field(default_factory=list)
    continues: list[Reaching] = field(default_factory=list)


class Variables:
    """The variables of one plain function."""

    def __init__(self, function: ast.FunctionDef) -> None:
        parameters = [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        self.local_names = {parameter.arg for parameter in parameters} | _bound_names(function)
        self.has_named_expression = any(
            isinstance(node, ast.NamedExpr) for node in ast.walk(function)
        )
        # For each reading of a name: the assignments that its value may come from.
        self._sources: dict[ast.Name, set[Assignment]] = defaultdict(set)
        # For each reading and each assignment: the loops that it is inside.
        self._enclosing_loops: dict[ast.AST, tuple[ast.AST, ...]] = dict.fromkeys(parameters, ())
        self._loops: list[_Loop] = []
        # For each name: the assignments that may be its latest, where the walk has got to.
        self._reaching: Reaching = {name: frozenset({None}) for name in self.local_names}
        self._reaching |= {parameter.arg: frozenset({parameter}) for parameter in parameters}
        self._walk(function.body)
        self._names = self._named_webs()

    def name_of(self, node: ast.Name | ast.arg) -> str:
        """Return the translated name of the variable that the node sets or reads."""
        return self._names[node]

    def may_be_unset(self, reading: ast.Name) -> bool:
        return None in self._sources[reading]

    @cached_property
    def in_doubt(self) -> set[str]:
        """Return the variables that may be read before they are set."""
        return {self._names[node] for node, sources in self._sources.items() if None in sources}

    def is_read_once(self, reading: ast.Name) -> bool:
        """Tell whether no value of the variable can be read anywhere else, or here again."""
        name = self._names[reading]
        if sum(self._names[other] == name for other in self._sources) > 1:
            return False
        loops = self._enclosing_loops[reading]
        if not loops:
            return True
        # Within a loop, the one assignment that it reads must be made again on each round.
        source, *others = self._sources[reading] or [None]
        return source is not None and not others and self._enclosing_loops[source] == loops

    def _named_webs(self) -> dict[ast.AST, str]:
        """Join each reading to the assignments that reach it, and give each such web a name."""
        readings_and_assignments = self._enclosing_loops.keys()
        web_of = {node: {node} for node in readings_and_assignments}
        for reading, sources in self._sources.items():
            web = set(web_of[reading])
            for source in filter(None, sources):  # A source of None means "not yet set".
                web |= web_of[source]
            for node in web:
                web_of[node] = web
        names: dict[ast.AST, str] = {}
        for node, web in web_of.items():
            if node not in names:
                web_name = f"v{len(names)}"  # `names` grows with each web, so this name is new.
                names.update(dict.fromkeys(web, web_name))
        return names

    def _walk(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        """Note the readings and assignments under the node, in the order that Python runs them."""
        match node:
            case ast.Name(name, context) if name in self.local_names:
                if isinstance(context, ast.Load):
                    self._read(node)
                else:
                    self._set(node)
            case ast.Assign(targets, value):
                self._walk([value, *targets])
            case ast.NamedExpr(target, value):
                self._walk([value, target])
            case ast.AugAssign(ast.Name() as target, _, value) if target.id in self.local_names:
                self._read(target)  # `x += 1` reads `x` first, and the walk below then sets it.
                self._walk([value, target])
            case ast.If(test, body, orelse):
                self._visit(test)
                self._either(body, orelse)
            case ast.IfExp(test, body, orelse):
                self._visit(test)
                self._either([body], [orelse])
            case ast.BoolOp(_, [first, *rest]):
                self._visit(first)
                self._each_maybe(rest)
            case ast.Compare(left, _, [right, *rest]):  # `a < b < c` may stop before `c`.
                self._walk([left, right])
                self._each_maybe(rest)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break() | ast.Continue() | ast.Return() | ast.Raise():
                self._leave(node)
            case ast.Assert(test):  # The message is never translated, so its names do not count.
                self._visit(test)
            case _:
                self._walk(list(ast.iter_child_nodes(node)))

    def _read(self, node: ast.Name) -> None:
        self._sources[node] |= self._reaching.get(node.id, frozenset())
        self._enclosing_loops[node] = tuple(loop.node for loop in self._loops)

    def _set(self, node: ast.Name) -> None:
        self._reaching = self._reaching | {node.id: frozenset({node})}
        self._enclosing_loops[node] = tuple(loop.node for loop in self._loops)

    def _either(self, one: Sequence[ast.AST], other: Sequence[ast.AST]) -> None:
        """Follow two branches from the same start, after which either may have run."""
        before = self._reaching
        self._walk(one)
        after_one = self._reaching
        self._reaching = before
        self._walk(other)
        self._reaching = _merged(after_one, self._reaching)

    def _each_maybe(self, nodes: list[ast.expr]) -> None:
        """Follow operands that are worked out in turn, until one of them settles the result."""
        stops = [self._reaching]
        for node in nodes:
            self._visit(node)
            stops.append(self._reaching)
        self._reaching = _merged(*stops)

    def _loop(self, node: ast.For | ast.While) -> None:
        """Follow a loop's rounds until no new assignment reaches its top, then each way out."""
        if isinstance(node, ast.For):
            self._visit(node.iter)
        loop = _Loop(node)
        self._loops.append(loop)
        at_the_top = None
        while at_the_top != self._reaching:
            at_the_top = self._reaching
            at_the_exit = self._begin_round(node)
            self._walk(node.body)
            self._reaching = _merged(at_the_top, self._reaching, *loop.continues)
        self._loops.pop()
        # The `else` runs only if the loop ends at its first line, and every `break` skips it.
        self._reaching = at_the_exit
        self._walk(node.orelse)
        self._reaching = _merged(self._reaching, *loop.breaks)

    def _begin_round(self, node: ast.For | ast.While) -> Reaching:
        """Follow a loop's first line, and return what reaches its exit if it ends there."""
        if isinstance(node, ast.While):
            self._visit(node.test)
            return self._reaching
        before_the_target = self._reaching
        self._visit(node.target)
        return before_the_target

    def _leave(self, node: ast.Break | ast.Continue | ast.Return | ast.Raise) -> None:
        self._walk(list(ast.iter_child_nodes(node)))
        if isinstance(node, ast.Break):
            self._loops[-1].breaks.append(self._reaching)
        elif isinstance(node, ast.Continue):
            self._loops[-1].continues.append(self._reaching)
        self._reaching = {}  # nothing reaches what follows


def _merged(*paths: Reaching) -> Reaching:
    merged: Reaching = {}
    for path in paths:
        for name, assignments in path.items():
            merged[name] = merged.get(name, frozenset()) | assignments
    return merged


def _bound_names(function: ast.FunctionDef) -> set[str]:
    """Return the names that the function binds in any way, but for those declared global."""
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):  # `import a.b` binds only `a`.
            imported = node.asname or node.name
            first_part, _, _ = imported.partition(".")
            names.add(first_part)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif node is function:  # The function's own name is bound outside the function.
            continue
        elif isinstance(node, _BINDS_ITS_NAME) and node.name:  # `except:` and `case _` have none.
            names.add(node.name)
    global_names = (node.names for node in ast.walk(function) if isinstance(node, ast.Global))
    return names.difference(*global_names)
