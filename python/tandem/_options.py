"""An App's keywords. They become the engine's flags, so that both are checked by the same code."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from ._errors import Error
from ._sources import PathLike

if TYPE_CHECKING:
    import pyopencl


class Options(TypedDict, total=False):
    """The keywords of `App` and `show`. Most are the engine's flags of the same names, which its manual explains."""

    headless: bool
    frames: int | None
    size: Sequence[int] | None
    scale: float | None
    background: str | Sequence[float] | None
    vsync: bool
    screenshot: PathLike | None
    record: PathLike | None
    fps: int | None
    overlay: bool
    turntable: bool
    report: PathLike | None
    plots: PathLike | None
    trace: PathLike | None
    budget: int | str | None
    host_budget: int | str | None
    spill_dir: PathLike | None
    policy: Literal["forecast", "lru"] | None
    pack: Literal["auto", "on", "off"] | None
    device: int | str | None
    transport: Literal["auto", "gl-sharing", "external-memory", "host-copy"] | None
    patience: float | None
    reprobe: bool
    check: bool
    config: PathLike | None
    parameters: Mapping[str, object]
    argv: Sequence[str]
    queue: pyopencl.CommandQueue | None
    notebook: bool | None


_SWITCHES = ("headless", "overlay", "turntable", "reprobe", "check")
_NO_FLAGS = ("argv", "queue", "notebook")


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple | list):
        if len(value) not in (3, 4) or not all(0 <= channel <= 1 for channel in value):
            raise Error("usage", "color", f"{value} is no colour, which has three or four numbers from 0 to 1.")
        return "#" + "".join(f"{round(channel * 255):02x}" for channel in value)
    return os.fsdecode(value) if isinstance(value, os.PathLike | bytes) else str(value)


def flags_of(options: Options) -> list[bytes]:
    given: dict[str, Any] = dict(options)
    flags = []
    for key, value in given.items():
        if key not in Options.__annotations__:
            raise TypeError(f"an App has no option '{key}'. It has: {', '.join(Options.__annotations__)}.")
        flag = "--" + key.replace("_", "-")
        if value is None or key in _NO_FLAGS:
            continue
        if key in _SWITCHES:
            flags += [flag] if value else []
        elif key == "parameters":
            flags += [f"--set={name}={_text(setting)}" for name, setting in value.items()]
        else:
            text = "x".join(map(str, value)) if key == "size" else _text(value)
            if not text or "\0" in text:
                raise Error("usage", key, f"the option '{key}' cannot be {text!r}.")
            flags.append(f"{flag}={text}")
    return [os.fsencode(flag) for flag in (*flags, *options.get("argv", ()))]
