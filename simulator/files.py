"""The one way in which a file is written: it is replaced whole, or left as it was."""

import os
import uuid
from contextlib import suppress
from pathlib import Path


def write_file(path: Path, data: bytes, durable: bool = True) -> None:
    """A `durable` file also outlasts a power cut, which is slower."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
