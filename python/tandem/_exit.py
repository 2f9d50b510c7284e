"""Ends Tandem's work before the interpreter ends."""

import atexit
import os
from collections.abc import Callable

from . import _native

before_exit: list[Callable[[], None]] = []


def _finish() -> None:
    if _native.is_forked():
        return
    try:
        for step in before_exit:
            step()
    finally:
        _native.begin_exit()


def finish_first() -> None:
    """Puts this before the exit handlers of all the libraries so far, on which a running source may depend."""
    atexit.unregister(_finish)
    atexit.register(_finish)


finish_first()
os.register_at_fork(after_in_child=_native.note_fork)
