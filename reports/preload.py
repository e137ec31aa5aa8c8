"""Import a report's libraries. That is a quarter of its time, so a command does it during play."""

from gin_sim.simulator.imports import import_ahead

LIBRARIES = ("pandas", "matplotlib.figure", "matplotlib.backends.backend_agg", "jinja2")


def import_libraries() -> None:
    import_ahead(LIBRARIES)
