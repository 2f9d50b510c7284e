"""Arrays on the device."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import invalid
from ._numbers import Shape, bytes_of, convert, device_dtype, has_vectors, value_type, vector_of

if TYPE_CHECKING:
    import pyopencl.array

    from ._opencl import Sharing

Priority: TypeAlias = Literal["low", "normal", "high"]
Access: TypeAlias = Literal["read", "read_write", "overwrite"]
Elements: TypeAlias = tuple[_native.Array, Shape]
"""What a view draws, and how many elements that has along each axis."""


class Array:
    """Data on the device that a view can draw.

    Attributes:
        name: What messages, the overlay and the report call it.
        shape: The length of each axis, the slowest first, as in NumPy.
        dtype: The type of its numbers or records.
    """

    def __init__(self, name: str, shape: Shape, dtype: np.dtype[Any], elements: Elements | None = None) -> None:
        self.name = name
        self.shape = shape
        self.dtype = dtype
        self._fixed_elements = elements

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<tandem.{type(self).__name__} {self.name!r}, {self.shape} of {self.dtype}>"

    def __getitem__(self, field: str) -> Array:
        """One field of each record, for a view: `particles["position"]`."""
        fields: Any = self.dtype.fields or {}
        if not isinstance(field, str) or field not in fields:
            known = f"Its fields are {self.dtype.names}" if fields else "It has no fields"
            raise invalid(self.name, f"'{self.name}' cannot be indexed by {field!r}. {known}. `read` gives values.")
        return self._narrowed(len(self.shape), fields[field][1], fields[field][0])

    def component(self, index: int) -> Array:
        """One component of each vector, for a view: `bodies.component(3)` is every w."""
        is_last_axis = has_vectors(self.shape, self.dtype)
        scalar = vector_of(self.dtype)
        if scalar is None or index < 0 or (not is_last_axis and scalar == self.dtype):
            raise invalid(self.name, f"'{self.name}' has no component {index}. Only vectors have any.")
        return self._narrowed(len(self.shape) - is_last_axis, index * scalar.itemsize, scalar)

    def _narrowed(self, axes: int, offset: int, dtype: np.dtype[Any]) -> Array:
        whole, sides = self._elements(axes)
        return Array(self.name, sides + dtype.shape, dtype.base, (whole.narrowed(offset, value_type(dtype)), sides))

    def _elements(self, axes: int | None) -> Elements:
        """Its first `axes` axes count elements, and a further one their components. None is the usual rule."""
        assert self._fixed_elements is not None
        return self._fixed_elements


class Memory(Array):
    """What buffers, images and the arrays of grids have in common. Operations take effect in their order."""

    def __init__(self, memory: _native.Memory, name: str, shape: Shape, dtype: np.dtype[Any], app: Sharing) -> None:
        super().__init__(name, shape, dtype)
        self._memory = memory
        self._sharing = app
        self._element = value_type(dtype, shape[-1] if has_vectors(shape, dtype) else 1)
        self._drawn: dict[int, Elements] = {}

    @property
    def nbytes(self) -> int:
        """Its size."""
        return math.prod(self.shape) * self.dtype.itemsize

    def read(self, start: int | None = None, stop: int | None = None) -> NDArray[Any]:
        """Waits for its contents, and returns them. `start` and `stop` choose rows, as in a slice."""
        rows = range(len(self))[start:stop]
        values = np.empty((len(rows), *self.shape[1:]), self.dtype)
        self._memory.read(self._offset_of(rows.start if rows else 0, len(rows)), bytes_of(values))
        return values

    def write(self, data: ArrayLike, start: int = 0) -> None:
        """Copies `data` to the rows from `start` on, converted to `dtype`."""
        values = convert(self.name, data, self.dtype)
        if values.ndim == 0 or values.shape[1:] != self.shape[1:] or not 0 <= start <= len(self) - len(values):
            raise invalid(self.name, f"'{self.name}' is {self.shape}, so {values.shape} does not fit at row {start}.")
        self._memory.write(self._offset_of(operator.index(start), len(values)), bytes_of(values))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError(f"'{self.name}' is on the device, so NumPy gets a copy.")
        return np.asarray(self.read(), dtype)

    def _offset_of(self, row: int, count: int) -> int:
        return row * math.prod(self.shape[1:]) * self.dtype.itemsize

    def _elements(self, axes: int | None) -> Elements:
        if self._fixed_elements is not None:
            return self._fixed_elements
        if axes is None or axes > len(self.shape):
            axes = len(self.shape) - has_vectors(self.shape, self.dtype)
        if axes not in self._drawn:
            components = self.shape[axes:]
            if len(components) > 1 or math.prod(components) > 4:
                raise invalid(self.name, f"'{self.name}' is {self.shape}, not {axes} axes of numbers or short vectors.")
            element = value_type(self.dtype, math.prod(components))
            self._drawn[axes] = self._memory.array(element, math.prod(self.shape[:axes])), self.shape[:axes]
        return self._drawn[axes]


class KernelMemory(Memory):
    """Memory that a kernel can take."""

    def __init__(self, memory: _native.Memory, name: str, shape: Shape, dtype: np.dtype[Any], app: Sharing) -> None:
        super().__init__(memory, name, shape, dtype, app)
        self._arg = memory.arg(self._element)


class Managed(KernelMemory):
    """Memory that Tandem moves between the device, the host and the disk, to keep within the budget."""

    @property
    def place(self) -> str:
        """Where its contents are: "zeros", "device", "packed", "host", "disk" or "source"."""
        return self._memory.place()

    def pin(self) -> None:
        """Restores it now, and keeps it on the device until `unpin`."""
        self._memory.pin()

    def unpin(self) -> None:
        """Lets it be evicted again."""
        self._memory.unpin()

    def set_priority(self, priority: Priority) -> None:
        """It is evicted only when nothing of a lower priority can be."""
        self._memory.set_priority(priority)

    def prefetch(self) -> bool:
        """Says that it is needed next. Returns whether it is now on the device or on its way."""
        return self._memory.prefetch()

    def evict(self) -> None:
        """Takes it off the device now, unless it is pinned or leased."""
        self._memory.evict()

    def discard(self) -> None:
        """Says that its contents are no longer needed. It reads as zeros, and nothing is written back."""
        self._memory.discard()


class _Linear(KernelMemory):
    def fill(self, value: ArrayLike) -> None:
        """Sets every element to `value`, which is a number, a record, or has the shape of the last axes."""
        pattern = convert(self.name, value, self.dtype)
        if pattern.shape != self.shape[len(self.shape) - pattern.ndim :]:
            raise invalid(self.name, f"'{self.name}' is {self.shape}, which {pattern.shape} cannot fill.")
        self._memory.fill(bytes_of(pattern))

    def view(self, dtype: DTypeLike) -> Self:
        """The same memory as another type, as NumPy's `view` gives it. The last axis grows or shrinks to suit."""
        checked = device_dtype(self.name, dtype)
        side, rest = divmod(self.shape[-1] * self.dtype.itemsize, checked.itemsize)
        if rest:
            raise invalid(self.name, f"the last axis of {self!r} is no whole number of {checked}.")
        return type(self)(
            self._memory, self.name, (*self.shape[:-1], side, *checked.shape), checked.base, self._sharing
        )

    def copy_from(self, other: Buffer | SharedBuffer) -> None:
        """Copies a buffer of the same shape and type, on the device. One of the two must be managed."""
        if not isinstance(other, _Linear) or (other.shape, other.dtype) != (self.shape, self.dtype):
            raise invalid(self.name, f"{self!r} cannot take a copy of {other!r}.")
        self._memory.copy_from(other._memory, self.nbytes)


