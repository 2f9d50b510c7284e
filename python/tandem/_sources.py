"""Volumes, points and meshes of any size, from files and from arrays."""

from __future__ import annotations

import math
import os
import time as clock
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _exit, _native
from ._colors import Rgba
from ._errors import invalid
from ._numbers import Bytes, Sliceable, as_array, bytes_of, convert, device_dtype, is_lazy
from ._tiles import Box, ReadBox, tiled

if TYPE_CHECKING:
    from typing_extensions import TypeIs

PathLike: TypeAlias = str | os.PathLike[str]

POINT_RECORD = np.dtype(
    {
        "names": ["position", "color", "intensity", "classification"],
        "formats": [(np.float64, 3), (np.float32, 3), np.float64, np.uint8],
        "offsets": _native.point_record_offsets(),
        "itemsize": _native.point_record_bytes,
    }
)


def is_path(value: object) -> TypeIs[PathLike]:
    return isinstance(value, str | os.PathLike)


def sliceable(name: str, data: object) -> Sliceable:
    _exit.finish_first()
    return data if is_lazy(data) else as_array(name, data)  # type: ignore[return-value]


class VolumeSource:
    """Voxels that are read box by box, from an array or from `open_volume`.

    Args:
        array: A NumPy array, a np.memmap, an h5py data set or a Zarr array. Several threads read it, when they
            need it, so it must not change.
        axes: A letter for each of its axes, of "tczyx": time, channel and space. Two or three axes are "yx" or
            "zyx" by default.
        spacing, origin: The distance between voxels, and the centre of the first, along x, y and z.
        length_unit: The unit of those, such as "mm".
        missing: Numbers that mark missing voxels. NaN always does.
        is_labels: Whether the values number regions, as in a segmentation.
    """

    def __init__(
        self,
        array: Sliceable | ArrayLike,
        *,
        axes: str | None = None,
        spacing: Sequence[float] = (1.0, 1.0, 1.0),
        origin: Sequence[float] = (0.0, 0.0, 0.0),
        length_unit: str = "",
        missing: Sequence[float] = (),
        is_labels: bool = False,
        name: str = "array",
    ) -> None:
        data = sliceable(name, array)
        order = "zyx"[-len(data.shape) :] if axes is None else axes
        if len(order) != len(data.shape) or len(set(order) & set("tczyx")) != len(order) or len(order) < 2:
            raise invalid(name, f"'{name}' is {data.shape}. Name each axis, as in VolumeSource(array, axes='tzyx').")
        dtype = np.dtype(np.uint8) if data.dtype == np.bool_ else device_dtype(name, data.dtype)
        if dtype.kind not in "iuf":
            raise invalid(name, f"'{name}' holds {dtype}, and a volume takes real numbers.")
        if not (len(spacing) in (2, 3) and len(origin) in (2, 3)):
            raise invalid(name, "`spacing` and `origin` each have an x, a y and perhaps a z.")
        spacing, origin = (*spacing, 1.0)[:3], (*origin, 0.0)[:3]
        sides = dict(zip(order, data.shape, strict=True))
        spatial = [letter for letter in order if letter in "zyx"]
        to_zyx = [spatial.index(letter) for letter in "zyx" if letter in spatial]

        def read_box(box: Box, channel: int, time: int) -> NDArray[Any]:
            keys: dict[str, int | slice] = {"c": channel, "t": time}
            keys |= {letter: slice(span.start, span.stop) for letter, span in zip("zyx", box, strict=True)}
            values = as_array(name, data[tuple(keys[letter] for letter in order)])
            return convert(name, values.transpose(to_zyx), dtype).reshape([len(span) for span in box])

        # A size that an int cannot hold is left for Tandem's own limit to refuse.
        size = [min(sides.get(letter, 1), 2**31 - 1) for letter in "xyz"]
        reader: ReadBox = read_box
        chunks = getattr(data, "chunksize", getattr(data, "chunks", None))
        if isinstance(chunks, tuple) and all(isinstance(side, int) for side in chunks) and min(size) > 0:
            chunk = dict(zip(order, chunks, strict=True))
            reader = tiled(read_box, size[::-1], [chunk.get(letter, 1) for letter in "zyx"], dtype)

        def read(low: Sequence[int], high: Sequence[int], channel: int, time: int) -> Bytes:
            return bytes_of(reader(tuple(map(range, low, high))[::-1], channel, time))

        channels, times = sides.get("c", 1), sides.get("t", 1)
        is_labels = is_labels or data.dtype == np.bool_
        self._source = _native.VolumeSource.from_python(
            name, size, dtype.name, channels, times, spacing, origin, length_unit, missing, bool(is_labels), read
        )

    @property
    def info(self) -> _native.VolumeInfo:
        """Its size, type, place, units, channels and time steps."""
        return self._source.info()

    def read(
        self, *region: slice, channel: int = 0, time: int = 0, level: int = 0, stored: bool = False
    ) -> NDArray[Any]:
        """Returns the values of a box, with the axes z, y and x.

        Args:
            region: Slices along z, y and x, with no step. By default, all.
            level: 1 and on are the source's own coarser copies.
            stored: Returns the numbers as they are stored. Otherwise, if the source has a slope, an intercept or
                marks for missing voxels, they become floats with those applied, and NaN where missing.
        """
        info = self.info
        keys = (*region, *[slice(None)] * (3 - len(region)))
        if len(keys) > 3 or not all(isinstance(key, slice) and key.step in (None, 1) for key in keys):
            raise invalid(info.name, "a region of a volume is up to three slices with no step.")
        spans = [range(side)[key] for side, key in zip(self._source.size(level)[::-1], keys, strict=True)]
        numbers = np.empty([len(span) for span in spans], info.type)
        if numbers.size:
            low, high = [span.start for span in spans[::-1]], [span.stop for span in spans[::-1]]
            self._source.read(low, high, channel, time, level, bytes_of(numbers))
        if stored or (info.slope == 1 and info.intercept == 0 and not info.missing):
            return numbers
        values = (numbers * np.float64(info.slope) + info.intercept).astype(np.result_type(numbers.dtype, np.float32))
        values[np.isin(numbers, info.missing)] = np.nan
        return values

    def __repr__(self) -> str:
        return f"<tandem.VolumeSource {self.info.name!r}, {self.info.size[::-1]} of {self.info.type}>"


