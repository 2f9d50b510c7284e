#pragma once

#include <bitset>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

namespace io {
struct LasRecords;
}

/// A point as its file has it. A field that the file lacks is zero.
struct PointRecord {
  /// The position is in doubles, because near 5,000,000 neighbouring floats are half a metre apart.
  glm::dvec3 position{};
  /// The sRGB colour, on the file's own scale, such as 0 to 255.
  glm::vec3 color{};
  /// The strength of the return, or any other number that the point has.
  double intensity = 0;
  /// The class, numbered as in LAS.
  std::uint8_t classification = 0;
};

/// A box in a file's own coordinates. It starts empty.
struct PointBounds {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};   ///< The least corner.
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};  ///< The greatest corner.

  /// Whether it holds no point.
  bool empty() const { return min.x > max.x; }
  /// Grows the box to hold `position`.
  void include(const glm::dvec3& position) { include({position, position}); }
  /// Grows the box to hold `other`.
  void include(const PointBounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

/// The space between two parallel planes, in a file's own coordinates.
struct PointSlab {
  glm::dvec3 normal{0, 0, 1};  ///< The direction across the planes.
  double from = 0;             ///< The least dot product of `normal` and a position within.
  double to = 0;               ///< The greatest.
};

/// Chooses some of a cloud's points. By default it keeps all.
struct PointFilter {
  /// The points of these classes are left out.
  std::bitset<256> hidden_classes;
  /// So are those outside this box, whose sides may be infinite.
  std::optional<PointBounds> box;
  /// So are those outside this slab.
  std::optional<PointSlab> slab;

  /// Whether the point is among those chosen. One on a face of the box or the slab is.
  bool keeps(const PointRecord& point) const;
};

/// A part of a source, as `PointSource::read` takes it.
struct PointRange {
  std::uint64_t begin = 0;  ///< Its first unit.
  std::uint64_t end = 0;    ///< The unit after its last.
};

/// What is known of a set of points before any is read.
struct PointSourceInfo {
  /// What messages call the points. For a file, this is its path.
  std::string name;
  /// The size of the source, in the unit that reads count in: records, or characters for text.
  std::uint64_t length = 0;
  /// How much of `length` is read and sorted as one piece.
  std::uint64_t piece_length = std::uint64_t{1} << 17;
  bool has_color = false;           ///< Whether the points have colours.
  bool has_intensity = false;       ///< Whether they have intensities.
  bool has_classification = false;  ///< Whether they have classes.
  /// The value of a colour channel at full brightness, if the format fixes it.
  std::optional<float> full_color;
  /// Whether the format or the header says that z is up. If no axis is, the shape of the cloud decides.
  bool z_is_up = false;
  /// Whether it says that y is up.
  bool y_is_up = false;
  /// Whether x and y are longitude and latitude, or lengths. If that is not said, the shape of the cloud
  /// decides.
  std::optional<bool> is_geographic;
  /// Whether z is named as a depth, which grows downward.
  bool z_is_depth = false;
  /// The unit of z in metres. It is used only with longitude and latitude, or with `metres_per_xy`.
  double metres_per_z = 1;
  /// The units of x and y in metres, if the source names both those and the unit of z.
  std::optional<glm::dvec2> metres_per_xy;
  /// The unit of x in metres, if the source names it and not that of z.
  std::optional<double> metres_per_x;
  /// The EPSG code of the map projection that x and y are in, if the source names one.
  std::optional<unsigned> projection_code;
  /// Sentences that the user should see, such as what was assumed of an ambiguous file.
  std::vector<std::string> notes;
  /// The names of all the sets of points in its file. It is empty if the format has no such names.
  std::vector<std::string> parts;
  /// Which part these points are.
  std::string part;
};

/// Points that can be read piece by piece: a file, or a generator of your own.
class PointSource {
 public:
  /// Throws `invalid_argument` if `piece_length` is 0.
  explicit PointSource(PointSourceInfo info);
  /// Sources are usually destroyed through a pointer to this class.
  virtual ~PointSource() = default;

  /// What is known of the points before any is read.
  const PointSourceInfo& info() const { return info_; }
  /// How many pieces the source has. The last may be shorter than the others.
  std::uint64_t piece_count() const { return (info_.length + info_.piece_length - 1) / info_.piece_length; }

  /// Replaces `points` with those that start in [begin, end), leaving out any whose position is not finite or
  /// lies beyond 1e300.
  void read(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const;
  /// Does the same for one piece, counting from 0.
  void read_piece(std::uint64_t piece, std::vector<PointRecord>& points) const;
  /// The notes of `info`, followed by what the reads so far have come upon, such as that some points were
  /// left out.
  std::vector<std::string> notes() const;

  /// Ranges that are quick to read, and hold an even sample of all the points, which a window shows while the
  /// rest load. Reading them should take about as long as reading `count` single points does. The first few
  /// should already cover the whole. By default there are none.
  virtual std::vector<PointRange> preview(std::uint64_t /*count*/) const { return {}; }
  /// For `export_points`: calls `visit` for each LAS or LAZ file that the points come from, in their order.
  virtual void visit_las_records(const std::function<void(const io::LasRecords&)>& /*visit*/) const {}

 protected:
  /// A `preview` for a source that can be read anywhere: up to `count` ranges of this `length`, spread over
  /// all of it.
  std::vector<PointRange> spread_ranges(std::uint64_t count, std::uint64_t length = 1) const;
  /// Adds a sentence to `notes`, unless it is there already. Any thread may call it.
  void add_note(std::string_view note) const;
  /// Stands for `other` under another description, and shares its notes.
  PointSource(PointSourceInfo info, const PointSource& other);

 private:
  /// Appends the points that start in [begin, end). It must give the same points each time, and several
  /// threads call it at once.
  virtual void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const = 0;

  struct Notes;

  PointSourceInfo info_;
  std::shared_ptr<Notes> notes_;
};

/// Settles what a file leaves ambiguous. Most files need no option, and an option that the format has no
/// use for is refused.
struct PointFileOptions {
  /// The meaning of each column of a text or .npy file, such as "id,x,y,z,intensity".
  std::string columns;
  /// The decimal mark of a text file, which is '.' or ','.
  std::optional<char> decimal_mark;
  /// Which of the file's sets of points to open. See `PointSourceInfo::parts`.
  std::string part;
  /// Whether x and y are longitude and latitude in degrees, whatever the file says or its shape suggests.
  std::optional<bool> is_geographic;
};

/// Opens LAS, PLY, .npy or text (XYZ, CSV, PTS), telling them apart by content, or a folder of tiles as one
/// cloud. Reads little beyond the headers. Throws `file_format` for a file that is cut, empty, ambiguous or
/// of another kind. `formats::open_points` opens these and every other format.
std::shared_ptr<const PointSource> open_points(const std::filesystem::path& path,
                                               const PointFileOptions& options = {});

/// What reading every point of a source finds.
struct PointSummary {
  std::uint64_t count = 0;  ///< How many points there are.
  PointBounds bounds;       ///< The smallest box that holds them all.
};

/// Reads every point. Throws `file_format` if there is none.
PointSummary summarize(const PointSource& source);

/// Returns `{"count":N,"min":[X,Y,Z],"max":[X,Y,Z]}`.
std::string to_json(const PointSummary& summary);

}  // namespace tandem
