"""Every view draws what its fields say, and frames answer."""

import ctypes
import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, SIZE, at, fails, lit

import tandem

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
TWO_COLORS = ["#ff0000", "#0000ff"]
QUAD = np.array([[1, 1], [3, 1], [3, 3], [1, 3]])


def strongest(pixel):
    return "rgb"[int(np.argmax(pixel))] if max(pixel) > 40 else None


def test_points_take_any_kind_of_array(app, shoot):
    positions = np.array([[-4, 2, 0, 0], [4, -2, 0, 1]], np.float32)
    records = np.zeros(2, [("id", "i4"), ("place", "f4", 3), ("heat", "f4")])
    records["place"], records["heat"] = positions[:, :3], positions[:, 3]
    shared, managed = app.shared_buffer("shared", positions), app.buffer("records", records)
    for where, values in [
        (shared, shared.component(3)),
        (managed["place"], managed["heat"]),
        (app.chunked_buffer("chunks", positions, chunk_rows=1), [0, 1]),
        (positions.astype(">f8")[:, :2], np.array([False, True])),
        (positions.astype(int).tolist(), np.arange(2)),
    ]:
        picture = shoot(tandem.Points(where, radius=1, color=tandem.ColorBy(values, map=TWO_COLORS)))
        assert [strongest(at(picture, *place)) for place in [(-4, 2), (4, -2), (4, 2)]] == ["r", "b", None]
    picture = shoot(tandem.Points(shared, radii=[0.5, 2], color=np.array([GREEN + (255,), RED + (255,)], np.uint8)))
    assert [strongest(at(picture, *place)) for place in [(-4, 2), (-3, 2), (3, -2)]] == ["g", None, "r"]
    for count in (1, app.buffer("count", [1], np.uint32), app.slider("count", 1, 0, 2)):
        picture = shoot(tandem.Points(shared, radius=1, count=count, color=(0, 1, 0)))
        assert [strongest(at(picture, *place)) for place in [(-4, 2), (4, -2)]] == ["g", None]


def test_an_array_of_the_host_is_drawn_as_it_is_in_each_frame(app, shoot):
    cells = np.zeros((2, 3))
    for hot in [(0, 2), (1, 0), (1, 1)]:
        cells[...] = 0
        cells[hot] = 1
        picture = shoot(tandem.Field(cells, map=TWO_COLORS, interpolate=False))
        assert [[at(picture, x + 0.5, y + 0.5) == BLUE for x in range(3)] for y in range(2)] == (cells == 1).tolist()
    for _ in range(3):
        assert [row.name for row in app.buffers if "host" in row.name] in ([], ["array of the host 1"])
        shoot(tandem.Triad())
    assert not [row for row in app.buffers if "host" in row.name]


def test_fields_have_the_axes_of_their_array(app, shoot):
    colors = np.array([[RED, GREEN, BLUE]] * 2) / 255
    image = app.image("image", np.dstack([colors, np.ones((2, 3))]))
    bytes_of_rgb = tandem.Field(colors=[[RED, GREEN, BLUE]] * 2)
    for view in (
        bytes_of_rgb,
        tandem.Field(colors=colors.astype(int)),
        tandem.Field(colors=colors),
        tandem.Field(colors=image),
        tandem.Field(colors=colors.reshape(6, 3), size=(3, 2)),
    ):
        picture = shoot(dataclasses.replace(view, interpolate=False, origin=(-6, 0), x_step=(2, 0)))
        assert [at(picture, x, 1.5) for x in (-5, -3, -1, 1)] == [RED, GREEN, BLUE, BLACK]
    kinds = [tandem.Category(7, "seven", "#00ff00")]
    picture = shoot(tandem.Field([[7, 8]], categories=kinds, map=tandem.Colormap("gray", nan=(1, 0, 0))))
    assert [at(picture, x, 0.5) for x in (0.5, 1.5)] == [GREEN, RED]
    for scale, values in [("log", [1, 10, 100]), (tandem.SymLog(1e-3), [-5, 0, 5])]:
        picture = shoot(tandem.Field([values], map=["#ff0000", "#00ff00", "#0000ff"], scale=scale, interpolate=False))
        assert strongest(at(picture, 1.5, 0.5)) == "g"
    assert at(shoot(tandem.Exposure(np.full((2, 2, 4), (0, 2, 0, 2), "f4"), tone_map="clip")), 0, 0) == GREEN


def test_lines_meshes_and_arrows(shoot):
    picture = shoot(
        tandem.Mesh(QUAD, indices=[[0, 1, 2], [0, 2, 3]], color="#ff0000"),
        tandem.Lines(-QUAD, indices=np.array([0, 1, 2, 3]), offsets=[0], width=4, color="#00ff00"),
        tandem.Arrows([[5, -2]], [[2, 0]], scale=2, thickness=0.2, color="#0000ff"),
        tandem.AmbientOcclusion(strength=0.5),
    )
    places = [(1.5, 2.5), (2.5, 1.5), (-3, -2), (-1, -2), (7.5, -2)]
    assert [strongest(at(picture, *place)) for place in places] == ["r", "r", "g", None, "b"]


