"""The App's methods that create memory."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _exit, _native
from ._errors import invalid
from ._memory import Buffer, ChunkedBuffer, Image, Memory, SharedBuffer, SharedTexture
from ._numbers import (
    RowSource,
    Shape,
    Sliceable,
    as_array,
    byte_source,
    convert,
    has_vectors,
    is_lazy,
    layout,
    value_type,
)
from ._opencl import Sharing

Contents: TypeAlias = ArrayLike | Sliceable | int | Shape
"""An array, or the shape of one that starts as zeros."""
TexelFormat: TypeAlias = Literal["r8", "r16", "r16ui", "r16i", "r32f", "r32ui", "rgba8", "rgba16f", "rgba32f"]

# The first format of a type and a number of channels is the default for those.
_TEXELS: dict[str, tuple[str, int]] = {
    "r8": ("uint8", 1),
    "r16": ("uint16", 1),
    "r16ui": ("uint16", 1),
    "r16i": ("int16", 1),
    "r32f": ("float32", 1),
    "r32ui": ("uint32", 1),
    "rgba8": ("uint8", 4),
    "rgba16f": ("float16", 4),
    "rgba32f": ("float32", 4),
}
_CHUNK_BYTES = 16 << 20
_M = TypeVar("_M", bound=Memory)
_I = TypeVar("_I", Image, SharedTexture)


class _WeakSource:
    """What C++ keeps of a source. The App holds the function itself, where the garbage collector can see a cycle."""

    def __init__(self, sharing: Sharing, read: Callable[[int, int], object]) -> None:
        self._sharing = weakref.ref(sharing)
        # Removing it runs no Python code, in which Ctrl-C would be swallowed.
        sharing.sources[weakref.ref(self, sharing.sources.pop)] = read

    def __call__(self, offset: int, size: int) -> object:
        if (sharing := self._sharing()) is None:
            raise invalid("source", "the App is being destroyed.")
        return sharing.sources[weakref.ref(self)](offset, size)


class Start:
    """What new memory starts with: zeros, a copy of `values`, or what `source` gives whenever it is needed."""

    def __init__(self, name: str, contents: Contents, dtype: DTypeLike | None, source: RowSource | None = None) -> None:
        self.name = name
        self.values: NDArray[Any] | None = None
        self.source = source
        self.is_thread_safe = False
        if isinstance(contents, int | np.integer | tuple):
            self.shape, self.dtype = layout(name, contents, np.float32 if dtype is None else dtype)  # type: ignore[arg-type]
            return
        if source is not None:
            raise invalid(name, f"'{name}' has both data and a source. With a source, give only a shape.")
        if isinstance(contents, list) and dtype is not None:
            contents = convert(name, contents, np.dtype(dtype).base)
        array: Any = contents if is_lazy(contents) else as_array(name, contents)
        self.shape, self.dtype = layout(
            name, tuple(array.shape), array.dtype if dtype is None else np.dtype(dtype).base
        )
        if is_lazy(array):
            self.source = lambda start, stop: array[start:stop]
            self.is_thread_safe = True
        else:
            self.values = array

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def native_source(self, sharing: Sharing) -> object:
        if self.source is None:
            return None
        _exit.finish_first()
        return _WeakSource(sharing, byte_source(self.name, self.source, self.shape, self.dtype))

    def filled(self, memory: _M, *, reads_source: bool = False) -> _M:
        """Writes the values to `memory`. With `reads_source`, it writes what the source gives too."""
        if self.values is not None:
            memory.write(self.values)
        elif reads_source and self.source is not None:
            memory.write(self.source(0, len(memory)))
        return memory


class Allocator:
    """The part of an App that creates memory. A name is for messages and the overlay, and need not be unique."""

    _app: _native.App
    _sharing: Sharing

    def buffer(
        self, name: str, data: Contents, dtype: DTypeLike | None = None, *, source: RowSource | None = None
    ) -> Buffer:
        """Creates a managed buffer, which makes way for others when the budget is short.

        Args:
            data: An array to copy, or a count or a tuple for the shape of one that reads as zeros. A np.memmap,
                an h5py data set or a Zarr array is not copied, but read whenever it is needed, and must not change.
            dtype: By default that of the array, or float32.
            source: With a shape, `source(start, stop)` returns those rows, the same each time. Eviction then drops
                the contents, until they are written. It must not use the App.
        """
        start = Start(name, data, dtype, source)
        memory = self._app.buffer(name, start.nbytes, start.native_source(self._sharing), start.is_thread_safe)
        return start.filled(Buffer(memory, name, start.shape, start.dtype, self._sharing))

    def shared_buffer(
        self, name: str, data: Contents, dtype: DTypeLike | None = None, *, source: RowSource | None = None
    ) -> SharedBuffer:
        """Creates a buffer that GL draws in place. It takes what `buffer` does, but reads a source once, now."""
        start = Start(name, data, dtype, source)
        buffer = SharedBuffer(
            self._app.shared_buffer(name, start.nbytes), name, start.shape, start.dtype, self._sharing
        )
        return start.filled(buffer, reads_source=True)

    def chunked_buffer(
        self,
        name: str,
        data: Contents,
        dtype: DTypeLike | None = None,
        *,
        source: RowSource | None = None,
        chunk_rows: int | None = None,
    ) -> ChunkedBuffer:
        """Creates an array of any size, in managed buffers of `chunk_rows` rows, or of about 16 MiB.

        It takes what `buffer` does, and reads a source chunk by chunk.
        """
        start = Start(name, data, dtype, source)
        shape, row = start.shape, start.shape[1:]
        # A volume's chunks need two slices each.
        rows = max(2, _CHUNK_BYTES // (math.prod(row) * start.dtype.itemsize)) if chunk_rows is None else chunk_rows
        if rows < 1:
            raise invalid(name, f"a chunk of '{name}' cannot have {rows} rows.")
        width = shape[-1] if has_vectors(shape, start.dtype) else 1
        memory = self._app.chunked_buffer(
            name,
            value_type(start.dtype, width),
            math.prod(shape) // width,
            rows * math.prod(row) // width,
            start.native_source(self._sharing),
            start.is_thread_safe,
        )
        whole = ChunkedBuffer(memory, name, shape, start.dtype, self._sharing)
        whole.chunk_rows = rows
        whole.chunks = tuple(
            Buffer(
                memory.chunk(index), f"{name}[{index}]", (min(rows, shape[0] - first), *row), start.dtype, self._sharing
            )
            for index, first in enumerate(range(0, shape[0], rows))
        )
        return start.filled(whole)

    def image(self, name: str, data: Contents, format: TexelFormat | None = None) -> Image:
        """Creates a managed image.

        Args:
            data: An array or a shape: (height, width) or (depth, height, width), and then 4 for RGBA.
            format: By default it follows the array's type and last axis. Kernels and views read "r8", "r16" and
                "rgba8" as floats from 0 to 1.
        """
        return self._image(Image, name, data, format)

    def shared_texture(self, name: str, data: Contents, format: TexelFormat | None = None) -> SharedTexture:
        """Creates an image that is also a GL texture. It takes what `image` does."""
        return self._image(SharedTexture, name, data, format)

    def _image(self, kind: type[_I], name: str, data: Contents, texels: str | None) -> _I:
        if texels is not None and texels not in _TEXELS:
            raise invalid(name, f"'{texels}' is none of the formats {', '.join(_TEXELS)}.")
        start = Start(name, data, _TEXELS[texels][0] if texels else None)
        shape = start.shape
        if texels is None and shape[2:] != (3,):
            wanted = ("float32" if start.dtype == "float64" else start.dtype.name, 4 if shape[2:][-1:] == (4,) else 1)
            texels = next((key for key, known in _TEXELS.items() if known == wanted), None)
        if texels is None:
            raise invalid(
                name, f"no format of an image suits {shape} of {start.dtype}. Name one, or add an alpha to RGB."
            )
        dtype, channels = _TEXELS[texels]
        sides: Shape = shape[:-1] if channels == 4 else shape
        if len(sides) not in (2, 3) or (channels == 4 and shape[-1] != 4):
            raise invalid(name, f"'{name}' is {shape}. An image has two or three axes, and for RGBA a last one of 4.")
        memory = self._app.image(name, (*sides[::-1], 1)[:3], texels, kind is SharedTexture)
        image = kind(memory, name, shape, np.dtype(dtype), self._sharing)
        image.format = texels
        image._fixed_elements = memory.array(image._element, 0), sides
        return start.filled(image, reads_source=True)
