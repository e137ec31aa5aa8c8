"""The default game in hard-wired C: a speed limit, and an independent source of win rates."""

import json
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@cache
def _built() -> TemporaryDirectory[str]:
    folder, source = TemporaryDirectory(), Path(__file__).with_suffix(".c")
    compiler = ["cc", "-O3", "-march=native", "-o", f"{folder.name}/yardstick", str(source)]
    subprocess.run(compiler, check=True)
    return folder


def play(games: int, first_limit: int, seed: int = 1) -> dict[str, Any]:
    """`simple:limit=first_limit` against two `simple`s."""
    arguments = map(str, (games, first_limit, 9, 9, seed))
    return json.loads(subprocess.check_output([f"{_built().name}/yardstick", *arguments]))
