"""What a job knows of its strategies, and how it finds them again.

A `Source` is what a job saves of a strategy: where it is, and digests of its files, code and data.
A *live* player is the user's own Python object, which has no file. The *gate* decides whether a
strategy is compiled or left in Python. A *state* is what a player keeps from game to game.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from gin_sim.simulator.errors import BadInput
from gin_sim.simulator.job.manifest import RELEASE, Job, Source
from gin_sim.simulator.job.tally import JobState
from gin_sim.simulator.plugins import catalogue
from gin_sim.simulator.plugins.capture import Detached
from gin_sim.simulator.plugins.code import short_digest
from gin_sim.simulator.plugins.gate import in_python, is_vouched_for, leave_in_python
from gin_sim.simulator.plugins.strategy import Strategy

BY_REQUEST = "--python was given."


def describe(strategy: Strategy, typed: str) -> Source:
    """Return what a job saves of a strategy, by which it will know it again."""
    # Bytecode differs between Pythons, and what a digest covers may differ between releases.
    method = f"gin-sim {RELEASE}, {sys.implementation.cache_tag}"
    stamps = strategy.stamps.values()
    return Source(
        source=strategy.source,
        typed=typed,
        summary=strategy.summary,
        defaults={name: parameter.default for name, parameter in strategy.parameters.items()},
        twin_key=strategy.twin_key,
        code_digest=strategy.code_digest,
        data_digest=strategy.data_digest,
        digested_by="" if strategy.is_opaque else method,
        files_digest=short_digest(sorted(stamp.contents for stamp in stamps)) if stamps else "",
        files=[(stamp.contents, stamp.meaning) for stamp in stamps],
        reads_who=strategy.reads_who,
    )


def places(saved: Source, folder: Path | None) -> list[str]:
    """List where the strategy may be: first where it would have moved to with the job's folder."""
    paths = [saved.source]
    if folder and saved.relative:
        paths.insert(0, str((folder / saved.relative).resolve()))
    existing = list(dict.fromkeys(filter(os.path.isfile, paths)))
    return existing or [saved.source]


def are_comparable(old: Source, new: Source) -> bool:
    """Tell whether the digests of code and data were made by the same release and Python."""
    return bool(old.digested_by) and old.digested_by == new.digested_by


def find_again(saved: Source, folder: Path | None, what: str = "job") -> Strategy:
    """Load a saved strategy, or refuse if it has changed. `what` names what it played in."""
    if not saved.source:
        raise BadInput(
            f"The strategy {saved.typed} was given as plain functions, which are not saved. "
            "Put it in a file, and start a new job."
        )
    is_file = "/" in saved.source or "\\" in saved.source  # it may be another system's path
    candidates = places(saved, folder) if is_file else [saved.source]
    for place in candidates:
        strategy = catalogue.find(place)
        changed = _change(saved, describe(strategy, saved.typed))
        if not changed:
            return strategy
    raise BadInput(
        f"The {changed} of the strategy {saved.typed} has changed since this {what} was played, "
        f"so its moves would differ. Restore it, or start a new {what}."
    )


def _change(old: Source, new: Source) -> str:
    """Name the part of a strategy that has been edited, or return "" if no edit can be seen."""
    # The same files count as no edit, even if the data that they compute (the time, say) differs.
    if has_same_files(old, new):
        return ""
    if are_comparable(old, new):
        if old.code_digest != new.code_digest:
            return "code"
        if old.data_digest != new.data_digest:
            return "data"
    elif old.files:  # the files are known to differ, but the digests cannot say in which part
        return "file"
    # Every old default must still be there with its value. New parameters are allowed.
    keeps_its_defaults = old.defaults.items() <= new.defaults.items()
    return "" if keeps_its_defaults else "default of a parameter"


def has_same_files(old: Source, new: Source) -> bool:
    """Tell whether the strategy's files are known to be as they were, but for their layout."""
    if not old.files:
        return bool(old.files_digest) and old.files_digest == new.files_digest
    if len(old.files) != len(new.files):
        return False
    # The digest of a meaning may differ under another Python, where that of the bytes cannot.
    pairs = zip(old.files, new.files, strict=True)
    return all(
        old_bytes == new_bytes or old_meaning == new_meaning
        for (old_bytes, old_meaning), (new_bytes, new_meaning) in pairs
    )


def admitted(job: Job, strategies: Sequence[Strategy]) -> Job:
    """Return the job once its strategies have been through the gate, which refuses any slips."""
    pairs = enumerate(zip(job.strategies, strategies, strict=True))
    return job.with_sources({at: _admitted(*pair, job.python) for at, pair in pairs})


def _admitted(source: Source, strategy: Strategy, is_python_wanted: bool) -> Source:
    if source.in_python not in ("", BY_REQUEST):
        for code in strategy.authored:
            leave_in_python(code, source.in_python)
    reason = BY_REQUEST if is_python_wanted else in_python(strategy)
    if reason and _may_hide_a_state(source, strategy):
        return replace(source, in_python=reason, state="anything")
    return replace(source, in_python=reason)


def _may_hide_a_state(source: Source, strategy: Strategy) -> bool:
    """Tell whether a Python player could keep a state without our seeing it do so."""
    watches = [code.watch() for code in strategy.authored]
    for watch in watches:
        watch.look_into_caches()
    # A live player is tried as a copy, so one that has none is taken to keep a state.
    is_untried = not source.source and not _can_be_copied(strategy)
    is_hidden = is_untried or any(watch.state for watch in watches)
    return is_hidden and not all(map(is_vouched_for, strategy.authored))


def _can_be_copied(strategy: Strategy) -> bool:
    with suppress(Exception):
        return bool(strategy.copied(Detached))
    return False


def detached(job: Job, strategies: Sequence[Strategy]) -> list[Strategy]:
    """Return the strategies with each live player copied, for hands that it must not learn from."""
    try:
        pairs = zip(job.strategies, strategies, strict=True)
        return [
            strategy.copied(Detached) if source.is_live else strategy for source, strategy in pairs
        ]
    except Exception as error:  # an object copies itself by its own code, and may raise anything
        raise BadInput(
            f"This needs a copy of each player, and one cannot be copied ({error}). "
            "Put it in a file, which can be loaded again."
        ) from None


def seen_from(folder: Path, source: Source) -> Source:
    """Return the source with its path from the folder too, so that the two can move together."""
    path = Path(source.source)
    folder = folder.resolve()
    if not path.is_absolute() or path.anchor != folder.anchor:
        return source
    return replace(source, relative=Path(os.path.relpath(path, folder)).as_posix())


def written_file(state: JobState) -> str | None:
    """Return the path of the strategy that the job wrote for its fresh deals, once it has."""
    is_written = state.tallies[-1].stage.purpose == "fresh"
    return places(state.job.strategies[-1], state.folder)[0] if is_written else None