def test_volumes_slices_and_flows(shoot):
    voxels = np.zeros((2, 3, 4), np.float32)
    voxels[1, 2, 0] = 1
    grid = tandem.Grid(voxels, spacing=(2, 1, 1), origin=(-4, -1, -1))
    for view in (
        tandem.Slice(grid, position=1, interpolate=False, map=TWO_COLORS, range=(0, 1)),
        tandem.Slice(
            grid, plane=tandem.WorldPlane((0, 0, 0.5), (0, 0, 1)), interpolate=False, map=TWO_COLORS, range=(0, 1)
        ),
        tandem.Volume(
            grid, mode="maximum", transfer=[(-1, (1, 0, 0, 1)), (0, (1, 0, 0, 1)), (0.5, (0, 0, 1, 1))], shading=0
        ),
    ):
        picture = shoot(view)
        assert [strongest(at(picture, *place)) for place in [(-3, 1.5), (3, 1.5), (-3, -0.5), (5, 0)]] == [
            "b",
            "r",
            "r",
            None,
        ]

    flow = np.zeros((4, 8, 2), np.float32)
    flow[..., 0] = 1
    picture = shoot(tandem.Streamlines(flow, seeds=[[4, 2]], direction="forward", width=4, color="#00ff00"))
    assert [at(picture, *place) for place in [(6, 2), (2, 2), (6, 3)]] == [GREEN, BLACK, BLACK]
    picture = shoot(tandem.GridArrows(flow, stride=1, color="#ff0000"))
    assert lit(picture[10:50, 100:190]) == lit(picture) > 100


def test_annotations_stand_where_they_are_put(shoot):
    dot = tandem.Points([[0, 0]], color="#000000")
    for view, part in [
        (tandem.Label("<b>%s", (-5, 2)), np.s_[:35, 20:80]),
        (tandem.Marker((5, -2), size=5), np.s_[60:80, 140:160]),
        (tandem.Segment((-8, -3), (-2, -3)), np.s_[75:85, 15:85]),
        (tandem.Triad(corner="top_right", length=12), np.s_[:60, 120:]),
        (tandem.ScaleBar("mm", length=3, corner="bottom_left"), np.s_[50:, :100]),
    ]:
        picture = shoot(dot, view)
        picture[45:55, 95:105] = 0
        assert lit(picture[part]) == lit(picture) > 10, view
    plain = tandem.Axes(bounds=((-5, -2), (5, 2)))
    assert lit(shoot(dot, dataclasses.replace(plain, x_ticks=tandem.Ticks(count=0)))) < lit(shoot(dot, plain))


def test_shaders_and_gl_calls_of_your_own(app, shoot):
    Path("flat.glsl").write_text("""#include <tandem/view.glsl>
        uniform vec4 tint; uniform mat4 moved; uniform int side;
        #ifdef VERTEX_STAGE
        layout(location = 0) in vec2 corner;
        void main() { gl_Position = view.world_to_clip * moved * vec4(corner * side, 0, 1); }
        #endif
        #ifdef FRAGMENT_STAGE
        out vec4 color;
        void main() { color = tint; }
        #endif""")
    moved = np.eye(4)
    moved[0, 3] = -4
    uniforms = {"tint": app.color("tint", "#00ff00"), "moved": moved, "side": -1}
    view = tandem.Shaded(
        app.shader("flat.glsl"), primitive="triangle_strip", attributes=[QUAD[[0, 1, 3, 2]]], uniforms=uniforms
    )
    picture = shoot(view)
    assert (at(picture, -6, -2), lit(picture)) == (GREEN, 400)

    Path("square.glsl").write_text("""#include <tandem/glyph.glsl>
        #ifdef VERTEX_STAGE
        void main() { place_vertex(vec3(gl_VertexID & 1, gl_VertexID >> 1, 0), vec3(0, 0, 1)); }
        #else
        void main() { show_glyph(glyph.color); }
        #endif""")
    picture = shoot(
        tandem.Glyphs(app.shader("square.glsl"), [[2, 2]], vertices=4, primitive="triangle_strip", color="#0000ff")
    )
    assert (strongest(at(picture, 2.5, 2.5)), lit(picture)) == ("b", 100)

    shared, scopes, gl = app.shared_buffer("shared", 4), [], ctypes.CDLL("libOpenGL.so.0")

    def draw(scope, projection):
        scopes.append((scope, gl.glIsBuffer(scope.read(shared)) & 1, projection.size))

    shoot(tandem.GlCalls(draw))
    assert scopes[0][1:] == (1, SIZE)
    with fails("closed", "after the callback"):
        scopes[0][0].read(shared)


