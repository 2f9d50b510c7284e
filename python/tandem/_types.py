"""The kinds of value that the fields of views take. They exist only for type checkers and readers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    import pyopencl.array
    from numpy.typing import ArrayLike

    from ._colors import Color, ColorBy
    from ._memory import Array, Buffer, SharedBuffer
    from ._parameters import Parameter

Data: TypeAlias = "Array | pyopencl.array.Array | ArrayLike"
"""Memory of the App, a PyOpenCL array, or an array of the host, which is uploaded in each frame."""
Number: TypeAlias = "float | Parameter[float] | Parameter[int]"
Switch: TypeAlias = "bool | Parameter[bool]"
Vector: TypeAlias = "Sequence[Number]"
"""x, y and perhaps z."""
Range: TypeAlias = "Sequence[Number]"
"""The lower and the upper end."""
Bounds: TypeAlias = "Sequence[Vector]"
"""The lowest and the highest corner."""
Area: TypeAlias = Sequence[float]
"""Left, top, width and height, in fractions of the whole."""
Count: TypeAlias = "int | Parameter[int] | Buffer | SharedBuffer"
"""A number, or a buffer whose first 32-bit integer holds it."""
Paint: TypeAlias = "Color | ColorBy | Data"
"""One colour, values through a map, or an array with a colour for each element."""
Corner: TypeAlias = Literal["top_left", "top_right", "bottom_left", "bottom_right"]
Edge: TypeAlias = Literal["left", "right", "top", "bottom"]
