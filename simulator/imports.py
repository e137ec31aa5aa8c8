"""Import libraries on another thread, while this one does something else."""

import threading
from collections.abc import Iterable
from importlib import import_module

# Two threads in one package's circular imports could each see half of it. So whoever may import a
# library while another thread does, as a strategy file may, holds this.
IMPORTING = threading.RLock()


def import_ahead(names: Iterable[str]) -> None:
    """Import the libraries now, so that they are ready when they are wanted."""
    with IMPORTING:
        for name in names:
            import_module(name)
