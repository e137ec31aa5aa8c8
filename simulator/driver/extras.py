"""What a stage can count, or learn, in place of the usual sums."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class Extra(Protocol):
    """The work of a stage of one table. Its state is arrays, which the checkpoint saves.

    Batches are cut by the clock, so the state must come out the same wherever they are cut.
    """

    @property
    def round_blocks(self) -> int:
        """No batch of a round is made until all of the last round are added. 0: no rounds."""

    def start(self) -> Arrays:
        """The state before any game."""

    def player(self, state: Arrays) -> Callable[[Any, range], Any]:
        """What a worker calls with a `SeatedTable` and its games' numbers. A cluster pickles it."""

    def add(self, state: Arrays, played: Any, blocks: range) -> None:
        """Take in what `player` returned for these blocks. They come strictly in order."""
