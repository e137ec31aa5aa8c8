"""Ctrl-C, and the other signals that ask a job to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

STOPS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def on_stop(handler: Callable[[], object]) -> Iterator[None]:
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in STOPS:
                if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:  # nohup
                    before = signal.signal(number, lambda *_: handler())
                    restore.callback(signal.signal, number, before)
        yield


@contextmanager
def noting_signals() -> Iterator[threading.Event]:
    """They only set a flag, so that they never land halfway through a sum."""
    flag = threading.Event()
    with on_stop(flag.set):
        yield flag
