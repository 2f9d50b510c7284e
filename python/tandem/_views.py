"""The views that show data. Each has the fields of the C++ struct of its name, with a string for an enumerator."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._colors import Color, ColorBy, Mapped
from ._types import Bounds, Count, Data, Number, Paint, Switch, Vector

if TYPE_CHECKING:
    from ._native import GlScope, Projection, Shader
    from ._numbers import Sliceable
    from ._parameters import Parameter
    from ._sources import PointCloud, PointSource, Scan, VolumeSource

Minify: TypeAlias = Literal["average", "maximum"]
Primitive: TypeAlias = Literal["points", "lines", "line_strip", "triangles", "triangle_strip"]
Voxels: TypeAlias = "Data | Grid | Scan | VolumeSource | Sliceable | str | os.PathLike[str]"


class View:
    """What `Viewport.draw` takes."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Points(View):
    """A sphere, spot or dot at each position.

    Attributes:
        positions: Two or three coordinates for each point. A fourth is ignored.
        count: How many to draw. By default, all.
        radius: In world units. At zero, points are a few pixels wide at any distance.
        radii: A radius for each point, times `radius` if that is given.
        style: "dots" are the fastest, and suit data beyond the budget. "automatic" is "spheres" for a shared
            buffer or an array of the host, and otherwise "dots".
        brightness: The light in the middle of a glowing point.
    """

    positions: Data
    _: KW_ONLY
    count: Count | None = None
    radius: Number = 0.0
    radii: Data | None = None
    color: Paint | None = None
    style: Literal["automatic", "spheres", "glow", "dots"] | Parameter[str] = "automatic"
    brightness: Number = 1.0


@dataclass(slots=True, eq=False)
class Lines(View):
    """Segments or strips, `width` pixels wide.

    Attributes:
        indices: Into `positions`. Without them the positions are taken in order.
        strip_length: Each run of this many vertices is one connected line.
        offsets: For lines of unequal length, the vertex at which each starts.
    """

    positions: Data
    _: KW_ONLY
    indices: Data | None = None
    count: Count | None = None
    strip_length: int = 2
    offsets: Data | None = None
    width: Number = 1.5
    color: Paint | None = None


@dataclass(slots=True, eq=False)
class Mesh(View):
    """Lit triangles.

    Attributes:
        indices: Into `positions`, three to a triangle. Without them the positions are taken in order.
        normals: One for each position. Without them the triangles look flat.
        count: How many corners to draw. By default, all.
    """

    positions: Data
    _: KW_ONLY
    indices: Data | None = None
    normals: Data | None = None
    count: Count | None = None
    color: Paint | None = None


@dataclass(slots=True, eq=False)
class Arrows(View):
    """A solid arrow from each position, as long as its vector times `scale`."""

    positions: Data
    vectors: Data
    _: KW_ONLY
    count: Count | None = None
    scale: Number = 1.0
    thickness: Number = 0.09
    color: Paint | None = None


@dataclass(slots=True, eq=False)
class Field(Mapped, View):
    """A 2D array on a plane. Cell [y, x] covers the unit square at (x, y). It also has the fields of Mapped.

    Attributes:
        values: (height, width) numbers, or vectors along a third axis.
        colors: In place of `values`, (height, width) colours: three or four floats, or integers up to 255.
        size: The width and height, if they are not those of the array's shape.
        origin, x_step, y_step: The first cell's outer corner, and the edges of a cell.
        minify: What a pixel shows of several cells.
    """

    values: Data | None = None
    _: KW_ONLY
    colors: Data | None = None
    size: Sequence[int] | None = None
    interpolate: Switch = True
    origin: Vector = (0.0, 0.0, 0.0)
    x_step: Vector = (1.0, 0.0, 0.0)
    y_step: Vector = (0.0, 1.0, 0.0)
    minify: Minify = "average"
    opacity: Number = 1.0


@dataclass(slots=True, eq=False)
class Exposure(View):
    """Linear light that fills the viewport: (height, width, 4) sums of red, green, blue and their weight."""

    light: Data
    _: KW_ONLY
    size: Sequence[int] | None = None
    stops: Number = 0.0
    tone_map: Literal["filmic", "reinhard", "clip"] | Parameter[str] = "filmic"


@dataclass(slots=True, eq=False)
class Grid:
    """Voxels that may change in every frame, with their place in the world.

    Attributes:
        values: (depth, height, width) numbers, or vectors along a further axis.
        size: The width, height and depth, if they are not those of the array's shape.
        spacing, origin: A voxel's edges, and the first voxel's outer corner, along x, y and z.
    """

    values: Data
    _: KW_ONLY
    size: Sequence[int] | None = None
    spacing: Vector = (1.0, 1.0, 1.0)
    origin: Vector = (0.0, 0.0, 0.0)


