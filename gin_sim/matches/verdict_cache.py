"""The verdicts on games that have been reviewed, kept on disk so that none is judged twice.

An *entry* is a file with the verdicts on one game. It is named for a *key*, which is a digest of
all that they depend on, and of nothing else: not of the game's file, nor of its place in a folder.
The cache is safe to delete, and no trouble with it is ever an error.
"""

import gzip
import hashlib
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from gin_sim.matches.decision_log import Decision
from gin_sim.matches.sources import MOST_REVIEWED
from gin_sim.request.job_request import new_request
from gin_sim.request.specs import Spec
from gin_sim.simulator.errors import BadInput, JobFailed
from gin_sim.simulator.files import write_file
from gin_sim.simulator.jit.cache import CACHE
from gin_sim.simulator.jit.sources import FOLDERS, digest_of
from gin_sim.simulator.job.rulebook import RuleBook
from gin_sim.simulator.methods.advice.verdicts import Judgement
from gin_sim.simulator.plugins.gate import is_vouched_for

SETTING = "GIN_SIM_VERDICTS"  # the environment variable that names another folder, or is "off"
MOST_ENTRIES = 2 * MOST_REVIEWED  # so that the largest folder fits, under both objectives
_SUFFIX = ".verdicts"
_LIBRARIES = ("numba", "numpy", "scipy")  # whose arithmetic and random numbers the judge uses


class Judged(msgspec.Struct, frozen=True):
    """The verdicts on some decisions of one game."""

    judgements: list[Judgement]
    has_stand_in: bool = False  # the default opponent was imagined in place of the real ones


class Opposition(msgspec.Struct, frozen=True):
    """What the verdicts can depend on in a game's opponents."""

    fingerprints: list[object]
    looks_ahead: bool  # so that the judge is sure to use a stand-in


def folder() -> Path | None:
    """Return where the entries are kept, or None if none are to be."""
    setting = os.environ.get(SETTING, "")
    if setting.lower() == "off":
        return None
    return Path(setting) if setting else CACHE / "verdicts"


def opposition_of(specs: Sequence[Spec], rules: RuleBook) -> Opposition | None:
    """Return the opponents' fingerprints, or None unless those settle how they will play."""
    try:
        job, strategies = new_request("run", specs, (), {"rules": rules}, default_games=1)
    except (BadInput, JobFailed):  # a file has gone, or no longer loads
        return None
    for strategy in strategies:
        if strategy.is_opaque or not all(map(is_vouched_for, strategy.authored)):
            return None
    fingerprints: list[object] = []
    for player in job.entrants:
        source = job.strategies[player.strategy]
        digests = source.code_digest, source.data_digest, source.files_digest
        fingerprints.append((player.name, player.spec, player.given, source.defaults, digests))
    return Opposition(fingerprints, any(strategy.looks_ahead for strategy in strategies))


def key_of(
    question: Sequence[object], opposition: Opposition, decisions: Sequence[Decision]
) -> str:
    """Return the key of these decisions. `question` has the judge's settings, as plain data."""
    positions = [
        (position._replace(view=position.view.tobytes()), move)  # type: ignore[attr-defined]
        for position, move in decisions
    ]
    parts = _digest_of_gin_sim(), question, opposition.fingerprints, positions
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def _digest_of_gin_sim() -> str:
    """Return a digest of our source, of the built-in players' weights, and of the libraries."""
    digest = hashlib.sha256(digest_of().encode())
    for weights in sorted(FOLDERS["gin_sim.strategies"].rglob("*.weights")):
        digest.update(weights.read_bytes())
    digest.update(repr([version(library) for library in _LIBRARIES]).encode())
    return digest.hexdigest()


def load(place: Path, key: str) -> Judged | None:
    """Return the verdicts with this key, or None if their entry is missing or damaged."""
    path = place / f"{key}{_SUFFIX}"
    try:
        data = gzip.decompress(path.read_bytes())  # which checks a checksum
        its_key, judged = msgspec.msgpack.decode(data, type=tuple[str, Judged])
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        return None
    with suppress(OSError):
        os.utime(path)  # a recent time saves it from being deleted
    return judged if its_key == key else None


def save(place: Path, key: str, judged: Judged) -> None:
    """Keep an entry if that can be done, and delete any that are too many, the stalest first."""
    with suppress(OSError, UnicodeError):  # a name from the command line may not be Unicode
        place.mkdir(parents=True, exist_ok=True)
        data = gzip.compress(msgspec.msgpack.encode((key, judged)))
        write_file(place / f"{key}{_SUFFIX}", data, durable=False)
        stalest_first = sorted(place.glob(f"*{_SUFFIX}"), key=os.path.getmtime)
        for path in stalest_first[:-MOST_ENTRIES]:
            path.unlink()