class Buffer(Managed, _Linear):
    """A managed array, from `App.buffer`."""

    @contextmanager
    def lease(self, access: Access = "read_write") -> Iterator[pyopencl.array.Array]:
        """Lends it to PyOpenCL, as an array on `App.queue`, with no copy.

        It stays on the device until the block has ended and the work queued in it has finished. Neither the array
        nor a slice of it may be used afterwards. With "overwrite", its contents are not restored first.
        """
        lease = self._memory.lease(access)
        try:
            with self._sharing.lent(lease.handle(), self.shape, self.dtype) as array:
                yield array
        finally:
            lease.end()


class SharedBuffer(_Linear):
    """An array that both kernels and GL see, from `App.shared_buffer`. It is never evicted."""


class _Texels(KernelMemory):
    format: str
    """How a texel is stored, such as "rgba8"."""

    def _offset_of(self, row: int, count: int) -> int:
        if count != len(self):
            raise invalid(self.name, f"'{self.name}' is an image, which is read and written whole.")
        return 0


class Image(Managed, _Texels):
    """A managed `image2d_t` or `image3d_t`, from `App.image`."""


class SharedTexture(_Texels):
    """An image that is also a GL texture, from `App.shared_texture`. It is never evicted."""


class ChunkedBuffer(Memory):
    """An array of any size in managed buffers of whole rows, from `App.chunked_buffer`.

    Attributes:
        chunks: Those buffers. Launch a kernel on each in turn.
        chunk_rows: The length of each but the last.
    """

    chunks: tuple[Buffer, ...]
    chunk_rows: int

    def discard(self) -> None:
        """Discards each chunk."""
        for chunk in self.chunks:
            chunk.discard()
