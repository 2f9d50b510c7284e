"""Launches, parameters, slab grids and streams."""

import os
import signal
import threading

import numpy as np
import pytest
from conftest import fails

import tandem

SOURCE = """
typedef float real;
typedef ushort small;
typedef struct { float a; int b; } Pair;
kernel void numbers(global float* to, float f, int i, uchar c, ulong l, real r, small s) {
  to[0] = f; to[1] = i; to[2] = c; to[3] = l >> 60; to[4] = r; to[5] = s;
}
kernel void vectors(global float* to, float3 v, int2 w, Pair pair, global const float* absent) {
  vstore3(v, 0, to); to[3] = w.y; to[4] = pair.a + pair.b; to[5] = absent == 0;
}
kernel void ids(global int* to, local int* scratch, int count) {
  scratch[get_local_id(0)] = get_local_size(0);
  if (get_global_id(0) < count) to[get_global_id(1) * count + get_global_id(0)] = scratch[get_local_id(0)] + OFFSET;
}
kernel void blur(global const float* from, global float* to, int layers) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const int layer = get_global_size(0) * get_global_size(1), i = z * layer + y * get_global_size(0) + x;
  to[i] = from[z > 0 ? i - layer : i] * 0.25f + from[i] * 0.5f + from[z + 1 < layers ? i + layer : i] * 0.25f;
}"""
PAIR = np.dtype([("a", "f4"), ("b", "i4")])


@pytest.fixture
def program(app):
    return app.program(source=SOURCE, defines={"OFFSET": 100})


def test_a_number_takes_its_type_from_the_signature(app, program):
    to = app.buffer("to", 6)
    program.numbers(1, to, 1, -2, 255, 2**63, 0.25, 7)
    assert to.read().tolist() == [1, -2, 255, 8, 0.25, 7]
    program["numbers"](1, to, np.float64(0.5), np.int8(3), True, np.uint8(0), 2, np.array(9, ">i8"))
    assert to.read().tolist() == [0.5, 3, 1, 0, 2, 9]
    program.numbers(1, to, app.slider("f", 2, 0, 4), app.choice("i", ["a", "b"], "b"), app.checkbox("c", True), 0, 0, 0)
    assert to.read()[:3].tolist() == [2, 1, 1]


def test_a_number_that_does_not_fit_is_refused(app, program):
    right = [app.buffer("to", 6), 0.0, 0, 0, 0, 0.0, 0]
    wrong = [(1, 1e39), (2, 0.5), (2, 2**31), (3, -1), (4, 2**64), (6, 2**16), (1, "1"), (1, [1, 2]), (0, 5), (1, None)]
    for index, value in [*wrong, (0, np.zeros(6, "f4")), (0, app.buffer("ints", 6, "i4")), (2, right[0])]:
        with fails("argument_mismatch", f"argument {index + 1}"):
            program.numbers(1, *right[:index], value, *right[index + 1 :])
    with fails("argument_mismatch", "takes 7 arguments and was given 1"):
        program.numbers(1, right[0])
    with fails("argument_mismatch", "each chunk"):
        program.numbers(1, app.chunked_buffer("chunks", 6), *right[1:])
    for items in (-1, 1.5, (), (1, 1, 1, 1), None, right[0]):
        with fails("invalid_argument", "count of work items"):
            program.numbers(items, *right)


def test_vectors_records_and_null_pointers_are_passed(app, program):
    to = app.buffer("to", 6)
    program.vectors(1, tandem.overwrite(to), (1, 2, 3), np.array([4, 5]), np.array((0.5, 6), PAIR)[()], None)
    assert to.read().tolist() == [1, 2, 3, 5, 6.5, 1]
    with fails("argument_mismatch", "NumPy record"):
        program.vectors(1, to, (1, 2, 3), (4, 5), np.float64(3), None)
    words = app.buffer("words", (1, 4), np.uint32)
    app.program(source="kernel void key(global ulong2* to, ulong2 k) { *to = k; }").key(
        1, words.view("u8"), (2**63 + 1, 1)
    )
    assert words.view("u8").read().tolist() == [[2**63 + 1, 1]]


def test_groups_offsets_and_padding(app, program):
    to = app.buffer("to", (2, 5), np.int32)
    program.ids((5, 1), to, tandem.local_memory(16), 5, group=(4, 1), offset=(0, 1), pad=True)
    assert to.read().tolist() == [[0] * 5, [104] * 5]
    with fails("invalid_argument", "do not divide"):
        program.ids(5, to, tandem.local_memory(16), 5, group=4)


