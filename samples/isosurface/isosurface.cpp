// A surface extracted on the device in every frame. GL draws as many triangles as the kernels made, and the
// host never waits to learn how many that is.

#include <tandem/tandem.hpp>

namespace {

void extract(tandem::App& app) {
  const std::size_t cells = app.count("cells", {.gpu = 112, .cpu = 56});  // Along each side.
  const std::size_t corners = cells + 1;
  const std::size_t capacity = 3 * (100 * cells * cells);

  auto samples = app.buffer<float>("samples", corners * corners * corners);
  auto row_counts = app.buffer<std::uint32_t>("row counts", cells * cells);
  auto slab_counts = app.buffer<std::uint32_t>("slab counts", cells);
  auto count = app.buffer<std::uint32_t>("vertex count", 1);
  auto positions = app.shared_buffer<glm::vec4>("positions", capacity);  // w is the distance from the centre.
  auto normals = app.shared_buffer<glm::vec4>("normals", capacity);
  auto program = app.program("isosurface.cl");

  auto frequency = app.slider("frequency", 7.0f, 2.0f, 10.0f);
  auto thickness = app.slider("thickness", 0.6f, 0.3f, 1.2f);
  const auto names = tandem::colormap_names();
  auto map = app.choice("map", {names.begin(), names.end()}, 1 /* magma */);
  auto axes = app.checkbox("axes", true);

  tandem::Readback<std::uint32_t> last_count;
  for (tandem::Frame& frame : app.frames()) {
    const glm::vec4 shape(frequency, thickness, frame.time(), 0.0f);
    program["sample_field"].run({corners, corners, corners}, shape, tandem::overwrite(samples));
    program["count_rows"].run({cells, cells}, samples, tandem::overwrite(row_counts));
    program["count_slabs"].run(cells, row_counts, tandem::overwrite(slab_counts));
    program["emit_rows"].run({cells, cells}, samples, shape, row_counts, slab_counts, capacity, positions,
                             normals, tandem::overwrite(count));

    // The count of the frame before has arrived by now.
    if (last_count) frame.plot("triangles", last_count.get()[0] / 3.0);
    last_count = count.read_async();

    frame.draw(tandem::Mesh{.positions = positions,
                            .normals = normals,
                            .count = count,
                            .color = tandem::ColorBy{.values = tandem::component(positions, 3),
                                                     .map = tandem::Colormap(map.value()),
                                                     .range = tandem::ValueRange{0.2f, 1.0f},
                                                     .label = "radius"}});
    if (axes) frame.draw(tandem::Axes{.bounds = tandem::Bounds{glm::vec3(-1.0f), glm::vec3(1.0f)}});
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run({.name = "isosurface", .harmless_setup = true}, argc, argv, extract);
}
