// Compares many small meshes, each a view with buffers and a colour of its own, with as many plain draw
// calls.

#include <fmt/format.h>

#include "plain_gl.hpp"
#include "turntable.hpp"

namespace tandem::bench {
namespace {

struct Octahedron {
  std::vector<glm::vec3> corners;
  Color color;
  SharedBuffer<glm::vec3> positions;
  SharedBuffer<std::uint32_t> indices;
};

std::vector<std::uint32_t> octahedron_indices() {
  return {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
}

Octahedron make_octahedron(App& app, glm::vec3 centre, float radius) {
  const glm::vec3 color = 0.6f + 0.4f * centre;
  Octahedron made{.color = {color.r, color.g, color.b},
                  .positions = app.shared_buffer<glm::vec3>("corners", 6),
                  .indices = app.shared_buffer<std::uint32_t>("faces", 24)};
  for (int i = 0; i < 6; ++i) made.corners.emplace_back(centre)[i / 2] += i % 2 == 0 ? radius : -radius;
  made.positions.write(made.corners);
  made.indices.write(octahedron_indices());
  return made;
}

PlainFrames time_plain_octahedra(ViewerRig& rig, const Settings& settings,
                                 std::span<const Octahedron> meshes) {
  const gl::Program program = plain_mesh_program();
  std::vector<gl::Buffer> buffers;
  std::vector<gl::VertexArray> arrays;
  for (const Octahedron& mesh : meshes) {
    const gl::Name positions = buffers.emplace_back(plain_buffer(mesh.corners)).get();
    arrays.push_back(
        plain_vertex_array(positions, buffers.emplace_back(plain_buffer(octahedron_indices())).get()));
  }
  return time_plain_turn(rig, settings, program.get(), {}, [&] {
    for (std::size_t i = 0; i < meshes.size(); ++i) {
      glBindVertexArray(arrays[i].get());
      glUniform4f(2, meshes[i].color.red, meshes[i].color.green, meshes[i].color.blue, 1.0f);
      glDrawElements(GL_TRIANGLES, 24, GL_UNSIGNED_INT, nullptr);
    }
  });
}

std::vector<Result> run_views(const Settings& settings) {
  ViewerRig rig(settings, {}, ViewerRig::Timers::available);
  std::vector<Octahedron> meshes;
  for (const glm::vec3 centre : scattered_positions(settings.quick ? 50 : 1000))
    meshes.push_back(make_octahedron(rig.app(), centre, settings.quick ? 0.2f : 0.05f));
  const PlainFrames plain = time_plain_octahedra(rig, settings, meshes);

  const auto still = [&](Frame& frame) {
    for (const Octahedron& mesh : meshes)
      frame.draw(Mesh{.positions = mesh.positions, .indices = mesh.indices, .color = mesh.color});
  };
  const auto one_changes = [&](Frame& frame) {
    meshes.front().positions.write(meshes.front().corners);
    still(frame);
  };
  std::vector<Result> results;
  const auto add = [&](std::string name, const ViewerRig::Body& body) {
    results.push_back(
        {std::move(name), "ms", time_turn(rig, settings, body).count(), "plain GL", plain.time.count()});
    add_breakdown_of_turn(results, rig, settings, body);
  };
  add(fmt::format("{} meshes of 8 triangles", meshes.size()), still);
  const std::uint64_t hand_overs = rig.app().bridge().status().hand_overs;
  require_steady_frame(rig.app().device(), [&] { rig.draw(still); });
  require(rig.app().bridge().status().hand_overs == hand_overs, "unchanged meshes need no hand-over");
  add("the same, with one written in every frame", one_changes);
  require_cover_of(rig.last_picture(still), plain, 0.05);
  return results;
}

const Registration views_benchmark({"views", run_views});

}  // namespace
}  // namespace tandem::bench
