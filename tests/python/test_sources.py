"""The readers, arrays as sources, and the viewer."""

import itertools
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import at, fails, lit

import tandem

VOXELS = np.random.default_rng(4).integers(-500, 500, (5, 6, 7)).astype(np.int16)


def test_a_volume_file_is_read_by_region():
    header = "NRRD0004\ntype: short\ndimension: 3\nsizes: 7 6 5\nspacings: 1 2 3\nendian: big\nencoding: raw\n\n"
    Path("é.nrrd").write_bytes(header.encode() + VOXELS.astype(">i2").tobytes())
    volume = tandem.open_volume("é.nrrd")
    assert (tandem.kind_of("é.nrrd"), volume.info.size, volume.info.spacing) == ("volume", (7, 6, 5), (1, 2, 3))
    np.testing.assert_array_equal(volume.read(), VOXELS, strict=True)
    np.testing.assert_array_equal(volume.read(*np.s_[-2:, 1:3]), VOXELS[-2:, 1:3])
    marked = tandem.open_volume("é.nrrd", missing=[VOXELS[0, 0, 0]])
    np.testing.assert_array_equal(marked.read(), np.where(VOXELS == VOXELS[0, 0, 0], np.nan, VOXELS))
    with fails("invalid_argument", "no step"):
        volume.read(slice(0, 4, 2))
    Path("cut.nrrd").write_bytes(header.encode())
    with fails("file_format", "cut.nrrd"):
        tandem.open_volume("cut.nrrd")


def test_the_readers_that_load_a_library_work_beside_python_s_own_copy():
    with pytest.importorskip("h5py").File("two.h5", "w") as file:
        file["first"], file["second"] = VOXELS, -VOXELS
        volume = file["second"][...]
    opened = tandem.open_volume("two.h5", part="second")
    assert len(opened.info.parts) == 2
    np.testing.assert_array_equal(opened.read(), volume)

    Path("one.obj").write_text("v 5000000 0 0\nv 5000000.125 0 0\nv 5000000 3 0\nf 1 2 3\n")
    mesh = tandem.open_mesh("one.obj")
    assert (mesh.positions[mesh.indices] - (5e6, 0, 0)).tolist() == [[[0, 0, 0], [0.125, 0, 0], [0, 3, 0]]]


def test_points_are_read_as_records():
    Path("table.csv").write_text("id,x,y,z,intensity\n1,5000000.25,2,3,40\n2,4,5,6,70\n")
    points = tandem.open_points("table.csv")
    records = points.read()
    assert records["position"].tolist() == [[5000000.25, 2, 3], [4, 5, 6]]
    assert records["intensity"].tolist() == [40, 70] and points.info.has_intensity


def test_an_array_is_a_source_in_any_order_of_axes():
    values = np.random.default_rng(5).random((2, 3, 4, 5, 6)).astype(">f4")
    for order in list(itertools.permutations(range(5)))[::7]:
        source = tandem.VolumeSource(values.transpose(order), axes="".join("tczyx"[axis] for axis in order))
        np.testing.assert_array_equal(source.read(*np.s_[1:, :2, 3:], time=1, channel=2), values[1, 2, 1:, :2, 3:])
    for array, axes in [(values, None), (values[0, 0], "zzx"), (values[0, 0], "abc"), (values[0, 0, 0, 0], None)]:
        with fails("invalid_argument", "Name each axis"):
            tandem.VolumeSource(array, axes=axes)


class Counted:
    """An array that notes the size of each read."""

    chunks = None

    def __init__(self, array):
        self.array, self.shape, self.dtype, self.reads = array, array.shape, array.dtype, []

    def __getitem__(self, key):
        self.reads.append(self.array[key].size)
        return self.array[key]


def test_a_volume_beyond_the_budget_is_drawn_from_pieces_of_its_array(app, shoot):
    z, y, x = np.ogrid[:320, :320, :320]
    stored = Counted(np.broadcast_to(((x > 160) & (y > 160) & (z > 160)).astype(np.float32), (320, 320, 320)))
    app.budget = "40M"
    scan = tandem.Scan(tandem.VolumeSource(stored, spacing=(0.025,) * 3, origin=(-4, -4, -4)))
    assert scan.wait() and scan.value_range == (0, 1) and scan.value_at(200, 200, 100) == 0
    for position, corner in [(0.25, (255, 0, 0)), (0.75, (0, 0, 255))]:
        picture = shoot(tandem.Slice(scan, position=position, map=["#ff0000", "#0000ff"], range=(0, 1)))
        assert (at(picture, 2, 2), at(picture, -2, 2)) == (corner, (255, 0, 0))
    assert max(stored.reads) < stored.array.size / 4 and app.memory.peak <= 40 << 20


