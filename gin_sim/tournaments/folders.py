"""A folder among the entrants stands for its strategy files."""

import os
from collections.abc import Sequence
from pathlib import Path

from gin_sim import catalogue
from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.notation import read_path
from gin_sim.specs import Spec


def with_folders_opened(specs: Sequence[Spec]) -> list[Spec]:
    return [entrant for given in specs for entrant in _entrants(given)]


def _entrants(given: Spec) -> Sequence[Spec]:
    if not isinstance(given, str | os.PathLike):
        return [given]
    text = os.fspath(given).strip()
    folder = read_path(text)
    if not (text and os.path.isdir(folder)):  # noqa: PTH112 (and for a name that is too long)
        if text.endswith(("/", os.sep)):
            raise BadInput(f"There is no folder {text}. Check the path.")
        return [given]
    if isinstance(given, str) and text.lower() in catalogue.names():
        return [given]
    names = sorted(
        path.name
        for path in folder.iterdir()
        if path.suffix.lower() == ".py" and not path.name.startswith(("_", "."))
    )
    if not names:
        raise BadInput(f"The folder {text} has no strategy files. Put each entry in it as NAME.py.")
    return [str(Path(text, name)) for name in names]
