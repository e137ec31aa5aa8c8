"""What is said to the user beside the results: notes, and commands to paste."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from gin_sim.simulator.notation import printable


def note(text: str) -> None:
    """On stderr, so that it is never part of a result."""
    print(printable(text), file=sys.stderr, flush=True)


def command_line(*words: str | Path) -> str:
    """A command of ours. From a clone it goes by the script that the user ran, if it must."""
    script = os.environ.get("GIN_SIM_SCRIPT")
    program = script if script and not shutil.which("gin-sim") else "gin-sim"
    # A path that begins with a dash would be taken for an option.
    paths = (f"./{it}" if isinstance(it, Path) and str(it)[0] == "-" else str(it) for it in words)
    return shlex.join([program, *paths])
