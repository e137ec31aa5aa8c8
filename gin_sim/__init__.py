"""gin-sim: simulate Cutthroat Gin Rummy, and write strategies for it.

The public names are listed in __init__.pyi. Each loads when it is first used, so that importing
this is instant, and a strategy that imports a helper never pays for the commands.
"""

from pathlib import Path

import lazy_loader

# In a clone, links lead to the three folders beside this one. On Windows git makes each a file.
if Path(__file__).with_name("simulator").is_file():
    __path__.append(str(Path(__file__).parents[1]))

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    return globals().setdefault(name, _load(name))  # so that it is looked for only once
