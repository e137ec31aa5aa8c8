"""The tables of docs/json.md, made from the TypedDicts that declare the results.

A *shape* is a TypedDict that several results share. It has a table of its own, to which the others
link. Any other TypedDict is listed under the key that holds it.
"""

from gin_sim.commands.advise import Advice
from gin_sim.commands.check import CheckSummary
from gin_sim.commands.compare import CompareSummary
from gin_sim.commands.equilibrium import EquilibriumSummary
from gin_sim.commands.explain import ExplainSummary
from gin_sim.commands.run import RunSummary
from gin_sim.commands.solve import SolveSummary
from gin_sim.commands.sweep import SweepSummary
from gin_sim.commands.train import TrainSummary
from gin_sim.commands.tune import TuneSummary
from gin_sim.matches.visit import PlayResult
from gin_sim.simulator.history.transcripts import Score, ShowdownTranscript, Transcript
from gin_sim.simulator.methods.advice.prices import AdvisedMove
from gin_sim.simulator.methods.advice.reviews import PricedMistake, Review
from gin_sim.simulator.stats import summaries
from scripts.declarations import Field, bases, own_fields
from scripts.pages import table

RESULTS: dict[type, str] = {
    RunSummary: "`run` and `odds`",
    CompareSummary: "`compare`",
    SweepSummary: "`sweep`",
    EquilibriumSummary: "`equilibrium`",
    ExplainSummary: "`explain`",
    TuneSummary: "`tune`",
    SolveSummary: "`solve`",
    TrainSummary: "`train`",
    Advice: "`advise`",
    Review: "`review`",
    PlayResult: "`play`",
    Transcript: "`replay`",
    Score: "`score`",
    CheckSummary: "`check`",
}
SHAPES: dict[type, str] = {
    summaries.Summary: "every job",
    summaries.Rates: "a result",
    summaries.Standing: "a player's result",
    summaries.Point: "a point",
    summaries.Difference: "a difference",
    summaries.Gain: "a gain",
    summaries.Improvement: "an improvement",
    AdvisedMove: "a move",
    PricedMistake: "a mistake",
    ShowdownTranscript: "a showdown",
}
TITLES = RESULTS | SHAPES


def _link(declared: type) -> str:
    title = TITLES[declared]
    anchor = title.replace("`", "").replace("'", "").replace(" ", "-")
    return f"[{title}](#{anchor})"


def _links(shapes: list[type]) -> str:
    return " and of ".join(map(_link, shapes))


def _parts(declared: type) -> tuple[list[type], list[Field]]:
    """Return the shapes that a TypedDict extends, and all its fields that those do not have."""
    shapes = []
    fields = own_fields(declared)
    for base in bases(declared):
        if base in TITLES:
            shapes.append(base)
        else:
            its_shapes, its_fields = _parts(base)
            shapes += its_shapes
            fields += its_fields
    return shapes, fields


def _with_bounds(fields: list[Field]) -> list[tuple[Field, list[str]]]:
    """Return each field with the names of any that bound it. Only those need no docstring."""
    groups: list[tuple[Field, list[str]]] = []
    for field in fields:
        if field.meaning:
            groups.append((field, []))
        elif groups and field.name.rpartition("_")[2] in ("low", "high"):
            groups[-1][1].append(field.name)
        else:
            raise ValueError(f"The key {field.name} needs a docstring, on the line below it.")
    return groups


def _rows(fields: list[Field], path: str, listed_under: dict[type, str]) -> list[list[str]]:
    """Return a row for each field, followed by those of the TypedDict that it holds.

    `listed_under` has the key under which each TypedDict has been listed, and is added to.
    """
    rows = []
    for field, bounds in _with_bounds(fields):
        key = path + field.name
        meaning = field.meaning
        inner_fields: list[Field] = []
        has_the_keys = " Each has the keys of" if field.is_list else " It has the keys of"
        if field.holds in TITLES:
            meaning += f"{has_the_keys} {_link(field.holds)}."
        elif field.holds in listed_under:
            meaning += f"{has_the_keys} `{listed_under[field.holds]}` above."
        elif field.holds:
            listed_under[field.holds] = key
            shapes, inner_fields = _parts(field.holds)
            if shapes:
                meaning += f"{has_the_keys} {_links(shapes)}, and those below."
        rows.append([", ".join(f"`{name}`" for name in [key, *bounds]), meaning])
        rows += _rows(inner_fields, f"{key}[]." if field.is_list else f"{key}.", listed_under)
    return rows


def _section(declared: type) -> str:
    title = TITLES[declared]
    shapes, fields = _parts(declared)
    paragraphs = [f"### {title[0].upper()}{title[1:]}"]
    if shapes:
        paragraphs.append(f"The keys of {_links(shapes)}, and these:")
    paragraphs.append(table(["Key", "Holds"], _rows(fields, path="", listed_under={})))
    return "\n\n".join(paragraphs)


def keys() -> str:
    results = map(_section, RESULTS)
    shapes = map(_section, SHAPES)
    return "\n\n".join(["## The commands", *results, "## What they share", *shapes])
