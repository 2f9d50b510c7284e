#include "scenes.hpp"

#include <glad/gl.h>

#include <array>

#include <tandem/core/detail/files.hpp>
#include <tandem/tandem.hpp>

namespace tandem::self_test {
namespace {

constexpr float reach = subject_reach;
constexpr std::size_t side = scene_side;
constexpr std::size_t slices = 6;
constexpr glm::dvec3 scene_corner(-scene_side / 2.0, -scene_side / 2.0, 0.0);

using Model = std::vector<glm::vec4>;

// Shared vertices, which a kernel computes by moving a model that is centred on the origin.
class Vertices {
 public:
  Vertices(const SceneContext& context, const Model& model)
      : move_(context.kernels["move_vertices"]),
        model_(context.app.buffer<glm::vec4>("model", model.size())),
        moved_(context.app.shared_buffer<glm::vec4>("vertices", model.size())) {
    model_.write(model);
  }

  const SharedBuffer<glm::vec4>& at(glm::vec2 place) const {
    move_.run(model_.size(), model_, overwrite(moved_), place);
    return moved_;
  }

 private:
  Kernel move_;
  Buffer<glm::vec4> model_;
  SharedBuffer<glm::vec4> moved_;
};

// Shared cells or voxels, which a kernel sets to 1 in the subject and to 0 elsewhere.
class Cells {
 public:
  Cells(const SceneContext& context, std::size_t depth)
      : mark_(context.kernels["mark_cells"]),
        values_(context.app.shared_buffer<float>("cells", side * side * depth)),
        depth_(depth) {}

  Grid at(glm::vec2 place) const {
    mark_.run({side, side, depth_}, overwrite(values_), place);
    return {.values = values_, .size = {side, side, depth_}, .origin = scene_corner};
  }

 private:
  Kernel mark_;
  SharedBuffer<float> values_;
  std::size_t depth_;
};

// A square of points in the subject's colour.
class PointSquare final : public PointSource {
 public:
  PointSquare()
      : PointSource({.name = "square", .length = row * row, .has_color = true, .full_color = 1.0f}) {}

