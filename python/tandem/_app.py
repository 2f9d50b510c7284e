"""The App, which owns the device and the frame loop."""

from __future__ import annotations

import math
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._allocation import Allocator
from ._current import WatchedLoop, make_current
from ._device import DeviceOwner
from ._errors import Error, invalid
from ._frames import Frame
from ._grids import SlabGrid
from ._numbers import Bytes, Shape, bytes_of, convert, layout, pixels_of
from ._opencl import Sharing, handles_of
from ._options import Options, flags_of
from ._parameters import Declarer
from ._programs import Program
from ._records import Recorder
from ._sources import PathLike
from ._staging import Staging
from ._streams import Stream

if TYPE_CHECKING:
    from ._notebook import LiveView

_NOTEBOOK_SIZE = (900, 560)


def _is_in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def _failure_of(error: BaseException) -> str:
    """What the report says. Another exception's text may quote the user's data."""
    return error.redacted if isinstance(error, Error) else f"the program raised {type(error).__name__}: [...]"


class App(Allocator, Declarer, DeviceOwner, Recorder):
    """Owns the window, the device and the frame loop. Use it in a `with` block, and on one thread.

    A process has one App open at a time. A new one closes an earlier one of the same name that is in no `with`
    block, so that a notebook's cell can run again.

    Args:
        name: The window's title, and the name under which the overlay saves its settings.
        options: The engine's flags, such as `headless=True`, `frames=10`, `size=(640, 480)`, `budget="512M"` or
            `screenshot=path`. `Options` lists them all. Besides those:

            parameters: Values for the parameters that the program will declare, by name.
            argv: Further flags, such as `sys.argv[1:]`, which win over the keywords.
            queue: A PyOpenCL queue, whose context the App then works in.
            notebook: Whether `run` shows a live view in a notebook. By default it does if there is one.
    """

    _viewer_files: list[Path] | None = None

    def __init__(self, name: str = "tandem", **options: Unpack[Options]) -> None:
        self.name = name
        self._is_closed = self._is_in_block = self._is_in_loop = self._has_begun = False
        self._frame: Frame | None = None
        self._live: LiveView | None = None
        self._screen: _native.RemoteScreen | None = None
        self._size = _NOTEBOOK_SIZE if (size := options.get("size")) is None else size
        if isinstance(self._size, str) or len(self._size) != 2:
            raise Error("usage", "size", f"a size is a width and a height, as in (640, 480), not {size!r}.")
        if (wanted := options.get("notebook")) or (wanted is None and _is_in_notebook()):
            if any(map(options.get, ("headless", "frames", "record", "screenshot"))):
                options["headless"] = True
            else:
                self._screen = _native.RemoteScreen()
                self._screen.resize(self._size, 1.0)
                options.setdefault("overlay", True)
        queue = options.get("queue")
        probe = Path(_native.__file__).with_name("tandem-probe")
        try:
            adopted = None if queue is None else handles_of(queue)
            self._app = _native.App(name, flags_of(options), probe, adopted, self._screen, self._viewer_files)
        except Error as error:
            if error.resource != "--help":
                raise
            print(error)
            raise SystemExit(0) from None
        self._sharing = Sharing(self._app, queue)
        self._staging = Staging(self)
        make_current(self)

    def __enter__(self) -> Self:
        self._is_in_block = True
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._is_in_block = False
        if error is not None and not (isinstance(error, SystemExit) and not error.code):
            self._close(error)
        elif self._live is None:
            self.close()

    def close(self) -> None:
        """Draws the frame in progress as the last, finishes the output files and frees the device."""
        self._close(None)

    def _close(self, error: BaseException | None) -> None:
        try:
            self._app.close(None if error is None else _failure_of(error))
        finally:
            self._is_closed = self._app.is_closed()
            if self._is_closed:
                self._staging.clear()
                self._end_live_view()

    def _end_live_view(self) -> None:
        if self._live is not None:
            live, self._live = self._live, None
            live.finish()

    # Programs, grids and streams.

    def program(
        self,
        file: PathLike | None = None,
        *,
        source: str | None = None,
        defines: Mapping[str, object] | None = None,
        include_paths: Sequence[PathLike] = (),
        compiler_options: str = "",
    ) -> Program:
        """Builds OpenCL C from a file or from `source`. An interactive run builds a file again when it is saved.

        Args:
            defines: Names and values, as `#define` takes them.
            compiler_options: Passed to the compiler as they are.
        """
        if (file is None) == (source is None):
            raise invalid("program", "a program needs either a file or a `source`.")
        if isinstance(file, str) and "{" in file and ";" in file:
            raise invalid("program", "this is OpenCL C and not the name of a file. Pass it as `source=`.")
        pairs = [(key, str(int(value) if isinstance(value, bool) else value)) for key, value in (defines or {}).items()]
        path = Path("source") if file is None else Path(file).absolute()
        folders = list(map(Path, include_paths))
        return Program(self._app.program(path, source, pairs, folders, compiler_options), self._sharing)

    def shader(self, file: PathLike, fragment: PathLike | None = None) -> _native.Shader:
        """Builds GLSL for Shaded or Glyphs, from one file that holds all stages, or from two."""
        return self._app.shader(Path(file).absolute(), Path(fragment or file).absolute())

    def slab_grid(
        self,
        shape: Shape,
        *,
        halo: int = 1,
        edges: Literal["fixed", "periodic"] = "fixed",
        most_steps_a_visit: int = 64,
        is_repeatable: bool = True,
    ) -> SlabGrid:
        """Creates a grid of (depth, height, width) or (height, width) cells.

        Args:
            halo: How many layers away one step reads.
            edges: Whether the kernel wraps round from the last layer to the first.
            is_repeatable: Whether a step gives the same bytes each time, so that `halo` and `edges` can be checked.
        """
        shape, _ = layout("the grid", tuple(shape), np.uint8)
        if min(halo, most_steps_a_visit) < 0:
            raise invalid("the grid", "a grid's `halo` and `most_steps_a_visit` cannot be negative.")
        if len(shape) not in (2, 3) or (len(shape) == 3 and shape[0] == 1):
            raise invalid("the grid", f"a grid cannot be {shape}. It has two axes, or three with two layers or more.")
        grid = self._app.slab_grid((*shape[::-1], 1)[:3], halo, edges, most_steps_a_visit, is_repeatable)
        return SlabGrid(grid, shape, self._sharing)

    def stream(
        self,
        name: str,
        shape: int | Shape,
        dtype: DTypeLike = np.float32,
        *,
        slots: int = 8,
        when_full: Literal["drop_oldest", "wait"] = "wait",
    ) -> Stream:
        """Creates a stream for frames of this shape and type, of which `slots` can be on their way."""
        sides, checked = layout(name, shape, dtype)
        stream = self._app.stream(name, math.prod(sides) * checked.itemsize, slots, when_full)
        return Stream(stream, name, sides, checked, slots if when_full == "wait" else None, self._sharing)

    # The frame loop.

    def frames(self) -> Iterator[Frame]:
        """The frames, for a `for` loop. Each is drawn when the loop asks for the next, or the App closes."""
        return WatchedLoop(self._loop())

    def _loop(self) -> Iterator[Frame]:
        if self._screen is not None:
            raise invalid(
                self.name,
                "a loop would keep the notebook from showing anything. Pass its body to `app.run`, or give the App "
                "`frames=N` for a still picture, or `notebook=False` for a window.",
            )
        self._is_in_loop = True
        try:
            frame: Frame | None = self._first_frame()
            while frame is not None:
                yield frame
                if self._is_closed:
                    return
                self._end_frame()
                frame = self._begin_frame()
        finally:
            self._is_in_loop = False

    def run(self, draw: Callable[[Frame], object]) -> None:
        """Calls `draw` for each frame. In a notebook it shows a live view, and returns while that goes on."""
        if self._screen is None:
            for frame in self.frames():
                draw(frame)
            return
        try:
            from ._notebook import LiveView
        except ModuleNotFoundError as error:
            raise Error("file_missing", "jupyter_rfb", "a live view needs `pip install jupyter_rfb`.") from error
        self._end_live_view()
        self._live = LiveView(self, self._screen, draw)
        self._live.start()

    def _first_frame(self) -> Frame:
        self._end_frame()
        if (frame := self._begin_frame()) is None:
            raise invalid(
                self.name, "the App has had its last frame. Its memory is still there, but to draw, make a new App."
            )
        return frame

    def _begin_frame(self) -> Frame | None:
        frame = self._app.next_frame()
        self._has_begun = True
        self._frame = None if frame is None else Frame(frame, self._app, self._staging)
        return self._frame

    def _end_frame(self) -> None:
        self._app.draw_frame()
        self._sharing.await_uses()
        self._staging.end_frame()

    def quit(self) -> None:
        """Makes the frame in progress the last."""
        self._app.quit()

    @property
    def camera(self) -> _native.Camera:
        """The frame's own camera."""
        return self._app.camera("")

    def named_camera(self, name: str) -> _native.Camera:
        """The camera of the viewports that name it."""
        return self._app.camera(name)

    def notify(self, text: str) -> None:
        """Tells the user what has been done, in the overlay and the log."""
        self._app.notify(text)

    # Pictures.

    def picture(self) -> Bytes:
        """Returns (height, width, 4) sRGB bytes, top row first.

        After the loop of a run that is not interactive, that is its last frame, fully refined, even once the App
        has closed. Within a loop it is `Frame.picture`, and for a live view it is what that shows.
        """
        if self._screen is not None and (shown := self._screen.picture()).width > 0:
            return pixels_of(shown)
        if self._is_in_loop and self._frame is not None and not self._is_closed:
            return self._frame.picture()
        if self._has_begun and not self._is_closed and not self._app.is_interactive():
            self.quit()
            self._end_frame()
        return pixels_of(self._app.picture())

    def save_picture(self, path: PathLike, picture: ArrayLike | None = None) -> None:
        """Writes a PNG of `picture`, or of the App's, whole or not at all. It replaces no file of another kind."""
        pixels = convert("picture", self.picture() if picture is None else picture, np.dtype(np.uint8))
        if pixels.ndim != 3 or pixels.shape[2] != 4 or pixels.size == 0:
            raise invalid("picture", f"a picture is (height, width, 4), not {pixels.shape}.")
        self._app.save_picture(Path(path), pixels.shape[1::-1], bytes_of(pixels))

    def _repr_png_(self) -> bytes | None:
        if self._is_in_loop or self._app.is_interactive() or not self._has_begun:
            return None
        return self._png()

    def _png(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save_picture(path := Path(folder, "picture.png"))
            return path.read_bytes()

    def __repr__(self) -> str:
        return f"<tandem.App {self.name!r}{', closed' if self._is_closed else ''}>"
