#pragma once

#include <bitset>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <tandem/io/point_survey.hpp>

namespace tandem {

/// The space in which a cloud's clusters are stored as floats. It is the world, less `origin` and divided by
/// `unit`.
struct ClusterSpace {
  explicit ClusterSpace(const PointSurvey& survey);

  glm::dvec3 to_world(glm::dvec3 position) const { return origin + position * unit; }

  glm::dvec3 origin;
  /// A power of ten for a cloud over 1e9 or under 1e-9 across, whose products a float could not hold.
  double unit = 1;
};

/// How an intensity becomes 16 bits, which cluster.cl turns back. It first gets a *place*: itself, or where
/// the survey has a `small_intensity`, asinh(intensity / small_intensity). The middle three quarters of the
/// codes divide the places of the survey's range evenly. Beyond either end the steps double every 256 codes,
/// so that an outlier keeps its distance from that end to 0.3%.
class IntensityCoding {
 public:
  explicit IntensityCoding(const PointSurvey& survey);

  /// Only NaN gives 0.
  std::uint16_t code_of(double intensity) const {
    if (std::isnan(intensity)) return 0;
    const auto share = static_cast<float>((place_of(intensity) - low_) / (high_ - low_));
    if (share >= 0 && share <= 1) [[likely]]
      return static_cast<std::uint16_t>(8192.5F + 49152 * share);
    return code_beyond_range(share);
  }
  /// The places of the ends of the survey's range.
  double low() const { return low_; }
  double high() const { return high_; }

 private:
  double place_of(double intensity) const { return small_ ? std::asinh(intensity / *small_) : intensity; }
  /// `share` is the place as a fraction of the range.
  static std::uint16_t code_beyond_range(float share);

  std::optional<double> small_;
  double low_;
  double high_;
};

/// Neighbouring points that share a small box, so that each coordinate needs only 16 bits. Kernels read
/// exactly this layout.
///
/// The points are three runs of `stride()` words each, so that a distant cluster is drawn from the first
/// alone:
///
///     coarse   high bits of x (11), y (11) and z (10)
///     fine     low bits of x (5), y (5) and z (6), then intensity (16)
///     colour   red, green, blue and class (8 each)
///
/// Each word is listed from its lowest bit. A run is padded with repeats of its last point.
struct PointCluster {
  static constexpr std::uint32_t most_points = 1024;

  glm::vec3 corner;          ///< In the ClusterSpace.
  std::uint32_t first_word;  ///< Where the coarse run starts.
  glm::vec3 step;            ///< The distance between neighbouring 16-bit coordinates.
  std::uint32_t count;

  std::uint32_t stride() const { return (count + 3) / 4 * 4; }
  std::uint32_t word_count() const { return stride() * 3; }
};

/// Points in spatial order, at 12 bytes each.
struct ClusteredPoints {
  std::vector<PointCluster> clusters;
  std::vector<std::uint32_t> words;
  PointSummary summary;
  /// The range of the intensities. If there is none, the least is infinity and the greatest is minus
  /// infinity.
  double least_intensity = 0;
  double greatest_intensity = 0;
  /// Which classes occur.
  std::bitset<256> classes;
};

/// Sorts pieces of a cloud into clusters. It keeps its working memory, so give each thread its own.
class PointClusterer {
 public:
  explicit PointClusterer(const PointSurvey& survey)
      : survey_(survey), space_(survey), intensities_(survey) {}

  /// Replaces the contents of `result`, which depend on nothing but `points` and the survey.
  void cluster(std::span<const PointRecord> points, ClusteredPoints& result);

 private:
  /// A point's cell on a Morton curve in the high half, and its index in the low half.
  using Entry = std::uint64_t;

  void sort_and_divide(std::span<Entry> entries);
  void divide(std::span<Entry> entries);
  void emit(std::span<const Entry> entries);
  PointBounds bounds_of(std::span<const Entry> entries) const;

  PointSurvey survey_;
  ClusterSpace space_;
  IntensityCoding intensities_;
  std::vector<Entry> entries_;
  std::vector<Entry> scratch_;
  std::span<const PointRecord> points_;
  ClusteredPoints* result_ = nullptr;
};

}  // namespace tandem
