"""The strategy file that `tune` writes, and what a later `tune` reads back from it.

The file plays like another strategy, with the values that were found. It also has the ranges that
were searched, since the strategy itself may declare none.
"""

import ast
from pathlib import Path

import msgspec

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import Value

Ranges = dict[str, tuple[Value, Value]]  # by parameter, its lowest and highest value

RANGES = "TUNE_RANGES"
_FILE = '''\
"""Play as another strategy does, with the values that `gin-sim tune` found."""

{comment}

PLAYS_LIKE = {base!r}

# `gin-sim tune` searches these again, starting from the values above.
{name} = {ranges!r}
'''


def tuned_file(base: str, ranges: Ranges, comment: str) -> str:
    """Return the file's text. `base` is a SPEC, and `comment` says where the file came from."""
    return _FILE.format(comment=comment, base=base, name=RANGES, ranges=ranges)


def ranges_in(file: Path) -> Ranges:
    """Return the ranges that a strategy file has, without running it. Most files have none."""
    for statement in ast.parse(file.read_bytes()).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name == RANGES:
                try:
                    return msgspec.convert(ast.literal_eval(value), Ranges)
                except (ValueError, TypeError, msgspec.ValidationError):
                    raise BadInput(
                        f"{file.name}: {RANGES} must be written out, as in {{'limit': (0, 9)}}."
                    ) from None
    return {}
