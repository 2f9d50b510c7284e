"""A live view in a notebook, and the still picture that stays in its file."""

from __future__ import annotations

import asyncio
import time
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from IPython.display import Image, display
from jupyter_rfb import RemoteFrameBuffer

from . import _native

if TYPE_CHECKING:
    from ._app import App
    from ._frames import Frame

_BUTTONS = {1: "left", 2: "right", 3: "middle"}
_KEYS = {
    "ArrowLeft": "left",
    "ArrowRight": "right",
    "ArrowUp": "up",
    "ArrowDown": "down",
    "Enter": "enter",
    "Escape": "escape",
    "Backspace": "backspace",
    "PageUp": "page_up",
    "PageDown": "page_down",
    "Shift": "shift",
    "Control": "control",
    "Alt": "alt",
}
_PIXELS_A_NOTCH = 100
# All of these are in seconds.
_FIRST_PICTURE_PATIENCE = 3.0
_REST_BEFORE_IDLING = 1.0
_IDLE_PERIOD = 0.5
_STILL_PERIOD = 10.0


class LiveView(RemoteFrameBuffer):  # type: ignore[misc]
    """Draws frames for as long as it is on the screen, and only a few a second once they no longer change.

    JupyterLab may deliver a widget's messages on a thread of their own, so all work is passed to the App's.
    """

    # The still picture is the next output of the cell, and shows whenever this widget does not.
    _css = RemoteFrameBuffer._css + ".jp-OutputArea-child:has(.tandem-live) + .jp-OutputArea-child { display: none; }"

    def __init__(self, app: App, screen: _native.RemoteScreen, draw: Callable[[Frame], object]) -> None:
        width, height = app._size
        super().__init__(css_width=f"{width}px", css_height=f"{height}px")
        self.add_class("tandem-live")
        self._app: App | None = app
        self._screen = screen
        self._draw: Callable[[Frame], object] | None = draw
        self._loop = asyncio.get_running_loop()
        self._width = width
        self._ratio = 1.0
        self._is_frame_due = False
        self._idle_timer: asyncio.TimerHandle | None = None
        self._still: Any = None
        self._changed_at = self._still_at = time.monotonic()

    def start(self) -> None:
        """Draws the first picture, so that a mistake raises in the cell, and shows the view."""
        deadline = time.monotonic() + _FIRST_PICTURE_PATIENCE
        is_first = True
        while self._draw_frame(is_first) and not self._screen.is_refined() and time.monotonic() < deadline:
            is_first = False
        if self._app is not None:
            display(self)
            self._still = display(self._still_picture(self._app), display_id=True)

    def finish(self) -> None:
        """Leaves the still picture in its place, and lets go of everything."""
        self._update_still()
        self._app = self._draw = None
        if self._idle_timer is not None:
            self._idle_timer.cancel()
        for widget in (self._output_context, self):
            widget.layout.close()
            widget.close()

    def get_frame(self) -> None:
        if not self._is_frame_due:
            self._is_frame_due = True
            self._loop.call_soon_threadsafe(self._advance)

    def handle_event(self, event: dict[str, Any]) -> None:
        if self._app is not None:
            self._loop.call_soon_threadsafe(self._take_event, event)

    def _take_event(self, event: dict[str, Any]) -> None:
        kind, screen = event["type"], self._screen
        if kind == "resize" and min(event["pwidth"], event["pheight"]) >= 1:
            self._width, self._ratio = event["width"], event["ratio"]
            screen.resize((int(event["pwidth"]), int(event["pheight"])), event["ratio"])
        if "x" in event:
            screen.move_pointer((event["x"] * self._ratio, event["y"] * self._ratio))
        if kind in ("pointer_down", "pointer_up") and event["button"] in _BUTTONS:
            screen.set_button(_BUTTONS[event["button"]], kind == "pointer_down")
        elif kind == "pointer_leave":
            screen.leave()
        elif kind == "wheel":
            screen.scroll(-event["dy"] / _PIXELS_A_NOTCH)
        elif kind in ("key_down", "key_up"):
            key = event["key"]
            if key in _KEYS or (len(key) == 1 and key.isascii()):
                screen.set_key(_KEYS.get(key, key), kind == "key_down")
            if kind == "key_down" and len(key) == 1 and "Control" not in event["modifiers"]:
                screen.type(key)
        self.request_draw()

    def _draw_frame(self, is_first: bool = False) -> bool:
        """Returns whether the view goes on. However it ends, the App keeps its data."""
        app, draw = self._app, self._draw
        if app is None or draw is None:
            return False
        try:
            if (frame := app._first_frame() if is_first else app._begin_frame()) is None:
                app._end_live_view()
            else:
                draw(frame)
            if self._app is not None:
                app._end_frame()
        except BaseException:
            app._end_live_view()
            raise
        return self._app is not None

    def _advance(self) -> None:
        self._is_frame_due = False
        still = self._still
        try:
            if not self._draw_frame() or self._app is None:
                return
        except Exception:
            # No cell is running that this could be raised in, so it takes the place of the picture.
            still.update({"text/plain": traceback.format_exc()}, raw=True)
            return
        now = time.monotonic()
        if not self._screen.is_at_rest():
            self._changed_at = now
        is_idle = now - self._changed_at > _REST_BEFORE_IDLING
        if self._still_at < self._changed_at and (is_idle or now - self._still_at > _STILL_PERIOD):
            self._update_still()
        if self._idle_timer is not None:
            self._idle_timer.cancel()
        if is_idle:
            self._idle_timer = self._loop.call_later(_IDLE_PERIOD, self.request_draw)
        else:
            self.send_frame(self._app.picture())
            self.request_draw()

    def _still_picture(self, app: App) -> Any:
        self._still_at = time.monotonic()
        return Image(app._png(), width=round(self._width))

    def _update_still(self) -> None:
        if self._still is not None and self._app is not None:
            self._still.update(self._still_picture(self._app))
