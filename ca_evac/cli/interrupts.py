"""Ctrl-C ends a command at once, whatever it is in the middle of."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status
_AGAIN_S = 0.05


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """Unwind as usual, so that files are put in order, then leave without waiting for threads.

    A thread that compiles cannot be stopped. The compiler's callbacks also swallow a
    KeyboardInterrupt or turn it into another error, so it is the signal that counts.
    """
    pressed = threading.Event()

    def on_signal(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def on_swallowed(event: "sys.UnraisableHookArgs") -> None:
        if isinstance(event.exc_value, KeyboardInterrupt):
            threading.Timer(_AGAIN_S, _thread.interrupt_main).start()
        elif not pressed.is_set():
            sys.__unraisablehook__(event)

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_swallowed
    try:
        yield
    except BaseException as error:
        done = isinstance(error, SystemExit) and not error.code
        if done or not pressed.is_set():
            raise
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.stdout.flush()
        print("Interrupted. Earlier results are kept.", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)
