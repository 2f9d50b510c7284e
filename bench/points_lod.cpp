// A cloud that is far larger than the budget: flying through it, standing still, and the first sight of its
// file.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "landscape.hpp"
#include "landscape_file.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {
namespace {

// The percentage of the pixels that `full` covers which `draft` covers too.
double percent_covered(const Picture& draft, const Picture& full) {
  std::vector<Pixel> both;
  for (std::size_t i = 0; i < full.pixels.size(); ++i) {
    if (count_covered({&full.pixels[i], 1}) > 0) both.push_back(draft.pixels.at(i));
  }
  require(both.size() * 20 > full.pixels.size(), "the cloud is in view");
  return 100.0 * static_cast<double>(count_covered(both)) / static_cast<double>(both.size());
}

// From 0 to 1, the flight dives from a view of the whole landscape to one from just above it, and crosses it
// while it turns.
Camera camera_in_flight(const PointCloud& cloud, double moment) {
  const PointBounds& box = cloud.survey().bounds;
  return {.mode = CameraMode::orbit,
          .up = UpAxis::z,
          .target = glm::mix(box.min, box.max,
                             glm::dvec3(0.5 + 0.3 * std::sin(6 * moment), 0.2 + 0.6 * moment, 0.4)),
          .distance = static_cast<float>(2500 * std::pow(0.08, moment)),
          .yaw = static_cast<float>(200 * moment),
          .pitch = static_cast<float>(45 - 25 * moment)};
}

std::vector<Result> flying_through(const Settings& settings) {
  const std::size_t count = settings.quick ? 2'000'000 : 1'000'000'000;
  const int frames = settings.quick ? 40 : 600;
  const Bytes size = count * 12;
  ViewerRig rig(settings, size / 8);
  Device& device = rig.app().device();
  const PointCloud cloud(make_landscape(count));
  const auto view_at = [&](int frame_index) -> ViewerRig::Body {
    return
        [&cloud, camera = camera_in_flight(cloud, static_cast<double>(frame_index) / frames)](Frame& frame) {
          frame.camera() = camera;
          frame.draw(Cloud{.points = cloud, .color = CloudColor::rgb});
        };
  };
  rig.settle(view_at(-2));
  rig.settle(view_at(-1));

  const int frames_between_stops = frames / 20;
  std::vector<Milliseconds> times;
  std::vector<Picture> drafts;
  Bytes most_uploaded = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const Bytes before = device.stats().uploaded;
    times.push_back(time_once([&] { rig.draw(view_at(frame)); }));
    most_uploaded = std::max(most_uploaded, device.stats().uploaded - before);
    if (frame % frames_between_stops == 0) drafts.push_back(rig.shown_picture());
  }

  double least_covered = 100;
  Milliseconds refining{};
  Milliseconds all_at_once{};
  for (int frame = 0; frame < frames; frame += frames_between_stops) {
    refining = std::max(refining, rig.settle(view_at(frame)));
    const Picture refined = rig.shown_picture();
    rig.draw(view_at(frame + 1));
    Picture full;
    all_at_once = std::max(all_at_once, time_once([&] { full = rig.draw_exactly(view_at(frame)); }));
    require(refined.pixels == full.pixels, "a still view refines to exactly the full picture");
    least_covered = std::min(least_covered, percent_covered(drafts.at(frame / frames_between_stops), full));
  }
  require(cloud.size() == count && device.stats().peak <= size / 8,
          "every point is loaded, within the budget");
  return {{fmt::format("flying through {} points under {}, 99th percentile", count, format_bytes(size / 8)),
           "ms", percentile(times, 0.99).count(), "every point in one frame, at worst", all_at_once.count()},
          {"pixels covered, at worst", "%", least_covered, "the full picture", 100},
          {"uploaded in a frame, at worst", "MB", static_cast<double>(most_uploaded) / 1e6, "all the points",
           static_cast<double>(size) / 1e6},
          {"standing still until the full picture, at worst", "ms", refining.count(),
           "every point in one frame, at worst", all_at_once.count()}};
}

Result previewing(const Settings& settings) {
  const test::Scratch folder;
  write_las(folder / "small.las", 20'000, 1);
  write_las(folder / "large.las", settings.quick ? 150'000 : 10'000'000, 6, 5);
  ViewerRig rig(settings);
  const auto view_of_file = [&](const std::string& name) -> ViewerRig::Body {
    const PointCloud cloud(open_points(folder / name));
    // Only the survey has been read so far, and it gives the extent.
    Camera camera{.mode = CameraMode::orbit, .up = UpAxis::z, .yaw = 10.0f, .pitch = 60.0f};
    camera.fit({cloud.survey().bounds.min, cloud.survey().bounds.max}, 16.0f / 9);
    return [=](Frame& frame) {
      frame.camera() = camera;
      frame.draw(Cloud{.points = cloud});
    };
  };
  rig.settle(view_of_file("small.las"));
  drop_from_page_cache(folder / "large.las");

  // Pictures are kept at ever longer intervals. Reading them is not timed.
  ViewerRig::Body body;
  Milliseconds elapsed = time_once([&] { body = view_of_file("large.las"); });
  std::vector<std::pair<Milliseconds, Picture>> pictures;
  for (bool is_final = false; !is_final;) {
    elapsed += time_once([&] { is_final = rig.draw(body); });
    if (is_final || pictures.empty() || elapsed > 1.1 * pictures.back().first)
      pictures.emplace_back(elapsed, rig.shown_picture());
  }
  const auto first_even = std::ranges::find_if(pictures, [&](const auto& timed) {
    return percent_covered(timed.second, pictures.back().second) >= 95;
  });
  return {fmt::format("95% of the picture of an uncached LAS file of {}",
                      format_bytes(std::filesystem::file_size(folder / "large.las"))),
          "ms", first_even->first.count(), "loading all of it", elapsed.count()};
}

std::vector<Result> run_points_lod(const Settings& settings) {
  std::vector<Result> results = flying_through(settings);
  results.push_back(previewing(settings));
  return results;
}

const Registration points_lod_registration({"points-lod", run_points_lod});

}  // namespace
}  // namespace tandem::bench
