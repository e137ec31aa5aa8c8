import numpy as np
import pytest

from gin_sim import JobFailed
from gin_sim.simulator.jit import twisters


def test_another_layout_in_numba_is_a_clear_stop(monkeypatch):
    shifted = np.dtype([("padding", "i4"), *twisters._STATE.descr])
    monkeypatch.setattr(twisters, "_STATE", shifted)
    with pytest.raises(JobFailed, match="does not know how numba"):
        twisters.verify_numbas_state.__wrapped__()


def test_another_layout_in_numpy_is_a_clear_stop(monkeypatch):
    monkeypatch.setattr(twisters, "WORDS", twisters.WORDS - 1)
    with pytest.raises(JobFailed, match="does not know how numpy"):
        twisters.numpys_twister.__wrapped__()
