"""Between NumPy's arrays and the bytes that a device takes. Nothing here changes a number but to round it."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import invalid

if TYPE_CHECKING:
    import pyopencl.array

Shape: TypeAlias = tuple[int, ...]
Bytes: TypeAlias = NDArray[np.uint8]
RowSource: TypeAlias = Callable[[int, int], ArrayLike]
"""Returns the rows from `start` up to `stop`, along the first axis."""

_KINDS = {
    "i": "signed_integer",
    "u": "unsigned_integer",
    "b": "unsigned_integer",
    "f": "floating",
    "c": "floating",
}


class Sliceable(Protocol):
    """An array that is read by slicing, such as a np.memmap, an h5py data set or a Zarr array."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> Any: ...
    def __getitem__(self, key: Any, /) -> Any: ...


def is_opencl_array(value: object) -> TypeGuard[pyopencl.array.Array]:
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(value, module.Array)


def is_lazy(data: object) -> bool:
    """Whether `data` is an array that lies in a file or a store, and may be larger than memory."""
    if isinstance(data, np.ndarray):
        # The copy of a np.memmap is one too, but maps nothing.
        return getattr(data, "_mmap", None) is not None
    # Tandem's chunked buffers have these attributes as well, and so do xarray's arrays in memory.
    is_here = hasattr(data, "_elements") or (hasattr(data, "coords") and getattr(data, "chunks", None) is None)
    return not is_here and all(hasattr(data, name) for name in ("chunks", "shape", "dtype"))


def device_dtype(name: str, dtype: DTypeLike) -> np.dtype[Any]:
    """`dtype` in this machine's byte order. It refuses one that no kernel can take."""
    found = np.dtype(dtype)
    for field in found.base.names or ():
        device_dtype(name, found.base[field])
    is_number = found.base.kind in _KINDS and found.base.itemsize <= (16 if found.base.kind == "c" else 8)
    if not (is_number or found.base.names) or found.itemsize == 0:
        raise invalid(name, f"'{name}' cannot hold {found}. A device takes numbers of up to 64 bits, and records.")
    return found.newbyteorder("=")


def layout(name: str, shape: int | Shape, dtype: DTypeLike) -> tuple[Shape, np.dtype[Any]]:
    """A checked shape and type. The axes of a type such as (np.float32, 4) move to the shape."""
    checked = device_dtype(name, dtype)
    sides = tuple(map(operator.index, shape if isinstance(shape, tuple) else (shape,))) + checked.shape
    if not sides or sides[0] < 0 or min(sides[1:], default=1) < 1 or math.prod(sides) * checked.itemsize >= 2**62:
        raise invalid(name, f"'{name}' cannot have the shape {sides}.")
    return sides, checked.base


def vector_of(dtype: np.dtype[Any]) -> np.dtype[Any] | None:
    """The type of the components, if `dtype` is a number, or a vector such as PyOpenCL's float4."""
    if dtype.names is None:
        return np.dtype(f"f{dtype.itemsize // 2}") if dtype.kind == "c" else dtype
    first = dtype[0]
    packed = np.dtype([(name, first) for name in dtype.names])
    fields: Any = dtype.fields
    is_vector = dtype.itemsize == packed.itemsize and all(
        fields[name][:2] == (first, place * first.itemsize) for place, name in enumerate(dtype.names)
    )
    return first if is_vector and dtype.names[:2] in (("x", "y"), ("s0", "s1")) and first.kind in "iuf" else None


def value_type(dtype: np.dtype[Any], width: int = 1) -> _native.ValueType:
    """The type of an element that is `width` times `dtype`."""
    scalar = vector_of(dtype.base)
    if scalar is None:
        return _native.ValueType("structure", 0, dtype.itemsize * width)
    return _native.ValueType(_KINDS[scalar.kind], scalar.itemsize, dtype.itemsize * width)


