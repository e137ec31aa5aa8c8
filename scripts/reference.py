"""The tables of rules, view fields, helpers and JSON keys, made from the code that defines them."""

import inspect

import gin_sim
from gin_sim.simulator.job.rulebook import OPTIONS, PRESETS, preset
from gin_sim.simulator.notation import written
from scripts import json_keys
from scripts.declarations import own_fields
from scripts.pages import table, write

HELPERS = """make_card rank_of suit_of value_of bit has count each same_ranks total_value card cards
    card_name card_names deadwood best_discard meldable melded melds layoffs outs_of danger options
    random_below random_float random_card sample_deal play_out"""


def options() -> str:
    rows = [[f"`{each.name}`", each.allowed, each.help] for each in OPTIONS.values()]
    return table(["Option", "Values", "Meaning"], rows)


def presets() -> str:
    rows = [
        [f"`{each.name}`", *(written(preset(name)[each.name]) for name in PRESETS)]
        for each in OPTIONS.values()
    ]
    return table(["Option", *(f"`{name}`" for name in PRESETS)], rows)


def _fields_of(documented: type) -> str:
    """Return a table of a class's fields, each with the docstring that follows it."""
    rows = [[f"`{field.name}`", field.meaning] for field in own_fields(documented)]
    return table(["Field", "Meaning"], rows)


def fields() -> str:
    return _fields_of(gin_sim.View)


def option() -> str:
    return _fields_of(gin_sim.Option)


def helpers() -> str:
    rows = []
    for name in HELPERS.split():
        helper = getattr(gin_sim, name)
        arguments = ", ".join(inspect.signature(helper).parameters)
        gives = helper.__doc__.partition("Args:")[0]
        rows.append([f"`{name}({arguments})`", " ".join(gives.split())])
    return table(["Helper", "Gives"], rows)


PAGES = {
    "rules.md": (options, presets),
    "strategies.md": (fields, helpers, option),
    "json.md": (json_keys.keys,),
}

if __name__ == "__main__":
    for page, parts in PAGES.items():
        write(page, *parts)
