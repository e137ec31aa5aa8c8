"""What keeps a file from compiling, in its author's own lines and words."""

import ast
import linecache
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.plugins.vouching.kinds import Unlisted

LONGEST_QUOTE = 50


class Faulty(Unlisted):
    """Python itself would fail here. Its arguments are the problem and the fix."""


@dataclass(frozen=True, order=True)
class Obstacle:
    line: SourceLine
    problem: str
    fix: str = ""  # only where Python itself would fail

    def __str__(self) -> str:
        file, number = self.line
        return f"{Path(file).name}, line {number}: {self.problem.rstrip('.')}."


def obstacle_at(file: str, node: Any, unlisted: Unlisted, given: str = "") -> Obstacle:
    """Describe the node that is not on the list. `given` names the kinds of its operands."""
    line = file, node.lineno
    if isinstance(unlisted, Faulty):
        return Obstacle(line, *unlisted.args)
    why = unlisted.args[0] if unlisted.args else f"is not compiled{given}"
    return Obstacle(line, f"`{quoted(line, node)}` {why}")


def quoted(line: SourceLine, node: ast.expr | ast.stmt | None = None) -> str:
    """Return the start of the node as the author wrote it, or else that of its whole line."""
    text = linecache.getline(*line).encode()  # a node's columns count bytes
    if node is not None:
        _, line_number = line
        end = node.end_col_offset if node.end_lineno == line_number else None
        text = text[node.col_offset : end]
    words = text.decode(errors="replace").strip().rstrip(":")
    return words if len(words) <= LONGEST_QUOTE else f"{words[:LONGEST_QUOTE]}..."