def has_vectors(shape: Shape, dtype: np.dtype[Any]) -> bool:
    """Whether the last axis is taken for the components of vectors, unless the use says otherwise."""
    return len(shape) > 1 and shape[-1] <= 4 and dtype.kind in "biuf"


def as_array(name: str, data: object) -> NDArray[Any]:
    """`data` as a NumPy array, with NaN for what a masked array hides."""
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        if data.dtype.kind not in "fc":
            raise invalid(name, f"'{name}' has masked values, which only floats can mark. Use its `filled` method.")
        return np.asarray(data.filled(np.nan))
    if is_opencl_array(data):
        if not data.flags.forc:
            raise invalid(name, "a PyOpenCL array must have no gaps between its elements.")
        return np.asarray(data.get())
    try:
        return np.asarray(data)
    except ValueError as error:
        raise invalid(name, f"the data for '{name}' is no array: {error}") from None


def convert(name: str, data: object, dtype: np.dtype[Any]) -> NDArray[Any]:
    """`data` as a C-ordered array of `dtype`. It refuses a number that would change by more than rounding."""
    if dtype.names is not None and isinstance(data, list | tuple | int | float):
        try:
            return np.array(data, dtype)
        except (ValueError, TypeError, OverflowError) as error:
            raise invalid(name, f"'{name}' takes records with the fields {dtype.names}: {error}") from None
    given = as_array(name, data)
    if dtype == np.uint64 and given.dtype.kind == "f" and isinstance(data, list | tuple):
        # NumPy makes floats of a list whose integers lie on both sides of 2**63.
        exact = np.array(data, object)
        if all(isinstance(number, int) and 0 <= number < 2**64 for number in exact.flat):
            return exact.astype(dtype)
    if given.dtype == dtype:
        return np.asarray(given, order="C")
    if dtype.names is not None:
        # NumPy itself would assign the fields by their places.
        if set(given.dtype.names or ()) != set(dtype.names):
            raise invalid(name, f"'{name}' takes records with the fields {dtype.names}, not {given.dtype}.")
        records = np.zeros(given.shape, dtype)
        for field in dtype.names:
            if given.dtype[field].shape != dtype[field].shape:
                raise invalid(name, f"the field '{field}' of '{name}' takes {dtype[field]}, not {given.dtype[field]}.")
            records[field] = convert(name, given[field], dtype[field].base)
        return records
    if given.dtype.kind not in ("biufc" if dtype.kind == "c" else "biuf"):
        raise invalid(name, f"'{name}' takes {dtype}, not {given.dtype}.")
    with np.errstate(all="ignore"):
        converted = given.astype(dtype, order="C")
    if not np.can_cast(given.dtype, dtype):
        lost = np.isinf(converted) & ~np.isinf(given) if dtype.kind in "fc" else converted != given
        if lost.any():
            raise invalid(name, f"'{name}' takes {dtype}, which cannot hold {given[lost].flat[0]}.")
    return converted


def bytes_of(array: NDArray[Any]) -> Bytes:
    """The memory of a C-ordered array."""
    return array.reshape(-1).view(np.uint8)


def byte_source(name: str, source: RowSource, shape: Shape, dtype: np.dtype[Any]) -> Callable[[int, int], Bytes]:
    """Makes `source` answer for a range of bytes."""
    row_bytes = math.prod(shape[1:]) * dtype.itemsize

    def read(offset: int, size: int) -> Bytes:
        start, stop = offset // row_bytes, -(-(offset + size) // row_bytes)
        rows = convert(name, source(start, stop), dtype)
        if rows.shape != (wanted := (stop - start, *shape[1:])):
            raise invalid(name, f"the source of '{name}' returned the shape {rows.shape} in place of {wanted}.")
        return bytes_of(rows)[offset - start * row_bytes :][:size]

    return read


def pixels_of(picture: _native.Picture) -> Bytes:
    return np.frombuffer(picture.pixels(), np.uint8).reshape(picture.height, picture.width, 4)
