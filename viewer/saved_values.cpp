#include "saved_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <tandem/core/error.hpp>

namespace tandem::viewer {
namespace {

Error wrong_saved_value(const TextValues& saved, const std::string& key, const std::string& wanted) {
  return {ErrorCode::file_format, key,
          fmt::format("the saved '{}' is '{}', but should be {}.", key, excerpt(saved.at(key)), wanted)};
}

/// The fields of a camera that are one float each, with the ranges that they may have.
struct CameraNumber {
  const char* key;
  float Camera::* field;
  double min;
  double max;
};
constexpr std::array<CameraNumber, 6> camera_numbers{{{"distance", &Camera::distance, 1e-37, 3e38},
                                                      {"yaw", &Camera::yaw, -1e30, 1e30},
                                                      {"pitch", &Camera::pitch, -360, 360},
                                                      {"field_of_view", &Camera::field_of_view, 1, 170},
                                                      {"fill", &Camera::fill, 0.01, 100},
                                                      {"depth", &Camera::depth, 0, 3.4028235e38}}};
constexpr std::array<const char*, 3> projection_names{"perspective", "parallel", "flat"};

}  // namespace

std::string numbers_text(std::span<const double> numbers) {
  return fmt::format("{}", fmt::join(numbers, " "));
}

std::optional<std::vector<double>> saved_numbers(const TextValues& saved, const std::string& key,
                                                 std::optional<std::size_t> count) {
  if (!saved.contains(key)) return std::nullopt;
  std::istringstream words(saved.at(key));
  words.imbue(std::locale::classic());
  std::vector<double> numbers;
  bool is_readable = true;
  while (is_readable && !words.eof() && !(words >> std::ws).eof())
    is_readable = static_cast<bool>(words >> numbers.emplace_back());
  if (is_readable && numbers.size() == count.value_or(numbers.size())) return numbers;
  if (count == 1U) throw wrong_saved_value(saved, key, "a number");
  throw wrong_saved_value(
      saved, key,
      fmt::format("{} numbers with spaces between them", count ? std::to_string(*count) : "finite"));
}

void save_camera(const Camera& camera, const std::string& name, TextValues& state) {
  if (camera.distance <= 0.0f) return;
  state[name + "_target"] = numbers_text(std::array{camera.target.x, camera.target.y, camera.target.z});
  state[name + "_shift"] = fmt::format("{} {}", camera.shift.x, camera.shift.y);
  state[name + "_projection"] =
      projection_names.at(camera.mode == CameraMode::flat ? 2 : std::size_t{camera.parallel});
  for (const CameraNumber& number : camera_numbers)
    state[name + '_' + number.key] = fmt::format("{}", camera.*number.field);
}

std::optional<Camera> saved_camera(const TextValues& saved, const std::string& name) {
  const auto target = saved_numbers(saved, name + "_target", 3);
  if (!target) return std::nullopt;
  Camera camera{.mode = CameraMode::orbit, .target = {target->at(0), target->at(1), target->at(2)}};
  if (glm::any(glm::greaterThan(glm::abs(camera.target), glm::dvec3(1e300))))
    throw wrong_saved_value(saved, name + "_target", "nearer to zero");
  if (const auto shift = saved_numbers(saved, name + "_shift", 2)) {
    if (std::abs(shift->at(0)) + std::abs(shift->at(1)) > 1e30)
      throw wrong_saved_value(saved, name + "_shift", "nearer to zero");
    camera.shift = glm::dvec2(shift->at(0), shift->at(1));
  }
  if (const auto projection = saved.find(name + "_projection"); projection != saved.end()) {
    if (std::ranges::count(projection_names, projection->second) == 0)
      throw wrong_saved_value(saved, projection->first, "perspective, parallel or flat");
    camera.parallel = projection->second == "parallel";
    if (projection->second == "flat") camera.mode = CameraMode::flat;
  }
  for (const CameraNumber& number : camera_numbers) {
    const std::string key = name + '_' + number.key;
    const auto value = saved_numbers(saved, key, 1);
    if (!value) continue;
    if (value->front() < number.min || value->front() > number.max)
      throw wrong_saved_value(saved, key, fmt::format("from {:g} to {:g}", number.min, number.max));
    camera.*number.field = static_cast<float>(value->front());
  }
  return camera;
}

}  // namespace tandem::viewer
