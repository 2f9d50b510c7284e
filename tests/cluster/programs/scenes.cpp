#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "jobs.hpp"

namespace tandem::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::size_t side = 24;

/// This rank's part of some elements. Of four ranks, the first has none.
struct OwnElements {
  SharedBuffer<glm::vec4> elements;
  std::size_t count = 0;
};

/// The elements are divided in groups of `together`.
OwnElements part_of(App& app, const std::string& name, const std::vector<glm::vec4>& all,
                    std::size_t together) {
  const int idle = cluster::rank_count(app) == 4 ? 1 : 0;
  const auto end_of = [&](int rank) {
    return all.size() / together * std::max(rank + 1 - idle, 0) / (cluster::rank_count(app) - idle) *
           together;
  };
  const std::size_t first = end_of(cluster::rank(app) - 1);
  OwnElements part{app.shared_buffer<glm::vec4>(name, all.size()), end_of(cluster::rank(app)) - first};
  part.elements.write(std::span(all).subspan(first, part.count));
  return part;
}

/// Points that wind around a ball from bottom to top. Their w counts them.
std::vector<glm::vec4> spiral(std::size_t count) {
  std::vector<glm::vec4> points;
  for (std::size_t i = 0; i < count; ++i) {
    const float height = 2.0f * (static_cast<float>(i) + 0.5f) / static_cast<float>(count) - 1.0f;
    const float angle = 2.4f * static_cast<float>(i);
    const float radius = std::sqrt(1.0f - height * height);
    points.emplace_back(radius * std::cos(angle), height, radius * std::sin(angle), i);
  }
  return points;
}

constexpr std::size_t ring_corners = std::size_t{24} * 6;

/// The corners of a closed ball's triangles, in rings along z. Their w is their height.
std::vector<glm::vec4> ball(glm::vec3 middle, float radius) {
  std::vector<glm::vec4> corners;
  for (int quad = 0; quad < 12 * 24; ++quad) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const int ring = quad / 24 + corner / 2;
      const float polar = pi * static_cast<float>(ring) / 12;
      const float around = pi * static_cast<float>((quad + corner % 2) % 24) / 12;
      const glm::vec3 way(std::sin(polar) * std::cos(around), std::sin(polar) * std::sin(around),
                          std::cos(polar));
      corners.emplace_back(middle + radius * way, way.y);
    }
  }
  return corners;
}

void fill_with_blobs(std::size_t first, std::span<float> cells) {
  for (float& cell : cells) {
    const glm::vec3 at = glm::vec3(first % side, first / side % side, first / side / side) / float{side};
    cell = std::max(1.0f - 2.2f * glm::distance(at, {0.4f, 0.5f, 0.35f}),
                    1.5f - 5.0f * glm::distance(at, {0.7f, 0.5f, 0.75f}));
    cell = std::max(cell, 0.0f);
    ++first;
  }
}

}  // namespace

void draw_scenes(App& app) {
  const OwnElements points = part_of(app, "points", spiral(app.count("points", 150)), 1);
  const OwnElements mesh = part_of(app, "mesh", ball({}, 1.0f), ring_corners);
  // Its rings run the other way than the grid's layers, so that it lies in other ranks' voxels.
  const OwnElements stone = part_of(app, "stone", ball({6, 12, 12}, 5.0f), ring_corners);
  // The margins of a periodic grid reach beyond its ends, where they must not show.
  cluster::SlabGrid grid(app, {.size = {side, side, side}, .edges = GridEdges::periodic});
  const Grid voxels = grid.part(grid.add<float>("blobs", fill_with_blobs));
  const Parameter<float> radius = app.slider("radius", 0.01f, 0.0f, 1.0f);

  for (Frame& frame : app.frames()) {
    int count = 0;
    const auto next_viewport = [&] {
      const glm::vec2 corner = glm::vec2(count % 3, count / 3) / 3.0f;
      return frame.viewport({std::to_string(count++), {corner.x, corner.y, 1.0f / 3, 1.0f / 3}});
    };
    const auto points_as = [&](PointStyle style, const std::string& label) {
      return Points{.positions = points.elements,
                    .count = points.count,
                    .radius = radius,
                    .color = ColorBy{.values = component(points.elements, 3), .label = label},
                    .style = style};
    };
    const auto mesh_of = [](const OwnElements& part, const Paint& paint) {
      return Mesh{.positions = part.elements, .count = part.count, .color = paint};
    };

    next_viewport().draw(points_as(PointStyle::spheres, "index"));
    next_viewport().draw(points_as(PointStyle::dots, ""));
    next_viewport().draw(points_as(PointStyle::glow, ""));

    Viewport solid = next_viewport();
    if (mesh.count > 0) solid.draw(mesh_of(mesh, ColorBy{component(mesh.elements, 3)}));
    solid.draw(Axes{});
    solid.draw(AmbientOcclusion{});
    next_viewport().draw(mesh_of(mesh, Color{0.3f, 0.7f, 1.0f, 0.5f}));
    Viewport fog = next_viewport();
    fog.draw(Volume{.data = voxels, .density = 12.0f});
    fog.draw(mesh_of(stone, Color::hex(0x55CC77)));
    fog.draw(Axes{});

    next_viewport().draw(Volume{.data = voxels, .mode = VolumeMode::maximum});
    Viewport cut = next_viewport();
    cut.draw(Volume{.data = voxels, .mode = VolumeMode::surface, .level = 0.4});
    cut.draw(Slice{.data = voxels, .normal = {0, 1, 0}, .position = 0.3f});
    next_viewport().draw(Lines{
        .positions = mesh.elements, .count = mesh.count, .color = ColorBy{component(mesh.elements, 3)}});

    if (frame.index() > 0) continue;
    if (const Picture small = frame.picture({.size = glm::ivec2(60, 30)}); cluster::rank(app) == 0) {
      app.save_picture("small.png", small);
      // The other ranks must get these from rank 0.
      radius.set(0.12f);
      app.camera("3").yaw = 65.0f;
    }
  }
}

}  // namespace tandem::test