def test_each_chunk_of_a_store_is_decoded_once_for_a_pyramid_and_any_box_reads_right():
    rng = np.random.default_rng(9)
    values = rng.integers(0, 60000, (70, 2, 300, 200), np.uint16)
    stored = Counted(values)
    stored.chunks = (32, 1, 128, 128)
    source = tandem.VolumeSource(stored, axes="zcyx")
    assert tandem.Scan(source, channel=1).wait() and sum(stored.reads) == values[:, 1].size
    for _ in range(20):
        box = tuple(slice(*sorted(rng.integers(0, side + 1, 2))) for side in (70, 300, 200))
        np.testing.assert_array_equal(source.read(*box), values[:, 0][box])


def test_a_cloud_is_drawn_from_arrays(shoot):
    y, x = np.mgrid[-3:3:0.05, -6:6:0.05]
    positions = np.stack([x.ravel(), y.ravel(), 0 * x.ravel()], axis=1)
    left = positions[:, :1] < 0
    source = tandem.PointSource(
        positions, color=np.where(left, [255, 0, 0], [0, 0, 255]), classification=left[:, 0] + 2
    )
    cloud = tandem.PointCloud(source)
    picture = shoot(tandem.Cloud(cloud, eye_dome=0))
    assert (at(picture, -3, 0), at(picture, 3, 0), cloud.count) == ((255, 0, 0), (0, 0, 255), len(positions))
    assert cloud.nearest((-3, 0, 0))["classification"] == 3
    picture = shoot(tandem.Cloud(cloud, eye_dome=0, hidden_classes=[2]))
    assert (at(picture, -3, 0), at(picture, 3, 0)) == ((255, 0, 0), (0, 0, 0))
    with fails("invalid_argument", "the color of"):
        tandem.PointSource(positions, color=positions[1:])


def test_show_gives_an_array_the_picture_that_the_viewer_gives_its_file():
    options = {"headless": True, "size": (320, 200), "background": "#000000"}
    z, y, x = np.ogrid[-1:1:12j, -1:1:16j, -1:1:20j]
    blob = np.exp(-4 * ((x - 0.3) ** 2 + y**2 + z**2)).astype(np.float32)
    np.save("blob.npy", blob)
    from_file = tandem.show(Path("blob.npy"), screenshot="shown.png", **options).picture()
    np.testing.assert_array_equal(tandem.show(np.asfortranarray(blob.astype(">f4")), **options).picture(), from_file)
    assert lit(from_file) > 5000
    viewer = Path(tandem.__file__).with_name("tandem-view")
    flags = ["--headless", "--size", "320x200", "--background", "#000000", "--screenshot", "viewed.png"]
    subprocess.run([viewer, "blob.npy", *flags], check=True)
    assert Path("shown.png").read_bytes() == Path("viewed.png").read_bytes()

    points = np.random.default_rng(6).random((500, 3)) * 20 + (30, 0, 0)
    both = tandem.show(blob, points, **options).picture()
    assert not np.array_equal(both, from_file) and not np.array_equal(both, tandem.show(points, **options).picture())
    with fails("file_missing", "absent.nii"):
        tandem.show("absent.nii", **options)


def test_a_stored_array_is_loaded_once_and_a_copy_of_it_in_each_frame(app, shoot, monkeypatch):
    file = pytest.importorskip("h5py").File("one.h5", "w")
    file["v"] = VOXELS
    VOXELS.tofile("one.raw")
    mapped = np.memmap("one.raw", np.int16, "r", shape=(1, *VOXELS.shape))
    scans, plain = [], tandem.Scan.__init__
    monkeypatch.setattr(tandem.Scan, "__init__", lambda scan, source: (scans.append(1), plain(scan, source))[1])
    for _ in range(3):
        shoot(tandem.Slice(file["v"]), tandem.Slice(mapped[0]))
    assert len(scans) == 2
    copy = mapped[0].astype(np.float32)
    buffer = app.buffer("copy", copy)
    before = shoot(tandem.Slice(copy))
    np.testing.assert_array_equal(shoot(tandem.Slice(app.chunked_buffer("chunks", copy))), before)
    copy *= -1
    assert not np.array_equal(shoot(tandem.Slice(copy)), before) and len(scans) == 2
    np.testing.assert_array_equal(buffer.read(), VOXELS)


def test_a_scan_and_a_cloud_outlast_the_app_that_drew_them():
    views = tandem.Slice(tandem.Scan(VOXELS)), tandem.Cloud(tandem.PointCloud(VOXELS.reshape(-1, 3) / 100))
    pictures = []
    for _ in range(2):
        with tandem.App(headless=True, size=(64, 64), background="#000000") as app:
            app.run(lambda frame: [frame.draw(view) for view in views])
        pictures.append(app.picture())
    assert lit(pictures[0]) > 100 and np.array_equal(*pictures)
