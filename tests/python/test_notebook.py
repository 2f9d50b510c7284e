"""The live view: by itself, and in JupyterLab under a real browser."""

import asyncio
import base64
import gc
import json
import os
import shutil
import subprocess
import sys
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, fails
from ipywidgets import Widget
from ipywidgets.widgets.widget import _instances

import tandem

# Where the overlay has the knob of the example's slider.
SLIDER = (214, 157)


def live_app(draw=lambda frame: frame.draw(tandem.Points([[0, 0, 0], [1, 1, 1]], radius=0.2))):
    with tandem.App("cell", notebook=True, size=(160, 120), overlay=False) as app:
        app.run(draw)
    return app


def test_running_a_cell_again_leaves_nothing_of_the_earlier_runs():
    async def run_cells():
        seen = []
        for _ in range(4):
            app = live_app()
            await asyncio.sleep(0)
            gc.collect()
            threads, files = len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))
            seen.append((weakref.ref(app), (len(_instances), threads, files, app.memory.used)))
        assert [reference() is not None for reference, _ in seen] == [False, False, False, True]
        assert seen[1][1] == seen[3][1]
        app.close()

    Widget.close_all()
    asyncio.run(run_cells())
    assert not _instances


def test_a_mistake_in_the_first_frame_is_raised_in_the_cell_and_loses_no_data():
    async def run_cell():
        app = tandem.App("cell", notebook=True, size=(160, 120))
        kept = app.buffer("kept", [[1.0]])
        with pytest.raises(ZeroDivisionError):
            app.run(lambda frame: 1 / 0)
        app.run(lambda frame: frame.draw(tandem.Field(kept)))
        assert kept.read() == 1 and app.picture().shape == (120, 160, 4)
        with tandem.App("cell", notebook=True) as app, fails("invalid_argument", "app.run"):
            next(app.frames())

    asyncio.run(run_cell())
    assert not _instances


def wait_for(condition, what):
    deadline = time.monotonic() + 100
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return found


@pytest.fixture
def lab(tmp_path):
    """The address of the example notebook, on a server of the test's own."""
    shutil.copy(ROOT / "python/examples/scrub.ipynb", tmp_path)
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    offline += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    server = subprocess.Popen(command + offline, env=os.environ | folders | {"IPYTHONDIR": str(tmp_path / "ipython")})

    def address():
        for file in (tmp_path / "RUNTIME").glob("jpserver-*.json"):
            if file.stat().st_size:
                return "{url}lab/tree/scrub.ipynb?token={token}".format(**json.loads(file.read_text()))

    try:
        yield wait_for(address, "the server")
    finally:
        server.terminate()
        server.wait()


# The pixels of the picture that the browser shows, one in every ten each way.
SAMPLE = """image => {
  const canvas = new OffscreenCanvas(80, 45).getContext("2d");
  if (image.naturalWidth > 1) canvas.drawImage(image, 0, 0, 80, 45);
  return Array.from(canvas.getImageData(0, 0, 80, 45).data);
}"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs the package chromium")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_example_is_turned_and_scrubbed_in_a_browser_and_its_picture_is_saved(lab):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1300, "height": 1200})
        page.set_default_timeout(120_000)
        page.goto(lab)
        page.wait_for_function(
            "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )

        def command(name):
            page.evaluate("async name => { await window.jupyterapp.commands.execute(name); }", name)

        command("notebook:run-all-cells")
        image = page.locator(".tandem-live img").first
        image.scroll_into_view_if_needed()

        def scene():
            return np.array(image.evaluate(SAMPLE)).reshape(45, 80, 4)[:, 40:, :3]

        def settled():
            before = scene()
            time.sleep(1)
            return np.count_nonzero(before[..., 0] > 150) > 30 and np.array_equal(before, scene())

        def drag(start, end):
            box = image.bounding_box()
            page.mouse.move(box["x"] + start[0], box["y"] + start[1])
            page.mouse.down()
            page.mouse.move(box["x"] + end[0], box["y"] + end[1], steps=4)
            page.mouse.up()

        for what, start, end in [
            ("the camera", (600, 250), (540, 270)),
            ("the slider", SLIDER, (SLIDER[0] + 25, SLIDER[1])),
        ]:
            wait_for(settled, "a picture at rest")
            before = scene()
            drag(start, end)
            wait_for(lambda before=before: np.abs(scene() - before).mean() > 5, f"{what} to change the picture")

        # The last cell runs again, and a further one looks at both Apps.
        def execute(code):
            kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
            ask = f"async code => (await {kernel}.requestExecute({{code}}).done).content"
            reply = page.evaluate(ask, code)
            assert reply["status"] == "ok", reply

        execute("assert depth.value > 0.5 and app.camera.yaw != 30 and app.memory.peak <= 48 << 20 < volume.nbytes")
        execute("import gc, weakref; earlier = weakref.ref(app)")
        command("notebook:run-cell")
        wait_for(settled, "the second view")
        execute("gc.collect(); assert earlier() is None and depth.value == 0.5")
        assert page.locator(".tandem-live").count() == 1
        command("docmanager:save")
        browser.close()

    outputs = json.loads(Path("scrub.ipynb").read_text())["cells"][-1]["outputs"]
    stills = [base64.b64decode(output["data"]["image/png"]) for output in outputs if "image/png" in output["data"]]
    assert len(stills) == 1 and stills[0].startswith(b"\x89PNG") and len(stills[0]) > 20000
