"""Going: use gin_sim.jobs."""

from gin_sim.jobs.run import run  # noqa: F401
