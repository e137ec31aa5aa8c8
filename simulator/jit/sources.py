"""Digests of gin-sim's own source, which say when machine code is out of date."""

import hashlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_PLACES = sys.modules["gin_sim"].__path__
PACKAGE = Path(_PLACES[0])
# By module: the package, and the three folders that a clone keeps beside it.
FOLDERS = {"gin_sim": PACKAGE} | {
    f"gin_sim.{name}": Path(_PLACES[-1], name) for name in ("reports", "simulator", "strategies")
}
_IMPORT = re.compile(r"(?m)^\s*from (gin_sim[\w.]*|\.[\w.]*) import (\([^)]*\)|.*)")


@cache
def _sources() -> dict[str, str]:
    """Return each module's source. The names are the same in a clone as in an install."""
    return {
        ".".join((top, *file.relative_to(root).with_suffix("").parts)): file.read_text("utf-8")
        for top, root in FOLDERS.items()
        for file in root.rglob("*.py")
        if file.stem.isidentifier()
    }


def _named_in(source: str, module: str) -> Iterator[tuple[str, str]]:
    """Yield each name that the source imports from gin-sim, with the module that it is from."""
    for origin, names in _IMPORT.findall(source):
        origin = resolve_name(origin, module.rpartition(".")[0])
        yield from ((name, origin) for name in re.findall(r"\w+", names))


@cache
def _public() -> dict[str, str]:
    return dict(_named_in((PACKAGE / "__init__.pyi").read_text("utf-8"), "gin_sim.__init__"))


@cache
def _imports(module: str) -> set[str]:
    """Return the modules of ours that this one imports."""
    candidates = set()
    for name, origin in _named_in(_sources()[module], module):
        defining_module = _public().get(name, "") if origin == "gin_sim" else origin
        # The name may be a module itself, and its origin may be a package.
        candidates |= {defining_module, f"{origin}.{name}", f"{origin}.__init__"}
    return candidates & _sources().keys()


@cache
def digest_of(*modules: str) -> str:
    """Return a digest of these modules and all that they import; or with none, of every one."""
    reached: set[str] = set()
    waiting = (_sources().keys() & modules) or set(_sources())
    while waiting:
        reached |= waiting
        waiting = set().union(*map(_imports, waiting)) - reached
    texts = (f"{module}\0{_sources()[module]}\0" for module in sorted(reached))
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


_sources()  # now, so that a later edit is not taken for the code that has been imported
