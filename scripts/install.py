"""Install this clone in .venv, with an optional extra, unless that is done and up to date."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(extra: str = "") -> int:
    # A clone that has been moved or copied would run the code of the place where it was.
    wanted = f"# {ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    done, is_new = VENV / f"installed-{extra or 'base'}.toml", not VENV.exists()
    if done.exists() and done.read_bytes() == wanted:
        return 0
    print(f"Installing gin-sim in {VENV}. This is needed only once.", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = f".[{extra}]" if extra else "."
    if failure := subprocess.call(
        [*pip, "--no-compile", "-e", target], cwd=ROOT, stdout=sys.stderr
    ):
        if is_new:  # so that the next try may be with another Python
            shutil.rmtree(VENV)
        return failure
    # pip would use one core, and compile the libraries' own tests, which are a third of their code.
    subprocess.call([PYTHON, "-m", "compileall", "-qq", "-j", "0", "-x", r"\Wtests\W", VENV])
    done.write_bytes(wanted)
    return 0


if __name__ == "__main__":
    sys.exit(install(*sys.argv[1:]))
