"""Keeps a process to one open App, and closes that App when the interpreter ends."""

from __future__ import annotations

import gc
import logging
import sys
import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _exit, _native
from ._errors import Error, invalid

if TYPE_CHECKING:
    from ._app import App
    from ._frames import Frame

_latest: weakref.ref[App] | None = None
# The App whose loop a failing `sys.exit` has left. Holding it here keeps it from closing as a success.
_abandoned: tuple[App, SystemExit] | None = None


def open_app() -> App | None:
    app = None if _latest is None else _latest()
    return None if app is None or app._is_closed else app


def make_current(app: App) -> None:
    """Closes an earlier App that `app` replaces. Raises if another is still open."""
    global _latest, _abandoned
    _abandoned = None
    if (earlier := open_app()) is not None and not earlier._is_in_block:
        try:
            if earlier.name == app.name or earlier._viewer_files is not None:
                earlier.close()
        except Error as error:
            logging.getLogger("tandem").warning("while closing the earlier App: %s", error)
        # One that nothing refers to closes itself.
        del earlier
        gc.collect()
    if (earlier := open_app()) is not None:
        message = f"another App is open, '{earlier.name}', and a process has one at a time. Close that one first."
        raise invalid(app.name, message)
    _latest = weakref.ref(app)


class WatchedLoop(Iterator["Frame"]):
    """A loop's frames. It notes a `sys.exit` that leaves the loop, since exit handlers are not told the status."""

    def __init__(self, frames: Iterator[Frame]) -> None:
        global _abandoned
        _abandoned = None
        self._watch = _native.watch_for_unwinding(_note_exit)
        self._frames = frames

    def __next__(self) -> Frame:
        return next(self._frames)


def _note_exit(error: BaseException) -> None:
    global _abandoned
    if isinstance(error, SystemExit) and error.code and (app := open_app()) is not None:
        _abandoned = app, error


def _close_at_exit() -> None:
    app = open_app()
    # An exception that ends a script is kept here. At a prompt it may be long past.
    error = None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)
    if _abandoned is not None:
        error = _abandoned[1]
    try:
        if app is not None:
            # A notebook's kernel can send nothing any more.
            app._live = None
            app._close(error)
    except Error as refusal:
        if refusal.code != "wrong_thread":
            raise


_exit.before_exit.append(_close_at_exit)
