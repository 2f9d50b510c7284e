"""Times the Python package beside PyOpenCL, C++ and, if it is installed, VisPy. Each figure is a median."""

import argparse
import importlib.util
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array

import tandem

KERNELS = Path(__file__).with_name("move.cl")
SIZE = (1920, 1080)


def plain_context() -> cl.Context:
    """A context of PyOpenCL's own, on the device that Tandem chooses."""
    with tandem.App(headless=True) as app:
        return cl.Context([app.queue.device])


def seconds_for(work: Callable[[], object], count: int, finish: Callable[[], object]) -> float:
    start = time.perf_counter()
    for _ in range(count):
        work()
    finish()
    return (time.perf_counter() - start) / count


def launches(queue: cl.CommandQueue, count: int) -> dict[str, float]:
    """The two take turns, so that a change in the machine's load meets both."""
    plain = cl.Kernel(cl.Program(queue.context, KERNELS.read_text()).build(), "four")
    w, x, y, z = (cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(256)) for _ in range(4))
    with tandem.App(headless=True) as app:
        four = app.program(KERNELS).four
        a, b, c, d = (app.buffer(name, 64) for name in "abcd")
        rounds = [
            (
                seconds_for(lambda: four(1, a, b, c, d), count, app.finish),
                seconds_for(lambda: plain(queue, (1,), None, w, x, y, z), count, queue.finish),
            )
            for _ in range(9)
        ]
    return dict(zip(("Tandem", "PyOpenCL"), map(statistics.median, zip(*rounds, strict=True)), strict=True))


def frame_seconds(report: Path) -> float:
    return float(json.loads(report.read_text())["frame_ms"]["median"]) / 1000


def python_frame(count: int, frames: int, report: Path) -> float:
    with tandem.App(headless=True, frames=frames, size=SIZE, report=report) as app:
        points, program = app.shared_buffer("points", (count, 4)), app.program(KERNELS)
        program.place(count, points)
        for frame in app.frames():
            program.move(count, points, frame.dt)
            frame.draw(tandem.Points(points, style="dots"))
    return frame_seconds(report)


def cpp_frame(program: Path, count: int, frames: int, report: Path) -> float:
    flags = ["--headless", f"--frames={frames}", f"--size={SIZE[0]}x{SIZE[1]}", f"--set=count={count}"]
    subprocess.run([program, KERNELS.absolute(), *flags, f"--report={report}"], check=True)
    return frame_seconds(report)


def vispy_frame(queue: cl.CommandQueue, count: int, frames: int) -> float:
    """VisPy's lowest layer, with points of one pixel, which is the fastest that it offers."""
    from vispy import app, gloo

    program = cl.Program(queue.context, KERNELS.read_text()).build()
    memory = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 16 * count)
    points = pyopencl.array.Array(queue, (count, 4), np.float32, data=memory)
    move = cl.Kernel(program, "move")
    cl.Kernel(program, "place")(queue, (count,), None, memory)
    with app.Canvas(size=SIZE, app="egl") as canvas:
        vertices = gloo.VertexBuffer(points.get())
        shader = gloo.Program(
            "attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0; }",
            "void main() { gl_FragColor = vec4(1.0); }",
        )
        shader["position"] = vertices
        gloo.set_viewport(0, 0, *SIZE)
        gloo.set_state(depth_test=True)

        def draw() -> None:
            move(queue, (count,), None, memory, np.float32(1 / 60))
            vertices.set_subdata(points.get())
            gloo.clear(color="black")
            shader.draw("points")

        seconds = statistics.median(seconds_for(draw, 1, canvas.context.finish) for _ in range(frames))
        if not gloo.read_pixels()[..., 0].any():
            raise RuntimeError("VisPy drew nothing.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpp", type=Path, required=True, help="the path of tandem-moving-points")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    given = parser.parse_args()
    count, frames = (4096, 3) if given.quick else (16 << 20, 300)
    # Intel's runtime invalidates a context that only a queue holds.
    context = plain_context()
    queue = cl.CommandQueue(context)
    print(queue.device.name)
    for name, seconds in launches(queue, 20 if given.quick else 20000).items():
        print(f"A launch with four buffers, {name}: {seconds * 1e6:.2f} us")

    def show(name: str, seconds: float) -> None:
        print(f"A frame of {count} moving points, {name}: {seconds * 1e3:.3f} ms")

    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        show("Python", python_frame(count, frames, report))
        show("C++", cpp_frame(given.cpp, count, frames, report))
    if importlib.util.find_spec("vispy"):
        show("PyOpenCL and VisPy", vispy_frame(queue, count, max(3, frames // 20)))


if __name__ == "__main__":
    main()
