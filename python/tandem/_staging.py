"""Brings what the fields of a view hold onto the device."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._allocation import Allocator
from ._errors import invalid
from ._memory import Array, Buffer, SharedBuffer
from ._numbers import as_array, convert, is_lazy, is_opencl_array
from ._parameters import Parameter
from ._sources import PointCloud, Scan, VolumeSource, is_path
from ._views import Grid

_T = TypeVar("_T")
_NAME = "array of the host"
_AXES = {"2d": 2, "3d": 3}


class Staging:
    """What it makes for a view is kept for as long as each frame asks for it again."""

    def __init__(self, app: Allocator) -> None:
        self._app = app
        self._now: dict[Hashable, tuple[object, Any]] = {}
        self._before: dict[Hashable, tuple[object, Any]] = {}
        self._uploads = 0
        self._token = object()
        self._has_warned = False

    def end_frame(self) -> None:
        self._before, self._now, self._uploads = self._now, {}, 0

    def clear(self) -> None:
        self._before, self._now = {}, {}

    def resolve(self, value: object, role: str, layout: str = "list") -> object:
        """What the native module makes a field from.

        The roles "values", "colors" and "indices" give an Array and its size along x, y and z. `layout` then says
        which axes count elements: all for "numbers", two for "2d", three for "3d", all but the last for "flow",
        and for "list" all but a last one that makes vectors.
        """
        if role == "uniform":
            return _uniform(value)
        if role == "count":
            return _counter(value)
        if role == "cloud":
            cloud = value if isinstance(value, PointCloud) else self._loaded(PointCloud, value)
            return cloud._for_app(self._token)
        if role == "voxels" and (is_path(value) or is_lazy(value) or isinstance(value, Scan | VolumeSource)):
            scan = value if isinstance(value, Scan) else self._loaded(Scan, value)
            return scan._for_app(self._token)
        if role in ("voxels", "grid"):
            return value if isinstance(value, Grid) else Grid(value)  # type: ignore[arg-type]

        array = self._on_device(value, role, is_managed=layout in ("3d", "flow"))
        axes = _AXES.get(layout)
        if layout == "numbers" or (layout == "3d" and len(array.shape) == 2):
            axes = len(array.shape)
        elif layout == "flow":
            axes = len(array.shape) - (array.dtype.kind in "biuf")
        elements, sides = array._elements(axes)
        has_size = layout in ("2d", "3d", "flow") and len(sides) in (2, 3)
        return elements, (*sides[::-1], 1)[:3] if has_size else (0, 0, 0)

    def _kept(self, key: Hashable, owner: object, make: Callable[[], _T]) -> _T:
        """Keeping `owner` keeps any address in `key` from being used for something else."""
        entry: Any = self._now.get(key) or self._before.pop(key, None) or (owner, make())
        self._now[key] = entry
        made: _T = entry[1]
        return made

    def _loaded(self, kind: Callable[[Any], _T], value: object) -> _T:
        return self._kept((id(kind), _identity(value)), value, lambda: kind(value))

    def _on_device(self, value: object, role: str, is_managed: bool) -> Array:
        if isinstance(value, Array):
            return value
        if is_opencl_array(value):
            sharing = self._app._sharing
            if sharing.is_in_context(value):
                array = sharing.stable_copy_if_needed(value)
                sharing.await_writes(array)
                key = (getattr(array.base_data, "int_ptr", None), array.shape, array.strides, array.dtype)
                return self._kept(key, array, lambda: sharing.borrow(array))
            if not self._has_warned:
                self._has_warned = True
                warnings.warn(
                    "a PyOpenCL array of another context is copied through the host in each frame. Make it on "
                    "`app.queue`, or give the App its queue.",
                    RuntimeWarning,
                    stacklevel=4,
                )
        return self._uploaded(_drawable(as_array(_NAME, value), role), is_managed)

    def _uploaded(self, values: NDArray[Any], is_managed: bool) -> Array:
        self._uploads += 1
        create: Callable[..., Buffer | SharedBuffer] = self._app.buffer if is_managed else self._app.shared_buffer
        key = (self._uploads, values.shape, values.dtype, is_managed)
        buffer = self._kept(key, None, lambda: create(f"{_NAME} {self._uploads}", values.shape, values.dtype))
        buffer.write(values)
        return buffer


def _identity(data: Any) -> Hashable:
    """It is equal for the new objects that `file["name"]` or `series[time]` give in each frame."""
    if is_path(data):
        return os.fspath(data)
    if isinstance(data, np.ndarray):
        return data.ctypes.data, data.shape, data.strides, data.dtype
    if hasattr(data, "store_path"):
        return id(data.store), data.path
    return getattr(data, "id", id(data))


def _drawable(values: NDArray[Any], role: str) -> NDArray[Any]:
    """Converts the types that NumPy favours and views do not take, such as integers of 64 bits."""
    if role == "indices":
        return convert("indices", values, np.dtype(np.uint32))
    # Whole numbers up to 1 mean what they do in a single colour, unless they are bytes.
    is_share = values.dtype.kind == "f" or (values.ndim > 1 and values.dtype not in (np.uint8, np.uint32))
    if role == "colors" and is_share and values.dtype.kind in "biuf":
        if not (values > 1.001).any():
            return convert("colors", values, np.dtype(np.float32))
        if values.dtype.kind == "f":
            raise invalid("colors", "colours that are floats run from 0 to 1. To map values, use tandem.ColorBy.")
    if role == "colors" and values.ndim > 1 and values.shape[-1] in (3, 4) and values.dtype != np.uint32:
        rgba = np.full((*values.shape[:-1], 4), 255, np.uint8)
        rgba[..., : values.shape[-1]] = convert("colors", values, rgba.dtype)
        return rgba
    if values.dtype.kind in "iu" and values.dtype.itemsize == 8:
        return values.astype(np.float64)
    return values.astype(np.float32) if values.dtype.kind == "f" and values.dtype.itemsize == 2 else values


def _counter(value: object) -> _native.Memory:
    if not isinstance(value, Buffer | SharedBuffer) or value.dtype not in (np.int32, np.uint32):
        raise invalid("count", "a count is a whole number from 0 on, or a buffer of 32-bit integers.")
    return value._memory


def _uniform(value: object) -> tuple[str, object]:
    """Its type in GLSL, and its numbers. A matrix is given by rows, and returned by columns."""
    if isinstance(value, Parameter):
        value = value._number()
        if isinstance(value, tuple):
            return "color", value
    if isinstance(value, str):
        return "color", value
    numbers = as_array("uniform", value)
    if numbers.shape == (4, 4):
        return "mat4", numbers.T.tolist()
    if numbers.ndim == 0:
        return {"f": "float", "u": "uint"}.get(numbers.dtype.kind, "int"), numbers.item()
    return f"{'' if numbers.dtype.kind == 'f' else 'i'}vec{numbers.size}", numbers.tolist()
