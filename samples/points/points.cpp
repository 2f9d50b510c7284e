// A viewer for point clouds of any size.

#include <fmt/format.h>

#include <utility>

#include <tandem/tandem.hpp>

#include "file_flags.hpp"
#include "landscape.hpp"

namespace {

namespace viewer = tandem::viewer;

// The landscape takes at most an eighth of the host's memory, which may have to hold all of it.
std::size_t default_count(tandem::Device& device) {
  constexpr std::size_t bytes_per_point = 12;
  const tandem::DeviceInfo& info = device.info();
  if (info.kind == tandem::DeviceKind::cpu) return 3'000'000;
  return std::min<std::size_t>(info.shares_host_memory ? 20'000'000 : 200'000'000,
                               device.stats().host_capacity / 8 / bytes_per_point);
}

viewer::Arguments flags_about_the_file() {
  return viewer::joined({{{"--describe", "Print the number of points and their extent as JSON, and stop"}},
                         viewer::part_flags(),
                         viewer::point_flags()});
}

std::shared_ptr<const tandem::PointSource> open_source(tandem::App& app) {
  if (app.argument("file")) return viewer::open_points(app);
  viewer::refuse_flags(app, flags_about_the_file(), "needs a file. Name one before it.");
  return make_landscape(app.count("count", default_count(app.device())));
}

std::string describe_point(const tandem::PointRecord& point, const tandem::PointSourceInfo& info) {
  std::string text =
      fmt::format("x {:.13g}   y {:.13g}   z {:.13g}", point.position.x, point.position.y, point.position.z);
  if (info.has_intensity) text += fmt::format("   intensity {:.13g}", point.intensity);
  if (info.has_classification) text += "   " + tandem::classification_name(point.classification);
  return text;
}

void view_points(tandem::App& app) {
  const std::shared_ptr<const tandem::PointSource> source = open_source(app);
  if (app.argument("--describe")) {
    if (const auto summary = summarize(*source, [&app] { return app.stop_requested(); })) {
      viewer::print_notes(source->notes());
      fmt::print("{}\n", to_json(*summary));
    }
    return;
  }
  const tandem::PointCloud cloud(source);
  viewer::print_notes(cloud.survey().notes);
  // Reading the rest of the file may add notes.
  auto print_new_notes = [&source, printed = std::size_t{0}]() mutable {
    const std::vector<std::string> notes = source->notes();
    viewer::print_notes(std::span(notes).subspan(std::exchange(printed, notes.size())));
  };
  const auto color = app.choice("color", {"automatic", "rgb", "height", "intensity", "class"});
  const auto map = app.choice("map", {tandem::colormap_names().begin(), tandem::colormap_names().end()});
  const auto point_size = app.slider("point_size", 1.0f, 0.0f, 6.0f);
  const auto eye_dome = app.slider("eye_dome", 1.0f, 0.0f, 4.0f);
  const auto up = app.choice("up", {"automatic", "y", "z"});
  app.camera() = {.yaw = 15.0f, .pitch = 32.0f, .field_of_view = 30.0f, .fill = 1.06f};

  std::optional<tandem::PointRecord> picked;
  glm::vec2 pressed_at{};
  for (tandem::Frame& frame : app.frames()) {
    print_new_notes();
    frame.camera().up =
        (up == 0 ? cloud.survey().up_axis : up.value()) == 1 ? tandem::UpAxis::y : tandem::UpAxis::z;
    frame.draw(tandem::Cloud{.points = cloud,
                             .color = static_cast<tandem::CloudColor>(color.value()),
                             .map = tandem::Colormap(map.value()),
                             .point_size = point_size,
                             .eye_dome = eye_dome});

    // A click picks a point, whereas a drag moves the camera.
    const tandem::Pointer pointer = frame.pointer();
    if (pointer.left.pressed) pressed_at = pointer.pixel;
    if (pointer.left.released && pointer.pixel == pressed_at) {
      const std::optional<tandem::Pick> pick = frame.pick(pointer.pixel);
      picked = pick ? cloud.nearest(pick->position) : std::nullopt;
      if (picked) fmt::print("{}\n", describe_point(*picked, source->info()));
    }
    if (picked) {
      frame.draw(tandem::Label{.text = "+", .position = cloud.survey().to_world(picked->position)});
      frame.text(describe_point(*picked, source->info()));
    }
  }
  print_new_notes();
}

}  // namespace

int main(int argc, char** argv) {
  const tandem::AppInfo program{
      .name = "points",
      .summary = "Shows a point cloud of any size. Click a point to see its coordinates.",
      .arguments = viewer::joined(
          {{{"file", "A point cloud, such as LAS, LAZ, PLY, PCD or CSV. Without one, a generated landscape"}},
           flags_about_the_file()}),
      .harmless_setup = true};
  return tandem::run(program, argc, argv, view_points);
}