 private:
  static constexpr std::uint64_t row = 65;

  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    for (std::uint64_t index = begin; index < end; ++index) {
      const glm::dvec2 share = glm::dvec2(index % row, index / row) / double{row - 1};
      points.push_back({.position = {(2.0 * share - 1.0) * double{reach}, 0.0},
                        .color = {subject_color.red, subject_color.green, subject_color.blue}});
    }
  }
};

Model square() {
  return {{-reach, -reach, 0, 1}, {reach, -reach, 0, 1}, {reach, reach, 0, 1},
          {-reach, -reach, 0, 1}, {reach, reach, 0, 1},  {-reach, reach, 0, 1}};
}

Volume solid_volume(VoxelSource data, VolumeMode mode) {
  Color clear = subject_color;
  clear.alpha = 0.0f;
  return {.data = std::move(data),
          .mode = mode,
          .transfer = {{{0.25, clear}, {0.5, subject_color}}},
          .level = 0.75,
          .shading = 0.0f};
}

// Moves the camera instead of the subject, for data that cannot move.
void aim_camera(Viewport& viewport, glm::dvec3 middle, glm::vec2 place) {
  viewport.camera().target = middle - glm::dvec3(place, 0.0);
}

template <PointStyle Style>
DrawScene points(const SceneContext& context) {
  return [centre = Vertices(context, {{0, 0, 0, 1}})](Viewport& viewport, glm::vec2 place) {
    viewport.draw(
        Points{.positions = centre.at(place), .radius = 1.0f, .color = subject_color, .style = Style});
  };
}

DrawScene lines(const SceneContext& context) {
  return
      [ends = Vertices(context, {{-reach, 0, 0, 1}, {reach, 0, 0, 1}})](Viewport& viewport, glm::vec2 place) {
        viewport.draw(Lines{.positions = ends.at(place), .width = 8.0f, .color = subject_color});
      };
}

DrawScene mesh(const SceneContext& context) {
  return [corners = Vertices(context, square())](Viewport& viewport, glm::vec2 place) {
    viewport.draw(Mesh{.positions = corners.at(place), .color = subject_color});
  };
}

DrawScene arrows(const SceneContext& context) {
  return [tail = Vertices(context, {{-reach, 0, 0, 1}}), vector = Vertices(context, {{2 * reach, 0, 0, 0}})](
             Viewport& viewport, glm::vec2 place) {
    viewport.draw(Arrows{.positions = tail.at(place),
                         .vectors = vector.at({0, 0}),
                         .thickness = 0.25f,
                         .color = subject_color});
  };
}

DrawScene streamlines(const SceneContext& context) {
  return [seed = Vertices(context, {{0, 0, 0, 1}}), wind = Vertices(context, {{1, 0, 0, 0}, {1, 0, 0, 0}})](
             Viewport& viewport, glm::vec2 place) {
    const Grid grid{wind.at({0, 0}), {2, 1, 1}, {scene_side / 2.0, scene_side, 1}, scene_corner};
    viewport.draw(Streamlines{
        .data = grid, .seeds = seed.at(place), .length = reach, .width = 8.0f, .color = subject_color});
  };
}

DrawScene grid_arrows(const SceneContext& context) {
  return [vector = Vertices(context, {{2 * reach, 0, 0, 0}})](Viewport& viewport, glm::vec2 place) {
    viewport.draw(GridArrows{.data = {.values = vector.at({0, 0}),
                                      .size = {1, 1, 1},
                                      .origin = {place.x - reach - 0.5, place.y - 0.5, 0}},
                             .scale = 1.0f,
                             .thickness = 0.25f,
                             .color = subject_color});
  };
}

DrawScene field_of_values(const SceneContext& context) {
  return [cells = Cells(context, 1)](Viewport& viewport, glm::vec2 place) {
    viewport.draw(Field{.values = cells.at(place).values,
                        .size = {side, side},
                        .map = Colormap::gray,
                        .range = ValueRange{},
                        .origin = scene_corner});
  };
}

DrawScene field_of_texels(const SceneContext& context) {
  return [mark = context.kernels["mark_texels"],
          texels = context.app.shared_texture("texels", {{side, side}, TexelFormat::rgba8})](
             Viewport& viewport, glm::vec2 place) {
    mark.run({side, side}, overwrite(texels), place,
             glm::vec4(subject_color.red, subject_color.green, subject_color.blue, 1));
    viewport.draw(Field{.colors = texels, .origin = scene_corner});
  };
}

template <VolumeMode Mode>
DrawScene volume(const SceneContext& context) {
  return [voxels = Cells(context, slices)](Viewport& viewport, glm::vec2 place) {
    viewport.draw(solid_volume(voxels.at(place), Mode));
  };
}

DrawScene slice(const SceneContext& context) {
  return [voxels = Cells(context, slices)](Viewport& viewport, glm::vec2 place) {
    viewport.draw(Slice{.data = voxels.at(place), .map = Colormap::gray, .range = ValueRange{}});
  };
}

DrawScene scan(const SceneContext& context) {
  const std::filesystem::path file = context.folder / "cube.raw";
  write_file(file, std::string(std::size_t{3} * 3 * 3, '\1'));
  return [cube = Scan(VolumeFile(file, {.raw = "3x3x3_uint8"}), {.cache_directory = context.folder})](
             Viewport& viewport, glm::vec2 place) {
    aim_camera(viewport, cube.to_world(glm::dvec3(1.0)), place);
    viewport.draw(solid_volume(cube, VolumeMode::blend));
  };
}

DrawScene cloud(const SceneContext& /*context*/) {
  return [loaded = PointCloud(std::make_shared<PointSquare>())](Viewport& viewport, glm::vec2 place) {
    aim_camera(viewport, loaded.survey().to_world(glm::dvec3(0.0)), place);
    viewport.draw(Cloud{.points = loaded, .point_size = 2.0f, .eye_dome = 0.0f});
  };
}

DrawScene shaded(const SceneContext& context) {
  return [corners = Vertices(context, square()), shader = context.app.shader("flat.glsl")](Viewport& viewport,
                                                                                           glm::vec2 place) {
    viewport.draw(
        Shaded{.shader = shader, .attributes = {corners.at(place)}, .uniforms = {{"tint", subject_color}}});
  };
}

// Reads the subject's position through GL, and clears the pixels around it.
DrawScene gl_calls(const SceneContext& context) {
  return [centre = Vertices(context, {{0, 0, 0, 1}})](Viewport& viewport, glm::vec2 place) {
    viewport.draw(GlCalls{.draw = [moved = centre.at(place)](GlScope& gl, const Projection& projection) {
      glm::vec4 middle(0);
      glGetNamedBufferSubData(gl.read(moved), 0, sizeof middle, &middle);
      glm::ivec4 area(0);
      glGetIntegerv(GL_VIEWPORT, &area.x);
      const glm::vec2 clip(projection.view_projection * middle);
      const glm::ivec2 pixel =
          glm::ivec2(area) + glm::ivec2((clip + 1.0f) / 2.0f * glm::vec2(projection.size));
      const int half = projection.size.y / scene_side;
      const glm::vec4 light = subject_color.linear();
      glEnable(GL_SCISSOR_TEST);
      glScissor(pixel.x - half, pixel.y - half, 2 * half, 2 * half);
      glClearColor(light.r, light.g, light.b, 1);
      glClear(GL_COLOR_BUFFER_BIT);
    }});
  };
}

DrawScene axes(const SceneContext& /*context*/) {
  return [](Viewport& viewport, glm::vec2 place) {
    viewport.draw(Axes{.bounds = Bounds{{place - reach / 2, 0.0}, {place + reach / 2, 0.0}}});
  };
}

DrawScene label(const SceneContext& /*context*/) {
  return [](Viewport& viewport, glm::vec2 place) {
    viewport.draw(Label{.text = "Here", .position = {place - glm::vec2(0, reach / 2), 0.0}});
  };
}

}  // namespace

std::span<const Scene> scenes() {
  static constexpr std::array<Scene, 20> all{{
      {"Points as spheres", Look::lit, points<PointStyle::spheres>},
      {"Points as glow", Look::lit, points<PointStyle::glow>},
      {"Points as dots", Look::lit, points<PointStyle::dots>},
      {"Lines", Look::orange, lines},
      {"Mesh", Look::lit, mesh},
      {"Arrows", Look::lit, arrows},
      {"Streamlines", Look::orange, streamlines},
      {"GridArrows", Look::lit, grid_arrows},
      {"Field of a buffer", Look::white, field_of_values},
      {"Field of a texture", Look::orange, field_of_texels},
      {"Volume, blended", Look::orange, volume<VolumeMode::blend>},
      {"Volume, maximum", Look::orange, volume<VolumeMode::maximum>},
      {"Volume, surface", Look::lit, volume<VolumeMode::surface>},
      {"Volume of a file", Look::orange, scan},
      {"Slice", Look::white, slice},
      {"Cloud", Look::orange, cloud},
      {"Shaded", Look::orange, shaded},
      {"GlCalls", Look::orange, gl_calls},
      {"Axes", Look::marks, axes},
      {"Label", Look::marks, label},
  }};
  return all;
}

}  // namespace tandem::self_test
