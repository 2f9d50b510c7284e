"""Programs, kernels and their arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._errors import Error, invalid
from ._memory import Array, KernelMemory, Managed
from ._numbers import as_array, bytes_of, convert, device_dtype, is_opencl_array, value_type, vector_of
from ._opencl import Sharing
from ._parameters import Parameter

_LETTERS = {"signed_integer": "i", "unsigned_integer": "u", "floating": "f"}
# OpenCL promises no more room than this for all of a kernel's arguments.
_LARGEST_VALUE = 1024


class Argument:
    """A kernel argument that `overwrite`, `local_memory` or the like has made."""

    def __init__(self, arg: _native.Arg) -> None:
        self._arg = arg


def _arg_of(memory: KernelMemory) -> _native.Arg:
    if not isinstance(memory, KernelMemory):
        raise invalid("argument", f"only a buffer or an image has an access, and this is a {type(memory).__name__}.")
    return memory._arg


def overwrite(memory: KernelMemory) -> Argument:
    """Promises that the kernel writes every byte of `memory` and reads none, which saves restoring it."""
    return Argument(_arg_of(memory).overwrite())


def read_write(memory: KernelMemory) -> Argument:
    """Says that the kernel writes `memory` although its signature says otherwise."""
    return Argument(_arg_of(memory).read_write())


def consume(memory: Managed) -> Argument:
    """Says that this launch is the last to need the contents of `memory`, which then reads as zeros."""
    return Argument(_arg_of(memory).consume())


def local_memory(nbytes: int) -> Argument:
    """For a `local` pointer: this many bytes for each work-group."""
    return Argument(_native.Arg.local(nbytes))


def sampler(
    filter: Literal["nearest", "linear"] = "linear",
    edge: Literal["clamp", "zero", "repeat", "mirror"] = "clamp",
    normalized: bool = False,
) -> Argument:
    """For a `sampler_t`. "repeat" and "mirror" need `normalized` coordinates, which run from 0 to 1."""
    return Argument(_native.Arg.sampler(filter, edge, normalized))


class Kernel:
    """One kernel of a Program. Call it to launch it."""

    def __init__(self, kernel: _native.Kernel, name: str, sharing: Sharing) -> None:
        self.name = name
        self._kernel = kernel
        self._sharing = sharing

    @property
    def max_group_size(self) -> int:
        """The most work items that one group of this kernel can have."""
        return self._kernel.max_group_size()

    def __call__(
        self,
        items: int | Sequence[int],
        /,
        *arguments: object,
        group: int | Sequence[int] | None = None,
        offset: int | Sequence[int] | None = None,
        pad: bool = False,
    ) -> None:
        """Queues the kernel behind all earlier ones, and returns without waiting for it.

        Args:
            items: The number of work items, or their numbers along x, y and z.
            arguments: Buffers, images and PyOpenCL arrays, or None for a null pointer. A number, or a sequence for
                a vector, takes its type from the kernel's signature. A struct is a NumPy record.
            group: The size of a work-group, which must divide `items`.
            offset: The first global id.
            pad: Rounds `items` up to whole groups. The kernel must then check its bounds.
        """
        self._kernel.launch(items, arguments, group, offset, pad, self._convert)
        if self._sharing._has_other_queue:
            self._sharing.await_uses()

    def _convert(self, index: int, given: object) -> _native.Arg:
        if given is None:
            return _native.Arg.null()
        name, wanted = self._kernel.parameter(index)
        try:
            if is_opencl_array(given):
                borrowed = self._sharing.borrow(given)
                self._sharing.await_writes(given)
                return borrowed._arg
            if isinstance(given, Array):
                raise invalid(name, f"{given!r} is not one buffer. Pass each chunk or slab in turn.")
            return _value(name, given._number() if isinstance(given, Parameter) else given, wanted)
        except Error as error:
            if error.code != "invalid_argument":
                raise
            message = f"argument {index + 1} of the kernel '{self.name}': {error}"
            raise Error("argument_mismatch", self.name, message) from None


def _value(name: str, given: object, wanted: _native.ValueType) -> _native.Arg:
    values = as_array(name, given)
    if wanted.kind not in _LETTERS:
        if values.dtype.names is None or not 0 < values.nbytes <= _LARGEST_VALUE:
            raise invalid(name, f"'{name}' is no number. Pass a buffer or an image, or a NumPy record for a struct.")
        values = convert(name, values, device_dtype(name, values.dtype))
        return _native.Arg.of_bytes(value_type(values.dtype, values.size), bytes_of(values))

    if values.dtype.kind in "Vc" and (scalar := vector_of(values.dtype)) is not None:
        given = values = np.ascontiguousarray(values).view(scalar)
    dtype: np.dtype[Any] = np.dtype(f"{_LETTERS[wanted.kind]}{wanted.scalar_bytes}")
    vector = np.zeros(wanted.bytes // wanted.scalar_bytes, dtype)
    # A vector of three has the room of four.
    if values.size != vector.size and (values.size, vector.size) != (3, 4):
        raise invalid(name, f"'{name}' takes {vector.size} of {dtype}, and was given {values.size}.")
    vector[: values.size] = convert(name, given, dtype).reshape(-1)
    return _native.Arg.of_bytes(wanted, bytes_of(vector))


class Program:
    """Built OpenCL C, from `App.program`. Each kernel is an attribute, and also `program["name"]`."""

    def __init__(self, program: _native.Program, sharing: Sharing) -> None:
        self._program = program
        self._sharing = sharing
        self._kernels: dict[str, Kernel] = {}

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            self._kernels[name] = Kernel(self._program.kernel(name), name, self._sharing)
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            kernel = self.__dict__[name] = self[name]
        except Error as error:
            if error.code != "invalid_argument":
                raise
            raise _NoSuchKernel(error.code, error.resource, str(error)) from None
        return kernel

    @property
    def version(self) -> int:
        """Grows whenever other code takes over, as after a hot reload."""
        return self._program.version()

    def rebuild(self) -> None:
        """Reads its files again and builds them. If that fails, the last good build stays in use."""
        self._program.rebuild()


class _NoSuchKernel(Error, AttributeError):
    """It is an AttributeError too, so that `hasattr` works."""
