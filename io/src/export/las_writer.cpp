// Writes LAS by copying the records of LAS or LAZ files. All that is not a point comes from the first of
// them.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/las_header.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "export/point_writers.hpp"

namespace tandem::io {
namespace {

// Where the header has the fields that change.
enum LasField : std::size_t {
  las_encoding = 6,
  las_minor_version = 25,
  las_points_offset = 96,
  las_record_count = 100,
  las_format = 104,
  las_legacy_count = 107,
  las_legacy_returns = 111,
  las_bounds = 179,
  las_waveforms = 227,
  las_extended_offset = 235,
  las_extended_count = 243,
  las_count = 247,
  las_returns = 255,
};

template <class T>
T las_number(std::string_view bytes, std::size_t at) {
  return load<T>(&bytes[at], std::endian::little);
}

template <class T>
void put_las_number(std::string& bytes, std::size_t at, T value) {
  auto copy = std::bit_cast<std::array<char, sizeof(T)>>(value);
  if (std::endian::native != std::endian::little) std::ranges::reverse(copy);
  std::ranges::copy(copy, &bytes[at]);
}

// A variable-length record, with its header.
struct LasExtent {
  Bytes begin;
  Bytes size;
  /// It tells where points lie in the file, or how they are compressed, and so would be wrong in the copy.
  bool is_about_layout;
};

template <class Length>
std::vector<LasExtent> las_extents(const File& file, Bytes at, std::uint32_t count) {
  constexpr Bytes header_size = 52 + sizeof(Length);
  std::vector<LasExtent> extents;
  for (std::uint32_t i = 0; i < count; ++i) {
    file.require(at, header_size, "its records");
    const std::string header = file.read_some(at, header_size);
    const Bytes size = saturating_sum(header_size, las_number<Length>(header, 20));
    file.require(at, size, "its records");
    const std::string_view user = std::string_view(header).substr(2, 16);
    const bool is_index = user.starts_with("LAStools") && las_number<std::uint16_t>(header, 18) == 30;
    extents.push_back({at, size, user.starts_with("laszip encoded") || user.starts_with("copc") || is_index});
    at += size;
  }
  return extents;
}

struct LasTally {
  std::uint64_t count = 0;
  /// By the number of the return, where 0 is no valid one.
  std::array<std::uint64_t, 16> returns{};
  PointBounds bounds;
};

class LasWriter {
 public:
  LasWriter(PointExport& job, const LasRecords& first)
      : job_(job), file_(first.file.path()), model_(first.header), header_(file_.read_some(0, model_.size)) {
    job_.append(header_);
    Bytes end = model_.size;
    std::uint32_t kept = 0;
    for (const LasExtent& extent : las_extents<std::uint16_t>(file_, end, model_.record_count)) {
      end += extent.size;
      if (end > model_.points_offset) throw damaged_file(file_.path(), "its records run into its points");
      if (!extent.is_about_layout) copy(extent.begin, extent.size);
      kept += extent.is_about_layout ? 0 : 1;
    }
    copy(end, model_.points_offset - end);
    put_las_number(header_, las_points_offset, static_cast<std::uint32_t>(job_.size()));
    put_las_number(header_, las_record_count, kept);
    put_las_number(header_, las_format, static_cast<std::uint8_t>(model_.format));
  }

  void add(const LasRecords& records) {
    const LasHeader& header = records.header;
    const glm::dvec3 steps = steps_to_model(records);
    const std::vector<BinaryField> fields = las_fields(header);
    const Bytes length = header.record_length;
    // LAZ comes in chunks of 50,000 points as a rule, and each is decoded from its start.
    const std::uint64_t piece_length = std::min<std::uint64_t>(100'000, 8 * mib / length);
    std::mutex mutex;
    job_.append_pieces(header.count, piece_length, [&](PointRange range) {
      std::vector<PointRecord> points(range.end - range.begin);
      std::string bytes(points.size() * length, '\0');
      records.read(range.begin, std::as_writable_bytes(std::span(bytes)));
      decode_records(fields, std::as_writable_bytes(std::span(bytes)), length, points);
      LasTally part;
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (!job_.filter().keeps(points[i])) continue;
        const std::size_t at = part.count++ * length;
        std::memmove(&bytes[at], &bytes[i * length], length);
        ++part.returns[las_number<std::uint8_t>(bytes, at + 14) & (model_.format < 6 ? 7 : 15)];
        part.bounds.include(move_to_model(bytes, at, steps, records.file));
      }
      bytes.resize(part.count * length);
      const std::scoped_lock lock(mutex);
      tally_.count += part.count;
      tally_.bounds.include(part.bounds);
      std::ranges::transform(tally_.returns, part.returns, tally_.returns.begin(), std::plus{});
      return bytes;
    });
  }

