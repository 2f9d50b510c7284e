"""The viewer, for files and arrays."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike

from ._app import App
from ._errors import invalid
from ._numbers import Sliceable
from ._options import Options
from ._sources import PathLike, PointCloud, PointSource, Scan, VolumeSource, is_path, sliceable


class _Viewer(App):
    def __init__(self, files: list[Path], options: Options) -> None:
        self._viewer_files = files
        super().__init__("view", **options)


def _source_of(data: object, name: str) -> VolumeSource | PointSource:
    if isinstance(data, VolumeSource | PointSource):
        return data
    if isinstance(data, Scan | PointCloud):
        return data.source
    array = sliceable(name, data)
    if tuple(array.shape[1:]) in ((2,), (3,)):
        return PointSource(array, name=name)
    return VolumeSource(array, name=name, axes="yxc" if tuple(array.shape[2:]) in ((3,), (4,)) else None)


def show(*data: PathLike | VolumeSource | PointSource | Sliceable | ArrayLike, **options: Unpack[Options]) -> App:
    """Opens files, sources and arrays of any size in the viewer, in one scene.

    An array of (count, 3) or (count, 2) is points, one of (height, width, 3 or 4) is a picture's channels, and any
    other of two or three axes is a volume. For more axes, a spacing or colours, make a VolumeSource or a PointSource
    of it. The options are those of an App.

    It returns once the window is closed, or at once in a notebook. If the run is not interactive, the App that it
    returns has the `picture`.
    """
    if not data:
        raise invalid("show", "name a file or an array to show.")
    held = [item for item in data if not is_path(item)]
    sources = [_source_of(item, f"array {n}" if len(held) > 1 else "array") for n, item in enumerate(held, 1)]
    with _Viewer([Path(item) for item in data if is_path(item)], options) as app:
        native = app._app
        native.open_viewer([source._source for source in sources])
        app.run(lambda frame: native.run_viewer(frame._frame))
    return app