@dataclass(slots=True, eq=False)
class Volume(Mapped, View):
    """Voxels, drawn by casting rays. It also has the fields of Mapped, and its `map` is "inferno" by default.

    Attributes:
        data: A Grid or its values. Or a volume of any size: a Scan, a source, a path, or an array in a file.
        mode: Samples "blend", or a ray shows its "maximum", or the "surface" at `level`, in `color`.
        opacity: Pairs of a place in the range, from 0 to 1, and the opacity there.
        transfer: Pairs of a value and a colour with its alpha. They replace `map`, `range` and `opacity`.
        density: How much light an opacity of 1 absorbs.
        shading: From 0, for none, to 1.
        clip: The part that is drawn, in shares of the volume's own axes.
        additive: For channels in the mode "maximum", whose colours then add up.
    """

    data: Voxels
    _: KW_ONLY
    mode: Literal["blend", "maximum", "surface"] | Parameter[str] = "blend"
    opacity: Sequence[Sequence[Number]] = ()
    transfer: Sequence[tuple[float, Color]] | str | None = None
    density: Number = 100.0
    level: Number | None = None
    shading: Number = 1.0
    clip: Bounds = ((0, 0, 0), (1, 1, 1))
    color: Color | None = None
    surface_opacity: Number = 1.0
    additive: bool = False


@dataclass(slots=True)
class WorldPlane:
    """A plane in the world."""

    point: Vector
    normal: Vector


@dataclass(slots=True, eq=False)
class Slice(Mapped, View):
    """A plane through voxels. It also has the fields of Mapped.

    Attributes:
        data: What a Volume takes.
        normal, position: The plane's direction in the volume's own axes, and its place along that, from 0 to 1.
        plane: A plane in the world, in place of those two.
    """

    data: Voxels
    _: KW_ONLY
    normal: Vector = (0.0, 0.0, 1.0)
    position: Number = 0.5
    plane: WorldPlane | None = None
    interpolate: Switch = True
    clip: Bounds = ((0, 0, 0), (1, 1, 1))
    minify: Minify = "average"
    opacity: Number = 1.0
    additive: bool = False


@dataclass(slots=True, eq=False)
class Cloud(Mapped, View):
    """Points of any number, with levels of detail. It also has the fields of Mapped.

    Attributes:
        points: A PointCloud, a source, a path, or an array of positions that does not change.
        point_size: At 1, neighbours just close the gaps between them.
        eye_dome: The strength of the shading that shows shape.
        hidden_classes, box: Points of these classes, or outside this box, are left out.
    """

    points: PointCloud | PointSource | Sliceable | str | os.PathLike[str]
    _: KW_ONLY
    color: Literal["automatic", "rgb", "height", "intensity", "classification"] | Parameter[str] = "automatic"
    point_size: Number = 1.0
    eye_dome: Number = 1.0
    opacity: Number = 1.0
    hidden_classes: Sequence[int] = ()
    box: Bounds | None = None


@dataclass(slots=True, eq=False)
class Streamlines(View):
    """Lines that follow a field of vectors.

    Attributes:
        data: A Grid or its values: two or three axes of voxels, and then one of components.
        seeds: Where the lines start. Without them, `seed_count` are spread evenly.
        length: The farthest that a line runs each way. By default, the grid's diagonal.
    """

    data: Grid | Data
    _: KW_ONLY
    seeds: Data | None = None
    seed_count: int | Parameter[int] = 128
    length: Number | None = None
    direction: Literal["both", "forward", "backward"] = "both"
    width: Number = 1.5
    color: Color | ColorBy | None = None


@dataclass(slots=True, eq=False)
class GridArrows(View):
    """Arrows from every `stride`-th voxel of what Streamlines take. By default, stride and scale suit the data."""

    data: Grid | Data
    _: KW_ONLY
    stride: int | Parameter[int] = 0
    scale: Number | None = None
    thickness: Number = 0.09
    color: Color | ColorBy | None = None


@dataclass(slots=True)
class AmbientOcclusion(View):
    """Darkens creases and hollows, within `reach` of the viewport's height, so that shapes can be read."""

    strength: Number = 1.0
    reach: Number = 0.12


@dataclass(slots=True, eq=False)
class Shaded(View):
    """One draw call with GLSL of your own.

    Attributes:
        attributes, buffers, textures: The vertex inputs, storage blocks and samplers, each numbered from 0.
        uniforms: By name: ints, floats, sequences of either, 4 by 4 matrices, or colours such as "#ff8800".
        bounds: What the camera should show at first. By default, the extent of attribute 0.
    """

    shader: Shader
    _: KW_ONLY
    primitive: Primitive = "triangles"
    count: Count | None = None
    instances: Count = 1
    attributes: Sequence[Data] = ()
    buffers: Sequence[Data] = ()
    textures: Sequence[Data] = ()
    uniforms: Mapping[str, object] | None = None
    blend: bool = False
    bounds: Bounds | None = None
    depth_write: bool | None = None
    cull: Literal["none", "back", "front"] = "none"


@dataclass(slots=True, eq=False)
class Glyphs(View):
    """A shape of `vertices` vertices at each position, from a shader that includes <tandem/glyph.glsl>.

    Attributes:
        attributes: Further inputs for each glyph, at locations 2, 3 and so on.
        reach: How far a glyph may extend from its position.
    """

    shader: Shader
    positions: Data
    _: KW_ONLY
    vertices: int
    primitive: Primitive = "triangles"
    attributes: Sequence[Data] = ()
    count: Count | None = None
    color: Paint | None = None
    uniforms: Mapping[str, object] | None = None
    reach: Number = 0.0


@dataclass(slots=True, eq=False)
class GlCalls(View):
    """Any GL calls, as through PyOpenGL. `draw` runs when the frame ends, perhaps more than once."""

    draw: Callable[[GlScope, Projection], object]
    _: KW_ONLY
    bounds: Bounds | None = None
    blend: bool = False
