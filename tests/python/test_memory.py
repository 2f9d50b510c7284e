"""Buffers and images, and what becomes of NumPy's arrays on their way there."""

import pickle
import weakref

import numpy as np
import pytest
from conftest import fails

import tandem

PARTICLE = np.dtype([("position", "f4", 4), ("heat", "f4"), ("kind", "i4"), ("spare", "f4", 2)])
SOURCE = """
kernel void twice(global float* values) { values[get_global_id(0)] *= 2; }
typedef struct { float4 position; float heat; int kind; } Particle;
kernel void warm(global Particle* all) { all[get_global_id(0)].heat += all[get_global_id(0)].kind; }
kernel void look(read_only image2d_t from, sampler_t how, global float4* to) {
  to[0] = read_imagef(from, how, (float2)(2.5f, 1.5f));
}"""


def test_any_layout_of_an_array_reads_back_as_its_values(app):
    base = np.random.default_rng(1).integers(0, 100, (6, 5, 4))
    for dtype in "u1 i1 <i2 >i2 >u4 i8 >u8 f2 f4 >f4 >f8 c8 >c16 ?".split():
        typed = base.astype(dtype)
        for given in (
            typed,
            typed[::-2, 1:, ::3],
            np.asfortranarray(typed),
            typed.T,
            np.broadcast_to(typed[0], (3, 5, 4)),
        ):
            for create in (app.buffer, app.shared_buffer, app.chunked_buffer):
                back = create("values", given).read()
                assert back.dtype == given.dtype.newbyteorder("=")
                np.testing.assert_array_equal(back, given, strict=False)


def test_a_kernel_sees_the_values_of_a_swapped_and_strided_array(app):
    values = app.buffer("values", np.arange(20, dtype=">f4")[::2])
    app.program(source=SOURCE).twice(len(values), values)
    assert values.read().tolist() == list(range(0, 40, 4))


def test_records_are_matched_by_the_names_of_their_fields(app):
    particles = app.buffer("particles", 3, PARTICLE)
    given = np.zeros(3, [("kind", ">i8"), ("spare", "f4", 2), ("heat", "f8"), ("position", "f8", 4)])
    given["kind"], given["heat"] = [1, 2, 3], 0.5
    particles.write(given)
    app.program(source=SOURCE).warm(3, particles)
    assert particles.read()["heat"].tolist() == [1.5, 2.5, 3.5]
    with fails("invalid_argument", "records with the fields"):
        particles.write(np.zeros(3, [("a", "f4", 8)]))
    with fails("argument_mismatch", "has 32 bytes on the device"):
        app.program(source=SOURCE).warm(3, app.buffer("packed", 3, PARTICLE.descr[:3]))


def test_a_number_that_would_change_is_refused(app):
    for dtype, value in [("u1", 256), ("u4", -1), ("i4", 0.5), ("i4", np.nan), ("f4", 1e39), ("i8", 2**63), ("?", 2)]:
        buffer = app.buffer("narrow", np.ones(1, dtype))
        with fails("invalid_argument", "cannot hold"):
            buffer.write([value])
        assert buffer.read().tolist() == [1]
    for given in ([1j], ["1"], [None], np.zeros(1, "M8[s]")):
        with fails("invalid_argument", "takes float32"):
            app.buffer("real", 1).write(given)
    for given in (["a"], np.zeros(1, np.longdouble), np.zeros(1, [("name", "U4")])):
        with fails("invalid_argument", "cannot hold"):
            app.buffer("odd", given)
    with fails("invalid_argument", "is no array"):
        app.buffer("ragged", [[1], [1, 2]])


def test_masked_values_become_nan_or_are_refused(app):
    np.testing.assert_array_equal(app.buffer("floats", np.ma.array([1.0, 2.0], mask=[0, 1])).read(), [1, np.nan])
    with fails("invalid_argument", "masked"):
        app.buffer("integers", np.ma.array([1, 2], mask=[0, 1]))


