"""What `odds` shows: the report of `run`, but for the seats, which the position has fixed."""

from gin_sim.reports import run
from gin_sim.reports.run import tables
from gin_sim.reports.study import Study
from gin_sim.reports.wording import listed, percent, several


def chances(study: Study) -> str:
    """Give each player's chance of winning. Only the first says what its interval is."""
    start = study.job.start
    labels = study.labels
    assert start
    first, *others = map(percent, study.summary["players"])
    phrases = [
        f"{chance} for {label} with {several(score, 'point')}"
        for chance, label, score in zip([first.in_full, *others], labels, start.scores, strict=True)
    ]
    return (
        f"With {labels[start.dealer]} dealing to {labels[start.first]}, "
        f"the chance of winning is {listed(phrases)}."
    )


LAYOUT = run.LAYOUT._replace(
    finding=chances,
    tables=[table for table in run.LAYOUT.tables if table is not tables.seats],
    at_a_glance=lambda study: [tables.players(study)],
)
