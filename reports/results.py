"""The results of a job, as the Python API returns them."""

from functools import cached_property
from pathlib import Path
from typing import Any

from reports.summary import summarise
from simulator.driver.tallies import Ledger


class Results:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @cached_property
    def summary(self) -> dict[str, Any]:
        """All that `--format json` prints."""
        return summarise(self._ledger)

    @property
    def folder(self) -> Path | None:
        return self._ledger.folder

    def write_report(self, folder: str | Path | None = None, svg: bool = False) -> Path:
        raise NotImplementedError
