"""What explains a picture: annotations, colour bars and plots."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from ._colors import Color, Scale
from ._types import Area, Bounds, Corner, Data, Edge, Number, Range, Vector
from ._views import View


@dataclass(slots=True)
class Ticks:
    """The numbers along an axis or a bar: `values` of your own with perhaps `texts`, or at most `count` round ones."""

    values: Sequence[float] = ()
    texts: Sequence[str] = ()
    count: int | None = None


@dataclass(slots=True, kw_only=True)
class Axes(View):
    """A box with ticks and numbers. By default it fits around the viewport's other views.

    Attributes:
        x, y, z: The titles of the axes.
        grid: Adds lines at the ticks.
    """

    bounds: Bounds | None = None
    x: str = "x"
    y: str = "y"
    z: str = "z"
    x_ticks: Ticks | None = None
    y_ticks: Ticks | None = None
    z_ticks: Ticks | None = None
    grid: bool = False


@dataclass(slots=True, kw_only=True)
class Triad(View):
    """Three arrows in a corner, `length` pixels long, which show the directions of the world's axes."""

    corner: Corner = "bottom_left"
    length: float = 36.0
    x: str = "x"
    y: str = "y"
    z: str = "z"


@dataclass(slots=True)
class ScaleBar(View):
    """A bar of a known length in a corner.

    Attributes:
        unit: The text after the number.
        per_world_unit: How many of `unit` make one unit of the world.
        length: In `unit`. By default it is a round number that follows the zoom.
    """

    unit: str = ""
    _: KW_ONLY
    per_world_unit: float = 1.0
    length: float | None = None
    corner: Corner = "bottom_right"
    color: Color | None = None


@dataclass(slots=True)
class Label(View):
    """Text just above a point of the world. Nothing hides it."""

    text: str
    position: Vector
    color: Color | None = None


@dataclass(slots=True)
class Marker(View):
    """A cross at a point of the world, with arms of `size` pixels. Nothing hides it."""

    position: Vector
    color: Color | None = None
    size: Number = 7.0


@dataclass(slots=True)
class Segment(View):
    """A line between two points of the world, `width` pixels wide. Nothing hides it."""

    start: Vector
    end: Vector
    color: Color | None = None
    width: Number = 1.5


@dataclass(slots=True)
class LegendEntry:
    """A line of the text in a viewport's corner, with a swatch if it has a colour, and perhaps struck out."""

    text: str
    color: Color | None = None
    is_struck: bool = False


@dataclass(slots=True)
class BarLayout:
    """Places the colour bars that have one `label`, for `Viewport.color_bar`.

    Attributes:
        edge, area: It lies along an edge of the viewport, or in an area of it.
        length: As a fraction of the edge.
        thickness: In pixels.
    """

    label: str
    _: KW_ONLY
    edge: Edge = "right"
    area: Area | None = None
    length: float | None = None
    thickness: float = 14.0
    ticks: Ticks | None = None
    hidden: bool = False


@dataclass(slots=True)
class PlotAxis:
    """One of the two axes of a Plot. By default its range follows the data."""

    title: str = ""
    _: KW_ONLY
    scale: Scale = "linear"
    range: Range | None = None
    ticks: Ticks | None = None


@dataclass(slots=True)
class SeriesStyle:
    """The look of the series of this name."""

    name: str
    _: KW_ONLY
    color: Color | None = None
    stroke: Literal["solid", "dashed", "dotted", "markers", "bars"] = "solid"
    width: float = 1.5


@dataclass(slots=True)
class Plot:
    """Gives the plot of this name its axes, looks and place, for `Frame.describe_plot`.

    Attributes:
        edge, size: It lies along this edge of the frame, and reaches in by this fraction.
        area: A place for it instead. With neither, it is a small panel at the bottom right.
        history: How many of its latest samples each series keeps.
    """

    name: str
    _: KW_ONLY
    title: str | None = None
    x: PlotAxis | None = None
    y: PlotAxis | None = None
    series: Sequence[SeriesStyle] = ()
    edge: Edge | None = None
    size: float = 0.35
    area: Area | None = None
    grid: bool = True
    history: int = 1200


@dataclass(slots=True, eq=False)
class Curve:
    """For `Frame.plot`: a point for each element of `y`, at those of `x`, or evenly spaced."""

    y: Data
    _: KW_ONLY
    x: Data | None = None
    x_start: float = 0.0
    x_step: float = 1.0


@dataclass(slots=True, eq=False)
class ValueCounts:
    """For `Frame.plot`: a histogram of a 1D or 2D array, which the device counts.

    Attributes:
        region: Only the cells whose middles lie within its x and y count.
        range: The outer edges of the bins. By default they are the extremes of the values.
        size: The width and height, if they are not those of the array's shape.
    """

    values: Data
    _: KW_ONLY
    region: Bounds | None = None
    bins: int = 128
    range: Range | None = None
    size: Sequence[int] | None = None


@dataclass(slots=True, eq=False)
class Profile:
    """For `Frame.plot`: the values of a 2D array along a line. The middle of the first cell is (0.5, 0.5)."""

    values: Data
    start: Vector
    end: Vector
    size: Sequence[int] | None = None
