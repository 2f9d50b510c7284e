"""The App's reports, plots and checkpoints."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._errors import invalid
from ._grids import SlabGrid
from ._memory import Memory
from ._sources import PathLike


class Recorder:
    """The part of an App that saves and restores a run's numbers."""

    _app: _native.App

    def save_plots(self, path: PathLike) -> None:
        """Writes the points that the plots hold now as CSV."""
        self._app.save_plots(Path(path))

    def report(self) -> dict[str, Any]:
        """The report of the run so far, with the keys of the file that `report=` writes."""
        return dict(json.loads(self._app.report()))

    def save_checkpoint(self, path: PathLike, /, **items: Memory | SlabGrid) -> None:
        """Writes buffers and grids under these names, with the parameters, time and plots, whole or not at all."""
        self._app.save_checkpoint(Path(path), *_checkpoint_items(items))

    def restore_checkpoint(self, path: PathLike, /, **items: Memory | SlabGrid) -> None:
        """Restores them. It changes nothing if the file is damaged, or has one in another type or size."""
        self._app.restore_checkpoint(Path(path), *_checkpoint_items(items))


def _checkpoint_items(
    items: Mapping[str, Memory | SlabGrid],
) -> tuple[list[tuple[str, _native.Memory, _native.ValueType]], list[tuple[str, _native.SlabGrid]]]:
    for name, item in items.items():
        if not isinstance(item, Memory | SlabGrid):
            raise invalid(
                name, f"a checkpoint holds buffers, images and grids, and '{name}' is a {type(item).__name__}."
            )
    memories = [(name, item._memory, item._element) for name, item in items.items() if isinstance(item, Memory)]
    return memories, [(name, item._grid) for name, item in items.items() if isinstance(item, SlabGrid)]
