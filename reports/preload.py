"""Import a report's libraries, which is a quarter of its time, while the games are played."""

import threading
from importlib import import_module

from gin_sim.simulator.plugins.loader import IMPORTING

LIBRARIES = ("pandas", "matplotlib.figure", "matplotlib.backends.backend_agg", "jinja2")
UNDER_WAY = threading.Event()  # until then, importing would only hold up the compiler


def import_libraries() -> None:
    with IMPORTING:  # two threads in one package's circular imports could see half of it
        for name in LIBRARIES:
            import_module(name)


def import_during_play() -> None:
    def work() -> None:
        UNDER_WAY.wait()
        import_libraries()

    threading.Thread(target=work, daemon=True).start()
