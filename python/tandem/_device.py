"""The App's device and its budget."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _native
from ._opencl import Sharing

if TYPE_CHECKING:
    import pyopencl


class DeviceOwner:
    """The part of an App that describes its device and sets its budgets."""

    _app: _native.App
    _sharing: Sharing

    @property
    def device(self) -> _native.DeviceInfo:
        """What the driver says about the device."""
        return self._app.device()

    @property
    def transport(self) -> _native.TransportStatus:
        """How shared objects get between OpenCL and GL."""
        return self._app.transport()

    @property
    def memory(self) -> _native.MemoryStats:
        """The ledger and its counters, as they are now."""
        return self._app.memory()

    @property
    def buffers(self) -> list[_native.BufferInfo]:
        """All that is charged to the ledger, oldest first."""
        return self._app.buffers()

    @property
    def budget(self) -> int:
        """The bytes of the device that it may use. Set a number, or text such as "512M", "60%" or "auto"."""
        return self.memory.budget

    @budget.setter
    def budget(self, budget: int | str) -> None:
        self._app.set_budget(str(budget))

    @property
    def host_budget(self) -> int:
        """The bytes of the host that evicted data may take, beyond which it goes to disk. Set it as `budget`."""
        return self.memory.host_budget

    @host_budget.setter
    def host_budget(self, budget: int | str) -> None:
        self._app.set_host_budget(str(budget))

    @contextmanager
    def reserve(self, name: str, size: int | str) -> Iterator[None]:
        """Charges the budget, during a block, for device memory that another library allocates."""
        reservation = self._app.reserve(name, str(size))
        try:
            yield
        finally:
            reservation.release()

    def finish(self) -> None:
        """Waits for every queued kernel and transfer."""
        self._app.finish()

    @property
    def queue(self) -> pyopencl.CommandQueue:
        """The queue that its kernels run on, for PyOpenCL. Arrays on it are drawn with no copy through the host."""
        return self._sharing.queue

    @property
    def context(self) -> pyopencl.Context:
        """Its context, for PyOpenCL."""
        return self.queue.context
