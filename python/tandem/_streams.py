"""Frames of an instrument, from other threads."""

from __future__ import annotations

import threading
import time as clock
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._errors import invalid
from ._memory import Buffer
from ._numbers import Shape, bytes_of, convert
from ._opencl import Sharing


@dataclass(slots=True, frozen=True)
class StreamFrame:
    """One frame that has arrived on the device.

    Attributes:
        values: A managed buffer of its own. Keep it for as long as you like.
        number: Its place among the frames that were put, from 0. A gap means that some were dropped.
        time: What the producer gave `put`.
    """

    values: Buffer
    number: int
    time: float


class Stream:
    """Carries frames from other threads to the device, whole and in order, from `App.stream`."""

    def __init__(
        self, stream: _native.Stream, name: str, shape: Shape, dtype: np.dtype[Any], room: int | None, app: Sharing
    ) -> None:
        """`room` is the number of frames beyond which `put` waits, if it ever does."""
        self.name = name
        self.shape = shape
        self.dtype = dtype
        self._stream = stream
        self._room = room
        self._sharing = app
        self._owner = threading.current_thread()

    @property
    def stats(self) -> _native.StreamStats:
        """Its counters. Any thread may read them."""
        return self._stream.stats()

    def put(self, frame: ArrayLike, time: float = 0.0) -> bool:
        """Copies a frame into the stream, on any thread. Returns False once the App has closed."""
        values = convert(self.name, frame, self.dtype)
        if values.shape != self.shape:
            raise invalid(self.name, f"a frame of '{self.name}' is {self.shape}, not {values.shape}.")
        if self._room and threading.current_thread() is self._owner and self._stream.waiting() >= self._room:
            raise invalid(self.name, f"'{self.name}' is full, and only this thread could make room. Take its arrivals.")
        return self._stream.put(bytes_of(values), time)

    def next(self, timeout: float = 0.0) -> StreamFrame | None:
        """The oldest frame that has been put, or None if there is none within `timeout` seconds."""
        deadline = clock.monotonic() + timeout
        # Short waits let Ctrl-C through.
        while (arrival := self._stream.next(max(0.0, min(0.1, deadline - clock.monotonic())))) is None:
            if clock.monotonic() >= deadline:
                return None
        memory, number, time = arrival
        return StreamFrame(Buffer(memory, self.name, self.shape, self.dtype, self._sharing), number, time)

    def arrivals(self, timeout: float = 0.0) -> Iterator[StreamFrame]:
        """The frames that are waiting now, or else one that comes within `timeout`. It ends however fast they come."""
        for _ in range(max(self._stream.waiting(), 1)):
            if (frame := self.next(timeout)) is None:
                return
            timeout = 0.0
            yield frame
