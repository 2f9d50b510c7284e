// Each scene is first drawn alone, so that a crash is attributed to the right view. Then all are drawn side
// by side. Their subjects move in the last frame, so a view that shows stale data leaves its subject in the
// old place.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include <support/read_png.hpp>

#include "results.hpp"
#include "scenes.hpp"
#include "stage.hpp"

namespace tandem::self_test {
namespace {

constexpr glm::ivec2 tiles(7, 3);
constexpr int tile_pixels = 128;
constexpr std::size_t frames_together = 6;
constexpr glm::vec2 first_place(-2.5f, -2.5f);
constexpr glm::vec2 last_place(2.5f, 2.5f);
constexpr const char* whole_picture = "all views in one picture";

Area tile_of(std::size_t scene) {
  const auto index = static_cast<int>(scene);
  const glm::vec2 size = 1.0f / glm::vec2(tiles);
  const glm::vec2 corner = glm::vec2(glm::ivec2(index % tiles.x, index / tiles.x)) * size;
  return {corner.x, corner.y, size.x, size.y};
}

Viewport viewport_of(Frame& frame, std::size_t scene, const Area& area) {
  Viewport viewport = frame.viewport({.name = scenes()[scene].name, .area = area});
  viewport.camera() = {.mode = CameraMode::flat, .distance = scene_side / 2.0f, .field_of_view = 90.0f};
  return viewport;
}

// One scene's part of the picture.
class Tile {
 public:
  Tile(const Picture& picture, std::size_t scene) : picture_(picture), area_(tile_of(scene)) {}

  Pixel at(glm::vec2 place) const {
    const glm::vec2 size(picture_.width, picture_.height);
    const glm::vec2 middle = glm::vec2(area_.x + area_.width / 2, area_.y + area_.height / 2) * size;
    const glm::ivec2 pixel(middle + glm::vec2(place.x, -place.y) * area_.height * size.y / float{scene_side});
    return picture_.at(pixel.x, pixel.y);
  }

  int count_marks(glm::vec2 place) const {
    constexpr int steps = 20;
    int count = 0;
    for (int y = -steps; y <= steps; ++y) {
      for (int x = -steps; x <= steps; ++x)
        count += at(place + glm::vec2(x, y) * subject_reach / float{steps}).g > 40 ? 1 : 0;
    }
    return count;
  }

 private:
  const Picture& picture_;
  Area area_;
};

std::string hex(Pixel pixel) { return fmt::format("#{:02x}{:02x}{:02x}", pixel.r, pixel.g, pixel.b); }

void require_color(std::string_view where, Pixel found, Color color) {
  const auto wanted = std::bit_cast<Pixel>(color.packed());
  if (std::max({std::abs(found.r - wanted.r), std::abs(found.g - wanted.g), std::abs(found.b - wanted.b)}) >
      4)
    throw std::runtime_error(fmt::format("the pixel {} is {}, not {}", where, hex(found), hex(wanted)));
}

std::string check_tile(const Tile& tile, Look look) {
  require_color("where the subject was a frame earlier", tile.at(first_place), Color::hex(0x000000));
  const Pixel found = tile.at(last_place);
  switch (look) {
    case Look::orange: require_color("of the subject", found, subject_color); break;
    case Look::white: require_color("of the subject", found, Color::hex(0xFFFFFF)); break;
    case Look::lit:
      if (found.r < 100 || found.r < found.g + 30 || found.g < found.b + 15)
        throw std::runtime_error(
            fmt::format("the pixel of the subject is {}, not a shade of orange", hex(found)));
      break;
    case Look::marks: {
      const int marks = tile.count_marks(last_place);
      if (marks < 30 || marks > 1000) throw std::runtime_error(fmt::format("{} samples are bright", marks));
      return "";
    }
  }
  return hex(found);
}

// Keeps `step` set to the name of the check in progress, so that the caller can attribute an exception.
Picture draw_scenes(const Job& job, std::string& step) {
  const auto begin = [&](const char* name) {
    step = name;
    send({Message::Kind::step, step});
  };
  begin(whole_picture);
  AppOptions options = app_options(job);
  options.size = tiles * tile_pixels;
  options.scale = 1.0f;
  options.frames = scenes().size() + frames_together;
  options.screenshot = job.folder / "views.png";
  App app(options);
  const ProgramOptions defines{.defines = {{"SCENE_SIDE", std::to_string(scene_side)},
                                           {"SUBJECT_REACH", fmt::format("{:#}f", subject_reach)}}};
  const SceneContext context{app, app.program("scenes.cl", defines), job.folder};
  std::vector<DrawScene> drawings;
  drawings.reserve(scenes().size());
  for (const Scene& scene : scenes()) drawings.push_back(scene.prepare(context));

  for (Frame& frame : app.frames()) {
    if (const std::size_t index = frame.index(); index < scenes().size()) {
      begin(scenes()[index].name);
      Viewport viewport = viewport_of(frame, index, {});
      drawings[index](viewport, first_place);
      continue;
    }
    begin(whole_picture);
    for (std::size_t index = 0; index < scenes().size(); ++index) {
      Viewport viewport = viewport_of(frame, index, tile_of(index));
      drawings[index](viewport, frame.index() + 1 == options.frames ? last_place : first_place);
    }
  }
  require_transport(app, job);
  app.close();
  return test::read_png(options.screenshot);
}

void run_view_checks(const Job& job) {
  Picture picture;
  std::string step;
  try {
    picture = draw_scenes(job, step);
  } catch (const std::exception& failure) {
    return send({Message::Kind::failed, step, failure.what()});
  }
  for (std::size_t index = 0; index < scenes().size(); ++index)
    perform(scenes()[index].name, [&] { return check_tile(Tile(picture, index), scenes()[index].look); });
  // This is sent last, so that a crash during shutdown is attributed to it.
  send({Message::Kind::passed, whole_picture, fmt::format("{}x{}", picture.width, picture.height)});
}

}  // namespace

Stage view_stage() {
  Stage stage{.name = "views", .checks = {whole_picture}, .run = run_view_checks};
  for (const Scene& scene : scenes()) stage.checks.emplace_back(scene.name);
  return stage;
}

}  // namespace tandem::self_test