def test_rows_are_read_written_filled_and_copied(app):
    for create in (app.buffer, app.shared_buffer):
        rows = create("rows", 5, (np.int16, 3))
        assert (rows.shape, rows.dtype, rows.nbytes, len(rows)) == ((5, 3), np.int16, 30, 5)
        rows.fill([1, 2, 3])
        rows.write([[7, 8, 9]], start=3)
        assert rows.read(-3, -1).tolist() == [[1, 2, 3], [7, 8, 9]]
        assert rows.read(4, 2).shape == (0, 3)
        copy = app.buffer("copy", (5, 3), np.int16)
        copy.copy_from(rows)
        assert np.array(copy)[3].tolist() == [7, 8, 9]
        for data, start in [(np.zeros((2, 3)), 4), (np.zeros((1, 3)), -1), (np.zeros(3), 0), (np.zeros((3, 5)), 0)]:
            with fails("invalid_argument", "does not fit"):
                rows.write(data, start)
    for shape in (-1, (), (2, 0), (2**40, 2**40)):
        with fails("invalid_argument", "cannot have the shape"):
            app.buffer("wrong", shape)


def test_images_take_their_format_from_the_array(app):
    texels = np.random.default_rng(2).integers(0, 256, (3, 5, 4), np.uint8)
    found, look = app.buffer("found", (1, 4)), app.program(source=SOURCE).look
    for create in (app.image, app.shared_texture):
        image = create("texels", texels[:, ::-1])
        assert image.format == "rgba8"
        look(1, image, tandem.sampler("nearest"), found)
        np.testing.assert_allclose(found.read()[0], texels[1, 2] / 255, rtol=1e-6)
        np.testing.assert_array_equal(image.read(), texels[:, ::-1])
        assert create("volume", np.ones((2, 3, 4)), "r32f").read().tolist() == np.ones((2, 3, 4)).tolist()
    with fails("invalid_argument", "no format"):
        app.image("wide", np.zeros((2, 2), np.int64))


def test_data_beyond_the_budget_is_evicted_and_comes_back(app):
    twice = app.program(source=SOURCE).twice
    values = np.arange(1 << 21, dtype=np.float32)
    chunked = app.chunked_buffer("many", values, chunk_rows=1 << 18)
    app.budget = app.memory.used - app.memory.compute + (3 << 20)
    for _ in range(2):
        for chunk in chunked.chunks:
            twice(len(chunk), chunk)
    np.testing.assert_array_equal(chunked.read(), 4 * values)
    assert app.memory.evictions >= 10 and app.memory.used <= app.budget
    assert {row.name for row in app.buffers} >= {"many[0]", "many[7]"}
    assert app.report()["memory"]["evictions"] == app.memory.evictions

    chunk = chunked.chunks[0]
    chunk.pin()
    chunk.evict()
    assert chunk.place == "device"
    chunk.unpin()
    chunk.discard()
    assert chunk.place == "zeros" and not chunk.read().any()
    with fails("over_budget", "library"), app.reserve("library", "1T"):
        pass


@pytest.mark.parametrize("kind", ["memmap", "h5py", "zarr"])
def test_an_array_in_a_file_is_read_when_it_is_needed(app, kind):
    values = np.arange(40 * 6, dtype=">f4").reshape(40, 6)
    if kind == "memmap":
        values.tofile("values.raw")
        stored = np.memmap("values.raw", ">f4", "r", shape=values.shape)
    elif kind == "h5py":
        stored = pytest.importorskip("h5py").File("values.h5", "w").create_dataset("values", data=values)
    else:
        stored = pytest.importorskip("zarr").create_array("values.zarr", data=values, chunks=(7, 4))
    chunked = app.chunked_buffer("stored", stored, chunk_rows=16)
    assert [(len(chunk), chunk.place) for chunk in chunked.chunks] == [(16, "source"), (16, "source"), (8, "source")]
    app.program(source=SOURCE).twice(48, chunked.chunks[2])
    assert [chunk.place for chunk in chunked.chunks] == ["source", "source", "device"]
    np.testing.assert_array_equal(chunked.read(30, 34), values[30:34] * [[1], [1], [2], [2]])


def test_a_source_is_let_go_with_its_buffer(app):
    def rows(start, stop):
        return [1]

    app.buffer("brief", 1, source=rows).read()
    held = weakref.ref(rows)
    del rows
    app.finish()
    assert held() is None


def test_a_source_of_the_wrong_shape_is_refused(app):
    with fails("invalid_argument", "returned the shape (3,) in place of (4,)"):
        app.buffer("short", 4, source=lambda start, stop: [1, 2, 3]).read()


def test_an_error_survives_pickling():
    back = pickle.loads(pickle.dumps(tandem.Error("usage", "--size", "wrong 'a'", "wrong [...]")))
    assert (back.code, back.resource, str(back), back.redacted) == ("usage", "--size", "wrong 'a'", "wrong [...]")
