"""One iteration of the frame loop, and its viewports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._colors import Color
from ._errors import invalid
from ._figures import BarLayout, Curve, LegendEntry, Plot, Profile, ValueCounts
from ._numbers import Bytes, convert, pixels_of
from ._staging import Staging
from ._types import Area, Bounds, Data
from ._views import View

_DOUBLE = np.dtype(np.float64)


def _kind_of(view: object) -> str:
    """The name of the built-in view that this is, or derives from."""
    for base in type(view).__mro__:
        if View in base.__bases__:
            return base.__name__
    raise invalid("draw", f"`draw` takes a view, such as tandem.Points, and was given a {type(view).__name__}.")


class Viewport:
    """A part of the picture with its own views and camera. It is valid until its frame has been drawn."""

    def __init__(self, viewport: _native.Viewport, app: _native.App, staging: Staging, camera: str) -> None:
        self._viewport = viewport
        self._app = app
        self._staging = staging
        self._camera = camera

    def draw(self, view: View, *, name: str = "", pickable: bool = True) -> None:
        """Adds a view to the frame. Its buffers are drawn as they are when the frame ends.

        A Pick of the view has its `name`. A view also keeps its memory under that from frame to frame, so name one
        that follows others which come and go.
        """
        self._viewport.draw(_kind_of(view), view, self._staging.resolve, name, pickable)

    def text(self, line: str) -> None:
        """Adds a line to the text in the top left corner."""
        self._viewport.text(str(line))

    def legend(self, entries: Sequence[LegendEntry]) -> None:
        """Adds lines with colour swatches to that text."""
        self._viewport.legend(entries)

    def legend_at(self, pixel: Sequence[float]) -> str | None:
        """The line of that text which the previous frame drew at a pixel."""
        return self._viewport.legend_at(pixel)

    def title(self, text: str) -> None:
        """Sets the text above the views."""
        self._viewport.title(text)

    def color_bar(self, layout: BarLayout) -> None:
        """Places the colour bars of one label, for this frame."""
        self._viewport.color_bar(layout)

    @property
    def camera(self) -> _native.Camera:
        """Its camera. A change to it shows in this frame."""
        return self._app.camera(self._camera)

    @property
    def size(self) -> tuple[int, ...]:
        """Its width and height in pixels."""
        return self._viewport.size()

    @property
    def pointer(self) -> _native.Pointer:
        """The state of the mouse, relative to this viewport."""
        return self._viewport.pointer()

    def position_at(self, pixel: Sequence[float]) -> tuple[float, ...]:
        """Where a pixel's ray meets the plane through the camera's target."""
        return self._viewport.position_at(pixel)

    def claim_drag(self) -> bool:
        """Keeps the current drag from moving the camera. Returns whether this is the first claim on it."""
        return self._viewport.claim_drag()

    def claim_wheel(self) -> None:
        """Keeps the wheel from zooming the camera in this frame."""
        self._viewport.claim_wheel()

    def pick(self, pixel: Sequence[float] | None = None) -> _native.Pick | None:
        """The nearest thing at a pixel, or under the pointer, among the views so far. It waits for the device."""
        return self._viewport.pick(pixel)

    def readout(self, pixel: Sequence[float] | None = None) -> _native.Pick | None:
        """A pick that does not wait, and in an interactive run answers from an earlier frame."""
        return self._viewport.readout(pixel)


class Frame(Viewport):
    """One iteration of the frame loop. It is also the viewport that fills the picture."""

    def __init__(self, frame: _native.Frame, app: _native.App, staging: Staging) -> None:
        super().__init__(frame.whole(), app, staging, "")
        self._frame = frame

    @property
    def index(self) -> int:
        """The number of this frame, from 0."""
        return self._frame.index()

    @property
    def advancing(self) -> bool:
        """Whether the simulation should advance. It is false while the user has paused."""
        return self._frame.advancing()

    @property
    def dt(self) -> float:
        """The seconds to simulate in this frame. That is 1 / fps in a run that is not interactive."""
        return self._frame.dt()

    @property
    def time(self) -> float:
        """The sum of `dt` so far."""
        return self._frame.time()

    @property
    def was_refined(self) -> bool:
        """Whether the previous frame was final, so that no view was still loading or drawing coarsely."""
        return self._frame.was_refined()

    @property
    def dropped_files(self) -> list[Path]:
        """What was dropped on the window since the previous frame."""
        return self._frame.dropped_files()

    def key(self, name: str) -> _native.ButtonState:
        """The state of the key with a character on it, or of one such as "left", "enter" or "shift"."""
        return self._frame.key(name)

    def viewport(self, name: str, area: Area, *, camera: str | None = None) -> Viewport:
        """Adds a viewport over a part of the picture. Those that name the same `camera` move together."""
        camera = name if camera is None else camera
        return Viewport(self._frame.viewport(name, area, camera), self._app, self._staging, camera)

    def plot(
        self,
        name: str,
        y: ArrayLike | Curve | ValueCounts | Profile,
        *,
        x: ArrayLike | None = None,
        series: str = "",
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]] | None:
        """Adds to a series of the plot of this name.

        A number is one more sample, at `x` or the frame's time. An array replaces the series, and so does a Curve,
        ValueCounts or Profile, which the device measures. For those three it returns the x and y of the points, in
        an interactive run usually as the previous frame found them.
        """
        if isinstance(y, Curve | ValueCounts | Profile):
            frame = self._frame
            measure = {Curve: frame.plot_curve, ValueCounts: frame.plot_counts, Profile: frame.plot_profile}
            found = measure[type(y)](name, series, y, self._staging.resolve)
            return np.array(found[0]), np.array(found[1])
        heights = convert(name, y, _DOUBLE)
        places: Any = None if x is None else convert(name, x, _DOUBLE)
        if heights.ndim > 1 or (places is not None and places.shape != heights.shape):
            raise invalid(name, f"the plot '{name}' takes a number or a 1D array, and an `x` of the same shape.")
        if heights.ndim == 0:
            self._frame.plot_sample(name, series, None if places is None else float(places), float(heights))
        else:
            places = np.arange(len(heights), dtype=_DOUBLE) if places is None else places
            self._frame.plot_points(name, series, places, heights)
        return None

    def describe_plot(self, plot: Plot) -> None:
        """Gives a plot its axes, looks and place. They hold until another description replaces them."""
        self._frame.describe_plot(plot)

    def statistics(self, name: str, values: Data, region: Bounds | None = None) -> _native.Statistics | None:
        """Summarises an array on the device, or the cells of a 2D one within `region`, as `plot` measures.

        A third axis makes vectors, of which the length counts.
        """
        return self._frame.statistics(name, ValueCounts(values, region=region), self._staging.resolve)

    def picture(
        self, *, size: Sequence[int] | None = None, scale: float | None = None, background: Color | None = None
    ) -> Bytes:
        """Draws what the frame has so far, fully refined, and returns (height, width, 4) sRGB bytes, top row first."""
        return pixels_of(self._frame.picture(size, scale, background))