def test_mistakes_in_programs_are_named(app, program):
    with fails("build_failed", "source:2"):
        app.program(source="\nkernel void broken() { nonsense; }")
    with fails("invalid_argument", "It has: blur, ids"):
        program.absent(1)
    assert not hasattr(program, "absent")
    with fails("invalid_argument", "source="):
        app.program(SOURCE)


def test_a_file_is_built_again(app, tmp_path):
    file, to = tmp_path / "a é.cl", app.buffer("to", 1)
    file.write_text("kernel void put(global float* to) { to[0] = 1; }")
    program = app.program(file.name)
    put, version = program.put, program.version
    file.write_text("kernel void put(global float* to) { to[0] = 2; }")
    program.rebuild()
    put(1, to)
    assert to.read()[0] == 2 and program.version > version


def test_parameters_take_values_from_keywords_and_flags():
    given = {"drag": 0.75, "walls": False, "tint": (1, 0, 0), "scheme": "b = c", "count": 3}
    with tandem.App(headless=True, parameters=given, argv=["--set", "count=2k"]) as app:
        assert app.slider("drag", 0.1, 0, 1).value == 0.75
        assert not app.checkbox("walls", True)
        assert app.color("tint", "#00ff00").value == (1, 0, 0, 1)
        assert app.count("count", 1) == 2048
        scheme = app.choice("scheme", ["a", "b = c"])
        assert scheme == "b = c"
        scheme.value = "a"
        assert int(scheme) == 0 and not scheme.changed
        with fails("invalid_argument", "none of the choices"):
            scheme.value = "d"
    with fails("usage", "--budget"):
        tandem.App(budget="much")
    with pytest.raises(TypeError, match="no option 'buget'"):
        tandem.App(buget="1G")


def blurred(values, steps):
    for _ in range(steps):
        padded = np.pad(values, ((1, 1), (0, 0), (0, 0)), "edge")
        values = padded[:-2] * np.float32(0.25) + values * np.float32(0.5) + padded[2:] * np.float32(0.25)
    return values


def test_a_grid_beyond_the_budget_survives_ctrl_c_and_a_checkpoint(app, program):
    start = np.random.default_rng(3).integers(0, 64, (256, 32, 128)).astype(np.float32)
    app.budget = app.memory.used + (3 << 20)
    grid = app.slab_grid(start.shape)
    heat = grid.add("heat", source=lambda first, stop: start[first:stop])
    slabs = []

    def step(slab):
        slabs.append(slab)
        program.blur(slab.items, slab[heat], slab.next(heat), slab.shape[0])
        if len(slabs) == 3:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        grid.advance(4, step)
    grid.advance(4, step)
    assert grid.steps == 4 and max(slab.shape[0] for slab in slabs) < 256
    np.testing.assert_array_equal(heat.read(), blurred(start, 4))
    with fails("closed", "after the callback"):
        slabs[0][heat]

    count = app.buffer("count", [5], np.int32)
    app.save_checkpoint("run.checkpoint", grid=grid, count=count)
    grid.advance(2, step)
    count.fill(0)
    app.restore_checkpoint("run.checkpoint", grid=grid, count=count)
    assert (grid.steps, count.read()[0]) == (4, 5)
    np.testing.assert_array_equal(heat.read(100, 102), blurred(start, 4)[100:102])


def test_a_stream_brings_every_frame_from_another_thread(app):
    stream = app.stream("camera", (4, 3), np.uint16, slots=2, when_full="wait")

    def produce():
        number = 0
        while stream.put(np.full((3, 4), number).T, time=number / 10):
            number += 1

    producer = threading.Thread(target=produce)
    producer.start()
    frames = []
    while len(frames) < 20:
        frames += stream.arrivals(timeout=60)
    assert [(frame.number, frame.time, frame.values.read()[3, 2]) for frame in frames[:20]] == [
        (number, number / 10, number) for number in range(20)
    ]
    assert stream.stats.dropped == 0
    app.close()
    producer.join()


def test_a_stream_refuses_what_would_hang_or_be_misread(app):
    stream = app.stream("camera", 3, slots=2, when_full="wait")
    assert stream.next() is None
    with fails("invalid_argument", "is (3,), not (4,)"):
        stream.put(np.zeros(4))
    assert stream.put([1, 2, 3]) and stream.put([4, 5, 6])
    with fails("invalid_argument", "is full"):
        stream.put([7, 8, 9])
