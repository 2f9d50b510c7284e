#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/io/scalar_type.hpp>

namespace tandem {

/// What is known of a volume before any voxel is read.
struct VolumeInfo {
  /// What messages call the volume. For a file, this is its path.
  std::string name;
  /// The number of voxels along each axis, from 1 to 1,048,576. x is the fastest axis in memory.
  glm::ivec3 size{};
  /// How each voxel's number is stored.
  ScalarType type = ScalarType::uint8;
  /// The distance between neighbouring voxels along each axis. It is positive.
  glm::dvec3 spacing{1};
  /// The direction of each axis, as unit columns. Anatomical spaces are turned to right, anterior, superior.
  glm::dmat3 directions{1};
  /// The centre of the first voxel.
  glm::dvec3 origin{};
  /// A stored number stands for the value `number * slope + intercept`. The slope is not zero.
  double slope = 1;
  /// See `slope`.
  double intercept = 0;
  /// The stored numbers that mark missing voxels. NaN always does. A source rounds each to `type`, and leaves
  /// out any that no voxel can have.
  std::vector<double> missing;
  /// Sentences that the user should see, such as that the file declares a missing value.
  std::vector<std::string> notes;
  /// The unit of `spacing` and `origin` as the source spells it for x, such as "mm". It is empty if the
  /// source names none, or if the axes have units that cannot be converted to one another.
  std::string length_unit;
  /// How many values each voxel has, such as colours or the components of a vector.
  std::size_t channels = 1;
  /// How many time steps there are.
  std::size_t time_steps = 1;
  /// The sizes of the coarser copies that the source has of its own, which are its levels 1, 2 and so on. A
  /// Scan uses those whose axes are each `size` divided by a power of two, rounded up or down, and computes
  /// the others. An axis may keep its full size, as z often does.
  std::vector<glm::ivec3> coarse_levels;
  /// Set this if reading is fast only from the first voxel to the last, as for compressed data. A Scan then
  /// reads level 0 once, in order, into a copy on disk, and computes all coarser levels from that.
  bool is_sequential = false;
  /// The unit of the values, after slope and intercept, such as "HU". It may be empty.
  std::string value_unit;
  /// A name for each channel, such as "DAPI", or no names at all.
  std::vector<std::string> channel_names;
  /// Whether the values number regions, as in a segmentation, so that a value between two of them means
  /// nothing.
  bool is_labels = false;
  /// The names that the source gives to such regions, by their values.
  std::map<std::int64_t, std::string> label_names;
  /// The names of all the volumes in its file, such as data sets, series or stage positions. It is empty if
  /// the format has no such names.
  std::vector<std::string> parts;
  /// Which of `parts` this volume is.
  std::string part;
  /// Whether the source says how a patient lies, so that x, y and z run to the right, the front and the head.
  bool is_anatomical = false;
  /// Whether its slices are pictures whose first row is the top one, so that they would look mirrored with y
  /// up.
  bool rows_run_down = false;
  /// Whether its name and paths may tell who a patient is. Reports then call it "scan", and the cache keeps
  /// nothing of it.
  bool is_private = false;
};

/// The voxels from `min` up to, but not including, `max`.
struct VoxelBox {
  glm::ivec3 min{};  ///< The first voxel.
  glm::ivec3 max{};  ///< One past the last voxel, along each axis.

