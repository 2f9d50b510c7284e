"""Reads boxes of an array whose store decodes whole chunks, such as an h5py data set or a Zarr array."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Box: TypeAlias = tuple[range, ...]
"""The voxels along z, y and x."""
ReadBox: TypeAlias = Callable[[Box, int, int], NDArray[Any]]
"""Returns a box of one channel and time step."""

_LEAST_TILE_BYTES = 1 << 20
_LEAST_KEPT_BYTES = 64 << 20
_MOST_KEPT_BYTES = 2 << 30


def tiled(read: ReadBox, size: Sequence[int], chunk: Sequence[int], dtype: np.dtype[Any]) -> ReadBox:
    """Makes `read` fetch only tiles of whole chunks, and keep the latest.

    Tandem reads row by row and slice by slice, which would decode each chunk hundreds of times. So there is room
    for two layers of tiles.
    """
    tile = list(chunk)
    for axis in (2, 1, 0):
        while math.prod(tile) * dtype.itemsize < _LEAST_TILE_BYTES and tile[axis] < size[axis]:
            tile[axis] *= 2
    tile_bytes = math.prod(tile) * dtype.itemsize
    layer_bytes = math.ceil(size[1] / tile[1]) * math.ceil(size[2] / tile[2]) * tile_bytes
    kept_bytes = min(max(2 * layer_bytes, _LEAST_KEPT_BYTES), _MOST_KEPT_BYTES)

    @lru_cache(maxsize=max(kept_bytes // tile_bytes, 1))
    def slot(corner: tuple[int, ...], channel: int, time: int) -> tuple[threading.Lock, list[NDArray[Any]]]:
        return threading.Lock(), []

    def fetch(corner: tuple[int, ...], channel: int, time: int) -> NDArray[Any]:
        # Threads that work on neighbouring slices want the same tile at the same time.
        lock, contents = slot(corner, channel, time)
        with lock:
            if not contents:
                box = tuple(
                    range(first, min(first + side, end)) for first, side, end in zip(corner, tile, size, strict=True)
                )
                contents.append(read(box, channel, time))
        return contents[0]

    def read_from_tiles(box: Box, channel: int, time: int) -> NDArray[Any]:
        values = np.empty([len(span) for span in box], dtype)
        corners = [range(span.start - span.start % side, span.stop, side) for span, side in zip(box, tile, strict=True)]
        for corner in itertools.product(*corners):
            common = [
                (max(span.start, at), min(span.stop, at + side))
                for span, at, side in zip(box, corner, tile, strict=True)
            ]
            into = tuple(
                slice(low - span.start, high - span.start) for (low, high), span in zip(common, box, strict=True)
            )
            out_of = tuple(slice(low - at, high - at) for (low, high), at in zip(common, corner, strict=True))
            values[into] = fetch(corner, channel, time)[out_of]
        return values

    return read_from_tiles
