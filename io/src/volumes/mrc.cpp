// MRC2014, and the CCP4 maps and older MRC files that have the same header.

#include <cmath>
#include <glm/trigonometric.hpp>
#include <utility>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"

namespace tandem::io {
namespace {

constexpr std::size_t mrc_header_size = 1024;

// The first of the header's 32-bit words for each field, counted from 1 as the specification does.
enum MrcWord {
  mrc_size = 1,
  mrc_mode = 4,
  mrc_start = 5,
  mrc_sampling = 8,
  mrc_cell_lengths = 11,
  mrc_cell_angles = 14,
  mrc_axis_order = 17,
  mrc_least = 20,
  mrc_greatest = 21,
  mrc_space_group = 23,
  mrc_extension_size = 24,
  mrc_imod_stamp = 39,
  mrc_imod_flags = 40,
  mrc_origin = 50,
};

struct MrcHeader {
  std::string bytes;
  std::endian order = std::endian::little;

  std::int64_t integer(MrcWord word, int index = 0) const {
    return load<std::int32_t>(&bytes[4 * (word + index - 1)], order);
  }
  double real(MrcWord word, int index = 0) const {
    return load<float>(&bytes[4 * (word + index - 1)], order);
  }
};

// Returns up to a header's worth of the file, unpacked if it is gzip.
std::string mrc_start_of(const std::filesystem::path& path, bool is_compressed) {
  Stream stream = file_stream(std::make_shared<const File>(path), 0);
  if (is_compressed) stream = inflated(std::move(stream));
  std::string bytes(mrc_header_size, '\0');
  bytes.resize(stream->read_up_to(std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

bool has_mrc_mark(std::string_view bytes) { return bytes.size() >= 212 && bytes.substr(208, 3) == "MAP"; }

// Programs have often written the machine stamp wrongly, whereas small numbers are small in only one order.
std::endian mrc_byte_order(const std::string& bytes) {
  const auto total = [&](std::endian order) {
    std::uint64_t sum = 0;
    for (const int word : {1, 2, 3, 4, 17, 18, 19}) sum += load<std::uint32_t>(&bytes[4 * (word - 1)], order);
    return sum;
  };
  return total(std::endian::big) < total(std::endian::little) ? std::endian::big : std::endian::little;
}

// Bytes are signed in MRC2014. IMOD has a flag for that, and other programs show it only by their range.
ScalarType mrc_byte_type(const MrcHeader& header) {
  constexpr std::int64_t imod = 1146047817;
  const bool is_unsigned = header.integer(mrc_imod_stamp) == imod
                               ? header.integer(mrc_imod_flags) % 2 == 0
                               : header.real(mrc_least) >= 0 && header.real(mrc_greatest) > 127;
  return is_unsigned ? ScalarType::uint8 : ScalarType::int8;
}

void read_mrc_type(const MrcHeader& header, VolumeInfo& info) {
  const std::int64_t mode = header.integer(mrc_mode);
  switch (mode) {
    case 0: info.type = mrc_byte_type(header); break;
    case 1:
    case 3: info.type = ScalarType::int16; break;
    case 2:
    case 4: info.type = ScalarType::float32; break;
    case 6: info.type = ScalarType::uint16; break;
    case 12: info.type = ScalarType::float16; break;
    case 16: info.channel_names = color_channel_names(3); break;
    default:
      throw format_error(info.name,
                         "has the MRC mode {}, which Tandem does not read. Convert it with IMOD: "
                         "`newstack -mode 2 IN.mrc OUT.mrc`.",
                         mode);
  }
  if (mode == 3 || mode == 4) info.channel_names = {"real", "imaginary"};
}

// The edges of the unit cell as unit vectors, with a along x and b in the xy plane.
glm::dmat3 mrc_cell_edges(const MrcHeader& header) {
  glm::dvec3 cosines{};
  for (int i = 0; i < 3; ++i) {
    const double angle = header.real(mrc_cell_angles, i);
    if (angle > 0 && angle < 180 && angle != 90) cosines[i] = std::cos(glm::radians(angle));
  }
  const double sine = std::sqrt(1 - cosines.z * cosines.z);
  const double c_y = (cosines.x - cosines.y * cosines.z) / sine;
  const double c_z = std::sqrt(1 - cosines.y * cosines.y - c_y * c_y);
  return c_z > 1e-3 ? glm::dmat3(1, 0, 0, cosines.z, sine, 0, cosines.y, c_y, c_z) : glm::dmat3(1);
}

// Columns, rows and sections may each run along any edge of the cell.
void read_mrc_placement(const MrcHeader& header, VolumeInfo& info) {
  std::array<std::int64_t, 3> order{};
  for (int axis = 0; axis < 3; ++axis) order[axis] = header.integer(mrc_axis_order, axis);
  constexpr std::array<std::int64_t, 3> usual = {1, 2, 3};
  if (order == std::array<std::int64_t, 3>{}) order = usual;
  if (!std::ranges::is_permutation(order, usual))
    throw damaged_file(info.name, "its axes run along the edges {}, {} and {}", order[0], order[1], order[2]);
  const glm::dmat3 edges = mrc_cell_edges(header);
  glm::dmat3 directions{};
  glm::dvec3 given_origin{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto edge = static_cast<int>(order[axis] - 1);
    const std::int64_t samples = header.integer(mrc_sampling, edge);
    const double step = samples > 0 ? header.real(mrc_cell_lengths, edge) / static_cast<double>(samples) : 0;
    info.spacing[axis] = spacing_or_one(step);
    if (axis == 0 && std::isnormal(step)) info.length_unit = "\u00C5";
    directions[axis] = edges[edge];
    info.origin += edges[edge] * info.spacing[axis] * static_cast<double>(header.integer(mrc_start, axis));
    if (has_mrc_mark(header.bytes)) given_origin[axis] = header.real(mrc_origin, axis);
  }
  set_directions(info, directions);
  // Electron microscopy's programs write an origin, and those of crystallography the index of the first
  // voxel.
  if (given_origin != glm::dvec3(0)) info.origin = given_origin;
}

}  // namespace

bool is_mrc(const FileStart& start) {
  const bool is_compressed = start.bytes.starts_with("\x1F\x8B");
  const std::string bytes =
      is_compressed ? mrc_start_of(start.path, true) : std::string(start.bytes.substr(0, mrc_header_size));
  const std::string extension = lower_extension(is_compressed ? start.path.stem() : start.path);
  // A text may have the same mark or name, but not a size and a mode whose highest bytes are zero.
  if (bytes.size() < 16 || (bytes[0] != 0 && bytes[3] != 0) || (bytes[12] != 0 && bytes[15] != 0))
    return false;
  return has_mrc_mark(bytes) || is_one_of(extension, ".mrc|.mrcs|.map|.ccp4|.rec|.st|.ali");
}

SharedVolume open_mrc(const std::filesystem::path& path, const VolumeFileOptions& /*options*/) {
  const bool is_compressed = File(path).read_some(0, 2) == "\x1F\x8B";
  MrcHeader header{mrc_start_of(path, is_compressed)};
  if (header.bytes.size() < mrc_header_size) throw cut_file(path, "it ends within its header");
  header.order = mrc_byte_order(header.bytes);

  std::array<std::int64_t, 4> lengths = {header.integer(mrc_size), header.integer(mrc_size, 1),
                                         header.integer(mrc_size, 2), 1};
  // These space groups mark a stack of volumes.
  if (const std::int64_t group = header.integer(mrc_space_group); group > 400 && group <= 630) {
    const std::int64_t depth = header.integer(mrc_sampling, 2);
    if (depth < 1 || lengths[2] % depth != 0)
      throw damaged_file(path, "its {} sections are not whole volumes of {}", lengths[2], depth);
    lengths[3] = std::exchange(lengths[2], depth) / depth;
  }
  VolumeInfo info{.name = path.string(), .size = checked_size(path, lengths)};
  read_mrc_type(header, info);
  read_mrc_placement(header, info);
  if (lower_extension(path) == ".mrcs" && lengths[3] == 1 && lengths[2] > 1)
    info.notes.emplace_back("The file is a stack of separate images, which are drawn as slices.");
  const std::int64_t extension_size = header.integer(mrc_extension_size);
  if (extension_size < 0) throw damaged_file(path, "its extended header has {} bytes", extension_size);
  const Storage storage{.files = {path},
                        .encoding = is_compressed ? Encoding::deflate : Encoding::raw,
                        .order = header.order,
                        .skipped_bytes = mrc_header_size + static_cast<Bytes>(extension_size),
                        .channels = std::max<std::size_t>(info.channel_names.size(), 1),
                        .frames = checked_frames(path, lengths)};
  return locate_voxels(std::move(info), storage);
}

}  // namespace tandem::io
