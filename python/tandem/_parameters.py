"""Values that the user changes in the overlay."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Generic, TypeVar, overload

from . import _native
from ._colors import Color, Rgba
from ._errors import invalid

_T = TypeVar("_T")


class Parameter(Generic[_T]):
    """A value that the overlay and the App's `parameters` can change.

    Kernels and views take it as they take its value. A kernel gets the index of a choice.
    """

    def __init__(self, parameter: _native.Parameter, name: str, choices: Sequence[str] = ()) -> None:
        self.name = name
        self._parameter = parameter
        self._choices = choices

    @property
    def value(self) -> _T:
        """The current value. Setting it does not count as `changed`."""
        value: Any = self._choices[self._number()] if self._choices else self._number()
        return value  # type: ignore[no-any-return]

    @value.setter
    def value(self, value: _T) -> None:
        self._parameter.set(_index_of(self.name, self._choices, value) if self._choices else value)

    @property
    def changed(self) -> bool:
        """Whether the user has changed it since the previous frame."""
        return self._parameter.changed()

    def _number(self) -> Any:
        return self._parameter.get()

    def __bool__(self) -> bool:
        return bool(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __int__(self) -> int:
        return int(self._number())

    def __index__(self) -> int:
        return operator.index(self._number())

    def __eq__(self, other: object) -> bool:
        return bool(self.value == (other.value if isinstance(other, Parameter) else other))

    def __repr__(self) -> str:
        return f"<tandem.Parameter {self.name!r} = {self.value!r}>"


def _index_of(name: str, choices: Sequence[str], value: object) -> int:
    if value not in choices:
        raise invalid(name, f"{value!r} is none of the choices of '{name}': {', '.join(choices)}.")
    return choices.index(value)


class Declarer:
    """The part of an App that declares parameters. Declare each once, before the first frame.

    `help` is a parameter's tooltip, and `saved` says whether the overlay's Save keeps its value.
    """

    _app: _native.App

    @overload
    def slider(
        self, name: str, value: int, min: int, max: int, *, help: str = "", is_saved: bool = True
    ) -> Parameter[int]: ...
    @overload
    def slider(
        self, name: str, value: float, min: float, max: float, *, help: str = "", is_saved: bool = True
    ) -> Parameter[float]: ...
    def slider(
        self, name: str, value: Any, min: Any, max: Any, *, help: str = "", is_saved: bool = True
    ) -> Parameter[Any]:
        """Declares a slider, of whole numbers if all three numbers are integers."""
        is_whole = all(isinstance(number, Integral) for number in (value, min, max))
        declare = self._app.int_slider if is_whole else self._app.float_slider
        return Parameter(declare(name, value, min, max, _native.ParameterOptions(help, is_saved)), name)

    def checkbox(self, name: str, value: bool = False, *, help: str = "", is_saved: bool = True) -> Parameter[bool]:
        """Declares a parameter that is on or off."""
        return Parameter(self._app.checkbox(name, bool(value), _native.ParameterOptions(help, is_saved)), name)

    def choice(
        self, name: str, choices: Sequence[str], value: str | None = None, *, help: str = "", is_saved: bool = True
    ) -> Parameter[str]:
        """Declares a drop-down list. By default its value is the first of `choices`."""
        choices = tuple(choices)
        if not all(isinstance(choice, str) for choice in choices):
            raise invalid(name, f"the choices of '{name}' must be strings.")
        index = 0 if value is None else _index_of(name, choices, value)
        return Parameter(
            self._app.choice(name, choices, index, _native.ParameterOptions(help, is_saved)), name, choices
        )

    def color(self, name: str, value: Color, *, help: str = "", is_saved: bool = True) -> Parameter[Rgba]:
        """Declares a colour picker."""
        return Parameter(self._app.color(name, value, _native.ParameterOptions(help, is_saved)), name)

    def button(self, name: str, *, help: str = "") -> Parameter[bool]:
        """Declares a button. Its value is true for one frame after it is pressed."""
        return Parameter(self._app.button(name, _native.ParameterOptions(help, True)), name)

    def count(self, name: str, value: int, *, help: str = "", is_saved: bool = True) -> int:
        """Declares a count that is fixed when the program starts, as in `--set count=2e6`, and returns it."""
        if value != int(value) or not 0 <= value < 2**64:
            raise invalid(name, f"the count '{name}' cannot be {value}.")
        return self._app.count(name, int(value), _native.ParameterOptions(help, is_saved))
