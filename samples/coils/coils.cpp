// A figure for a paper: two panels of one magnetic field, on white and under one colour bar.

#include <cmath>
#include <numbers>

#include <tandem/tandem.hpp>

namespace {

constexpr const char* label = "|B| / mT";
constexpr tandem::ValueRange range{0.1, 4.0};
constexpr tandem::Colormap map = tandem::Colormap::plasma;
constexpr tandem::Scale scale = tandem::Scale::log;

/// Points on rings in the plane between the coils.
std::vector<glm::vec3> seed_rings() {
  constexpr int spokes = 8;
  std::vector<glm::vec3> seeds;
  for (const float radius : {14.0f, 30.0f, 42.0f}) {
    for (int i = 0; i < spokes; ++i) {
      const float angle = 2.0f * std::numbers::pi_v<float> * (static_cast<float>(i) + 0.5f) / spokes;
      seeds.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 0.0f);
    }
  }
  return seeds;
}

tandem::Viewport panel(tandem::Frame& frame, const std::string& title, float left) {
  tandem::Viewport viewport = frame.viewport({.name = title, .area = {left, 0.0f, 0.5f, 1.0f}, .camera = ""});
  viewport.title(title);
  viewport.draw(tandem::Axes{.x = "x / mm", .y = "y / mm", .z = "z / mm"});
  return viewport;
}

void draw_figure(tandem::App& app) {
  const std::size_t side = app.count("side", {.gpu = 160, .cpu = 80});
  auto gap = app.slider("gap", 70.0f, 10.0f, 150.0f);
  auto upper_current = app.slider("upper_current", 1.0f, -1.0f, 1.0f);
  auto program = app.program("coils.cl");
  auto field = app.buffer<glm::vec4>("magnetic field", side * side * side);
  const tandem::Grid grid{field, glm::ivec3(static_cast<int>(side)),
                          glm::dvec3(200.0 / static_cast<double>(side)), glm::dvec3(-100.0)};
  const std::vector<glm::vec3> rings = seed_rings();
  auto seeds = app.buffer<glm::vec3>("seeds", rings.size());
  seeds.write(rings);
  app.camera() = {.up = tandem::UpAxis::z, .yaw = 25.0f, .pitch = 22.0f, .field_of_view = 20.0f};

  for (tandem::Frame& frame : app.frames()) {
    if (frame.index() == 0 || gap.changed() || upper_current.changed())
      program["biot_savart"].run({side, side, side}, tandem::overwrite(field), gap,
                                 glm::vec2(1.0f, upper_current));
    frame.color_bar({.label = label, .edge = tandem::Edge::bottom, .length = 0.5f});

    tandem::Viewport left = panel(frame, "(a) Strength and field lines", 0.0f);
    left.draw(tandem::Volume{.data = grid,
                             .map = map,
                             .range = range,
                             .opacity = {{0.45f, 0.0f}, {0.72f, 0.05f}, {0.95f, 1.0f}},
                             .density = 40.0f,
                             .shading = 0.4f,
                             .label = label,
                             .scale = scale});
    left.draw(tandem::Streamlines{
        .data = grid,
        .seeds = seeds,
        .color = tandem::ColorBy{.map = map, .range = range, .label = label, .scale = scale}});

    tandem::Viewport right = panel(frame, "(b) 0.8 mT, 2 mT and the plane z = −70 mm", 0.5f);
    right.draw(tandem::Slice{
        .data = grid, .position = 0.15f, .map = map, .range = range, .label = label, .scale = scale});
    for (const auto& [level, opacity] : {std::pair(0.8, 0.2f), std::pair(2.0, 0.7f)}) {
      right.draw(tandem::Volume{.data = grid,
                                .mode = tandem::VolumeMode::surface,
                                .map = map,
                                .range = range,
                                .level = level,
                                .surface_opacity = opacity,
                                .scale = scale});
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return tandem::run({.name = "coils", .harmless_setup = true, .background = tandem::Color::hex(0xFFFFFF)},
                     argc, argv, draw_figure);
}
