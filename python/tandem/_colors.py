"""Colours, and the mapping of values to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from ._parameters import Parameter
    from ._types import Data, Number, Range

Rgba: TypeAlias = tuple[float, float, float, float]
Color: TypeAlias = "str | Sequence[float] | Parameter[Rgba]"
"""sRGB: "#rrggbb" or "#rrggbbaa", or three or four numbers from 0 to 1."""
MapName: TypeAlias = Literal["viridis", "magma", "inferno", "plasma", "cividis", "gray", "coolwarm", "icefire"]


@dataclass(slots=True)
class Colormap:
    """A colour map with more to it than a name or a list of colours.

    Attributes:
        colors: The name of a built-in map, or two or more evenly spaced colours.
        diverging: Centres the automatic range on zero.
        under, over, nan: Colours of their own for values under the range, over it, and NaN.
    """

    colors: MapName | Sequence[Color]
    _: KW_ONLY
    diverging: bool = False
    under: Color | None = None
    over: Color | None = None
    nan: Color | None = None


@dataclass(slots=True)
class SymLog:
    """A scale that is logarithmic on both sides of zero, and nearly linear within `threshold` of it."""

    threshold: float = 1.0


Scale: TypeAlias = Literal["linear", "log"] | SymLog


@dataclass(slots=True)
class Category:
    """A whole number that stands for a kind of thing. By default a palette gives its colour."""

    value: int
    name: str = ""
    color: Color | None = None


@dataclass(slots=True, kw_only=True, eq=False)
class Mapped:
    """The fields by which a view maps values to colours.

    Attributes:
        map: The name of a colour map, a list of colours, or a Colormap. By default it is "viridis".
        range: The values at the ends of the map. By default it follows the data.
        label: The title of the colour bar. Without one there is no bar.
        scale: How values are spaced along the map.
        categories: If there are any, values are whole numbers that are never blended.
        group: A frame's views that have the same name here share one range and one bar.
    """

    map: MapName | Sequence[Color] | Colormap | Parameter[str] | None = None
    range: Range | None = None
    label: str = ""
    scale: Scale | Parameter[str] = "linear"
    categories: Sequence[Category] = ()
    group: str = ""


@dataclass(slots=True, eq=False)
class ColorBy(Mapped):
    """Colours a view's elements through a map. It also has the fields of Mapped.

    Attributes:
        values: A number for each element, or a vector, of which the length counts. Streamlines and GridArrows
            take none, and map their speed.
        opacity: Multiplies the alpha of every colour.
    """

    values: Data | None = None
    _: KW_ONLY
    opacity: Number = 1.0
