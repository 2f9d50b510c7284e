#include "turntable.hpp"

#include "breakdown.hpp"

namespace tandem::bench {
namespace {

Repeats turn_repeats(const Settings& settings) { return settings.quick ? Repeats{1, 2} : Repeats{8, 20}; }

}  // namespace

Milliseconds time_turn(const Settings& settings, const std::function<void(const Camera&)>& frame) {
  const Repeats repeats = turn_repeats(settings);
  int index = -repeats.warm_up;
  return median_time(repeats, [&] {
    const float yaw = 360.0f * static_cast<float>(index++) / static_cast<float>(repeats.measured);
    frame({.mode = CameraMode::orbit, .distance = 5.0f, .yaw = yaw, .pitch = 25.0f, .field_of_view = 30.0f});
  });
}

Milliseconds time_turn(ViewerRig& rig, const Settings& settings, const ViewerRig::Body& body) {
  return time_turn(settings, [&](const Camera& camera) {
    rig.app().camera() = camera;
    rig.draw(body);
  });
}

void add_breakdown_of_turn(std::vector<Result>& results, ViewerRig& rig, const Settings& settings,
                           const ViewerRig::Body& body) {
  add_breakdown(results, rig, body,
                [&](const ViewerRig::Body& timed) { return time_turn(rig, settings, timed); });
}

std::vector<glm::vec3> scattered_positions(std::size_t count) {
  std::uint64_t state = 1;
  const auto next = [&] {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<float>(state >> 40) / (1 << 23) - 1.0f;
  };
  std::vector<glm::vec3> positions(count);
  for (glm::vec3& position : positions) position = {next(), next(), next()};
  return positions;
}

}  // namespace tandem::bench
