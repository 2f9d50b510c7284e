"""Stencils over grids that may be larger than the GPU."""

from __future__ import annotations

import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._allocation import Start
from ._errors import invalid
from ._memory import Buffer, Memory
from ._numbers import RowSource, Shape, Sliceable, value_type
from ._opencl import Sharing


class GridArray(Memory):
    """One array of a SlabGrid, from `SlabGrid.add`. Views draw it, and kernels take its slabs."""


class Slab:
    """Some layers of a SlabGrid during one step. A kernel can take them for a whole grid.

    Attributes:
        shape: Its cells along each axis, the slowest first.
        items: The same with x first, as a launch takes them.
        first: The index of its first layer in the grid.
        step: How many steps the grid had taken before this one.
    """

    def __init__(self, slab: _native.Slab, axes: int) -> None:
        self._slab = slab
        self.items = slab.size()[:axes]
        self.shape = self.items[::-1]
        self.first = slab.first()
        self.step = slab.step()

    def __getitem__(self, array: GridArray) -> Buffer:
        """The array's cells. A kernel may change them in place, unless the array is constant."""
        return self._buffer(array, False)

    def next(self, array: GridArray) -> Buffer:
        """A second buffer, which becomes the array's cells when this step ends."""
        return self._buffer(array, True)

    def _buffer(self, array: GridArray, is_next: bool) -> Buffer:
        if not isinstance(array, GridArray):
            raise invalid("Slab", f"a slab has only the arrays of its grid, and {array!r} is none.")
        shape = self.shape + array.shape[len(self.shape) :]
        buffer = Buffer(self._slab.buffer(array._memory, is_next), array.name, shape, array.dtype, array._sharing)
        buffer._arg = buffer._memory.arg(array._element)
        return buffer


class SlabGrid:
    """Arrays over a 2D or 3D grid of any size, which a stencil advances, from `App.slab_grid`.

    A grid that does not fit the budget is cut into slabs along its first axis. The result is the same, bit for
    bit, under any budget.
    """

    def __init__(self, grid: _native.SlabGrid, shape: Shape, sharing: Sharing) -> None:
        self.shape = shape
        self._grid = grid
        self._sharing = sharing

    @property
    def steps(self) -> int:
        """How many steps the whole grid has taken."""
        return self._grid.steps()

    def add(
        self,
        name: str,
        data: ArrayLike | Sliceable | None = None,
        dtype: DTypeLike | None = None,
        *,
        source: RowSource | None = None,
        constant: bool = False,
    ) -> GridArray:
        """Adds an array, which starts as `data`, as what `source` gives, or as zeros.

        The arguments are those of `App.buffer`. A vector for each cell is a last axis of `data`, or a `dtype` such
        as `(np.float32, 4)`. Steps only read a `constant` array, which then never has to leave the device.
        """
        start = Start(name, self.shape if data is None else data, dtype, source)
        axes = len(self.shape)
        if start.shape[:axes] != self.shape:
            raise invalid(name, f"'{name}' is {start.shape}, and its grid is {self.shape}.")
        element = value_type(np.dtype(start.dtype), math.prod(start.shape[axes:]))
        memory = self._grid.add(name, element, start.native_source(self._sharing), constant)
        array = GridArray(memory, name, start.shape, start.dtype, self._sharing)
        array._element = element
        array._fixed_elements = memory.array(element, 0), self.shape
        return start.filled(array)

    def advance(self, count: int, step: Callable[[Slab], object]) -> None:
        """Takes `count` steps. `step` launches the kernels of one step on one slab, and is called in no fixed order.

        After Ctrl-C nothing is lost: the next call first finishes the steps that were begun.
        """
        if count < 0:
            raise invalid("the grid", f"a grid cannot take {count} steps.")
        with _interrupt_held() as let_through:

            def visit(slab: _native.Slab) -> None:
                let_through()
                step(Slab(slab, len(self.shape)))

            self._grid.advance(count, visit)


@contextmanager
def _interrupt_held() -> Iterator[Callable[[], None]]:
    """Holds Ctrl-C back until the function that it yields is called, since half a step cannot be finished."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    received: list[int] = []

    def let_through() -> None:
        if received:
            received.clear()
            handler(signal.SIGINT, None)

    signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield let_through
    finally:
        signal.signal(signal.SIGINT, handler)
    let_through()
