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
        self._sources: dict[ast.Name, set[Assignment]] = defaultdict(set)  # by reading
        self._loops_round: dict[ast.AST, tuple[ast.AST, ...]] = dict.fromkeys(parameters, ())
        self._loops: list[_Loop] = []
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
        loops = self._loops_round[reading]
        if not loops:
            return True
        # Within a loop, the one assignment that it reads must be made again on each round.
        source, *others = self._sources[reading] or [None]
        return source is not None and not others and self._loops_round[source] == loops

    def _named_webs(self) -> dict[ast.AST, str]:
        webs = {node: {node} for node in self._loops_round}
        for reading, sources in self._sources.items():
            web = webs[reading].union(*(webs[source] for source in sources if source))
            webs.update(dict.fromkeys(web, web))
        names: dict[ast.AST, str] = {}
        for node, web in webs.items():
            if node not in names:
                names.update(dict.fromkeys(web, f"v{len(names)}"))
        return names

    def _walk(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        """Follow the node in the order in which Python runs it."""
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
                self._read(target)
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
            case ast.Compare(left, _, [right, *rest]):
                self._walk([left, right])
                self._each_maybe(rest)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break() | ast.Continue() | ast.Return() | ast.Raise():
                self._leave(node)
            case ast.Assert(test):
                self._visit(test)
            case _:
                self._walk(list(ast.iter_child_nodes(node)))

    def _read(self, node: ast.Name) -> None:
        self._sources[node] |= self._reaching.get(node.id, frozenset())
        self._loops_round[node] = tuple(loop.node for loop in self._loops)

    def _set(self, node: ast.Name) -> None:
        self._reaching = self._reaching | {node.id: frozenset({node})}
        self._loops_round[node] = tuple(loop.node for loop in self._loops)

    def _either(self, one: Sequence[ast.AST], other: Sequence[ast.AST]) -> None:
        before = self._reaching
        self._walk(one)
        after_one, self._reaching = self._reaching, before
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
        if isinstance(node, ast.For):
            self._visit(node.iter)
        loop = _Loop(node)
        self._loops.append(loop)
        at_the_top = None
        while at_the_top != self._reaching:
            at_the_top = finished = self._reaching
            self._visit(node.target if isinstance(node, ast.For) else node.test)
            if isinstance(node, ast.While):
                finished = self._reaching
            self._walk(node.body)
            self._reaching = _merged(at_the_top, self._reaching, *loop.continues)
        self._loops.pop()
        self._reaching = finished
        self._walk(node.orelse)
        self._reaching = _merged(self._reaching, *loop.breaks)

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
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif node is not function and isinstance(getattr(node, "name", None), str):
            names.add(node.name)  # type: ignore[attr-defined]
    declared = (node.names for node in ast.walk(function) if isinstance(node, ast.Global))
    return names.difference(*declared)
