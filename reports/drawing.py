"""Draw on every core, as matplotlib is nearly all of a report's time."""

import gc
import multiprocessing
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Drawn = TypeVar("Drawn")

MOST_PROCESSES = 6
_draw: Callable[[int], Any]  # a fork inherits it, so it need not be pickled


def draw_each(draw: Callable[[int], Drawn], count: int, cores: int) -> list[Drawn]:
    """`draw` for each number below `count`. Only Linux can safely fork, and spawning is slow."""
    global _draw
    processes = min(cores, count, MOST_PROCESSES)
    if processes < 2 or sys.platform != "linux":
        return list(map(draw, range(count)))
    _draw = draw
    # A fork's collector would copy all the memory that it looks through.
    with multiprocessing.get_context("fork").Pool(processes, gc.disable) as pool:
        return pool.map(_draw_inherited, range(count), chunksize=1)


def _draw_inherited(number: int) -> Any:
    return _draw(number)