  WrittenPoints finish() {
    copy_extended_records();
    const bool fits_legacy = tally_.count <= std::numeric_limits<std::uint32_t>::max();
    if (!fits_legacy && !is_1_4())
      throw unjoinable(job_.path(), "would have more points than LAS could count before version 1.4");
    const bool has_legacy = fits_legacy && (model_.format < 6 || !is_1_4());
    const auto legacy = [&](std::uint64_t count) {
      return static_cast<std::uint32_t>(has_legacy ? count : 0);
    };
    put_las_number(header_, las_legacy_count, legacy(tally_.count));
    for (std::size_t i = 0; i < 5; ++i)
      put_las_number(header_, las_legacy_returns + 4 * i, legacy(tally_.returns[i + 1]));
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t at = las_bounds + 16 * static_cast<std::size_t>(axis);
      put_las_number(header_, at, tally_.bounds.max[axis]);
      put_las_number(header_, at + 8, tally_.bounds.min[axis]);
    }
    if (is_1_4()) {
      put_las_number(header_, las_count, tally_.count);
      for (std::size_t i = 0; i < 15; ++i)
        put_las_number(header_, las_returns + 8 * i, tally_.returns[i + 1]);
    }
    return {tally_.count, header_};
  }

 private:
  static Error unjoinable(const std::filesystem::path& path, std::string_view reason) {
    return make_error(ErrorCode::usage, path.string(), "'{}' {}. Export the tiles one by one, or as PLY.",
                      path.string(), reason);
  }

  bool is_1_3() const { return header_[las_minor_version] >= 3 && header_.size() >= 235; }
  bool is_1_4() const { return header_[las_minor_version] >= 4 && header_.size() >= 375; }

  void copy(Bytes begin, Bytes size) {
    file_.require(begin, size, "its records");
    for (Bytes done = 0; done < size; done += mib)
      job_.append(file_.read_some(begin + done, std::min(mib, size - done)));
  }

  // Tiles often differ only in their offsets, by whole steps of the scale. Adding those to a record loses
  // nothing.
  glm::dvec3 steps_to_model(const LasRecords& records) const {
    const LasHeader& header = records.header;
    const auto refuse = [&](std::string_view what) {
      throw unjoinable(records.file.path(), fmt::format("cannot share one LAS file with '{}', because {}",
                                                        file_.path().string(), what));
    };
    if (header.format != model_.format || header.record_length != model_.record_length)
      refuse("their records differ in format");
    const bool has_waveforms = header.format == 4 || header.format == 5 || header.format >= 9;
    if (has_waveforms && records.file.path() != file_.path()) refuse("each has waveforms of its own");
    const bool has_times = header.format != 0 && header.format != 2;
    if (has_times && ((records.file.read_some(las_encoding, 1).at(0) ^ header_[las_encoding]) & 1) != 0)
      refuse("they count time differently");
    const glm::dvec3 steps = (header.shift - model_.shift) / model_.scale;
    const glm::dvec3 rounding = glm::abs(steps - glm::round(steps));
    if (header.scale != model_.scale || std::max({rounding.x, rounding.y, rounding.z}) > 1e-4)
      refuse("its coordinates would be rounded");
    return glm::round(steps);
  }

  // Returns the position that the record then has.
  glm::dvec3 move_to_model(std::string& bytes, std::size_t record, glm::dvec3 steps, const File& tile) const {
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t at = record + 4 * static_cast<std::size_t>(axis);
      steps[axis] += las_number<std::int32_t>(bytes, at);
      if (steps[axis] < -0x1p31 || steps[axis] >= 0x1p31)
        throw unjoinable(tile.path(), "lies too far from the first tile for the integers of one LAS file");
      put_las_number(bytes, at, static_cast<std::int32_t>(steps[axis]));
    }
    return steps * model_.scale + model_.shift;
  }

  // Points find their waveforms from the start of the record that holds them, so that record may move.
  void copy_extended_records() {
    if (!is_1_3()) return;
    const Bytes start = job_.size();
    const Bytes waveforms =
        (header_[las_encoding] & 2) != 0 ? las_number<std::uint64_t>(header_, las_waveforms) : 0;
    const Bytes first = is_1_4() ? model_.extended_records_offset : waveforms;
    put_las_number(header_, las_waveforms, Bytes{0});
    std::uint32_t kept = 0;
    for (const LasExtent& extent : las_extents<std::uint64_t>(file_, first,
                                                              first == 0 ? 0
                                                              : is_1_4() ? model_.extended_record_count
                                                                         : 1)) {
      if (extent.is_about_layout) continue;
      if (extent.begin == waveforms) put_las_number(header_, las_waveforms, job_.size());
      copy(extent.begin, extent.size);
      ++kept;
    }
    if (!is_1_4()) return;
    put_las_number(header_, las_extended_offset, kept > 0 ? start : 0);
    put_las_number(header_, las_extended_count, kept);
  }

  PointExport& job_;
  File file_;
  LasHeader model_;
  std::string header_;
  LasTally tally_;
};

}  // namespace

WrittenPoints write_las(PointExport& job) {
  std::optional<LasWriter> writer;
  job.source().visit_las_records([&](const LasRecords& records) {
    if (!writer) writer.emplace(job, records);
    writer->add(records);
  });
  if (!writer) {
    throw make_error(ErrorCode::usage, job.path().string(),
                     "'{}' cannot be exported as LAS, which would round its points. End the name in .ply.",
                     job.source().info().name);
  }
  return writer->finish();
}

}  // namespace tandem::io
