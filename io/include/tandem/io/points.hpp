#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tandem {

/// A point as its file has it. What the file lacks is zero.
struct PointRecord {
  glm::dvec3 position{};  ///< In doubles: near 5,000,000 a float steps by half a metre.
  glm::vec3 color{};      ///< sRGB, on the file's own scale.
  double intensity = 0;
  std::uint8_t classification = 0;
};

/// A box in a file's own coordinates. It starts empty.
struct PointBounds {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  bool empty() const { return min.x > max.x; }
  void include(const glm::dvec3& position) { include({position, position}); }
  void include(const PointBounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

/// What is known of a set of points before any is read.
struct PointSourceInfo {
  std::string name;
  /// Where reading ends: a number of records, or of characters for text.
  std::uint64_t length = 0;
  /// The part of `length` that is read and sorted as one piece.
  std::uint64_t piece_length = std::uint64_t{1} << 17;
  bool has_color = false;
  bool has_intensity = false;
  bool has_classification = false;
  /// The value of a full colour channel, where the format fixes it.
  std::optional<float> full_color;
  /// What the format or the header says is up. If neither is set, the shape of the points decides.
  bool z_is_up = false;
  bool y_is_up = false;
  /// Whether x and y are named as longitude and latitude, and z as a depth.
  bool is_geographic = false;
  bool z_is_depth = false;
  /// The unit of z beside longitude and latitude.
  double metres_per_z = 1;
};

/// Points that can be read piece by piece: a file, or a generator of your own.
class PointSource {
 public:
  /// Throws `invalid_argument` if the pieces have no length.
  explicit PointSource(PointSourceInfo info);
  virtual ~PointSource() = default;

  const PointSourceInfo& info() const { return info_; }
  std::uint64_t piece_count() const { return (info_.length + info_.piece_length - 1) / info_.piece_length; }

  /// Replaces `points` with those that start in [begin, end), leaving out any whose position is not finite or
  /// lies beyond 1e300.
  void read(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const;
  /// The same for one piece, counting from 0.
  void read_piece(std::uint64_t piece, std::vector<PointRecord>& points) const;

 private:
  /// Appends the points that start in [begin, end): the same ones each time. Several threads call it at once.
  virtual void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const = 0;

  PointSourceInfo info_;
};

/// Settles what a file leaves open. Most files need neither, and one that a format has no use for is refused.
struct PointFileOptions {
  /// The meaning of each column of a text or .npy file, such as "id,x,y,z,intensity".
  std::string columns;
  /// '.' or ',' in a text file.
  std::optional<char> decimal_mark;
};

/// Opens LAS, PLY, .npy or text (XYZ, CSV, PTS), telling them apart by content. Reads little beyond the
/// header. Throws `file_format` for a file that is cut, empty, ambiguous or of another kind.
std::shared_ptr<const PointSource> open_points(const std::filesystem::path& path,
                                               const PointFileOptions& options = {});

struct PointSummary {
  std::uint64_t count = 0;
  PointBounds bounds;
};

/// Reads every point. Throws `file_format` if there is none.
PointSummary summarize(const PointSource& source);
/// The same, but gives nothing once `should_stop` returns true. Several threads call that at once.
std::optional<PointSummary> summarize(const PointSource& source, const std::function<bool()>& should_stop);

/// `{"count": N, "min": [X, Y, Z], "max": [X, Y, Z]}`.
std::string to_json(const PointSummary& summary);

}  // namespace tandem
