"""What is said to the user beside the results: notes, and commands to paste."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from gin_sim.simulator.notation import printable


def note(text: str) -> None:
    """Print on stderr, so that the text is never part of a result."""
    print(printable(text), file=sys.stderr, flush=True)


def quoted(word: str) -> str:
    """Quote a word for the shell that the user is in."""
    if sys.platform != "win32" or "MSYSTEM" in os.environ:  # which is Git's bash
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:=+/\\][\w.:=+/\\-]*|--[\w-]+", word):
        return word
    if re.search("[$`]", word) and _is_in_powershell():  # which reads those even in double quotes
        return "'" + word.replace("'", "''") + "'"
    # Windows wants a quote doubled, and so too any backslashes before a quote or the end.
    escaped = re.sub(r'(\\*)("|$)', r"\1\1\2\2", word)
    return f'"{escaped}"'


def _is_in_powershell() -> bool:
    import psutil

    with suppress(psutil.Error, OSError):  # the furthest may be closed to us, or have ended
        return any(
            parent.name() in ("powershell.exe", "pwsh.exe") for parent in psutil.Process().parents()
        )
    return False


def command_line(*words: str | Path) -> str:
    """Return a command of ours. In a clone it goes by the script that the user ran, if it must."""
    script = os.environ.get("GIN_SIM_SCRIPT", "")
    if sys.platform == "win32" and Path(script).parent == Path.cwd():
        script = f".\\{Path(script).name}"  # since PowerShell will not run a path in quotes
    # Windows looks for a program in the current folder too, and PowerShell does not.
    is_installed = shutil.which("gin-sim.exe" if sys.platform == "win32" else "gin-sim")
    program = script if script and not is_installed else "gin-sim"
    return " ".join(map(quoted, [program, *map(_as_argument, words)]))


def _as_argument(word: str | Path) -> str:
    looks_like_an_option = isinstance(word, Path) and str(word).startswith("-")
    return f"./{word}" if looks_like_an_option else str(word)
