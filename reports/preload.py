"""Import a report's libraries. That is a quarter of its time, so a command does it during play."""

from importlib import import_module

from gin_sim.simulator.plugins.loader import IMPORTING

LIBRARIES = ("pandas", "matplotlib.figure", "matplotlib.backends.backend_agg", "jinja2")


def import_libraries() -> None:
    with IMPORTING:  # two threads in one package's circular imports could see half of it
        for name in LIBRARIES:
            import_module(name)
