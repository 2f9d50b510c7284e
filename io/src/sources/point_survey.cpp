#include <tandem/io/point_survey.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <tuple>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/world_unit.hpp>

namespace tandem {
namespace {

struct PointSample {
  std::vector<PointRecord> points;
  double share = 1;  // The share of the source's length that was read.
};

PointSample take_sample(const PointSource& source) {
  constexpr std::uint64_t samples = 256;
  const std::uint64_t length = source.info().length;
  const std::uint64_t step = io::divide_up(length, samples);
  const std::uint64_t sample_length = std::min(step, io::divide_up(source.info().piece_length, samples));
  std::vector<std::vector<PointRecord>> parts(samples);
  run_in_parallel(samples, [&](std::size_t index) {
    // Scan lines and tiles repeat, so evenly spaced samples could all fall on one line. Each is shifted by a
    // different amount.
    const double jitter = std::fmod(static_cast<double>(index) * 0.618033988749895, 1.0);
    const auto begin =
        index * step + static_cast<std::uint64_t>(jitter * static_cast<double>(step - sample_length));
    source.read(begin, begin + sample_length, parts[index]);
  });
  PointSample sample{.share = step == 0 ? 1 : static_cast<double>(sample_length) / static_cast<double>(step)};
  sample.points.reserve(parts.size() * parts.front().size());
  for (const std::vector<PointRecord>& part : parts) {
    sample.points.insert(sample.points.end(), part.begin(), part.end());
  }
  // The samples may all be empty, because nearly all of an organised cloud can be missing values.
  for (std::uint64_t piece = 0; sample.points.empty() && piece < source.piece_count(); ++piece) {
    source.read_piece(piece, sample.points);
    sample.share = 1;
  }
  if (sample.points.empty()) throw io::no_points_error(source.info().name);
  return sample;
}

// The finite values of one quantity in a sample. Few are asked for, so they are selected rather than sorted.
class Quantiles {
 public:
  Quantiles() = default;
  template <class Point, class Quantity>
  Quantiles(const std::vector<Point>& points, Quantity quantity) {
    values_.reserve(points.size());
    for (const Point& point : points) {
      if (const double value = quantity(point); std::isfinite(value)) values_.push_back(value);
    }
    if (values_.empty()) values_.push_back(0);
  }

  double at(double share) {
    const auto wanted = values_.begin() + std::lround(share * static_cast<double>(values_.size() - 1));
    std::ranges::nth_element(values_, wanted);
    return *wanted;
  }
  // The least and greatest of the values in [low, high], of which there must be one.
  std::pair<double, double> within(double low, double high) const {
    std::pair found(high, low);
    for (const double value : values_) {
      if (value >= low && value <= high)
        found = {std::min(found.first, value), std::max(found.second, value)};
    }
    return found;
  }