  /// The number of voxels along each axis.
  glm::ivec3 size() const { return max - min; }
  /// Whether it holds no voxel.
  bool empty() const { return max.x <= min.x || max.y <= min.y || max.z <= min.z; }
  /// Boxes are equal if their corners are.
  bool operator==(const VoxelBox&) const = default;
};

/// One channel of a volume at one time step. Both count from 0.
struct VolumeSelection {
  std::size_t channel = 0;  ///< Less than `VolumeInfo::channels`.
  std::size_t time = 0;     ///< Less than `VolumeInfo::time_steps`.
};

/// The voxels that one read asks for.
struct VoxelRegion {
  VoxelBox box;               ///< In the voxels of `level`.
  VolumeSelection selection;  ///< The channel and the time step.
  int level = 0;              ///< 0 is the full size, and 1 is the first of `VolumeInfo::coarse_levels`.
  /// Where the source may keep temporary files, as `PyramidOptions::cache_directory` names it.
  std::filesystem::path cache_directory = {};
};

/// Lets a later run recognise a source, so that its pyramid can be cached. Each name, part, channel and time
/// step has its own entry in the cache.
struct VolumeIdentity {
  /// A file that the voxels come from.
  struct File {
    /// Notes the file as it is now. Throws if it cannot be opened.
    explicit File(const std::filesystem::path& file);

    std::filesystem::path path;  ///< The absolute path, with links resolved.
    std::string fingerprint;     ///< Text that changes whenever the file is changed or replaced.
  };

  /// Tells this source from all others, as a file's absolute path does. If it is empty, nothing is cached.
  std::string name;
  /// Which volume it is, if several have that name.
  std::string part;
  /// Text that changes whenever the voxels do, unless a change to `files` shows that.
  std::string version;
  /// The entry is removed once any of these has changed or gone.
  std::vector<File> files;
};

/// Voxels that can be read box by box: a file, or a generator of your own. Any thread may use it.
class VolumeSource {
 public:
  /// Throws `invalid_argument` if `info` describes no volume, as with a size or a spacing of 0.
  explicit VolumeSource(VolumeInfo info, VolumeIdentity identity = {});
  /// Sources are usually destroyed through a pointer to this class.
  virtual ~VolumeSource() = default;

  /// Its size, type, place, channels, time steps and levels.
  const VolumeInfo& info() const { return info_; }
  /// What the cache of pyramids knows it by.
  const VolumeIdentity& identity() const { return identity_; }
  /// The size of one of its own levels. Throws `invalid_argument` if it has no such level.
  glm::ivec3 size(int level) const;
  /// Throws `invalid_argument` unless it has that channel and time step.
  void require(VolumeSelection selection) const;

  /// Writes the stored numbers of `region` to `voxels`, x fastest and in this machine's byte order. Throws
  /// `invalid_argument` if the region lies outside the volume or does not exactly fill `voxels`.
  void read(const VoxelRegion& region, std::span<std::byte> voxels) const;

 protected:
  /// Only a derived class may copy, so that no source is sliced.
  VolumeSource(const VolumeSource&) = default;
  /// Only a derived class may assign, for the same reason.
  VolumeSource& operator=(const VolumeSource&) = default;

 private:
  /// Does the work of `read`, which has checked the arguments. It must give the same numbers each time, and
  /// several threads call it at once.
  virtual void fill(const VoxelRegion& region, std::span<std::byte> voxels) const = 0;

  VolumeInfo info_;
  VolumeIdentity identity_;
};

/// Returns `source` with its spacing and origin in another unit of length, such as "mm" or "micron". Returns
/// `source` itself if either unit is not known.
std::shared_ptr<const VolumeSource> with_length_unit(std::shared_ptr<const VolumeSource> source,
                                                     const std::string& unit);

/// Statistics of the finite values that are not missing, after slope and intercept. Each is NaN if there is
/// no such value.
struct VolumeSummary {
  double min = 0;   ///< The least value.
  double max = 0;   ///< The greatest value.
  double mean = 0;  ///< The arithmetic mean.
};

/// Reads every voxel of one channel and time step, a few megabytes at a time.
VolumeSummary summarize(const VolumeSource& source, VolumeSelection selection = {});

/// Returns `{"size":[X,Y,Z],"type":"int16","spacing":[X,Y,Z],"min":V,"max":V,"mean":V}`.
std::string to_json(const VolumeInfo& info, const VolumeSummary& summary);

}  // namespace tandem
