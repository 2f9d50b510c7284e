import logging
import os
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import tandem

ROOT = Path(__file__).parents[2]
SIZE = (200, 100)
# A job in the background starts with this signal ignored, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def app(caplog):
    """Its camera looks along -z, so that (x, y, 0) falls on the pixel (100 + 10 x, 50 - 10 y)."""
    with tandem.App("test", headless=True, frames=1000, size=SIZE, background="#000000") as made:
        camera = made.camera
        camera.mode, camera.distance, camera.yaw, camera.pitch, camera.field_of_view = "flat", 5, 0, 0, 90
        yield made
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


@pytest.fixture
def shoot(app):
    """Draws views in a frame of their own, and returns its picture."""

    def draw(*views):
        frame = next(app.frames())
        for view in views:
            frame.draw(view)
        return frame.picture()

    return draw


def at(picture, x, y):
    return tuple(int(channel) for channel in picture[int(50 - 10 * y), int(100 + 10 * x), :3])


def lit(picture):
    return np.count_nonzero(picture[..., :3].any(axis=2))


@contextmanager
def fails(code, words):
    with pytest.raises(tandem.Error) as raised:
        yield
    assert (raised.value.code, words in str(raised.value)) == (code, True), str(raised.value)


def python(script, *arguments, **environment):
    """Runs a script in an interpreter of its own."""
    command = [sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(script), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, env=os.environ | environment)