def test_a_wrong_field_is_named(app, shoot):
    for view, words in [
        (tandem.Points(QUAD, style="shiny"), "'shiny' is none of 'automatic', 'spheres'"),
        (tandem.Points(QUAD, radius="1"), "Points.radius cannot be '1'"),
        (tandem.Points(QUAD, color=(255, 0, 0)), "Points.color cannot be (255, 0, 0)"),
        (tandem.Points(QUAD, color="red"), "Points.color cannot be 'red'"),
        (tandem.Field(colors=np.full((2, 2, 3), 255.0)), "run from 0 to 1"),
        (tandem.Points(QUAD, count=-1), "a count is"),
        (tandem.Points(QUAD, color=tandem.ColorBy([1, 2, 3, 4], range=(0, 1, 2))), "ColorBy.range"),
        (tandem.Mesh(QUAD, indices=[0, 1, -1]), "cannot hold -1"),
        (tandem.Field(np.zeros((2, 2, 5))), "(2, 2, 5)"),
        (tandem.Axes(x_ticks=[1, 2]), "Axes.x_ticks"),
        (QUAD, "takes a view"),
    ]:
        with fails("invalid_argument", words):
            shoot(view)


def test_picks_viewports_and_text(app):
    frame = next(app.frames())
    right = frame.viewport("right", (0.5, 0, 0.5, 1), camera="")
    right.draw(tandem.Points([[0, 0], [2, 2]], radius=1, color=tandem.ColorBy([5, 6])), name="beads")
    pick = right.pick((70, 30))
    assert (pick.name, pick.index, pick.value, pick.position) == ("beads", 1, 6, (2, 2, 0))
    assert right.pick((5, 5)) is None and frame.pick() is None and not frame.pointer.active and not frame.key("a").down
    assert (right.size, right.camera.distance) == ((100, 100), 5)
    before = lit(frame.picture()[:, :100])
    frame.legend([tandem.LegendEntry("50% {x}", "#ff0000")])
    assert lit(frame.picture()[:, :100]) > before == 0
    assert frame.picture(size=(64, 32), background=(1, 1, 1))[31, 0].tolist() == [255] * 4
    next(app.frames())
    with fails("closed", "after its frame had ended"):
        right.text("late")


def test_plots_and_measurements(app):
    cells = app.buffer("cells", np.arange(12, dtype=np.float32).reshape(3, 4))
    for frame in app.frames():
        frame.describe_plot(
            tandem.Plot("energy", y=tandem.PlotAxis("J"), series=[tandem.SeriesStyle("a", stroke="dashed")])
        )
        frame.plot("energy", frame.index**2, x=frame.index, series="a")
        frame.plot("curve", np.array([3, 1, 2], ">i2"))
        _, counts = frame.plot("counts", tandem.ValueCounts(cells, bins=2, range=(0, 16)))
        _, along = frame.plot("profile", tandem.Profile(cells, (0.5, 1.5), (3.5, 1.5)))
        _, heights = frame.plot("on the device", tandem.Curve([4, 5]))
        found = frame.statistics("corner", cells, region=((2, 1), (4, 3)))
        if frame.index == 2:
            break
    assert (counts.tolist(), along[0], along[-1], heights.tolist()) == ([8, 4], 4, 7, [4, 5])
    assert (found.count, found.min, found.max, found.mean) == (4, 6, 11, 8.5)
    app.save_plots("plots.csv")
    rows = Path("plots.csv").read_text().splitlines()
    assert {'"energy","a",2,4,4,4', '"curve","",1,1,1,1'} <= set(rows)


@pytest.mark.parametrize("leaves", ["at the end", "before drawing", "after drawing"])
def test_the_picture_is_that_of_the_last_frame_and_of_the_screenshot(leaves):
    with tandem.App(headless=True, frames=3, size=(8, 6), screenshot="shot.png", report="report.json") as app:
        for frame in app.frames():
            if leaves == "before drawing" and frame.index == 2:
                break
            frame.draw(
                tandem.Exposure(np.eye(4, dtype="f4")[[[frame.index]]] + np.float32([0, 0, 0, 1]), tone_map="clip")
            )
            if leaves == "after drawing" and frame.index == 1:
                break
        picture = app.picture()
    assert picture.shape == (6, 8, 4) and tuple(picture[3, 4, :3]) == (BLUE if leaves == "at the end" else GREEN)
    np.testing.assert_array_equal(app.picture(), picture)
    assert app._repr_png_() == Path("shot.png").read_bytes()
    assert json.loads(Path("report.json").read_text())["frames"] == (3 if leaves == "at the end" else 2)


def test_each_view_of_the_engine_has_a_class():
    header = (ROOT / "engine/include/tandem/engine/view.hpp").read_text()
    views = {line.split("const ")[1].split("&")[0] for line in header.splitlines() if "> make_view(const" in line}
    assert views == {name for name in tandem.__all__ if tandem.View in getattr(getattr(tandem, name), "__bases__", ())}