class Scan:
    """One channel and time step of a volume of any size, for a Volume or a Slice.

    Its pyramid is built in the background. Its bricks are managed memory of the App that draws it, and are
    read from the source when a picture needs them.
    """

    def __init__(self, source: VolumeSource | Sliceable | PathLike, *, channel: int = 0, time: int = 0) -> None:
        if not isinstance(source, VolumeSource):
            source = open_volume(source) if is_path(source) else VolumeSource(source)
        self.source = source
        self._selection = channel, time
        self._scan = source._source.scan(channel, time)
        self._app: object = None

    def _for_app(self, app: object) -> _native.Scan:
        if self._app not in (None, app):
            self._scan = self.source._source.scan(*self._selection)
        self._app = app
        return self._scan

    @property
    def progress(self) -> float:
        """How much of the pyramid is built, from 0 to 1."""
        return self._scan.progress()

    @property
    def value_range(self) -> tuple[float, float] | None:
        """The least and the greatest of the values that have been read so far."""
        return self._scan.value_range()

    def wait(self, timeout: float = math.inf) -> bool:
        """Waits for the pyramid, for up to `timeout` seconds, and returns whether it is built."""
        deadline = clock.monotonic() + timeout
        # Short waits let Ctrl-C through.
        while not self._scan.wait(max(0.0, min(0.1, deadline - clock.monotonic()))):
            if clock.monotonic() >= deadline:
                return False
        return True

    def value_at(self, x: int, y: int, z: int) -> float | None:
        """One voxel's value, or None if it is missing, lies outside, or the pyramid is not built yet."""
        return self._scan.value_at((x, y, z))

    def fitted_transfer(
        self, preset: Literal["automatic", "tissue", "bone", "x_ray", "fire", "diverging"] = "automatic"
    ) -> list[tuple[float, Rgba]]:
        """A `transfer` for a Volume, fitted to the values that have been read so far."""
        return self._scan.fitted_transfer(preset)


