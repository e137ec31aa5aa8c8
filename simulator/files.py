"""The one way in which a user's text file is read, and in which any file is written."""

import os
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from gin_sim.simulator.errors import BadInput

# On Windows, a virus scanner or OneDrive holds a new file for a moment. These add up to 5 seconds.
PAUSES = [0.01 * 2**doubling for doubling in range(9)]

Result = TypeVar("Result")


def patiently(change: Callable[[], Result]) -> Result:
    """Rename or open a file, and try again for a while if the system refuses that."""
    for pause in PAUSES:
        try:
            return change()
        except PermissionError:
            time.sleep(pause)
    return change()


def write_file(path: Path, data: bytes, durable: bool = True) -> None:
    """Replace the file whole, or leave it as it was. A `durable` file outlasts a power cut."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        rename_into_place = partial(draft.replace, path)
        patiently(rename_into_place)
    except OSError as error:  # it is raised again to name the real file, and not the draft
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):  # after a successful rename, there is no draft to remove
            draft.unlink()


def read_file(path: Path, most_bytes: int) -> str:
    """Return a UTF-8 file's text, or refuse in one line if it is unreadable or too long."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise BadInput(f"{path} is over {most_bytes:,} bytes, the limit. Check the path.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
