"""Tables as DataFrames, and as CSV that no spreadsheet runs."""

import json
from typing import Any

import pandas as pd

from gin_sim.reports.listing import Listing
from gin_sim.simulator.notation import inert


def frame(listing: Listing) -> pd.DataFrame:
    table = pd.DataFrame(listing.rows, columns=listing.keys)
    # A column of None alone is still one of numbers.
    unknown = table.columns[table.isna().all()]
    if table.empty or unknown.empty:
        return table
    return table.astype(dict.fromkeys(unknown, float))


def _inert(cell: Any) -> Any:
    if isinstance(cell, dict | list):
        return json.dumps(cell)
    return inert(cell) if isinstance(cell, str) else cell


def as_csv(table: pd.DataFrame) -> str:
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): column.map(_inert) for name, column in texts.items()})
    return safe.to_csv(index=False, lineterminator="\n")
