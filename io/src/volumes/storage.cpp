#include <tandem/io/detail/storage.hpp>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include "sources/packed_voxels.hpp"

namespace tandem::io {
namespace {

Bytes offset_after_lines(const File& file, Bytes offset, std::uint64_t lines) {
  while (lines > 0) {
    const std::string block = file.read_some(offset, 64 * kib);
    if (block.empty()) throw cut_file(file.path(), "it ends within the lines that its header says to skip");
    std::size_t used = 0;
    while (lines > 0 && used < block.size()) lines -= block[used++] == '\n' ? 1 : 0;
    offset += used;
  }
  return offset;
}

// Returns where the encoded voxels of one data file start. Throws if the file is too short for them.
Bytes locate_part(const File& file, const Storage& storage, const VolumeInfo& info, Bytes part_size) {
  const std::string what =
      fmt::format("{}x{}x{} voxels of type {}{}", info.size.x, info.size.y, info.size.z, to_string(info.type),
                  storage.frames.count() > 1 ? " in every time step" : "");
  Bytes offset = offset_after_lines(file, storage.offset, storage.skipped_lines);
  if (storage.encoding != Encoding::deflate) offset = saturating_sum(offset, storage.skipped_bytes);
  constexpr Bytes best_deflate_ratio = 1032;
  switch (storage.encoding) {
    case Encoding::raw: file.require(offset, part_size, what); break;
    case Encoding::deflate:
      file.require(offset, part_size / best_deflate_ratio, what + ", even compressed");
      break;
    case Encoding::text:
    case Encoding::hex: file.require(offset, part_size / size_of(info.type), what + ", as text"); break;
  }
  return storage.is_tail && storage.encoding == Encoding::raw ? file.size() - part_size : offset;
}

// Returns how many unpacked bytes come before voxels that lie at the end of a compressed file. Only unpacking
// all of it tells.
Bytes bytes_before_tail(const SharedFile& file, Bytes offset, Bytes part_size) {
  const Stream stream = inflated(file_stream(file, offset));
  std::vector<std::byte> block(mib);
  Bytes total = 0;
  while (const std::size_t count = stream->read_some(block)) total += count;
  return total - std::min(total, part_size);
}

Stream open_part(const Storage& storage, std::size_t part, Bytes offset, ScalarType type, Bytes part_size) {
  const auto file = std::make_shared<const File>(storage.files[part]);
  Stream stream = file_stream(file, offset);
  switch (storage.encoding) {
    case Encoding::raw: break;
    case Encoding::text: return parsed_numbers(std::move(stream), type);
    case Encoding::hex: return parsed_hex(std::move(stream));
    case Encoding::deflate:
      stream = inflated(std::move(stream), storage.refuses_excess);
      stream->skip(storage.is_tail ? bytes_before_tail(file, offset, part_size) : storage.skipped_bytes);
      break;
  }
  return stream;
}

}  // namespace

SharedVolume locate_voxels(VolumeInfo info, const Storage& storage) {
  const Bytes frame_size = saturating_product(voxel_count(info.size) * size_of(info.type), storage.channels);
  const Bytes whole_size = saturating_product(frame_size, storage.frames.count());
  if (whole_size == impossible_size) throw damaged_file(info.name, "no file could hold so many voxels");
  const std::size_t parts = storage.files.size();
  if (parts == 0 ||
      (static_cast<std::uint64_t>(info.size.y) * info.size.z * storage.frames.count()) % parts != 0) {
    throw damaged_file(info.name, "its voxels cannot be shared among {} data files", parts);
  }
  const Bytes part_size = whole_size / parts;

  VoxelLayout layout{.order = storage.encoding == Encoding::text ? std::endian::native : storage.order,
                     .interleaved = storage.channels,
                     .frames = storage.frames};
  // The user's description of bare voxels is in no file, so the version has to hold all that it can say.
  VolumeIdentity identity{.version = fmt::format("{} {} {}", storage.order == std::endian::big,
                                                 storage.skipped_bytes, static_cast<int>(storage.encoding))};
  if (storage.files.front() != info.name) identity.files.emplace_back(info.name);
  std::vector<Bytes> offsets;
  for (const std::filesystem::path& path : storage.files) {
    const auto file = std::make_shared<const File>(path);
    offsets.push_back(locate_part(*file, storage, info, part_size));
    identity.files.emplace_back(path);
    if (parts == 1 && storage.encoding == Encoding::raw) layout.file = file;
  }
  layout.offset = offsets.front();
  const auto open = [shared =
                         std::make_shared<const std::pair<Storage, std::vector<Bytes>>>(storage, offsets),
                     type = info.type, part_size](std::size_t part) {
    return open_part(shared->first, part, shared->second[part], type, part_size);
  };
  const std::size_t parts_in_frame = std::max<std::size_t>(parts / storage.frames.count(), 1);
  layout.open = [=, name = info.name] {
    return joined_in_parallel(name, parts, part_size, parts_in_frame, open);
  };
  return open_stored_volume(std::move(info), std::move(identity), std::move(layout));
}

glm::ivec3 checked_size(const std::filesystem::path& path, std::span<const std::int64_t> lengths) {
  glm::ivec3 size(1);
  for (int axis = 0; axis < 3 && axis < std::ssize(lengths); ++axis) {
    if (lengths[axis] < 1) throw damaged_file(path, "its {} axis has {} voxels", "xyz"[axis], lengths[axis]);
    if (lengths[axis] > longest_axis)
      throw over_limit(path, "more than {} voxels on its {} axis", longest_axis, "xyz"[axis]);
    size[axis] = static_cast<int>(lengths[axis]);
  }
  return size;
}

Stack checked_frames(const std::filesystem::path& path, std::span<const std::int64_t> lengths) {
  Stack frames;
  for (std::size_t axis = 3; axis < lengths.size(); ++axis) {
    if (lengths[axis] < 1) throw damaged_file(path, "it has {} time steps", lengths[axis]);
    frames.axes.push_back({Stack::Kind::time, static_cast<std::uint64_t>(lengths[axis])});
  }
  return frames;
}

void set_directions(VolumeInfo& info, const glm::dmat3& steps) {
  const glm::dmat3 directions(glm::normalize(steps[0]), glm::normalize(steps[1]), glm::normalize(steps[2]));
  if (std::abs(glm::determinant(directions)) > 1e-3) info.directions = directions;
}

void place_as_itk_does(VolumeInfo& info, std::size_t dimension, std::span<const double> spacing,
                       std::span<const double> origin, std::span<const double> matrix) {
  info.is_anatomical = !matrix.empty() && dimension >= 3;
  const int axes = static_cast<int>(std::min<std::size_t>(dimension, 3));
  const glm::dvec3 from_left_posterior(-1, -1, 1);
  glm::dmat3 steps(1);
  for (int axis = 0; axis < axes; ++axis) {
    for (int row = 0; row < axes && !matrix.empty(); ++row) steps[axis][row] = matrix[axis * dimension + row];
    steps[axis] *= from_left_posterior;
    if (!origin.empty()) info.origin[axis] = origin[axis] * from_left_posterior[axis];
    if (spacing.empty()) continue;
    info.spacing[axis] = spacing_or_one(spacing[axis]);
    if (spacing[axis] < 0) steps[axis] *= -1;
  }
  set_directions(info, steps);
}

void set_steps(VolumeInfo& info, const glm::dmat3& steps) {
  for (int axis = 0; axis < 3; ++axis) info.spacing[axis] = spacing_or_one(glm::length(steps[axis]));
  set_directions(info, steps);
}

double spacing_or_one(double step) { return std::isnormal(step) ? std::abs(step) : 1; }

std::vector<std::string> color_channel_names(std::size_t count) {
  std::vector<std::string> names = {"red", "green", "blue", "alpha"};
  names.resize(count == 3 || count == 4 ? count : 0);
  return names;
}

std::vector<std::filesystem::path> DataFiles::numbered(std::string_view pattern, NumberSeries series) {
  const auto [first, last, step] = series;
  // The pattern comes from the file and cannot be trusted, so it is parsed here and never passed to printf.
  const std::size_t percent = pattern.find('%');
  const std::size_t letter = pattern.find_first_not_of("0123456789.", percent + 1);
  if (first < 0 || last < 0 || step == 0 || (last - first) / step < 0 || letter == std::string_view::npos ||
      !is_one_of(pattern.substr(letter, 1), "d|i|u")) {
    throw damaged_file(header_, "'{}' and its numbers do not name a series of files", short_excerpt(pattern));
  }
  if ((last - first) / step >= longest_axis)
    throw over_limit(header_, "more than {} data files", longest_axis);
  // Both "%03d" and "%.3d" pad with zeros.
  const std::string_view flags = pattern.substr(percent + 1, letter - percent - 1);
  const bool pads_with_zeros = flags.starts_with('0') || flags.find('.') != std::string_view::npos;
  const int width = parse_number<std::uint8_t>(flags.substr(flags.find('.') + 1)).value_or(0);
  std::vector<std::filesystem::path> files;
  for (std::int64_t i = 0; i <= (last - first) / step; ++i) {
    const std::string number = pads_with_zeros ? fmt::format("{:0{}}", first + i * step, width)
                                               : fmt::format("{:{}}", first + i * step, width);
    files.push_back(
        find(fmt::format("{}{}{}", pattern.substr(0, percent), number, pattern.substr(letter + 1))));
  }
  return files;
}

std::optional<std::filesystem::path> DataFiles::look_for(std::string_view name) {
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const std::filesystem::path folder = header_.has_parent_path() ? header_.parent_path() : ".";
  std::filesystem::path named = folder / portable;
  std::error_code absent;
  if (std::filesystem::exists(named, absent)) return named;
  if (neighbours_.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
      neighbours_.emplace(to_lower(entry.path().filename().string()), entry.path());
  }
  const auto found = neighbours_.find(to_lower(named.filename().string()));
  return found == neighbours_.end() ? std::nullopt : std::optional(found->second);
}

std::filesystem::path DataFiles::find(std::string_view name) {
  if (const std::optional<std::filesystem::path> found = look_for(name)) return *found;
  throw make_error(ErrorCode::file_missing, header_.string(),
                   "'{}' keeps its voxels in '{}', which is missing. Put that file beside it.",
                   header_.string(), short_excerpt(name));
}

}  // namespace tandem::io