 private:
  std::vector<double> values_;
};

// A survey in degrees and metres is a needle that stands away from zero, which a survey in one unit hardly
// ever is.
bool is_shaped_as_degrees(const PointSurvey& survey) {
  const glm::dvec3 size = survey.high - survey.low;
  const double width = std::max(size.x, size.y);
  return std::min(size.x, size.y) > 0 && size.z > 50 * width && size.z < 20'000 &&
         std::hypot(survey.origin.x, survey.origin.y) > std::max(width, 1.0);
}

glm::dvec3 stretch_of(const PointSourceInfo& info, std::optional<double> latitude, PointSurvey& survey) {
  constexpr double metres_per_degree = 111'195;
  glm::dvec3 stretch(1);
  survey.metres = info.metres_per_xy ? info.metres_per_xy->x : info.metres_per_x;
  if (info.metres_per_xy)
    stretch = glm::dvec3(*info.metres_per_xy, info.metres_per_z) / info.metres_per_xy->x;
  const bool is_unsaid = !info.is_geographic.has_value() && !info.y_is_up;
  // Columns that are named as longitude and latitude may hold projected coordinates, so their range is
  // checked too.
  const glm::dvec3 farthest = glm::max(-survey.low, survey.high);
  if (farthest.x <= 360 && farthest.y <= 90 &&
      info.is_geographic.value_or(is_unsaid && is_shaped_as_degrees(survey))) {
    const auto narrowing = [](double degrees) { return std::max(std::cos(glm::radians(degrees)), 1e-3); };
    survey.latitude = latitude.value_or(survey.origin.y);
    stretch = {metres_per_degree * narrowing(*survey.latitude), metres_per_degree, info.metres_per_z};
    survey.metres = 1;
    if (const double error = narrowing(*survey.latitude) / narrowing(survey.origin.y);
        std::abs(error - 1) > 0.01) {
      survey.notes.push_back(
          fmt::format("The scene is a map for the latitude {:.1f}, so lengths from west to east are {:.2f} "
                      "times their true size here.",
                      *survey.latitude, error));
    }
    if (is_unsaid) {
      survey.notes.emplace_back(
          "By the cloud's shape, x and y are taken for longitude and latitude. --xy lengths draws them as "
          "they are.");
    }
  }
  // Depths that are written as negative numbers are heights already.
  if (info.z_is_depth && survey.low.z + survey.high.z > 0) stretch.z = -stretch.z;
  return stretch;
}

// Scanners store each failed measurement at one place, often (0, 0, 0). Counted once, that place is an
// outlier however many there are.
std::vector<glm::dvec3> distinct_places(const std::vector<PointRecord>& points) {
  std::vector<glm::dvec3> places(points.size());
  std::ranges::transform(points, places.begin(), &PointRecord::position);
  std::ranges::sort(places, {}, [](const glm::dvec3& place) { return std::tie(place.x, place.y, place.z); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

void note_points_out_of_view(const std::vector<PointRecord>& points, PointSurvey& result) {
  const std::size_t count = std::ranges::count_if(points, [&](const PointRecord& point) {
    return glm::clamp(point.position, result.bounds.min, result.bounds.max) != point.position;
  });
  if (count * 100 <= points.size()) return;
  result.notes.push_back(
      fmt::format("About {}% of the points lie far from the others, and the camera frames the rest.",
                  count * 100 / points.size()));
}

void survey_positions(const std::vector<PointRecord>& sample, const PointSourceInfo& info,
                      std::optional<double> latitude, PointSurvey& result) {
  const std::vector<glm::dvec3> points = distinct_places(sample);
  std::array<Quantiles, 3> axes;
  run_in_parallel(axes.size(), [&](std::size_t index) {
    const int axis = static_cast<int>(index);
    axes[axis] = Quantiles(points, [=](const glm::dvec3& place) { return place[axis]; });
    result.origin[axis] = axes[axis].at(0.5);
    result.low[axis] = axes[axis].at(0.01);
    result.high[axis] = axes[axis].at(0.99);
  });
  result.stretch = stretch_of(info, latitude, result);
  const glm::dvec3 lengths = glm::abs(result.stretch);
  const glm::dvec3 size = (result.high - result.low) * lengths;
  const glm::dvec3 reach = std::max({size.x, size.y, size.z}) / 2 / lengths;
  for (int axis = 0; axis < 3; ++axis) {
    std::tie(result.bounds.min[axis], result.bounds.max[axis]) =
        axes[axis].within(result.low[axis] - reach[axis], result.high[axis] + reach[axis]);
  }
  const glm::dvec3 extent = (result.bounds.max - result.bounds.min) * lengths;
  result.unit = world_unit(std::max({extent.x, extent.y, extent.z}));
  std::array sides = {size.x, size.y, size.z};
  std::ranges::sort(sides);
  const double count = static_cast<double>(result.estimated_count) * static_cast<double>(points.size()) /
                       static_cast<double>(sample.size());
  result.spacing = std::max(std::sqrt(sides[2] * sides[1] / count), sides[2] / count);
  // Modelling and photogrammetry tools often have y up, which shows in a scene that is flattest that way.
  // But a y that is far larger than both the scene and z is a map's northing.
  const bool is_northing =
      std::abs(result.origin.y) > std::max(100 * sides[2], 10 * std::abs(result.origin.z));
  if (size.y < 0.6 * std::min(size.x, size.z) && !is_northing && result.stretch.y < 1e5) result.up_axis = 1;
  note_points_out_of_view(sample, result);
}

void survey_attributes(const std::vector<PointRecord>& points, const PointSourceInfo& info,
                       PointSurvey& result) {
  float brightest = 0;
  for (const PointRecord& point : points) {
    brightest = std::max({brightest, point.color.r, point.color.g, point.color.b});
    result.has_classification = result.has_classification || point.classification != points[0].classification;
  }
  result.has_color = brightest > 0;
  result.full_color = info.full_color.value_or(brightest > 255 || brightest == 0 ? 65535
                                               : brightest > 1                   ? 255
                                                                                 : 1);

  Quantiles intensities(points, [](const PointRecord& point) { return point.intensity; });
  const double tail = intensities.at(0.01) < intensities.at(0.99) ? 0.01 : 0;
  result.has_intensity = intensities.at(0) < intensities.at(1);
  if (result.has_intensity) {
    result.low_intensity = intensities.at(tail);
    result.high_intensity = intensities.at(1 - tail);
  }
  const double greatest = std::max(-result.low_intensity, result.high_intensity);
  const bool are_counts = greatest <= 65535 && std::ranges::all_of(points, [](const PointRecord& point) {
                            return point.intensity == std::round(point.intensity);
                          });
  if (!result.has_intensity || are_counts) return;
  Quantiles sizes(points, [](const PointRecord& point) {
    return point.intensity != 0 ? std::abs(point.intensity) : std::numeric_limits<double>::quiet_NaN();
  });
  if (greatest > 1000 * sizes.at(0.1))
    result.small_intensity = std::max({sizes.at(0.01), sizes.at(0.1) / 1000, 1e-30 * greatest});
}

}  // namespace

PointSurvey survey(const PointSource& source, std::optional<double> latitude) {
  const PointSample sample = take_sample(source);
  PointSurvey result;
  result.estimated_count = std::llround(static_cast<double>(sample.points.size()) / sample.share);
  // The two write different members.
  run_in_parallel(2, [&](std::size_t part) {
    part == 0 ? survey_positions(sample.points, source.info(), latitude, result)
              : survey_attributes(sample.points, source.info(), result);
  });
  if (source.info().y_is_up) result.up_axis = 1;
  if (source.info().z_is_up) result.up_axis = 2;
  return result;
}

}  // namespace tandem
