"""PyOpenCL, as PyPI ships it, beside Tandem."""

import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.cltypes
import pyopencl.tools
import pytest
from conftest import at, fails

import tandem

RED, BLUE = (255, 0, 0), (0, 0, 255)
SOURCE = "kernel void add(global float* to, float by) { to[get_global_id(0)] += by; }"
# PyOpenCL warns of whatever a compiler prints.
pytestmark = pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")


def field(cells):
    return tandem.Field(cells, map=["#ff0000", "#0000ff"], range=(0, 1), interpolate=False)


def row_of(picture):
    return [at(picture, x + 0.5, 0.5) for x in range(2)]


# Intel's runtime invalidates a context that only a queue holds.
_contexts = []


def another_queue(app):
    _contexts.append(cl.Context([cl.Device.from_int_ptr(app.queue.device.int_ptr)]))
    return cl.CommandQueue(_contexts[-1])


def test_an_array_on_the_app_s_queue_is_drawn_as_it_changes_with_no_upload(app, shoot):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(app.queue))
    for queue, allocator in [(app.queue, None), (app.queue, pool), (cl.CommandQueue(app.context), None)]:
        cells = cla.to_device(queue, np.float32([[0, 1, 0], [1, 0, 0], [0, 0, 0]]), allocator)
        assert row_of(shoot(field(cells))) == [RED, BLUE]
        for wanted in ([BLUE, RED], [RED, BLUE]):
            frame = next(app.frames())
            cells[...] = 1 - cells
            frame.draw(field(cells))
            assert row_of(frame.picture()) == wanted
        assert row_of(shoot(field(cells[1:]))) == [BLUE, RED]
    assert (app.memory.uploaded, app.memory.downloaded < 1024) == (0, True)
    assert not [row for row in app.buffers if "host" in row.name]
    with fails("invalid_argument", "C order"):
        shoot(field(cells.T))


def test_pyopencl_s_vectors_are_positions(app, shoot):
    host = np.zeros(2, cl.cltypes.float3)
    host["x"] = [-4, 4]
    picture = shoot(tandem.Points(cla.to_device(app.queue, host), radius=1, color="#ff0000", style="spheres"))
    assert [at(picture, x, 0)[0] > 40 for x in (-4, 0, 4)] == [True, False, True]


def test_an_array_of_another_context_is_copied_with_one_warning(app, shoot):
    cells = cla.to_device(another_queue(app), np.float32([[0, 1]]))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", cl.CompilerWarning)  # Intel's compiler logs its progress.
        assert row_of(shoot(field(cells))) == [RED, BLUE]
        assert row_of(shoot(field(1 - cells))) == [BLUE, RED]
    assert ["copied through the host" in str(warning.message) for warning in caught] == [True]
    with fails("argument_mismatch", "another context"):
        app.program(source=SOURCE).add(2, cells, 1)


def test_the_app_works_in_the_context_of_a_given_queue():
    with tandem.App(headless=True) as first:
        queue = another_queue(first)
    with tandem.App(headless=True, size=(40, 20), queue=queue) as app:
        cells = cla.zeros(queue, (1, 2), np.float32)
        app.program(source=SOURCE).add(1, cells, 1)
        for frame in app.frames():
            frame.draw(field(cells))
        assert app.context == queue.context and app.memory.uploaded == 0
        assert [tuple(app.picture()[10, x, :3]) for x in (14, 26)] == [BLUE, RED]
    assert cells.get().tolist() == [[1, 0]]


def test_leased_buffers_serve_kernels_and_reductions_beyond_the_budget(app):
    add = cl.Kernel(cl.Program(app.context, SOURCE).build(), "add")
    buffers = [app.buffer(f"part {number}", np.full(1 << 18, number, np.float32)) for number in range(6)]
    app.budget = app.memory.used - app.memory.compute + (5 << 19)
    for buffer in buffers:
        with buffer.lease() as array:
            add(array.queue, array.shape, None, array.data, np.float32(1))
    for number, buffer in enumerate(buffers):
        with buffer.lease("read") as array:
            assert cla.sum(array).get() == (number + 1) << 18
    assert app.memory.evictions >= 8
    with buffers[0].lease() as array:
        views, result = [array, array[4:], array.reshape(2, -1)[1]], array[:2] + 1
    assert ([view.size for view in views], result.get().tolist()) == ([0, 0, 0], [2, 2])


def test_a_view_of_a_lease_shows_the_buffer_although_that_is_evicted_before_the_frame_ends(app):
    frame, cells, other = next(app.frames()), app.buffer("cells", np.float32([[0, 1]])), app.buffer("other", (1, 2))
    with cells.lease() as array:
        frame.draw(field(array))
    cells.evict()
    app.program(source=SOURCE).add(2, other, 1)
    assert row_of(frame.picture()) == [RED, BLUE]


def test_pyvkfft_transforms_a_leased_buffer(app):
    fft = pytest.importorskip("pyvkfft.fft")
    signal = np.random.default_rng(7).normal(size=(32, 64)).astype(np.complex64)
    buffer = app.buffer("signal", signal)
    buffer.evict()
    with buffer.lease() as array:
        fft.fftn(array, array, norm=1)
    np.testing.assert_allclose(buffer.read(), np.fft.fftn(signal), atol=1e-3)
