"""A file of weights: a line with its format, a line with a checksum, and then the numbers."""

import hashlib
import re
from pathlib import Path

import numpy as np

from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.network.network import NETWORK, Weights, cannot_overflow
from gin_sim.simulator.notation import read_path

FORMAT = 1
_HEADING = re.compile(rb"gin-sim weights, format (\d{1,9})\n")


def as_bytes(weights: Weights) -> bytes:
    numbers = weights.view(np.int16).astype("<i2").tobytes()
    checksum = hashlib.sha256(numbers).hexdigest()
    return f"gin-sim weights, format {FORMAT}\n{checksum}\n".encode() + numbers


def read_weights(name: str | Path, layout: np.dtype[np.void] = NETWORK) -> Weights:
    path = read_path(name)
    try:
        with path.open("rb") as file:
            stored = file.read(2 * layout.itemsize)
    except OSError as error:
        raise LoadError(
            f"Cannot read {path}: {error.strerror}. Keep the weights beside their strategy file."
        ) from None
    heading = _HEADING.match(stored)
    if heading and int(heading[1]) > FORMAT:
        raise LoadError(
            f"{path} has weights of format {int(heading[1])}, and this gin-sim reads format "
            f"{FORMAT}. Upgrade gin-sim."
        )
    if len(stored) > layout.itemsize:
        weights = np.frombuffer(stored[-layout.itemsize :], "<i2").astype(np.int16).view(layout)
        if as_bytes(weights) == stored and (layout != NETWORK or cannot_overflow(weights)):
            return weights
    raise LoadError(
        f"{path} is damaged, or is no file of gin-sim's weights. Restore it, or train again."
    )