class PointSource:
    """Points that are read piece by piece, from arrays or from `open_points`.

    Args:
        positions: (count, 3) or (count, 2) coordinates, in any array that a VolumeSource takes.
        color: (count, 3) channels, which count to 1, 255 or 65535.
        intensity, classification: A number for each point.
    """

    def __init__(
        self,
        positions: Sliceable | ArrayLike,
        *,
        color: Sliceable | ArrayLike | None = None,
        intensity: Sliceable | ArrayLike | None = None,
        classification: Sliceable | ArrayLike | None = None,
        name: str = "array",
    ) -> None:
        given = {"position": positions, "color": color, "intensity": intensity, "classification": classification}
        columns = {field: sliceable(name, data) for field, data in given.items() if data is not None}
        count = (*columns["position"].shape, 0)[0]
        for field, column in columns.items():
            wanted = (count, *POINT_RECORD[field].shape)
            if tuple(column.shape) != wanted and (field, tuple(column.shape)) != ("position", (count, 2)):
                raise invalid(name, f"the {field} of '{name}' has the shape {column.shape} in place of {wanted}.")

        def read(begin: int, end: int) -> Bytes:
            records = np.zeros(end - begin, POINT_RECORD)
            for field, column in columns.items():
                values = convert(name, column[begin:end], POINT_RECORD[field].base)
                records[field][(slice(None), *map(slice, values.shape[1:]))] = values
            return bytes_of(records)

        self._source = _native.PointSource.from_python(
            name, count, "color" in columns, "intensity" in columns, "classification" in columns, read
        )

    @property
    def info(self) -> _native.PointSourceInfo:
        """Which fields the points have."""
        return self._source.info()

    @property
    def notes(self) -> list[str]:
        """Sentences that the user should see, such as what was assumed, or that points were left out."""
        return self._source.notes()

    def pieces(self) -> Iterator[NDArray[np.void]]:
        """Reads the points, some at a time, as records of "position", "color", "intensity" and "classification"."""
        for piece in range(self._source.piece_count()):
            yield np.frombuffer(self._source.read_piece(piece), POINT_RECORD)

    def read(self) -> NDArray[np.void]:
        """Reads all the points, as such records."""
        return np.concatenate([np.empty(0, POINT_RECORD), *self.pieces()], dtype=POINT_RECORD)

    def __repr__(self) -> str:
        return f"<tandem.PointSource {self.info.name!r}>"


class PointCloud:
    """Points of any number, for a Cloud. They load in the background into the App that draws them."""

    def __init__(self, source: PointSource | Sliceable | PathLike) -> None:
        if not isinstance(source, PointSource):
            source = open_points(source) if is_path(source) else PointSource(source)
        self.source = source
        self._cloud = source._source.cloud()
        self._app: object = None

    def _for_app(self, app: object) -> _native.PointCloud:
        if self._app not in (None, app):
            self._cloud = self.source._source.cloud()
        self._app = app
        return self._cloud

    @property
    def count(self) -> int:
        """How many points have been loaded."""
        return self._cloud.size()

    @property
    def progress(self) -> float:
        """How much has been loaded, from 0 to 1."""
        return self._cloud.progress()

    @property
    def up(self) -> str:
        """The axis that points up, for `Camera.up`."""
        return self._cloud.up()

    def nearest(self, position: Sequence[float]) -> np.void | None:
        """The record of the loaded point that is nearest to a position, such as a Pick's."""
        return next(iter(np.frombuffer(self._cloud.nearest(position), POINT_RECORD)), None)


@dataclass(slots=True, eq=False)
class TriangleMesh:
    """The triangles of a file, with fields for those of a Mesh. It may lack normals and colours."""

    positions: NDArray[np.float64]
    indices: NDArray[np.uint32]
    normals: NDArray[np.float32] | None
    color: NDArray[np.uint8] | None
    notes: list[str]


def open_volume(
    path: PathLike,
    *,
    part: str = "",
    raw: str = "",
    spacing: Sequence[float] | None = None,
    missing: Sequence[float] = (),
) -> VolumeSource:
    """Opens a volume in any format that Tandem reads. The keywords are the viewer's flags of the same names."""
    source = VolumeSource.__new__(VolumeSource)
    source._source = _native.VolumeSource.open(Path(path), raw, spacing, missing, part)
    return source


def open_points(
    path: PathLike,
    *,
    part: str = "",
    columns: str = "",
    decimal_mark: Literal[".", ","] | None = None,
    is_geographic: bool | None = None,
) -> PointSource:
    """Opens points in any format that Tandem reads, or a folder of tiles.

    Args:
        columns: The meaning of each column of a table, such as "id,x,y,z".
        is_geographic: Whether x and y are longitude and latitude, whatever the file suggests.
    """
    source = PointSource.__new__(PointSource)
    source._source = _native.PointSource.open(Path(path), columns, decimal_mark, part, is_geographic)
    return source


def open_mesh(path: PathLike) -> TriangleMesh:
    """Reads the whole of an OBJ, STL, PLY or glTF file."""
    origin, positions, normals, colors, indices, notes = _native.open_mesh(Path(path))
    return TriangleMesh(
        np.frombuffer(positions, np.float32).reshape(-1, 3) + np.array(origin),
        np.frombuffer(indices, np.uint32).reshape(-1, 3),
        np.frombuffer(normals, np.float32).reshape(-1, 3) if normals else None,
        np.frombuffer(colors, np.uint8).reshape(-1, 4) if colors else None,
        notes,
    )


def kind_of(path: PathLike, part: str = "") -> str:
    """Says which of the three openers a file needs: "volume", "points" or "mesh"."""
    return _native.kind_of(Path(path), part)
