"""Shares a context, a queue and memory with PyOpenCL, which is imported only if a program asks for this."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from . import _native
from ._errors import invalid
from ._memory import Buffer
from ._numbers import Shape, device_dtype

if TYPE_CHECKING:
    import pyopencl as cl
    import pyopencl.array

NAME = "PyOpenCL array"


_views_of_leases: WeakValueDictionary[int, pyopencl.array.Array] = WeakValueDictionary()


@cache
def _leased_array_type() -> type[pyopencl.array.Array]:
    """PyOpenCL gives the slices and reshapes of an array its class, so this one learns of them all."""
    import pyopencl.array

    class LeasedArray(pyopencl.array.Array):
        def __init__(self, *arguments: Any, **keywords: Any) -> None:
            super().__init__(*arguments, **keywords)
            _views_of_leases[id(self)] = self

    return LeasedArray


def handles_of(queue: cl.CommandQueue) -> tuple[int, int, int]:
    if not hasattr(queue, "device"):
        raise invalid("queue", f"`queue` is a pyopencl.CommandQueue, not {queue!r}.")
    return queue.context.int_ptr, queue.device.int_ptr, queue.int_ptr


class Sharing:
    """An App as PyOpenCL sees it. All memory refers to this, and so keeps the App open."""

    def __init__(self, app: _native.App, queue: cl.CommandQueue | None) -> None:
        self.app = app
        self.sources: dict[object, Callable[[int, int], object]] = {}
        self._leased: list[int] = []
        self._has_other_queue = False
        if queue is not None:
            self.__dict__["queue"] = queue

    @cached_property
    def queue(self) -> cl.CommandQueue:
        import pyopencl as cl

        return cl.CommandQueue.from_int_ptr(self._handles[2], retain=True)

    @cached_property
    def _handles(self) -> list[int]:
        return self.app.handles()

    @contextmanager
    def lent(self, handle: int, shape: Shape, dtype: np.dtype[Any]) -> Iterator[pyopencl.array.Array]:
        import pyopencl as cl
        import pyopencl.array

        memory = cl.Buffer.from_int_ptr(handle, retain=True) if handle else None
        array = _leased_array_type()(self.queue, shape, dtype, data=memory)
        self._leased.append(handle)
        try:
            yield array
        finally:
            self._leased.remove(handle)
            # Tandem gives this cl_mem to other buffers. An array of no elements can touch none of them.
            for view in [view for view in _views_of_leases.values() if view.base_data is memory]:
                view.__dict__.update(pyopencl.array.Array(self.queue, (0,), view.dtype).__dict__)

    def is_in_context(self, array: pyopencl.array.Array) -> bool:
        return array.context is not None and array.context.int_ptr == self._handles[0]

    def stable_copy_if_needed(self, array: pyopencl.array.Array) -> pyopencl.array.Array:
        """`array`, or a copy on the device if it starts within its memory, or its lease may end before the frame."""
        if array.offset == 0 and getattr(array.base_data, "int_ptr", None) not in self._leased:
            return array
        _require_plain(array)
        self.await_writes(array)
        copy: pyopencl.array.Array = array.copy(queue=self.queue)
        return copy

    def borrow(self, array: pyopencl.array.Array) -> Buffer:
        """Wraps the array's memory, which is charged to the budget for as long as the result lives."""
        _require_plain(array)
        if not self.is_in_context(array):
            raise invalid(NAME, "a kernel cannot take an array of another context. Make the array on `app.queue`.")
        if array.offset != 0:
            raise invalid(NAME, "a kernel cannot take a slice that starts within an array. Pass its start as a number.")
        memory: Any = array.base_data
        wrapped = self.app.borrow(NAME, memory.int_ptr) if array.size else self.app.buffer(NAME, 0, None, False)
        return Buffer(wrapped, NAME, array.shape or (1,), array.dtype, self)

    def await_writes(self, array: pyopencl.array.Array) -> None:
        """Makes Tandem's queue see what other queues have been asked to do to the array."""
        if array.queue is not None and array.queue.int_ptr == self._handles[2]:
            return
        self._has_other_queue = True
        array.finish()
        if array.queue is not None:
            array.queue.finish()

    def await_uses(self) -> None:
        """Keeps those other queues from overtaking Tandem's."""
        if self._has_other_queue:
            self._has_other_queue = False
            self.app.finish()


def _require_plain(array: pyopencl.array.Array) -> None:
    if array.size and not hasattr(array.base_data, "int_ptr"):
        raise invalid(NAME, "an array in shared virtual memory cannot be used. Give it PyOpenCL's default allocator.")
    if not array.flags.c_contiguous or device_dtype(NAME, array.dtype) != array.dtype:
        raise invalid(NAME, "a PyOpenCL array must be in C order, with no gaps, and in this machine's byte order.")
