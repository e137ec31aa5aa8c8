"""A file of weights: a line with its format, a line with a checksum, and then the numbers."""

import hashlib
import re
from pathlib import Path

import numpy as np

from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.network.layers import NETWORK, Weights, cannot_overflow
from gin_sim.simulator.notation import read_path

FORMAT = 1
LITTLE_ENDIAN_INT16 = "<i2"
_HEADING = re.compile(rb"gin-sim weights, format (\d{1,9})\n")


def as_bytes(weights: Weights) -> bytes:
    """Return the contents of the file that holds these weights."""
    numbers = weights.view(np.int16).astype(LITTLE_ENDIAN_INT16).tobytes()
    checksum = hashlib.sha256(numbers).hexdigest()
    return f"gin-sim weights, format {FORMAT}\n{checksum}\n".encode() + numbers


def read_weights(name: str | Path, layout: np.dtype[np.void] = NETWORK) -> Weights:
    """Return the weights in a file, as an array of one structure of this layout."""
    path = read_path(name)
    try:
        with path.open("rb") as file:
            # A sound file is well under twice the size of its weights, so a huge one is cut short.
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
    weights = _weights_in(stored, layout)
    if weights is None:
        raise LoadError(
            f"{path} is damaged, or is no file of gin-sim's weights. Restore it, or train again."
        )
    return weights


def _weights_in(stored: bytes, layout: np.dtype[np.void]) -> Weights | None:
    """Return the weights at the end of a file's contents, or None if the file is not sound."""
    if len(stored) <= layout.itemsize:
        return None
    numbers = np.frombuffer(stored[-layout.itemsize :], LITTLE_ENDIAN_INT16)
    weights = numbers.astype(np.int16).view(layout)
    if as_bytes(weights) != stored:  # which checks the heading, the checksum and the length
        return None
    if layout == NETWORK and not cannot_overflow(weights):
        return None
    return weights
